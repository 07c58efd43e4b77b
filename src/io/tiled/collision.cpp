// Finds what a map marks as collision, in any of the ways that games do.
#include "io/text.hpp"
#include "io/tiled/markings.hpp"
#include "io/tiled/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace npc::io::tiled {
namespace {

constexpr std::size_t most_names_listed = 50;

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string joined(std::vector<std::string> names) {
  if (const std::size_t count = names.size(); count > most_names_listed) {
    names.resize(most_names_listed);
    names.push_back(fmt::format("{} more", count - most_names_listed));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Points and text block nothing.
bool has_length(const Object& object) {
  if (object.shape == Shape::Polygon || object.shape == Shape::Polyline) return object.points->size() > 1;
  if (object.shape == Shape::Point || object.shape == Shape::Text) return false;
  return object.shape == Shape::Tile || object.size != Pair(0, 0);
}

class CollisionFinder {
 public:
  /// Markings that are at least as sure as `least` make walls.
  CollisionFinder(const Model& model, const LevelSource& source, Marking least, Problems& problems)
      : model_(model),
        source_(source),
        options_(source.options),
        least_(least),
        problems_(problems),
        walls_(model.bounds, source.options),
        markings_(model, source.options) {
    for (const Layer& layer : model_.layers) {
      if (!layer.is_ignored) add_layer(layer);
    }
  }

  /// Whether it passed over likely walls, though nothing but tiles' shapes marks any.
  [[nodiscard]] bool wants_likely_walls() const { return has_left_likely_ && !has_marked_walls_; }

  Walls finish() && {
    report_walls();
    report_left_out();
    return std::move(walls_);
  }

 private:
  using Counts = std::map<std::string_view, std::size_t>;

  struct LayerUse {
    Mark mark{};
    std::size_t walls = 0;  ///< Its tiles and objects that block.
    std::size_t open = 0;   ///< Those that do not, but would on a collision layer.
  };

  /// What a tile's class and properties say, and how often it has been met.
  struct Marks {
    Mark solid{};
    OneWayMarks one_way{};
    std::size_t uses = 0;
    std::size_t open_uses = 0;  ///< Those in which it blocks nothing.
  };

  /// A tile with its flips, ready to be put in any cell.
  struct Stamp {
    Marks* marks = nullptr;
    std::vector<Outline> shapes{};
    Sides closed{};
    bool fills_cell = false;  ///< One of the shapes is the whole cell, and is left out of them.
  };

  /// For a mark on something that is in the map.
  bool makes_wall(const Mark& mark) {
    if (mark.marking >= Marking::Likely) (mark.marking >= least_ ? has_marked_walls_ : has_left_likely_) = true;
    return mark.marking >= least_;
  }

  /// Its own property beats its name, and those its group's.
  Mark mark_of(const Layer& layer) {
    const Mark by_name = markings_.of_layer(layer);
    const PropertyMark said = markings_.of_properties(std::array{layer.properties});
    if (said.value == PropertyMark::Value::True) return {Marking::Firm, said.mark.name};
    // To name a layer in the options is to overrule the file.
    if (said.value == PropertyMark::Value::False && !markings_.has_met(by_name.name)) return {};
    const Mark by_group = layer.group != nullptr ? layers_[layer.group].mark : Mark{};
    return by_group.marking > by_name.marking ? by_group : by_name;
  }

  void add_layer(const Layer& layer) {
    LayerUse& use = layers_[&layer];
    use.mark = mark_of(layer);
    for (const Chunk& chunk : layer.chunks) add_chunk(layer, chunk, use);
    for (const Object& object : layer.objects) {
      if (!walls_.is_full() && claim_on(layer, object, source_).role == Role::Unclaimed) add_object(layer, object, use);
    }
  }

  Marks& marks_of(const Tile* tile) {
    const auto [entry, is_new] = marks_.try_emplace(tile);
    if (is_new && tile != nullptr) entry->second = {markings_.of_tile(*tile), one_way_marks(*tile)};
    return entry->second;
  }

  const Stamp& stamp_of(Gid gid) {
    if (const auto known = stamps_.find(gid); known != stamps_.end()) return known->second;
    const TileUse use = look_up(model_.tilesets, gid);
    // A map may hold millions of different tiles that nothing is said about.
    if (use.tile == nullptr) return plain_stamp_;
    Stamp& stamp = stamps_[gid];
    stamp.marks = &marks_of(use.tile);
    stamp.closed = flipped(stamp.marks->one_way.closed, gid, model_.grid);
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

  void add_chunk(const Layer& layer, const Chunk& chunk, LayerUse& use) {
    const Pair start = ground_of(model_.grid, layer.offset) + Pair(chunk.box.x, chunk.box.y);
    const auto width = static_cast<std::size_t>(chunk.box.width);
    Gid last = 0;
    const Stamp* stamp = &plain_stamp_;
    for (std::size_t i = 0; i < chunk.cells.size() && !walls_.is_full(); ++i) {
      if ((chunk.cells[i] & id_bits) == 0) continue;
      if (chunk.cells[i] != last) {
        last = chunk.cells[i];
        if (stamped_corners_ > limits::map_corners) break;
        stamp = &stamp_of(last);
      }
      const std::size_t row = i / width;
      ++(add_tile(*stamp, start + Pair(i % width, row), makes_wall(use.mark)) ? use.walls : use.open);
    }
  }

  /// True if the tile made a wall.
  bool add_tile(const Stamp& stamp, Pair cell, bool is_marked) {
    ++stamp.marks->uses;
    if (stamp.closed.any())
      walls_.close_sides(std::array{cell, cell + Pair(1, 0), cell + 1.0, cell + Pair(0, 1)}, stamp.closed);
    const bool is_solid = makes_wall(stamp.marks->solid);
    const bool uses_shapes = (stamp.fills_cell || !stamp.shapes.empty()) && (is_marked || options_.usual_collision);
    if (is_solid || (uses_shapes ? stamp.fills_cell : is_marked)) walls_.add_square(cell);
    if (!uses_shapes) {
      if (!is_solid && !is_marked) ++stamp.marks->open_uses;
      return is_solid || is_marked;
    }
    if (!is_marked) ++shaped_tiles_;
    for (const Outline& shape : stamp.shapes) walls_.add(shape, cell);
    return true;
  }

  /// True if it is more than a point.
  bool add_outline(const Outline& outline) {
    walls_.add(outline);
    return outline.corners.size() > 1;
  }

  /// True if any of them made a wall.
  bool add_tile_shapes(const Layer& layer, const Object& object) {
    if (object.shape != Shape::Tile || object.use.tile == nullptr) return false;
    bool made_wall = false;
    for (const Object& shape : object.use.tile->shapes) {
      if (!walls_.is_full() && add_outline(shape_on_object(model_.grid, layer, object, shape))) made_wall = true;
    }
    return made_wall;
  }

  void add_object(const Layer& layer, const Object& object, LayerUse& use) {
    const Mark by_name = markings_.of_object(object);
    const PropertyMark said = markings_.of_properties(own_properties(object));
    const std::string_view label = object.class_name.empty() ? object.name : object.class_name;
    if (said.value == PropertyMark::Value::False) {
      ++objects_left_out_[label];
      return;
    }
    const bool has_extent = has_length(object);
    const bool is_on_marked_layer = has_extent && makes_wall(use.mark);
    const bool is_named = has_extent && makes_wall(by_name);
    const bool is_wall = is_on_marked_layer || is_named;

    Marks& marks = marks_of(said.hides(marks_of(object.use.tile).solid) ? nullptr : object.use.tile);
    ++marks.uses;
    if (marks.one_way.closed.any() && object.shape == Shape::Tile)
      walls_.close_sides(outline_of(model_.grid, layer, object).corners, marks.one_way.closed);
    const bool says_solid = has_extent && said.value == PropertyMark::Value::True;
    const bool is_solid = makes_wall(says_solid ? Mark{Marking::Firm} : marks.solid);
    const bool has_shapes = (is_wall || options_.usual_collision) && add_tile_shapes(layer, object);
    if (is_solid || (is_wall && !has_shapes)) add_outline(outline_of(model_.grid, layer, object));

    if (has_shapes && !is_wall) ++shaped_tiles_;
    if (says_solid) ++objects_by_property_[said.mark.name];
    if (is_named && !is_on_marked_layer) ++objects_by_name_[by_name.name];
    if (is_solid || is_wall || has_shapes || marks.one_way.closed.any()) {
      ++use.walls;
      return;
    }
    ++objects_left_out_[label];
    if (!has_extent) return;
    ++use.open;
    ++marks.open_uses;
    if (by_name.marking != Marking::Unmarked) ++open_objects_by_name_[by_name.name];
  }

  void note(const Origin& origin, std::string_view what) { problems_.note(origin, fmt::format("walls from {}", what)); }

  static std::string_view noun_for(const Layer& layer) { return layer.type == Layer::Type::Tiles ? "tile" : "object"; }

  void report_walls() {
    const Origin& file = model_.origin;
    for (const Layer& layer : model_.layers) {
      const LayerUse& use = layers_[&layer];
      if (use.mark.marking < least_ || use.walls == 0) continue;
      note(layer.origin, fmt::format("{} on the layer {}", counted(use.walls, noun_for(layer)), excerpt(layer.name)));
    }
    for (const auto& [name, count] : objects_by_name_) {
      note(file, fmt::format("{} whose class or name is {}", counted(count, "object"), excerpt(name)));
    }
    for (const auto& [name, count] : objects_by_property_) {
      note(file, fmt::format("{} marked {}", counted(count, "object"), excerpt(name)));
    }
    Counts solid;
    for (const auto& [tile, marks] : marks_) {
      if (marks.solid.marking >= least_) solid[marks.solid.name] += marks.uses;
    }
    for (const auto& [name, count] : solid) {
      note(file, fmt::format("{} marked {}", counted(count, "tile"), excerpt(name)));
    }
    if (walls_.one_way_count() > 0)
      problems_.note(file, fmt::format("{} from tiles' properties", counted(walls_.one_way_count(), "one-way edge")));
    if (shaped_tiles_ > 0) note(file, fmt::format("the collision shapes of {}", counted(shaped_tiles_, "tile")));

    for (const std::string& given : options_.collision) {
      if (markings_.has_met(given)) continue;
      problems_.warning(file, fmt::format("the collision option names {}, but no layer, object or tile in use has that "
                                          "name, class or property. {}",
                                          excerpt(given), list_layers()));
    }
    if (!has_marked_walls_ && shaped_tiles_ == 0 && walls_.one_way_count() == 0) {
      problems_.warning(file, fmt::format("nothing is marked as collision, so the whole map is floor; call a layer "
                                          "Collision, or name one with the collision option. {}",
                                          list_layers()));
    }
  }

  void report_open_layers() {
    for (const Layer& layer : model_.layers) {
      const LayerUse& use = layers_[&layer];
      if (use.mark.marking == Marking::Unmarked) continue;
      if (layer.type == Layer::Type::Image && use.mark.marking >= Marking::Likely) {
        problems_.warning(layer.origin,
                          fmt::format("the layer {} makes no walls, since images are not read", excerpt(layer.name)));
      } else if (use.open > 0) {
        problems_.warning(layer.origin,
                          fmt::format("the layer {} looks like walls, but has {} left as floor; name {} in the "
                                      "collision option, or ignore it",
                                      excerpt(layer.name), counted(use.open, noun_for(layer)), excerpt(use.mark.name)));
      }
    }
  }

  void report_left_out() {
    report_open_layers();
    Counts open_tiles;
    Counts unclear;
    for (const auto& [tile, marks] : marks_) {
      if (marks.solid.marking != Marking::Unmarked && marks.open_uses > 0)
        open_tiles[marks.solid.name] += marks.open_uses;
      if (!marks.one_way.unclear.empty()) unclear[marks.one_way.unclear] += marks.uses;
    }
    const Origin& file = model_.origin;
    const auto warn_of = [&](const Counts& counts, std::string_view noun) {
      for (const auto& [name, count] : counts) {
        problems_.warning(
            file,
            fmt::format(
                "{} looks like a wall's mark, but has no effect on {}; name it in the collision option if it is one",
                excerpt(name), counted(count, noun)));
      }
    };
    warn_of(open_tiles, "tile");
    warn_of(open_objects_by_name_, "object");
    for (const auto& [name, count] : unclear) {
      problems_.warning(file,
                        fmt::format("{} names no side, so it has no effect on {}; make one_way a string that says "
                                    "which way to cross: up, down, left or right",
                                    excerpt(name), counted(count, "tile")));
    }
    std::vector<std::string> left_out;
    for (const auto& [label, count] : objects_left_out_) {
      left_out.push_back(fmt::format("{} {}", count, label.empty() ? "unnamed" : excerpt(label)));
    }
    if (left_out.empty()) return;
    problems_.note(file, "objects that are neither walls nor part of the scene: " + joined(std::move(left_out)));
  }

  [[nodiscard]] std::string list_layers() const {
    std::vector<std::string> names;
    for (const Layer& layer : model_.layers) {
      if (layer.type != Layer::Type::Image) names.push_back(excerpt(layer.name));
    }
    return names.empty() ? "There are no tile or object layers" : "The layers are " + joined(std::move(names));
  }

  const Model& model_;
  const LevelSource& source_;
  const MapOptions& options_;
  Marking least_;
  Problems& problems_;
  Walls walls_;
  Markings markings_;

  std::map<const Layer*, LayerUse> layers_;
  std::map<const Tile*, Marks> marks_;
  std::map<Gid, Stamp> stamps_;
  Stamp plain_stamp_{&marks_of(nullptr)};
  std::size_t stamped_corners_ = 0;

  Counts objects_by_name_;
  Counts objects_by_property_;
  Counts open_objects_by_name_;
  Counts objects_left_out_;  ///< By class, or failing that by name.
  std::size_t shaped_tiles_ = 0;
  bool has_marked_walls_ = false;  ///< By anything but tiles' shapes.
  bool has_left_likely_ = false;
};

}  // namespace

Walls find_collision(const Model& model, const LevelSource& source, Problems& problems) {
  if (CollisionFinder firm(model, source, Marking::Firm, problems); !firm.wants_likely_walls()) {
    return std::move(firm).finish();
  }
  return CollisionFinder(model, source, Marking::Likely, problems).finish();
}

}  // namespace npc::io::tiled
