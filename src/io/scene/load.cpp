#include "io/scene/load.hpp"

#include "io/files.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/manifest.hpp"
#include "io/scene/read_agents.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"

#include <cstdio>

namespace npc::io {
namespace {

constexpr unsigned scene_version = 1;

bool read_settings(Reader& reader, const Node& scene, WorldDef& def) {
  Fields fields(reader, scene, "scene");
  if (!read_version(fields)) return false;
  if (lists_maps(scene)) {
    reader.fail(scene.find("maps")->key_origin, "this is a realm, and not a scene; load it with RealmScene");
    return false;
  }
  fields.read("seed", def.seed);
  fields.read("steps_per_second", def.steps_per_second, as::between(1, limits::steps_per_second));
  fields.read("longest_frame", def.longest_frame, as::seconds);
  fields.read("avoidance", def.avoidance);
  for (const std::string_view key : {"map", "places", "routes", "routines", "kinds", "agents", "doors", "zones",
                                     "items", "links", "obstacles", "viewers", "spots", "clock", "facts", "factions"}) {
    fields.take({key, key});
  }
  // A section under a misspelt heading is not read, so its names are missing.
  fields.finish();
  reader.has_lost_names = fields.has_unknown_table();
  return true;
}

void read_places(Reader& reader, Directory& directory, const Nodes& entries) {
  for (const Node* entry : entries) {
    if (!reader.spend(1, entry->origin)) return;
    const std::optional<Region> region = read_region(reader, *entry, fmt::format("the place {}", excerpt(entry->key)));
    Thing place{ThingType::Place, entry->key_origin, region.value_or(Region{}), !region};
    claim_name(reader, place, entry->key, *entry);
    directory.add(std::move(place));
  }
}

void read_viewers(Reader& reader, const Nodes& entries, World& world) {
  std::vector<Viewer> viewers;
  for (const Node* entry : entries) {
    Viewer viewer;
    if (Fields(reader, *entry, "viewer").read_record(viewer).finish()) viewers.push_back(viewer);
  }
  if (viewers.empty()) return;
  if (const Result<void> set = world.set_viewers(viewers); !set)
    reader.fail(entries.front()->origin, "{}", set.error().message);
}

void list_named_orders(Reader& reader, NamedOrders& named, const Nodes& entries, bool are_routes) {
  for (const Node* entry : entries) {
    if (!are_routes && is_reserved(entry->key)) {
      reader.fail(entry->key_origin, "{} is a sort of order; give the routine another name", excerpt(entry->key));
    }
    const auto [listed, is_new] = named.try_emplace(entry->key, NamedOrder{entry, are_routes});
    if (is_new) continue;
    if (reader.is_from_map(*entry)) {
      listed->second.is_shared = true;
    } else {
      reader.taken_name(entry->key_origin, entry->key, listed->second.node->key_origin);
    }
  }
}

std::optional<Level> read_ground(Reader& reader, const SceneSource& source, const SceneOptions& options,
                                 const Node& scene, bool is_bare_map) {
  LevelSource level{source.path, source.bytes, options.map};
  level.options.read_file = options.read_file;
  level.is_in_realm = reader.realm != nullptr;
  if (const Node* kinds = scene.find("kinds"); kinds != nullptr && kinds->type == Node::Type::Table) {
    for (const Node& kind : kinds->children) level.kinds.push_back(kind.key);
  }
  if (!is_bare_map) return read_map(reader, scene.find("map"), std::move(level));
  reader.tile_size = options.map.tile_size;
  return read_level(level, reader.problems);
}

}  // namespace

std::function<void(const Error&)> silent_while(std::shared_ptr<const bool> is_loading, const SceneOptions& options) {
  return [is_loading = std::move(is_loading), on_error = options.on_error](const Error& error) {
    if (*is_loading) return;
    if (on_error) {
      on_error(error);
    } else {
      std::fprintf(stderr, "npc: %s\n", error.message.c_str());
    }
  };
}

std::optional<Node> read_scene_text(Reader& reader, std::string_view bytes) {
  if (bytes.size() > scene_limits::bytes)
    return reader.problems.exceed(reader.scene_file, "the scene is too large", scene_limits::bytes);
#ifdef NPC_HAS_TOML
  std::optional<Node> scene = read_toml(bytes, reader.scene_file, reader.problems);
  if (scene && scene->children.empty() && reader.faults() == 0) reader.fail(reader.scene_file, "the file is empty");
  return scene;
#else
  return reader.fail(reader.scene_file, "this build of npc reads no scene files, because toml++ was not found");
#endif
}

Result<std::string> read_scene_file(const std::string& path, const SceneOptions& options) {
  return read_with(options.read_file, path, has_extension(path, "toml") ? scene_limits::bytes : largest_map_file);
}

bool lists_maps(const Node& table) {
  // Otherwise it may be a slip for `[map]`.
  const Node* maps = table.find("maps");
  const auto is_scenes = [&](std::string_view key) { return table.find(key) != nullptr; };
  return maps != nullptr && std::ranges::none_of(std::array{"map", "agents"}, is_scenes) &&
         maps->find("ascii") == nullptr && maps->find("floors") == nullptr;
}

bool read_version(Fields& fields) {
  Reader& reader = fields.reader();
  const Node* node = fields.take({"version", "whole", as::between(1, scene_version)});
  const auto version = node != nullptr ? read_whole(reader, *node, "version", {1, 1'000'000}).value_or(1) : 1;
  if (version > scene_version)
    reader.fail(node->origin, "the scene is of version {}, and this release of npc reads up to {}", version,
                scene_version);
  return version <= scene_version;
}

Nodes section(Reader& reader, const SceneFile& file, std::string_view key, std::size_t most_things) {
  Nodes all;
  for (const Node* node : {file.level.find(key), file.scene.find(key)}) {
    if (node == nullptr) continue;
    if (node->type != (most_things > 0 ? Node::Type::Array : Node::Type::Table)) {
      const std::string list = fmt::format("a list, with [[{}]] in double brackets above each", key);
      reader.expected(*node, key, most_things > 0 ? list : "a table of names");
      reader.has_lost_names = true;
      continue;
    }
    for (const Node& child : most_things > 0 ? read_list(reader, *node, key, most_things) : node->children) {
      if (most_things == 0 || reader.spend(scene_limits::pieces_in_thing, child.origin)) all.push_back(&child);
    }
  }
  return all;
}

void stand_in_behaviour(RuleContext& context) { context.sleep(1); }

Result<std::uint64_t> add_to_world(World& world, const Entry& entry, const Thing& thing) {
  const auto value_of = [](const auto& id) { return id ? Result<std::uint64_t>(id->value) : id.error(); };
  if (const auto* def = std::get_if<DoorDef>(&entry.def)) return value_of(world.add_door(*def));
  if (const auto* def = std::get_if<ItemDef>(&entry.def)) return value_of(world.add_item(*def));
  if (const auto* def = std::get_if<ZoneDef>(&entry.def)) return value_of(world.add_zone(*def));
  if (const auto* def = std::get_if<LinkDef>(&entry.def)) return value_of(world.add_link(*def));
  if (const auto* def = std::get_if<ObstacleDef>(&entry.def)) return value_of(world.add_obstacle(*def));
  if (const auto* def = std::get_if<SpotDef>(&entry.def)) return value_of(world.add_spot(*def));
  AgentDef def = std::get<AgentDef>(entry.def);
  def.position = thing.start;
  return value_of(world.spawn(def));
}

SceneLoader::SceneLoader(LoadedScene& loaded, const SceneOptions& options, Problems& problems)
    : loaded_(loaded), options_(options), reader_{problems, loaded.file.directory, loaded.file.named_orders} {
  reader_.map = loaded.map;
}

SceneLoader::~SceneLoader() = default;

bool SceneLoader::make_world(const WorldDef& def, const Node& scene) {
  if (loaded_.realm == nullptr) {
    loaded_.own_world = std::make_unique<World>(World::create(def).value());
    for (const auto& [name, rule] : options_.behaviours) {
      if (const Result<void> defined = loaded_.world().define_behaviour(name, rule); !defined)
        reader_.problems.error(reader_.scene_file, "SceneOptions::behaviours: " + defined.error().message,
                               defined.error().code);
    }
    return true;
  }
  if (const Node* rate = scene.find("steps_per_second");
      rate != nullptr && def.steps_per_second != loaded_.realm->steps_per_second())
    reader_.warn(rate->origin, "this has no effect; the realm has {} steps a second",
                 loaded_.realm->steps_per_second());
  const Result<World*> added = loaded_.realm->add_map(loaded_.map, def);
  if (!added) reader_.refused(reader_.scene_file, added.error());
  return static_cast<bool>(added);
}

bool SceneLoader::place_things(const SceneSource& source, std::function<void(const Error&)> on_error) {
  SceneFile& file = loaded_.file;
  file.origin = reader_.scene_file = Origin::of_file(source.path);
  reader_.catalogue = source.catalogue;
  reader_.is_checking = source.is_checking;

  WorldDef def{.on_error = std::move(on_error), .tag = options_.tag};
  const bool is_bare_map = is_map_file(source.path, source.bytes);
  if (!is_bare_map) {
    std::optional<Node> scene = read_scene_text(reader_, source.bytes);
    if (!scene) return false;
    file.scene = std::move(*scene);
    if (!read_settings(reader_, file.scene, def)) return false;
  }
  def.seed = options_.seed.value_or(def.seed);

  std::optional<Level> level = read_ground(reader_, source, options_, file.scene, is_bare_map);
  loaded_.has_ground = level && !(reader_.has_lost_names && level->map.is_open_plane());
  reader_.has_lost_names = reader_.has_lost_names || !level;
  def.map = level ? level->map : Map::open_plane(reader_.up);
  if (level) {
    file.level = std::move(level->things);
    file.tiled = level->tiled;
  }
  reader_.up = def.map.up();
  file.tile_size = reader_.tile_size;
  if (!make_world(def, file.scene)) return false;
  file.steps_per_second = reader_.steps_per_second = loaded_.world().steps_per_second();

  read_places(reader_, file.directory, section(reader_, file, "places"));
  list_named_orders(reader_, file.named_orders, section(reader_, file, "routes"), true);
  list_named_orders(reader_, file.named_orders, section(reader_, file, "routines"), false);
  read_objects(reader_, loaded_);
  read_society(reader_, file);
  agents_ = std::make_unique<AgentReader>(reader_, loaded_, def.seed, options_);
  agents_->place();
  return true;
}

void SceneLoader::read_orders() { agents_->read_orders(); }

void SceneLoader::add_society() {
  std::set<std::string_view> names;
  for (const Thing& thing : loaded_.file.directory.things()) {
    if (thing.type == ThingType::Place && thing.is_named && !thing.is_broken && names.insert(thing.name).second)
      loaded_.file.society.places.push_back({thing.name, thing.region.middle, thing.region.outline});
  }
  agents_->settle_mentions();
  if (const Result<bool> added = io::add_society(loaded_.world(), loaded_.file); !added)
    reader_.refused(loaded_.file.origin, added.error());
}

void SceneLoader::give_orders() {
  SceneFile& file = loaded_.file;
  agents_->give_orders();
  read_viewers(reader_, section(reader_, file, "viewers", limits::viewers), loaded_.world());
  for (const auto& named : file.named_orders) proofread_named_order(reader_, named.first);
  define_terrain_words(reader_, loaded_.world().map());
  reader_.warn_of_misspelt_words();
  file.words = std::move(reader_.defined_words);
  if (reader_.problems.failed()) return;
  take_fingerprints(file);
  loaded_.world().attach(manifest_key, write_manifest(file.directory)).value();
}

LoadedScene load_scene(const SceneSource& source, const SceneOptions& options, Problems& problems) {
  LoadedScene loaded;
  const auto is_loading = std::make_shared<bool>(true);
  if (SceneLoader loader(loaded, options, problems); loader.place_things(source, silent_while(is_loading, options))) {
    loader.read_orders();
    loader.add_society();
    loader.give_orders();
  }
  *is_loading = false;
  return loaded;
}

}  // namespace npc::io
