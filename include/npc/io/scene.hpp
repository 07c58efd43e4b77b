// Scene files: a map, who walks where on it, and its doors, zones and items. Part of npc::io.
#pragma once

#include <npc/export.hpp>
#include <npc/io/loading.hpp>
#include <npc/io/map_file.hpp>
#include <npc/result.hpp>
#include <npc/world.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

struct SceneOptions {
  FileReader read_file{};                          ///< For the scene and all that it refers to. By default, the disk.
  std::optional<std::uint64_t> seed{};             ///< In place of the file's.
  std::map<std::string, CustomRule> behaviours{};  ///< What the scene's `custom` orders mean, by name.
  std::function<void(const Error&)> on_error{};    ///< As in `WorldDef`. It hears nothing of the load itself.
  std::uint16_t tag = 0;                           ///< As in `WorldDef`.
  MapOptions map{};          ///< For what the scene's `[map]` does not say. Its `read_file` is not used.
  bool is_unedited = false;  ///< Vouches that any save of format 1 was made from this very file.
};

/// A world, with the names that a file gave to the things in it.
/// One that was moved from may only be assigned to or destroyed.
class NPC_IO_API Scene {
 public:
  /// Takes a TOML scene, or any map file. The error's message has a line for each mistake.
  [[nodiscard]] static Result<Scene> load(const std::filesystem::path& path, const SceneOptions& options = {});
  /// The same, from a file's contents. `path` stands for it in messages, and its map file is looked for beside that.
  [[nodiscard]] static Result<Scene> parse(std::string_view contents, const std::filesystem::path& path = "<memory>",
                                           const SceneOptions& options = {});
  ~Scene();
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  /// It stays at one address, even if the scene is moved.
  [[nodiscard]] World& world();
  [[nodiscard]] const World& world() const;
  /// The warnings and notes of the latest load, reload or restore that succeeded.
  [[nodiscard]] const std::vector<Problem>& problems() const;

  // Things by name, in the world as it is now, whatever save has been restored into it. The scene's own keep their ids
  // even once they have been removed. Those that the game has named are found too.

  [[nodiscard]] Result<AgentId> agent(std::string_view name) const;
  /// All who share the name, such as those placed by one `count`.
  [[nodiscard]] Result<std::vector<AgentId>> agents(std::string_view name) const;
  [[nodiscard]] Result<DoorId> door(std::string_view name) const;
  [[nodiscard]] Result<ZoneId> zone(std::string_view name) const;
  [[nodiscard]] Result<ItemId> item(std::string_view name) const;
  [[nodiscard]] Result<LinkId> link(std::string_view name) const;
  [[nodiscard]] Result<ObstacleId> obstacle(std::string_view name) const;
  /// The middle of a place or a zone, or where a door or an item was put.
  [[nodiscard]] Result<Point> place(std::string_view name) const;
  /// A route or a routine by its name, or any order written as text: `"go to well, wait 2"`.
  [[nodiscard]] Result<Order> order(std::string_view text) const;
  /// Of any thing, with its number if it has one: `"sheep 3"`. Empty if neither the scene nor the game named it.
  [[nodiscard]] std::string name_of(const Target& thing) const;

  /// Restores a save of this scene or of an earlier version of its file. What is in the save goes on as it was, things
  /// that are new in the file are added, and orders and reactions that have changed in it are given. If it fails,
  /// nothing changes.
  Result<void> restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options = {});

  /// Reads the scene anew, and gives agents the orders and reactions that have changed in it. The rest carry on
  /// undisturbed, and nothing is added, moved or removed. If it fails, nothing changes.
  Result<void> reload_orders(const std::filesystem::path& path);
  /// The same, from a file's contents.
  Result<void> reload_orders(std::string_view contents, const std::filesystem::path& path);

 private:
  struct State;
  explicit Scene(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Everything that `Scene::load` would say, with a warning for each waypoint or goal that its agent cannot reach. It
/// takes a realm's file too.
[[nodiscard]] NPC_IO_API std::vector<Problem> check_scene(const std::filesystem::path& path,
                                                          const SceneOptions& options = {});

}  // namespace npc::io
