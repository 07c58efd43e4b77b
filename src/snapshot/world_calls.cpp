// The World's calls that save, restore and hash it.
//
// A snapshot is read into a new state, which takes the place of the world's once all is known to be well. So a refusal
// leaves the world untouched.
#include "nav/map_data.hpp"
#include "objects/obstacles.hpp"
#include "snapshot/container.hpp"
#include "snapshot/parts.hpp"

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::WorldState;

namespace snapshot {
namespace {

bool has_other_tiles(const Heading& saved, const Map& map) {
  return saved.tile_size != 0 && saved.tile_size != map.tile_size();
}

}  // namespace

std::unique_ptr<WorldState> read_snapshot(WorldState& world, base::Bytes bytes, const RestoreOptions& options,
                                          Validator& valid) {
  const Parts parts = open_parts(bytes, valid);
  if (valid.failed()) return nullptr;
  const std::vector<std::uint8_t> migrated =
      parts.meaning.version == 1 ? migrate_from_format_1(parts.meaning.body, valid) : std::vector<std::uint8_t>();
  const base::Bytes meaning = parts.meaning.version == 1 ? migrated : parts.meaning.body;
  const Heading saved = read_heading(meaning, valid);
  require_same_map(saved, world, options, valid);
  if (valid.failed()) return nullptr;

  const bool map_has_changed = saved.map_hash != heading_of(world).map_hash || has_other_tiles(saved, world.map);
  const bool exact = parts.working.version == simulation_version && !map_has_changed && !options.drop_working_state;
  std::unique_ptr<WorldState> fresh = world::make_state(
      {.map = world.map, .steps_per_second = saved.steps_per_second, .avoidance = saved.avoidance, .tag = saved.tag},
      world.heap);
  const auto supply = [&](const std::string& name) {
    CustomRule& rule = fresh->store.custom_rules[name];
    const base::Call to_the_game;
    if (!rule && options.missing_behaviour) rule = options.missing_behaviour(name);
    return rule != nullptr;
  };
  const std::vector<FloorSample> samples = read_meaning(*fresh, meaning, valid);
  if (!valid.failed()) validate_meaning(*fresh, valid);
  if (!valid.failed()) derive_from_meaning(*fresh, valid);
  if (!valid.failed()) require_behaviours(fresh->store, world.store, valid, supply);
  if (!valid.failed() && exact) read_working_state(*fresh, parts.working.body, valid);
  if (!valid.failed() && !exact) rebuild_working_state(*fresh, map_has_changed, samples, valid);
  if (valid.failed()) return nullptr;
  return fresh;
}

void adopt_snapshot(WorldState& world, WorldState& fresh) {
  fresh.store.custom_rules.merge(world.store.custom_rules);
  fresh.store.sight_test = std::move(world.store.sight_test);
  fresh.store.sight_ray = std::move(world.store.sight_ray);
  fresh.store.realm = std::move(world.store.realm);
  fresh.store.crowd.plans = 0;
  world.dispatcher.start_over(fresh.dispatcher.undelivered());
  world.counters = {};
  world::claim_tag(fresh.store.agent_ids.tag());
  static_cast<detail::Simulation&>(world) = std::move(static_cast<detail::Simulation&>(fresh));
}

void require_same_map(const Heading& saved, WorldState& world, const RestoreOptions& options, Validator& valid) {
  const Heading own = heading_of(world);
  if (saved.up != own.up) {
    valid.fail(ErrorCode::WrongMap, "the snapshot is for another map, which has a different axis up");
  } else if (has_other_tiles(saved, world.map) && (world.map.tile_size() == 0 || !options.allow_changed_map)) {
    valid.fail(
        ErrorCode::WrongMap,
        fmt::format("the snapshot has grid agents on tiles of {} m, and this map has {}", saved.tile_size,
                    world.map.tile_size() == 0 ? "no tiles" : fmt::format("tiles of {} m", world.map.tile_size())));
  } else if (saved.map_hash != own.map_hash && !options.allow_changed_map) {
    valid.fail(ErrorCode::WrongMap,
               fmt::format("the snapshot is for another map, whose hash is {:016x}, not {:016x}; if the level was only "
                           "patched, set RestoreOptions::allow_changed_map",
                           saved.map_hash, own.map_hash));
  }
}

void write_snapshot(WorldState& world, std::vector<std::uint8_t>& bytes) {
  objects::end_preview(world.store);
  base::ByteWriter out(bytes);
  put_magic(out, world_snapshot);
  const std::size_t meaning = begin_part(out, format_version);
  write_meaning(world, out);
  end_part(out, meaning);
  const std::size_t working = begin_part(out, simulation_version);
  write_working_state(world, out);
  end_part(out, working);
  out.finish();
}

Heading heading_of(WorldState& world) {
  const behaviour::AgentStore& store = world.store;
  return {store.map != nullptr ? store.map->hash : 0,
          store.up,
          store.agent_ids.tag(),
          store.crowd.steps_per_second,
          store.crowd.avoidance,
          store.crowd.tiles.count > 0 ? world.map.tile_size() : 0};
}

}  // namespace snapshot

std::vector<std::uint8_t> World::save() const {
  std::vector<std::uint8_t> bytes;
  save(bytes);
  bytes.shrink_to_fit();
  return bytes;
}

Result<void> World::save(std::vector<std::uint8_t>& bytes) const {
  const base::Call entered = state_->enter();
  const Validator valid = state_->validator("World::save");
  if (valid.failed()) return state_->refuse(valid.error());
  const std::size_t room = bytes.capacity();
  snapshot::write_snapshot(*state_, bytes);
  // The next snapshot may be a little longer.
  if (bytes.capacity() > room) bytes.reserve(bytes.size() + bytes.size() / 2);
  return {};
}

Result<void> World::restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = world.validator_for_whole("World::restore", "a world can only be restored");
  const std::unique_ptr<WorldState> fresh =
      valid.failed() ? nullptr : snapshot::read_snapshot(world, bytes, options, valid);
  if (!fresh) return world.refuse(valid.error());
  snapshot::adopt_snapshot(world, *fresh);
  return {};
}

Result<void> World::attach(std::string_view key, std::string bytes) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("World::attach");
  if (valid.named("the key", key).failed()) return state_->refuse(valid.error());
  const std::string own_key(key);
  state_->attachments.erase(own_key);
  if (!bytes.empty()) state_->attachments[own_key] = std::make_shared<const std::string>(std::move(bytes));
  return {};
}

std::string_view World::attachment(std::string_view key) const {
  const auto found = state_->attachments.find(key);
  return found != state_->attachments.end() ? *found->second : std::string_view();
}

std::uint64_t World::state_hash() const {
  const base::Call entered = state_->enter();
  return snapshot::hash_meaning(*state_);
}

}  // namespace npc
