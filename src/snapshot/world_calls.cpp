// The World's calls that save, restore and hash it.
//
// A snapshot is read into a spare state, which changes places with the world's once all is known to be well. So a
// refusal leaves the world untouched, and the next restore finds its memory ready.
#include "nav/map_data.hpp"
#include "snapshot/container.hpp"
#include "snapshot/parts.hpp"

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::WorldState;

namespace snapshot {
namespace {

void require_same_map(const Heading& saved, const Heading& own, const RestoreOptions& options, Validator& valid) {
  if (saved.up != own.up) {
    valid.fail(ErrorCode::WrongMap, "the snapshot is for another map, which has a different axis up");
  } else if (saved.map_hash != own.map_hash && !options.allow_changed_map) {
    valid.fail(ErrorCode::WrongMap,
               fmt::format("the snapshot is for another map, whose hash is {:016x}, not {:016x}; if the level was only "
                           "patched, set RestoreOptions::allow_changed_map",
                           saved.map_hash, own.map_hash));
  }
}

WorldState& spare_for(WorldState& world, const Heading& heading, bool must_be_new) {
  const rules::Cast* last = world.spare ? &world.spare->cast : nullptr;
  if (must_be_new || last == nullptr || last->roster.tag() != heading.tag ||
      last->crowd.steps_per_second != heading.steps_per_second || last->crowd.avoidance != heading.avoidance) {
    world.spare = world::make_state({.map = world.map,
                                     .steps_per_second = heading.steps_per_second,
                                     .avoidance = heading.avoidance,
                                     .tag = heading.tag},
                                    world.heap);
  }
  return *world.spare;
}

/// Everything changes places, but for what the game has plugged in and what belongs to the object's address.
void adopt_spare(WorldState& world) {
  std::unique_ptr<WorldState> spare = std::move(world.spare);
  std::swap(world, *spare);
  const auto kept = [](WorldState& state) {
    return std::tie(state.on_error, state.jobs, state.dispatcher, state.subscription_tag, state.cast.custom_rules,
                    state.cast.sight_test, state.cast.crowd.barriers.lets_through, state.cast.crowd.links.admits);
  };
  auto own = kept(world);
  auto others = kept(*spare);
  own.swap(others);
  world.dispatcher.start_over(spare->dispatcher.undelivered());
  world.counters = {};
  world.cast.crowd.plans = 0;
  world.spare = std::move(spare);
  world::claim_tag(world.cast.roster.tag());
}

void restore(WorldState& world, base::Bytes bytes, const RestoreOptions& options, Validator& valid) {
  const Parts parts = open_parts(bytes, valid);
  if (valid.failed()) return;
  const Heading saved = read_heading(parts.meaning.body, valid);
  const Heading own = heading_of(world);
  require_same_map(saved, own, options, valid);
  if (valid.failed()) return;

  const bool map_has_changed = saved.map_hash != own.map_hash;
  const bool exact = parts.working.version == simulation_version && !map_has_changed && !options.drop_working_state;
  WorldState& spare = spare_for(world, saved, !exact);
  read_meaning(spare, parts.meaning.body, valid);
  if (!valid.failed()) validate_meaning(spare, world.cast, valid);
  if (!valid.failed()) rebuild_ground(spare, valid);
  if (!valid.failed() && exact) read_working_state(spare, parts.working.body, valid);
  if (!valid.failed() && !exact) rebuild_working_state(spare, map_has_changed, valid);
  if (valid.failed()) {
    world.spare.reset();
  } else {
    adopt_spare(world);
  }
}

}  // namespace

void write_snapshot(WorldState& world, std::vector<std::uint8_t>& bytes) {
  world.unpark_all();
  base::ByteWriter out(bytes);
  out.put_bytes(magic);
  const std::size_t meaning = begin_part(out, format_version);
  write_meaning(world, out);
  end_part(out, meaning);
  const std::size_t working = begin_part(out, simulation_version);
  write_working_state(world, out);
  end_part(out, working);
  out.finish();
}

Heading heading_of(WorldState& world) {
  const rules::Cast& cast = world.cast;
  return {cast.map != nullptr ? cast.map->hash : 0, cast.up, cast.roster.tag(), cast.crowd.steps_per_second,
          cast.crowd.avoidance};
}

}  // namespace snapshot

std::vector<std::uint8_t> World::save() const {
  std::vector<std::uint8_t> bytes;
  save(bytes);
  bytes.shrink_to_fit();
  return bytes;
}

Result<void> World::save(std::vector<std::uint8_t>& bytes) const {
  const Validator valid = state_->validator("World::save");
  if (valid.failed()) return state_->refuse(valid.error());
  snapshot::write_snapshot(*state_, bytes);
  return {};
}

Result<void> World::restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid("World::restore");
  if (world.is_calling_back()) {
    valid.fail(ErrorCode::WrongState, "it was called from a callback; a world can only be restored from outside one");
  } else {
    snapshot::restore(world, bytes, options, valid);
  }
  if (valid.failed()) return world.refuse(valid.error());
  return {};
}

std::uint64_t World::state_hash() const { return snapshot::hash_meaning(*state_); }

}  // namespace npc
