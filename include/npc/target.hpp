#pragma once

#include <npc/geometry.hpp>
#include <npc/ids.hpp>

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

namespace npc {

namespace detail {
template <class T>
concept Text =
    std::same_as<T, std::string> || std::same_as<T, std::string_view> || std::same_as < std::decay_t<const T>,
const char* > ;

/// Shared, so that a `Target` is small and cheap to copy. It is never moved from, so there is always a text.
struct SharedName {  // NOLINT(cppcoreguidelines-special-member-functions)
  std::shared_ptr<const std::string> text;

  explicit SharedName(std::string_view name) : text(std::make_shared<const std::string>(name)) {}
  SharedName(const SharedName&) = default;
  SharedName& operator=(const SharedName&) = default;

  bool operator==(const SharedName& other) const { return *text == *other.text; }
};
}  // namespace detail

/// What an order aims at or an event is about: a point, a thing in the world, the name of a thing, or nothing. Open.
class Target {
 public:
  Target() = default;
  Target(Point point) : content_(point) {}
  template <class Kind>
  requires(!std::same_as<Id<Kind>, SubscriptionId>) Target(Id<Kind> thing) : content_(thing) {}
  /// An order looks the name up when it starts, and takes the nearest thing that has it and suits the order.
  template <detail::Text Text>
  Target(const Text& name) : content_(detail::SharedName(name)) {}
  template <detail::Number X, detail::Number Y>
  Target(X x, Y y) : content_(Point{x, y}) {}
  template <detail::Number X, detail::Number Y, detail::Number Z>
  Target(X x, Y y, Z z) : content_(Point{x, y, z}) {}
  template <glm::length_t N, class T, glm::qualifier Q>
  Target(const glm::vec<N, T, Q>& point) : content_(Point{point}) {}

  /// The `Point`, the id, or the name as a `std::string`. Null if it holds something else.
  template <class T>
  [[nodiscard]] const T* get_if() const {
    if constexpr (std::same_as<T, std::string>) {
      const auto* name = std::get_if<detail::SharedName>(&content_);
      return name != nullptr ? name->text.get() : nullptr;
    } else {
      return std::get_if<T>(&content_);
    }
  }

  /// Calls `visitor` with the same, or with `std::monostate` for nothing.
  template <class Visitor>
  auto visit(Visitor&& visitor) const {
    const auto unwrap = [&]<class T>(const T& held) {
      if constexpr (std::same_as<T, detail::SharedName>) {
        return visitor(*held.text);
      } else {
        return visitor(held);
      }
    };
    return std::visit(unwrap, content_);
  }

  explicit operator bool() const { return content_.index() != 0; }
  bool operator==(const Target&) const = default;

 private:
  std::variant<std::monostate, Point, AgentId, ItemId, DoorId, ZoneId, LinkId, ObstacleId, detail::SharedName, SpotId>
      content_;
};

}  // namespace npc
