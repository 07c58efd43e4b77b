#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>

#include <variant>

namespace npc {

/// What an order aims at or an event is about: a point, an agent, an item, a door, or nothing. Open.
class Target {
 public:
  Target() = default;
  Target(Point point) : content_(point) {}
  Target(AgentId agent) : content_(agent) {}
  Target(ItemId item) : content_(item) {}
  Target(DoorId door) : content_(door) {}
  template <detail::Number X, detail::Number Y>
  Target(X x, Y y) : content_(Point{x, y}) {}
  template <detail::Number X, detail::Number Y, detail::Number Z>
  Target(X x, Y y, Z z) : content_(Point{x, y, z}) {}
  template <glm::length_t N, class T, glm::qualifier Q>
  Target(const glm::vec<N, T, Q>& point) : content_(Point{point}) {}

  /// The `Point`, `AgentId`, `ItemId` or `DoorId` inside, or null if it is something else.
  template <class T>
  [[nodiscard]] const T* get_if() const {
    return std::get_if<T>(&content_);
  }

  explicit operator bool() const { return content_.index() != 0; }
  bool operator==(const Target&) const = default;

 private:
  std::variant<std::monostate, Point, AgentId, ItemId, DoorId> content_;
};

}  // namespace npc
