// What makes a restore exact: routes, the suspended search, and what bodies remember of walls and of each other.
#include "snapshot/archive.hpp"
#include "snapshot/parts.hpp"

namespace npc::snapshot {
namespace {

using crowd::Slot;
using detail::WorldState;
using nav::none;

bool is_neck(const crowd::Crowd& crowd, std::uint32_t neck) {
  return crowd.mesh != nullptr && neck < crowd.mesh->necks.size();
}

bool is_sound(const crowd::Crowd& crowd, const crowd::Footing& footing) {
  const std::size_t triangles = crowd.mesh != nullptr ? crowd.mesh->triangles.size() : 0;
  const auto is_edge_or_none = [&](nav::EdgeId edge) {
    return edge == none || (nav::triangle_of(edge) < triangles && nav::side_index(edge) < 3);
  };
  return (footing.triangle == none || footing.triangle < triangles) &&
         std::all_of(footing.walls.begin(), footing.walls.end(), is_edge_or_none);
}

bool is_sound(const crowd::Crowd& crowd, const crowd::Route& route) {
  using Role = crowd::Gate::Role;
  for (const crowd::Gate& gate : route.gates) {
    if (!is_neck(crowd, gate.neck) && (gate.neck != none || gate.role == Role::Neck)) return false;
  }
  return route.next_bend <= route.bends.size() && (route.gates.empty() || route.gates.back().role >= Role::Tail);
}

template <class Io>
void transfer_working_body(Io& io, rules::Cast& cast, Slot slot) {
  crowd::Crowd& crowd = cast.crowd;
  crowd::Body& body = crowd.bodies[slot];
  crowd::Trip& trip = crowd.trips[slot];
  io(within<range::direction>(body.most_turn), body.awake, body.coast, trip.serial, trip.planned_at, trip.remaining,
     trip.wants_plan, trip.round_bodies, cast.roster[slot].ever_targeted, crowd.footings[slot], crowd.manners[slot],
     crowd.signals[slot]);
  io(crowd.routes[slot]);
  if constexpr (Io::reads) {
    trip.queued = false;
    const std::uint32_t lane_neck = crowd.manners[slot].lane_neck;
    io.require(is_sound(crowd, crowd.footings[slot]) && is_sound(crowd, crowd.routes[slot]) &&
               (lane_neck == none || is_neck(crowd, lane_neck)));
  }
}

template <class Io>
void transfer_planner(Io& io, rules::Cast& cast) {
  crowd::Planner& planner = cast.crowd.planner;
  std::vector<Slot> waiting(planner.waiting().begin(), planner.waiting().end());
  Slot suspended = planner.suspended();
  io(waiting, suspended);
  if (suspended != none) io(planner.stored_search());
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
  return all_below(cast.crowd.host_moves, slots, &crowd::HostMove::slot) &&
         all_below(cast.crowd.host_moving, slots, std::identity()) &&
         all_below(cells, slots, [](const auto& cell) { return cell.second; }) && large.empty() &&
         all_below(moving, seen.size(), std::identity());
}

template <class Io>
void transfer_working_state(Io& io, WorldState& world) {
  rules::Cast& cast = world.cast;
  crowd::Crowd& crowd = cast.crowd;
  io.mesh = crowd.mesh;
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    if (cast.roster[slot].alive) transfer_working_body(io, cast, slot);
  }
  transfer_planner(io, cast);
  cast.doors.for_each([&](std::uint32_t door) {
    crowd::Barrier barrier = crowd.barriers[door];
    io(barrier);
    if constexpr (Io::reads) crowd.barriers.set(door, barrier);
  });
  io(within<range::counter>(crowd.serial), crowd.passages.stored(), crowd.host_moves, crowd.host_moving,
     cast.tagged_index.stored(), cast.tagged_index_is_stale, world.seen_motion.stored());
}

}  // namespace

void write_working_state(WorldState& world, base::ByteWriter& out) {
  Writer io(out);
  transfer_working_state(io, world);
}

void read_working_state(WorldState& world, base::Bytes working, base::Validator& valid) {
  Reader io(working);
  transfer_working_state(io, world);
  if (io.failed() || io.remaining() > 0 || !are_slots_sound(world))
    valid.fail(ErrorCode::BadFile, "the snapshot is corrupt: its working state holds what no world on this map can");
}

}  // namespace npc::snapshot
