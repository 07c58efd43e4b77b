// What a Recorder has seen, for its replay page: everything that changes, each on a timeline of its own.
#pragma once

#include "io/replay/timeline.hpp"

#include <npc/world.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace npc::io {

/// Centimetres along the ground's two axes and up. A replay needs no finer, and what is finer is not a change.
struct FilmPoint {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t height = 0;

  bool operator==(const FilmPoint&) const = default;
};

std::int32_t centimetres(float metres);
FilmPoint film_point(Vec3 position, Up up);
FilmPoint film_point(const Point& point, Up up);

struct Pose {
  FilmPoint position;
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
struct Outfit {
  float radius = 0;
  Senses senses{};
  std::vector<std::string> tags{};
  std::vector<Stack> inventory{};
  std::uint64_t user_data = 0;

  bool operator==(const Outfit&) const = default;
};

struct Performer {
  Timeline<Pose> poses;
  Timeline<Activity> activities;
  Timeline<Outfit> outfits;
  Timeline<Order> orders;
  Timeline<Order> steps;  ///< Of a routine or custom behaviour. Otherwise `Idle`.
  /// Each as it was when planned. The page drops the part that has been walked.
  Timeline<std::vector<FilmPoint>> routes;
  std::size_t number = 0;   ///< From 1, in order of appearance.
  std::uint64_t plans = 0;  ///< As of the latest route.
};

/// In the order of drawing.
enum class PropKind : std::uint8_t { Tile, Zone, Obstacle, Link, Door, Item };

/// A thing that is not an agent.
struct Prop {
  std::vector<FilmPoint> points{};  ///< A door's jambs, a link's ends, an outline, or one centre.
  std::string text{};               ///< A door's key, an item's kind, or the name of a zone or link.
  /// A door's openness, or in metres a round zone's radius or an obstacle's height, which is -1 if it is on every
  /// floor.
  float amount = 0;
  int count = 0;  ///< Of an item.
  DoorState state = DoorState::Open;
  TileKind ground = TileKind::Free;  ///< What a tile or an obstacle makes of the ground.
  unsigned walled_sides = 0;         ///< A bit for each side of a tile's outline that has a wall beyond it.
  bool two_way = false;
  float bottom = 0;  ///< Metres: the heights of a zone.
  float top = 0;

  bool operator==(const Prop&) const = default;
};

struct Film {
  Map map{};
  int steps_per_second = 60;
  std::vector<std::uint64_t> frames{};  ///< Their steps.
  std::map<AgentId, Performer> performers{};
  /// By kind and id. Each holds nothing once it is gone.
  std::map<std::pair<PropKind, std::uint64_t>, Timeline<std::optional<Prop>>> props{};
  std::vector<Event> events{};
  std::optional<std::vector<ChangedTile>> tiles{};  ///< As of the latest frame, if that is known.

  std::uint64_t latest_step = 0;  ///< At which it looked for events.
  std::size_t performers_seen = 0;
  std::size_t bytes = 0;       ///< Roughly, of all the above that grows.
  std::size_t bytes_kept = 0;  ///< The same, when it last forgot anything; 0 if it never has.
};

/// Takes those of the world's events that are new. If the world has gone back in time, so does the film.
void note_events(Film& film, const World& world);
void take_frame(Film& film, const World& world);
/// Forgets the older half, if the film has grown past the limit.
void keep_within(Film& film, std::size_t most_bytes);

}  // namespace npc::io
