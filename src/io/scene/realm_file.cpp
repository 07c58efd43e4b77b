// Reads a realm's own file, and the realms and Tiled worlds that it includes.
#include "io/files.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/read_realm.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"

#include <fmt/ranges.h>

namespace npc::io {
namespace {

class RealmReader {
 public:
  RealmReader(const SceneOptions& options, Problems& problems) : options_(options), problems_(problems) {}

  RealmFile read(const SceneSource& source) && {
    realm_.origin = Origin::of_file(source.path);
    include(source.path, source.bytes);
    realm_.is_whole = realm_.is_whole && !realm_.maps.empty();
    if (realm_.maps.empty() && !problems_.failed())
      problems_.error(realm_.origin, R"(the realm has no maps; list them under [maps], as in town = "town.toml")");
    return std::move(realm_);
  }

 private:
  void include(const std::string& path, std::string_view bytes) {
    const std::size_t errors = problems_.errors();
    open_files_.push_back(path);
    if (has_extension(path, "world")) {
      read_world(path, bytes);
      realm_.is_whole = realm_.is_whole && problems_.errors() == errors;
    } else {
      read_toml_realm(path, bytes);
    }
    open_files_.pop_back();
  }

  void read_world(const std::string& path, std::string_view bytes) {
#ifdef NPC_HAS_TILED
    std::vector<PlacedMap> maps = read_tiled_world(path, bytes, problems_);
    for (const PlacedMap& map : maps) add_map(map_name_of(map.path), {map.path, map.origin, true});
    realm_.tiled_worlds.push_back(std::move(maps));
#else
    static_cast<void>(bytes);
    problems_.error(Origin::of_file(path), "this npc was built without Tiled maps, which need pugixml, zlib and zstd");
#endif
  }

  void add_map(const std::string& name, const MapEntry& entry) {
    if (realm_.maps.size() == scene_limits::maps) {
      if (std::exchange(realm_.is_whole, false))
        problems_.exceed(entry.origin, "the realm has too many maps", scene_limits::maps);
      return;
    }
    const auto [known, is_new] = realm_.maps.try_emplace(name, entry);
    if (is_new || (entry.is_implied && !known->second.is_implied)) return;
    if (known->second.is_implied && !entry.is_implied) {
      known->second = entry;
    } else {
      problems_.error(entry.origin, fmt::format("the name {} is taken, at {}:{}; expected a new one", excerpt(name),
                                                *known->second.origin.file, known->second.origin.line));
    }
  }

  /// False if it has reported why not.
  bool may_include(const std::string& path, const Origin& mention) {
    if (const auto first = std::ranges::find(open_files_, path); first != open_files_.end()) {
      problems_.error(mention, fmt::format("these files include each other: {}, {}",
                                           fmt::join(first, open_files_.end(), ", "), path));
    } else if (open_files_.size() == scene_limits::nesting) {
      problems_.exceed(mention, "too many realms inside each other", scene_limits::nesting);
    } else if (!included_.insert(path).second) {
      problems_.error(mention, fmt::format("{} is included twice", path));
    } else {
      return true;
    }
    return false;
  }

  void read_map_entry(Reader& reader, const Node& entry) {
    const std::optional<std::string> file = read_path(reader, entry, fmt::format("the map {}", excerpt(entry.key)));
    const bool is_named = !entry.key.empty() && entry.key.find('/') == std::string::npos;
    if (!is_named)
      reader.fail(entry.key_origin, "the name of a map is {}; expected one with no slash", excerpt(entry.key));
    if (!file || !is_named || ++files_ > 2 * scene_limits::maps) {
      if (files_ == 2 * scene_limits::maps + 1)
        problems_.exceed(entry.origin, "the realm has too many maps", scene_limits::maps);
      realm_.is_whole = false;
      return;
    }
    const std::string path = path_beside(*reader.scene_file.file, *file);
    // A map's own file may be large, and is read when its turn comes.
    if (has_extension(path, "toml") || has_extension(path, "world")) {
      const Result<std::string> bytes = read_scene_file(path, options_);
      if (bytes && is_realm_file(path, *bytes)) {
        if (may_include(path, entry.origin)) return include(path, *bytes);
        realm_.is_whole = false;
        return;
      }
    }
    add_map(entry.key, {path, entry.origin});
  }

  void read_settings(Fields& fields) {
    RealmDef def;
    std::uint64_t seed = 0;
    const bool has_seed = fields.read("seed", seed) != nullptr;
    fields.read("steps_per_second", def.steps_per_second, as::between(1, limits::steps_per_second));
    fields.read("longest_frame", def.longest_frame, as::seconds);
    if (open_files_.size() > 1) return;
    realm_.def = def;
    if (has_seed) realm_.seed = seed;
  }

  void read_toml_realm(const std::string& path, std::string_view bytes) {
    SceneFile file;
    Reader reader{problems_, file.directory, file.named_orders, Origin::of_file(path)};
    std::optional<Node> table = read_scene_text(reader, bytes);
    if (table) file.scene = std::move(*table);
    Fields fields(reader, file.scene, "realm");
    if (!table || !read_version(fields)) {
      realm_.is_whole = false;
      return;
    }
    read_settings(fields);
    for (const std::string_view key : {"maps", "portals", "clock", "facts", "factions"}) fields.take({key, key});
    fields.finish();
    read_society(reader, file);
    add_to_society(realm_.society, file.society);
    for (const auto& [role, words] : reader.defined_words) realm_.words[role].insert(words.begin(), words.end());
    for (const Node* entry : section(reader, file, "maps")) read_map_entry(reader, *entry);
    for (const Node* entry : section(reader, file, "portals", limits::portals)) {
      if (std::optional<PortalEntry> portal = read_portal(reader, *entry, {}))
        realm_.portals.push_back(std::move(*portal));
    }
    realm_.is_whole = realm_.is_whole && !reader.has_lost_names;
  }

  const SceneOptions& options_;
  Problems& problems_;
  RealmFile realm_;
  std::vector<std::string> open_files_;  // each of which includes the next
  std::set<std::string> included_;
  std::size_t files_ = 0;
};

}  // namespace

bool is_realm_file(std::string_view path, std::string_view bytes) {
  if (has_extension(path, "world")) return true;
  if (is_map_file(path, bytes)) return false;
  Problems ignored;
  const SceneFile none;
  Reader reader{ignored, none.directory, none.named_orders, Origin::of_file(path)};
  const std::optional<Node> table = read_scene_text(reader, bytes);
  return table && lists_maps(*table);
}

RealmFile read_realm_file(const SceneSource& source, const SceneOptions& options, Problems& problems) {
  return RealmReader(options, problems).read(source);
}

std::optional<PortalEntry> read_portal(Reader& reader, const Node& table, std::string_view map) {
  PortalEntry portal{.origin = table.origin};
  if (!Fields(reader, table, "portal").read_record(portal.def).finish()) return std::nullopt;
  for (const auto& [key, name] :
       {std::pair("from", &portal.def.from), {"to", &portal.def.to}, {"door", &portal.def.door}}) {
    if (const Node* node = table.find(key)) portal.origins[key] = node->origin;
    const bool is_bare = name == &portal.def.from || name->find('/') == std::string::npos;
    if (!map.empty() && !name->empty() && is_bare) *name = fmt::format("{}/{}", map, *name);
  }
  return portal;
}

std::string map_name_of(const std::string& path) { return generic_name_of(path_of(path).stem()); }

}  // namespace npc::io
