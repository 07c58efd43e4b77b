// What the parts of the scene reader share.
#pragma once

#include "io/scene/directory.hpp"
#include "io/scene/document.hpp"
#include "io/scene/problems.hpp"

#include <npc/geometry.hpp>
#include <npc/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

/// The numbers that a key takes.
struct Range {
  double low = 0;
  double high = 0;
  std::string_view unit{};
  std::string_view word{};  ///< If given, it stands for `value`, which is allowed too.
  double value = 0;

  [[nodiscard]] constexpr Range or_word(std::string_view other, double meaning = -1) const {
    return {low, high, unit, other, meaning};
  }
};

namespace ranges {
inline constexpr Range coordinate{-limits::coordinate, limits::coordinate, "metres"};
inline constexpr Range metres{0, 10.0 * limits::coordinate, "metres"};
inline constexpr Range seconds{0, limits::seconds, "seconds"};
inline constexpr Range count{1, limits::stack};
inline constexpr Range any_bits{0, 18446744073709551615.0};
}  // namespace ranges

/// A key that a table takes. The JSON Schema is tested against these.
struct Key {
  std::string_view name{};
  std::string_view form{};  ///< "number", "whole", "boolean", "word", or the name of one of the schema's definitions.
  Range range{};
  std::span<const std::string_view> words{};
};
using KeyCatalogue = std::map<std::string, std::vector<Key>>;

/// Words that a scene makes up, and that the game may use too. So an unknown one is only suspect if it is near another.
enum class Vocabulary : std::uint8_t { Tag, ItemKind, ZoneName, EventName, Terrain };

/// A route or a routine.
struct NamedOrder {
  const Node* node = nullptr;
  bool is_route = false;
  bool is_shared = false;  ///< A map file gave the name to several.
};
using NamedOrders = std::map<std::string, NamedOrder, std::less<>>;

struct Reader {
  Problems& problems;
  const Directory& directory;
  const NamedOrders& named_orders;
  Origin scene_file{};
  Up up = Up::Z;
  float tile_size = 1;
  int steps_per_second = 60;
  KeyCatalogue* catalogue = nullptr;  ///< If set, it is told the keys of each sort of table that is read.

  /// A fault has hidden some names, so an unknown one may be no mistake.
  bool has_lost_names = false;
  /// Values and names that were passed over, since their fault had been reported.
  std::size_t passed_over = 0;
  std::size_t pieces = 0;
  std::map<Vocabulary, std::set<std::string, std::less<>>> defined_words{};
  std::map<std::pair<Vocabulary, std::string>, Origin> used_words{};

  /// If this has not grown, what was read meanwhile is whole.
  [[nodiscard]] std::size_t faults() const { return problems.errors() + passed_over; }
  [[nodiscard]] bool has_stopped() const;
  /// Counts towards `scene_limits::pieces`. False once reading has stopped.
  bool spend(std::size_t more, const Origin& origin);
  /// Reports a limit that was passed, and reads no more.
  void stop(const Origin& origin, std::string complaint);
  /// Games put properties of their own on a map's objects, and give many one name.
  [[nodiscard]] bool is_from_map(const Node& node) const { return node.origin.file != scene_file.file; }

  /// Reports that `node`, the value of `what`, is not what it should be.
  void expected(const Node& node, std::string_view what, std::string_view wanted);
  /// Reports why the world refused something.
  void refused(const Origin& origin, const Error& error);
  void taken_name(const Origin& origin, std::string_view name, const Origin& first);
  /// Null if it has reported, or passed over, a fault.
  const Named* look_up(const Node& name, Sorts sorts);

  void define(Vocabulary vocabulary, std::string_view word) { defined_words[vocabulary].emplace(word); }
  void use(Vocabulary vocabulary, const std::string& word, const Origin& origin);
  void warn_of_misspelt_words();
};

}  // namespace npc::io
