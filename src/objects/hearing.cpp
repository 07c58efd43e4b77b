#include "objects/hearing.hpp"

#include "base/vectors.hpp"
#include "objects/rays.hpp"
#include "objects/senses.hpp"

namespace npc::objects {
namespace {

// Metres of its range that a noise loses at each shut door.
constexpr double door_muffling = 5;
// Seconds within which a noise has reached everybody.
constexpr double longest_spreading = 1;
// The work of looking along a straight line to a listener: this much, and one more for each of so many metres.
constexpr std::uint64_t work_per_listener = 10;
constexpr double metres_per_work = 4;
// Metres above where it is made from which a noise sets out. Feet may be a little below a level's own triangles.
constexpr double off_the_ground = 0.25;

/// Metres from a noise to a listener's body, if nothing is between the noise and its ears.
std::optional<double> way_through_air(ObjectStore& store, Vec from, double height, Slot slot) {
  const crowd::Body& body = store.crowd.bodies[slot];
  const double ears = level_of(store, slot, body.feet(), eye_level);
  store.crowd.budget.side_work += work_per_listener;
  if (cast_ray(store, {{from, body.position}, height + off_the_ground, ears}, nav::Hit::Any)) return std::nullopt;
  return nav::Ray{{from, body.position}, height, std::clamp<double>(height, body.feet(), ears)}.length();
}

/// Metres by way of the air above both, as over a garden wall or the edge of a balcony.
std::optional<double> way_over_the_top(ObjectStore& store, Vec from, double height, Slot slot, double range) {
  const crowd::Body& body = store.crowd.bodies[slot];
  const double ears = level_of(store, slot, body.feet(), eye_level);
  for (const double above : {1.0, 3.0}) {
    const double top = std::max(height, ears) + above;
    const double metres = (top - height) + distance(from, body.position) + (top - ears);
    if (metres > range) break;
    store.crowd.budget.side_work += work_per_listener;
    if (cast_ray(store, {{from, from}, height + off_the_ground, top}, nav::Hit::Any) ||
        cast_ray(store, {{body.position, body.position}, ears, top}, nav::Hit::Any))
      break;
    if (!cast_ray(store, {{from, body.position}, top, top}, nav::Hit::Any)) return metres;
  }
  return std::nullopt;
}

/// A knock on a wall comes from the floor beside it. One in the air may be far from any.
std::optional<nav::Place> source_of_sound(ObjectStore& store, const base::Location& spot, double range) {
  crowd::Crowd& crowd = store.crowd;
  if (crowd.mesh == nullptr) return nav::Place{spot.ground, none};
  return crowd.mesh_query.nearest(*crowd.mesh, snap_to_floor(*crowd.mesh, spot), 0,
                                  has_occluders(store) ? base::infinity : range);
}

/// Metres that a noise travels along the floor to a listener, if that is within range. It goes over low walls, and
/// round others.
std::optional<double> way_along_floor(ObjectStore& store, nav::Place source, Slot slot, double range) {
  crowd::Crowd& crowd = store.crowd;
  const Vec ear = crowd.bodies[slot].position;
  if (distance(source.position, ear) > range) return std::nullopt;
  double travelled = 0;
  crowd.budget.side_work +=
      work_per_listener + static_cast<std::uint64_t>(distance(source.position, ear) / metres_per_work);
  if (crowd.mesh == nullptr || nav::is_sight_line(*crowd.mesh, source, location_of(crowd.bodies[slot]))) {
    travelled = distance(source.position, ear) + door_muffling * crowd.barriers.shut_across(crowd.mesh, source, ear);
  } else {
    // Sound goes by the floors of the first height class.
    const std::optional<nav::Place> listener = height_class_of(crowd, crowd.bodies[slot]) == 0
                                                   ? nearest_valid_place(crowd, slot)
                                                   : source_of_sound(store, location_of(crowd.bodies[slot]), range);
    if (!listener || !scout_path(store, {.from = *listener, .to = source, .longest = range, .reuses_paths = true}))
      return std::nullopt;
    // The way turns exactly at jambs, so a door is met at a turn as often as between two.
    base::SortedSet<std::uint32_t> doors;
    for (std::size_t i = 1; i < store.scouted.size(); ++i) {
      const base::Segment leg{store.scouted[i - 1].place.position, store.scouted[i].place.position};
      travelled += distance(leg.from, leg.to);
      for (const std::uint32_t door : crowd.barriers.near(joined(box_round(leg.from, 1), box_round(leg.to, 1)))) {
        if (crowd.barriers[door].shut && closer_than(crowd.barriers[door].line, leg, nav::lattice_step) &&
            crowd.barriers[door].is_on_floor_of(crowd.mesh, store.scouted[i - 1].place, leg.to))
          doors.insert(door);
      }
    }
    travelled += door_muffling * static_cast<double>(doors.size());
  }
  return travelled <= range ? std::optional(travelled) : std::nullopt;
}

/// On a map with occluders: straight, or else by the floor at `source`, or else over what is between.
std::optional<double> way_in_three_dimensions(ObjectStore& store, const base::Location& from, nav::Place source,
                                              Slot slot, double range) {
  const float floor = height_at(*store.crowd.mesh, source);
  const float height = from.height.value_or(floor);
  if (const std::optional<double> straight = way_through_air(store, from.ground, height, slot)) return straight;
  // What is made within a body's height of the floor is made on it.
  const double descent =
      std::max(0.0, crowd::length_of_way({from.ground, height}, {source.position, floor}) - AgentDef{}.height);
  if (const std::optional<double> round = way_along_floor(store, source, slot, range - descent))
    return descent + *round;
  return way_over_the_top(store, from.ground, height, slot, range);
}

/// Takes a noise to at least so many of its listeners, and to more while the budget lasts.
void spread(ObjectStore& store, SpreadingNoise& noise, std::size_t at_least, const Hear& hear) {
  const crowd::Crowd& crowd = store.crowd;
  if (noise.listeners.empty() || (at_least == 0 && spare_work(crowd) == 0)) return;
  const std::optional<nav::Place> source = source_of_sound(store, noise.from, noise.range);
  if (!source) return noise.listeners.clear();
  for (std::size_t count = 0; !noise.listeners.empty() && (count < at_least || spare_work(crowd) > 0); ++count) {
    const std::optional<Slot> slot = store.agent_ids.slot_of(noise.listeners.back());
    noise.listeners.pop_back();
    if (!slot || crowd.suspended[*slot]) continue;
    const double hearing = senses_of(store, *slot).hearing;
    if (hearing == 0) continue;
    const float floor = height_or(crowd.mesh, *source, crowd.bodies[*slot].height);
    const double range = noise.range * hearing;
    const std::optional<double> travelled = has_occluders(store)
                                                ? way_in_three_dimensions(store, noise.from, *source, *slot, range)
                                                : way_along_floor(store, *source, *slot, range);
    if (travelled && *travelled <= range)
      hear(noise, *slot, has_occluders(store) ? noise.from.height.value_or(floor) : floor, *travelled);
  }
  store.scout.forget_paths();
}

Hear raises_heard(ObjectStore& store) {
  return [&store](const SpreadingNoise& noise, Slot listener, float height, double metres) {
    store.raise(listener, Heard{.name = noise.name,
                                .position = store.vector_at({noise.from.ground, height}),
                                .distance = static_cast<float>(metres),
                                .source = noise.source});
  };
}

}  // namespace

SpreadingNoise& prepare_noise(ObjectStore& store, const base::Location& from, float range, std::string_view name,
                              AgentId source) {
  SpreadingNoise& noise = store.new_noise;
  noise.from = from;
  noise.range = range;
  noise.name = name;
  noise.source = source;
  noise.due = store.crowd.now + store.crowd.steps_in(longest_spreading);
  noise.listeners.clear();
  // One in a wall comes from the floor beside it, which is somewhat nearer to some.
  const std::optional<nav::Place> place = source_of_sound(store, from, range);
  if (!place) return noise;
  // The few keenest are asked wherever they are, so that they do not widen the search for all the rest.
  constexpr std::size_t few_keen = 64;
  store.found.clear();
  auto keen = store.keen_ears.rbegin();
  for (; keen != store.keen_ears.rend() && store.found.size() < few_keen; ++keen) store.found.push_back(keen->second);
  const double reach = double{range} * (keen != store.keen_ears.rend() ? keen->first : 1);
  const double aside = has_occluders(store) ? distance(place->position, from.ground) : 0;
  const std::span<const Slot> near = bodies_near(store.crowd, place->position, reach + aside);
  store.found.insert(store.found.end(), near.begin(), near.end());
  base::sort_unique(store.found);
  std::reverse(store.found.begin(), store.found.end());
  for (const Slot slot : store.found) {
    const double hearing = senses_of(store, slot).hearing;
    if (hearing > 0 && store.agent_ids.id_of(slot) != source &&
        distance(place->position, store.crowd.bodies[slot].position) <= range * hearing + aside)
      noise.listeners.push_back(store.agent_ids.id_of(slot));
  }
  return noise;
}

void start_noise(ObjectStore& store, base::Vector<SpreadingNoise>& spreading, const Hear& hear) {
  SpreadingNoise& noise = store.new_noise;
  // A few hear it in the order of their slots. Many may not all hear it at once.
  constexpr std::size_t few = 32;
  if (noise.listeners.size() > few) {
    base::Vector<std::pair<double, Slot>> by_distance;
    for (const AgentId id : noise.listeners) {
      const Slot slot = store.agent_ids.slot_of(id).value_or(none);
      by_distance.emplace_back(length_squared(store.crowd.bodies[slot].position - noise.from.ground), slot);
    }
    std::sort(by_distance.begin(), by_distance.end(), std::greater<>());
    std::ranges::transform(by_distance, noise.listeners.begin(),
                           [&](const auto& it) { return store.agent_ids.id_of(it.second); });
  }
  spread(store, noise, 0, hear);
  if (noise.listeners.empty()) return;
  // Small ones come first.
  const auto is_smaller = [&](const SpreadingNoise& other) { return other.listeners.size() <= noise.listeners.size(); };
  spreading.insert(std::find_if_not(spreading.begin(), spreading.end(), is_smaller), noise);
}

void spread_noises(ObjectStore& store, base::Vector<SpreadingNoise>& spreading, const Hear& hear) {
  for (SpreadingNoise& noise : spreading) {
    const Step steps_left = noise.due > store.crowd.now ? noise.due - store.crowd.now + 1 : 1;
    spread(store, noise, static_cast<std::size_t>(noise.listeners.size() / steps_left), hear);
  }
  std::erase_if(spreading, [](const SpreadingNoise& noise) { return noise.listeners.empty(); });
}

void make_noise(ObjectStore& store, const Noise& noise) {
  prepare_noise(store, base::location_of(noise.position, store.up), noise.range, noise.name, noise.source);
  start_noise(store, store.noises, raises_heard(store));
}

void spread_noises(ObjectStore& store) {
  if (!store.noises.empty()) spread_noises(store, store.noises, raises_heard(store));
}

}  // namespace npc::objects
