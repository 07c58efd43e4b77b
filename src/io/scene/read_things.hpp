// Reads the lists of a scene's things, and puts them in its world.
#pragma once

#include "io/scene/load.hpp"

namespace npc::io {

using Nodes = std::vector<const Node*>;

/// What one top-level key holds, in the map file and then in the scene: a list of things, or else a table.
Nodes section(Reader& reader, const SceneFile& file, std::string_view key, std::size_t most_things = 0);

void read_objects(Reader& reader, LoadedScene& scene);

/// Reports a name that another of its type has, and then has the thing go without it.
void claim_name(Reader& reader, Thing& thing, std::string_view name, const Node& node);
/// Puts the thing in the scene's world, or else reports why it cannot be.
void add_thing(Reader& reader, LoadedScene& scene, Entry& entry, Thing& thing, const Origin& where);

/// Where a count of agents start.
struct ScatterRequest {
  Region region{};  ///< Round a mere point, they spread as far as they need to.
  int count = 1;
  float radius = 0;  ///< Metres, of each body.
  std::uint64_t seed = 0;
  Origin origin{};
  std::vector<TerrainRule> terrain{};  ///< They keep off what these ban.
};

/// Random places on the floor, apart from each other while there is room. Empty if it has reported an error.
std::vector<Point> scatter(Reader& reader, const World& world, const ScatterRequest& request);

}  // namespace npc::io
