// `to_string`: a value much as C++ would spell it, without the fields that have their defaults.
#include "base/validate.hpp"
#include "schema/definitions.hpp"
#include "schema/events.hpp"

#include <npc/text.hpp>

#include <fmt/format.h>

namespace npc {
namespace {

void add_to(std::string& list, const std::string& element) { list.append(list.empty() ? "" : ", ").append(element); }

template <class T>
std::string text_of(const T& value) {
  using schema::table;
  if constexpr (std::is_enum_v<T>) {
    const auto index = static_cast<std::size_t>(value);
    return index < table<T>.names.size() ? std::string(table<T>.names[index])
                                         : fmt::format("{}({})", table<T>.name, index);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (schema::IsId<T>) {
    return to_string(value);
  } else if constexpr (schema::Text<T>) {
    return fmt::format(R"("{}")", value);
  } else if constexpr (std::same_as<T, std::monostate>) {
    return "nothing";
  } else if constexpr (std::same_as<T, Value>) {
    return schema::visit_value(value, [](const auto& held) { return text_of(held); });
  } else if constexpr (std::same_as<T, Target>) {
    return value.visit([](const auto& held) { return text_of(held); });
  } else if constexpr (std::same_as<T, Point> || std::same_as<T, Vec2> || std::same_as<T, Vec3>) {
    return base::describe(value);
  } else if constexpr (schema::Variant<T>) {
    return std::visit([](const auto& held) { return text_of(held); }, value);
  } else if constexpr (schema::List<T>) {
    std::string elements;
    for (const auto& element : value) add_to(elements, text_of(element));
    return '[' + elements + ']';
  } else {
    const T defaults{};
    std::string fields;
    schema::for_each_field(value, [&](const auto& field, const auto& member) {
      const std::string text = text_of(member);
      if (text != text_of(defaults.*field.member)) add_to(fields, fmt::format(".{} = {}", field.name, text));
    });
    return fmt::format("{}{{{}}}", table<T>.name, fields);
  }
}

}  // namespace

std::string detail::id_text(std::string_view kind, std::uint64_t value) {
  return fmt::format("{}({:#x})", kind, value);
}

std::string to_string(Behaviour value) { return text_of(value); }
std::string to_string(DoorState value) { return text_of(value); }
std::string to_string(ErrorCode value) { return text_of(value); }
std::string to_string(Failure value) { return text_of(value); }
std::string to_string(Gait value) { return text_of(value); }
std::string to_string(IfBlocked value) { return text_of(value); }
std::string to_string(LinkKind value) { return text_of(value); }
std::string to_string(Movement value) { return text_of(value); }
std::string to_string(OnFailure value) { return text_of(value); }
std::string to_string(Outcome value) { return text_of(value); }
std::string to_string(PatrolMode value) { return text_of(value); }
std::string to_string(ScreenY value) { return text_of(value); }
std::string to_string(SpriteDirection value) { return text_of(value); }
std::string to_string(TileKind value) { return text_of(value); }
std::string to_string(Trigger value) { return text_of(value); }
std::string to_string(Up value) { return text_of(value); }
std::string to_string(WaitReason value) { return text_of(value); }
std::string to_string(WalkState value) { return text_of(value); }
std::string to_string(WanderStyle value) { return text_of(value); }
std::string to_string(const Point& value) { return text_of(value); }
std::string to_string(const Target& value) { return text_of(value); }
std::string to_string(const TileIndex& value) { return text_of(value); }
std::string to_string(const Order& value) { return text_of(value); }
std::string to_string(const Event& value) { return text_of(value); }
std::string to_string(const Reaction& value) { return text_of(value); }
std::string to_string(const Stack& value) { return text_of(value); }
std::string to_string(const Waiting& value) { return text_of(value); }
std::string to_string(const AgentDef& value) { return text_of(value); }
std::string to_string(const DoorDef& value) { return text_of(value); }
std::string to_string(const ItemDef& value) { return text_of(value); }
std::string to_string(const LinkDef& value) { return text_of(value); }
std::string to_string(const ObstacleDef& value) { return text_of(value); }
std::string to_string(const ZoneDef& value) { return text_of(value); }
std::string to_string(ChooseBy value) { return text_of(value); }
std::string to_string(Relation value) { return text_of(value); }
std::string to_string(Repeat value) { return text_of(value); }
std::string to_string(ValueKind value) { return text_of(value); }
std::string to_string(Weekday value) { return text_of(value); }
std::string to_string(const Clock& value) { return text_of(value); }
std::string to_string(const Fact& value) { return text_of(value); }
std::string to_string(const SpotDef& value) { return text_of(value); }
std::string detail::value_text(const Value& value) { return text_of(value); }

std::string to_string(const Reason& value) {
  std::string text = value.cause.empty() ? "" : value.cause + ": ";
  text += schema::snake_case(to_string(value.behaviour));
  if (value.index >= 0) text += fmt::format(" {}", value.index + 1);
  if (!value.name.empty()) text += ' ' + text_of(value.name);
  std::string_view before = " [";
  for (const auto& [index, words, worth] : value.considerations) {
    text += fmt::format("{}{}{} = {}", std::exchange(before, "; "), index < 0 ? "" : fmt::format("{}: ", index + 1),
                        words, worth.kind == ValueKind::Number ? fmt::format("{:.4g}", worth.number) : text_of(worth));
  }
  return value.considerations.empty() ? text : text + ']';
}

}  // namespace npc
