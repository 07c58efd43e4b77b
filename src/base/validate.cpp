#include "base/validate.hpp"

#include <fmt/format.h>

namespace npc::base {

std::string describe(const Point& point) {
  if (point.has_height) return fmt::format("({}, {}, {})", point.x, point.y, point.z);
  return fmt::format("({}, {})", point.x, point.y);
}

Validator& Validator::fail(ErrorCode code, std::string_view complaint) {
  if (!error_) error_ = Error{code, fmt::format("{}: {}", call_, complaint)};
  return *this;
}

Validator& Validator::refuse_number(std::string_view name, double value, double low, double high,
                                    std::string_view unit) {
  return fail(ErrorCode::InvalidArgument,
              fmt::format("{} is {:g}; it must be a number from {:g} to {:g} {}", name, value, low, high, unit));
}

Validator& Validator::refuse_position(std::string_view name, const Point& point) {
  return fail(ErrorCode::InvalidArgument,
              fmt::format("{} is {}; each coordinate must be finite and within {} m of the origin", name,
                          describe(point), limits::coordinate));
}

Validator& Validator::direction(std::string_view name, const Point& point) {
  if (is_finite(point)) return *this;
  return fail(ErrorCode::InvalidArgument, fmt::format("{} is {}; it must be finite", name, describe(point)));
}

Validator& Validator::polygon(std::string_view name, const Polygon& polygon) {
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    if (!is_in_world(polygon[i].x) || !is_in_world(polygon[i].y)) {
      return position(fmt::format("{}[{}]", name, i), polygon[i]);
    }
  }
  return *this;
}

Validator& Validator::named(std::string_view name, std::string_view text) {
  return text.empty() ? fail(ErrorCode::InvalidArgument, fmt::format("{} is empty; it must be a name", name)) : *this;
}

Validator& Validator::no_more_than(std::string_view name, std::size_t count, std::size_t limit) {
  if (count <= limit) return *this;
  return fail(ErrorCode::LimitExceeded, fmt::format("that would make {} {}; the limit is {}", count, name, limit));
}

}  // namespace npc::base
