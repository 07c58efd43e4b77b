// The plain data of one body in motion. The crowd keeps an array of each, indexed by slot.
#pragma once

#include "base/rare.hpp"
#include "base/short_list.hpp"
#include "nav/bend.hpp"
#include "nav/walk.hpp"

#include <npc/agent.hpp>

#include <array>
#include <cstdint>

namespace npc::crowd {

using base::infinity;
using base::PackedVec;
using base::Spot;
using base::Vec;
using nav::none;

using Slot = std::uint32_t;
using Step = std::uint64_t;

/// What a body is trying to do with its feet.
enum class Drive : std::uint8_t {
  Stand,
  Route,   ///< Follows its trip.
  Return,  ///< Follows a route back to its post, and tells nobody.
  Steer,   ///< Goes where the player points, and gives way to nobody.
  Line,    ///< Goes exactly straight to the end of its trip, or not at all.
};

/// Read every step. The kernels rely on the order of the fields up to `gained`.
struct Body {
  Vec position;
  PackedVec velocity;
  PackedVec wish;  ///< The velocity that it wants, after avoidance and within its acceleration.
  PackedVec facing{{1, 0}};
  PackedVec most_turn;  ///< The cosine and sine of the angle that it can turn in a step.
  float acceleration = 0;
  float pace = 0;  ///< Metres per second, for the current drive. Rules change it with `set_pace`.
  float radius = 0;
  float gained = 0;  ///< Metres along its heading since its progress was last counted.
  PackedVec look;    ///< Where to turn to when standing, or with `Steer` and `Line`, where to go. May be zero.
  float height = 0;
  float speed_factor = 1;  ///< That of the terrain underfoot.
  float climb = 0;         ///< Metres that it rose in the latest step.
  Drive drive = Drive::Stand;
  bool moved_by_host = false;
  bool carried = false;        ///< See `Carriage`.
  bool heeds_terrain = false;  ///< It has rules for a kind that the map has.
};

/// Set by the game.
struct Traits {
  float walk_speed = 0;
  float run_speed = 0;
  float turn_rate = 0;
  std::uint32_t layers = 0;
  std::int8_t priority = 0;
  bool immovable = false;
  bool avoided = true;
  bool present = false;  ///< Otherwise the slot is free.
};

inline constexpr std::size_t remembered_walls = 3;

/// Where a body is on the mesh, and the walls that it can reach before it has to look again.
struct Footing {
  PackedVec anchor;  ///< On the lattice.
  nav::TriangleId triangle = none;
  float clear = 0;  ///< Metres from the anchor within which there are no other walls than these.
  float open = 0;   ///< And within which there are none at all.
  std::array<nav::EdgeId, remembered_walls> walls{none, none, none};
};

/// A corner that a route goes round.
struct RouteBend {
  PackedVec centre;
  PackedVec out;          ///< The direction in which the route leaves it.
  float offset = 0;       ///< As in `nav::Bend`.
  float beyond = 0;       ///< Metres of route after it.
  float signed_room = 0;  ///< The next two in one, which saves an eighth of a route's memory.

  /// Metres. The body passes no faster than it could stop in.
  [[nodiscard]] float brake_room() const { return std::abs(signed_room); }
  /// Whether it turns by a right angle or more.
  [[nodiscard]] bool is_sharp() const { return std::signbit(signed_room); }
};

/// A point of a passage on a route. See gates.hpp.
struct Gate {
  enum class Role : std::uint8_t {
    Mouth,
    Neck,
    Tail,
    DeadEnd,  ///< The route ends before there is room again.
  };

  std::uint32_t neck = none;  ///< For a mouth or a tail, the nearest of the passage's necks, if it has any.
  float beyond = 0;           ///< Metres of route after it.
  PackedVec position;
  bool reversed = false;  ///< Crossed from the neck's right to its left.
  Role role = Role::Neck;
};

struct Route {
  base::ShortList<RouteBend> bends;  ///< Those that the body has not been seen to pass.
  base::ShortList<Gate> gates;
  Vec end;
  float end_height = 0;

  bool ready = false;
  bool reaches_goal = false;
  bool to_link = false;  ///< It ends where the trip goes on by a link.
};

/// What a rule asks of a trip.
struct Errand {
  Spot goal;
  float stop_within = 0;
  /// The body that it is after. Then arrival is judged on where that is now, and `goal` is only where it was.
  Slot leader = none;
};

struct Terms {
  bool passes_through = false;  ///< It does not slow down for `stop_within`, because another trip follows at once.
  bool all_or_nothing = false;  ///< With no way there, it says so at once instead of going near.
};

struct Trip {
  Errand errand;
  std::uint64_t plans = 0;
  std::uint64_t serial = 0;      ///< Older trips have right of way, so each gets its turn.
  std::uint32_t planned_at = 0;  ///< The low half of the step, which is enough to tell a quarter of a second.
  float remaining = 0;           ///< Metres, as of when it last did not coast.
  bool wants_plan = false;
  bool round_bodies = false;    ///< Plans go round the bodies that will not move.
  bool goal_has_moved = false;  ///< Since the search that is under way began.
  bool queued = false;
  Terms terms{};
  WalkState state = WalkState::Stopped;
  bool cut_short = false;  ///< Its latest plan met a barrier that it may not open.

  void set(const Errand& new_errand, Terms new_terms = {}) {
    errand = new_errand;
    terms = new_terms;
  }
};

/// In a crowd, the later gives way to nobody earlier.
enum class Standing : std::uint8_t {
  Idle,
  Returning,  ///< Or blocked, or wandering in lines: none of these is in a hurry.
  Waiting,    ///< For its turn at a passage.
  Walking,
  Entering,  ///< It is its turn at a passage.
  Leaving,
  Inside,
  Cornered,  ///< It should give way, and cannot.
  Player,
};

/// A total order of right of way. See right_of_way.hpp.
using Rank = std::uint64_t;
/// A rank's lowest bits count how often it can still be lent, and its highest hold a `Standing`.
inline constexpr std::uint32_t lending_mask = 0x3f;
inline constexpr unsigned standing_shift = 60;

/// What a body has to remember only while it is away from its post, in a queue, in a knot or at a pack.
struct Dealings {
  PackedVec post;  ///< Where it goes back to after stepping aside, while `has_post`.
  float post_height = 0;
  PackedVec post_facing;
  PackedVec spacing;               ///< While it waits: a share of its pace, away from others who wait.
  PackedVec escape;                ///< Which way to go, while `cornered`; where to, while it breaks out of a post.
  float cornered = 0;              ///< Seconds for which it still counts as cornered.
  std::uint64_t promotion = 0;     ///< Of two bodies that were promoted, the later outranks the earlier.
  std::uint64_t ticket = 0;        ///< Its place in the queue at a passage; 0 if it is in none.
  std::uint32_t passage = none;    ///< The last neck of the passage that the ticket is for.
  std::uint32_t lane_neck = none;  ///< The neck in which it keeps to the right, if any.
  float breaking_out = 0;          ///< Seconds for which it may still force its way out of a dead end.
  float next_detour = 0;           ///< The value of `stalled` at which it plans again.
  std::uint8_t returns = 0;        ///< Tries to get back to its post since a walker last moved it.
  std::uint8_t breaks = 0;         ///< Tries to break out of a dead end, on this trip or since it was last at its post.
  std::int8_t circling = 0;        ///< +1 or -1 while it works its way round a pack, to the left or the right.
  bool lane_reversed = false;
  bool packed = false;     ///< It stopped against others with its goal, so any place nearby is as good.
  bool hemmed_in = false;  ///< It waits behind others who do.
  bool has_post = false;
};

/// How a body is getting on among the others.
struct Manners {
  base::Rare<Dealings> dealings;
  PackedVec dodge;                    ///< The velocity that avoidance chose, while `dodging`.
  Rank lent_rank = 0;                 ///< That of the body for which it is making room.
  float deficit = 0;                  ///< Metres to go before it has made progress again.
  float recent_deficit = 0;           ///< The same, forgiving ground that was lost a while ago.
  float fruitless = 0;                ///< Seconds since progress.
  float stalled = 0;                  ///< Seconds since recent progress.
  float squeezed = 0;                 ///< Seconds for which it has been pressed and has not moved.
  float frozen = 0;                   ///< Seconds for which it has neither moved nor been pressed.
  float calm = 0;                     ///< Seconds since it was last pressed.
  Standing turn = Standing::Walking;  ///< At the nearest passage.
  bool walled_in = false;             ///< Bodies that will not move fill every way, so it waits against them.
  bool dodging = false;
  bool strayed = false;  ///< It may have left its route.

  /// Puts a field of its dealings back to its default.
  template <class Field>
  void forget(Field Dealings::*field) {
    if (Dealings* own = dealings.edited()) own->*field = Dealings{}.*field;
  }
};

/// What the others can see of a body. It is written only once all have decided, so no decision depends on their order.
/// The kernels rely on the order of the fields.
struct alignas(64) Signal {
  PackedVec position;
  PackedVec velocity;
  PackedVec intent;          ///< The velocity that it would have if the others made room.
  PackedVec heading;         ///< Along its route; zero without one.
  float radius = -1;         ///< Negative if nobody avoids it.
  float remaining = 0;       ///< Metres before it stops.
  float queue_distance = 0;  ///< Metres to the gate or goal that it makes for.
  std::uint32_t queue = 0;   ///< The same for bodies that make for the same one; 0 for none.
  Rank rank = 0;             ///< Its own, or one that was lent to it.
  Slot leader = none;
  Standing standing = Standing::Idle;
  std::int8_t priority = 0;
  bool firm = false;  ///< It will not make room.
  /// `Arrived` or `NoWay` once it has settled at its goal, `Blocked` while it is walled in, and otherwise `Stopped`.
  WalkState outcome = WalkState::Stopped;

  [[nodiscard]] bool is_shown() const { return radius >= 0; }
  [[nodiscard]] bool rank_is_lent() const { return (rank & lending_mask) != lending_mask; }
  [[nodiscard]] bool has_settled() const { return outcome == WalkState::Arrived || outcome == WalkState::NoWay; }
};

}  // namespace npc::crowd
