#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <locale>
#include <sstream>

namespace npc::io {
namespace {

constexpr std::string_view blanks = " \t";

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::uint32_t replacement_character = 0xFFFD;

struct Character {
  std::uint32_t code = replacement_character;
  std::size_t size = 1;  ///< Bytes.
  bool is_sound = false;
};

bool is_surrogate(std::uint32_t code) { return code >= 0xD800 && code < 0xE000; }

Character first_character(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  if (lead < 0x80) return {lead, 1, true};
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  std::uint32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    const auto bits = static_cast<std::uint8_t>(byte);
    if ((bits & 0xC0U) != 0x80U) return {};
    code = (code << 6U) | (bits & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> lowest_of_size{0, 0, 0x80, 0x800, 0x10000};
  if (code < lowest_of_size[size] || code > 0x10FFFF || is_surrogate(code)) return {};
  return {code, size, true};
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  std::uint32_t following = 1;
  if (code >= 0x800) following = code >= 0x10000 ? 3 : 2;
  text += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3FU));
}

std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.starts_with("\xFE\xFF") || bytes.front() == 0 ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> std::uint32_t {
    if (at + 1 >= bytes.size()) return replacement_character;
    return static_cast<std::uint8_t>(bytes[at + high]) * 256U + static_cast<std::uint8_t>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::uint32_t code = unit_at(at);
    if ((code & 0xFC00U) == 0xD800 && (unit_at(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    }
    append_utf8(text, is_surrogate(code) ? replacement_character : code);
  }
  return text;
}

bool xml_allows(const Character& character) {
  const std::uint32_t code = character.code;
  if (code < ' ') return code == '\t' || code == '\n' || code == '\r';
  return character.is_sound && code != 0xFFFE && code != 0xFFFF;
}

/// Not a control code, nor a blank or a mark that looks like something else or like nothing.
bool shows_plainly(const Character& character) {
  const std::uint32_t code = character.code;
  const bool is_unseen = (code >= 0x7F && code <= 0xA0) || (code >= 0x2000 && code <= 0x200F) ||
                         (code >= 0x2028 && code <= 0x202F) || (code >= 0x2060 && code <= 0x206F) || code == 0xFEFF;
  return character.is_sound && code >= ' ' && !is_unseen;
}

}  // namespace

Lines::Lines(std::string_view text) : rest_(text) {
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

std::string as_utf8(std::string_view bytes) {
  std::string text = is_utf16(bytes) ? from_utf16(bytes) : std::string(bytes);
  std::size_t marks = 0;
  while (std::string_view(text).substr(marks).starts_with(byte_order_mark)) marks += byte_order_mark.size();
  return text.erase(0, marks);
}

std::size_t character_size(std::string_view text) { return first_character(text).size; }

std::size_t find_broken_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const Character character = first_character(text.substr(at));
    if (!character.is_sound) return at;
    at += character.size;
  }
  return std::string_view::npos;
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

bool same_keyword(std::string_view a, std::string_view b) {
  constexpr std::string_view separators = "_- ";
  while (true) {
    a.remove_prefix(std::min(a.find_first_not_of(separators), a.size()));
    b.remove_prefix(std::min(b.find_first_not_of(separators), b.size()));
    if (a.empty() || b.empty()) return a.empty() && b.empty();
    if (lower_case(a.front()) != lower_case(b.front())) return false;
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
}

std::optional<double> number_in(std::string_view text) {
  text = trimmed(text);
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
  // Not every standard library has from_chars for doubles yet, and strtod obeys the locale.
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  if (!(stream >> value) || !stream.eof()) return std::nullopt;
  return value;
}

std::string excerpt(std::string_view text) {
  constexpr int most_characters = 32;
  std::string shown;
  for (int count = 0; count < most_characters && !text.empty(); ++count) {
    const Character character = first_character(text);
    for (const char byte : text.substr(0, character.size)) {
      shown +=
          shows_plainly(character) ? std::string(1, byte) : fmt::format("\\x{:02X}", static_cast<std::uint8_t>(byte));
    }
    text.remove_prefix(character.size);
  }
  return fmt::format("\"{}{}\"", shown, text.empty() ? "" : "...");
}

std::string xml_escaped(std::string_view text) {
  constexpr std::string_view markup = "<>&\"'";
  std::string escaped;
  while (!text.empty()) {
    const Character character = first_character(text);
    const bool is_allowed = xml_allows(character);
    if (!is_allowed) {
      escaped += "&#xFFFD;";
    } else if (markup.find(text.front()) != std::string_view::npos) {
      escaped += fmt::format("&#{};", character.code);
    } else {
      escaped += text.substr(0, character.size);
    }
    text.remove_prefix(is_allowed ? character.size : 1);
  }
  return escaped;
}

std::string json_quoted(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::uint32_t code = character.code;
    if (code == '"' || code == '\\') {
      quoted += {'\\', text.front()};
    } else if (!shows_plainly(character) || code == '<' || code == '>' || code == '&') {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      quoted += text.substr(0, character.size);
    }
    text.remove_prefix(character.size);
  }
  return quoted + '"';
}

}  // namespace npc::io
