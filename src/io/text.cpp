#include "io/text.hpp"

#include <fmt/format.h>
#include <utf8/unchecked.h>

#include <algorithm>
#include <cstdint>
#include <locale>
#include <sstream>

namespace npc::io {
namespace {

constexpr std::string_view blanks = " \t";

struct Character {
  std::uint32_t code = 0;
  std::size_t size = 1;  ///< Bytes.
  bool is_sound = false;
};

Character first_character(std::string_view text) {
  constexpr std::size_t longest = 4;
  const char* next = text.data();
  if (utf8::find_invalid(next, next + std::min(text.size(), longest)) == next) return {};
  const std::uint32_t code = utf8::unchecked::next(next);
  return {code, static_cast<std::size_t>(next - text.data()), true};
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

std::size_t character_size(std::string_view text) { return first_character(text).size; }

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, {}, lower_case, lower_case);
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

}  // namespace npc::io
