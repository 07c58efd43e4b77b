#include "bake/obj_text.hpp"

#include <algorithm>

namespace npc::bake {
namespace {

constexpr std::string_view blanks_and_line_ends = " \t\r\n";

/// Visits the offset and text of each line that is not blank, less its indent.
template <class Visit>
void for_each_statement(std::string_view text, Visit visit) {
  for (std::size_t at = 0; (at = text.find_first_not_of(blanks_and_line_ends, at)) != std::string_view::npos;) {
    const std::string_view line = text.substr(at, text.find_first_of(line_ends, at) - at);
    visit(at, line);
    at += line.size();
  }
}

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

}  // namespace

std::string tidied_obj(std::string_view original) {
  std::string text(original);
  const auto blank = [&](std::size_t at, std::size_t count) { text.replace(at, count, count, ' '); };
  for (const std::string_view unseen : {"\xEF\xBB\xBF", "\xC2\xA0"}) {
    for (std::size_t at = 0; (at = text.find(unseen, at)) != std::string::npos;) blank(at, unseen.size());
  }
  for (std::size_t at = 0; (at = text.find('#', at)) != std::string::npos;) {
    blank(at, std::min(text.find_first_of(line_ends, at), text.size()) - at);
  }
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at) {
    const std::string_view after = original.substr(at + 1);
    if (after.starts_with('\r') || after.starts_with('\n')) blank(at, after.starts_with("\r\n") ? 3 : 2);
  }
  for_each_statement(text, [&](std::size_t at, std::string_view line) {
    const std::string_view keyword = take_word(line);
    if (keyword == "V" || keyword == "F") text[at] = keyword == "V" ? 'v' : 'f';
  });
  return text;
}

std::size_t find_garbled_statement(std::string_view tidy_text) {
  std::size_t first = std::string_view::npos;
  for_each_statement(tidy_text, [&](std::size_t at, std::string_view line) {
    const std::string_view keyword = take_word(line);
    const std::string_view::iterator letters = std::find_if(keyword.begin(), keyword.end(), is_letter);
    const std::string_view name(letters, std::find_if_not(letters, keyword.end(), is_letter));
    const bool is_ours = name == "v" || name == "f" || name == "V" || name == "F";
    if (is_ours && (keyword != name || take_word(line).empty())) first = std::min(first, at);
  });
  return first;
}

std::string_view take_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

bool is_decimal(std::string_view word) {
  const auto skip = [&](std::string_view letters, std::size_t most) {
    const std::size_t count = std::min({word.find_first_not_of(letters), word.size(), most});
    word.remove_prefix(count);
    return count;
  };
  const auto skip_digits = [&] { return skip("0123456789", word.size()); };
  skip("+-", 1);
  std::size_t digits = skip_digits();
  if (skip(".", 1) > 0) digits += skip_digits();
  if (skip("eE", 1) > 0) {
    skip("+-", 1);
    const std::size_t exponent_digits = skip_digits();
    if (exponent_digits == 0 || exponent_digits > 3) return false;
  }
  return digits > 0 && word.empty();
}

std::string quoted_word(std::string_view word) {
  constexpr std::size_t most_bytes = 32;
  std::string shown(word.substr(0, most_bytes));
  std::replace_if(
      shown.begin(), shown.end(), [](char byte) { return byte < ' ' || byte > '~'; }, '?');
  return '"' + shown + '"';
}

}  // namespace npc::bake
