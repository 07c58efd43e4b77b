#include "objects/zones.hpp"

namespace npc::objects {
namespace {

/// A body goes into a zone or out of it, at this share of its way.
struct Crossing {
  double share = 0;
  bool enters = false;
  std::uint32_t zone = 0;
};

base::Area area_of(const Setting& setting, std::uint32_t zone) {
  const ZoneDef& def = setting.zones[zone].definition;
  return def.area.empty() ? base::Area(base::spot_of(def.centre, setting.up).ground, def.radius) : base::Area(def.area);
}

bool counts(const Setting& setting, Slot slot, std::uint32_t zone) {
  const ZoneData& data = setting.zones[zone];
  const float height = setting.crowd.bodies[slot].height;
  if (height < data.bottom || height > data.top) return false;
  return data.tag == Names::empty || setting.names.has(setting.profile(slot).tags, data.tag);
}

/// Leaves in `setting.found` the zones that are near a box, and those that the body is in.
void find_zones(Setting& setting, Slot slot, base::Box box) {
  if (std::exchange(setting.zone_index_is_stale, false)) {
    setting.zone_index.clear();
    setting.zones.for_each([&](std::uint32_t zone) { setting.zone_index.add(zone, area_of(setting, zone).bounds()); });
    setting.zone_index.sort();
  }
  setting.zone_index.find(box, setting.found);
  for (auto in = setting.in_zones.lower_bound({slot, 0}); in != setting.in_zones.end() && in->first == slot; ++in) {
    if (std::find(setting.found.begin(), setting.found.end(), in->second) == setting.found.end())
      setting.found.push_back(in->second);
  }
}

void list_crossings(Setting& setting, Slot slot, std::uint32_t zone, base::Segment way,
                    base::Vector<Crossing>& crossings) {
  const base::Area area = area_of(setting, zone);
  const bool counted = counts(setting, slot, zone);
  bool inside = setting.in_zones.contains({slot, zone});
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

void erase_zone(Setting& setting, std::uint32_t zone) {
  setting.zones.remove(zone);
  setting.zone_index_is_stale = true;
}

void cross(Setting& setting, Slot slot, std::uint32_t zone, bool enters, Vec where) {
  const ZoneDef& def = setting.zones[zone].definition;
  const ZoneId id = setting.zones.id_of(zone);
  const Vec3 position = setting.vector_at(slot, where);
  if (!enters) {
    setting.in_zones.erase({slot, zone});
    setting.raise(slot, ZoneLeft{.zone = id, .name = def.name, .position = position, .zone_user_data = def.user_data});
    return;
  }
  setting.raise(slot, ZoneEntered{.zone = id, .name = def.name, .position = position, .zone_user_data = def.user_data});
  if (def.once) {
    erase_zone(setting, zone);
  } else {
    setting.in_zones.emplace(slot, zone);
  }
}

/// Where a zone sends a body, if it teleports and the body fits there.
std::optional<std::pair<nav::Place, float>> exit_of(Setting& setting, Slot slot, std::uint32_t zone) {
  const auto* point = setting.zones[zone].definition.teleport_to.get_if<Point>();
  if (point == nullptr) return std::nullopt;
  const crowd::Body& body = setting.crowd.bodies[slot];
  const base::Spot spot = base::spot_of(*point, setting.up);
  const nav::Mesh* mesh = setting.crowd.mesh;
  if (mesh == nullptr) return std::pair(nav::Place{spot.ground, none}, spot.height.value_or(body.height));
  const std::optional<nav::Place> place = setting.crowd.fitter.start(*mesh, spot, wall_radius(body));
  if (!place) return std::nullopt;
  return std::pair(*place, height_or(mesh, *place, spot.height.value_or(body.height)));
}

bool go_through_zones(Setting& setting, Slot slot, Vec from, bool may_teleport) {
  if (setting.zones.size() == 0) return false;
  crowd::Crowd& crowd = setting.crowd;
  const base::Segment way{from, crowd.bodies[slot].position};
  find_zones(setting, slot, joined(base::Box{from, from}, way.to));
  base::Vector<Crossing> crossings;
  for (const std::uint32_t zone : setting.found) list_crossings(setting, slot, zone, way, crossings);

  for (const Crossing& crossing : crossings) {
    if (!setting.zones.has(crossing.zone)) continue;
    const auto exit = crossing.enters && may_teleport ? exit_of(setting, slot, crossing.zone) : std::nullopt;
    // One that was sent to the teleport has arrived, or it would walk back to it for ever.
    const bool was_goal = exit && crowd.bodies[slot].drive == crowd::Drive::Route &&
                          crowd.trips[slot].errand.leader == none &&
                          area_of(setting, crossing.zone).contains(goal_of(crowd, slot));
    cross(setting, slot, crossing.zone, crossing.enters, way.from + (way.to - way.from) * crossing.share);
    if (!exit) continue;
    if (was_goal) end_trip(crowd, slot, WalkState::Arrived);
    put(crowd, slot, exit->first, exit->second);
    if (was_goal) crowd.trips[slot].errand.goal = {exit->first.position, exit->second};
    appear_in_zones(setting, slot);
    return true;
  }
  return false;
}

}  // namespace

ZoneId add_zone(Setting& setting, const ZoneDef& def) {
  ZoneData data{def, setting.names.add(def.tag), def.bottom, def.top};
  if (setting.crowd.has_floors() && def.centre.has_height) {
    const float floor = on_its_floor(*setting.crowd.mesh, base::spot_of(def.centre, setting.up)).height.value_or(0);
    data.bottom = std::max(data.bottom, floor - nav::storey_tolerance);
    data.top = std::min(data.top, floor + nav::storey_tolerance);
  }
  const std::uint32_t zone = setting.zones.add(std::move(data));
  const ZoneId id = setting.zones.id_of(zone);
  setting.zone_index_is_stale = true;
  for (Slot slot = 0; slot < setting.roster.slots() && setting.zones.has(zone); ++slot) {
    const Vec position = setting.crowd.bodies[slot].position;
    if (setting.roster[slot].alive && counts(setting, slot, zone) && area_of(setting, zone).contains(position)) {
      cross(setting, slot, zone, true, position);
    }
  }
  return id;
}

void remove_zone(Setting& setting, std::uint32_t zone) {
  for (auto in = setting.in_zones.begin(); in != setting.in_zones.end();) {
    const auto [slot, inside] = *in++;
    if (inside == zone) cross(setting, slot, zone, false, setting.crowd.bodies[slot].position);
  }
  erase_zone(setting, zone);
}

bool cross_zones(Setting& setting, Slot slot, Vec from) { return go_through_zones(setting, slot, from, true); }

void appear_in_zones(Setting& setting, Slot slot) {
  go_through_zones(setting, slot, setting.crowd.bodies[slot].position, false);
}

void forget_zones(Setting& setting, Slot slot) {
  setting.in_zones.erase(setting.in_zones.lower_bound({slot, 0}), setting.in_zones.lower_bound({slot + 1, 0}));
}

}  // namespace npc::objects
