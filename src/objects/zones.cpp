#include "objects/zones.hpp"

#include "objects/access.hpp"
#include "objects/doors.hpp"
#include "objects/salt.hpp"
#include "objects/sight_lines.hpp"

namespace npc::objects {
namespace {

/// A body goes into a zone or out of it, at this share of its way.
struct Crossing {
  double share = 0;
  bool enters = false;
  std::uint32_t zone = 0;
};

base::Area area_of(const ObjectStore& store, std::uint32_t zone) {
  const ZoneDef& def = store.zones[zone].definition;
  return def.area.empty() ? base::Area(base::location_of(def.centre, store.up).ground, def.radius)
                          : base::Area(def.area);
}

bool counts(const ObjectStore& store, Slot slot, float height, std::uint32_t zone) {
  const ZoneData& data = store.zones[zone];
  // One that jumps, or whose centre the game gives, is still on its floor.
  const crowd::Body& body = store.crowd.bodies[slot];
  if (body.given_height && std::abs(body.lift()) > upward_reach(body)) height = body.feet();
  if (height < data.bottom || height > data.top) return false;
  return data.definition.tag.empty() || store.profile(slot).has_tag(data.definition.tag);
}

/// Leaves in `store.found` the zones that are near a box, and those that the body is in.
void find_zones(ObjectStore& store, Slot slot, base::Box box) {
  if (std::exchange(store.zone_index_is_stale, false)) {
    store.zone_index.clear();
    store.zones.for_each([&](std::uint32_t zone) { store.zone_index.add(zone, area_of(store, zone).bounds()); });
    store.zone_index.sort();
  }
  store.zone_index.find(box, store.found);
  for (auto in = store.in_zones.lower_bound({slot, 0}); in != store.in_zones.end() && in->first == slot; ++in) {
    if (std::find(store.found.begin(), store.found.end(), in->second) == store.found.end())
      store.found.push_back(in->second);
  }
}

void list_crossings(ObjectStore& store, Slot slot, std::uint32_t zone, base::Segment way, float height,
                    base::Vector<Crossing>& crossings) {
  const base::Area area = area_of(store, zone);
  const bool counted = counts(store, slot, height, zone);
  bool inside = store.in_zones.contains({slot, zone});
  const auto look_at = [&](Vec point, double since) {
    if ((counted && area.contains(point)) == inside) return;
    inside = !inside;
    // In order along the way, and then as found. A stable sort would allocate.
    const auto later = std::partition_point(crossings.begin(), crossings.end(),
                                            [since](const Crossing& known) { return known.share <= since; });
    crossings.insert(later, {since, inside, zone});
  };
  // Between two places where the way meets the outline, it is wholly in or wholly out.
  double last = 0;
  for (const double share : area.meetings(way)) {
    if (share > last) look_at(way.from + (way.to - way.from) * ((last + share) / 2), last);
    last = share;
  }
  look_at(way.to, last);
}

void erase_zone(ObjectStore& store, std::uint32_t zone) {
  crowd::Crowd& crowd = store.crowd;
  store.zones.remove(zone);
  store.zone_index_is_stale = true;
  if (!crowd.teleports.contains(zone)) return;
  // A search that is under way may be going round it.
  crowd.planner.restart_search(crowd);
  crowd.teleports.remove(zone);
  store.agent_ids.for_each([&](Slot slot) { review_teleports(store, slot); });
}

void cross(ObjectStore& store, Slot slot, std::uint32_t zone, bool enters, Vec where) {
  const ZoneDef& def = store.zones[zone].definition;
  const ZoneId id = store.zones.id_of(zone);
  const Vec3 position = store.vector_at(slot, where);
  if (!enters) {
    store.in_zones.erase({slot, zone});
    store.raise(slot, ZoneLeft{.zone = id, .name = def.name, .position = position, .zone_user_data = def.user_data});
    return;
  }
  store.raise(slot, ZoneEntered{.zone = id, .name = def.name, .position = position, .zone_user_data = def.user_data});
  if (def.once) {
    erase_zone(store, zone);
  } else {
    store.in_zones.emplace(slot, zone);
  }
}

/// Where a zone sends a body, if it teleports and the body fits there.
std::optional<std::pair<nav::Place, float>> exit_of(ObjectStore& store, Slot slot, std::uint32_t zone) {
  const auto* point = store.zones[zone].definition.teleport_to.get_if<Point>();
  if (point == nullptr) return std::nullopt;
  const crowd::Body& body = store.crowd.bodies[slot];
  const base::Location spot = base::location_of(*point, store.up);
  const nav::Mesh* mesh = store.crowd.mesh;
  if (mesh == nullptr) return std::pair(nav::Place{spot.ground, none}, spot.height.value_or(body.height));
  const std::optional<nav::Place> place = store.crowd.mesh_query.start(*mesh, spot, size_of(store.crowd, body));
  if (!place) return std::nullopt;
  return std::pair(*place, height_or(mesh, *place, spot.height.value_or(body.height)));
}

bool go_through_zones(ObjectStore& store, Slot slot, base::Segment way, float height, bool may_teleport) {
  if (store.zones.size() == 0) return false;
  crowd::Crowd& crowd = store.crowd;
  find_zones(store, slot, box_of(way));
  base::Vector<Crossing> crossings;
  for (const std::uint32_t zone : store.found) list_crossings(store, slot, zone, way, height, crossings);

  for (const Crossing& crossing : crossings) {
    if (!store.zones.contains(crossing.zone)) continue;
    const auto exit = crossing.enters && may_teleport ? exit_of(store, slot, crossing.zone) : std::nullopt;
    // One that was sent to the teleport has arrived, or it would walk back to it for ever.
    const bool was_goal = exit && crowd.bodies[slot].drive == crowd::Drive::Route &&
                          crowd.trips[slot].target.leader == none &&
                          area_of(store, crossing.zone).contains(goal_of(crowd, slot));
    cross(store, slot, crossing.zone, crossing.enters, way.from + (way.to - way.from) * crossing.share);
    if (!exit) continue;
    if (was_goal) end_trip(crowd, slot, WalkState::Arrived);
    const crowd::Placement landing = clear_of_others(crowd, slot, {exit->first, exit->second});
    place_body(crowd, slot, landing.place, landing.height);
    if (was_goal) change_course(crowd, slot).trip.target.goal = {landing.place.position, landing.height};
    appear_in_zones(store, slot);
    return true;
  }
  return false;
}

}  // namespace

Vec inner_point(const Polygon& outline) {
  const base::Area area(outline);
  const base::Box box = area.bounds();
  const Vec middle = (box.low + box.high) / 2;
  if (area.contains(middle)) return middle;
  const base::Segment across{{box.low.x, middle.y}, {box.high.x, middle.y}};
  double last = 0;
  for (const double share : area.meetings(across)) {
    const Vec point = across.from + (across.to - across.from) * ((std::exchange(last, share) + share) / 2);
    if (area.contains(point)) return point;
  }
  return middle;
}

ZoneId add_zone(ObjectStore& store, const ZoneDef& def) {
  ZoneData data{def, def.bottom, def.top};
  if (store.crowd.has_floors() && def.centre.has_height) {
    const float floor = snap_to_floor(*store.crowd.mesh, base::location_of(def.centre, store.up)).height.value_or(0);
    data.bottom = std::max(data.bottom, floor - nav::storey_tolerance);
    data.top = std::min(data.top, floor + nav::storey_tolerance);
  }
  const std::uint32_t zone = store.zones.add(std::move(data), salt_for(store, def));
  const ZoneId id = store.zones.id_of(zone);
  store.zone_index_is_stale = true;
  publish_teleport(store, zone);
  if (store.crowd.teleports.contains(zone)) {
    store.crowd.coasting.clear();
    store.agent_ids.for_each([&](Slot slot) {
      if (store.crowd.teleports.takes(slot, zone)) review_trip(store, slot, false);
    });
  }
  for (Slot slot = 0; slot < store.agent_ids.slots() && store.zones.contains(zone); ++slot) {
    const Vec position = store.crowd.bodies[slot].position;
    if (store.agent_ids[slot].alive && counts(store, slot, store.crowd.bodies[slot].height, zone) &&
        area_of(store, zone).contains(position)) {
      cross(store, slot, zone, true, position);
    }
  }
  return id;
}

void remove_zone(ObjectStore& store, std::uint32_t zone) {
  for (auto in = store.in_zones.begin(); in != store.in_zones.end();) {
    const auto [slot, inside] = *in++;
    if (inside == zone) cross(store, slot, zone, false, store.crowd.bodies[slot].position);
  }
  erase_zone(store, zone);
}

void review_teleports(ObjectStore& store, Slot slot) {
  const crowd::Route& route = change_course(store.crowd, slot).route;
  if (route.ready && route.ending == crowd::Ending::ByTeleport) replan(store.crowd, slot);
  review_trip(store, slot, true);
}

bool cross_zones(ObjectStore& store, Slot slot, Vec from) {
  const crowd::Body& body = store.crowd.bodies[slot];
  cross_sight_lines(store, slot, {from, body.position}, body.feet());
  return go_through_zones(store, slot, {from, body.position}, body.height, true);
}

void cross_zones_in_strides(ObjectStore& store) {
  // No stride comes near a teleport.
  for (const crowd::Stride& stride : store.crowd.strides) {
    cross_sight_lines(store, stride.slot, stride.way, stride.height);
    go_through_zones(store, stride.slot, stride.way, stride.height, false);
  }
  store.crowd.strides.clear();
}

void appear_in_zones(ObjectStore& store, Slot slot) {
  go_through_zones(store, slot, {store.crowd.bodies[slot].position, store.crowd.bodies[slot].position},
                   store.crowd.bodies[slot].height, false);
}

void leave_zones(ObjectStore& store, Slot slot) {
  for (auto in = store.in_zones.lower_bound({slot, 0}); in != store.in_zones.end() && in->first == slot;)
    cross(store, slot, (in++)->second, false, store.crowd.bodies[slot].position);
}

void forget_zones(ObjectStore& store, Slot slot) {
  store.in_zones.erase(store.in_zones.lower_bound({slot, 0}), store.in_zones.lower_bound({slot + 1, 0}));
}

}  // namespace npc::objects
