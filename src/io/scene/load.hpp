// Makes a scene file into a world.
#pragma once

#include "io/scene/read_orders.hpp"
#include "io/scene/society.hpp"

#include <npc/io/scene.hpp>

namespace npc::io {

/// One element of the file's `agents`, `doors` and so on.
struct Entry {
  std::variant<AgentDef, DoorDef, ItemDef, ZoneDef, LinkDef, ObstacleDef, SpotDef> def{};
  std::vector<Thing*> things{};  ///< Several, if it has a count.
  Origin origin{};
  Order order{};
  std::vector<Reaction> reactions{};
  std::vector<Leg> legs{};
};

/// All that a file says. Its ids are those of the world that it was first loaded into.
struct SceneFile {
  Origin origin{};
  Node scene{};
  Node level{};
  NamedOrders named_orders{};  ///< They point into those two.
  float tile_size = 1;
  int steps_per_second = 0;
  Directory directory{};
  std::deque<Entry> entries{};
  SocietyDef society{};
  WordsByRole words{};                         ///< Its tags, facts and the like.
  std::set<std::string> missing_behaviours{};  ///< Custom ones that the game has not given.
};

struct LoadedScene {
  SceneFile file{};
  World world{};
  bool has_ground = true;  ///< If not, the map had a fault, and nothing can be blamed for where it is.
};

struct SceneSource {
  std::string path{};
  std::string_view bytes{};
  KeyCatalogue* catalogue = nullptr;
  bool is_checking = false;
};

/// Goes on past mistakes, to find them all. The result is whole only if `problems` has no error.
LoadedScene load_scene(const SceneSource& source, const SceneOptions& options, Problems& problems);

/// Warns of each waypoint or goal that the walls keep its agent from. Doors count as open, since they change.
void warn_of_unreachable_goals(const LoadedScene& scene, Problems& problems);

/// Puts one of the entry's things in a world, with no order, and gives the value of its id.
Result<std::uint64_t> add_to_world(World& world, const Entry& entry, const Thing& thing);

/// What a custom behaviour does until the game says.
void stand_in_behaviour(RuleContext& context);

}  // namespace npc::io
