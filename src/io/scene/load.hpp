// Makes a scene file into a world.
#pragma once

#include "io/scene/level.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/society.hpp"

#include <npc/io/scene.hpp>
#include <npc/realm.hpp>

namespace npc::io {

/// One element of the file's `agents`, `doors` and so on.
struct Entry {
  std::variant<AgentDef, DoorDef, ItemDef, ZoneDef, LinkDef, ObstacleDef, SpotDef> def{};
  std::vector<Thing*> things{};  ///< Several, if it has a count.
  Origin origin{};
  Order order{};
  std::vector<Reaction> reactions{};
  std::vector<Leg> legs{};
  std::vector<Mention> far_goals{};  ///< On other maps.
};

/// All that a file says. Its ids are those of the world that it was first loaded into.
struct SceneFile {
  Origin origin{};
  Node scene{};
  Node level{};
  NamedOrders named_orders{};  ///< They point into those two.
  float tile_size = 1;
  std::optional<TiledFrame> tiled{};
  int steps_per_second = 0;
  Directory directory{};
  std::deque<Entry> entries{};
  SocietyDef society{};
  WordsByRole words{};                         ///< Its tags, facts and the like.
  std::set<std::string> missing_behaviours{};  ///< Custom ones that the game has not given.
};

struct LoadedScene {
  SceneFile file{};
  std::unique_ptr<World> own_world{};  ///< Unless it is a map of a realm.
  Realm* realm = nullptr;
  std::string map{};
  bool has_ground = true;  ///< If not, the map had a fault, and nothing can be blamed for where it is.

  /// It has none after some faults, or once the game has removed its map.
  [[nodiscard]] bool has_world() const {
    return realm != nullptr ? realm->world(map) != nullptr : own_world != nullptr;
  }
  [[nodiscard]] World& world() const { return realm != nullptr ? *realm->world(map) : *own_world; }
};

struct SceneSource {
  std::string path{};
  std::string_view bytes{};
  KeyCatalogue* catalogue = nullptr;
  bool is_checking = false;
};

class AgentReader;
class Fields;

/// Goes on past mistakes, to find them all. The scene is whole only if `problems` has no error at the end.
///
/// Each stage may name what the earlier ones have made, so the scenes of a realm all go through one before the next.
class SceneLoader {
 public:
  /// `loaded` says which realm's map it is to be, if any.
  SceneLoader(LoadedScene& loaded, const SceneOptions& options, Problems& problems);
  ~SceneLoader();
  SceneLoader(const SceneLoader&) = delete;
  SceneLoader(SceneLoader&&) = delete;
  SceneLoader& operator=(const SceneLoader&) = delete;
  SceneLoader& operator=(SceneLoader&&) = delete;

  [[nodiscard]] Reader& reader() { return reader_; }

  /// The world, with its objects and agents. If it is false, there is no world and no further stage.
  bool place_things(const SceneSource& source, std::function<void(const Error&)> on_error);
  void read_orders();
  /// The facts, places and factions that the orders need.
  void add_society();
  void give_orders();

 private:
  bool make_world(const WorldDef& def, const Node& scene);

  LoadedScene& loaded_;
  const SceneOptions& options_;
  Reader reader_;
  std::unique_ptr<AgentReader> agents_;
};

LoadedScene load_scene(const SceneSource& source, const SceneOptions& options, Problems& problems);

/// Mistakes in a file are reported as such, so the game's handler hears only of those after the load.
std::function<void(const Error&)> silent_while(std::shared_ptr<const bool> is_loading, const SceneOptions& options);
Result<std::string> read_scene_file(const std::string& path, const SceneOptions& options);
/// Nothing after a fault.
std::optional<Node> read_scene_text(Reader& reader, std::string_view bytes);
/// Whether a file's table is that of a realm.
bool lists_maps(const Node& table);
/// False if the file is from a later release, whose keys would all look like mistakes.
bool read_version(Fields& fields);

/// Warns of each waypoint or goal that the walls keep its agent from. Doors count as open, since they change. In a
/// realm they must have been opened.
void warn_of_unreachable_goals(const LoadedScene& scene, Problems& problems);

/// Puts one of the entry's things in a world, with no order, and gives the value of its id.
Result<std::uint64_t> add_to_world(World& world, const Entry& entry, const Thing& thing);

/// What a custom behaviour does until the game says.
void stand_in_behaviour(RuleContext& context);

}  // namespace npc::io
