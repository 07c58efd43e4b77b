// Checks the arguments of a public call, and keeps the first complaint.
#pragma once

#include <npc/geometry.hpp>
#include <npc/limits.hpp>
#include <npc/result.hpp>

#include <cfloat>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace npc::base {

/// Metres. Longer than the diagonal of the largest map.
inline constexpr double longest_distance = 10.0 * limits::coordinate;

/// "(1, 2)" or "(1, 2, 3)".
std::string describe(const Point& point);

/// Not `std::isfinite`: the linker may take that from a game whose -ffast-math has made it always true.
inline bool is_finite(float value) { return value >= -FLT_MAX && value <= FLT_MAX; }
inline bool is_finite(const Point& point) { return is_finite(point.x) && is_finite(point.y) && is_finite(point.z); }

inline bool is_in_world(float coordinate) { return std::abs(coordinate) <= limits::coordinate; }
inline bool is_in_world(const Point& point) {
  return is_in_world(point.x) && is_in_world(point.y) && is_in_world(point.z);
}

class Validator {
 public:
  explicit Validator(std::string_view call) : call_(call) {}

  Validator& range(std::string_view name, double value, double low, double high, std::string_view unit) {
    return value >= low && value <= high ? *this : refuse_number(name, value, low, high, unit);
  }
  Validator& position(std::string_view name, const Point& point) {
    return is_in_world(point) ? *this : refuse_position(name, point);
  }
  Validator& direction(std::string_view name, const Point& point);
  Validator& polygon(std::string_view name, const Polygon& polygon);
  Validator& radius(double value) { return range("radius", value, 0, limits::radius, "m"); }

  Validator& seconds(std::string_view name, double value) { return range(name, value, 0, limits::seconds, "s"); }
  Validator& metres(std::string_view name, double value) { return range(name, value, 0, longest_distance, "m"); }
  Validator& named(std::string_view name, std::string_view text);
  Validator& no_more_than(std::string_view name, std::size_t count, std::size_t limit);
  Validator& fail(ErrorCode code, std::string_view complaint);

  /// An order from a snapshot was possible when it was given. What it names may have gone since.
  void allow_outdated() { allows_outdated_ = true; }
  [[nodiscard]] bool allows_outdated() const { return allows_outdated_; }

  [[nodiscard]] bool failed() const { return error_.has_value(); }
  [[nodiscard]] Error error() const { return error_.value_or(Error{}); }

 private:
  Validator& refuse_number(std::string_view name, double value, double low, double high, std::string_view unit);
  Validator& refuse_position(std::string_view name, const Point& point);

  std::string_view call_;
  std::optional<Error> error_;

  bool allows_outdated_ = false;
};

}  // namespace npc::base
