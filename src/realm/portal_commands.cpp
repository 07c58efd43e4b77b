// Adding and removing portals, and what their ends stand for.
#include "base/spelling.hpp"
#include "objects/things.hpp"
#include "realm/realm_state.hpp"
#include "schema/definitions.hpp"
#include "schema/validate.hpp"
#include "world/commands.hpp"

namespace npc {

using base::Validator;
using detail::RealmState;
using detail::WorldState;

namespace {

std::pair<std::string_view, std::string_view> map_and_name(std::string_view what, std::string_view whole,
                                                           Validator& valid) {
  const std::size_t slash = whole.find('/');
  if (slash != std::string_view::npos && slash > 0 && slash + 1 < whole.size())
    return {whole.substr(0, slash), whole.substr(slash + 1)};
  valid.fail(ErrorCode::InvalidArgument,
             fmt::format(R"({} is "{}"; it must be a map and a name, such as "inn/entrance")", what, whole));
  return {};
}

void complain_of_site(const objects::ObjectStore& store, std::string_view what, std::string_view name,
                      std::size_t count, Validator& valid) {
  base::NearestWord nearest(name);
  for (const auto& entry : store.places) nearest.consider(entry.first);
  store.zones.for_each([&](std::uint32_t zone) { nearest.consider(store.zones[zone].definition.name); });
  store.doors.for_each([&](std::uint32_t door) { nearest.consider(store.doors[door].definition.name); });
  const std::string fault = count == 0 ? fmt::format("no place, zone, door or spot there has that name{}",
                                                     schema::suggestion_of(nearest.best()))
                                       : fmt::format("{} things there have that name", count);
  valid.fail(count == 0 ? ErrorCode::UnknownId : ErrorCode::InvalidArgument,
             fmt::format(R"({} is "{}/{}", and {})", what, store.realm.map, name, fault));
}

Polygon outline_of_zone(const objects::ObjectStore& store, ZoneId id) {
  const ZoneDef& zone = store.zones[store.zones.index_of(id).value_or(nav::none)].definition;
  if (!zone.area.empty()) return zone.area;
  constexpr int corners = 16;
  Polygon outline;
  for (int corner = 0; corner < corners; ++corner) {
    const base::Vec at = base::location_of(zone.centre, store.up).ground +
                         base::direction_at(2 * base::pi * corner / corners) * zone.radius;
    outline.emplace_back(at.x, at.y);
  }
  return outline;
}

/// All along a door, so that the player need not aim for the middle of a wide one.
Polygon outline_of_door(const objects::ObjectStore& store, DoorId id) {
  constexpr double depth = 0.45;  // metres to either side
  const base::Segment line = store.doors[store.doors.index_of(id).value_or(nav::none)].line;
  const base::Vec aside = left_of(unit_or(line.to - line.from, {1, 0})) * depth;
  Polygon outline;
  for (const base::Vec corner : {line.from - aside, line.to - aside, line.to + aside, line.from + aside})
    outline.emplace_back(corner.x, corner.y);
  return outline;
}

}  // namespace

realm::Site realm::find_site(const RealmState& realm, std::string_view what, std::string_view name, Validator& valid) {
  const auto [map, word] = map_and_name(what, name, valid);
  WorldState* world = valid.failed() ? nullptr : realm.find_map(map, valid);
  if (world == nullptr) return {};
  world->show_ground();
  const objects::ObjectStore& store = world->store;
  std::vector<Target> things = find_named(store, std::string(word));
  std::erase_if(things, [](const Target& thing) {
    return thing.get_if<ZoneId>() == nullptr && !schema::suits(thing, schema::aim::door | schema::aim::spot);
  });
  const Place* place = things.empty() ? find_place(store, word) : nullptr;
  if (place == nullptr && things.size() != 1) {
    complain_of_site(store, what, word, things.size(), valid);
    return {};
  }
  const Target target = place != nullptr ? Target(place->position) : things.front();
  Site site{{std::string(map), position_of(store, target).value_or(base::Location{}), {}}};
  if (place != nullptr) site.side.outline = place->area;
  if (const auto* zone = target.get_if<ZoneId>()) site.side.outline = outline_of_zone(store, *zone);
  if (const auto* door = target.get_if<DoorId>()) {
    site.door = *door;
    site.side.outline = outline_of_door(store, *door);
  }
  if (const nav::Mesh* mesh = store.crowd.mesh) {
    const std::optional<nav::Place> floor = world->view_query.start(*mesh, site.side.at, crowd::least_wall_radius);
    if (floor) site.side.at = {floor->position, height_or(mesh, *floor, site.side.at.height.value_or(0))};
    if (!floor) valid.fail(ErrorCode::OffMap, fmt::format(R"({} is "{}", which is not on the floor)", what, name));
  }
  return site;
}

Result<PortalId> Realm::add_portal(const PortalDef& def) {
  RealmState& realm = *state_;
  const base::Call entered = realm.enter();
  Validator valid = realm.validator("Realm::add_portal");
  if (!schema::validate(def, valid)) return realm.refuse(valid);
  valid.no_more_than("portals", realm.atlas.portals.size() + 1, limits::portals);
  if (!def.leads_out && !def.beyond.empty())
    valid.fail(ErrorCode::InvalidArgument, "beyond is given, but the portal does not lead out");
  if (def.from == def.to) valid.fail(ErrorCode::InvalidArgument, fmt::format(R"(both its ends are "{}")", def.to));
  const realm::Site from = realm::find_site(realm, "from", def.from, valid);
  realm::Site to;
  if (def.leads_out) {
    to.side.map = map_and_name("to", def.to, valid).first;
    if (store_called(realm.atlas, to.side.map) != nullptr)
      valid.fail(ErrorCode::InvalidArgument,
                 fmt::format(R"(it leads out, but "{}" is a map of this realm)", to.side.map));
  } else {
    to = realm::find_site(realm, "to", def.to, valid);
  }
  const DoorId gate = def.door.empty() ? DoorId{} : realm::find_site(realm, "door", def.door, valid).door;
  if (!def.door.empty() && !gate)
    valid.fail(ErrorCode::InvalidArgument, fmt::format(R"(door is "{}", which is not a door)", def.door));
  if (valid.failed()) return realm.refuse(valid);

  const PortalId id{++realm.ledger.portals_added};
  objects::PortalData& portal = realm.atlas.portals[id.value] = {def, {from.side, to.side}};
  for (const DoorId door : {from.door, to.door, gate}) {
    if (door) portal.doors.push_back(door);
  }
  index_passages(realm.atlas);
  return id;
}

Result<void> Realm::remove(PortalId id) {
  Validator valid = state_->validator("Realm::remove");
  if (!state_->atlas.portals.contains(id.value))
    valid.fail(ErrorCode::UnknownId, fmt::format("the portal's id {:#x} is null, or has been removed", id.value));
  if (valid.failed()) return state_->refuse(valid);
  state_->atlas.portals.erase(id.value);
  index_passages(state_->atlas);
  return {};
}

std::vector<Portal> Realm::portals() const {
  std::vector<Portal> all;
  all.reserve(state_->atlas.portals.size());
  for (const auto& [id, portal] : state_->atlas.portals) all.push_back({{id}, portal.definition});
  return all;
}

}  // namespace npc
