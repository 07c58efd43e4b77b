// How npc::io and npc-sim write JSON. The library is slow to compile, so include this only where values are built.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdint>
#include <string>

namespace npc::io {

/// Keys stay in the order in which they were added.
using Json = nlohmann::ordered_json;

/// On one line. Broken UTF-8 becomes U+FFFD, so it never throws or aborts.
inline std::string json_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Rounded to a `1 / parts`, so that a float shows no false digits. A whole number is written with no point.
inline Json json_number(double value, double parts = 1000) {
  const double rounded = std::round(value * parts) / parts;
  const bool is_whole = std::abs(rounded) < 0x1p53 && rounded == std::trunc(rounded);
  return is_whole ? Json(static_cast<std::int64_t>(rounded)) : Json(rounded);
}

}  // namespace npc::io
