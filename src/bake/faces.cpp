#include "bake/faces.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace npc::bake {

// Ear clipping. On a convex face it gives a fan from the first corner.
void triangulate_face(std::span<const Vec3> vertices, std::vector<std::uint32_t> face,
                      std::vector<std::uint32_t>& indices) {
  const auto cross = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const glm::dvec3 from = vertices[a];
    return glm::cross(glm::dvec3(vertices[b]) - from, glm::dvec3(vertices[c]) - from);
  };
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < face.size(); ++i) normal += cross(face[0], face[i - 1], face[i]);
  const auto turns_left = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return glm::dot(cross(a, b, c), normal) >= 0;
  };
  const auto is_ear = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return turns_left(a, b, c) && std::ranges::none_of(face, [&](std::uint32_t other) {
             const Vec3 at = vertices[other];
             if (at == vertices[a] || at == vertices[b] || at == vertices[c]) return false;
             return turns_left(a, b, other) && turns_left(b, c, other) && turns_left(c, a, other);
           });
  };

  // A face that crosses itself may have no ear, and is then cut up regardless.
  std::size_t misses_left = 16 * face.size();
  std::size_t tip = 1;
  while (face.size() >= 3) {
    tip %= face.size();
    const std::uint32_t before = face[(tip + face.size() - 1) % face.size()];
    const std::uint32_t after = face[(tip + 1) % face.size()];
    if (face.size() > 3 && misses_left > 0 && !is_ear(before, face[tip], after)) {
      --misses_left;
      ++tip;
      continue;
    }
    indices.insert(indices.end(), {before, face[tip], after});
    face.erase(face.begin() + static_cast<std::ptrdiff_t>(tip));
  }
}

}  // namespace npc::bake
