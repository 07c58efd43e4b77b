// Checks a value against its table. What depends on the world, such as whether an id is live, is the caller's to check.
#pragma once

#include "base/rare.hpp"
#include "base/validate.hpp"
#include "schema/orders.hpp"

namespace npc::schema {

/// The way from the root to a value. It becomes text only for a complaint: `Patrol::waypoints[1].wait`.
struct FieldPath {
  const FieldPath* parent = nullptr;
  std::string_view name{};  ///< Of a field or a type. Empty for an element of a list.
  std::size_t index = 0;
  bool is_type = false;
};

std::string path_text(const FieldPath& path);

/// The range of numbers whose field gives none. A type such as a vector may narrow it for its own.
template <class T>
inline constexpr Range usual_range{};
template <>
inline constexpr Range usual_range<Point> = as::coordinate.range;
template <>
inline constexpr Range usual_range<Vec2> = as::coordinate.range;

class FieldChecker {
 public:
  explicit FieldChecker(base::Validator& valid) : valid_(valid) {}

  template <class T>
  void check(const T& value, const Spec& spec, const FieldPath& path) {
    if constexpr (requires { table<T>.names; }) {
      check_number(static_cast<int>(value), {0, table<T>.names.size() - 1, "(an enumerator)"}, path);
    } else if constexpr (std::is_enum_v<T>) {
      check_number(static_cast<int>(value), spec.range, path);
    } else if constexpr (std::is_floating_point_v<T>) {
      // Products of a few ordinary numbers stay finite.
      static constexpr Range ordinary{-1e15, 1e15};
      check_number(value, spec.range.is_set() ? spec.range : ordinary, path);
    } else if constexpr (std::is_integral_v<T>) {
      if (spec.range.is_set()) check_number(static_cast<double>(value), spec.range, path);
    } else if constexpr (Text<T>) {
      if (value.empty() && spec.is_required) refuse(path, "is empty; it must be a name");
      if (spec.role == Role::Condition && !value.empty()) check_condition(value, path);
    } else if constexpr (Optional<T>) {
      if (value) check(*value, spec, path);
    } else if constexpr (Variant<T>) {
      check_variant(value, spec, path);
    } else if constexpr (List<T>) {
      check_list(value, spec, path);
    } else if constexpr (Record<T>) {
      const FieldPath inside{&path, table<T>.name, 0, true};
      const bool is_named = std::is_aggregate_v<T> && !usual_range<T>.is_set();
      check_record(value, spec.range.is_set() || !usual_range<T>.is_set() ? spec : Spec{usual_range<T>},
                   is_named ? inside : path);
    } else if constexpr (!IsId<T>) {
      value.check(*this, path);
    }
  }
  void check(const Point& point, const Spec& spec, const FieldPath& path);
  void check(Vec2 point, const Spec& spec, const FieldPath& path) { check(Point(point), spec, path); }
  template <class T>
  void check(const base::Rare<T>& rare, const Spec& spec, const FieldPath& path) {
    check(*rare, spec, path);
  }
  void check(const Target& target, const Spec& spec, const FieldPath& path);
  void check(const Value& value, const Spec& spec, const FieldPath& path);
  void check(const Order& order, const Spec& spec, const FieldPath& path);

 private:
  /// A float is compared as a float, or 0.05F would be above a range that ends at 0.05.
  template <class T>
  void check_number(T value, const Range& range, const FieldPath& path) {
    if (value >= static_cast<T>(range.low) && value <= static_cast<T>(range.high)) [[likely]] {
      return;
    }
    refuse_number(value, range, path);
  }

  template <class T>
  void check_variant(const T& value, const Spec& spec, const FieldPath& path) {
    if (depth_ > limits::routine_depth) {
      valid_.no_more_than("routines inside each other", depth_, limits::routine_depth);
      return;
    }
    const bool awaited = std::exchange(awaits_subject_, awaits_subject_ || spec.awaits_subject);
    ++depth_;
    std::visit([&](const auto& held) { this->check(held, Spec{spec.range}, path); }, value);
    --depth_;
    awaits_subject_ = awaited;
  }

  template <class T>
  void check_list(const T& list, const Spec& spec, const FieldPath& path) {
    const std::size_t size = list.size();
    if (size > spec.most || (size == 0 && spec.is_required) || (std::same_as<T, Polygon> && size > 0 && size < 3))
      return refuse_size(size, std::same_as<T, Polygon>, spec, path);
    const Spec each{.range = spec.range, .is_required = spec.role != Role::Plain};
    FieldPath place{&path};
    for (auto element = list.begin(); element != list.end() && !valid_.failed(); ++element, ++place.index)
      check(*element, each, place);
  }

  /// Checks the fields of one record, each by itself and against those before it.
  struct RecordCheck {
    FieldChecker& checker;
    const Spec& outer;
    const FieldPath& path;
    std::string_view name_before{};
    double value_before = 0;
    std::array<std::string_view, 5> alternatives{};
    std::size_t alternative_count = 0;
    bool has_alternative = false;

    template <class T>
    void operator()(const FieldInfo& info, const T& member) {
      const FieldPath place{&path, info.name};
      if (std::is_integral_v<T> || info.spec.range.is_set() || !outer.range.is_set()) {
        checker.check(member, info.spec, place);
      } else {
        checker.check(member, std::is_floating_point_v<T> ? outer : info.spec.with(&Spec::range, outer.range), place);
      }
      if constexpr (std::is_floating_point_v<T>) {
        if (info.spec.is_upper_bound && member < value_before)
          checker.refuse_bound(member, name_before, value_before, place);
        name_before = info.name;
        value_before = member;
      }
      if (!info.spec.is_alternative) return;
      alternatives.at(alternative_count++) = info.name;
      has_alternative = has_alternative || is_set(member) || (checker.awaits_subject_ && info.spec.takes_subject);
    }
  };

  template <class T>
  void check_record(const T& value, const Spec& outer, const FieldPath& path) {
    RecordCheck fields{*this, outer, path};
    for_each_field(value, fields);
    if (fields.alternative_count > 0 && !fields.has_alternative)
      refuse_neither(std::span(fields.alternatives).first(fields.alternative_count), path);
  }

  void check_condition(std::string_view text, const FieldPath& path);
  void refuse(const FieldPath& path, std::string_view complaint, ErrorCode code = ErrorCode::InvalidArgument);
  void refuse_number(double value, const Range& range, const FieldPath& path);
  void refuse_size(std::size_t size, bool is_polygon, const Spec& spec, const FieldPath& path);
  void refuse_bound(double value, std::string_view other, double least, const FieldPath& path);
  void refuse_neither(std::span<const std::string_view> names, const FieldPath& path);

  base::Validator& valid_;
  std::size_t depth_ = 0;
  bool awaits_subject_ = false;
};

/// Returns whether all is well so far.
template <class T>
bool validate(const T& value, const Spec& spec, std::string_view name, base::Validator& valid) {
  FieldChecker(valid).check(value, spec, {.name = name});
  return !valid.failed();
}

template <Record T>
bool validate(const T& value, base::Validator& valid) {
  return validate(value, as::plain, "", valid);
}

/// For a call that sets one field of a definition.
template <class Owner, class T>
bool validate_field(T Owner::*member, const T& value, base::Validator& valid) {
  table<Owner>.for_each([&](const auto& entry) {
    if constexpr (std::same_as<decltype(entry.member), T Owner::*>) {
      if (entry.member == member) validate(value, entry.spec, entry.name, valid);
    }
  });
  return !valid.failed();
}

}  // namespace npc::schema
