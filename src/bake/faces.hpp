// Cuts a model's faces into triangles.
#pragma once

#include <npc/geometry.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace npc::bake {

/// Appends three indices for each triangle, wound as the face is. The face may be concave.
void triangulate_face(std::span<const Vec3> vertices, std::vector<std::uint32_t> face,
                      std::vector<std::uint32_t>& indices);

}  // namespace npc::bake
