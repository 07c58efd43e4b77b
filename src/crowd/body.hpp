// The plain data of one body in motion. The crowd keeps an array of each, indexed by slot.
#pragma once

#include "base/bits.hpp"
#include "base/rare.hpp"
#include "base/short_list.hpp"
#include "nav/query/walk.hpp"
#include "nav/search/bend.hpp"

#include <npc/agent.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace npc::crowd {

using base::infinity;
using base::Location;
using base::PackedVec;
using base::SetBits;
using base::Vec;
using nav::none;

using Slot = std::uint32_t;
using Step = std::uint64_t;

/// How a body is being moved at present.
enum class Drive : std::uint8_t {
  Stand,
  Route,   ///< Follows its trip.
  Return,  ///< Walks to its post, after stepping aside or out of a heap. Its arrival is not reported.
  Steer,   ///< Goes where the player points, and gives way to nobody.
  Line,    ///< Walks exactly straight to the end of its trip, and stops rather than dodges.
};

/// Read every step. The kernels rely on the order of the fields up to `progress`.
struct Body {
  Vec position;
  PackedVec velocity;
  PackedVec next_velocity;  ///< After avoidance, collision and its acceleration limit.
  PackedVec facing{{1, 0}};
  PackedVec max_turn;  ///< The cosine and sine of the angle that it can turn in a step.
  float acceleration = 0;
  float pace = 0;  ///< Metres per second, for the current drive. Rules change it with `set_pace`.
  float radius = 0;
  float progress = 0;  ///< Metres along its heading since its progress was last counted.
  PackedVec look;      ///< The direction that it turns to, and with `Steer` and `Line` walks in. May be zero.
  float height = 0;    ///< Of its floor, or in a traversal, of its feet.
  /// Of its feet, if the game holds them off that floor: in a jump, on a lift, or by giving the body's centre.
  std::optional<float> given_height{};
  float stature = AgentDef{}.height;  ///< Metres from its feet to the top of its head.
  float speed_factor = 1;             ///< Multiplies its pace on the terrain underfoot.
  float climb = 0;                    ///< Metres that it rose in the latest step.
  Drive drive = Drive::Stand;
  bool moved_by_host = false;
  bool in_traversal = false;     ///< See `Traversal`.
  bool uses_terrain = false;     ///< It has a rule for some kind of terrain that is on the map.
  nav::TerrainKind terrain = 0;  ///< What `speed_factor` is for, if it does.
  Movement movement = Movement::Free;
  std::uint8_t footprint = 1;

  [[nodiscard]] float feet() const { return given_height.value_or(height); }
  /// Metres above its floor.
  [[nodiscard]] float lift() const { return feet() - height; }
  /// See tiles/walker.hpp.
  [[nodiscard]] bool is_on_grid() const { return movement == Movement::Grid4 || movement == Movement::Grid8; }
};

/// Whether a body occupies a spot. One on furniture stands beside that, where nobody minds it.
enum class Seat : std::uint8_t { Unseated, OnFloor, OnFurniture };

/// A body's settings, which the game chooses.
struct BodyParams {
  float walk_speed = 0;
  float run_speed = 0;
  float turn_rate = 0;
  std::uint32_t layers = 0;
  std::int8_t priority = 0;
  bool immovable = false;
  bool avoided = true;
  bool present = false;  ///< Otherwise the slot is free.
  bool suspended = false;
  Seat seat = Seat::Unseated;
  float turning_radius = 0;

  [[nodiscard]] bool is_immovable() const { return immovable || seat != Seat::Unseated; }
  [[nodiscard]] bool is_avoided() const { return avoided && seat != Seat::OnFurniture; }
};

/// How a body was drawn as the latest step began. The crowd only keeps this. See world/poses.hpp.
struct Pose {
  PackedVec facing{{1, 0}};
  std::uint16_t hold = 0;  ///< Steps before the latest change of gait may be undone.
  Gait gait = Gait::Idle;
  bool has_sped_up = false;  ///< That change was to a faster gait.
};

inline constexpr std::size_t cached_walls = 3;

/// A body's place on the mesh, and a cache of the nearest walls, as in Detour's dtLocalBoundary.
struct LocalBoundary {
  PackedVec anchor;  ///< Where the walls were collected, snapped to the lattice.
  nav::TriangleId triangle = none;
  float known_radius = 0;  ///< Metres from the anchor within which there are no other walls than these.
  float free_radius = 0;   ///< Metres from the anchor within which there are no walls at all.
  std::array<nav::EdgeId, cached_walls> walls{none, none, none};
  std::uint32_t facet = none;  ///< Of a surface: the one that it was last on.
};

/// A corner that a route goes round.
struct RouteBend {
  PackedVec centre;
  PackedVec out;          ///< The direction in which the route leaves it.
  float offset = 0;       ///< As in `nav::Bend`.
  float beyond = 0;       ///< Metres of route after it.
  float signed_room = 0;  ///< Packs `brake_room` and `is_sharp`, to save an eighth of a route's memory.

  /// The body passes the bend slowly enough to stop within this many metres.
  [[nodiscard]] float brake_room() const { return std::abs(signed_room); }
  /// Whether it turns by a right angle or more.
  [[nodiscard]] bool is_sharp() const { return std::signbit(signed_room); }
};

/// A point of a passage on a route. See gates.hpp.
struct Gate {
  enum class Role : std::uint8_t {
    Mouth,
    Bottleneck,
    Tail,
    DeadEnd,  ///< The route ends before there is room again.
  };

  std::uint32_t bottleneck = none;  ///< For a mouth or a tail, the nearest of the passage's bottlenecks, if it has any.
  float beyond = 0;                 ///< Metres of route after it.
  PackedVec position;
  bool reversed = false;  ///< Crossed from the bottleneck's right to its left.
  Role role = Role::Bottleneck;
};

/// How a route gets a body to its goal.
enum class Ending : std::uint8_t {
  OnFoot,
  InReach,     ///< It ends where the goal is in reach over a wall or inside one. See reach.hpp.
  ByTeleport,  ///< It leads into a teleport on purpose, and the body plans the rest where it comes out.
};

struct Route {
  base::ShortList<RouteBend> bends;  ///< The corners still ahead. Passed ones are dropped lazily.
  base::ShortList<Gate> gates;
  Vec end;
  float end_height = 0;

  bool ready = false;
  bool reaches_goal = false;
  bool to_link = false;  ///< It ends where the trip goes on by a link.
  Ending ending = Ending::OnFoot;
  bool has_head_start = false;  ///< It is not `ready`, but holds the first few metres of a likely way.
};

/// Where a trip is bound, and how near counts as arrived.
struct MoveTarget {
  Location goal;
  float stop_within = 0;
  /// The body that it follows, if any. Arrival is then judged by that body's position, and `goal` is only where that
  /// was at the latest plan.
  Slot leader = none;
};

/// When a trip may end with a low wall between the body and its goal.
enum class OverLowWall : std::uint8_t {
  LastResort,  ///< Within `stop_within`, if there is no way round.
  ByVoice,     ///< Within `stop_within`, if that is the shorter walk.
  ByHand,      ///< Within the body's own reach, if that is the shorter walk.
};

/// A way is short if it is at most this many times the straight line: round a pillar, but not round a long wall.
inline constexpr double short_way_ratio = 3;

struct TripOptions {
  /// It does not slow down for `stop_within`: another trip follows at once, or it keeps pace with a leader that walks
  /// on. In that case it does not arrive either.
  bool passes_through = false;
  bool all_or_nothing = false;  ///< If the goal is out of reach, it reports `NoWay` at once and takes no partial path.
  OverLowWall over_low_wall = OverLowWall::LastResort;
  bool to_post = false;  ///< It is no part of the agent's order, which is to stand. The crowd only keeps this.
  /// If its plain way is short, a door, a teleport or a body that it could only go a long way round stops it.
  bool short_detours_only = false;
  bool opens_doors = false;  ///< Of a line. A route always does.
};

/// One journey to a target. It lasts across any number of plans, each of which gives a new `Route`.
struct Trip {
  MoveTarget target;
  std::uint64_t serial = 0;  ///< Rises with each new trip. Older trips have right of way.
  std::uint32_t plans = 0;
  std::uint32_t planned_at = 0;  ///< The low 32 bits of the step of its latest plan.
  float remaining = 0;           ///< Metres of route left. It is not updated while the body coasts.
  std::uint8_t thrown = 0;       ///< How far the game has moved it off its course since its latest plan, in 2 mm.
  bool wants_plan = false;
  bool avoid_blockers = false;  ///< Plans go round the bodies that will not move.
  bool goal_has_moved = false;  ///< The goal has moved since the search that is under way began.
  std::uint8_t queued = 0;      ///< A bit for each of the planner's queues that it is in.
  TripOptions options{};
  WalkState state = WalkState::Stopped;
  bool stopped_by_barrier = false;  ///< Its latest plan met a barrier that it may not open, or a teleport.
  bool is_out_of_reach = false;  ///< It has found no way, since the game holds it or its leader too far off the floor.

  void set(const MoveTarget& new_target, TripOptions new_options = {}) {
    target = new_target;
    options = new_options;
  }
};

/// The main part of a body's rank. A body gives way to those with a later value.
enum class RightOfWay : std::uint8_t {
  Idle,
  Returning,  ///< Also for one that is blocked or walks a line: none is in a hurry.
  Waiting,    ///< For its turn at a passage.
  Walking,
  Entering,  ///< It is its turn at a passage.
  Leaving,
  Inside,
  Cornered,  ///< It should give way and cannot, or it follows the plan for a knot.
  Player,
};

/// A total order of right of way. See right_of_way.hpp.
using Rank = std::uint64_t;
/// A rank's lowest bits count how often it can still be inherited, and its highest hold a `RightOfWay`.
inline constexpr std::uint32_t inheritance_mask = 0x3f;
inline constexpr unsigned right_of_way_shift = 60;

/// See knots/knots.hpp.
enum class KnotRole : std::uint8_t {
  Free,
  Member,  ///< It follows a plan in place of its route.
  Stuck,   ///< No plan would get it through. It keeps its trip, but stands and gives way like an idle body.
};

/// A bottleneck whose queue a body would rather walk round. It is kept for the rest of the trip, so that a later plan
/// does not lead back there.
struct Shunned {
  PackedVec from;
  PackedVec to;
  float height = 0;
  float worth = 0;  ///< Metres that the way round may add. 0 if there is no such bottleneck.
};

/// State that a body needs only while it is away from its post, in a queue, in a deadlock or at a pack. Most bodies
/// have none, so it is allocated on demand.
struct YieldState {
  PackedVec post;  ///< Where it stood before stepping aside, and goes back to. Valid while `has_post`.
  float post_height = 0;
  PackedVec post_facing;
  PackedVec spacing;             ///< While it waits: a velocity away from others who wait, as a share of its pace.
  PackedVec escape;              ///< A direction, while `cornered`.
  float cornered = 0;            ///< Seconds for which it still counts as cornered.
  std::uint64_t promotion = 0;   ///< Of two bodies that were promoted, the later outranks the earlier.
  std::uint64_t ticket = 0;      ///< Its place in the queue at a passage; 0 if it is in none.
  std::uint32_t passage = none;  ///< The last bottleneck of the passage that the ticket is for.
  Shunned shunned;
  float next_detour = 0;     ///< The value of `stalled_seconds` at which it plans again.
  PackedVec held_at;         ///< Where it stalled. Valid while `held_seconds` is not 0.
  float held_seconds = 0;    ///< For which it has stayed near there since.
  std::uint8_t returns = 0;  ///< Attempts to get back to its post since a walker last moved it.
  std::int8_t circling = 0;  ///< +1 or -1 while it works its way round a pack, to the left or the right.
  KnotRole knot_role = KnotRole::Free;
  bool packed = false;         ///< It stopped against others with the same goal, so it need not return exactly.
  bool behind_waiter = false;  ///< Another body waits just ahead of it in the same queue.
  bool has_post = false;
  bool is_parting = false;  ///< It is leaving a heap, for its post if it has one yet. See parting.hpp.
};

/// A body's avoidance memory: its current dodge, and the timers that detect stalls and deadlocks.
struct AvoidanceState {
  base::Rare<YieldState> yielding;
  PackedVec dodge;                ///< The velocity that avoidance chose, while `dodging`.
  Rank inherited_rank = 0;        ///< The rank of the body for which it is making room, or 0.
  float deficit = 0;              ///< Metres that it must regain before it counts as making progress.
  float recent_deficit = 0;       ///< As `deficit`, but capped, so that old setbacks are forgotten.
  float no_progress_seconds = 0;  ///< Since `deficit` was last paid off.
  float stalled_seconds = 0;      ///< Since `recent_deficit` was last paid off.
  float squeezed_seconds = 0;     ///< For which it has been pressed and has not moved.
  float frozen_seconds = 0;       ///< For which it has neither moved nor been pressed.
  float calm_seconds = 0;         ///< Since it was last pressed.
  float lost_seconds = 0;  ///< That others have cost it on this trip, less some for each second of walking freely.
  RightOfWay passage_turn = RightOfWay::Walking;  ///< Its part in the traffic of the nearest passage.
  bool walled_in = false;  ///< Bodies that will not move block every route, so it waits against them.
  bool dodging = false;
  bool strayed = false;  ///< It may have left its route.
  // See facing.hpp.
  bool turns_gently = false;
  bool turned_left = false;
  std::uint16_t turned_at = 0;  ///< The low 16 bits of the step of its latest turn.

  /// Resets one field of its `YieldState`, without allocating one.
  template <class Field>
  void forget(Field YieldState::*field) {
    if (YieldState* own = yielding.edited()) own->*field = YieldState{}.*field;
  }
};

inline bool is_stuck_in_knot(const AvoidanceState& avoidance) {
  return avoidance.yielding->knot_role == KnotRole::Stuck;
}

/// What the others can see of a body, in one cache line. It is written only after all have decided, so no decision
/// depends on their order. The kernels rely on the order of the fields.
struct alignas(64) NeighbourView {
  PackedVec position;
  PackedVec velocity;
  PackedVec intent;          ///< The velocity that it would have if the others made room.
  PackedVec heading;         ///< Along its route; zero without one.
  float radius = -1;         ///< Negative if nobody avoids it.
  float remaining = 0;       ///< Metres before it stops.
  float queue_distance = 0;  ///< Metres to the gate or goal that it makes for.
  std::uint32_t queue = 0;   ///< A hash of that gate or goal, equal for all in one queue; 0 for none.
  Rank rank = 0;             ///< Its own or its inherited rank, whichever is higher.
  Slot leader = none;
  RightOfWay right_of_way = RightOfWay::Idle;
  std::int8_t priority = 0;
  bool unyielding = false;  ///< It will not make room.
  /// `Arrived` or `NoWay` once it has settled at its goal, `Blocked` while it is walled in, and otherwise `Stopped`.
  WalkState outcome = WalkState::Stopped;

  [[nodiscard]] bool is_avoided() const { return radius >= 0; }
  [[nodiscard]] bool rank_is_inherited() const { return (rank & inheritance_mask) != inheritance_mask; }
  [[nodiscard]] bool has_settled() const { return outcome == WalkState::Arrived || outcome == WalkState::NoWay; }
};

}  // namespace npc::crowd
