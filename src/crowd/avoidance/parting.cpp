#include "crowd/avoidance/parting.hpp"

#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/planning/progress.hpp"

namespace npc::crowd {
namespace {

// Discs that the searches for free places may look at in a simulated second. That parts 500 bodies in about three.
constexpr std::uint64_t parting_work_per_second = 4'000'000;
// Seconds without moving after which a body gives up on its place, as when a door has been locked in its way.
constexpr float parting_patience = 3;

enum class HeapRole : std::uint8_t {
  Outside,
  Stays,   ///< The others in its heap leave.
  Leaves,  ///< It overlaps others that stay put, and will not get clear by backing off.
};

HeapRole heap_role(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (body.drive != Drive::Stand || crowd.views[slot].unyielding || crowd.params[slot].walk_speed == 0)
    return HeapRole::Outside;
  int staying = 0;
  int leaving = 0;
  for_each_near(crowd, slot, body.position, body.radius - overlap_tolerance, [&](Slot other, Vec) {
    const Body& theirs = crowd.bodies[other];
    const bool is_passing =
        theirs.in_traversal || (!is_zero(theirs.velocity) && (theirs.drive != Drive::Stand || theirs.moved_by_host));
    if (!is_passing) ++(crowd.avoidance_states[other].yielding->is_parting ? leaving : staying);
  });
  if (staying > 1 || (staying == 1 && length_squared(body.velocity) < base::squared(creeping_speed)))
    return HeapRole::Leaves;
  return leaving > 0 ? HeapRole::Stays : HeapRole::Outside;
}

void take_role(Crowd& crowd, Slot slot, HeapRole role) {
  YieldState& yielding = crowd.avoidance_states[slot].yielding.edit();
  // Free places are so close together that bodies which insisted on theirs would keep displacing each other.
  yielding.packed = true;
  if (role == HeapRole::Stays) return;
  const Body& body = crowd.bodies[slot];
  if (!yielding.has_post) yielding.post_facing = is_zero(body.look) ? body.facing : body.look;
  yielding.has_post = false;
  yielding.is_parting = true;
  crowd.parting.insert(slot);
}

void start_parting(Crowd& crowd) {
  const std::size_t before = crowd.parting.size();
  // From the highest slot down, so that of those on one point it is usually the first comer who stays.
  for (std::size_t w = crowd.workers.size(); w-- > 0;) {
    base::Vector<Slot>& overlapping = crowd.workers[w].overlapping;
    for (std::size_t i = overlapping.size(); i-- > 0;) {
      const Slot slot = overlapping[i];
      const HeapRole role = heap_role(crowd, slot);
      if (role == HeapRole::Outside) continue;
      take_role(crowd, slot, role);
    }
    overlapping.clear();
  }
  if (crowd.parting.size() == before) return;
  // Only now, since each of these would have had the grid built again for the next query.
  for (const Slot slot : crowd.parting) {
    if (!crowd.views[slot].is_avoided()) continue;
    reset_progress(crowd, slot);
    stop_dead(crowd, slot);
    crowd.avoidance_states[slot].inherited_rank = 0;
    wake(crowd, slot);
  }
}

void send_to_free_place(Crowd& crowd, Slot slot) {
  const Placement here{place_of(crowd, slot), crowd.bodies[slot].height};
  const Placement there = clear_of_others(crowd, slot, here);
  if (there.place.position == here.place.position) return stand(crowd, slot, crowd.trips[slot].state);
  YieldState& yielding = crowd.avoidance_states[slot].yielding.edit();
  yielding.has_post = true;
  yielding.post = there.place.position;
  yielding.post_height = there.height;
  const BodyRecords own = change_course(crowd, slot);
  own.body.drive = Drive::Return;
  own.body.pace = std::max(own.body.pace, own.params.walk_speed);
  crowd.planner.request(crowd, slot);
  wake(crowd, slot);
}

/// A body that is parting makes no neighbour scans, which is where others count their progress.
void give_up_if_stalled(Crowd& crowd, Slot slot) {
  float& stalled = crowd.avoidance_states[slot].stalled_seconds;
  const bool stalls = !crowd.trips[slot].wants_plan &&
                      length(crowd.bodies[slot].velocity) <= crowd.params[slot].walk_speed * creeping_speed;
  stalled = stalls ? stalled + static_cast<float>(crowd.step_seconds) : 0;
  if (stalled > parting_patience) stand(crowd, slot, crowd.trips[slot].state);
}

}  // namespace

void part_from_heap(Crowd& crowd, Slot slot) {
  constexpr std::ptrdiff_t least_heap = 16;
  const Body& body = crowd.bodies[slot];
  if (!crowd.collides(slot) || crowd.views[slot].unyielding || crowd.params[slot].walk_speed == 0) return;
  base::Vector<Slot>& near = crowd.free_place.slots;
  crowd.grid.list_roughly(crowd.views, crowd.params.all(), body.position, 0, near);
  const auto covers_it = [&](Slot other) {
    return crowd.collide(slot, other) && crowd.are_level(slot, other) &&
           distance(crowd.bodies[other].position, body.position) < crowd.bodies[other].radius;
  };
  if (std::ranges::count_if(near, covers_it) < least_heap) return;
  take_role(crowd, slot, HeapRole::Leaves);
  wake(crowd, slot);
}

void part_heaps(Crowd& crowd) {
  if (looks_for_heaps(crowd)) start_parting(crowd);
  const std::uint64_t work_limit =
      crowd.free_place.work + parting_work_per_second / static_cast<std::uint64_t>(crowd.steps_per_second);
  for (auto next = crowd.parting.begin(); next != crowd.parting.end();) {
    const Slot slot = *next++;
    if (crowd.bodies[slot].drive == Drive::Return) {
      give_up_if_stalled(crowd, slot);
    } else if (float& stalled = crowd.avoidance_states[slot].stalled_seconds; stalled == 0) {
      // The frame that made the heap has had enough to do.
      stalled = static_cast<float>(crowd.step_seconds);
    } else if (crowd.free_place.work < work_limit) {
      send_to_free_place(crowd, slot);
    }
  }
}

}  // namespace npc::crowd
