#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace npc::io {
namespace {

constexpr std::string_view blanks = " \t";

/// Bytes in the first character, or 0 unless it is well-formed UTF-8 that XML allows.
std::size_t xml_character_size(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  if (lead < 0x80) return lead >= ' ' || lead == '\t' || lead == '\n' || lead == '\r' ? 1 : 0;
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    const auto bits = static_cast<std::uint8_t>(byte);
    if ((bits & 0xC0U) != 0x80U) return 0;
    code = (code << 6U) | (bits & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> lowest_of_size{0, 0, 0x80, 0x800, 0x10000};
  const bool allowed = code < 0xD800 || (code >= 0xE000 && code <= 0xFFFD) || (code >= 0x10000 && code <= 0x10FFFF);
  return allowed && code >= lowest_of_size[size] ? size : 0;
}

}  // namespace

Lines::Lines(std::string_view text) : rest_(text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++passed_;
    if (trimmed(line).empty()) continue;
    number_ = passed_;
    indent_ = line.find_first_not_of(blanks);
    return trimmed(line);
  }
  return std::nullopt;
}

bool is_utf16(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
  // With no mark, every other byte of ASCII is zero.
  return text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
         (text[1] == 0) == (text[3] == 0);
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

bool is_keyword(std::string_view word, std::string_view lower_case_keyword) {
  return std::ranges::equal(word, lower_case_keyword, {}, lower_case);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_bytes = 32;
  std::string shown;
  for (const char byte : text.substr(0, most_bytes)) {
    if (byte >= ' ' && byte <= '~') {
      shown += byte;
    } else {
      shown += fmt::format("\\x{:02X}", static_cast<std::uint8_t>(byte));
    }
  }
  return fmt::format("\"{}{}\"", shown, text.size() > most_bytes ? "..." : "");
}

std::string xml_escaped(std::string_view text) {
  constexpr std::string_view markup = "<>&\"'";
  std::string escaped;
  while (!text.empty()) {
    const std::size_t size = xml_character_size(text);
    if (size == 0) {
      escaped += "&#xFFFD;";
    } else if (markup.find(text.front()) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(text.front()));
    } else {
      escaped += text.substr(0, size);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return escaped;
}

}  // namespace npc::io
