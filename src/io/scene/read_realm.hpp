// Makes a realm's file, and the scenes that it lists, into a realm.
#pragma once

#include "io/scene/live_scene.hpp"
#include "io/scene/other_maps.hpp"

namespace npc::io {

struct PortalEntry {
  PortalDef def{};
  Origin origin{};
  /// The value of each of these keys, to blame. They are empty for the edge of a map.
  std::map<std::string_view, Origin> origins{};
};

struct MapEntry {
  std::string path{};
  Origin origin{};
  bool is_implied = false;  ///< Only a Tiled world lists it, so a scene of the same name may take its place.
};

/// All that a realm's file says, with those that it includes.
struct RealmFile {
  Origin origin{};
  RealmDef def{};
  std::optional<std::uint64_t> seed{};
  std::map<std::string, MapEntry, std::less<>> maps{};
  std::vector<std::vector<PlacedMap>> tiled_worlds{};
  std::vector<PortalEntry> portals{};
  SocietyDef society{};
  WordsByRole words{};
  bool is_whole = true;  ///< If not, a fault has hidden some maps.
};

/// It stays where it is, since its scenes point to its realm.
struct LoadedRealm {
  RealmFile file{};
  Realm realm{};
  std::map<std::string, LiveScene, std::less<>> scenes{};
  OtherMaps names{};                                               ///< As the files have them.
  std::shared_ptr<bool> is_silent = std::make_shared<bool>(true);  ///< Its errors do not go to the game's handler.
};

// realm_file.cpp

/// A Tiled world, or TOML that has `maps` and no `map`.
bool is_realm_file(std::string_view path, std::string_view bytes);
RealmFile read_realm_file(const SceneSource& source, const SceneOptions& options, Problems& problems);
/// A name with no slash is one of `map`, if that is given.
std::optional<PortalEntry> read_portal(Reader& reader, const Node& table, std::string_view map);
/// That of a map which only a Tiled world lists.
std::string map_name_of(const std::string& path);

// map_edges.cpp

/// Adds a portal, and a place at each end of it, for each stretch along which two maps of the world meet.
void join_edges(LoadedRealm& loaded, std::span<const PlacedMap> maps, Problems& problems);

// load_realm.cpp

/// The result is whole only if `problems` has no error.
std::unique_ptr<LoadedRealm> load_realm(const SceneSource& source, const SceneOptions& options, Problems& problems);
/// Adds the portals that are new in the files, and removes those that have gone from them.
void merge_portals(LoadedRealm& loaded, Problems& problems);

// realm_reachability.cpp

/// As for a scene. It leaves every door open.
void warn_of_unreachable_goals(LoadedRealm& loaded, Problems& problems);

}  // namespace npc::io
