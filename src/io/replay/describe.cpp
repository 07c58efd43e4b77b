#include "io/replay/history.hpp"
#include "io/words.hpp"
#include "schema/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace npc::io {
namespace {

constexpr std::size_t most_order_lines = 40;
constexpr std::size_t most_elements_named = 8;

std::string number_text(double value, const schema::Range& range = {}) {
  if (!range.word.empty() && value == range.value) return spaced(range.word);
  const std::string_view unit =
      range.unit == "metres" || range.unit == "seconds" ? range.unit.substr(0, 1) : range.unit;
  return fmt::format("{}{}{}", rounded_text(value), unit.empty() ? "" : " ", unit);
}

std::string time_text(double hour) {
  const long minutes = std::lround(hour * 60);
  return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
}

template <class T>
std::string fields_text(const T& record, const Namer& namer, int first, int lead, std::string_view separator);

template <class T>
std::string value_text(const T& value, const schema::FieldInfo& info, const Namer& namer) {
  if constexpr (std::is_enum_v<T>) {
    return spaced(word_of(value));
  } else if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_unsigned_v<T>) {
    return fmt::to_string(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return info.spec.role == schema::Role::TimeOfDay ? time_text(value) : number_text(value, info.spec.range);
  } else if constexpr (schema::Text<T>) {
    return info.name == "text" ? '"' + value + '"' : value;
  } else if constexpr (schema::IsId<T>) {
    return namer ? namer(value) : "";
  } else if constexpr (std::same_as<T, Value>) {
    return schema::visit_value(value, [&](const auto& held) { return value_text(held, info, namer); });
  } else if constexpr (std::same_as<T, Target>) {
    return value.visit([&](const auto& held) { return value_text(held, info, namer); });
  } else if constexpr (std::convertible_to<T, Point>) {
    const Point point = value;
    return fmt::format("({}, {}{})", number_text(point.x), number_text(point.y),
                       point.has_height ? ", " + number_text(point.z) : "");
  } else if constexpr (std::same_as<T, std::vector<Stack>>) {
    return stacks_text(value);
  } else if constexpr (std::same_as<T, std::vector<Order>> || std::same_as<T, std::vector<Option>> ||
                       std::same_as<T, std::vector<ScheduleEntry>>) {
    return fmt::to_string(value.size());
  } else if constexpr (schema::List<T>) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < std::min(value.size(), most_elements_named); ++i) {
      parts.push_back(value_text(value[i], info, namer));
    }
    if (value.size() > parts.size()) parts.push_back(fmt::format("and {} more", value.size() - parts.size()));
    return fmt::format("{}", fmt::join(parts, " "));
  } else if constexpr (schema::Record<T>) {
    return fields_text(value, namer, 1, 1, " ");
  } else {
    return "";
  }
}

/// Nobody can guess the default of a word, a lone number, a position or a direction.
template <class T>
bool always_shows(const T& member, const schema::Spec& spec, bool leads) {
  return (std::is_enum_v<T> && !std::same_as<T, IfBlocked>) || (leads && std::is_floating_point_v<T>) ||
         spec.is_required || (spec.role == schema::Role::Direction && schema::is_set(member));
}

/// The fields from number `first` on. An order's main field, or the one numbered `lead`, needs no name before it.
template <class T>
std::string fields_text(const T& record, const Namer& namer, int first, int lead, std::string_view separator) {
  const T defaults{};
  std::string text;
  schema::for_each_field(record, [&]<class Member>(const auto& field, const Member& member) {
    const bool leads = field.spec.is_main || field.number == lead;

    if (field.number < first || (member == defaults.*field.member && !always_shows(member, field.spec, leads))) return;
    std::string part = spaced(field.name);
    if constexpr (std::same_as<Member, bool>) {
      if (!member) part += ": no";
    } else {
      const std::string value = value_text(member, field, namer);
      if (value.empty()) return;
      part = leads ? value : fmt::format("{} {}", part == "seconds" ? "for" : part, value);
    }
    if (leads) std::swap(text, part);
    text.append(text.empty() || part.empty() ? "" : separator).append(part);
  });
  return text;
}

/// `lead` is what the order's option or entry says besides the order.
void add_lines(std::vector<std::string>& lines, const Order& order, std::size_t depth, std::string lead,
               const Namer& namer) {
  if (lines.size() > most_order_lines) return;
  if (!lead.empty()) lead += ": ";
  if (const auto* limited = std::get_if<Until>(&order)) {
    if (limited->seconds >= 0)
      lead += fmt::format("for {} s{}", rounded_text(limited->seconds), limited->condition.empty() ? "" : " or ");
    if (!limited->condition.empty()) lead += "until " + limited->condition;
    return add_lines(lines, limited->order.front(), depth, lead, namer);
  }
  const std::string fields = std::visit([&](const auto& held) { return fields_text(held, namer, 1, 0, ", "); }, order);
  const std::string line = fmt::format("{}{}{}{}{}", std::string(2 * depth, ' '), lead,
                                       spaced(word_of(schema::behaviour_of(order))), fields.empty() ? "" : " ", fields);
  lines.push_back(lines.size() < most_order_lines ? line : "and more");
  const auto add_branches = [&](const auto& branches) {
    for (const auto& branch : branches)
      add_lines(lines, branch.order, depth + 1, fields_text(branch, namer, 1, 0, ", "), namer);
  };
  if (const auto* choice = std::get_if<Choose>(&order)) return add_branches(choice->options);
  if (const auto* schedule = std::get_if<Schedule>(&order)) return add_branches(schedule->entries);
  schema::for_each_child(order, [&](const Order& step) { add_lines(lines, step, depth + 1, "", namer); });
}

std::string consideration_text(const Consideration& one) {
  const std::string number = one.index < 0 ? "" : fmt::format("{}. ", one.index + 1);
  // These count down, which would make every frame a change.
  if (one.text == "cooldown") return number + "is cooling down";
  if (one.text == "failed") return number + "has failed";
  return fmt::format("{}{}: {}", number, one.text, value_text(one.value, {}, {}));
}

}  // namespace

std::string order_text(const Order& order, const Namer& namer) {
  std::vector<std::string> lines;
  add_lines(lines, order, 0, "", namer);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string why_text(std::span<const Reason> chain) {
  if (chain.size() == 1 && chain.front().cause.empty()) return "";
  std::vector<std::string> lines;
  for (const Reason& reason : chain) {
    std::string& line = lines.emplace_back(reason.cause.empty() ? "" : spaced(reason.cause) + ": ");
    line += debug_text(reason.behaviour);
    const char* part =
        reason.behaviour == Behaviour::Routine ? "step" : (reason.behaviour == Behaviour::Choose ? "option" : "entry");
    if (reason.index >= 0) line += fmt::format(": {} {}", part, reason.index + 1);
    if (!reason.name.empty()) line += fmt::format(" ({})", reason.name);
    for (const Consideration& one : reason.considerations) {
      if (one.text == "for") {
        lines.emplace_back("  its time is not up yet");
      } else if (lines.size() < most_order_lines) {
        lines.push_back("  " + consideration_text(one));
      }
    }
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string facts_text(std::span<const Fact> facts, const Namer& namer) {
  std::vector<std::string> lines;
  for (const Fact& fact : facts.first(std::min(facts.size(), most_order_lines)))
    lines.push_back(fmt::format("{}: {}", fact.name, fact_value_text(fact.value, namer)));
  if (facts.size() > lines.size()) lines.push_back(fmt::format("and {} more", facts.size() - lines.size()));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string fact_value_text(const Value& value, const Namer& namer) {
  return value.kind == ValueKind::Nothing
             ? "nothing"
             : value_text(value, {.name = value.kind == ValueKind::Text ? "text" : "", .spec = {}}, namer);
}

std::string event_fields_text(const Event& event, int first, const Namer& namer) {
  return std::visit([&](const auto& held) { return fields_text(held, namer, first, 0, ", "); }, event);
}

std::string target_text(const Target& target, const Namer& namer) { return value_text(target, {}, namer); }

std::string rounded_text(double value) { return fmt::to_string(std::round(value * 100) / 100 + 0.0); }

std::string thing_details(const World& world, const Target& thing) {
  return thing.visit([&]<class T>(const T& id) -> std::string {
    if constexpr (schema::IsId<T> && !std::same_as<T, AgentId>) {
      if (const auto def = world.definition(id)) return fields_text(*def, {}, 1, 0, "\n");
    }
    return "";
  });
}

std::string stacks_text(std::span<const Stack> stacks) {
  std::string text;
  for (const Stack& stack : stacks) {
    if (!text.empty()) text += ", ";
    text += stack.count == 1 ? stack.kind : fmt::format("{} x {}", stack.count, stack.kind);
  }
  return text.empty() ? "nothing" : text;
}

std::string spaced(std::string_view word) {
  std::string words(word);
  std::ranges::replace(words, '_', ' ');
  return words;
}

}  // namespace npc::io
