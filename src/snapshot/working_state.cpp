// What makes a restore exact: routes, the suspended search, and what bodies remember of walls and of each other.
#include "snapshot/archive.hpp"
#include "snapshot/parts.hpp"

namespace npc::snapshot {
namespace {

using crowd::Slot;
using detail::WorldState;
using nav::none;

bool is_sound(const crowd::Route& route) {
  using Role = crowd::Gate::Role;
  const auto lacks_its_neck = [](const crowd::Gate& gate) { return gate.neck == none && gate.role == Role::Neck; };
  return std::none_of(route.gates.begin(), route.gates.end(), lacks_its_neck) &&
         (route.gates.empty() || route.gates.back().role >= Role::Tail);
}

/// What most bodies lack, and so is stored only if this says so.
template <class Io>
NPC_NEVER_INLINE void transfer_extras(Io& io, crowd::Crowd& crowd, Slot slot) {
  io(crowd.routes[slot].bends, crowd.routes[slot].gates, crowd.manners[slot].dealings);
  if constexpr (Io::reads) io.require(is_sound(crowd.routes[slot]));
}

template <class Io>
void transfer_working_body(Io& io, rules::Cast& cast, Slot slot) {
  crowd::Crowd& crowd = cast.crowd;
  crowd::Body& body = crowd.bodies[slot];
  crowd::Trip& trip = crowd.trips[slot];
  crowd::Route& route = crowd.routes[slot];
  crowd::Manners& manners = crowd.manners[slot];
  crowd::Signal& signal = crowd.signals[slot];
  const bool had_extras = !route.bends.empty() || !route.gates.empty() || manners.dealings.edited() != nullptr;
  bool has_extras = had_extras;
  if constexpr (Io::reads) {
    trip.queued = false;
    signal.position = body.position;
    signal.radius = crowd.shown_radius(slot);
  }
  io(within<range::direction>(body.most_turn),
     in_a_row(within<range::speed_factor>(body.speed_factor), within<range::ground>(body.climb)), body.gained, manners,
     signal, route,
     in_a_row(trip.serial, trip.planned_at, trip.remaining, trip.wants_plan, trip.round_bodies, trip.goal_has_moved),
     crowd.spare_looks[slot], cast.roster[slot].ever_targeted, has_extras);
  if (crowd.mesh != nullptr) io(crowd.footings[slot]);
  if (has_extras) {
    transfer_extras(io, crowd, slot);
  } else if (had_extras) {
    route.bends.clear();
    route.gates.clear();
    manners.dealings.reset();
  }
}

template <class Io>
void transfer_sets(Io& io, crowd::Crowd& crowd) {
  for (base::Bits* set : crowd.lasting_sets()) {
    for (std::uint32_t word = 0; word < set->words(); ++word) io(set->word(word));
  }
}

bool are_sets_sound(const rules::Cast& cast) {
  const crowd::Crowd& crowd = cast.crowd;
  const Slot slots = cast.roster.slots();
  const Slot end = crowd.awake.words() * base::Bits::per_word;
  for (Slot slot = cast.roster.population() == slots ? slots : 0; slot < end; ++slot) {
    if (crowd.awake[slot] && (slot >= slots || !cast.roster[slot].alive)) return false;
  }
  bool is_any_glider_seen = false;
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    base::for_each_bit(
        crowd.coasting.word(word) & crowd.gliding.word(word), word * base::Bits::per_word,
        [&](Slot slot) { is_any_glider_seen = is_any_glider_seen || slot >= slots || crowd.collides(slot); });
  }
  return !is_any_glider_seen;
}

template <class Io>
void transfer_planner(Io& io, rules::Cast& cast) {
  crowd::Planner& planner = cast.crowd.planner;
  std::vector<Slot> waiting(planner.waiting().begin(), planner.waiting().end());
  Slot suspended = planner.suspended();
  io(waiting, suspended);
  if (suspended != none) {
    io.mesh = &crowd::mesh_to_search(cast.crowd);
    io(planner.stored_search());
    io.mesh = cast.crowd.mesh;
  }
  if constexpr (Io::reads) {
    for (const Slot slot : waiting) {
      io.require(slot < cast.roster.slots() && !std::exchange(cast.crowd.trips[slot].queued, true));
    }
    io.require(suspended == none || (suspended < cast.roster.slots() && cast.roster[suspended].alive));
    planner.restore(waiting, suspended);
  }
}

/// Whether every list of slots names only slots that there are.
bool are_slots_sound(WorldState& world) {
  rules::Cast& cast = world.cast;
  const Slot slots = cast.roster.slots();
  const auto all_below = [](const auto& list, std::size_t end, auto slot_in) {
    return std::all_of(list.begin(), list.end(), [&](const auto& entry) { return std::invoke(slot_in, entry) < end; });
  };
  const auto [cells, large] = cast.tagged_index.stored();
  const auto [seen, moving] = world.seen_motion.stored();
  const auto is_sound_approach = [&](const auto& entry) {
    // One that is in mid-crossing may have outlived its link.
    return entry.first < slots && cast.roster[entry.first].alive &&
           (cast.crowd.bodies[entry.first].carried || cast.links.contains(crowd::link_of(entry.second.way)));
  };
  return std::all_of(cast.crowd.links.approaches.begin(), cast.crowd.links.approaches.end(), is_sound_approach) &&
         all_below(cast.crowd.host_moves, slots, &crowd::HostMove::slot) &&
         all_below(cast.crowd.host_moving, slots, std::identity()) &&
         all_below(cells, slots, [](const auto& cell) { return cell.second; }) && large.empty() &&
         all_below(moving, seen.size(), std::identity());
}

template <class Io>
void transfer_working_state(Io& io, WorldState& world) {
  rules::Cast& cast = world.cast;
  crowd::Crowd& crowd = cast.crowd;
  io.mesh = crowd.mesh;
  const Slot slots = cast.roster.slots();
  for (Slot slot = 0; slot < slots; ++slot) {
    if (cast.roster[slot].alive) transfer_working_body(io, cast, slot);
  }
  transfer_sets(io, crowd);
  transfer_planner(io, cast);
  cast.doors.for_each([&](std::uint32_t door) {
    crowd::Barrier barrier = crowd.barriers[door];
    io(barrier);
    if constexpr (Io::reads) crowd.barriers.set(door, barrier);
  });
  io(crowd.links.approaches, within<range::counter>(crowd.serial), crowd.passages.stored(), crowd.host_moves,
     crowd.host_moving, cast.tagged_index.stored(), cast.tagged_index_is_stale, world.seen_motion.stored());
}

}  // namespace

void write_working_state(WorldState& world, base::ByteWriter& out) {
  Writer io(out);
  transfer_working_state(io, world);
}

void read_working_state(WorldState& world, base::Bytes working, base::Validator& valid) {
  Reader io(working);
  transfer_working_state(io, world);
  if (io.failed() || io.remaining() > 0 || !are_slots_sound(world) || !are_sets_sound(world.cast))
    valid.fail(ErrorCode::BadFile, "the snapshot is corrupt: its working state holds what no world on this map can");
}

}  // namespace npc::snapshot
