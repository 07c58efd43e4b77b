#include "io/scene/stage.hpp"

#include "io/keywords.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/places.hpp"
#include "io/scene/read_agents.hpp"
#include "io/scene/read_map.hpp"
#include "io/scene/read_objects.hpp"
#include "io/scene/read_terrain.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/text.hpp"
#include "io/toml/read_toml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace npc::io {
namespace {

constexpr int scene_version = 1;

/// The top-level keys that hold things, in the scene and in its map file.
class Sections {
 public:
  explicit Sections(Reader& reader, const Script& script) : reader_(reader), script_(script) {}

  /// The entries of a table, the map's first.
  [[nodiscard]] std::vector<const Node*> entries(std::string_view key) const {
    std::vector<const Node*> all;
    for (const Node* section : {script_.level.find(key), script_.scene.find(key)}) {
      if (section == nullptr) continue;
      reader_.has_lost_names = reader_.has_lost_names || section->type != Node::Type::Table;
      for (const Node& entry : read_entries(reader_, *section, key)) all.push_back(&entry);
    }
    return all;
  }

  /// The elements of a list, the map's first.
  [[nodiscard]] std::vector<const Node*> elements(std::string_view key, std::size_t most = limits::objects) const {
    std::vector<const Node*> all;
    for (const Node* section : {script_.level.find(key), script_.scene.find(key)}) {
      if (section == nullptr) continue;
      if (section->type != Node::Type::Array) {
        reader_.expected(*section, key, fmt::format("a list, with [[{}]] in double brackets above each", key));
        reader_.has_lost_names = true;
        continue;
      }
      for (const Node& element : read_list(reader_, *section, key, most)) all.push_back(&element);
    }
    return all;
  }

 private:
  Reader& reader_;
  const Script& script_;
};

/// False if the file is from a later release, whose keys would all look like mistakes.
bool read_settings(Reader& reader, const Node& scene, WorldDef& def) {
  Fields fields(reader, scene, "scene");
  int version = scene_version;
  if (const Node* node = fields.whole("version", version, {1, 1'000'000}); version > scene_version) {
    reader.problems.error(
        node->origin,
        fmt::format("the scene is of version {}, and this release of npc reads up to {}", version, scene_version));
    return false;
  }
  fields.whole("seed", def.seed, ranges::any_bits);
  fields.whole("steps_per_second", def.steps_per_second, {1, limits::steps_per_second});
  fields.number("longest_frame", def.longest_frame, ranges::seconds);
  fields.boolean("avoidance", def.avoidance);
  for (const std::string_view key :
       {"map", "places", "routes", "routines", "kinds", "agents", "doors", "zones", "items", "links", "obstacles"}) {
    fields.take({key, key});
  }
  // A section under a misspelt heading is not read, so its names are missing.
  fields.finish();
  reader.has_lost_names = fields.has_unknown_table() || scene.has_lost_entries;
  return true;
}

void read_places(Reader& reader, Directory& directory, const std::vector<const Node*>& entries) {
  for (const Node* entry : entries) {
    if (!reader.spend(1, entry->origin)) return;
    const std::optional<Region> region = read_region(reader, *entry, fmt::format("the place {}", excerpt(entry->key)));
    const Named place{Sort::Place, entry->key_origin, region.value_or(Region{}), 0, !region};
    directory.add(place, entry->key, naming_for(reader, place, entry->key, *entry));
  }
}

void list_named_orders(Reader& reader, NamedOrders& named, const std::vector<const Node*>& entries, bool are_routes) {
  for (const Node* entry : entries) {
    const auto is_name = [&](std::string_view verb) { return same_keyword(entry->key, verb); };
    if (!are_routes && std::ranges::any_of(keywords::behaviours, is_name)) {
      reader.problems.error(entry->key_origin,
                            fmt::format("{} is a sort of order; give the routine another name", excerpt(entry->key)));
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

std::optional<Node> read_scene_text(const SceneSource& source, const Origin& file, Problems& problems) {
  if (source.bytes.size() > scene_limits::bytes) {
    problems.error(file, fmt::format("the scene is too large; the limit is {} bytes", scene_limits::bytes),
                   ErrorCode::LimitExceeded);
    return std::nullopt;
  }
#ifdef NPC_HAS_TOML
  std::optional<Node> scene = read_toml(source.bytes, file, problems);
  if (scene && scene->children.empty() && !problems.failed()) problems.error(file, "the file is empty");
  return scene;
#else
  problems.error(file, "this build of npc reads no scene files, because toml++ was not found");
  return std::nullopt;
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

void stand_in_behaviour(RuleContext& context) { context.sleep(1); }

std::unique_ptr<Stage> stage_scene(const SceneSource& source, const SceneOptions& options, Problems& problems) {
  auto stage = std::make_unique<Stage>();
  Script& script = *stage->script;
  script.file = Origin::of_file(source.path);
  Reader reader{problems, stage->directory, script.named_orders, script.file};
  reader.catalogue = source.catalogue;

  const auto is_loading = std::make_shared<bool>(true);
  WorldDef def{.on_error = silent_while(is_loading, options), .tag = options.tag};
  const bool is_bare_map = is_map_file(source.path, source.bytes);
  if (!is_bare_map) {
    std::optional<Node> scene = read_scene_text(source, script.file, problems);
    if (!scene) return stage;
    script.scene = std::move(*scene);
    if (!read_settings(reader, script.scene, def)) return stage;
  }
  reader.steps_per_second = def.steps_per_second;
  def.seed = options.seed.value_or(def.seed);

  std::optional<Level> level = read_ground(reader, source, options, script.scene, is_bare_map);
  stage->has_ground = level && !(reader.has_lost_names && level->map.is_open_plane());
  reader.has_lost_names = reader.has_lost_names || !level;
  def.map = level ? level->map : Map::open_plane(reader.up);
  if (level) script.level = std::move(level->things);
  reader.up = def.map.up();
  script.tile_size = reader.tile_size;
  stage->world = World::create(def).value();
  for (const auto& [name, rule] : options.behaviours) {
    if (const Result<void> defined = stage->world.define_behaviour(name, rule); !defined) {
      problems.error(script.file, "SceneOptions::behaviours: " + defined.error().message, defined.error().code);
    }
  }

  // Each may name what came before it. Orders come last, so they may name anything.
  const Sections sections(reader, script);
  read_places(reader, stage->directory, sections.entries("places"));
  list_named_orders(reader, script.named_orders, sections.entries("routes"), true);
  list_named_orders(reader, script.named_orders, sections.entries("routines"), false);
  for (const Node* door : sections.elements("doors")) read_door(reader, *stage, *door);
  for (const Node* item : sections.elements("items")) read_item(reader, *stage, *item);
  read_zones(reader, *stage, sections.elements("zones"));
  // A link's ends stay where they are put, even if an obstacle stands there for now.
  for (const Node* link : sections.elements("links", limits::links)) read_link(reader, *stage, *link);
  for (const Node* obstacle : sections.elements("obstacles", scene_limits::obstacles)) {
    read_obstacle(reader, *stage, *obstacle);
  }
  const std::vector<const Node*> kinds = sections.entries("kinds");
  read_agents(reader, *stage, {kinds, sections.elements("agents"), def.seed, options.behaviours});
  for (const auto& named : script.named_orders) proofread_named_order(reader, named.first);
  define_terrain_words(reader, def.map);
  reader.warn_of_misspelt_words();
  *is_loading = false;
  return stage;
}

}  // namespace npc::io
