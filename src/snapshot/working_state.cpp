// What makes a restore exact: routes, the suspended search, and what bodies remember of walls and of each other.
#include "crowd/planning/mesh_names.hpp"
#include "crowd/unguarded.hpp"
#include "objects/obstacles.hpp"
#include "snapshot/archive.hpp"
#include "snapshot/parts.hpp"
#include "snapshot/working_tables.hpp"
#include "world/commands.hpp"

namespace npc::snapshot {
namespace {

using crowd::Slot;
using detail::WorldState;
using nav::none;

bool is_sound(const crowd::Route& route) {
  using Role = crowd::Gate::Role;
  const auto lacks_its_bottleneck = [](const crowd::Gate& gate) {
    return gate.bottleneck == none && gate.role == Role::Bottleneck;
  };
  return std::none_of(route.gates.begin(), route.gates.end(), lacks_its_bottleneck) &&
         (route.gates.empty() || route.gates.back().role >= Role::Tail);
}

bool is_sound(const crowd::TileWalker& walker) {
  return walker.steps_left <= walker.steps && (!walker.is_stepping() || walker.direction != nav::no_direction);
}

template <class Io, class Tuple>
void transfer_each(Io& io, std::string_view name, Tuple members) {
  const auto transfer = [&]<class T>(T& member) {
    io.value(name, member, std::is_enum_v<T> ? as::enumerator(crowd::RouteSearch::Stage::UpToBarrier) : as::plain);
  };
  std::apply([&](auto&... member) { (transfer(member), ...); }, members);
}

template <class Io>
void transfer_working_body(Io& io, behaviour::AgentStore& store, Slot slot) {
  crowd::Crowd& crowd = store.crowd;
  crowd::Body& body = unguarded(crowd.bodies)[slot];
  crowd::Trip& trip = unguarded(crowd.trips)[slot];
  io.value("max_turn", body.max_turn, as::unit_vector);
  io.value("speed_factor", body.speed_factor, as::between(0.04, 10));
  io.value("climb", body.climb, as::ground);
  transfer_each(io, "a body",
                std::tie(body.progress, body.terrain, trip.serial, trip.planned_at, trip.remaining, trip.wants_plan,
                         trip.avoid_blockers, trip.goal_has_moved, trip.thrown, unguarded(crowd.routes)[slot],
                         crowd.avoidance_states[slot], crowd.views[slot], crowd.poses[slot],
                         crowd.skippable_scans[slot], crowd.two_way[slot], store.agent_ids[slot].ever_targeted));
  if (crowd.mesh != nullptr) io.value("boundary", crowd.boundaries[slot]);
  if (body.is_on_grid()) io.value("walker", crowd.tiles.walkers[slot]);
  if constexpr (Io::reads) {
    if (body.is_on_grid()) io.require(is_sound(crowd.tiles.walkers[slot]));
    if (crowd.avoidance_states[slot].yielding->is_parting) crowd.parting.insert(slot);
    crowd.views[slot].position = body.position;
    crowd.views[slot].radius = crowd.avoided_radius(slot);
  }
}

template <class Io>
void transfer_sets(Io& io, crowd::Crowd& crowd) {
  for (base::Bits* set : crowd.saved_sets()) {
    for (std::uint32_t word = 0; word < set->words(); ++word) io.value("a set", set->word(word));
  }
}

bool are_sets_sound(const behaviour::AgentStore& store) {
  const crowd::Crowd& crowd = store.crowd;
  const Slot slots = store.agent_ids.slots();
  const Slot end = crowd.awake.words() * base::Bits::per_word;
  for (Slot slot = store.agent_ids.population() == slots ? slots : 0; slot < end; ++slot) {
    const bool is_listed = crowd.awake[slot] || crowd.changing_poses[slot] || crowd.paced[slot] || crowd.coarse[slot] ||
                           crowd.striding[slot] || crowd.to_review[slot];
    if (is_listed && (slot >= slots || !store.agent_ids[slot].alive)) return false;
  }
  return true;
}

template <class Io>
void transfer_planner(Io& io, behaviour::AgentStore& store) {
  crowd::Planner& planner = store.crowd.planner;
  for (std::size_t tier = 0; tier < crowd::Planner::tiers; ++tier) {
    std::vector<Slot> waiting(planner.queue(tier).begin(), planner.queue(tier).end());
    io.value("a queue", waiting);
    if constexpr (Io::reads) {
      for (const Slot slot : waiting) {
        io.require(slot < store.agent_ids.slots() && (store.crowd.trips[slot].queued >> tier & 1U) == 0);
        if (!io.failed()) unguarded(store.crowd.trips)[slot].queued |= static_cast<std::uint8_t>(1U << tier);
      }
      planner.restore_queue(tier, waiting);
    }
  }
  Slot suspended = planner.suspended();
  transfer_each(io, "the planner", std::tuple_cat(std::tie(suspended, store.crowd.budget), planner.stored()));
  if (suspended < store.agent_ids.slots() && store.crowd.bodies[suspended].is_on_grid()) {
    transfer_each(io, "a search", planner.long_search().stored_tile_search());
  } else if (suspended != none) {
    transfer_each(io, "a search", planner.long_search().stored_search());
  }
  if constexpr (Io::reads) {
    io.require(suspended == none || (suspended < store.agent_ids.slots() && store.agent_ids[suspended].alive));
    planner.long_search().restore(suspended);
    planner.long_ways.note_copied();
  }
}

/// The working state is of the mesh as it was before any changes that have yet to be built.
template <class Io>
void transfer_built_ground(Io& io, behaviour::AgentStore& store) {
  io.value("the built ground", store.built);
  if constexpr (Io::reads) {
    if (io.failed() || store.built.is_current()) return;
    const detail::TileGrid grid = store.map != nullptr ? store.map->tiles : detail::TileGrid{};
    io.require(store.built.tiles.empty() || store.built.tiles.rbegin()->first < grid.width * grid.height);
    for (const auto& entry : store.built.obstacles) {
      if (entry.second) world::validate_obstacle(*entry.second, store.up, io.faults);
    }
    io.require(!io.failed() && !io.faults.failed() && objects::rebuild_ground(store, store));
  }
}

template <class Io>
void transfer_host_paces(Io& io, crowd::Crowd& crowd) {
  crowd.paced.for_each([&](Slot slot) {
    if (slot >= crowd.host_paces.size()) crowd.host_paces.resize(std::size_t{slot} + 1);
    io.value("a pace", crowd.host_paces[slot]);
  });
}

template <class Io>
void transfer_naps(Io& io, crowd::Crowd& crowd) {
  io.value("the viewers' way", crowd.viewers.unsearched);
  for (std::uint32_t word = 0; word < crowd.coarse.words(); ++word) {
    if constexpr (Io::reads) io.require((crowd.striding.word(word) & ~crowd.coarse.word(word)) == 0);
  }
  crowd.coarse.for_each([&](Slot slot) {
    if (slot >= crowd.naps.size()) crowd.naps.resize(std::size_t{slot} + 1);
    transfer_each(io, "a nap", std::tie(crowd.naps[slot].from, crowd.naps[slot].until, crowd.naps[slot].pursued_at));
  });
}

bool are_knots_sound(const crowd::Crowd& crowd, Slot slots) {
  const crowd::Knots& knots = crowd.knots;
  for (Slot slot = 0; slot < slots; ++slot) {
    if (crowd.avoidance_states[slot].yielding->knot_role == crowd::KnotRole::Member && !knots.members.contains(slot))
      return false;
  }
  const auto is_sound_member = [slots](const auto& entry) {
    const crowd::KnotMember& member = entry.second;
    return entry.first < slots && (member.awaited == none || member.awaited < slots) && member.next > 0 &&
           member.next <= member.cleared && member.cleared <= member.points.size();
  };
  return std::all_of(knots.members.begin(), knots.members.end(), is_sound_member) &&
         (knots.watches.empty() || knots.watches.rbegin()->first < slots);
}

/// Whether every list of slots names only slots that there are.
bool are_slots_sound(WorldState& world) {
  behaviour::AgentStore& store = world.store;
  const Slot slots = store.agent_ids.slots();
  const auto all_below = [](const auto& list, std::size_t end, auto slot_in) {
    return std::all_of(list.begin(), list.end(), [&](const auto& entry) { return std::invoke(slot_in, entry) < end; });
  };
  const auto [cells, large] = store.tagged_index.stored();
  const auto [seen, moving] = world.seen_motion.stored();
  const auto is_sound_approach = [&](const auto& entry) {
    // One that is in mid-crossing may have outlived its link.
    return entry.first < slots && store.agent_ids[entry.first].alive &&
           (store.crowd.bodies[entry.first].in_traversal || store.links.contains(crowd::link_of(entry.second.way)));
  };
  const auto& awaited = store.crowd.shortcuts.awaited;
  const auto awaits_bodies = [&](const auto& entry) {
    return entry.first < slots && all_below(entry.second, slots, &crowd::AwaitedBlocker::slot);
  };
  const auto is_sound_in_file = [&](const auto& entry) { return entry.first < slots && entry.second.leader < slots; };
  return std::ranges::all_of(store.crowd.files.stored(), is_sound_in_file) &&
         std::all_of(awaited.begin(), awaited.end(), awaits_bodies) && are_knots_sound(store.crowd, slots) &&
         std::all_of(store.crowd.links.approaches.begin(), store.crowd.links.approaches.end(), is_sound_approach) &&
         all_below(store.crowd.host_moves, slots, &crowd::HostMove::slot) &&
         all_below(store.crowd.host_moving, slots, std::identity()) &&
         all_below(cells, slots, [](const auto& cell) { return cell.second; }) && large.empty() &&
         store.wakeups.is_sound(slots) && all_below(moving, seen.size(), std::identity());
}

template <class Io>
void transfer_working_state(Io& io, WorldState& world) {
  behaviour::AgentStore& store = world.store;
  crowd::Crowd& crowd = store.crowd;
  transfer_built_ground(io, store);
  transfer_sets(io, crowd);
  store.agent_ids.for_each([&](Slot slot) { transfer_working_body(io, store, slot); });
  transfer_host_paces(io, crowd);
  transfer_naps(io, crowd);
  transfer_planner(io, store);
  store.doors.for_each([&](std::uint32_t door) {
    crowd::Barrier barrier = crowd.barriers[door];
    io.value("barrier", barrier);
    if constexpr (Io::reads) crowd.barriers.set(door, barrier);
  });
  io.value("serial", crowd.serial, as::counter);
  io.value("starving_after", crowd.starving_after, as::amount);
  transfer_each(
      io, "the crowd",
      std::tuple_cat(std::tie(crowd.links.approaches, crowd.passages.stored(), crowd.host_moves, crowd.host_moving,
                              crowd.shortcuts.awaited, crowd.teleports_taken, crowd.knots.watches, crowd.knots.members,
                              crowd.files.stored(), store.tagged_index_is_stale),
                     store.tagged_index.stored(), world.seen_motion.stored(), store.wakeups.stored()));
  std::vector<std::uint64_t> names;
  if constexpr (!Io::reads) list_mesh_names(crowd, names);
  io.value("mesh names", names);
  if constexpr (Io::reads) io.require(!io.failed() && apply_mesh_names(crowd, names));
}

}  // namespace

void write_working_state(WorldState& world, base::ByteWriter& out) {
  Writer io(out);
  transfer_working_state(io, world);
}

void read_working_state(WorldState& world, base::Bytes working, base::Validator& valid) {
  Reader io(working);
  transfer_working_state(io, world);
  const std::span<const crowd::Route> routes = world.store.crowd.routes.all();
  io.require(!io.failed() && are_slots_sound(world) && are_sets_sound(world.store) &&
             std::all_of(routes.begin(), routes.end(), [](const crowd::Route& route) { return is_sound(route); }));
  io.report_faults("its working state", valid);
}

}  // namespace npc::snapshot
