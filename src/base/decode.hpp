// Turns a file's bytes into text, for npc::io and npc::bake. It is a header alone, so the core needs no utfcpp.
#pragma once

// The rest of utfcpp throws, and so would not compile in a game without exceptions.
#include <utf8/unchecked.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace npc::base {

inline constexpr const char* how_to_save = "this is not UTF-8 text; save the file as UTF-8";

struct Decoded {
  std::string text{};     ///< UTF-8, with no byte order mark. It stops before the first fault.
  bool is_whole = false;  ///< There was no fault.
};

/// Takes UTF-8, and UTF-16 that has its byte order mark. A zero is a fault too, which rules out other wide encodings.
inline Decoded decode(std::string_view bytes) {
  std::string text;
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (is_big_endian || bytes.starts_with("\xFF\xFE")) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
      const auto byte = [&](bool is_second) { return static_cast<std::uint8_t>(bytes[at + (is_second ? 1 : 0)]); };
      units += static_cast<char16_t>(byte(!is_big_endian) * 256 + byte(is_big_endian));
    }
    // utfcpp trusts that each high surrogate, and nothing else, is followed by a low one. The string ends in a zero.
    std::size_t paired = 0;
    const auto is_surrogate = [&](std::size_t at, unsigned first) { return (units[at] & 0xFC00U) == first; };
    while (paired < units.size() && is_surrogate(paired, 0xD800) == is_surrogate(paired + 1, 0xDC00)) ++paired;
    if (paired < units.size() && !is_surrogate(paired, 0xD800)) ++paired;
    utf8::unchecked::utf16to8(units.data(), units.data() + paired, std::back_inserter(text));
    if (2 * paired < bytes.size()) text += '\0';
  } else {
    text = bytes;
  }
  if (utf8::starts_with_bom(text.begin(), text.end())) text.erase(0, 3);
  const auto fault = std::find(text.begin(), utf8::find_invalid(text.begin(), text.end()), '\0');
  const bool is_whole = fault == text.end();
  text.erase(fault, text.end());
  return {std::move(text), is_whole};
}

}  // namespace npc::base
