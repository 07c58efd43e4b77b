// Finds the floor in 3D level geometry. This is npc::bake; the maps that it makes are saved and loaded by the core.
#pragma once

#include <npc/export.hpp>
#include <npc/geometry.hpp>
#include <npc/map.hpp>
#include <npc/result.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace npc::bake {

/// A solid block: no floor is left inside it.
struct Box {
  Vec3 low{0, 0, 0};       ///< One corner, before it is turned.
  Vec3 high{0, 0, 0};      ///< The opposite one.
  Vec3 rotation{0, 0, 0};  ///< About its middle: the axis, times the angle in radians. {0, 1, 0} turns z towards x.
};

/// Geometry in the game's own vectors.
struct Level {
  std::vector<Vec3> vertices{};
  /// Three to a triangle. It can be floor if cross(b - a, c - a) points up, or if it points down and is neither a
  /// ceiling nor an underside. It blocks from either side.
  std::vector<std::uint32_t> indices{};
  std::vector<Box> boxes{};
  Up up = Up::Z;
  float scale = 1;  ///< Metres to one of the level's units: 0.01 for centimetres.
  /// Fronts are wound the other way. Needed only where the shape cannot tell, as between a room and a solid block.
  bool is_clockwise = false;
};

/// No radius is among these, since one map serves every body size.
struct Settings {
  float max_slope = 0.7854F;   ///< Radians; this is 45 degrees.
  float step_height = 0.4F;    ///< Metres that a body steps up or down.
  float headroom = 1.8F;       ///< Metres: the height of the usual body, which queries that name none are for.
  float voxel_size = 0.1F;     ///< Metres across. Walls are found to about this.
  float voxel_height = 0.05F;  ///< Metres. Steps and headroom are judged to about this.
  float smallest_island = 1;   ///< Square metres. Smaller floors that are joined to no other are left out.
  /// Told the share that is done, from 0 to 1, on the caller's thread.
  std::function<void(float)> on_progress{};
  /// Told, before the long part, if the level looks to be in other units, to have another axis up, or to be wound
  /// the other way.
  std::function<void(const std::string&)> on_warning{};
  /// Metres: other heights for which the map has to be exact. By default, it picks up to four from the level's
  /// ceilings.
  std::vector<float> body_heights{};
  float max_drop = 0;  ///< Metres. If not 0, the map gets links by which agents jump down as far as this.
  float max_jump = 0;  ///< Metres. If not 0, it gets links across gaps as wide as this.
};

[[nodiscard]] NPC_BAKE_API Result<Map> to_map(const Level& level, const Settings& settings = {});

/// For a game that adds links or terrain, and then calls `Map::from_surface`.
[[nodiscard]] NPC_BAKE_API Result<SurfaceDef> to_surface(const Level& level, const Settings& settings = {});

/// Reads the faces of a Wavefront OBJ file, and takes y to be up. Errors name the file and line.
[[nodiscard]] NPC_BAKE_API Result<Level> read_obj(const std::filesystem::path& path);

/// The same, from a file's contents. `name` stands for the file in errors.
[[nodiscard]] NPC_BAKE_API Result<Level> parse_obj(std::string_view text, std::string_view name = "<memory>");

/// Reads the triangles of a glTF 2 or GLB file's scene, placed by its nodes, with y up. Buffers may be files beside it.
[[nodiscard]] NPC_BAKE_API Result<Level> read_gltf(const std::filesystem::path& path);

/// The same, from a file's contents. It must hold its own buffers.
[[nodiscard]] NPC_BAKE_API Result<Level> parse_gltf(std::string_view bytes, std::string_view name = "<memory>");

/// `read_gltf` for a name that ends in .gltf or .glb, and otherwise `read_obj`.
[[nodiscard]] NPC_BAKE_API Result<Level> read_level(const std::filesystem::path& path);

}  // namespace npc::bake
