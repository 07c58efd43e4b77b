// In the first release an id was `tag << 48 | generation << 22 | slot`, and a scene's things took the slots of their
// type in the order of loading, with generation 1. Nothing else in such a save says who is who.
#include "io/scene/fingerprint.hpp"
#include "io/scene/manifest.hpp"

#include <algorithm>

namespace npc::io {
namespace {

constexpr std::uint64_t first_generation = std::uint64_t{1} << 22U;
constexpr std::uint64_t old_tag_mask = ~std::uint64_t{0} << 48U;

/// The id of slot 0, if anything in the world has an id of that release.
std::optional<std::uint64_t> first_old_id(const World& world) {
  std::optional<std::uint64_t> first;
  const auto look_in = [&](const auto& things) {
    for (const auto& thing : things) {
      const std::uint64_t candidate = (thing.id.value & old_tag_mask) | first_generation;
      if (thing.id.value - candidate < first_generation) first = candidate;
    }
  };
  std::apply([&](const auto&... lists) { (look_in(lists), ...); },
             std::tuple(world.agents(), world.doors(), world.items(), world.zones(), world.links(), world.obstacles()));
  return first;
}

/// What can tell agents apart, though a game may change any of it: a body, and that with what it is doing.
using Likeness = std::pair<std::uint64_t, std::uint64_t>;

Likeness likeness_of(AgentDef def, const Order& order, Vec2 position) {
  std::ranges::sort(def.tags);
  Fingerprint print;
  const std::uint64_t body = print.add(def.radius).add(def.walk_speed).add(def.user_data).add(def.tags).hash;
  return {body, std::holds_alternative<Idle>(order) ? print.add(position).hash : print.add(order).hash};
}

bool has_swapped_body(const Likeness& found, const Likeness& own, const std::set<std::uint64_t>& misplaced_bodies) {
  return found.first != own.first && misplaced_bodies.contains(own.first);
}

/// An agent of the file that may be another in the save, or null.
const Thing* doubtful_agent(const World& world, const SceneFile& file, std::uint64_t first_id) {
  const Up up = world.map().up();
  std::map<std::uint64_t, Likeness> saved;  // By id, less the first.
  std::map<Likeness, int> misplaced;        // Those in the save that are not like the file's agent of their slot.
  std::uint64_t slots = 0;                  // That the save is known to have had.
  for (const Agent& agent : world.agents()) {
    const std::uint64_t key = agent.id.value - first_id;
    saved[key] =
        likeness_of(*world.definition(agent.id), *world.current_order(agent.id), ground_of(agent.position, up));
    ++misplaced[saved[key]];
    // A low generation is that of a slot that was used again. Later releases draw theirs from millions.
    if (key < 256 * first_generation) slots = std::max(slots, key % first_generation + 1);
  }
  std::vector<std::pair<const Thing*, Likeness>> listed;
  std::map<std::uint64_t, std::set<const Entry*>> entries_like;
  std::set<std::uint64_t> misplaced_bodies;  // Only in the file's slots, since the game's own may be like anybody.

  for (const Entry& entry : file.entries) {
    for (const Thing* thing : entry.things) {
      if (thing->type != ThingType::Agent) break;
      const Likeness own = likeness_of(std::get<AgentDef>(entry.def), entry.order, ground_of(thing->start, up));
      if (saved[listed.size()] == own) --misplaced[own];
      if (saved[listed.size()].first != own.first) misplaced_bodies.insert(saved[listed.size()].first);

      for (const std::uint64_t hash : {own.first, own.second}) entries_like[hash].insert(&entry);
      listed.emplace_back(thing, own);
    }
  }
  for (std::size_t slot = 0; slot < listed.size(); ++slot) {
    const auto& [thing, own] = listed[slot];
    const Likeness found = saved[slot];
    if (found != own && (misplaced[own] > 0 || has_swapped_body(found, own, misplaced_bodies))) return thing;
    // The last ones were either removed in play, or the file has gained some. Then each has to be unmistakable.
    const bool has_double = entries_like[found == own ? own.second : own.first].size() > 1;
    if (slots < listed.size() && found != Likeness{} && (found.first != own.first || has_double)) return thing;
  }
  return nullptr;
}

}  // namespace

Result<Directory> infer_manifest(const World& world, const SceneFile& file, bool is_unedited) {
  const std::optional<std::uint64_t> first_id = first_old_id(world);
  if (!first_id && !file.entries.empty()) return Error{ErrorCode::BadFile, "the save was not made from a scene"};
  const Thing* doubtful = first_id && !is_unedited ? doubtful_agent(world, file, *first_id) : nullptr;
  Directory directory;
  std::map<ThingType, std::uint64_t> next_slot;
  for (const Thing& listed : file.directory.things()) {
    if (listed.type == ThingType::Place) continue;
    Thing thing = listed;
    thing.id = *first_id + next_slot[thing.type]++;
    const std::optional<Thing> saved = thing_in(world, thing.handle());
    const bool can_move = thing.type == ThingType::Agent || thing.type == ThingType::Obstacle;
    if (saved && ((!can_move && saved->start != thing.start) || (!saved->name.empty() && saved->name != thing.name))) {
      doubtful = &listed;
    }
    directory.add(std::move(thing));
  }
  if (doubtful == nullptr) return directory;
  return Error{ErrorCode::BadFile,
               "the save is from before saves held names, and does not agree with the scene about " +
                   excerpt(doubtful->label()) +
                   "; load it with the scene as it was, and save again. If the scene is as it was, set "
                   "SceneOptions::is_unedited, or give npc-sim --unedited"};
}

}  // namespace npc::io
