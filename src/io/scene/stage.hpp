// A scene file made into a world.
#pragma once

#include "io/scene/directory.hpp"
#include "io/scene/document.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/reader.hpp"

#include <npc/io/scene.hpp>

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

/// What one entry of `agents` tells its agent, or each of its count.
struct Part {
  std::vector<const Named*> players{};
  Origin origin{};
  Order order{};
  std::vector<Reaction> reactions{};
  std::vector<Leg> legs{};
};

/// The files' trees, and the routes and routines that point into them.
struct Script {
  Origin file{};
  Node scene{};
  Node level{};
  NamedOrders named_orders{};
  float tile_size = 1;
};

struct Stage {
  std::unique_ptr<Script> script = std::make_unique<Script>();
  Directory directory{};
  World world{};
  bool has_ground = true;  ///< If not, the map had a fault, and nothing can be blamed for where it is.
  std::vector<Part> parts{};
  std::set<std::string> stand_in_behaviours{};
};

struct SceneSource {
  std::string path{};
  std::string_view bytes{};
  KeyCatalogue* catalogue = nullptr;
};

/// Goes on past mistakes, to find them all. The stage is whole only if `problems` has no error.
std::unique_ptr<Stage> stage_scene(const SceneSource& source, const SceneOptions& options, Problems& problems);

/// What a custom behaviour does until the game says.
void stand_in_behaviour(RuleContext& context);

}  // namespace npc::io
