#include "io/scene/load.hpp"

#include "io/files.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/manifest.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"

#include <cstdio>

namespace npc::io {
namespace {

constexpr unsigned scene_version = 1;

/// False if the file is from a later release, whose keys would all look like mistakes.
bool read_settings(Reader& reader, const Node& scene, WorldDef& def) {
  Fields fields(reader, scene, "scene");
  const Node* node = fields.take({"version", "whole", as::between(1, scene_version)});
  const auto version = node != nullptr ? read_whole(reader, *node, "version", {1, 1'000'000}).value_or(1) : 1;
  if (version > scene_version) {
    reader.fail(node->origin, "the scene is of version {}, and this release of npc reads up to {}", version,
                scene_version);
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

/// Mistakes in the file are reported as such, so the game's handler hears only of its own.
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

std::optional<Node> read_scene_text(Reader& reader, const SceneSource& source) {
  if (source.bytes.size() > scene_limits::bytes)
    return reader.problems.exceed(reader.scene_file, "the scene is too large", scene_limits::bytes);
#ifdef NPC_HAS_TOML
  std::optional<Node> scene = read_toml(source.bytes, reader.scene_file, reader.problems);
  if (scene && scene->children.empty() && reader.faults() == 0) reader.fail(reader.scene_file, "the file is empty");
  return scene;
#else
  return reader.fail(reader.scene_file, "this build of npc reads no scene files, because toml++ was not found");
#endif
}

std::optional<Level> read_ground(Reader& reader, const SceneSource& source, const SceneOptions& options,
                                 const Node& scene, bool is_bare_map) {
  LevelSource level{source.path, source.bytes, options.map};
  level.options.read_file = options.read_file;
  if (const Node* kinds = scene.find("kinds"); kinds != nullptr && kinds->type == Node::Type::Table) {
    for (const Node& kind : kinds->children) level.kinds.push_back(kind.key);
  }
  if (!is_bare_map) return read_map(reader, scene.find("map"), std::move(level));
  reader.tile_size = options.map.tile_size;
  return read_level(level, reader.problems);
}

}  // namespace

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

LoadedScene load_scene(const SceneSource& source, const SceneOptions& options, Problems& problems) {
  LoadedScene loaded;
  SceneFile& file = loaded.file;
  file.origin = Origin::of_file(source.path);
  Reader reader{problems, file.directory, file.named_orders, file.origin};
  reader.catalogue = source.catalogue;
  reader.is_checking = source.is_checking;

  const auto is_loading = std::make_shared<bool>(true);
  WorldDef def{.on_error = silent_while(is_loading, options), .tag = options.tag};
  const bool is_bare_map = is_map_file(source.path, source.bytes);
  if (!is_bare_map) {
    std::optional<Node> scene = read_scene_text(reader, source);
    if (!scene) return loaded;
    file.scene = std::move(*scene);
    if (!read_settings(reader, file.scene, def)) return loaded;
  }
  file.steps_per_second = reader.steps_per_second = def.steps_per_second;
  def.seed = options.seed.value_or(def.seed);

  std::optional<Level> level = read_ground(reader, source, options, file.scene, is_bare_map);
  loaded.has_ground = level && !(reader.has_lost_names && level->map.is_open_plane());
  reader.has_lost_names = reader.has_lost_names || !level;
  def.map = level ? level->map : Map::open_plane(reader.up);
  if (level) file.level = std::move(level->things);
  reader.up = def.map.up();
  file.tile_size = reader.tile_size;
  loaded.world = World::create(def).value();
  for (const auto& [name, rule] : options.behaviours) {
    if (const Result<void> defined = loaded.world.define_behaviour(name, rule); !defined) {
      problems.error(file.origin, "SceneOptions::behaviours: " + defined.error().message, defined.error().code);
    }
  }

  // Each may name what came before it. Orders come last, so they may name anything.
  read_places(reader, file.directory, section(reader, file, "places"));
  list_named_orders(reader, file.named_orders, section(reader, file, "routes"), true);
  list_named_orders(reader, file.named_orders, section(reader, file, "routines"), false);
  read_objects(reader, loaded);
  read_society(reader, file);
  read_agents(reader, loaded, def.seed, options);
  read_viewers(reader, section(reader, file, "viewers", limits::viewers), loaded.world);
  for (const auto& named : file.named_orders) proofread_named_order(reader, named.first);
  define_terrain_words(reader, def.map);
  reader.warn_of_misspelt_words();
  file.words = std::move(reader.defined_words);
  if (!problems.failed()) {
    take_fingerprints(file);
    loaded.world.attach(manifest_key, write_manifest(file.directory)).value();
  }
  *is_loading = false;
  return loaded;
}

}  // namespace npc::io
