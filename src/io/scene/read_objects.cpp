#include "io/scene/fields.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"

namespace npc::io {
namespace {

/// Lists the object under the table's `name`, or else under `otherwise`, or else as unnamed.
Thing& list_object(Reader& reader, LoadedScene& scene, const Node& node, ThingType type, Region region,
                   const std::string& otherwise = {}) {
  Thing thing{type, node.origin, std::move(region), true, otherwise, !otherwise.empty()};
  if (const Node* name = node.find("name"); name != nullptr && !name->text.empty()) {
    claim_name(reader, thing, name->text, *name);
  } else {
    reader.has_lost_names = reader.has_lost_names || name != nullptr;
    if (otherwise.empty()) thing.name = word_for(type);
  }
  const bool is_numbered = !thing.is_named;
  return scene.file.directory.add(std::move(thing), is_numbered);
}

/// Only agents have facts of their own, so those of an object are the world's, with its name in front: "sign.text".
void keep_games_keys(const Fields& fields, LoadedScene& scene, const Thing& thing) {
  add_games_keys(fields.reader(), fields.games_keys(), thing.label() + '.', scene.file.society.facts);
}

template <class Def>
void add_object(Reader& reader, LoadedScene& scene, Def def, Thing& thing, const Node* where) {
  Entry& entry = scene.file.entries.emplace_back(Entry{std::move(def), {}, thing.origin});
  add_thing(reader, scene, entry, thing, where != nullptr ? where->origin : thing.origin);
}

/// A door or a link, whose table says it all.
template <class Def>
void read_plain(Reader& reader, LoadedScene& scene, const Node& node, ThingType type, Point Def::*place) {
  Def def;
  Fields fields(reader, node, std::string(word_for(type)));
  fields.read_record(def).finish();
  Thing& thing = list_object(reader, scene, node, type, {def.*place});
  keep_games_keys(fields, scene, thing);
  if (fields.is_placeable()) add_object(reader, scene, def, thing, node.find("position"));
}

/// Either `area`, or `position` with `outline` or `radius`.
void read_obstacle_shape(Fields& fields, ObstacleDef& def) {
  Reader& reader = fields.reader();
  fields.read("position", def.position);
  fields.read("outline", def.outline);
  fields.read("radius", def.radius, circle_radius);
  const Node* area = fields.take({"area", "area"});
  fields.require_one_of({"position", "area"});
  fields.require_one_of({"outline", "radius"}, "position");
  fields.goes_with("outline", {"position"});
  fields.goes_with("radius", {"position"});
  if (area == nullptr) return;
  const Region region = read_area(reader, *area, "area").value_or(Region{});
  def.position = region.middle;
  def.radius = region.radius;
  if (region.radius > 0) return;
  const Vec2 middle = ground_of(region.middle, reader.up);
  for (const Vec2 corner : region.outline) def.outline.emplace_back(corner.x - middle.x, corner.y - middle.y);
}

void read_item(Reader& reader, LoadedScene& scene, const Node& node) {
  ItemDef def;
  Fields fields(reader, node, "item");
  fields.read("kind", def.kind, as::name);
  fields.require({"kind", "name"});
  fields.read_record(def).finish();
  if (def.kind.empty()) def.kind = def.name;
  if (def.name.empty()) def.name = def.kind;
  reader.define(Role::ItemKind, def.kind);
  Thing& item = list_object(reader, scene, node, ThingType::Item, {def.position}, def.kind);
  keep_games_keys(fields, scene, item);
  if (fields.is_placeable() && !def.kind.empty()) add_object(reader, scene, def, item, node.find("position"));
}

void read_obstacle(Reader& reader, LoadedScene& scene, const Node& node) {
  ObstacleDef def;
  Fields fields(reader, node, "obstacle");
  read_obstacle_shape(fields, def);
  const bool is_sound = fields.read_record(def).finish();
  Thing& obstacle = list_object(reader, scene, node, ThingType::Obstacle, {def.position});
  if (is_sound) add_object(reader, scene, def, obstacle, nullptr);
}

/// One for its `position`, or for each of its `positions`.
void read_spots(Reader& reader, LoadedScene& scene, const Node& node) {
  SpotDef def;
  Fields fields(reader, node, "spot");
  const Node* one = fields.take({"position", "where"});
  const Node* several = fields.take({"positions", "points", as::plain.up_to(limits::list)});
  fields.require_one_of({"position", "positions"});
  fields.read_record(def).finish();
  if (const Node* only = node.find("only"); !def.only.empty())
    reader.mentions.push_back({Mention::As::Name, def.only, only->origin});
  if (!def.name.empty()) reader.define(Role::SpotName, def.name);
  for (const std::string& tag : def.tags) reader.define(Role::SpotName, tag);
  std::span<const Node> places(one, one != nullptr ? 1 : 0);
  if (several != nullptr) places = read_list(reader, *several, "positions", limits::list);
  for (const Node& place : places) {
    if (!reader.spend(scene_limits::pieces_in_thing + def.tags.size(), place.origin)) return;
    const std::optional<Point> position = read_point(reader, place, "position");
    def.position = position.value_or(Point{});
    Thing& spot = list_object(reader, scene, node, ThingType::Spot, {def.position});
    keep_games_keys(fields, scene, spot);
    if (position) add_object(reader, scene, def, spot, &place);
  }
}

/// All at once, so that one may teleport to another.
void read_zones(Reader& reader, LoadedScene& scene, const Nodes& nodes) {
  std::vector<std::tuple<ZoneDef, Thing*, const Node*>> zones;
  for (const Node* node : nodes) {
    ZoneDef def;
    Fields fields(reader, *node, "zone");
    const std::optional<Region> region = read_region_keys(fields);
    const Node* exit = fields.take({"teleport_to", "where"});
    fields.read_record(def).finish();
    reader.define(Role::Name, def.name);
    Thing& zone = list_object(reader, scene, *node, ThingType::Zone, region.value_or(Region{}));
    keep_games_keys(fields, scene, zone);
    zone.is_broken = !region;
    def.centre = zone.region.middle;
    def.radius = zone.region.radius;
    if (def.radius == 0) def.area = zone.region.outline;
    zones.emplace_back(std::move(def), &zone, exit);
  }
  for (auto& [def, zone, exit] : zones) {
    const std::optional<Point> point = exit != nullptr ? read_point(reader, *exit, "teleport_to") : std::nullopt;
    if (point) def.teleport_to = *point;
    if (!zone->is_broken) add_object(reader, scene, std::move(def), *zone, point ? exit : nullptr);
  }
}

}  // namespace

void claim_name(Reader& reader, Thing& thing, std::string_view name, const Node& node) {
  thing.name = name;
  thing.is_named = true;
  // Zones and links share a name so that their events are handled alike, and spots so that any of them will do.
  if (thing.type == ThingType::Zone || thing.type == ThingType::Spot || thing.type == ThingType::Link ||
      reader.is_from_map(node))
    return;
  const std::vector<const Thing*> others = reader.directory.find_all(name, {thing.type});
  if (others.empty()) return;
  reader.taken_name(thing.type == ThingType::Place ? node.key_origin : node.origin, name, others.front()->origin);
  thing.is_named = false;
}

void add_thing(Reader& reader, LoadedScene& scene, Entry& entry, Thing& thing, const Origin& where) {
  const Result<std::uint64_t> id = add_to_world(scene.world(), entry, thing);
  thing.is_broken = !id;
  if (id) {
    scene.file.directory.set_id(thing, *id);
    if (thing.type != ThingType::Agent) thing.start = thing_in(scene.world(), thing.handle())->start;
    entry.things.push_back(&thing);
  } else if (scene.has_ground) {
    reader.refused(thing.type != ThingType::Agent || id.error().code == ErrorCode::OffMap ? where : thing.origin,
                   id.error());
  }
}

void read_objects(Reader& reader, LoadedScene& scene) {
  const auto list = [&](std::string_view key, std::size_t most = limits::objects) {
    return section(reader, scene.file, key, most);
  };
  for (const Node* door : list("doors")) read_plain(reader, scene, *door, ThingType::Door, &DoorDef::position);
  for (const Node* item : list("items")) read_item(reader, scene, *item);
  read_zones(reader, scene, list("zones"));
  // A link's ends stay where they are put, even if an obstacle stands there for now.
  for (const Node* link : list("links", limits::links))
    read_plain(reader, scene, *link, ThingType::Link, &LinkDef::from);
  // So does a spot, which may well be on one.
  for (const Node* spot : list("spots")) read_spots(reader, scene, *spot);
  for (const Node* obstacle : list("obstacles", scene_limits::obstacles)) read_obstacle(reader, scene, *obstacle);
}

}  // namespace npc::io
