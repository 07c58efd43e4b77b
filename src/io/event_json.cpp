#include "base/float_mode.hpp"
#include "base/no_destructor.hpp"
#include "io/json.hpp"
#include "io/words.hpp"

#include <npc/io/event_json.hpp>

#include <fmt/format.h>

namespace npc::io {
namespace {

template <class T>
Json json_of(const T& value, const Namer& namer) {
  if constexpr (std::is_enum_v<T>) {
    return word_of(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return json_number(value);
  } else if constexpr (schema::IsId<T>) {
    if (!value) return nullptr;
    const base::StandardFloatMode round_call;
    const std::string name = namer ? namer(value) : "";
    return name.empty() ? fmt::format("{:#x}", value.value) : name;
  } else if constexpr (std::same_as<T, std::monostate>) {
    return nullptr;
  } else if constexpr (std::same_as<T, Value>) {
    return schema::visit_value(value, [&](const auto& held) { return json_of(held, namer); });
  } else if constexpr (std::same_as<T, Target>) {
    return value.visit([&](const auto& held) { return json_of(held, namer); });
  } else if constexpr (std::convertible_to<T, Point>) {
    const Point point = value;
    Json numbers = Json::array({json_number(point.x), json_number(point.y)});
    if (point.has_height) numbers.push_back(json_number(point.z));
    return numbers;
  } else if constexpr (schema::List<T>) {
    Json list = Json::array();
    for (const auto& element : value) list.push_back(json_of(element, namer));
    return list;
  } else if constexpr (schema::Record<T>) {
    Json fields = Json::object();
    schema::for_each_field(value, [&](const schema::FieldInfo& info, const auto& member) {
      fields[std::string(info.name)] = json_of(member, namer);
    });
    return fields;
  } else {
    return value;
  }
}

}  // namespace

std::string_view event_name(const Event& event) {
  return std::visit(
      []<class E>(const E& /*held*/) -> std::string_view {
        static const base::NoDestructor<std::string> name(schema::snake_case(schema::table<E>.name));
        return *name;
      },
      event);
}

std::string to_json(const Event& event, const Namer& namer) { return to_json({}, event, namer); }

std::string to_json(std::string_view map, const Event& event, const Namer& namer) {
  const base::StandardFloatMode float_mode;
  // A key keeps the place at which it was first added.
  Json line{{"step", 0}, {"event", event_name(event)}};
  if (!map.empty()) line["map"] = map;
  line.update(std::visit([&](const auto& held) { return json_of(held, namer); }, event));
  const Json user_data = line["user_data"];
  line.erase("user_data");
  line["user_data"] = user_data;
  return json_text(line);
}

}  // namespace npc::io
