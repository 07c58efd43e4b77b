// What the parts of the scene reader share.
#pragma once

#include "io/scene/directory.hpp"
#include "io/scene/problems.hpp"
#include "io/text.hpp"
#include "io/words.hpp"

#include <fmt/format.h>

#include <set>

namespace npc::io {

namespace as = schema::as;
using schema::Range;
using schema::Role;
using schema::Spec;

/// A key that a table takes.
struct Key {
  std::string_view name{};
  std::string_view form{};  ///< What sort of value it takes, in the words of the JSON Schema's generator.
  Spec spec{};
  Words words{};
};

using KeyNames = std::vector<std::string_view>;

struct KeyRule {
  enum Type : std::uint8_t { AtLeastOne, AtMostOne, GoesWith } type = AtLeastOne;
  KeyNames keys{};
  std::string_view when{};  ///< If given, the rule holds only where this key is.
};

struct TableKeys {
  std::vector<Key> keys{};
  std::vector<KeyRule> rules{};
};
/// The JSON Schema is generated from this.
using KeyCatalogue = std::map<std::string, TableKeys>;

/// A route or a routine.
struct NamedOrder {
  const Node* node = nullptr;
  bool is_route = false;
  bool is_shared = false;  ///< A map file gave the name to several.
};
using NamedOrders = std::map<std::string, NamedOrder, std::less<>>;

/// A fact or a name that a condition reads, or a fact or something on another map that an order aims at.
struct Mention {
  enum class As : std::uint8_t { Fact, Name, Target, Elsewhere };
  As as = As::Fact;
  std::string word{};
  Origin origin{};
};

using WordsByRole = std::map<Role, std::set<std::string, std::less<>>>;

struct OtherMaps;

struct Reader {
  Problems& problems;
  const Directory& directory;
  const NamedOrders& named_orders;
  Origin scene_file{};
  Up up = Up::Z;
  float tile_size = 1;
  int steps_per_second = 60;
  KeyCatalogue* catalogue = nullptr;  ///< If set, it is told the keys of each table that is read.
  const OtherMaps* realm = nullptr;   ///< Null for a lone scene.
  std::string map{};                  ///< Its name in the realm.

  /// There is no file that would list every tag, so any word may be one.
  bool takes_any_tag = false;
  /// A fault has hidden some names, so an unknown one may be no mistake.
  bool has_lost_names = false;
  /// Values and names that were passed over, since their fault had been reported.
  std::size_t passed_over = 0;
  std::size_t pieces = 0;
  bool is_checking = false;                        ///< It also warns of what can never be reached.
  std::vector<Mention> mentions{};                 ///< Since the caller last took them.
  std::set<std::string, std::less<>> facts_set{};  ///< By orders.
  WordsByRole defined_words{};
  std::map<std::pair<Role, std::string>, Origin> used_words{};

  /// If this has not grown, what was read meanwhile is whole.
  [[nodiscard]] std::size_t faults() const { return problems.errors() + passed_over; }
  [[nodiscard]] bool has_stopped() const;
  /// Counts towards `scene_limits::pieces`. False once reading has stopped.
  bool spend(std::size_t more, const Origin& origin);
  /// Reports a limit that was passed, and reads no more.
  void stop(const Origin& origin, std::string_view what, std::size_t limit);
  /// Games put properties of their own on a map's objects, and give many one name.
  [[nodiscard]] bool is_from_map(const Node& node) const { return node.origin.file != scene_file.file; }

  // These report a problem. Those that give `nullopt` do so for the caller to return.

  template <class... T>
  std::nullopt_t fail(const Origin& origin, fmt::format_string<T...> pattern, T&&... values) {
    return problems.error(origin, fmt::format(pattern, std::forward<T>(values)...));
  }
  template <class... T>
  void warn(const Origin& origin, fmt::format_string<T...> pattern, T&&... values) {
    problems.warning(origin, fmt::format(pattern, std::forward<T>(values)...));
  }
  /// `node`, the value of `what`, is not what it should be.
  std::nullopt_t expected(const Node& node, std::string_view what, std::string_view wanted);
  /// The world refused something.
  void refused(const Origin& origin, const Error& error);
  /// What to add to a complaint about a number from a map file, where a word is wanted. Otherwise empty.
  [[nodiscard]] std::string_view advice_on_enum(const Node& node) const;
  void taken_name(const Origin& origin, std::string_view name, const Origin& first);

  /// Null if it has reported, or passed over, a fault.
  const Thing* look_up(const Node& name, const ThingTypes& types);

  // Tags, kinds of item and the like are made up by the scene, and the game may use more. So an unknown one is only
  // suspect if it is near another. `Role::Name` stands for the names of zones here.

  void define(Role role, std::string_view word) { defined_words[role].emplace(word); }
  [[nodiscard]] bool is_defined(Role role, std::string_view word) const {
    const auto words = defined_words.find(role);
    return words != defined_words.end() && words->second.contains(word);
  }
  void use(Role role, const std::string& word, const Origin& origin);
  void warn_of_misspelt_words();
};

}  // namespace npc::io
