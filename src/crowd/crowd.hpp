// All bodies of a world, and the commands that set them going. The crowd knows trips, but no orders.
#pragma once

#include "base/heap.hpp"
#include "crowd/barriers.hpp"
#include "crowd/body.hpp"
#include "crowd/kernels.hpp"
#include "crowd/links.hpp"
#include "crowd/neighbour_grid.hpp"
#include "crowd/passages.hpp"
#include "crowd/planner.hpp"
#include "crowd/worker.hpp"
#include "nav/terrain_rules.hpp"

#include <npc/jobs.hpp>
#include <vector>

namespace npc::crowd {

/// A trip has come to `Arrived`, `NoWay` or `Blocked`, or a line has ended in `Stopped`.
struct TripReport {
  Slot slot = 0;
  WalkState outcome = WalkState::Arrived;
};

/// Of the latest step.
struct Tally {
  std::uint32_t awake = 0;
  std::uint32_t looks = 0;
};

/// Movement by the game that has not been turned into a velocity yet.
struct HostMove {
  Slot slot = 0;
  Vec by;
};

struct TerrainUser {
  std::vector<TerrainRule> rules;
  nav::TerrainTable table;
};

struct Crowd {
  const nav::Mesh* mesh = nullptr;  ///< Null on an open plane.
  bool avoidance = true;
  int steps_per_second = 60;
  double step_seconds = 0;
  Step think_period = 1;  ///< Each body looks round once in this many steps, and not all in the same one.
  Step now = 0;
  std::uint64_t serial = 0;  ///< The latest number given to a trip or a ticket.

  base::Vector<Body> bodies;
  base::Vector<Traits> traits;
  base::Vector<Footing> footings;
  base::Vector<Trip> trips;
  base::Vector<Route> routes;
  base::Vector<Manners> manners;
  base::Vector<Signal> signals;
  base::Bits awake;     ///< A body at rest is skipped until something wakes it.
  base::Bits coasting;  ///< See coasting.hpp. The next four mean something only for these.
  base::Bits careful;   ///< It could touch a wall or a door before it looks round again.
  base::Bits gateless;  ///< It has nothing to do with any passage.
  base::Bits gliding;   ///< Nobody sees it, and it is up to speed and faces its way, so only its position changes.
  base::Vector<std::uint8_t> spare_looks;  ///< Turns to look round that it will let pass.

  base::Vector<TripReport> reports;  ///< Appended to by a step, for the rules to take.
  base::Vector<HostMove> host_moves;
  base::Vector<Slot> host_moving;  ///< Bodies with a seen velocity in this frame.
  Barriers barriers;
  Links links;
  base::SortedMap<Slot, TerrainUser> terrain_users;
  Planner planner;
  Passages passages;

  // Working memory, which means nothing between steps.
  const Kernels* kernels = &kernels_for(base::chosen_instruction_set());
  NeighbourGrid grid;
  nav::Fitter fitter;
  base::Vector<Worker> workers{1};  ///< The first also serves whatever is done in order.
  base::Bits movers;                ///< Those that were awake in the latest step, and not carried.
  base::Bits crowded;               ///< Movers that may not have their elbow room.
  base::Bits decided;               ///< Movers that have a `Move`.
  base::Bits thinkers;              ///< Those of them that have looked round.
  Tally tally;
  std::uint32_t plans = 0;  ///< Since the game was last told.

  Crowd(const nav::Mesh* map, int rate, bool avoid);

  /// Those that mean something between steps.
  [[nodiscard]] std::array<base::Bits*, 5> lasting_sets() { return {&awake, &coasting, &careful, &gateless, &gliding}; }
  [[nodiscard]] double think_seconds() const { return static_cast<double>(think_period) * step_seconds; }
  /// Rounded to the nearest step.
  [[nodiscard]] Step steps_in(double seconds) const {
    return static_cast<Step>(std::floor(seconds * steps_per_second + 0.5));
  }
  [[nodiscard]] bool collides(Slot slot) const { return avoidance && traits[slot].avoided; }
  /// What belongs in its `Signal`.
  [[nodiscard]] float shown_radius(Slot slot) const {
    return traits[slot].present && collides(slot) ? bodies[slot].radius : -1;
  }
  [[nodiscard]] bool has_floors() const { return mesh != nullptr && mesh->is_surface; }
  /// False if one is above the other, by more than any stair between them could climb.
  [[nodiscard]] bool are_level(Slot a, Slot b) const {
    constexpr double high_step = 0.5;  // metres
    return !has_floors() || std::abs(bodies[a].height - bodies[b].height) <=
                                high_step + distance(bodies[a].position, bodies[b].position);
  }
  [[nodiscard]] bool collide(Slot a, Slot b) const { return a != b && (traits[a].layers & traits[b].layers) != 0; }
};

/// Even a body of no size keeps this many metres from walls, so that it is never in doubt which side it is on.
inline constexpr double least_wall_radius = 0.005;
inline double wall_radius(const Body& body) { return std::max<double>(body.radius, least_wall_radius); }

// Bodies.

/// Gives every array this many slots. New ones are free.
void set_slot_count(Crowd& crowd, std::size_t count);
/// `slot` is a free one, or the next after the last. The body is nowhere until `put`.
void add_body(Crowd& crowd, Slot slot, const Body& body, const Traits& traits);
void remove_body(Crowd& crowd, Slot slot);
/// Is at a place from now on. Its speed and its trip are left as they are.
void relocate(Crowd& crowd, Slot slot, nav::Place place, float height);
/// Jumps to a place, at rest, and plans any trip afresh.
void put(Crowd& crowd, Slot slot, nav::Place place, float height);
/// The game has moved the body. Its route is kept.
void slide(Crowd& crowd, Slot slot, nav::Place place, float height);
/// Turns the movement by the game since the last call into velocities, for a frame of this many steps.
void begin_frame(Crowd& crowd, Step steps);
/// Lets the others see where the body is and how large. Call after changing either, other than by a step.
void show_body(Crowd& crowd, Slot slot);
void set_pace(Crowd& crowd, Slot slot, float pace);
void set_turn_rate(Crowd& crowd, Slot slot, float turn_rate);
void face(Crowd& crowd, Slot slot, Vec direction);
/// Call after changing a body's traits, so that it and its neighbours take notice.
void wake(Crowd& crowd, Slot slot);
/// Where the body is on the mesh. The triangle may be off the floor, or `none`, for one that the game moves.
nav::Place place_of(const Crowd& crowd, Slot slot);
/// The nearest place that fits, for a body that may be in a wall.
std::optional<nav::Place> footing_of(Crowd& crowd, Slot slot);
/// Whether no wall, high or low, and no shut door is between the body and a spot, and that is on its floor.
bool has_clear_line(const Crowd& crowd, Slot slot, const Spot& to);
/// Whether a shut door is between the body and a point.
bool is_shut_off(const Crowd& crowd, Slot slot, Vec to);
inline Spot spot_of(const Body& body) { return {body.position, body.height}; }

// Neighbours.

enum class Floors : bool { Own, All };

/// Brings the grid up to date. Any query of it that does not come from `move_bodies` has to call this first.
inline void refresh_grid(Crowd& crowd) { crowd.grid.refresh(crowd.signals, crowd.traits); }
/// Of the bodies that others avoid.
inline float largest_radius(Crowd& crowd) {
  refresh_grid(crowd);
  return crowd.grid.largest_radius();
}
/// Appends at least those that the body could run into whose edges are within `reach` of a point, in an order that
/// must not be relied on.
void list_near(const Crowd& crowd, Found& found, Slot slot, Vec point, double reach, Floors floors = Floors::Own);

/// Visits exactly those, each with the vector from the point to its centre, and in no order either.
template <class Visit>
void for_each_near(const Crowd& crowd, Worker& worker, Slot slot, Vec point, double reach, Visit visit,
                   Floors floors = Floors::Own) {
  worker.found.count = 0;
  list_near(crowd, worker.found, slot, point, reach, floors);
  for (const Slot other : std::span(worker.found.slots).first(worker.found.count)) {
    const Vec offset = Vec(crowd.signals[other].position) - point;
    const double apart = reach + crowd.signals[other].radius;
    if (apart > 0 && length_squared(offset) < apart * apart) visit(other, offset);
  }
}

/// The same, for whatever is done in order.
template <class Visit>
void for_each_near(Crowd& crowd, Slot slot, Vec point, double reach, Visit visit, Floors floors = Floors::Own) {
  refresh_grid(crowd);
  for_each_near(crowd, crowd.workers.front(), slot, point, reach, visit, floors);
}

// Drives.

void start_trip(Crowd& crowd, Slot slot, const Errand& errand, float pace, Terms terms = {});
/// The body is on its way, but has no route until `aim_trip`.
void start_trip_unplanned(Crowd& crowd, Slot slot, const Errand& errand, float pace, Terms terms = {});
/// Plans the same trip for a goal that has moved. The body keeps to its old route until then.
void aim_trip(Crowd& crowd, Slot slot, Spot goal);
/// Plans a trip that is under way, or that found no way, again from the start.
void restart_trip(Crowd& crowd, Slot slot);
/// The ground has changed. A route is planned again with its trip left as it is, and a line ends.
void plan_afresh(Crowd& crowd, Slot slot);
/// `direction` is a unit vector, or zero to stop.
void steer(Crowd& crowd, Slot slot, Vec direction, float pace);
/// `direction` is a unit vector along which the walls leave this much room.
void walk_line(Crowd& crowd, Slot slot, Vec direction, double metres, float pace);
/// Slows down and stands.
void stand(Crowd& crowd, Slot slot, WalkState state);
/// Has a standing body turn to a unit direction, at its own rate.
void turn_to(Crowd& crowd, Slot slot, Vec direction);
/// Turns a standing body the way that it would set off for a goal.
void look_towards(Crowd& crowd, Slot slot, const Spot& goal);
void stop_dead(Crowd& crowd, Slot slot);
/// Ends the body's trip where it is, and reports that unless it was reported before.
void end_trip(Crowd& crowd, Slot slot, WalkState outcome);
/// Where the trip is bound for now: its goal, or its leader.
Vec goal_of(const Crowd& crowd, Slot slot);
Spot goal_spot_of(const Crowd& crowd, Slot slot);
/// Whether enough time has passed since the body's latest plan. No body plans more than four times a second of its own
/// accord.
bool may_plan_again(const Crowd& crowd, Slot slot);

/// Moves every body by one step.
void move_bodies(Crowd& crowd, const Jobs& jobs);

}  // namespace npc::crowd
