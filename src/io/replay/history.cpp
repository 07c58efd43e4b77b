#include "io/replay/history.hpp"

#include "io/replay/recording.hpp"
#include "schema/definitions.hpp"
#include "schema/events.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <array>
#include <cmath>
#include <set>

namespace npc::io {
namespace {

/// An estimate of the memory that a value holds besides itself.
template <class T>
std::size_t heap_bytes(const T& value) {
  std::size_t bytes = 0;  // NOLINT(misc-const-correctness): it stays 0 only for some types.
  if constexpr (schema::Text<T>) {
    bytes = value.size();
  } else if constexpr (schema::List<T>) {
    for (const auto& element : value) bytes += sizeof element + heap_bytes(element);
  } else if constexpr (schema::Variant<T>) {
    bytes = std::visit([](const auto& held) { return heap_bytes(held); }, value);
  } else if constexpr (schema::Record<T>) {
    schema::for_each_field(value, [&](const auto&, const auto& member) { bytes += heap_bytes(member); });
  } else if constexpr (std::same_as<T, Profile>) {
    bytes = heap_bytes(value.tags) + heap_bytes(value.inventory);
  } else if constexpr (std::same_as<T, std::optional<ObjectState>>) {
    if (value) bytes = heap_bytes(value->points) + value->text.size() + value->name.size() + value->details.size();
  }
  return bytes;
}

template <class T>
std::size_t bytes_of(const typename Timeline<T>::Change& change) {
  return sizeof change + heap_bytes(change.value);
}

template <class T>
std::size_t bytes_of_all(const Timeline<T>& timeline) {
  std::size_t bytes = 0;
  for (const auto& change : timeline.changes()) bytes += bytes_of<T>(change);
  return bytes;
}

/// An event counts double, since its text in the page is longer than it is.
std::size_t bytes_of(const Event& event) { return 2 * sizeof event + heap_bytes(event); }

std::uint64_t step_of(const Event& event) {
  return std::visit([](const auto& fields) { return fields.step; }, event);
}

template <class T>
void note(History& history, Timeline<T>& timeline, T value) {
  if (timeline.note(history.frames.back(), std::move(value))) history.bytes += bytes_of<T>(timeline.changes().back());
}

template <class Visit>
void for_each_timeline(History& history, Visit visit) {
  for (auto& entry : history.agents) {
    visit(entry.second.poses);
    visit(entry.second.activities);
    visit(entry.second.profiles);
    visit(entry.second.orders);
    visit(entry.second.steps);
    visit(entry.second.routes);
    visit(entry.second.reasons);
    visit(entry.second.facts);
  }
  visit(history.facts);
  visit(history.clock);
  for (auto& entry : history.objects) visit(entry.second);
}

/// Drops those that no longer appear in any frame, and counts the bytes afresh.
void sweep(History& history) {
  std::erase_if(history.agents, [](const auto& entry) {
    const auto& changes = entry.second.activities.changes();
    return changes.empty() || (changes.size() == 1 && changes[0].value.walk_state == WalkState::Gone);
  });
  std::erase_if(history.objects, [](const auto& entry) {
    const auto& changes = entry.second.changes();
    return changes.empty() || (changes.size() == 1 && !changes[0].value);
  });
  history.bytes = history.frames.size() * sizeof(std::uint64_t);
  for_each_timeline(history, [&](const auto& timeline) { history.bytes += bytes_of_all(timeline); });
  for (const Event& event : history.events) history.bytes += bytes_of(event);
}

void forget_frames_from(History& history, std::uint64_t step) {
  while (!history.frames.empty() && history.frames.back() >= step) history.frames.pop_back();
  for_each_timeline(history, [&](auto& timeline) {
    const auto& changes = timeline.changes();
    for (auto change = changes.rbegin(); change != changes.rend() && change->step >= step; ++change)
      history.bytes -= sizeof *change + heap_bytes(change->value);
    timeline.forget_from(step);
  });
  for (auto& entry : history.agents) entry.second.plans = UINT64_MAX;
  history.tiles.reset();
}

Pose pose_of(const History& history, const AgentHistory& timelines, const Agent& agent, const AgentDef& def) {
  const Up up = history.map.up();
  const Vec2 facing = ground_of(agent.facing, up);
  Pose pose{in_centimetres(agent.position, up),
            static_cast<std::int16_t>(std::lround(glm::degrees(std::atan2(facing.y, facing.x))))};
  const Pose* before = timelines.poses.latest();
  if (before == nullptr || history.frames.size() < 2) return pose;
  const auto seconds = static_cast<float>(history.frames.back() - history.frames.end()[-2]) /
                       static_cast<float>(history.steps_per_second);
  const float reach =
      2 * agent.radius + seconds * std::max({def.walk_speed, def.run_speed, glm::length(agent.velocity)});
  pose.after_jump =
      std::hypot(pose.position.x - before->position.x, pose.position.y - before->position.y) > centimetres(reach) + 1;
  return pose;
}

Activity activity_of(const World& world, const Agent& agent) {
  const Waiting waiting = world.waiting(agent.id).value();
  const auto steps_left = std::llround(static_cast<double>(waiting.seconds_left) * world.steps_per_second());
  return {agent.behaviour,
          agent.walk_state,
          waiting.reason,
          waiting.target,
          steps_left < 0 ? 0 : world.step_count() + static_cast<std::uint64_t>(steps_left),
          world.crossing(agent.id).value()};
}

void note_route(History& history, AgentHistory& timelines, const World& world, AgentId id) {
  const std::vector<Vec3> route = world.route(id).value();
  const std::uint64_t plans = world.stats(id)->plans;
  const std::vector<CentimetrePoint>* before = timelines.routes.latest();
  const bool same_plan = std::exchange(timelines.plans, plans) == plans;
  if (same_plan && before != nullptr && !before->empty() && !route.empty()) {
    const CentimetrePoint end = in_centimetres(route.back(), history.map.up());
    if (before->back().x == end.x && before->back().y == end.y) return;
  }
  std::vector<CentimetrePoint> points;
  points.reserve(route.size());
  for (const Vec3& point : route) points.push_back(in_centimetres(point, history.map.up()));
  note(history, timelines.routes, std::move(points));
}

/// A number that drifts is rounded to a hundredth of its range or so, or it would change in every frame.
std::vector<Fact> as_shown(std::vector<Fact> facts) {
  for (Fact& fact : facts) {
    const double scale = std::abs(fact.value.number) > 10 ? 1 : 100;
    if (fact.drift != 0) fact.value.number = std::round(fact.value.number * scale) / scale;
  }
  return facts;
}

void note_clock(History& history, const World& world) {
  constexpr double seconds_in_hour = 3'600;
  const Clock clock = world.clock();
  const double rate = clock.paused ? 0 : 24 * seconds_in_hour / (clock.day_seconds * world.steps_per_second());
  const double seconds = ((clock.day - 1) * 24.0 + clock.hour) * seconds_in_hour;
  const ClockCourse course{std::round(seconds - rate * static_cast<double>(world.step_count())), rate};
  history.uses_clock = history.uses_clock || course.origin != 0 || clock.day_seconds != Clock{}.day_seconds;
  note(history, history.clock, course);
}

void note_agents(History& history, const World& world) {
  for (auto& [id, timelines] : history.agents) {
    if (!world.contains(id)) note(history, timelines.activities, Activity{});
  }
  for (Agent agent : world.agents()) {
    if (const SpotId spot = world.occupied_spot(agent.id).value()) agent.position = world.spot(spot)->position;
    AgentHistory& timelines = history.agents[agent.id];
    if (timelines.number == 0) timelines.number = ++history.agents_seen;
    AgentDef def = world.definition(agent.id).value();
    timelines.name = def.name;
    note(history, timelines.poses, pose_of(history, timelines, agent, def));
    note(history, timelines.activities, activity_of(world, agent));
    note(history, timelines.profiles,
         {def.radius, std::move(def.senses), std::move(def.tags), std::move(def.inventory), def.user_data});
    note(history, timelines.orders, world.current_order(agent.id).value());
    const std::vector<Reason> chain = world.why(agent.id).value();
    note(history, timelines.steps, chain.size() > 1 ? world.current_step(agent.id).value() : Order{});
    note(history, timelines.reasons, why_text(chain));
    note(history, timelines.facts, as_shown(std::move(def.facts)));
    history.uses_clock = history.uses_clock || std::ranges::count(chain, Behaviour::Schedule, &Reason::behaviour) > 0;
    note_route(history, timelines, world, agent.id);
  }
}

ObjectState object_of(const ZoneDef& zone, Up up) {
  ObjectState object{.bottom = zone.bottom, .top = zone.top};
  for (const Vec2 corner : zone.area) object.points.push_back({centimetres(corner.x), centimetres(corner.y)});
  if (!zone.area.empty()) return object;
  object.points = {in_centimetres(zone.centre, up)};
  object.amount = zone.radius;
  if (zone.centre.has_height) object.bottom = object.top = height_of({zone.centre.x, zone.centre.y, zone.centre.z}, up);
  return object;
}

ObjectState object_of(const Obstacle& obstacle, Up up) {
  const ObstacleDef& def = obstacle.definition;
  ObjectState object{.amount = def.position.has_height ? def.height : -1,
                     .ground = def.low ? TileKind::LowWall : TileKind::Wall};
  const std::int32_t base = in_centimetres(def.position, up).height;
  for (const Vec2 corner : obstacle.footprint)
    object.points.push_back({centimetres(corner.x), centimetres(corner.y), base});
  return object;
}

ObjectState object_of(const LinkDef& link, Up up) {
  std::string name = link.name.empty() ? std::string(debug_text(link.kind)) : link.name;
  if (!link.tag.empty()) name += " (" + link.tag + " only)";
  return {.points = {in_centimetres(link.from, up), in_centimetres(link.to, up)},
          .text = std::move(name),
          .two_way = link.two_way};
}

ObjectState object_of(const Spot& spot, Up up) {
  constexpr float ahead = 40;  // centimetres
  const CentimetrePoint middle = in_centimetres(spot.position, up);
  const Point& given = spot.definition.facing;
  const Vec2 facing = ground_of(Vec3{given.x, given.y, given.z}, given.has_height ? up : Up::Z);
  const Vec2 step = facing * (facing == Vec2{0, 0} ? 0 : ahead / std::hypot(facing.x, facing.y));
  const CentimetrePoint before{middle.x + static_cast<std::int32_t>(step.x),
                               middle.y + static_cast<std::int32_t>(step.y), middle.height};
  return {.points = {middle, before}, .holder = spot.holder, .is_occupied = spot.is_occupied, .queue = spot.queue};
}

ObjectState object_of(const ChangedTile& tile, const World& world) {
  // In the order of the sides of the outline.
  constexpr std::array<std::array<int, 2>, 4> neighbours{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  ObjectState object{.ground = tile.kind};
  for (const Vec2 corner : corners_of(tile)) object.points.push_back({centimetres(corner.x), centimetres(corner.y)});
  for (unsigned side = 0; side < neighbours.size(); ++side) {
    const Result<TileKind> beyond = world.tile_kind(tile.x + neighbours[side][0], tile.y + neighbours[side][1]);
    if (!beyond || *beyond == TileKind::Wall) object.walled_sides |= 1U << side;
  }
  return object;
}

void note_objects(History& history, const World& world) {
  const Up up = history.map.up();
  std::set<ObjectKey> present;
  const auto show_as = [&](ObjectKey key, const Target& id, ObjectState object) {
    present.insert(key);
    const std::optional<ObjectState>* latest = history.objects[key].latest();
    const ObjectState* before = latest != nullptr && *latest ? &**latest : nullptr;
    if (id) object.name = world.name_of(id);
    object.number = before != nullptr ? before->number : ++history.objects_seen;
    // Putting it into words is slow, and is only needed when the rest has changed.
    if (id && before != nullptr) object.details = before->details;
    if (before != nullptr && *before == object) return;
    if (id) object.details = thing_details(world, id);
    note(history, history.objects[key], std::optional(std::move(object)));
  };
  const auto show = [&](const Target& id, ObjectState object) { show_as(*object_key(id), id, std::move(object)); };
  for (const Zone& zone : world.zones()) show(zone.id, object_of(zone.definition, up));
  for (const Door& door : world.doors()) {
    show(door.id, {.points = {in_centimetres(door.from, up), in_centimetres(door.to, up)},
                   .text = door.key,
                   .amount = door.openness,
                   .state = door.state});
  }
  for (const Item& item : world.items())
    show(item.id, {.points = {in_centimetres(item.position, up)}, .text = item.kind, .count = item.count});
  for (const Obstacle& obstacle : world.obstacles()) show(obstacle.id, object_of(obstacle, up));
  for (const Spot& spot : world.spots()) show(spot.id, object_of(spot, up));
  for (const Link& link : world.links()) show(link.id, object_of(link.definition, up));
  for (const Exit& exit : world.exits()) {
    // No zone has so low an id. Both ends of a portal may be on one map.
    ObjectKey key{ObjectKind::Zone, 2 * exit.portal.value};
    key.second += present.count(key);
    ObjectState object = object_of(exit.ground, up);
    object.name = "to " + exit.to;
    object.details = "a portal";
    show_as(key, {}, std::move(object));
  }

  // A game about digging has a great many changed tiles, and most frames change no more.
  std::vector<ChangedTile> tiles = world.changed_tiles();
  const bool same_tiles = history.tiles == tiles;
  if (!same_tiles) {
    for (const ChangedTile& tile : tiles)
      show_as({ObjectKind::Tile, static_cast<std::uint64_t>(tile.y) << 32U | static_cast<std::uint64_t>(tile.x)}, {},
              object_of(tile, world));
    history.tiles = std::move(tiles);
  }
  for (auto& [key, timeline] : history.objects) {
    if ((!same_tiles || key.first != ObjectKind::Tile) && !present.contains(key))
      note(history, timeline, std::optional<ObjectState>{});
  }
}

}  // namespace

std::optional<ObjectKey> object_key(const Target& thing) {
  if (const auto* id = thing.get_if<ZoneId>()) return ObjectKey(ObjectKind::Zone, id->value);
  if (const auto* id = thing.get_if<ObstacleId>()) return ObjectKey(ObjectKind::Obstacle, id->value);
  if (const auto* id = thing.get_if<LinkId>()) return ObjectKey(ObjectKind::Link, id->value);
  if (const auto* id = thing.get_if<DoorId>()) return ObjectKey(ObjectKind::Door, id->value);
  if (const auto* id = thing.get_if<SpotId>()) return ObjectKey(ObjectKind::Spot, id->value);
  if (const auto* id = thing.get_if<ItemId>()) return ObjectKey(ObjectKind::Item, id->value);
  return std::nullopt;
}

std::int32_t centimetres(float metres) {
  constexpr float farthest = 1e7F;  // Past any map, and within the type.
  return static_cast<std::int32_t>(std::lround(std::clamp(metres, -farthest, farthest) * 100));
}

CentimetrePoint in_centimetres(Vec3 position, Up up) {
  const Vec2 ground = ground_of(position, up);
  return {centimetres(ground.x), centimetres(ground.y), centimetres(height_of(position, up))};
}

CentimetrePoint in_centimetres(const Point& point, Up up) {
  return in_centimetres(Vec3{point.x, point.y, point.z}, point.has_height ? up : Up::Z);
}

void note_events(History& history, const World& world) {
  const std::uint64_t step = world.step_count();
  const std::uint64_t before = std::exchange(history.latest_step, step);
  if (step < before) {
    std::erase_if(history.events, [step](const Event& event) { return step_of(event) > step; });
    forget_frames_from(history, step + 1);
    sweep(history);
    return;
  }
  // The world's list may hold events that are here already: all before that step, and as many of it as we have.
  const std::span<const Event> events = world.events();
  const auto is_earlier = [before](const Event& event) { return step_of(event) < before; };
  auto next = std::partition_point(events.begin(), events.end(), is_earlier);
  auto known = history.events.end() - std::partition_point(history.events.begin(), history.events.end(), is_earlier);
  for (; next != events.end() && step_of(*next) <= step; ++next) {
    // The page shows them as motion, and they would drown the rest.
    if (std::holds_alternative<Stepped>(*next)) continue;
    if (step_of(*next) == before && known-- > 0) continue;
    history.events.push_back(*next);
    history.bytes += bytes_of(*next);
  }
}

void take_frame(History& history, const World& world) {
  const std::uint64_t step = world.step_count();
  if (!history.frames.empty() && history.frames.back() >= step) forget_frames_from(history, step);
  history.map = world.map();
  history.steps_per_second = world.steps_per_second();
  history.frames.push_back(step);
  history.bytes += sizeof step;
  note_agents(history, world);
  note_objects(history, world);
  note(history, history.facts, as_shown(world.facts()));
  note_clock(history, world);
}

void keep_within(History& history, std::size_t most_bytes) {
  // One frame of a huge crowd may be past the limit by itself.
  if (history.bytes <= std::max(most_bytes, history.bytes_kept + history.bytes_kept / 4) || history.frames.size() < 2)
    return;
  history.frames.erase(history.frames.begin(),
                       history.frames.begin() + static_cast<std::ptrdiff_t>(history.frames.size() / 2));
  const std::uint64_t first = history.frames.front();
  for_each_timeline(history, [first](auto& timeline) { timeline.forget_before(first); });
  std::erase_if(history.events, [first](const Event& event) { return step_of(event) < first; });
  sweep(history);
  history.bytes_kept = history.bytes;
}

}  // namespace npc::io
