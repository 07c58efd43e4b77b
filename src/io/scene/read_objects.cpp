#include "io/scene/read_objects.hpp"

#include "io/keywords.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/places.hpp"
#include "io/scene/scene_limits.hpp"

namespace npc::io {
namespace {

/// Gives a thing the id that the world gave it, or else says why there is none.
template <class Id>
void settle(Reader& reader, Stage& stage, Named& thing, const Result<Id>& id, const Origin& blamed) {
  thing.is_broken = !id;
  if (id) {
    stage.directory.set_id(thing, id->value);
  } else if (stage.has_ground) {
    reader.refused(blamed, id.error());
  }
}

Named& enter(Reader& reader, Stage& stage, const Named& thing, const Node* name, std::string_view otherwise) {
  const bool has_name = name != nullptr && !name->text.empty();
  reader.has_lost_names = reader.has_lost_names || (name != nullptr && !has_name);
  if (has_name) return stage.directory.add(thing, name->text, naming_for(reader, thing, name->text, *name));
  return stage.directory.add(thing, otherwise.empty() ? word_for(thing.sort) : otherwise,
                             otherwise.empty() ? Directory::Naming::Unnamed : Directory::Naming::Own);
}

struct PendingZone {
  Named* named = nullptr;
  ZoneDef def{};
  const Node* exit = nullptr;
};

PendingZone read_zone(Reader& reader, Stage& stage, const Node& node) {
  PendingZone zone;
  Fields fields(reader, node, "zone");
  const Node* name = fields.name("name", zone.def.name);
  const std::optional<Region> region = read_region_keys(fields);
  if (const Node* tag = fields.name("tag", zone.def.tag)) reader.use(Vocabulary::Tag, zone.def.tag, tag->origin);
  fields.boolean("once", zone.def.once);
  zone.exit = fields.take({"teleport_to", "where"});
  fields.whole("user_data", zone.def.user_data, ranges::any_bits);
  fields.number("bottom", zone.def.bottom, ranges::coordinate);
  fields.number("top", zone.def.top, ranges::coordinate);
  fields.finish();
  reader.define(Vocabulary::ZoneName, zone.def.name);
  if (region) {
    zone.def.centre = region->middle;
    zone.def.radius = region->radius;
    if (region->radius == 0) zone.def.area = region->outline;
  }
  zone.named = &enter(reader, stage, {Sort::Zone, node.origin, region.value_or(Region{}), 0, !region}, name, "");
  return zone;
}

/// Either `area`, or `position` with `outline` or `radius`.
void read_obstacle_shape(Fields& fields, ObstacleDef& def) {
  Reader& reader = fields.reader();
  const Node* position = fields.point("position", def.position);
  const Node* outline = fields.take({"outline", "where"});
  const Node* radius = fields.number("radius", def.radius, {0.001, limits::coordinate, "metres"});
  const Node* area = fields.take({"area", "where"});
  fields.require_one_of({"position", "area"});
  if (position != nullptr) fields.require_one_of({"outline", "radius"});
  if (outline != nullptr) def.outline = read_area(reader, *outline, "outline").value_or(Region{}).outline;
  if (area == nullptr || position != nullptr) return;
  for (const Node* key : {outline, radius}) {
    if (key != nullptr) fields.forbid(*key, "it goes with position");
  }
  const Region region = read_area(reader, *area, "area").value_or(Region{});
  def.position = region.middle;
  def.radius = region.radius;
  if (region.radius > 0) return;
  const Vec2 middle = ground_of(region.middle, reader.up);
  for (const Vec2 corner : region.outline) def.outline.emplace_back(corner.x - middle.x, corner.y - middle.y);
}

}  // namespace

Directory::Naming naming_for(Reader& reader, const Named& thing, std::string_view name, const Node& node) {
  // Zones and links share a name so that their events are handled alike.
  if (thing.sort == Sort::Zone || thing.sort == Sort::Link || reader.is_from_map(node)) return Directory::Naming::Own;
  const std::vector<const Named*> others = reader.directory.find_all(name, {thing.sort});
  if (others.empty()) return Directory::Naming::Own;
  reader.taken_name(thing.sort == Sort::Place ? node.key_origin : node.origin, name, others.front()->origin);
  return Directory::Naming::Unnamed;
}

void read_door(Reader& reader, Stage& stage, const Node& node) {
  if (!reader.spend(scene_limits::pieces_in_thing, node.origin)) return;
  DoorDef def;
  std::string text;
  Fields fields(reader, node, "door");
  const Node* name = fields.name("name", text);
  const std::size_t faults = reader.faults();
  const Node* position = fields.point("position", def.position);
  fields.direction("span", def.span);
  const bool is_placed = position != nullptr && reader.faults() == faults;
  fields.word("state", def.state, keywords::door_states);
  if (const Node* key = fields.name("key", def.key)) reader.use(Vocabulary::ItemKind, def.key, key->origin);
  fields.number("opening_seconds", def.opening_seconds, ranges::seconds);
  fields.number("closes_after", def.closes_after, ranges::seconds.or_word("never"));
  fields.whole("user_data", def.user_data, ranges::any_bits);
  fields.require("position");
  fields.finish();
  Named& door = enter(reader, stage, {Sort::Door, node.origin, {def.position}, 0, true}, name, "");
  if (is_placed) settle(reader, stage, door, stage.world.add_door(def), position->origin);
}

void read_item(Reader& reader, Stage& stage, const Node& node) {
  if (!reader.spend(scene_limits::pieces_in_thing, node.origin)) return;
  ItemDef def;
  Fields fields(reader, node, "item");
  const Node* name = fields.name("name", def.kind);
  fields.name("kind", def.kind);
  fields.whole("count", def.count, ranges::count);
  const std::size_t faults = reader.faults();
  const Node* position = fields.point("position", def.position);
  const bool is_placed = position != nullptr && reader.faults() == faults && !def.kind.empty();
  if (name == nullptr) fields.require("kind");
  fields.require("position");
  fields.finish();
  reader.define(Vocabulary::ItemKind, def.kind);
  Named& item = enter(reader, stage, {Sort::Item, node.origin, {def.position}, 0, true}, name, def.kind);
  if (is_placed) settle(reader, stage, item, stage.world.add_item(def), position->origin);
}

void read_link(Reader& reader, Stage& stage, const Node& node) {
  if (!reader.spend(scene_limits::pieces_in_thing, node.origin)) return;
  LinkDef def;
  Fields fields(reader, node, "link");
  const Node* name = fields.name("name", def.name);
  const std::size_t faults = reader.faults();
  const Node* from = fields.point("from", def.from);
  const Node* to = fields.point("to", def.to);
  const bool is_placed = from != nullptr && to != nullptr && reader.faults() == faults;
  fields.word("kind", def.kind, keywords::link_kinds);
  fields.boolean("two_way", def.two_way);
  fields.number("cost", def.cost, ranges::metres.or_word("default"));
  fields.number("seconds", def.seconds, ranges::seconds.or_word("default"));
  if (const Node* tag = fields.name("tag", def.tag)) reader.use(Vocabulary::Tag, def.tag, tag->origin);
  fields.whole("user_data", def.user_data, ranges::any_bits);
  fields.require("from");
  fields.require("to");
  fields.finish();
  Named& link = enter(reader, stage, {Sort::Link, node.origin, {def.from}, 0, true}, name, "");
  if (is_placed) settle(reader, stage, link, stage.world.add_link(def), node.origin);
}

void read_obstacle(Reader& reader, Stage& stage, const Node& node) {
  if (!reader.spend(scene_limits::pieces_in_thing, node.origin)) return;
  ObstacleDef def;
  std::string text;
  Fields fields(reader, node, "obstacle");
  const Node* name = fields.name("name", text);
  read_obstacle_shape(fields, def);
  fields.number("angle", def.angle, {-1'000, 1'000, "radians"});
  fields.number("height", def.height, ranges::metres);
  fields.boolean("low", def.low);
  fields.whole("user_data", def.user_data, ranges::any_bits);
  const bool is_sound = fields.finish();
  Named& obstacle = enter(reader, stage, {Sort::Obstacle, node.origin, {def.position}, 0, true}, name, "");
  if (is_sound) settle(reader, stage, obstacle, stage.world.add_obstacle(def), node.origin);
}

void read_zones(Reader& reader, Stage& stage, const std::vector<const Node*>& nodes) {
  std::vector<PendingZone> zones;
  for (const Node* node : nodes) {
    if (reader.spend(scene_limits::pieces_in_thing, node->origin)) zones.push_back(read_zone(reader, stage, *node));
  }
  for (PendingZone& zone : zones) {
    const std::optional<Point> exit =
        zone.exit != nullptr ? read_point(reader, *zone.exit, "teleport_to") : std::nullopt;
    if (exit) zone.def.teleport_to = *exit;
    if (zone.named->is_broken) continue;
    settle(reader, stage, *zone.named, stage.world.add_zone(zone.def), exit ? zone.exit->origin : zone.named->origin);
  }
}

}  // namespace npc::io
