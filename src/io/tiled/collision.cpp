// Finds what a map marks as collision, in any of the ways that games do.
#include "io/text.hpp"
#include "io/tiled/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace npc::io::tiled {
namespace {

constexpr std::array<std::string_view, 5> usual_layers{"collision", "collisions", "collidable", "obstacle",
                                                       "obstacles"};
constexpr std::string_view usual_layer_ending = "_blocking";
constexpr std::array<std::string_view, 2> usual_objects{"collision", "blocker"};
constexpr std::array<std::string_view, 2> usual_properties{"collides", "ge_collide"};

/// Grid Engine's ge_collide_down and the like, and the usual spelling elsewhere.
bool is_one_way(std::string_view property) {
  constexpr std::string_view start = "ge_collide_";
  return is_keyword(property.substr(0, start.size()), start) || same_keyword(property, "one_way");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class CollisionFinder {
 public:
  CollisionFinder(const Model& model, const LevelSource& source, Walls& walls, Problems& problems)
      : model_(model), source_(source), options_(source.options), walls_(walls), problems_(problems) {}

  void find() {
    for (const Layer& layer : model_.layers) {
      const bool is_marked = is_marked_layer(layer);
      std::size_t count = 0;
      for (const Chunk& chunk : layer.chunks) count += add_chunk(layer, chunk, is_marked);
      for (const Object& object : layer.objects) count += add_object(layer, object, is_marked) ? 1 : 0;
      if (!is_marked || count == 0) continue;
      const std::string_view noun = layer.type == Layer::Type::Tiles ? "tile" : "object";
      note(layer.origin, fmt::format("{} on the layer {}", counted(count, noun), excerpt(layer.name)));
    }
    report();
  }

 private:
  /// What a tile's class and properties say, and how often it has been met.
  struct Marks {
    std::string_view solid{};  ///< The name that makes it a wall.
    std::string_view one_way{};
    std::size_t uses = 0;
  };

  /// A tile with its flips, ready to be put in any cell.
  struct Stamp {
    Marks* marks = nullptr;
    std::vector<Outline> shapes{};
    bool fills_cell = false;  ///< One of the shapes is the whole cell, and is left out of them.
  };

  /// The usual or given name that this is, or nothing.
  std::string_view match(std::string_view name, std::span<const std::string_view> usual) {
    for (const std::string& given : options_.collision) {
      if (name.empty() || !is_keyword(name, given)) continue;
      given_names_met_.insert(given);
      return given;
    }
    for (const std::string_view one : usual) {
      if (options_.usual_collision && is_keyword(name, one)) return one;
    }
    return {};
  }

  bool is_marked_layer(const Layer& layer) {
    bool is_marked = layer.group != nullptr && marked_layers_.contains(layer.group);
    for (const std::string_view name : {layer.name, layer.class_name}) {
      const std::string_view ending = name.substr(name.size() - std::min(name.size(), usual_layer_ending.size()));
      if (!match(name, usual_layers).empty()) is_marked = true;
      if (options_.usual_collision && is_keyword(ending, usual_layer_ending)) is_marked = true;
    }
    if (is_marked) marked_layers_.insert(&layer);
    return is_marked;
  }

  Marks& marks_of(const Tile* tile) {
    const auto [entry, is_new] = marks_.try_emplace(tile);
    Marks& marks = entry->second;
    if (!is_new || tile == nullptr) return marks;
    marks.solid = match(tile->class_name, {});
    if (tile->properties == nullptr) return marks;
    for (const Element& property : tile->properties->children) {
      if (!is_true(property.value("value"))) continue;
      const std::string_view name = trimmed(property.value("name"));
      if (const std::string_view solid = match(name, usual_properties); !solid.empty()) {
        marks.solid = solid;
      } else if (is_one_way(name)) {
        marks.one_way = name;
      }
    }
    return marks;
  }

  const Stamp& stamp_of(Gid gid) {
    if (const auto known = stamps_.find(gid); known != stamps_.end()) return known->second;
    const TileUse use = look_up(model_.tilesets, gid);
    // A map may hold millions of different tiles that nothing is said about.
    if (use.tile == nullptr) return plain_stamp_;
    Stamp& stamp = stamps_[gid];
    stamp.marks = &marks_of(use.tile);
    for (const Object& shape : use.tile->shapes) {
      Outline outline = shape_on_cell(model_.grid, use, shape);
      stamped_corners_ += outline.corners.size() + 1;
      if (stamped_corners_ > limits::map_corners) {
        problems_.error(shape.origin,
                        fmt::format("the tiles' shapes have too many corners; the limit is {}", limits::map_corners),
                        ErrorCode::LimitExceeded);
        break;
      }
      if (is_whole_cell(outline)) {
        stamp.fills_cell = true;
      } else if (outline.corners.size() > 1) {
        stamp.shapes.push_back(std::move(outline));
      }
    }
    return stamp;
  }

  /// Gives the number of tiles in it.
  std::size_t add_chunk(const Layer& layer, const Chunk& chunk, bool is_marked) {
    const Pair start = ground_of(model_.grid, layer.offset) + Pair(chunk.box.x, chunk.box.y);
    const auto width = static_cast<std::size_t>(chunk.box.width);
    std::size_t tiles = 0;
    Gid last = 0;
    const Stamp* stamp = &plain_stamp_;
    for (std::size_t i = 0; i < chunk.cells.size() && !walls_.is_full(); ++i) {
      if ((chunk.cells[i] & id_bits) == 0) continue;
      if (chunk.cells[i] != last) {
        last = chunk.cells[i];
        if (stamped_corners_ > limits::map_corners) break;
        stamp = &stamp_of(last);
      }
      ++tiles;
      const std::size_t row = i / width;
      add_tile(*stamp, start + Pair(i % width, row), is_marked);
    }
    return tiles;
  }

  void add_tile(const Stamp& stamp, Pair cell, bool is_marked) {
    ++stamp.marks->uses;
    const bool uses_shapes = (stamp.fills_cell || !stamp.shapes.empty()) && (is_marked || options_.usual_collision);
    if (!stamp.marks->solid.empty() || (uses_shapes ? stamp.fills_cell : is_marked)) walls_.add_square(cell);
    if (!uses_shapes) return;
    if (!is_marked) ++shaped_tiles_;
    for (const Outline& shape : stamp.shapes) walls_.add(shape, cell);
  }

  /// True if the object made a wall.
  bool add_object(const Layer& layer, const Object& object, bool is_marked) {
    if (walls_.is_full() || claim_on(object, source_).role != Role::Unclaimed) return false;
    std::string_view name = match(object.class_name, usual_objects);
    if (const std::string_view own = match(object.name, usual_objects); name.empty()) name = own;
    const bool is_wall = is_marked || !name.empty();
    Marks& marks = marks_of(object.use.tile);
    ++marks.uses;

    bool made_wall = false;
    const auto add = [&](const Outline& outline) {
      walls_.add(outline);
      made_wall = made_wall || outline.corners.size() > 1;
    };
    if (object.shape == Shape::Tile && object.use.tile != nullptr && (is_wall || options_.usual_collision)) {
      for (const Object& shape : object.use.tile->shapes) {
        if (!walls_.is_full()) add(shape_on_object(model_.grid, layer, object, shape));
      }
      if (made_wall && !is_wall) ++shaped_tiles_;
    }
    if (!marks.solid.empty() || (is_wall && !made_wall)) add(outline_of(model_.grid, layer, object));
    if (made_wall && !is_marked && !name.empty()) ++objects_by_name_[name];
    return made_wall;
  }

  void note(const Origin& origin, std::string_view what) {
    problems_.note(origin, fmt::format("walls from {}", what));
    has_found_any_ = true;
  }

  void report() {
    std::map<std::string_view, std::size_t> solid;
    std::map<std::string_view, std::size_t> one_way;
    for (const auto& [tile, marks] : marks_) {
      if (!marks.solid.empty()) solid[marks.solid] += marks.uses;
      if (!marks.one_way.empty()) one_way[marks.one_way] += marks.uses;
    }
    const Origin& file = model_.origin;
    for (const auto& [name, count] : objects_by_name_) {
      note(file, fmt::format("{} whose class or name is {}", counted(count, "object"), excerpt(name)));
    }
    for (const auto& [name, count] : solid)
      note(file, fmt::format("{} marked {}", counted(count, "tile"), excerpt(name)));
    if (shaped_tiles_ > 0) note(file, fmt::format("the collision shapes of {}", counted(shaped_tiles_, "tile")));
    for (const auto& [name, count] : one_way) {
      problems_.warning(file, fmt::format("one-way tiles are not supported, so {} has no effect on {}", excerpt(name),
                                          counted(count, "tile")));
    }
    for (const std::string& given : options_.collision) {
      if (given_names_met_.contains(given)) continue;
      problems_.warning(file, fmt::format("the collision option names {}, but no layer, object or tile in use has that "
                                          "name, class or property. {}",
                                          excerpt(given), list_layers()));
    }
    if (!has_found_any_) {
      problems_.warning(file, fmt::format("nothing is marked as collision, so the whole map is floor; call a layer "
                                          "Collision, or name one with the collision option. {}",
                                          list_layers()));
    }
  }

  [[nodiscard]] std::string list_layers() const {
    constexpr std::size_t most_listed = 50;
    if (model_.layers.empty()) return "There are no tile or object layers";
    std::vector<std::string> names;
    for (const Layer& layer : model_.layers) {
      if (names.size() < most_listed) names.push_back(excerpt(layer.name));
    }
    if (model_.layers.size() > most_listed) names.push_back(fmt::format("{} more", model_.layers.size() - most_listed));
    return fmt::format("The layers are {}", fmt::join(names, ", "));
  }

  const Model& model_;
  const LevelSource& source_;
  const MapOptions& options_;
  Walls& walls_;
  Problems& problems_;

  std::set<const Layer*> marked_layers_;
  std::map<const Tile*, Marks> marks_;
  std::map<Gid, Stamp> stamps_;
  Stamp plain_stamp_{&marks_of(nullptr)};
  std::size_t stamped_corners_ = 0;

  std::set<std::string_view> given_names_met_;
  std::map<std::string_view, std::size_t> objects_by_name_;
  std::size_t shaped_tiles_ = 0;
  bool has_found_any_ = false;
};

}  // namespace

void find_collision(const Model& model, const LevelSource& source, Walls& walls, Problems& problems) {
  CollisionFinder(model, source, walls, problems).find();
}

}  // namespace npc::io::tiled
