#include "io/tiled/element.hpp"

#include "io/files.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace npc::io::tiled {

bool Element::is(std::string_view keyword) const { return is_keyword(name, keyword); }

const Attribute* Element::attribute(std::string_view keyword) const {
  for (const Attribute& one : attributes) {
    if (is_keyword(one.name, keyword)) return &one;
  }
  return nullptr;
}

const Element* Element::child(std::string_view keyword) const {
  for (const Element& one : children) {
    if (one.is(keyword)) return &one;
  }
  return nullptr;
}

std::string_view Element::value(std::string_view keyword) const {
  const Attribute* found = attribute(keyword);
  return found != nullptr ? std::string_view(found->value) : std::string_view();
}

const Origin& LineCounter::at(std::size_t offset) {
  for (; offset_ < std::min(offset, text_.size()); ++offset_) {
    const char byte = text_[offset_];
    if (byte == '\n' || (byte == '\r' && !text_.substr(offset_).starts_with("\r\n"))) {
      ++origin_.line;
      origin_.column = 1;
    } else if ((static_cast<std::uint8_t>(byte) & 0xC0U) != 0x80U) {
      ++origin_.column;
    }
  }
  return origin_;
}

std::optional<Element> parse_file(std::string_view bytes, const Origin& file, std::size_t& values_left,
                                  Problems& problems) {
  std::optional<std::string> decoded = text_of_file(bytes, file, problems);
  if (!decoded) return std::nullopt;
  std::string& text = *decoded;
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos || (text[first] != '<' && text[first] != '{')) {
    problems.error(file, first == std::string::npos ? "the file is empty" : "expected Tiled's XML or JSON");
    return std::nullopt;
  }
  if (text[first] == '<') return parse_xml(text, file, values_left, problems);
  return parse_json(std::move(text), file, values_left, problems);
}

void report_too_many_values(const Origin& origin, Problems& problems) {
  problems.error(origin,
                 fmt::format("the map and its files hold too many elements and attributes; the limit is {}, so store "
                             "large tile layers as CSV or base64",
                             most_values),
                 ErrorCode::LimitExceeded);
}

void report_too_deep(const Origin& origin, Problems& problems) {
  problems.error(origin, fmt::format("this is nested too deeply; the limit is {} levels", most_nesting),
                 ErrorCode::LimitExceeded);
}

std::optional<std::int64_t> whole_number_in(std::string_view text) {
  std::int64_t whole = 0;
  const char* end = text.data() + text.size();
  if (const auto read = std::from_chars(text.data(), end, whole); read.ec == std::errc{} && read.ptr == end) {
    return whole;
  }
  constexpr double largest_exact = 9e15;
  const std::optional<double> number = number_in(text);
  if (!number || std::abs(*number) > largest_exact || *number != std::floor(*number)) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

bool is_true(std::string_view text) { return is_keyword(trimmed(text), "true") || whole_number_in(text) == 1; }

std::string_view text_of_property(const Element& property) {
  return property.attribute("value") != nullptr ? property.value("value") : property.text;
}

bool Fields::require(std::string_view keyword) const {
  if (element_.attribute(keyword) != nullptr) return true;
  problems_.error(element_.origin, fmt::format(R"(this {} has no "{}")", element_.name, keyword));
  return false;
}

std::int64_t Fields::whole(std::string_view keyword, std::int64_t least, std::int64_t most,
                           std::int64_t fallback) const {
  const Attribute* found = element_.attribute(keyword);
  if (found == nullptr) return fallback;
  const std::optional<std::int64_t> value = whole_number_in(found->value);
  if (value && *value >= least && *value <= most) return *value;
  problems_.error(
      found->origin,
      fmt::format("{} is {}; expected a whole number from {} to {}", keyword, excerpt(found->value), least, most),
      value > most ? ErrorCode::LimitExceeded : ErrorCode::BadFile);
  return fallback;
}

double Fields::number(std::string_view keyword, double fallback) const {
  const Attribute* found = element_.attribute(keyword);
  if (found == nullptr) return fallback;
  const std::optional<double> value = number_in(found->value);
  if (value && std::abs(*value) <= farthest_pixel) return *value;
  problems_.error(found->origin, fmt::format("{} is {}; expected a number such as 12.5, within {:.0f} of zero", keyword,
                                             excerpt(found->value), farthest_pixel));
  return fallback;
}

std::string_view Fields::name(std::string_view keyword, std::string_view fallback) const {
  const Attribute* found = element_.attribute(keyword);
  if (found == nullptr) return fallback;
  if (found->value.size() <= longest_name) return trimmed(found->value);
  problems_.error(found->origin, fmt::format("{} is too long; the limit is {} bytes", keyword, longest_name),
                  ErrorCode::LimitExceeded);
  return fallback;
}

std::string_view Fields::class_name(std::string_view fallback) const {
  for (const std::string_view found : {name("class"), name("type")}) {
    if (!found.empty()) return found;
  }
  return fallback;
}

}  // namespace npc::io::tiled
