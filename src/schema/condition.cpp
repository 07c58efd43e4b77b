#include "schema/condition.hpp"

#include "base/float_mode.hpp"
#include "base/spelling.hpp"

#include <npc/facts.hpp>

#include <fmt/format.h>

#include <optional>
#include <span>
#include <utility>

namespace npc::schema {
namespace {

using Op = Condition::Op;
using Index = Condition::Index;
using Spelling = std::pair<std::string_view, Op>;

constexpr std::array<Spelling, 11> reading_list{{{"holds", Op::Holds},
                                                 {"sees", Op::Sees},
                                                 {"awareness", Op::Awareness},
                                                 {"near", Op::Near},
                                                 {"distance", Op::Distance},
                                                 {"inside", Op::Inside},
                                                 {"tagged", Op::Tagged},
                                                 {"free", Op::Free},
                                                 {"occupies", Op::Occupies},
                                                 {"subject", Op::Subject},
                                                 {"chance", Op::Chance}}};
constexpr std::span<const Spelling> readings = reading_list;
// The longer of two that start alike comes first.
constexpr std::array<Spelling, 6> comparisons{{{"==", Op::Equal},
                                               {"!=", Op::Unequal},
                                               {"<=", Op::AtMost},
                                               {">=", Op::AtLeast},
                                               {"<", Op::Less},
                                               {">", Op::Greater}}};
constexpr std::array<Spelling, 2> sums{{{"+", Op::Add}, {"-", Op::Subtract}}};
constexpr std::array<Spelling, 3> products{{{"*", Op::Multiply}, {"/", Op::Divide}, {"%", Op::Remainder}}};
constexpr std::array<std::string_view, 4> joining_words{"and", "or", "not", "between"};
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> habits_from_elsewhere{
    {{"&", "and"}, {"|", "or"}, {"!", "not"}, {"=", "=="}, {"is ", "=="}, {"in ", "between"}}};
constexpr std::string_view blanks = " \t\r\n";
constexpr double usual_nearness = 3;  // metres
constexpr double minutes_in_hour = 60;

bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }
/// All that is not ASCII counts as a letter.
bool is_letter(char symbol) {
  return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z') || symbol == '_' ||
         static_cast<unsigned char>(symbol) >= 0x80;
}
bool is_in_word(char symbol) { return is_letter(symbol) || is_digit(symbol) || symbol == '.'; }

/// After a mistake it is at the end of the text, so each level of the descent returns at once.
class ConditionParser {
 public:
  ConditionParser(std::string_view text, Condition& made) : text_(text), made_(made) {}

  void parse() {
    if (text_.size() > limits::condition_bytes) {
      exceed(fmt::format("it has {} bytes; the limit is {}", text_.size(), limits::condition_bytes));
      return;
    }
    either();
    if (!rest().empty()) unexpected(R"(a comparison, "and", "or" or the end)");
  }

 private:
  std::string_view rest() {
    at_ = std::min(text_.find_first_not_of(blanks, at_), text_.size());
    return text_.substr(at_);
  }
  [[nodiscard]] char next_symbol() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  std::string_view next_word() {
    const std::string_view left = rest();
    return left.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(left, is_in_word) - left.begin()));
  }
  bool take(std::string_view symbols) {
    const bool is_next = is_letter(symbols.front()) ? next_word() == symbols : rest().starts_with(symbols);
    if (is_next) at_ += symbols.size();
    return is_next;
  }
  std::optional<Op> take_any(std::span<const Spelling> spellings) {
    const auto found =
        std::ranges::find_if(spellings, [&](const Spelling& one) { return rest().starts_with(one.first); });
    return found != spellings.end() && take(found->first) ? std::optional(found->second) : std::nullopt;
  }

  Index add(Condition::Node node) {
    made_.nodes.push_back(std::move(node));
    return static_cast<Index>(made_.nodes.size() - 1);
  }
  Index constant(double number) { return add({.number = number}); }

  Index fail(std::size_t offset, std::string mistake) {
    if (made_.mistake.empty()) {
      made_.mistake = std::move(mistake);
      made_.offset = offset;
    }
    at_ = text_.size();
    return constant(0);
  }
  Index exceed(std::string mistake) {
    made_.is_past_limit = made_.is_past_limit || made_.mistake.empty();
    return fail(at_, std::move(mistake));
  }
  Index unexpected(std::string_view wanted) {
    const std::string_view word = next_word();
    base::NearestWord nearest(word);
    for (const std::string_view one : joining_words) nearest.consider(one);
    std::string_view meant = nearest.best() == word ? "" : nearest.best();
    for (const auto& [habit, own] : habits_from_elsewhere) meant = rest().starts_with(habit) ? own : meant;
    const std::string found =
        rest().empty() ? "the end" : fmt::format(R"("{}")", word.empty() ? rest().substr(0, 1) : word);
    return fail(at_, fmt::format("found {}; expected {}{}", found, wanted, suggestion_of(meant)));
  }
  void require(std::string_view symbols) {
    if (!take(symbols)) unexpected(fmt::format(R"("{}")", symbols));
  }

  Index nested(Index (ConditionParser::*level)()) {
    if (depth_ == limits::condition_depth)
      return exceed(fmt::format("it is nested too deeply; the limit is {}", limits::condition_depth));
    ++depth_;
    const Index inner = (this->*level)();
    --depth_;
    return inner;
  }

  Index chain(std::span<const Spelling> operators, Index (ConditionParser::*level)()) {
    Index left = (this->*level)();
    while (const std::optional<Op> op = take_any(operators)) left = add({*op, left, (this->*level)()});
    return left;
  }
  Index either() { return chain(std::array{Spelling{"or", Op::Or}}, &ConditionParser::both); }
  Index both() { return chain(std::array{Spelling{"and", Op::And}}, &ConditionParser::negation); }
  Index negation() { return take("not") ? add({Op::Not, nested(&ConditionParser::negation)}) : comparison(); }
  Index sum() { return chain(sums, &ConditionParser::product); }
  Index product() { return chain(products, &ConditionParser::signed_term); }
  Index signed_term() {
    return take("-") ? add({Op::Subtract, constant(0), nested(&ConditionParser::signed_term)}) : term();
  }

  Index comparison() {
    const Index left = sum();
    if (take("between")) {
      const Index low = sum();
      require("and");
      return add({Op::Between, left, low, sum()});
    }
    const std::optional<Op> op = take_any(comparisons);
    if (!op) return left;
    const Index right = sum();
    if (made_.nodes[left].op != Op::Time || (op != Op::Equal && op != Op::Unequal)) return add({*op, left, right});
    // The clock seldom falls exactly on a time, so that means its minute.
    const Index within = add({Op::Between, left, right, add({Op::Add, right, constant(1 / minutes_in_hour)})});
    return op == Op::Equal ? within : add({Op::Not, within});
  }

  /// Gives their value, and the power of ten that their count makes.
  std::pair<double, double> digits() {
    constexpr double most_counted = 1e30;
    std::pair<double, double> read{0, 1};
    for (; is_digit(next_symbol()); ++at_) {
      if (read.second < most_counted) read = {read.first * 10 + (next_symbol() - '0'), read.second * 10};
    }
    return read;
  }

  /// It does its own arithmetic, which gives the same bits with every library and locale.
  Index number() {
    const std::size_t start = at_;
    const double whole = digits().first;
    const char mark = next_symbol();
    if (mark == '.' || mark == ':') ++at_;
    const auto [part, scale] = digits();
    if (is_in_word(next_symbol()) || (mark == '.' && at_ == start + 1))
      return fail(start, "this is no number; expected one such as 0.5, or a time such as 08:30");
    if (whole > limits::number)
      return fail(start, fmt::format("the number is too large; the limit is {:g}", limits::number));
    if (mark != ':') return constant((whole * scale + part) / scale);
    const double minutes = whole * minutes_in_hour + part;
    if (scale != 100 || part >= minutes_in_hour || minutes > 24 * minutes_in_hour)
      return fail(start, "this is no time of day; expected one from 00:00 to 24:00");
    return constant(minutes / minutes_in_hour);
  }

  [[nodiscard]] bool is_at_quote() const { return next_symbol() == '"' || next_symbol() == '\''; }
  std::string quoted() {
    const std::size_t start = at_;
    const std::size_t end = text_.find(text_[start], start + 1);
    if (end == std::string_view::npos) {
      fail(start, "this quote is never closed");
      return {};
    }
    at_ = end + 1;
    return std::string(text_.substr(start + 1, end - start - 1));
  }

  /// A name may have spaces in it.
  std::string name_in_brackets() {
    if (is_at_quote()) return quoted();
    std::string_view name = rest().substr(0, rest().find_first_of(",()"));
    name = name.substr(0, name.find_last_not_of(blanks) + 1);
    at_ += name.size();
    return std::string(name);
  }

  Index reading(std::string_view name, std::size_t start) {
    const auto known = std::ranges::find(readings, name, &Spelling::first);
    if (known == readings.end()) {
      base::NearestWord nearest(name);
      for (const Spelling& one : readings) nearest.consider(one.first);
      return fail(start, fmt::format(R"(no reading is called "{}"{})", name, suggestion_of(nearest.best())));
    }
    Condition::Node node{known->second};
    if (node.op == Op::Chance) {
      node.left = nested(&ConditionParser::sum);
      if (const Condition::Node& share = made_.nodes[node.left]; share.op == Op::Number && share.number > 1)
        return fail(start, "the chance is above 1; expected a share such as 0.25");
    } else {
      node.offset = text_.size() - rest().size();
      node.word = name_in_brackets();
      if (node.word.empty()) return unexpected("a name");
    }
    if (node.op == Op::Near) node.left = take(",") ? nested(&ConditionParser::sum) : constant(usual_nearness);
    require(")");
    return add(std::move(node));
  }

  Index term() {
    if (take("(")) {
      const Index inner = nested(&ConditionParser::either);
      require(")");
      return inner;
    }
    if (is_at_quote()) return add({.op = Op::Text, .word = quoted()});
    if (is_digit(next_symbol()) || next_symbol() == '.') return number();
    const std::string_view word = next_word();
    if (word.empty() || std::ranges::count(joining_words, word) > 0) return unexpected("a fact, a reading or a value");
    const std::size_t start = std::exchange(at_, at_ + word.size());
    if (take("(")) return reading(word, start);
    if (word == "true" || word == "false") return add({.op = Op::Truth, .number = word == "true" ? 1.0 : 0.0});
    if (word == "time" || word == "day") return add({word == "time" ? Op::Time : Op::Day});
    if (const auto day = std::ranges::find(bare_words, word) - bare_words.begin(); day < std::ssize(bare_words))
      return add({.op = Op::Weekday, .number = static_cast<double>(day)});
    return add({.op = Op::Fact, .word = std::string(word), .offset = start});
  }

  std::string_view text_;
  Condition& made_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Condition::Condition(std::string_view text) { ConditionParser(text, *this).parse(); }

std::string mistake_text(std::string_view text, std::size_t offset, std::string_view mistake) {
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; };
  const std::string quotation = text.size() <= limits::condition_bytes ? fmt::format(R"( of "{}")", text) : "";
  return fmt::format("has a mistake at column {}{}: {}",
                     std::ranges::count_if(text.substr(0, offset), starts_character) + 1, quotation, mistake);
}

std::string suggestion_of(std::string_view word) {
  return word.empty() ? "" : fmt::format(R"(; did you mean "{}"?)", word);
}

}  // namespace npc::schema

npc::ParsedCondition npc::parse_condition(std::string_view text) {
  const base::StandardFloatMode float_mode;
  const schema::Condition parsed(text);
  ParsedCondition result{parsed.mistake, parsed.offset};
  if (!parsed.mistake.empty()) return result;
  for (const schema::Condition::Node& node : parsed.nodes) {
    const auto reading = std::ranges::find(schema::readings, node.op, &schema::Spelling::second);
    if (node.op == schema::Op::Text || node.word.empty()) continue;
    result.words.push_back(
        {reading != schema::readings.end() ? std::string(reading->first) : "", node.word, node.offset});
  }
  return result;
}
