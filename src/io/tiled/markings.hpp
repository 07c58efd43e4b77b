// The names and properties by which games mark walls.
#pragma once

#include "io/tiled/model.hpp"

#include <npc/io/map_file.hpp>

#include <map>
#include <set>
#include <span>
#include <string_view>

namespace npc::io::tiled {

/// How surely a name marks walls.
enum class Marking : std::uint8_t {
  Unmarked,
  Doubtful,  ///< Never a wall, but worth a warning: "wall shadows", "colision".
  Likely,    ///< A wall unless the map marks its walls in a firm way, since it may be only their picture: "walls".
  Firm,
};

struct Mark {
  Marking marking = Marking::Unmarked;
  std::string_view name{};  ///< The name, class or property that says so.
};

/// What a list of properties says of collision.
struct PropertyMark {
  /// Where several properties speak, the last of these wins.
  enum class Value : std::uint8_t { Absent, Blank, False, True };

  Value value = Value::Absent;
  Mark mark{};

  /// True and false overrule any mark that is inherited, and a blank only one of its own name.
  [[nodiscard]] bool hides(const Mark& inherited) const;
};

class Markings {
 public:
  Markings(const Model& model, const MapOptions& options);

  // By name and class.
  Mark of_layer(const Layer& layer);
  Mark of_object(const Object& object);
  /// By class and properties.
  Mark of_tile(const Tile& tile);
  /// Each list overrides those after it. They may be null.
  PropertyMark of_properties(std::span<const Element* const> lists);

  /// Whether a name in `MapOptions::collision` has matched anything so far.
  [[nodiscard]] bool has_met(std::string_view given) const { return given_names_met_.contains(given); }

 private:
  Mark match(std::string_view name, std::span<const std::string_view> usual);
  PropertyMark read_property(const Element& property);
  PropertyMark read_list(const Element& list);

  const MapOptions& options_;
  std::set<std::string_view> given_names_met_;
  std::map<const Element*, PropertyMark> lists_;  ///< A template's is asked for once for each of its objects.
  bool has_firm_tiles_ = false;                   ///< In any tileset, used or not.
};

}  // namespace npc::io::tiled
