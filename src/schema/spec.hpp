// What a field may hold, and what it means.
#pragma once

#include <npc/limits.hpp>

#include <cstdint>
#include <limits>
#include <string_view>

namespace npc::schema {

struct Range {
  double low = 0;
  double high = -1;  ///< By default below `low`, which leaves the range to the field's type.
  std::string_view unit{};
  std::string_view word{};  ///< If given, files may write it for `value`, which is allowed too.
  double value = 0;

  [[nodiscard]] constexpr bool is_set() const { return low <= high; }
};

/// What a text or a point stands for, where its type does not say.
enum class Role : std::uint8_t {
  Plain,
  Direction,
  Name,
  Tag,
  ItemKind,
  EventName,
  Terrain,
  Condition,
  TimeOfDay,
  Fact,
  SpotName
};

/// What a `Target` may be, a bit for each alternative.
namespace aim {
inline constexpr unsigned point = 1U << 1U;
inline constexpr unsigned agent = 1U << 2U;
inline constexpr unsigned item = 1U << 3U;
inline constexpr unsigned door = 1U << 4U;
inline constexpr unsigned name = 1U << 8U;
inline constexpr unsigned spot = 1U << 9U;
inline constexpr unsigned anything = 0x3feU;
}  // namespace aim

/// For a list, `range` and `role` are those of its elements.
struct Spec {
  Range range{};
  Role role = Role::Plain;
  unsigned aims = aim::anything;
  std::size_t most = SIZE_MAX;  ///< Elements of a list.
  std::uint8_t format = 1;      ///< The version of the snapshot or map format that brought the field.
  bool is_required = false;     ///< A text, list or target may not be empty, and a scene has to give the key.
  bool is_alternative = false;  ///< At least one of the record's fields that say so has to be set.
  bool is_main = false;         ///< It is what the words after the verb give, in an order written as text.
  bool takes_subject = false;   ///< In a reaction, this target may be left for the event's subject to fill.
  bool takes_groups = false;    ///< This target may be a tag, a faction or a relation, to choose among several.
  bool keeps_name = false;      ///< The order looks this target's name up itself.
  bool awaits_subject = false;  ///< This is the order of a reaction.
  bool is_upper_bound = false;  ///< It is no less than the field before it.
  bool is_duration = false;     ///< The order lasts just this many seconds, if they are not negative.
  bool is_part_of_id = false;   ///< So hashes leave it out.
  bool names_the_map = true;    ///< Of a map's field: it counts for the hash by which snapshots know their map.

  template <class T>
  [[nodiscard]] constexpr Spec with(T Spec::*member, T value) const {
    Spec changed = *this;
    changed.*member = value;
    return changed;
  }
  [[nodiscard]] constexpr Spec or_word(std::string_view word, double value = -1) const {
    return with(&Spec::range, Range{range.low, range.high, range.unit, word, value});
  }
  [[nodiscard]] constexpr Spec up_to(std::size_t count) const { return with(&Spec::most, count); }
  [[nodiscard]] constexpr Spec since(std::uint8_t version) const { return with(&Spec::format, version); }
  [[nodiscard]] constexpr Spec required() const { return with(&Spec::is_required, true); }
  [[nodiscard]] constexpr Spec alternative() const { return with(&Spec::is_alternative, true); }
  [[nodiscard]] constexpr Spec main() const { return with(&Spec::is_main, true); }
  [[nodiscard]] constexpr Spec or_subject() const { return with(&Spec::takes_subject, true); }
  [[nodiscard]] constexpr Spec or_group() const { return with(&Spec::takes_groups, true); }
  [[nodiscard]] constexpr Spec upper_bound() const { return with(&Spec::is_upper_bound, true); }
};

namespace as {
constexpr Spec between(double low, double high, std::string_view unit = {}) { return {.range = {low, high, unit}}; }

inline constexpr Spec plain{};
/// Not even NaN is refused.
inline constexpr Spec unchecked =
    between(-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity());
inline constexpr Spec finite = between(-std::numeric_limits<float>::max(), std::numeric_limits<float>::max());
inline constexpr Spec amount = between(0, 1e15);
inline constexpr Spec coordinate = between(-limits::coordinate, limits::coordinate, "metres");
/// Longer than the diagonal of the largest map.
inline constexpr Spec metres = between(0, 10.0 * limits::coordinate, "metres");
inline constexpr Spec seconds = between(0, limits::seconds, "seconds");
inline constexpr Spec duration = seconds.with(&Spec::is_duration, true);
inline constexpr Spec body_radius = between(0, limits::radius, "metres");
inline constexpr Spec speed = between(0, limits::speed, "metres per second");
inline constexpr Spec item_count = between(1, limits::stack);
inline constexpr Spec direction{.role = Role::Direction};
inline constexpr Spec name{.role = Role::Name};
inline constexpr Spec tag{.role = Role::Tag};
inline constexpr Spec item_kind{.role = Role::ItemKind};
inline constexpr Spec condition{.role = Role::Condition};
inline constexpr Spec hours = between(0, 24, "hours").with(&Spec::role, Role::TimeOfDay);
inline constexpr Spec fact_number = between(-limits::number, limits::number);
/// What an order is about: one of those kinds of thing, or its name.
constexpr Spec target(unsigned aims) { return Spec{.aims = aims | aim::name}.required().or_subject().main(); }
}  // namespace as

// An id is the world's tag (16 bits), a generation (26) and a slot (22), from the top down.

inline constexpr unsigned slot_bits = 22;
inline constexpr unsigned tag_shift = 48;
inline constexpr std::uint64_t slot_mask = (1U << slot_bits) - 1;
inline constexpr std::uint32_t last_generation = (1U << (tag_shift - slot_bits)) - 1;

}  // namespace npc::schema
