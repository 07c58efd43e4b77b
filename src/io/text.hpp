// Reading text as people save it, and quoting it safely.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace npc::io {

/// The lines that are not blank, whichever way they end.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next one, without the blanks round it.
  std::optional<std::string_view> next();
  /// Of the line that `next` last gave, counting from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  /// How many blanks were taken off the front of that line.
  [[nodiscard]] std::size_t indent() const { return indent_; }

 private:
  std::string_view rest_;
  std::size_t passed_ = 0;
  std::size_t number_ = 1;
  std::size_t indent_ = 0;
};

/// Bytes in the first character of text that is not empty. A broken one has one.
std::size_t character_size(std::string_view text);

std::string_view trimmed(std::string_view text);
/// For ASCII only, so that the game's locale has no say.
char lower_case(char letter);
/// Equal but for letter case.
bool is_keyword(std::string_view word, std::string_view keyword);
/// Equal but for letter case, `_`, `-` and spaces: `go_to`, `GoTo` and `go to`.
bool same_keyword(std::string_view a, std::string_view b);
/// A finite decimal number and nothing else, whatever the game's locale.
std::optional<double> number_in(std::string_view text);

/// For an error message: in quotes, cut short, and with unprintable bytes spelt out.
std::string excerpt(std::string_view text);

/// For XML content or an attribute. What XML cannot hold (control codes, broken UTF-8) becomes U+FFFD.
std::string xml_escaped(std::string_view text);

}  // namespace npc::io
