#include "io/tiled/placement.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace npc::io::tiled {
namespace {

Pair screen_of(const Grid& grid, Pair pixel) {
  if (!grid.is_isometric) return pixel;
  const Pair cells = pixel / grid.cell.y;
  return Pair(cells.x - cells.y, cells.x + cells.y) * grid.cell / 2.0;
}

Pair turned(Pair offset, double degrees) {
  if (degrees == 0) return offset;
  const double angle = std::fmod(degrees, 360) * std::numbers::pi / 180;
  const double sine = std::sin(angle);
  const double cosine = std::cos(angle);
  return {offset.x * cosine - offset.y * sine, offset.x * sine + offset.y * cosine};
}

/// The box from (0, 0) to `size` with its corners rounded: an ellipse or a capsule.
std::vector<Pair> rounded_box(Pair size, Pair radii, double pixels_per_cell) {
  // The sides stay within 1% of a cell of the curve, up to a radius of 32 cells.
  const double radius = std::max(std::abs(radii.x), std::abs(radii.y)) / pixels_per_cell;
  const int steps = static_cast<int>(std::clamp(std::ceil(5.6 * std::sqrt(radius)), 4.0, 32.0));
  // Corners lie a little outside the curve and the sides' middles a little inside, so that the area is right.
  const double step = std::numbers::pi / 2 / steps;
  const double swell = std::sqrt(step / std::sin(step));
  std::vector<Pair> corners;
  for (int i = 0; i < 4 * steps; ++i) {
    const Pair out = turned({1, 0}, (i + 0.5) * 90 / steps);
    const Pair centre(out.x > 0 ? size.x - radii.x : radii.x, out.y > 0 ? size.y - radii.y : radii.y);
    corners.push_back(centre + out * radii * swell);
  }
  return corners;
}

/// In map pixels from the object's position, before it is turned.
Outline own_outline(const Object& object, double pixels_per_cell) {
  const Pair size = object.size;
  if (object.shape == Shape::Text) return {};
  if (object.shape == Shape::Polygon) return {*object.points, object.points->size() > 2};
  if (object.shape == Shape::Polyline) return {*object.points, false};
  if (object.shape == Shape::Point || size == Pair(0, 0)) return {{{0, 0}}, false};
  if (size.x == 0 || size.y == 0) return {{{0, 0}, size}, false};
  if (object.shape == Shape::Ellipse) return {rounded_box(size, size / 2.0, pixels_per_cell), true};
  if (object.shape == Shape::Capsule) {
    return {rounded_box(size, Pair(std::min(size.x, size.y) / 2), pixels_per_cell), true};
  }
  return {{{0, 0}, {size.x, 0}, size, {0, size.y}}, true};
}

Outline screen_outline(const Grid& grid, const Object& object, double pixels_per_cell) {
  Outline outline = own_outline(object, pixels_per_cell);
  for (Pair& corner : outline.corners) {
    corner = screen_of(grid, object.position) + turned(screen_of(grid, corner), object.rotation);
  }
  return outline;
}

/// Of the tile's image, in pixels.
Pair image_size(const Grid& grid, const TileUse& use) {
  if (use.tileset == nullptr) return grid.cell;
  return glm::max(use.tile != nullptr ? use.tile->size : use.tileset->tile_size, Pair(1, 1));
}

/// A tile's image, drawn into a box on the screen.
struct Drawing {
  TileUse use;
  Pair image;
  Pair top_left;
  Pair size;

  [[nodiscard]] Pair place(Pair pixel) const {
    Pair scale = size / image;
    if (use.tileset != nullptr && use.tileset->keeps_aspect) scale = Pair(std::min(scale.x, scale.y));
    Pair middle = top_left + size / 2.0 + (use.tileset != nullptr ? use.tileset->offset * scale : Pair(0, 0));
    Pair arm = (pixel - image / 2.0) * scale;
    if ((use.gid & flipped_diagonally) != 0) {
      // The box's sides swap too, and its bottom left corner stays where it was.
      arm = {arm.y, arm.x};
      middle += (size.y - size.x) / 2;
    }
    if ((use.gid & flipped_across) != 0) arm.x = -arm.x;
    if ((use.gid & flipped_down) != 0) arm.y = -arm.y;
    return middle + arm;
  }
};

/// From the object's position, before it is turned.
Drawing drawing_of(const Grid& grid, const Object& object) {
  const Pair image = image_size(grid, object.use);
  const Pair size(object.size.x != 0 ? object.size.x : image.x, object.size.y != 0 ? object.size.y : image.y);
  const Tileset* tileset = object.use.tileset;
  const Pair anchor = tileset != nullptr && tileset->anchor ? *tileset->anchor : Pair(grid.is_isometric ? 0.5 : 0, 1);
  return {object.use, image, -anchor * size, size};
}

Outline drawn_shape(const Grid& grid, const Drawing& drawing, const Object& shape) {
  const Grid& shape_grid = drawing.use.tileset->shape_grid;
  Outline outline = screen_outline(shape_grid, shape, grid.cell.y);
  // An isometric tileset's shapes are measured from the top of a diamond at the foot of the image.
  const Pair start =
      shape_grid.is_isometric ? Pair(shape_grid.cell.x / 2, drawing.image.y - shape_grid.cell.y) : Pair(0, 0);
  for (Pair& corner : outline.corners) corner = drawing.place(start + corner);
  return outline;
}

/// The whole image, or on an isometric map, where it stands upright, a diamond across its foot.
Outline footprint(const Grid& grid, const Drawing& drawing) {
  const Pair image = drawing.image;
  Outline outline{{{0, 0}, {image.x, 0}, image, {0, image.y}}, true};
  for (Pair& corner : outline.corners) corner = drawing.place(corner);
  if (!grid.is_isometric) return outline;
  const Pair middle = middle_of(outline);
  const Pair half = glm::abs(outline.corners.front() - middle);
  const Pair foot = middle + Pair(0, half.y);
  const double depth = half.x * grid.cell.y / grid.cell.x;
  return {{foot - Pair(0, 2 * depth), foot + Pair(half.x, -depth), foot, foot - Pair(half.x, depth)}, true};
}

Outline with_object(const Grid& grid, const Layer& layer, const Object& object, Outline outline) {
  for (Pair& corner : outline.corners) {
    corner = ground_of(grid, layer.offset + screen_of(grid, object.position) + turned(corner, object.rotation));
  }
  return outline;
}

}  // namespace

Pair ground_of(const Grid& grid, Pair screen) {
  const Pair cells = screen / grid.cell;
  return grid.is_isometric ? Pair(cells.y + cells.x, cells.y - cells.x) : cells;
}

Outline outline_of(const Grid& grid, const Layer& layer, const Object& object) {
  if (object.shape == Shape::Tile) return with_object(grid, layer, object, footprint(grid, drawing_of(grid, object)));
  Outline outline = screen_outline(grid, object, grid.cell.y);
  for (Pair& corner : outline.corners) corner = ground_of(grid, layer.offset + corner);
  return outline;
}

Outline shape_on_object(const Grid& grid, const Layer& layer, const Object& object, const Object& shape) {
  return with_object(grid, layer, object, drawn_shape(grid, drawing_of(grid, object), shape));
}

Outline shape_on_cell(const Grid& grid, const TileUse& use, const Object& shape) {
  const Pair image = image_size(grid, use);
  const Pair size = use.tileset->fills_cell ? grid.cell : image;
  const Pair top_left(grid.is_isometric ? -grid.cell.x / 2 : 0, grid.cell.y - size.y);
  Outline outline = drawn_shape(grid, {use, image, top_left, size}, shape);
  for (Pair& corner : outline.corners) corner = ground_of(grid, corner);
  return outline;
}

Pair middle_of(const Outline& outline) {
  Pair low = outline.corners.front();
  Pair high = low;
  for (const Pair corner : outline.corners) {
    low = glm::min(low, corner);
    high = glm::max(high, corner);
  }
  return (low + high) / 2.0;
}

}  // namespace npc::io::tiled
