// Paints a plan: first the ground under every tile, then what stands on it.
#include "art.hpp"

#include <array>

namespace shell {
namespace {

constexpr std::string_view floors = ".*,_:";
constexpr std::string_view casts_shadow = "#RHDMx";
constexpr int side = tile_pixels;

class Tile {
 public:
  Tile(Canvas& canvas, const std::vector<std::string_view>& rows, int column, int row)
      : canvas_(canvas),
        rows_(rows),
        column_(column),
        row_(row),
        noise_(static_cast<unsigned>(column * 7919 + row * 104729)) {}

  void paint_ground() {
    const char ground = ground_under();
    if (ground == ',') return cobbles();
    if (ground == '_') return boards();
    if (ground == ':') return steel_floor();
    if (ground == '~') return water();
    grass();
    if (ground == '*') flowers();
  }

  void paint_shadow() {
    if (is(0, 0, casts_shadow)) return;
    if (is(0, -1, casts_shadow)) fill(0, 0, side, 3, 0, 50);
    if (is(-1, 0, casts_shadow))
      fill(0, is(0, -1, casts_shadow) ? 3 : 0, 2, is(0, -1, casts_shadow) ? side - 3 : side, 0, 50);
  }

  void paint_standing() {
    if (is(0, 0, "#")) wall(0xc4bcb0, 0x8e8480, 0x6c6268);
    if (is(0, 0, "M")) wall(0x76839c, 0x48516a, 0x323850);
    if (is(0, 0, "R")) roof();
    if (is(0, 0, "HD")) house_front();
    if (is(0, 0, "T")) tree();
    if (is(0, 0, "x")) crate();
    if (is(0, 0, "f")) fence();
    if (is(0, 0, "c")) counter();
    if (is(0, 0, "b")) bed();
    if (is(0, 0, "t")) table();
    if (is(0, 0, "v")) ledge();
  }

 private:
  /// The tile so many to the right and down. Past the edge, this one.
  [[nodiscard]] char at(int right, int down) const {
    const auto y = static_cast<std::size_t>(row_) + static_cast<std::size_t>(down);
    const auto x = static_cast<std::size_t>(column_) + static_cast<std::size_t>(right);
    return y < rows_.size() && x < rows_[y].size() ? rows_[y][x] : at(0, 0);
  }
  [[nodiscard]] bool is(int right, int down, std::string_view kinds) const {
    return kinds.find(at(right, down)) != std::string_view::npos;
  }
  [[nodiscard]] char ground_under() const {
    if (is(0, 0, "cbt")) return '_';
    return is(0, 0, "x") && is(0, 1, floors) ? at(0, 1) : at(0, 0);
  }

  /// 0 to `count` - 1, the same for this tile on every run.
  int any(unsigned count) {
    noise_ = noise_ * 1664525U + 1013904223U;
    noise_ ^= noise_ >> 15U;
    return static_cast<int>((noise_ >> 8U) % count);
  }

  void fill(int x, int y, int width, int height, std::uint32_t colour, std::uint8_t alpha = 255) {
    canvas_.fill({column_ * side + x, row_ * side + y, width, height}, rgb(colour, alpha));
  }

  void disc(int x, int y, int radius, std::uint32_t colour, std::uint8_t alpha = 255) {
    for (int down = -radius; down < radius; ++down) {
      int half = radius;
      while ((2 * half - 1) * (2 * half - 1) + (2 * down + 1) * (2 * down + 1) > 4 * radius * radius) --half;
      fill(x - half, y + down, 2 * half, 1, colour, alpha);
    }
  }

  /// A band along each side whose neighbour is not one of `kinds`.
  void rim(std::string_view kinds, int width, std::uint32_t colour) {
    if (!is(0, -1, kinds)) fill(0, 0, side, width, colour);
    if (!is(0, 1, kinds)) fill(0, side - width, side, width, colour);
    if (!is(-1, 0, kinds)) fill(0, 0, width, side, colour);
    if (!is(1, 0, kinds)) fill(side - width, 0, width, side, colour);
  }

  void grass() {
    fill(0, 0, side, side, 0x7cb860);
    for (int tuft = 0; tuft < 3; ++tuft) {
      const SDL_Point spot{any(13), any(14)};
      const std::uint32_t colour = tuft == 0 ? 0x92c86e : 0x6aa856;
      fill(spot.x, spot.y, 1, 2, colour);
      fill(spot.x + 2, spot.y + tuft % 2, 1, 2 - tuft % 2, colour);
    }
  }

  void flowers() {
    constexpr std::array<std::uint32_t, 3> petals{0xfff6e8, 0xf48aa8, 0xb8a0f4};
    for (const SDL_Point corner : {SDL_Point{1, 1}, SDL_Point{9, 4}, SDL_Point{3, 9}}) {
      const SDL_Point spot{corner.x + any(4), corner.y + any(4)};
      const std::uint32_t colour = petals[static_cast<std::size_t>(any(3))];
      fill(spot.x, spot.y + 1, 3, 1, colour);
      fill(spot.x + 1, spot.y, 1, 3, colour);
      fill(spot.x + 1, spot.y + 1, 1, 1, 0xffd44a);
    }
  }

  void cobbles() {
    constexpr std::array<std::uint32_t, 3> stones{0xdfcfa8, 0xd8c69e, 0xe4d6b4};
    fill(0, 0, side, side, 0xccb990);
    for (int y = 0; y < side; y += 4) {
      for (int x = y % 8 == 0 ? 0 : -4; x < side; x += 8)
        fill(std::max(x, 0), y, std::min(x + 7, side) - std::max(x, 0), 3, stones[static_cast<std::size_t>(any(3))]);
    }
    rim(",_#HDR~", 1, 0xa8a070);
  }

  void boards() {
    fill(0, 0, side, side, 0xcc9c64);
    for (int y = 3; y < side; y += 4) {
      fill(0, y, side, 1, 0xb08050);
      if (any(2) == 0) fill(any(side), y - 3, 1, 3, 0xb08050);
    }
    if (is(0, -1, "~")) fill(0, 0, side, 2, 0x7a5234);
    if (is(0, 1, "~")) fill(0, side - 2, side, 2, 0x7a5234);
  }

  void steel_floor() {
    fill(0, 0, side, side, 0x262c3c);
    fill(0, 0, side - 1, side - 1, (column_ + row_) % 2 == 0 ? 0x333b50 : 0x2f374a);
    for (const int x : {2, 12}) fill(x, 2, 1, 1, 0x465068);
  }

  void water() {
    fill(0, 0, side, side, 0x54a4dc);
    for (const int top : {3, 10}) {
      const SDL_Point spot{any(11), top + any(4)};
      fill(spot.x, spot.y, 4, 1, 0x8ccaf0);
    }
    rim("~_", 2, 0xa8dcf4);
    if (!is(0, -1, "~")) fill(0, 1, side, 3, 0x3c7cb4);
    rim("~_", 1, 0x6a7450);
  }

  /// Seen from above, with a face where it ends towards the viewer.
  void wall(std::uint32_t top, std::uint32_t face, std::uint32_t seam) {
    fill(0, 0, side, side, top);
    fill(any(12), 3, 3, 1, face, 90);
    fill(any(12), 7, 2, 1, face, 90);
    if (!is(0, 1, "#M")) {
      fill(0, 8, side, 8, face);
      for (const int y : {8, 12}) {
        fill(0, y, side, 1, seam);
        for (const int x : {1, 9}) fill(x + y % 8, y, 1, 4, seam);
      }
    }
    rim("#M", 1, seam);
  }

  void roof() {
    // Each house takes its colour from the column where it starts.
    constexpr std::array<std::uint32_t, 3> colours{0xc85a48, 0x5878a8, 0xc89048};
    int start = 0;
    while (column_ + start > 0 && is(start - 1, 0, "R")) --start;
    fill(0, 0, side, side, colours[static_cast<std::size_t>(column_ + start) % colours.size()]);
    for (int y = 0; y < side; y += 4) {
      fill(0, y, side, 1, 0xffffff, 30);
      fill(0, y + 3, side, 1, 0, 50);
      for (int x = y % 8 / 2; x < side; x += 4) fill(x, y + 1, 1, 2, 0, 30);
    }
    if (!is(0, -1, "R")) fill(0, 0, side, 8, 0xffffff, 45);
    rim("R", 1, 0x4a3038);
  }

  void house_front() {
    fill(0, 0, side, side, 0xf0e4c8);
    fill(0, 13, side, 3, 0x9a9088);
    if (is(0, 0, "D")) {
      fill(3, 3, 10, 13, 0x54382b);
      fill(4, 4, 8, 12, 0x96603a);
      fill(10, 10, 1, 2, 0xffd44a);
    } else {
      fill(4, 4, 9, 7, 0x7a5234);
      for (const int x : {5, 9}) fill(x, 5, 3, 5, 0x9cd4ec);
    }
    fill(0, 0, side, 2, 0, 60);
    rim("HDR", 1, 0x54382b);
  }

  void tree() {
    disc(9, 11, 6, 0, 40);
    fill(6, 9, 4, 6, 0x6a452c);
    disc(8, 3, 9, 0x24503a);
    disc(8, 3, 8, 0x35784a);
    disc(7, 1, 6, 0x48944e);
    disc(5, -1, 3, 0x66b058);
    for (int leaf = 0; leaf < 5; ++leaf) {
      const SDL_Point spot{3 + any(9), any(8)};
      fill(spot.x, spot.y, 2, 1, 0x2c6844);
    }
  }

  void crate() {
    fill(0, 0, side, side, 0x4a3226);
    fill(1, 1, 14, 14, 0xc08c50);
    fill(3, 3, 10, 10, 0x8e6238);
    for (int i = 0; i < 9; ++i) fill(3 + i, 11 - i, 2, 2, 0xc08c50);
    fill(1, 1, 14, 1, 0xe0b070);
  }

  void fence() {
    for (const int y : {5, 9}) {
      if (is(-1, 0, "f")) fill(0, y, 8, 2, 0xa87848);
      if (is(1, 0, "f")) fill(8, y, 8, 2, 0xa87848);
    }
    if (is(0, -1, "f")) fill(7, -2, 2, 6, 0xa87848);
    fill(5, 2, 6, 12, 0x6a452c);
    fill(6, 3, 4, 10, 0xcc9c64);
  }

  void ledge() {
    fill(0, 10, side, 1, 0x5a9448);
    fill(0, 11, side, 4, 0xa87848);
    fill(0, 15, side, 1, 0x6a452c);
    for (const int x : {1, 9}) fill(x + any(5), 12, 1, 3, 0x7a5234);
  }

  void counter() {
    fill(0, 3, side, 12, 0x6a452c);
    fill(0, 4, side, 7, 0xe8c48c);
    const std::uint32_t wares = column_ % 2 == 0 ? 0xd83c3c : 0x6aa856;
    for (const int x : {5, 10}) disc(x, 6 + any(2), 2, wares);
  }

  void bed() {
    fill(1, 0, 14, 16, 0x6a452c);
    fill(2, 1, 12, 5, 0xf6f3ec);
    fill(2, 6, 12, 9, 0x5878a8);
  }

  void table() {
    disc(8, 9, 7, 0x6a452c);
    disc(8, 7, 7, 0xe8c48c);
  }

  Canvas& canvas_;
  const std::vector<std::string_view>& rows_;
  int column_;
  int row_;
  unsigned noise_;
};

}  // namespace

npc::Map map_of(std::string_view plan) {
  return npc::Map::from_ascii(plan, {.floor = std::string(floors), .wall = "#RHDTMx", .low_wall = "~fcbt"}).value();
}

void draw_tiles(Canvas& canvas, std::string_view plan) {
  const std::vector<std::string_view> rows = rows_of(plan);
  for (const auto paint : {&Tile::paint_ground, &Tile::paint_shadow, &Tile::paint_standing}) {
    for (std::size_t y = 0; y < rows.size(); ++y) {
      for (std::size_t x = 0; x < rows[y].size(); ++x)
        (Tile(canvas, rows, static_cast<int>(x), static_cast<int>(y)).*paint)();
    }
  }
}

}  // namespace shell
