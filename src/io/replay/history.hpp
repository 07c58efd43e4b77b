// What a Recorder has seen, for its replay page: everything that changes, each on a timeline of its own.
#pragma once

#include "io/replay/timeline.hpp"

#include <npc/io/event_json.hpp>
#include <npc/io/recorder.hpp>
#include <npc/world.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace npc::io {

/// Centimetres along the ground's two axes and up. A replay needs no finer, and what is finer is not a change.
struct CentimetrePoint {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t height = 0;

  bool operator==(const CentimetrePoint&) const = default;
};

std::int32_t centimetres(float metres);
CentimetrePoint in_centimetres(Vec3 position, Up up);
CentimetrePoint in_centimetres(const Point& point, Up up);

struct Pose {
  CentimetrePoint position;
  std::int16_t facing = 0;  ///< Degrees from the ground's first axis.
  bool after_jump = false;  ///< It did not walk here from where it was in the frame before.

  bool operator==(const Pose&) const = default;
};

struct Activity {
  Behaviour behaviour = Behaviour::Idle;
  WalkState walk_state = WalkState::Gone;
  WaitReason wait = WaitReason::NotWaiting;
  Target waits_for{};
  std::uint64_t wait_ends = 0;  ///< A step, or 0 if none is known.
  LinkId crossing{};

  bool operator==(const Activity&) const = default;
};

/// What seldom changes.
struct Profile {
  float radius = 0;
  Senses senses{};
  std::vector<std::string> tags{};
  std::vector<Stack> inventory{};
  std::uint64_t user_data = 0;

  bool operator==(const Profile&) const = default;
};

struct AgentHistory {
  Timeline<Pose> poses;
  Timeline<Activity> activities;
  Timeline<Profile> profiles;
  Timeline<Order> orders;
  Timeline<Order> steps;  ///< Of an order that holds others. Otherwise `Idle`.
  Timeline<std::string> reasons;
  Timeline<std::vector<Fact>> facts;
  /// Each as it was when planned. The page drops the part that has been walked.
  Timeline<std::vector<CentimetrePoint>> routes;
  std::string name{};       ///< In the world, when last seen.
  std::size_t number = 0;   ///< From 1, in order of appearance.
  std::uint64_t plans = 0;  ///< As of the latest route.
};

/// In the order of drawing.
enum class ObjectKind : std::uint8_t { Tile, Zone, Obstacle, Link, Door, Spot, Item };

/// A kind and an id. For a tile, its column and row.
using ObjectKey = std::pair<ObjectKind, std::uint64_t>;
std::optional<ObjectKey> object_key(const Target& thing);

/// A thing that is not an agent.
struct ObjectState {
  std::vector<CentimetrePoint>
      points{};        ///< A door's jambs, a link's ends, an outline, one centre, or a spot and a point before it.
  std::string text{};  ///< A door's key, an item's kind, or a link's name or kind.
  /// A door's openness, or in metres a round zone's radius or an obstacle's height, which is -1 if it is on every
  /// floor.
  float amount = 0;
  int count = 0;  ///< Of an item.
  DoorState state = DoorState::Open;
  TileKind ground = TileKind::Free;  ///< What a tile or an obstacle makes of the ground.
  unsigned walled_sides = 0;         ///< A bit for each side of a tile's outline that has a wall beyond it.
  bool two_way = false;
  AgentId holder{};  ///< Of a spot.
  bool is_occupied = false;
  std::vector<AgentId> queue{};
  float bottom = 0;  ///< Metres: the heights of a zone.
  float top = 0;
  std::string name{};      ///< In the world.
  std::string details{};   ///< Its whole definition, in words.
  std::size_t number = 0;  ///< From 1, in order of appearance. The order of ids differs from run to run.

  bool operator==(const ObjectState&) const = default;
};

/// The clock's face shows `origin + rate * step` seconds since day 1 began.
struct ClockCourse {
  double origin = 0;
  double rate = 0;

  bool operator==(const ClockCourse&) const = default;
};

struct History {
  Map map{};
  int steps_per_second = 60;
  std::vector<std::uint64_t> frames{};  ///< Their steps.
  std::map<AgentId, AgentHistory> agents{};
  /// Each holds nothing once it is gone.
  std::map<ObjectKey, Timeline<std::optional<ObjectState>>> objects{};
  std::vector<Event> events{};
  Timeline<std::vector<Fact>> facts{};
  Timeline<ClockCourse> clock{};
  bool uses_clock = false;                          ///< It has been set, or somebody has had a schedule.
  std::optional<std::vector<ChangedTile>> tiles{};  ///< As of the latest frame, if that is known.

  std::uint64_t latest_step = 0;  ///< At which it looked for events.
  std::size_t agents_seen = 0;
  std::size_t objects_seen = 0;
  std::size_t bytes = 0;       ///< Roughly, of all the above that grows.
  std::size_t bytes_kept = 0;  ///< The same, when it last forgot anything; 0 if it never has.
};

/// Takes those of the world's events that are new. If the world has gone back in time, so does the history.
void note_events(History& history, const World& world);
void take_frame(History& history, const World& world);
/// Forgets the older half, if the history has grown past the limit.
void keep_within(History& history, std::size_t most_bytes);

// page.cpp

struct PageLabels {
  const std::map<AgentId, std::string>& agents;
  const std::map<ObjectKey, std::string>& objects;
};

/// By map. There is at least one.
std::string make_page(const std::map<std::string, const History*>& histories, const PageLabels& labels,
                      const PictureDef& def);

/// The files in page/ as one text, which embed-page.cmake defines.
std::string_view page_template();

// Orders, events and things in words for people, from their tables. Fields that have their defaults are left out.

/// One line, and one more for each order inside it. A long list is cut short.
std::string order_text(const Order& order, const Namer& namer);
/// A line for each link, and for each of its conditions. Empty for a plain order that interrupts nothing.
std::string why_text(std::span<const Reason> chain);
/// A line for each.
std::string facts_text(std::span<const Fact> facts, const Namer& namer);
std::string fact_value_text(const Value& value, const Namer& namer);
/// A sentence, less the name of the event's agent that begins it: "gives 2 x coin to Ann".
std::string event_text(const Event& event, const Namer& namer);
/// The fields from number `first` on.
std::string event_fields_text(const Event& event, int first, const Namer& namer);
std::string target_text(const Target& target, const Namer& namer);
/// To two decimal places at most.
std::string rounded_text(double value);
/// The definition of the thing with that id.
std::string thing_details(const World& world, const Target& thing);
/// "3 x coin, key".
std::string stacks_text(std::span<const Stack> stacks);
/// "go to" for `go_to`.
std::string spaced(std::string_view word);

}  // namespace npc::io
