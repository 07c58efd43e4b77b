// Positions, directions and shapes. Units are metres, seconds and radians.
#pragma once

#include <npc/export.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <type_traits>
#include <vector>

namespace npc {

// The qualifier is named so that a game's GLM_FORCE_* cannot change the layout. Those macros still change the types'
// linker names and how they are passed by value. So an exported function names none among its parameters, and returns
// one only inside something that has a destructor or is too large for registers.
using Vec2 = glm::vec<2, float, glm::packed_highp>;
using Vec3 = glm::vec<3, float, glm::packed_highp>;

/// Which axis is height. The game passes and receives its own vectors either way.
enum class Up : std::uint8_t {
  Z,  ///< The ground is x, y. Serves 2D games as they are.
  Y,  ///< The ground is x, z.
};

namespace detail {
template <class T>
concept Number = std::is_arithmetic_v<T>;
}  // namespace detail

/// A position or a direction, as calls take it. Three numbers are the game's own x, y and z.
/// Two are ground coordinates (x and z when y is up) at an unknown height.
struct Point {
  float x = 0;
  float y = 0;
  float z = 0;
  bool has_height = false;  ///< Made from three numbers.

  Point() = default;
  template <detail::Number X, detail::Number Y>
  Point(X first, Y second) : x(static_cast<float>(first)), y(static_cast<float>(second)) {}
  template <detail::Number X, detail::Number Y, detail::Number Z>
  Point(X first, Y second, Z third)
      : x(static_cast<float>(first)), y(static_cast<float>(second)), z(static_cast<float>(third)), has_height(true) {}
  template <class T, glm::qualifier Q>
  Point(const glm::vec<2, T, Q>& ground) : Point(ground.x, ground.y) {}
  template <class T, glm::qualifier Q>
  Point(const glm::vec<3, T, Q>& position) : Point(position.x, position.y, position.z) {}

  bool operator==(const Point&) const = default;
};

/// Ground coordinates in either winding. It may cross itself: all that it winds round is inside.
using Polygon = std::vector<Vec2>;

/// The rectangle with these opposite corners.
[[nodiscard]] inline Polygon box(const Vec2& low, const Vec2& high) {
  return {low, {high.x, low.y}, high, {low.x, high.y}};
}

/// The square of a tile.
[[nodiscard]] NPC_API Polygon tile(int x, int y, float tile_size = 1);

}  // namespace npc
