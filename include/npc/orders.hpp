// What an agent can be told to do. An order is a plain value.
#pragma once

#include <npc/clock.hpp>
#include <npc/facts.hpp>
#include <npc/geometry.hpp>
#include <npc/objects.hpp>
#include <npc/target.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace npc {

/// Stands.
struct Idle {
  bool operator==(const Idle&) const = default;
};

enum class WanderStyle : std::uint8_t {
  Spots,           ///< Walks to random reachable spots, with a pause and an `Arrived` at each.
  FourDirections,  ///< Walks exactly along the ground's axes, and turns away at walls and bounds.
};

/// Roams round a home, or inside an area, until the next order.
struct Wander {
  float radius = 5;  ///< Metres from home.
  WanderStyle style = WanderStyle::Spots;
  Target home{};             ///< A point. By default, where the agent stands when ordered.
  Polygon area{};            ///< If given, it replaces `radius` and `home`.
  float shortest_pause = 1;  ///< Seconds at a spot.
  float longest_pause = 3;   ///< Seconds at a spot.
  float longest_leg = 5;     ///< Seconds: `FourDirections` picks again after a random 0 to this.
  bool run = false;

  bool operator==(const Wander&) const = default;
};

/// Written `{x, y}`, `{x, y, z}`, `{{x, y}, wait}` or `{{x, y}, wait, facing}`.
struct Waypoint {
  Point position{};
  float wait = -1;     ///< Seconds; -1 is the patrol's `wait`.
  Point facing{0, 0};  ///< If given, the direction in which it looks while it stands there.

  Waypoint() = default;
  Waypoint(Point where, float seconds = -1, Point direction = {0, 0})
      : position(where), wait(seconds), facing(direction) {}
  template <detail::Number X, detail::Number Y>
  Waypoint(X x, Y y) : position(x, y) {}
  template <detail::Number X, detail::Number Y, detail::Number Z>
  Waypoint(X x, Y y, Z z) : position(x, y, z) {}
  template <glm::length_t N, class T, glm::qualifier Q>
  Waypoint(const glm::vec<N, T, Q>& where) : position(where) {}

  bool operator==(const Waypoint&) const = default;
};

enum class PatrolMode : std::uint8_t {
  Loop,               ///< 0 1 2 0 1 2 ...
  BackAndForth,       ///< 0 1 2 1 0 1 ...
  Once,               ///< 0 1 2, and the order ends.
  Random,             ///< Never the same waypoint twice running.
  RandomWithRepeats,  ///< May stay for another wait.
};

/// Visits waypoints, with an `Arrived` at each. One that cannot be reached gets a `NoWay` and is skipped.
struct Patrol {
  std::vector<Waypoint> waypoints{};
  PatrolMode mode = PatrolMode::Loop;
  float wait = 0;             ///< Seconds at each waypoint that has no wait of its own.
  float stop_within = 0;      ///< Metres: the arrival radius.
  bool face_next_leg = true;  ///< Turns towards the way ahead while it waits.
  bool run = false;

  bool operator==(const Patrol&) const = default;
};

/// Keeps near another agent until the next order, or until that agent is removed.
struct Follow {
  Target target{};          ///< An agent.
  float distance = -1;      ///< Metres across the ground; -1 is two of the follower's radii.
  bool run = false;         ///< A walker falls behind anything faster.
  bool match_pace = false;  ///< Trots along behind a slower leader, without stop and go.
  bool trail = false;       ///< Walks in the leader's footsteps, in single file with others who do. It runs if need be.
  float teleport_beyond = -1;  ///< Metres behind at which it is put down beside the leader; -1 is never.

  bool operator==(const Follow&) const = default;
};

/// Moves as `World::steer` says, and slides along walls.
struct PlayerControlled {
  /// On the grid: a press in a new direction from a standstill only turns the agent, unless it lasts this long.
  float turn_seconds = 0;

  bool operator==(const PlayerControlled&) const = default;
};

/// Goes to a point or an item, or up to an agent or a door, and ends with one `Arrived`.
/// With no way there it goes as near as it can and says `NoWay`.
struct GoTo {
  Target target{};
  float stop_within = 0;  ///< Metres, with no wall between, except a low one that has no way round.
  bool run = false;

  bool operator==(const GoTo&) const = default;
};

/// Stands for a while, and ends.
struct Wait {
  float seconds = 1;

  bool operator==(const Wait&) const = default;
};

/// Turns on the spot, and ends.
struct Face {
  Target target{};        ///< What to look at.
  Point direction{0, 0};  ///< Or, with no target, which way.

  bool operator==(const Face&) const = default;
};

/// What a `Move` does when somebody is in its way.
enum class IfBlocked : std::uint8_t {
  GoRound,
  Wait,  ///< It keeps to its line, says `Blocked`, and goes on when they have gone.
  Fail,  ///< It keeps to its line, and fails there.
};

/// Goes to a point that is measured from where the agent starts. With no short way there, it stops at the wall.
struct Move {
  Point direction{1, 0};  ///< Of any length.
  float distance = 1;     ///< Metres.
  bool run = false;
  IfBlocked if_blocked = IfBlocked::GoRound;

  bool operator==(const Move&) const = default;
};

/// Raises `Said`, stands for a while, and ends.
struct Say {
  std::string text{};
  float seconds = 0;

  bool operator==(const Say&) const = default;
};

/// Raises `Emitted`, and ends at once.
struct Emit {
  std::string name{};
  float range = -1;  ///< Metres that it carries, as a noise does, to set off reactions; -1 is everywhere.

  bool operator==(const Emit&) const = default;
};

// The next six walk to their target, act as the `World` call of the same name does, and end.
// If the act is not possible by then, they raise `OrderFailed`.

struct Take {
  Target target{};  ///< An item.
  bool run = false;

  bool operator==(const Take&) const = default;
};

struct Drop {
  std::string kind{};
  int count = 1;
  Target target{};  ///< Where. By default, where it stands.
  bool run = false;

  bool operator==(const Drop&) const = default;
};

struct Give {
  Target target{};  ///< An agent.
  std::string kind{};
  int count = 1;
  bool run = false;

  bool operator==(const Give&) const = default;
};

/// What using does is up to the game, except that a key unlocks and opens its door.
struct Use {
  std::string kind{};     ///< What it uses, which it must hold. With none, it uses the target itself: a lever.
  Target target{};        ///< What it uses that on, if anything.
  bool consumes = false;  ///< One of the kind is used up.
  bool run = false;

  bool operator==(const Use&) const = default;
};

/// Swaps goods and money both ways, wholly or not at all.
struct Trade {
  Target target{};  ///< An agent.
  std::vector<Stack> gives{};
  std::vector<Stack> gets{};
  bool run = false;

  bool operator==(const Trade&) const = default;
};

struct OperateDoor {
  Target target{};                    ///< A door.
  DoorState state = DoorState::Open;  ///< Locking and unlocking take the key.
  bool run = false;

  bool operator==(const OperateDoor&) const = default;
};

/// Walks up to an agent, which is interrupted. Both face each other until the talk ends, and then both go on.
struct Talk {
  Target target{};        ///< An agent.
  float seconds = -1;     ///< -1 is until `World::end_talk`.
  float distance = 1.5F;  ///< Metres between centres, also over a low wall.
  bool run = false;

  bool operator==(const Talk&) const = default;
};

/// Hunts an agent by sight and raises `Attacked` while it is in range. On losing it, searches where it could have gone.
/// Ends with `ChaseEnded`.
struct Chase {
  Target target{};         ///< An agent. A tag, a faction or "enemy" has it choose among several.
  float attack_range = 1;  ///< Metres between centres. Touching is always in range.
  float cooldown = 1;      ///< Seconds after an attack before the agent's next, under any order.
  bool shoots = false;     ///< Stands while the target is in range and in sight, instead of closing in.
  float search_seconds = 5;
  float leash = -1;  ///< Metres from its post at which it gives up; -1 is no leash.
  bool run = true;
  int most_attackers = -1;  ///< It waits its turn while so many others strike at the target; -1 is any number.

  bool operator==(const Chase&) const = default;
};

/// Makes for open ground away from a threat, and ends with `Escaped`.
struct Flee {
  Target target{};      ///< The threat: an agent or a place; or a tag, a faction or "enemy", for all such.
  float distance = 10;  ///< Metres from the threat at which it is safe.
  bool run = true;

  bool operator==(const Flee&) const = default;
};

/// A behaviour of the game's own. See custom_rule.hpp.
struct Custom {
  std::string name{};  ///< As given to `World::define_behaviour`.
  Target target{};
  std::array<float, 4> parameters{};

  bool operator==(const Custom&) const = default;
};

/// Something that only the game can play out, such as an animation or a line of speech. Raises `ActStarted`, and stands
/// until `World::finish`, or for `seconds`. However it ends, it raises `ActEnded`.
struct Act {
  std::string name{};
  Target target{};  ///< Passed on to the game. The agent neither walks nor turns to it.
  std::string text{};
  float seconds = -1;  ///< -1 is until the game finishes it.

  bool operator==(const Act&) const = default;
};

/// Sets a fact, raises `FactSet` and ends at once. It is the agent's own if it has one of that name, or else the
/// world's.
struct Set {
  std::string name{};
  Value value{};
  std::string formula{};  ///< Or what this comes to: "coins + 1".
  Target target{};        ///< Or this thing, with a name looked up, or a reaction's subject.

  bool operator==(const Set&) const = default;
};

/// Claims the free spot that is the shortest walk away, goes there and stays. With none free, it queues.
struct Occupy {
  Target target{};     ///< A spot, or the name or a tag of some.
  float seconds = -1;  ///< At the spot; -1 is until the next order.
  bool waits = true;   ///< If false, it fails with `Busy` instead of queueing.
  bool run = false;

  bool operator==(const Occupy&) const = default;
};

/// Passes the time in an area until the next order: strolls, uses its spots, and chats with others who potter.
struct Potter {
  float radius = 8;         ///< Metres from home.
  Target home{};            ///< A point. By default, where the agent stands when ordered.
  Polygon area{};           ///< If given, it replaces `radius` and `home`.
  std::string spots{};      ///< If given, it uses only spots with this name or tag.
  float shortest_stay = 5;  ///< Seconds for a stroll, a spot or a chat.
  float longest_stay = 15;  ///< Seconds.
  bool chats = true;

  bool operator==(const Potter&) const = default;
};

/// Stands until all whose routines have a `Meet` of this name ahead have come to it. They go on in the same step.
struct Meet {
  std::string name{};
  int actors = 1;  ///< It also waits until at least this many are there.

  bool operator==(const Meet&) const = default;
};

/// Has the agent keep its eyes on something, whatever it goes on to do and wherever it walks. The order ends at once.
struct LookAt {
  Target target{};     ///< With none, it looks ahead again.
  float seconds = -1;  ///< -1 is until the next `LookAt`.

  bool operator==(const LookAt&) const = default;
};

/// Goes to the best place nearby that the agent can walk to, and ends. With none, it fails with `NoWay`.
/// It needs at least one target. A name stands for every agent near it with that name, tag, faction or relation.
struct Reposition {
  Target hidden_from{};  ///< None of these may have a line of sight to the place: cover.
  Target in_sight_of{};  ///< The nearest of these must have one.
  Target behind{};       ///< It must be behind the nearest of these agents: flanking.
  Target close_to{};     ///< It is better for being `distance` from the nearest of these.
  Target away_from{};    ///< It is better for being far from all of these.
  float distance = 0;    ///< Metres.
  float within = 10;     ///< Metres of walking.
  float spacing = 1;     ///< Metres from where anybody else stands or is bound. With 0, a place may be taken.
  bool run = true;

  bool operator==(const Reposition&) const = default;
};

/// Open.
enum class Formation : std::uint8_t {
  Wedge,   ///< A V behind the leader.
  Line,    ///< Abreast of it.
  Column,  ///< One behind the other.
  Ring,    ///< All round it.
};

/// Holds a place in a formation with all who have this order for the same leader, until the next order.
struct FormUp {
  Target target{};  ///< The leader, an agent. If it is removed, one of the others takes over.
  Formation formation = Formation::Wedge;
  float spacing = 1.5F;     ///< Metres between centres.
  float wait_seconds = 10;  ///< For which the leader waits if this one falls behind.

  bool operator==(const FormUp&) const = default;
};

// Before the type `Order`, which g++ would say that it shadows.
enum class ChooseBy : std::uint8_t {
  Order,   ///< The first whose condition holds.
  Score,   ///< The highest score.
  Chance,  ///< At random, by weight. No other takes over from it.
};

struct Routine;
struct Choose;
struct Schedule;
struct Until;

/// Open: later releases add orders. Read one with `std::get_if`, not with an exhaustive visit.
using Order = std::variant<Idle, Wander, Patrol, Follow, PlayerControlled, GoTo, Wait, Face, Move, Say, Emit, Take,
                           Drop, Give, Use, Trade, OperateDoor, Talk, Chase, Flee, Custom, Routine, Act, Set, Occupy,
                           Potter, Meet, Choose, Schedule, Until, LookAt, Reposition, FormUp>;

// Members that hold orders have no initialisers from here on, since those would need every order to be complete.

enum class OnFailure : std::uint8_t { Skip, Stop };

/// Carries out orders in turn, and ends with `RoutineEnded`. A step that fails or finds no way raises `OrderFailed`.
struct Routine {
  std::vector<Order> steps;
  bool loop = false;
  OnFailure on_failure = OnFailure::Skip;
  bool muted = false;  ///< None of the agent's reactions fires meanwhile: for a cut-scene.

  NPC_API bool operator==(const Routine& other) const;
};

/// Whether a `Choose` chooses again when its option has ended well.
enum class Repeat : std::uint8_t {
  IfAlone,  ///< Unless something waits for it to end: a routine or a choice round it, or an order that it interrupts.
  Forever,
  Never,
};

struct Option;

/// Carries out the best of its options, and changes to a better one as soon as there is one.
struct Choose {
  std::vector<Option> options;
  ChooseBy by = ChooseBy::Order;
  float margin = 0.1F;  ///< By which another's score has to beat that of the option under way.
  Repeat repeat = Repeat::IfAlone;
  float retry_after = 30;  ///< Seconds after which an option that has failed may take over again.

  NPC_API bool operator==(const Choose& other) const;
};

struct ScheduleEntry;

/// Carries out the latest entry whose time has passed and whose condition holds, until the next order.
struct Schedule {
  std::vector<ScheduleEntry> entries;

  NPC_API bool operator==(const Schedule& other) const;
};

/// Ends another order well, once a condition holds or after a while. `until` and `for_seconds` make one.
struct Until {
  std::vector<Order> order;  ///< Just one.
  std::string condition{};
  float seconds = -1;  ///< Not counting interruptions; -1 is no limit.

  NPC_API bool operator==(const Until& other) const;
};

struct Option {
  Order order;
  std::string when{};   ///< A condition. By default it always holds.
  std::string score{};  ///< A formula, for choosing by score.
  float weight = 1;     ///< For choosing by chance.
  float cooldown = 0;   ///< Seconds after it has ended or been replaced before it is chosen again.
  bool sticks = false;  ///< Once begun, it goes on even if `when` stops holding.
  std::string name{};   ///< For `Chose` and `World::why`.

  bool operator==(const Option&) const = default;
};

struct ScheduleEntry {
  double at = 0;  ///< Hours since midnight.
  Order order;
  std::string when{};           ///< A condition. By default it always holds.
  std::vector<Weekday> days{};  ///< On which it starts. By default, all.
  std::string name{};           ///< For `Chose` and `World::why`.

  bool operator==(const ScheduleEntry&) const = default;
};

[[nodiscard]] inline Until until(std::string condition, const Order& order) {
  return {std::vector<Order>(1, order), std::move(condition)};
}
[[nodiscard]] inline Until for_seconds(float seconds, const Order& order) {
  return {std::vector<Order>(1, order), {}, seconds};
}

/// How an order ended.
enum class Outcome : std::uint8_t { Succeeded, Failed };

/// Which order an agent is carrying out. Open, like `Order`. The numbers never change.
enum class Behaviour : std::uint8_t {
  Idle = 0,
  Wander = 1,
  Patrol = 2,
  Follow = 3,
  PlayerControlled = 4,
  GoTo = 5,
  Wait = 6,
  Face = 7,
  Move = 8,
  Say = 9,
  Emit = 10,
  Take = 11,
  Drop = 12,
  Give = 13,
  Use = 14,
  Trade = 15,
  OperateDoor = 16,
  Talk = 17,
  Chase = 18,
  Flee = 19,
  Custom = 20,
  Routine = 21,
  Act = 22,
  Set = 23,
  Occupy = 24,
  Potter = 25,
  Meet = 26,
  Choose = 27,
  Schedule = 28,
  Until = 29,
  LookAt = 30,
  Reposition = 31,
  FormUp = 32,
};

}  // namespace npc
