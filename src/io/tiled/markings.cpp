#include "io/tiled/markings.hpp"

#include "io/scene/spelling.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <array>

namespace npc::io::tiled {
namespace {

constexpr std::array<std::string_view, 5> usual_layers{"collision", "collisions", "collidable", "obstacle",
                                                       "obstacles"};
constexpr std::string_view usual_layer_ending = "_blocking";
constexpr std::array<std::string_view, 2> usual_objects{"collision", "blocker"};
constexpr std::array<std::string_view, 2> usual_properties{"collides", "ge_collide"};
/// Properties that mark a wall by being false, and what messages and the collision option call that marking.
constexpr std::array<std::pair<std::string_view, std::string_view>, 2> floor_properties{
    {{"walkable", "not walkable"}, {"passable", "not passable"}}};

// The parts of names, which match in the plural too.
constexpr std::array<std::string_view, 12> wall_words{"wall",    "solid",    "blocked",    "blocking",
                                                      "blocker", "collide",  "collider",   "collision",
                                                      "barrier", "obstacle", "collidable", "impassable"};
/// An object of this name is as likely to frame the whole level.
constexpr std::array<std::string_view, 1> wall_words_of_layers{"border"};
constexpr std::array<std::string_view, 6> filler_words{"is", "layer", "level", "tile", "object", "map"};
constexpr std::array<std::string_view, 3> denying_words{"no", "non", "not"};

bool is_listed_word(std::string_view word, std::span<const std::string_view> words) {
  const std::string_view singular = word.substr(0, word.size() - (lower_case(word.back()) == 's' ? 1 : 0));
  return std::ranges::any_of(words,
                             [&](std::string_view one) { return is_keyword(word, one) || is_keyword(singular, one); });
}

/// Takes the next run of letters off the front. In camel case a capital starts a new one.
std::string_view take_letters(std::string_view& name) {
  const auto is_small = [](char byte) { return (byte >= 'a' && byte <= 'z') || (byte & 0x80) != 0; };
  const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  while (!name.empty() && !is_small(name.front()) && !is_capital(name.front())) name.remove_prefix(1);
  std::size_t size = 0;
  while (size < name.size() && is_capital(name[size])) ++size;
  while (size < name.size() && is_small(name[size])) ++size;
  const std::string_view word = name.substr(0, size);
  name.remove_prefix(size);
  return word;
}

/// Likely for "Walls", "isSolid" or "wall layer 2", and doubtful if there are other words.
Marking marking_by_words(std::string_view name, std::span<const std::string_view> more_wall_words) {
  bool has_wall_word = false;
  bool has_other_word = false;
  for (std::string_view word = take_letters(name); !word.empty(); word = take_letters(name)) {
    if (is_listed_word(word, denying_words)) return Marking::Unmarked;
    if (is_listed_word(word, wall_words) || is_listed_word(word, more_wall_words)) {
      has_wall_word = true;
    } else if (!is_listed_word(word, filler_words)) {
      has_other_word = true;
    }
  }
  if (!has_wall_word) return Marking::Unmarked;
  return has_other_word ? Marking::Doubtful : Marking::Likely;
}

/// "Collectable" and "no collision" are only a few slips away too, but are longer or start otherwise.
bool is_misspelt_marking(std::string_view name) {
  const std::string_view meant = Speller(name, usual_layers).best();
  return !meant.empty() && name.size() <= meant.size() && lower_case(name.front()) == meant.front();
}

Mark surer(Mark first, Mark second) { return second.marking > first.marking ? second : first; }

PropertyMark::Value truth_of(const Element& property) {
  const std::string_view text = trimmed(text_of_property(property));
  if (is_true(text)) return PropertyMark::Value::True;
  return is_keyword(text, "false") ? PropertyMark::Value::False : PropertyMark::Value::Blank;
}

}  // namespace

bool PropertyMark::hides(const Mark& inherited) const {
  return value == Value::Blank ? is_keyword(mark.name, inherited.name) : value != Value::Absent;
}

Markings::Markings(const Model& model, const MapOptions& options) : options_(options) {
  for (const Tileset& tileset : model.all_tilesets) {
    for (const auto& [id, tile] : tileset.tiles) {
      if (of_tile(tile).marking == Marking::Firm) has_firm_tiles_ = true;
    }
  }
  // Only the tiles that are in use count as met.
  given_names_met_.clear();
  lists_.clear();
}

Mark Markings::match(std::string_view name, std::span<const std::string_view> usual) {
  for (const std::string& given : options_.collision) {
    if (name.empty() || !is_keyword(name, given)) continue;
    given_names_met_.insert(given);
    return {Marking::Firm, given};
  }
  if (!options_.usual_collision) return {};
  for (const std::string_view one : usual) {
    if (is_keyword(name, one)) return {Marking::Firm, one};
  }
  return marking_by_words(name, {}) == Marking::Likely ? Mark{Marking::Likely, name} : Mark{};
}

Mark Markings::of_layer(const Layer& layer) {
  Mark mark;
  for (const std::string_view name : {layer.name, layer.class_name}) {
    mark = surer(mark, match(name, usual_layers));
    if (!options_.usual_collision) continue;
    const std::string_view ending = name.substr(name.size() - std::min(name.size(), usual_layer_ending.size()));
    mark = surer(
        mark,
        {is_keyword(ending, usual_layer_ending) ? Marking::Firm : marking_by_words(name, wall_words_of_layers), name});
    if (is_misspelt_marking(name)) mark = surer(mark, {Marking::Doubtful, name});
  }
  return mark;
}

Mark Markings::of_object(const Object& object) {
  const Mark mark = surer(match(object.class_name, usual_objects), match(object.name, usual_objects));
  const bool is_suspect = options_.usual_collision && is_misspelt_marking(object.class_name);
  return is_suspect ? surer(mark, {Marking::Doubtful, object.class_name}) : mark;
}

Mark Markings::of_tile(const Tile& tile) {
  Mark mark = match(tile.class_name, {});
  const PropertyMark said = of_properties(std::array{tile.properties, tile.old_properties});
  if (said.value == PropertyMark::Value::True) mark = surer(said.mark, mark);
  // A game that has `collides` on some tiles means something else by `solid` on others.
  if (mark.marking == Marking::Likely && has_firm_tiles_) mark.marking = Marking::Doubtful;
  return mark;
}

PropertyMark Markings::read_property(const Element& property) {
  using enum PropertyMark::Value;
  const std::string_view name = trimmed(property.value("name")).substr(0, longest_name);
  const PropertyMark said{truth_of(property), match(name, usual_properties)};
  if (said.mark.marking != Marking::Unmarked) return said;
  for (const auto& [word, opposite] : floor_properties) {
    if (!is_keyword(name, word)) continue;
    const Mark usual = options_.usual_collision ? Mark{Marking::Likely, opposite} : Mark{};
    const PropertyMark::Value flipped = said.value == True ? False : True;
    return {said.value == Blank ? Blank : flipped, surer(usual, match(opposite, {}))};
  }
  return said;
}

PropertyMark Markings::read_list(const Element& list) {
  PropertyMark said;
  for (const Element& property : list.children) {
    PropertyMark one = read_property(property);
    if (const Element* members = property.child("properties")) {
      // As in physics.collides. A likely name may mean anything inside a game's own class.
      one = read_list(*members);
      if (one.mark.marking != Marking::Firm) continue;
    }
    if (one.mark.marking == Marking::Unmarked) continue;
    if (std::pair(one.value, one.mark.marking) > std::pair(said.value, said.mark.marking)) said = one;
  }
  return said;
}

PropertyMark Markings::of_properties(std::span<const Element* const> lists) {
  PropertyMark blank;
  for (const Element* list : lists) {
    if (list == nullptr) continue;
    const auto [entry, is_new] = lists_.try_emplace(list);
    if (is_new) entry->second = read_list(*list);
    const PropertyMark& said = entry->second;
    if (said.value == PropertyMark::Value::Absent || blank.hides(said.mark)) continue;
    if (said.value != PropertyMark::Value::Blank) return said;
    blank = said;
  }
  return blank;
}

}  // namespace npc::io::tiled
