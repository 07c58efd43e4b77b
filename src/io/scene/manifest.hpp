// The manifest: a list of the things that a scene has put in a world, which is saved with the world.
#pragma once

#include "io/scene/load.hpp"

namespace npc::io {

inline constexpr std::string_view manifest_key = "npc/scene";
/// Attached while a world from a save of format 1 has a manifest, but its things have not been given their names.
inline constexpr std::string_view nameless_key = "npc/scene/nameless";
/// A hash of the facts, places and relations that the world has been given.
inline constexpr std::string_view society_key = "npc/scene/society";

/// The version and the checksum. Two manifests that start alike are the same.
inline constexpr std::size_t manifest_header_size = 9;

void take_fingerprints(SceneFile& file);

std::string write_manifest(const Directory& directory);
Result<Directory> read_manifest(std::string_view bytes);

/// For a world from a save of format 1, which has no manifest: the file's things under the ids that the first release
/// gave them. It is an error unless what the world holds agrees with the file.
Result<Directory> infer_manifest(const World& world, const SceneFile& file, bool is_unedited);

enum class NewThings : std::uint8_t { Add, Report };

/// Finds the file's things in the world's manifest, and gives agents the orders and reactions that have changed. It
/// stops at the first command that the world refuses.
Result<void> merge_file(const LoadedScene& scene, Directory manifest, const SceneFile& file, NewThings new_things,
                        Problems& problems);

}  // namespace npc::io
