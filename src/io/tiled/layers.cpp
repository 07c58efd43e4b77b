// Reads a map file: its grid, its layers and their cells.
#include "io/text.hpp"
#include "io/tiled/assets.hpp"
#include "io/tiled/passes.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <limits>

namespace npc::io::tiled {
namespace {

/// Far past the limit on coordinates at the smallest tile, and far short of overflow.
constexpr int farthest_cell = 100'000'000;

int int_in(const Fields& fields, std::string_view keyword, int least, int most, int fallback) {
  return static_cast<int>(fields.whole(keyword, least, most, fallback));
}

class LayerReader {
 public:
  LayerReader(const LevelSource& source, Model& model, Problems& problems)
      : source_(source), model_(model), problems_(problems), assets_(model, source.options.read_file, problems) {}

  void read() {
    const Element* root = assets_.open(source_.path, source_.bytes, "map");
    if (root == nullptr || !read_header(*root)) return;
    model_.tilesets = assets_.read_tilesets(*root);
    read_layers(*root, nullptr);
    if (decode_chunks() && is_infinite_) fit_bounds_to_tiles();
  }

 private:
  /// Cells are decoded last, once it is known that there are not too many.
  struct Encoded {
    Layer* layer = nullptr;
    const Element* data = nullptr;
    const Element* holder = nullptr;
    CellBox box{};
  };

  bool read_header(const Element& map) {
    const std::size_t errors = problems_.errors();
    const Fields fields(map, problems_);
    if (const Attribute* orientation = map.attribute("orientation")) {
      model_.grid.is_isometric = is_keyword(orientation->value, "isometric");
      if (!model_.grid.is_isometric && !is_keyword(orientation->value, "orthogonal")) {
        problems_.error(
            orientation->origin,
            fmt::format("the orientation is {}; only orthogonal and isometric maps load", excerpt(orientation->value)));
      }
    }
    is_infinite_ = is_true(map.value("infinite"));
    fields.require("tilewidth");
    fields.require("tileheight");
    if (!is_infinite_) {
      fields.require("width");
      fields.require("height");
    }
    model_.grid.cell = Pair(int_in(fields, "tilewidth", 1, farthest_cell, 1),  //
                            int_in(fields, "tileheight", 1, farthest_cell, 1));
    // An infinite map's own size is left over from when it was made.
    const int least = is_infinite_ ? 0 : 1;
    const int most = is_infinite_ ? farthest_cell : limits::map_side;
    model_.bounds = {0, 0, int_in(fields, "width", least, most, 0), int_in(fields, "height", least, most, 0)};
    return problems_.errors() == errors;
  }

  void read_layers(const Element& parent, const Layer* group) {
    for (const Element& element : parent.children) {
      if (problems_.is_full()) return;
      if (element.is("layer")) {
        find_chunks(element, add_layer(element, Layer::Type::Tiles, group));
      } else if (element.is("group")) {
        read_layers(element, &add_layer(element, Layer::Type::Group, group));
      } else if (element.is("objectgroup")) {
        Layer& layer = add_layer(element, Layer::Type::Objects, group);
        for (const Element& child : element.children) {
          if (child.is("object")) layer.objects.push_back(assets_.read_object(child, model_.tilesets));
        }
      } else if (element.is("imagelayer")) {
        add_layer(element, Layer::Type::Image, group);
      } else if (element.is("layers")) {
        problems_.warning(
            element.origin,
            fmt::format("a layer of type {} is left out; expected tilelayer, objectgroup, imagelayer or group",
                        excerpt(element.value("type"))));
      }
    }
  }

  Layer& add_layer(const Element& element, Layer::Type type, const Layer* group) {
    const Fields fields(element, problems_);
    Pair offset(fields.number("offsetx"), fields.number("offsety"));
    if (group != nullptr) offset += group->offset;
    Layer& layer = model_.layers.emplace_back(Layer{type, element.origin, fields.name("name"), fields.name("class"),
                                                    group, offset, element.child("properties")});
    layer.is_ignored = is_ignored(layer, source_);
    return layer;
  }

  void find_chunks(const Element& element, Layer& layer) {
    const Element* data = element.child("data");
    if (data == nullptr) return;
    if (data->child("chunk") == nullptr) {
      if (is_infinite_ && data->text.empty()) return;
      add_chunk(element, {&layer, data, data, {0, 0, model_.bounds.width, model_.bounds.height}});
    }
    for (const Element& chunk : data->children) {
      if (!chunk.is("chunk")) continue;
      const Fields fields(chunk, problems_);
      if (fields.require("width") && fields.require("height")) add_chunk(chunk, {&layer, data, &chunk});
    }
  }

  void add_chunk(const Element& sized, Encoded chunk) {
    const std::size_t errors = problems_.errors();
    const Fields fields(sized, problems_);
    chunk.box = {int_in(fields, "x", -farthest_cell, farthest_cell, 0),
                 int_in(fields, "y", -farthest_cell, farthest_cell, 0),
                 int_in(fields, "width", 0, limits::map_side, chunk.box.width),
                 int_in(fields, "height", 0, limits::map_side, chunk.box.height)};
    if (problems_.errors() == errors) encoded_.push_back(chunk);
  }

  bool decode_chunks() {
    std::size_t cells = 0;
    for (const Encoded& chunk : encoded_) {
      cells += chunk.box.count();
      if (cells <= most_cells) continue;
      problems_.error(chunk.layer->origin,
                      fmt::format("the layers up to here hold too many cells; the limit is {}", most_cells),
                      ErrorCode::LimitExceeded);
      return false;
    }
    for (const Encoded& chunk : encoded_) {
      if (problems_.is_full()) break;
      chunk.layer->chunks.push_back(
          {chunk.box, decode_cells(*chunk.data, *chunk.holder, chunk.box.count(), problems_)});
    }
    return !problems_.failed();
  }

  void fit_bounds_to_tiles() {
    glm::ivec2 low(std::numeric_limits<int>::max());
    glm::ivec2 high(std::numeric_limits<int>::min());
    for (const Layer& layer : model_.layers) {
      for (const Chunk& chunk : layer.chunks) {
        for (int i = 0; i < chunk.box.width * chunk.box.height; ++i) {
          if ((chunk.cells[static_cast<std::size_t>(i)] & id_bits) == 0) continue;
          const glm::ivec2 cell(chunk.box.x + i % chunk.box.width, chunk.box.y + i / chunk.box.width);
          low = glm::min(low, cell);
          high = glm::max(high, cell + 1);
        }
      }
    }
    CellBox& bounds = model_.bounds;
    if (low.x < high.x) bounds = {low.x, low.y, high.x - low.x, high.y - low.y};
    if (bounds.count() == 0) problems_.error(model_.origin, "this infinite map has no tiles and no size");
    if (bounds.width > limits::map_side || bounds.height > limits::map_side) {
      problems_.error(model_.origin,
                      fmt::format("the map spreads over {} x {} tiles; the limit is {} on each side", bounds.width,
                                  bounds.height, limits::map_side),
                      ErrorCode::LimitExceeded);
    }
  }

  const LevelSource& source_;
  Model& model_;
  Problems& problems_;
  Assets assets_;
  bool is_infinite_ = false;
  std::vector<Encoded> encoded_;
};

}  // namespace

void read_model(const LevelSource& source, Model& model, Problems& problems) {
  model.origin = Origin::of_file(source.path);
  LayerReader(source, model, problems).read();
}

}  // namespace npc::io::tiled
