#include "schema/validate.hpp"

#include "schema/condition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace npc::schema {

std::string path_text(const FieldPath& path) {
  if (path.parent == nullptr) return std::string(path.name);
  const std::string before = path_text(*path.parent);
  if (path.name.empty()) return fmt::format("{}[{}]", before, path.index);
  if (path.is_type) return fmt::format("{}{}{}", before, before.empty() ? "" : ": ", path.name);
  return fmt::format("{}{}{}", before, path.parent->is_type ? "::" : ".", path.name);
}

void FieldChecker::check(const Point& point, const Spec& spec, const FieldPath& path) {
  if (spec.range.is_set()) return check_record(point, spec, path);
  if (base::is_in_world(point)) return;
  if (spec.role == Role::Direction) {
    valid_.direction(path_text(path), point);
  } else {
    valid_.position(path_text(path), point);
  }
}

void FieldChecker::check(const Target& target, const Spec& spec, const FieldPath& path) {
  if (!target) {
    if (spec.is_required && !awaits_subject_)
      refuse(path, fmt::format("is not set; give {}an id or a name", suits(Point{}, spec.aims) ? "a point, " : ""));
  } else if (!suits(target, spec.aims)) {
    constexpr std::array<std::string_view, 5> kinds{"", "a point", "an agent", "an item", "a door"};
    const auto first = static_cast<std::size_t>(std::countr_zero(spec.aims));
    const std::string_view wanted = first < kinds.size() ? kinds[first] : "a spot";
    refuse(path, fmt::format("is not {}; give one{}", wanted, (spec.aims & aim::name) != 0 ? ", or a name" : ""));
  } else if (const auto* point = target.get_if<Point>()) {
    check(*point, spec, path);
  } else if (const auto* name = target.get_if<std::string>();
             name != nullptr && spec.range.low != as::unchecked.range.low) {
    check(*name, as::name.required(), path);
  }
}

void FieldChecker::check(const Value& value, const Spec& /*spec*/, const FieldPath& path) {
  check_record(value, as::plain, path);
  const auto remade = []<class T>(const T& held) {
    if constexpr (std::same_as<T, std::monostate>) {
      return Value();
    } else {
      return Value(held);
    }
  };
  if (!valid_.failed() && value != visit_value(value, remade)) refuse(path, "holds something that its kind does not");
}

void FieldChecker::check_condition(std::string_view text, const FieldPath& path) {
  const Condition parsed(text);
  if (parsed.mistake.empty()) return;
  refuse(path, mistake_text(text, parsed.offset, parsed.mistake),
         parsed.is_past_limit ? ErrorCode::LimitExceeded : ErrorCode::InvalidArgument);
}

void FieldChecker::refuse(const FieldPath& path, std::string_view complaint, ErrorCode code) {
  valid_.fail(code, fmt::format("{} {}", path_text(path), complaint));
}

void FieldChecker::refuse_number(double value, const Range& range, const FieldPath& path) {
  if (range.low == as::unchecked.range.low || (!range.word.empty() && value == range.value)) return;
  refuse(path, fmt::format("is {:g}; it must be a number from {:g} to {:g}{}{}{}", value, range.low, range.high,
                           range.unit.empty() ? "" : " ", range.unit,
                           range.word.empty() ? "" : fmt::format(R"(, or {:g} for "{}")", range.value, range.word)));
}

void FieldChecker::refuse_size(std::size_t size, bool is_polygon, const Spec& spec, const FieldPath& path) {
  const std::string count = fmt::format("has {} {}", size, is_polygon ? "corners" : "entries");
  if (size > spec.most)
    return refuse(path, fmt::format("{}; the limit is {}", count, spec.most), ErrorCode::LimitExceeded);
  refuse(path, size == 0 ? "is empty; list at least one" : count + "; it must have none, or three or more");
}

void FieldChecker::refuse_bound(double value, std::string_view other, double least, const FieldPath& path) {
  refuse(path, fmt::format("is {:g}; it must be at least {}, which is {:g}", value, other, least));
}

void FieldChecker::refuse_neither(std::span<const std::string_view> names, const FieldPath& path) {
  refuse(path, names.size() == 2 ? fmt::format("has neither a {} nor a {}; give one", names[0], names[1])
                                 : fmt::format("has none of {}; give one", fmt::join(names, ", ")));
}

}  // namespace npc::schema
