#include "io/replay/film.hpp"

#include "io/replay/recording.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <array>
#include <cmath>
#include <set>

namespace npc::io {
namespace {

using PropKey = std::pair<PropKind, std::uint64_t>;

// Estimates of the memory that a value holds besides itself.

template <class Plain>
std::size_t heap_bytes(const Plain& /*value*/) {
  return 0;
}
std::size_t heap_bytes(const std::vector<FilmPoint>& route) { return route.size() * sizeof(FilmPoint); }
std::size_t heap_bytes(const Outfit& outfit) { return (outfit.tags.size() + outfit.inventory.size()) * sizeof(Stack); }
std::size_t heap_bytes(const std::optional<Prop>& prop) {
  return prop ? heap_bytes(prop->points) + prop->text.size() : 0;
}
std::size_t heap_bytes(const Order& order) {
  std::size_t bytes = 0;
  if (const auto* patrol = std::get_if<Patrol>(&order)) bytes = patrol->waypoints.size() * sizeof(Waypoint);
  if (const auto* wander = std::get_if<Wander>(&order)) bytes = wander->area.size() * sizeof(Vec2);
  if (const auto* say = std::get_if<Say>(&order)) bytes = say->text.size();
  if (const auto* routine = std::get_if<Routine>(&order)) {
    for (const Order& step : routine->steps) bytes += sizeof(Order) + heap_bytes(step);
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
std::size_t bytes_of(const Event& event) {
  const auto* said = std::get_if<Said>(&event);
  return 2 * sizeof event + (said != nullptr ? said->text.size() : 0);
}

std::uint64_t step_of(const Event& event) {
  return std::visit([](const auto& fields) { return fields.step; }, event);
}

template <class T>
void note(Film& film, Timeline<T>& timeline, T value) {
  if (timeline.note(film.frames.back(), std::move(value))) film.bytes += bytes_of<T>(timeline.changes().back());
}

template <class Visit>
void for_each_timeline(Film& film, Visit visit) {
  for (auto& entry : film.performers) {
    visit(entry.second.poses);
    visit(entry.second.activities);
    visit(entry.second.outfits);
    visit(entry.second.orders);
    visit(entry.second.steps);
    visit(entry.second.routes);
  }
  for (auto& entry : film.props) visit(entry.second);
}

/// Drops those that no longer appear in any frame, and counts the bytes afresh.
void sweep(Film& film) {
  std::erase_if(film.performers, [](const auto& entry) {
    const auto& changes = entry.second.activities.changes();
    return changes.empty() || (changes.size() == 1 && changes[0].value.walk_state == WalkState::Gone);
  });
  std::erase_if(film.props, [](const auto& entry) {
    const auto& changes = entry.second.changes();
    return changes.empty() || (changes.size() == 1 && !changes[0].value);
  });
  film.bytes = film.frames.size() * sizeof(std::uint64_t);
  for_each_timeline(film, [&](const auto& timeline) { film.bytes += bytes_of_all(timeline); });
  for (const Event& event : film.events) film.bytes += bytes_of(event);
}

void forget_frames_from(Film& film, std::uint64_t step) {
  while (!film.frames.empty() && film.frames.back() >= step) film.frames.pop_back();
  for_each_timeline(film, [&](auto& timeline) {
    const auto& changes = timeline.changes();
    for (auto change = changes.rbegin(); change != changes.rend() && change->step >= step; ++change)
      film.bytes -= sizeof *change + heap_bytes(change->value);
    timeline.forget_from(step);
  });
  for (auto& entry : film.performers) entry.second.plans = UINT64_MAX;
  film.tiles.reset();
}

Pose pose_of(const Film& film, const Performer& performer, const Agent& agent, const AgentDef& def) {
  const Up up = film.map.up();
  const Vec2 facing = ground_of(agent.facing, up);
  Pose pose{film_point(agent.position, up),
            static_cast<std::int16_t>(std::lround(glm::degrees(std::atan2(facing.y, facing.x))))};
  const Pose* before = performer.poses.latest();
  if (before == nullptr || film.frames.size() < 2) return pose;
  const auto seconds =
      static_cast<float>(film.frames.back() - film.frames.end()[-2]) / static_cast<float>(film.steps_per_second);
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

void note_route(Film& film, Performer& performer, const World& world, AgentId id) {
  const std::vector<Vec3> route = world.route(id).value();
  const std::uint64_t plans = world.stats(id)->plans;
  const std::vector<FilmPoint>* before = performer.routes.latest();
  const bool same_plan = std::exchange(performer.plans, plans) == plans;
  if (same_plan && before != nullptr && !before->empty() && !route.empty()) {
    const FilmPoint end = film_point(route.back(), film.map.up());
    if (before->back().x == end.x && before->back().y == end.y) return;
  }
  std::vector<FilmPoint> points;
  points.reserve(route.size());
  for (const Vec3& point : route) points.push_back(film_point(point, film.map.up()));
  note(film, performer.routes, std::move(points));
}

void note_agents(Film& film, const World& world) {
  for (auto& [id, performer] : film.performers) {
    if (!world.contains(id)) note(film, performer.activities, Activity{});
  }
  for (const Agent& agent : world.agents()) {
    Performer& performer = film.performers[agent.id];
    if (performer.number == 0) performer.number = ++film.performers_seen;
    AgentDef def = world.definition(agent.id).value();
    note(film, performer.poses, pose_of(film, performer, agent, def));
    note(film, performer.activities, activity_of(world, agent));
    note(film, performer.outfits,
         {def.radius, std::move(def.senses), std::move(def.tags), std::move(def.inventory), def.user_data});
    note(film, performer.orders, world.current_order(agent.id).value());
    const bool has_steps = agent.behaviour == Behaviour::Routine || agent.behaviour == Behaviour::Custom;
    note(film, performer.steps, has_steps ? world.current_step(agent.id).value() : Order{});
    note_route(film, performer, world, agent.id);
  }
}

Prop prop_of(const ZoneDef& zone, Up up) {
  Prop prop{.text = zone.name, .bottom = zone.bottom, .top = zone.top};
  for (const Vec2 corner : zone.area) prop.points.push_back({centimetres(corner.x), centimetres(corner.y)});
  if (!zone.area.empty()) return prop;
  prop.points = {film_point(zone.centre, up)};
  prop.amount = zone.radius;
  if (zone.centre.has_height) prop.bottom = prop.top = height_of({zone.centre.x, zone.centre.y, zone.centre.z}, up);
  return prop;
}

Prop prop_of(const Obstacle& obstacle, Up up) {
  const ObstacleDef& def = obstacle.definition;
  Prop prop{.amount = def.position.has_height ? def.height : -1,
            .ground = def.low ? TileKind::LowWall : TileKind::Wall};
  const std::int32_t base = film_point(def.position, up).height;
  for (const Vec2 corner : obstacle.footprint)
    prop.points.push_back({centimetres(corner.x), centimetres(corner.y), base});
  return prop;
}

Prop prop_of(const LinkDef& link, Up up) {
  std::string name = link.name.empty() ? std::string(debug_text(link.kind)) : link.name;
  if (!link.tag.empty()) name += " (" + link.tag + " only)";
  return {
      .points = {film_point(link.from, up), film_point(link.to, up)}, .text = std::move(name), .two_way = link.two_way};
}

Prop prop_of(const ChangedTile& tile, const World& world) {
  // In the order of the sides of the outline.
  constexpr std::array<std::array<int, 2>, 4> neighbours{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  Prop prop{.ground = tile.kind};
  for (const Vec2 corner : corners_of(tile)) prop.points.push_back({centimetres(corner.x), centimetres(corner.y)});
  for (unsigned side = 0; side < neighbours.size(); ++side) {
    const Result<TileKind> beyond = world.tile_kind(tile.x + neighbours[side][0], tile.y + neighbours[side][1]);
    if (!beyond || *beyond == TileKind::Wall) prop.walled_sides |= 1U << side;
  }
  return prop;
}

void note_props(Film& film, const World& world) {
  const Up up = film.map.up();
  std::set<PropKey> present;
  const auto show = [&](PropKey key, Prop prop) {
    present.insert(key);
    note(film, film.props[key], std::optional(std::move(prop)));
  };
  for (const Zone& zone : world.zones()) show({PropKind::Zone, zone.id.value}, prop_of(zone.definition, up));
  for (const Door& door : world.doors()) {
    show({PropKind::Door, door.id.value}, {.points = {film_point(door.from, up), film_point(door.to, up)},
                                           .text = door.key,
                                           .amount = door.openness,
                                           .state = door.state});
  }
  for (const Item& item : world.items())
    show({PropKind::Item, item.id.value},
         {.points = {film_point(item.position, up)}, .text = item.kind, .count = item.count});
  for (const Obstacle& obstacle : world.obstacles())
    show({PropKind::Obstacle, obstacle.id.value}, prop_of(obstacle, up));
  for (const Link& link : world.links()) show({PropKind::Link, link.id.value}, prop_of(link.definition, up));

  // A game about digging has a great many changed tiles, and most frames change no more.
  std::vector<ChangedTile> tiles = world.changed_tiles();
  const bool same_tiles = film.tiles == tiles;
  if (!same_tiles) {
    for (const ChangedTile& tile : tiles)
      show({PropKind::Tile, static_cast<std::uint64_t>(tile.y) << 32U | static_cast<std::uint64_t>(tile.x)},
           prop_of(tile, world));
    film.tiles = std::move(tiles);
  }
  for (auto& [key, timeline] : film.props) {
    if ((!same_tiles || key.first != PropKind::Tile) && !present.contains(key))
      note(film, timeline, std::optional<Prop>{});
  }
}

}  // namespace

std::int32_t centimetres(float metres) {
  constexpr float farthest = 1e7F;  // Past any map, and within the type.
  return static_cast<std::int32_t>(std::lround(std::clamp(metres, -farthest, farthest) * 100));
}

FilmPoint film_point(Vec3 position, Up up) {
  const Vec2 ground = ground_of(position, up);
  return {centimetres(ground.x), centimetres(ground.y), centimetres(height_of(position, up))};
}

FilmPoint film_point(const Point& point, Up up) {
  return film_point(Vec3{point.x, point.y, point.z}, point.has_height ? up : Up::Z);
}

void note_events(Film& film, const World& world) {
  const std::uint64_t step = world.step_count();
  const std::uint64_t before = std::exchange(film.latest_step, step);
  if (step < before) {
    std::erase_if(film.events, [step](const Event& event) { return step_of(event) > step; });
    forget_frames_from(film, step + 1);
    sweep(film);
    return;
  }
  // The world's list may hold events that are here already: all before that step, and as many of it as we have.
  const std::span<const Event> events = world.events();
  const auto is_earlier = [before](const Event& event) { return step_of(event) < before; };
  auto next = std::partition_point(events.begin(), events.end(), is_earlier);
  auto known = film.events.end() - std::partition_point(film.events.begin(), film.events.end(), is_earlier);
  for (; next != events.end() && step_of(*next) <= step; ++next) {
    if (step_of(*next) == before && known-- > 0) continue;
    film.events.push_back(*next);
    film.bytes += bytes_of(*next);
  }
}

void take_frame(Film& film, const World& world) {
  const std::uint64_t step = world.step_count();
  if (!film.frames.empty() && film.frames.back() >= step) forget_frames_from(film, step);
  film.map = world.map();
  film.steps_per_second = world.steps_per_second();
  film.frames.push_back(step);
  film.bytes += sizeof step;
  note_agents(film, world);
  note_props(film, world);
}

void keep_within(Film& film, std::size_t most_bytes) {
  // One frame of a huge crowd may be past the limit by itself.
  if (film.bytes <= std::max(most_bytes, film.bytes_kept + film.bytes_kept / 4) || film.frames.size() < 2) return;
  film.frames.erase(film.frames.begin(), film.frames.begin() + static_cast<std::ptrdiff_t>(film.frames.size() / 2));
  const std::uint64_t first = film.frames.front();
  for_each_timeline(film, [first](auto& timeline) { timeline.forget_before(first); });
  std::erase_if(film.events, [first](const Event& event) { return step_of(event) < first; });
  sweep(film);
  film.bytes_kept = film.bytes;
}

}  // namespace npc::io
