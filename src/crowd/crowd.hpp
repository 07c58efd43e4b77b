// All bodies of a world, and the commands that set them going. The crowd knows trips, but no orders.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/avoidance/free_place.hpp"
#include "crowd/avoidance/neighbour_grid.hpp"
#include "crowd/body.hpp"
#include "crowd/body_index.hpp"
#include "crowd/files.hpp"
#include "crowd/guarded.hpp"
#include "crowd/kernels/kernels.hpp"
#include "crowd/knots/knots.hpp"
#include "crowd/locomotion/host_pace.hpp"
#include "crowd/locomotion/viewers.hpp"
#include "crowd/passages/links.hpp"
#include "crowd/passages/passages.hpp"
#include "crowd/planning/barriers.hpp"
#include "crowd/planning/budget.hpp"
#include "crowd/planning/planner.hpp"
#include "crowd/planning/shortcuts.hpp"
#include "crowd/planning/teleports.hpp"
#include "crowd/planning/way_finder.hpp"
#include "crowd/tiles/walker.hpp"
#include "crowd/worker.hpp"
#include "nav/search/terrain_rules.hpp"

#include <npc/jobs.hpp>
#include <npc/map.hpp>
#include <vector>

namespace npc::crowd {

/// A trip has come to `Arrived`, `NoWay` or `Blocked`, or a line has ended in `Stopped`.
struct TripReport {
  Slot slot = 0;
  WalkState outcome = WalkState::Arrived;
};

/// Counts for the latest step.
struct StepStats {
  std::uint32_t awake = 0;
  std::uint32_t scans = 0;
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

/// Metres above its feet. Even a rat reaches one whose centre the game gives for its position.
inline float upward_reach(const Body& body) { return std::max(body.stature, nav::storey_tolerance); }

struct Crowd {
  const nav::Mesh* mesh = nullptr;  ///< Null on an open plane.
  double shrunk_by = 0;             ///< As in its layout.
  bool avoidance = true;
  int steps_per_second = 60;
  double step_seconds = 0;
  Step scan_period = 1;  ///< Steps between a body's neighbour scans, which are staggered by slot.
  Step now = 0;
  std::uint32_t population = 0;
  std::uint64_t serial = 0;                ///< The latest number given to a trip or a ticket.
  float starving_after = limits::seconds;  ///< Seconds lost on a trip. See `is_starving`.

  Guarded<Body> bodies;
  Guarded<BodyParams> params;
  base::Vector<LocalBoundary> boundaries;
  Guarded<Trip> trips;
  Guarded<Route> routes;
  base::Vector<AvoidanceState> avoidance_states;
  base::Vector<NeighbourView> views;
  base::Vector<Pose> poses;
  base::Bits changing_poses;  ///< The others' poses are up to date.
  base::Bits awake;           ///< A body at rest is skipped until something wakes it.
  /// See `try_to_coast`. The next three are valid only for bodies that coast.
  base::Bits coasting;
  base::Bits near_wall;                        ///< It could touch a wall or a door before its next scan.
  base::Bits no_passage;                       ///< It needs no turn at any passage.
  base::Vector<std::uint8_t> skippable_scans;  ///< How many of its next scans it will skip.
  /// For how many more scans a body keeps to its lane. Its neighbours read this, so it changes only when it moves.
  base::Vector<std::uint8_t> two_way;

  base::Vector<TripReport> reports;  ///< Appended to by a step, for the rules to take.
  base::Vector<HostMove> host_moves;
  base::Vector<Slot> host_moving;     ///< Bodies that the game has moved in this frame.
  base::Bits paced;                   ///< Bodies that it has ever moved,
  base::Vector<HostPace> host_paces;  ///< and their paces. This ends after the last of them.
  base::SortedSet<Slot> parting;      ///< Bodies whose `YieldState::is_parting`. They pass through the others.
  Barriers barriers;
  Teleports teleports;
  base::SortedMap<Slot, std::uint32_t> teleports_taken;  ///< For each route that has `Ending::ByTeleport`, which one.
  Links links;
  Shortcuts shortcuts;
  base::SortedMap<Slot, float> hand_reaches;  ///< Those that differ from the default of `AgentDef::reach`.
  base::SortedMap<Slot, TerrainUser> terrain_users;
  base::Bits doubted;  ///< Bodies whose routes a door may have come to bar.
  SearchBudget budget;
  Planner planner;
  Passages passages;
  Knots knots;
  Tiles tiles;
  Files files;

  // See locomotion/detail.hpp.
  Viewers viewers;
  base::Bits coarse;    ///< Bodies that avoid nobody, because they are far from every viewer or suspended.
  base::Bits striding;  ///< Those of them that are on their way, and yet not awake.
  base::Bits suspended;
  base::Bits to_review;          ///< Bodies whose detail is about to change.
  base::Vector<Nap> naps;        ///< For each coarse body.
  base::Vector<Stride> strides;  ///< Appended to, for the layer above to take at once.

  /// For the game alone: bodies that may look different after its latest frame, and those that commands have changed.
  base::Bits moved;
  base::Bits placed;

  // Working memory, which means nothing between steps.
  const Kernels* kernels = &kernels_for(base::chosen_instruction_set());
  base::NotCopied<NeighbourGrid> grid;
  mutable base::NotCopied<BodyIndex> index;
  base::NotCopied<nav::MeshQuery> mesh_query;
  base::NotCopied<FreePlaceScratch> free_place;
  base::NotCopied<WayFinder> way_finder;
  base::NotCopied<base::Vector<Worker>> workers{1};  ///< The first also serves the single-threaded parts.
  base::Bits movers;    ///< Bodies that were awake in the latest step, and not in a traversal.
  base::Bits crowded;   ///< Movers that could touch another body in this step.
  base::Bits decided;   ///< Movers that have a `Move`.
  base::Bits scanners;  ///< Movers whose neighbour scan was due and not skipped.
  base::Bits held;      ///< Those whose `HeldMove` has yet to be tried again.
  StepStats stats;
  std::uint32_t plans = 0;  ///< Plans finished since the step's counters were last read.

  Crowd(const nav::Mesh* map, int rate, bool avoid);

  /// The sets that carry over from one step to the next, and so belong in a snapshot.
  [[nodiscard]] std::array<base::Bits*, 11> saved_sets() {
    return {&awake,   &coasting, &near_wall, &no_passage, &changing_poses, &shortcuts.may_gain,
            &doubted, &paced,    &coarse,    &striding,   &to_review};
  }
  [[nodiscard]] double scan_seconds() const { return static_cast<double>(scan_period) * step_seconds; }
  /// Rounded to the nearest step.
  [[nodiscard]] Step steps_in(double seconds) const {
    return static_cast<Step>(std::floor(seconds * steps_per_second + 0.5));
  }
  [[nodiscard]] bool collides(Slot slot) const {
    return avoidance && params[slot].is_avoided() && !coarse[slot] && (parting.empty() || !parting.contains(slot));
  }
  /// The radius that others avoid, or -1 if they do not.
  [[nodiscard]] float avoided_radius(Slot slot) const {
    return params[slot].present && collides(slot) ? bodies[slot].radius : -1;
  }
  [[nodiscard]] bool has_floors() const { return mesh != nullptr && mesh->is_surface; }
  /// False if the game holds one over the other's head.
  [[nodiscard]] bool are_in_arms_reach(Slot a, Slot b) const {
    if (!bodies[a].given_height && !bodies[b].given_height) return true;
    const float above = bodies[b].lift() - bodies[a].lift();
    return std::abs(above) <= upward_reach(bodies[above > 0 ? a : b]);
  }
  /// False as well if one is above the other by more than any stair between them could climb.
  [[nodiscard]] bool are_level(Slot a, Slot b) const {
    return !has_floors() ||
           (is_one_floor(bodies[a].height - bodies[b].height, distance(bodies[a].position, bodies[b].position)) &&
            are_in_arms_reach(a, b));
  }
  /// The same for two places that are this far apart in height and across the ground.
  [[nodiscard]] bool is_one_floor(double rise, double apart) const {
    constexpr double high_step = 0.5;  // metres
    return !has_floors() || std::abs(rise) <= high_step + apart;
  }
  [[nodiscard]] bool share_a_layer(Slot a, Slot b) const {
    return a != b && (params[a].layers & params[b].layers) != 0;
  }
  [[nodiscard]] bool collide(Slot a, Slot b) const { return share_a_layer(a, b) && !files.are_together(a, b); }
};

/// Write access to the records that decide where a body goes. Do not keep one across a step.
struct BodyRecords {
  Body& body;
  BodyParams& params;
  Trip& trip;
  Route& route;

 private:
  friend BodyRecords change_course(Crowd& crowd, Slot slot);
  BodyRecords(Crowd& crowd, Slot slot)
      : body(crowd.bodies.records_[slot]),
        params(crowd.params.records_[slot]),
        trip(crowd.trips.records_[slot]),
        route(crowd.routes.records_[slot]) {}
};

/// The one way to change those records from outside the step. It ends the body's coasting, so that the body works out
/// its next move from what was written.
inline BodyRecords change_course(Crowd& crowd, Slot slot) {
  crowd.coasting.set(slot, false);
  return {crowd, slot};
}

/// Even a body of no size keeps this many metres from walls, so that it is never in doubt which side it is on.
inline constexpr double least_wall_radius = 0.005;
/// Metres that it keeps from doors, and from the walls of a mesh that is not shrunk.
inline double solid_radius(const Body& body) { return std::max<double>(body.radius, least_wall_radius); }
/// Metres that it keeps from the mesh's walls.
inline double wall_radius(const Crowd& crowd, const Body& body) {
  return std::max(body.radius - crowd.shrunk_by, least_wall_radius);
}
inline nav::HeightClass height_class_of(const Crowd& crowd, const Body& body) {
  return crowd.mesh != nullptr ? crowd.mesh->layout->class_for(body.stature) : 0;
}
inline nav::BodySize size_of(const Crowd& crowd, const Body& body) {
  return {wall_radius(crowd, body), height_class_of(crowd, body)};
}

/// Call when another crowd has been copied over this one. Its `NotCopied` members are then out of date.
inline void forget_working_memory(Crowd& crowd) {
  crowd.grid.note_change();
  crowd.index.note_change();
  crowd.tiles.holders.is_stale = true;
  crowd.placed.fill();
  crowd.links.forget_connections();
  crowd.planner.note_copied();
  crowd.plans = 0;
}

/// Tells the crowd what a map has besides its mesh.
void read_map(Crowd& crowd, const Map& map);

// Bodies.

/// Gives every array this many slots. New ones are free.
void set_slot_count(Crowd& crowd, std::size_t count);
/// `slot` is a free one, or the next after the last. The body is nowhere until `place_body`.
void add_body(Crowd& crowd, Slot slot, const Body& body, const BodyParams& params);
void remove_body(Crowd& crowd, Slot slot);
/// Sets the body's position. Its velocity and its trip are left as they are.
void relocate(Crowd& crowd, Slot slot, nav::Place place, float height);
/// Teleports the body: it stops dead, and any trip is planned again.
void place_body(Crowd& crowd, Slot slot, nav::Place place, float height);
/// Records that the game has moved the body. Its route is kept.
void displace(Crowd& crowd, Slot slot, const Placement& placement);
/// Turns the movement by the game since the last call into velocities, for a frame of this many steps.
void begin_frame(Crowd& crowd, Step steps);
/// The body's velocity, but for one that the game moves, without the unevenness of frames. See host_pace.hpp.
Vec steady_velocity(const Crowd& crowd, Slot slot);
/// Metres by which that unevenness may put the body ahead of where it would be, or behind.
double position_doubt(const Crowd& crowd, Slot slot);
/// Has the body drawn just as it is from now on, with no gait held and no turn under way.
void reset_pose(Crowd& crowd, Slot slot);
/// Copies the body's position and radius to its `NeighbourView`. Call after changing either outside a step.
void publish_position(Crowd& crowd, Slot slot);
void set_pace(Crowd& crowd, Slot slot, float pace);
void set_turn_rate(Crowd& crowd, Slot slot, float turn_rate);
void face(Crowd& crowd, Slot slot, Vec direction);
/// Call after changing how it gives way, or whom it avoids.
void reset_avoidance(Crowd& crowd, Slot slot);
/// Makes the next step move the body, and updates what its neighbours see. Call after changing its `BodyParams`.
void wake(Crowd& crowd, Slot slot);
/// Where the body is on the mesh. The triangle may be off the floor, or `none`, for one that the game moves.
nav::Place place_of(const Crowd& crowd, Slot slot);
/// The nearest place that fits, for a body that may be in a wall.
std::optional<nav::Place> nearest_valid_place(Crowd& crowd, Slot slot);
/// Whether a spot is on the body's floor, with no wall, high or low, and no shut door between them.
bool has_clear_line(const Crowd& crowd, Slot slot, const Location& to);
/// Whether a shut door is between the body and a point.
bool is_shut_off(const Crowd& crowd, Slot slot, Vec to);
inline Location location_of(const Body& body) { return {body.position, body.height}; }
inline Location feet_of(const Body& body) { return {body.position, body.feet()}; }

/// Lays a barrier over the map. It may lie across a course that was clear, so every body stops coasting.
void add_barrier(Crowd& crowd, std::uint32_t index, const Barrier& barrier);

// Neighbours.

enum class Floors : bool { Own, All };

/// Brings the grid up to date. Any query of it that does not come from `move_bodies` has to call this first.
inline void refresh_grid(Crowd& crowd) { crowd.grid.refresh(crowd.views, crowd.params.all()); }
/// The largest radius among the bodies that others avoid.
inline float largest_radius(Crowd& crowd) {
  if (!crowd.grid.knows_largest_radius()) refresh_grid(crowd);
  return crowd.grid.largest_radius();
}
/// The broad phase. Appends every body that this one collides with whose edge is within `reach` of a point, and maybe
/// some further off. Their order must not be relied on.
void list_near(const Crowd& crowd, GridResults& found, Slot slot, Vec point, double reach, Floors floors = Floors::Own);

/// Visits just those within `reach`, in no fixed order, each with the vector from the point to its centre.
template <class Visit>
void for_each_near(const Crowd& crowd, Worker& worker, Slot slot, Vec point, double reach, Visit visit,
                   Floors floors = Floors::Own) {
  worker.found.count = 0;
  list_near(crowd, worker.found, slot, point, reach, floors);
  for (const Slot other : std::span(worker.found.slots).first(worker.found.count)) {
    const Vec offset = Vec(crowd.views[other].position) - point;
    const double apart = reach + crowd.views[other].radius;
    if (apart > 0 && length_squared(offset) < apart * apart) visit(other, offset);
  }
}

/// The same for single-threaded code. It refreshes the grid first.
template <class Visit>
void for_each_near(Crowd& crowd, Slot slot, Vec point, double reach, Visit visit, Floors floors = Floors::Own) {
  refresh_grid(crowd);
  for_each_near(crowd, crowd.workers.front(), slot, point, reach, visit, floors);
}

/// Every body, avoided or not and on any floor, whose centre is within `reach` of a point, and maybe some further off.
/// Their order must not be relied on. The list is valid until the next call.
inline std::span<const Slot> bodies_near(const Crowd& crowd, Vec point, double reach) {
  return crowd.index.near(crowd.bodies.all(), crowd.params.all(), point, reach, BodyIndex::Measure::ToCentre);
}
/// The same for those whose edges are.
inline std::span<const Slot> bodies_touching(const Crowd& crowd, Vec point, double reach) {
  return crowd.index.near(crowd.bodies.all(), crowd.params.all(), point, reach, BodyIndex::Measure::ToEdge);
}

// Drives.

/// Sets off for a target, and queues a request for the route.
void start_trip(Crowd& crowd, Slot slot, const MoveTarget& target, float pace, TripOptions options = {});
/// The body is on its way, but has no route until `retarget_trip`.
void start_trip_unplanned(Crowd& crowd, Slot slot, const MoveTarget& target, float pace, TripOptions options = {});
/// Plans the same trip for a goal that has moved. The body keeps to its old route until then.
void retarget_trip(Crowd& crowd, Slot slot, Location goal);
/// As `retarget_trip`, but a search that is under way for the body is left to finish, or a goal that moves in every
/// frame would never get a route. Then it sets `Trip::goal_has_moved`, and has to be called again in a later step.
void amend_trip(Crowd& crowd, Slot slot, const MoveTarget& target);
/// Changes how near to its goal the trip ends, without a new plan.
void set_stop_within(Crowd& crowd, Slot slot, float metres);
void set_passes_through(Crowd& crowd, Slot slot, bool passes_through);
/// Moves the end of the route without a new plan. The body must have a clear line there.
void move_route_end(Crowd& crowd, Slot slot, Vec end, float height);
/// The trip is no longer after another body.
void forget_leader(Crowd& crowd, Slot slot);
/// Stands as if a trip to this goal had found no way. Nothing is reported.
void stand_with_no_way(Crowd& crowd, Slot slot, const Location& goal);
/// Plans a trip that is under way, or that found no way, again from the start.
void restart_trip(Crowd& crowd, Slot slot);
/// Call when the ground has changed. A route is planned again for the same trip, and a line ends.
void replan(Crowd& crowd, Slot slot);
/// Walks in a unit direction with no route, as the player does. A zero direction stops it.
void steer(Crowd& crowd, Slot slot, Vec direction, float pace, float turn_seconds = 0);
/// Walks straight along a unit direction, from its resting position. The caller has checked that no wall is within
/// `metres`.
void walk_line(Crowd& crowd, Slot slot, Vec direction, double metres, float pace, TripOptions options = {});
/// Slows down and stands.
void stand(Crowd& crowd, Slot slot, WalkState state);
/// Stands with no trip, but stays with another body as a follower does: if it is jostled, it keeps turning as it is
/// told and has no place to go back to.
void stand_before(Crowd& crowd, Slot slot, Slot other);
/// Has a standing body turn to a unit direction, at its own rate.
void turn_to(Crowd& crowd, Slot slot, Vec direction);
/// Has a trip that waits for its first plan count as having found no way already, so that it does not report it again.
void keep_no_way(Crowd& crowd, Slot slot);
/// Turns a standing body the way that it would set off for a goal.
void look_towards(Crowd& crowd, Slot slot, const Location& goal);
void stop_dead(Crowd& crowd, Slot slot);
/// Ends the body's trip where it is, and reports that unless it was reported before.
void end_trip(Crowd& crowd, Slot slot, WalkState outcome);
/// Where the trip is bound for now: its goal, or its leader.
Location goal_location_of(const Crowd& crowd, Slot slot);
/// False while the game holds the body too far above or below its goal, or holds its leader so.
bool is_level_with_goal(const Crowd& crowd, Slot slot);
inline Vec goal_of(const Crowd& crowd, Slot slot) { return goal_location_of(crowd, slot).ground; }
/// Whether enough time has passed since the body's latest plan. No body plans more than four times a second of its own
/// accord.
bool may_plan_again(const Crowd& crowd, Slot slot);

/// Moves every body by one step.
void move_bodies(Crowd& crowd, const Jobs& jobs);

}  // namespace npc::crowd
