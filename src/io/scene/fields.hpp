// Reads one table. The keys that are asked for are the keys that it takes, so each is written down once: in the table
// of its struct if it has one, and otherwise in the call that reads it.
#pragma once

#include "base/no_destructor.hpp"
#include "io/scene/read_facts.hpp"
#include "io/scene/read_map.hpp"
#include "io/scene/values.hpp"
#include "schema/definitions.hpp"

#include <limits>

namespace npc::io {

/// Each `read` leaves its value alone if the key is absent or bad, and gives the key's node, or null.
class Fields {
 public:
  /// `name` is what messages and the JSON Schema call the table.
  Fields(Reader& reader, const Node& table, std::string name);

  [[nodiscard]] Reader& reader() const { return reader_; }

  /// For the caller to read.
  const Node* take(const Key& key);

  template <class T>
  const Node* read(std::string_view key, T& value, Spec spec = {}) {
    bound_by_type<T>(spec);
    const auto with = [&](std::string_view form, auto read_value, const auto&... more) {
      return this->read_with({key, form, spec}, value, read_value, more...);
    };
    if constexpr (std::same_as<T, bool>) {
      return with("boolean", read_boolean);
    } else if constexpr (std::integral<T>) {
      return with("whole", read_whole, spec.range);
    } else if constexpr (std::floating_point<T>) {
      return spec.role == Role::TimeOfDay ? with("time", read_time) : with("number", read_number, spec.range);
    } else if constexpr (std::is_enum_v<T>) {
      return read_with({key, "word", spec, words_of<T>()}, value, read_word, words_of<T>());
    } else if constexpr (schema::Text<T>) {
      return read_string(key, value, spec);
    } else if constexpr (std::same_as<T, Point>) {
      return spec.role == Role::Direction ? with("direction", read_direction) : with("where", read_point);
    } else if constexpr (std::same_as<T, Target>) {
      return with((spec.aims & schema::aim::point) != 0 ? "where" : "name", read_target, spec);
    } else if constexpr (std::same_as<T, std::vector<Fact>>) {
      const Node* node = take({key, "facts", spec});
      if (node != nullptr) read_facts(reader_, *node, value);
      return node;
    } else if constexpr (std::same_as<T, Value>) {
      return with("value", read_fact_value);
    } else if constexpr (std::same_as<T, std::vector<Weekday>>) {
      return read_with({key, "days", spec, words_of<Weekday>()}, value, read_days);
    } else if constexpr (std::same_as<T, Polygon>) {
      return with("area", [](auto&... where) { return read_area(where...).value_or(Region{}).outline; });
    } else if constexpr (std::same_as<T, std::vector<std::string>>) {
      return with("names", read_names);
    } else if constexpr (std::same_as<T, std::vector<Stack>>) {
      return with("stacks", read_stacks);
    } else if constexpr (std::same_as<T, std::vector<TerrainRule>>) {
      return with("terrain_rules", read_terrain_rules, value);
    } else if constexpr (schema::Record<T>) {
      static const base::NoDestructor<std::string> kept(schema::snake_case(schema::table<T>.name));
      const std::string& name = *kept;
      const Node* node = take({key, name, spec});
      if (node != nullptr) Fields(reader_, *node, name).read_record(value).finish();
      return node;
    } else {
      return read_numbers(key, value, spec);
    }
  }

  /// Reads the fields that have not been asked for or left out. `special(info, member)` reads the types that it takes.
  template <schema::Record T, class Special = std::nullptr_t>
  Fields& read_record(T& record, const Special& special = nullptr) {
    std::pair<std::string_view, double> before;
    schema::for_each_field(record, [&]<class Member>(const schema::FieldInfo& info, Member& member) {
      if (has_asked_for(info.name)) return;
      if constexpr (std::invocable<Special, const schema::FieldInfo&, Member&>) {
        special(info, member);
      } else {
        this->read(info.name, member, info.spec);
      }
      if constexpr (std::is_floating_point_v<Member>) {
        if (info.spec.is_upper_bound)
          member = static_cast<Member>(at_least(info.name, member, before.first, before.second));
        before = {info.name, member};
      }
      // An order may get a field from its text or from a route, so it is checked once it is whole.
      if (info.spec.is_required && !std::convertible_to<T, Order>) require({info.name});
    });
    return *this;
  }

  /// The struct has this field, but the table has no such key.
  void leave_out(std::string_view key) { left_out_.push_back(key); }

  // `finish` checks these rules.

  /// At least one of the keys is given, whenever the key `when` is.
  void require(const KeyNames& keys, std::string_view when = {}) {
    keys_.rules.push_back({KeyRule::AtLeastOne, keys, when});
  }
  void allow_one_of(const KeyNames& keys) { keys_.rules.push_back({KeyRule::AtMostOne, keys}); }
  void require_one_of(const KeyNames& keys, std::string_view when = {}) {
    require(keys, when);
    allow_one_of(keys);
  }
  /// The key has no use without one of the others.
  void goes_with(std::string_view key, const KeyNames& others) {
    keys_.rules.push_back({KeyRule::GoesWith, others, key});
  }

  /// Reports broken rules, and the keys that nobody asked for. True if the table was sound.
  bool finish();
  /// Whether an unknown key held a table or a list.
  [[nodiscard]] bool has_unknown_table() const { return has_unknown_table_; }
  /// After `finish`: the properties of a map's object that are none of the table's keys.
  [[nodiscard]] std::span<const Node* const> games_keys() const { return games_keys_; }
  /// After `finish`: whether the keys that say what and where a thing is were sound, so that it can be put in a world.
  [[nodiscard]] bool is_placeable() const { return is_placeable_; }

 private:
  /// A number with no range of its own has to fit its type.
  template <class T>
  static void bound_by_type(Spec& spec) {
    if constexpr (std::is_arithmetic_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (!spec.range.is_set())
        spec.range = {static_cast<double>(Limits::lowest()), static_cast<double>(Limits::max())};
    }
  }

  template <schema::Text T>
  const Node* read_string(std::string_view key, T& value, const Spec& spec) {
    if (spec.role == Role::Condition) return read_with({key, "condition", spec}, value, read_condition);
    if (spec.role != Role::Plain || spec.is_required) return read_with({key, "name", spec}, value, read_name);
    return read_with({key, "text", spec}, value, read_text);
  }

  template <class T, class Read, class... More>
  const Node* read_with(const Key& key, T& value, Read read_value, const More&... more) {
    const Node* node = take(key);
    if (node == nullptr) return nullptr;
    if (std::optional found = read_value(reader_, *node, key.name, more...)) {
      value = static_cast<T>(std::move(*found));
      if constexpr (schema::Text<T> || schema::List<T>) {
        schema::for_each<std::string>(
            value, [&](const std::string& word, const Spec& spec) { note_word(spec.role, word, *node); }, key.spec);
      }
    } else if (key.spec.is_required || std::same_as<T, Point>) {
      is_placeable_ = false;
    }
    return node;
  }

  const Node* read_numbers(std::string_view key, std::span<float> value, const Spec& spec);
  void note_word(Role role, const std::string& word, const Node& node);
  [[nodiscard]] bool has_asked_for(std::string_view key) const;
  double at_least(std::string_view key, double value, std::string_view lower_key, double lower);
  /// Gives the keys that seem to have been meant.
  KeyNames report_unknown_keys();
  void check_rule(const KeyRule& rule, const KeyNames& meant);

  Reader& reader_;
  const Node& table_;
  std::string name_;
  std::size_t faults_before_;
  TableKeys keys_;
  KeyNames left_out_;
  std::vector<const Node*> games_keys_;
  bool has_unknown_table_ = false;
  bool is_placeable_ = true;
};

}  // namespace npc::io
