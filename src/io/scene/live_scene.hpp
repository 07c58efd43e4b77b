// A scene in play: its names as its world has them now, whatever save has been restored into that.
#pragma once

#include "io/scene/manifest.hpp"

namespace npc::io {

struct OtherMaps;

class LiveScene : public LoadedScene {
 public:
  LiveScene() = default;
  LiveScene(LoadedScene loaded, bool is_unedited) : LoadedScene(std::move(loaded)), is_unedited_(is_unedited) {}

  /// The things of the world, and the file's places.
  const Directory& names();
  Result<const Thing*> find(std::string_view call, std::string_view name, const ThingTypes& types);
  /// An order written as text.
  Result<Order> order(std::string_view call, std::string_view text, const OtherMaps* other_maps = nullptr);
  Result<void> merge(const SceneFile& newer, NewThings new_things, Problems& noticed);
  void replace_file(SceneFile newer);

 private:
  Result<Directory> read_things();
  [[nodiscard]] Region zone_region(const Thing& zone) const;

  bool is_unedited_ = false;
  // What the world's manifest said when it was last read.
  Directory directory_;
  std::string manifest_header_;
  std::string fault_;
};

/// For a restore: supplies a stand-in for each behaviour that the game has not given, with a warning.
RestoreOptions with_stand_ins(const RestoreOptions& options, const Origin& file, Problems& problems);

}  // namespace npc::io
