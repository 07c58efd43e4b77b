// Realm files: scenes as the maps of one realm, and the portals between them. Part of npc::io.
#pragma once

#include <npc/io/scene.hpp>
#include <npc/realm.hpp>

namespace npc::io {

/// A realm, with the names that its files gave to the things in it. `check_scene` checks its file too.
/// One that was moved from may only be assigned to or destroyed.
class NPC_IO_API RealmScene {
 public:
  /// Takes a realm's TOML file, or a Tiled .world. The error's message has a line for each mistake.
  /// `SceneOptions::tag` is not used.
  [[nodiscard]] static Result<RealmScene> load(const std::filesystem::path& path, const SceneOptions& options = {});
  /// The same, from a file's contents. `path` stands for it in messages, and its maps are looked for beside that.
  [[nodiscard]] static Result<RealmScene> parse(std::string_view contents,
                                                const std::filesystem::path& path = "<memory>",
                                                const SceneOptions& options = {});
  /// Whether the file is one for this class, and not for `Scene`.
  [[nodiscard]] static bool is_realm(const std::filesystem::path& path, const SceneOptions& options = {});
  ~RealmScene();
  RealmScene(RealmScene&& other) noexcept;
  RealmScene& operator=(RealmScene&& other) noexcept;
  RealmScene(const RealmScene&) = delete;
  RealmScene& operator=(const RealmScene&) = delete;

  /// It stays at one address, even if the scene is moved.
  [[nodiscard]] Realm& realm();
  [[nodiscard]] const Realm& realm() const;
  /// The warnings and notes of the latest load or restore that succeeded.
  [[nodiscard]] const std::vector<Problem>& problems() const;

  /// Wherever it is now: "Ann", "sheep 3", or with the map whose file lists it, "farm/sheep 3".
  [[nodiscard]] Result<AgentId> agent(std::string_view name) const;
  /// As `Scene::order`, for the scene of one map. Give it to `Realm::order` with the same map.
  [[nodiscard]] Result<Order> order(std::string_view text, std::string_view map) const;
  /// As `Scene::name_of`, for a thing on any map.
  [[nodiscard]] std::string name_of(const Target& thing) const;

  /// As `Scene::restore`, for each map. Maps and portals that are new in the files are added too.
  Result<void> restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options = {});

 private:
  struct State;
  explicit RealmScene(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace npc::io
