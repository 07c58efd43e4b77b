#include "art.hpp"

#include <array>
#include <map>

namespace shell {
namespace {

// Each strip is its characters, then seven rows of their shapes.
constexpr std::string_view font_art = R"(
  ABCDEFGHIJKLM
  .##. ###. .### ###. #### #### .### #..# ### ..## #..# #... #...#
  #..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.##
  #..# ###. #... #..# ###. ###. #... #### .#. ...# ##.. #... #.#.#
  #### #..# #... #..# #... #... #.## #..# .#. ...# #.#. #... #...#
  #..# #..# #... #..# #... #... #..# #..# .#. #..# #..# #... #...#
  #..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...#
  .... .... .... .... .... .... .... .... ... .... .... .... .....
  NOPQRSTUVWXYZ
  #..# .##. ###. .##. ###. .### ##### #..# #...# #...# #...# #...# ####
  ##.# #..# #..# #..# #..# #... ..#.. #..# #...# #...# .#.#. #...# ...#
  #.## #..# #..# #..# #..# .##. ..#.. #..# #...# #...# ..#.. .#.#. ..#.
  #..# #..# ###. #..# ###. ...# ..#.. #..# .#.#. #.#.# ..#.. ..#.. .#..
  #..# #..# #... #.#. #.#. ...# ..#.. #..# .#.#. ##.## .#.#. ..#.. #...
  #..# .##. #... .#.# #..# ###. ..#.. .##. ..#.. #...# #...# ..#.. ####
  .... .... .... .... .... .... ..... .... ..... ..... ..... ..... ....
  abcdefghijklm
  .... #... ... ...# .... .## .... #... # .# #... # .....
  .... #... ... ...# .##. #.. .### #... . .. #... # .....
  .### ###. .## .### #..# ### #..# ###. # .# #.#. # ####.
  #..# #..# #.. #..# #### #.. #..# #..# # .# ##.. # #.#.#
  #..# #..# #.. #..# #... #.. .### #..# # .# #.#. # #.#.#
  .### ###. .## .### .### #.. ...# #..# # .# #..# # #.#.#
  .... .... ... .... .... ... .##. .... . #. .... . .....
  nopqrstuvwxyz
  .... .... .... .... ... .... .#. .... ... ..... ... .... ....
  .... .... .... .... ... .... .#. .... ... ..... ... .... ....
  ###. .##. ###. .### #.# .### ### #..# #.# #...# #.# #..# ####
  #..# #..# #..# #..# ##. ##.. .#. #..# #.# #.#.# .#. #..# ..#.
  #..# #..# #..# #..# #.. ..## .#. #..# #.# #.#.# .#. .### .#..
  #..# .##. ###. .### #.. ###. ..# .### .#. .#.#. #.# ...# ####
  .... .... #... ...# ... .... ... .... ... ..... ... .##. ....
  0123456789.,:!?'-
  .##. .#. ###. ###. #..# #### .##. #### .##. .##. . .. . # ##. # ...
  #..# ##. ...# ...# #..# #... #... ...# #..# #..# . .. . # ..# # ...
  #..# .#. ..#. .##. #..# ###. ###. ..#. .##. #..# . .. # # ..# . ...
  #..# .#. .#.. ...# #### ...# #..# ..#. #..# .### . .. . # .#. . ###
  #..# .#. #... ...# ...# ...# #..# .#.. #..# ...# . .. . . ... . ...
  .##. ### #### ###. ...# ###. .##. .#.. .##. .##. # .# # # .#. . ...
  .... ... .... .... .... .... .... .... .... .... . #. . . ... . ...)";

constexpr std::size_t glyph_rows = 7;
using Glyph = std::array<std::string_view, glyph_rows>;

std::map<char, Glyph> read_glyphs() {
  std::map<char, Glyph> glyphs;
  const std::vector<std::string_view> rows = rows_of(font_art);
  for (std::size_t strip = 0; strip < rows.size(); strip += glyph_rows + 1) {
    std::size_t left = 0;
    for (const char character : rows[strip]) {
      const std::size_t right = std::min(rows[strip + 1].find(' ', left), rows[strip + 1].size());
      for (std::size_t y = 0; y < glyph_rows; ++y)
        glyphs[character][y] = rows[strip + 1 + y].substr(left, right - left);
      left = right + 1;
    }
  }
  return glyphs;
}

const Glyph& glyph_of(char character) {
  static const std::map<char, Glyph> glyphs = read_glyphs();
  static const Glyph blank{".."};
  const auto found = glyphs.find(character);
  return found == glyphs.end() ? blank : found->second;
}

}  // namespace

std::vector<std::string_view> rows_of(std::string_view art) {
  std::vector<std::string_view> rows;
  for (std::size_t start = art.find_first_not_of(" \n"); start < art.size();) {
    const std::size_t end = art.find('\n', start);
    rows.push_back(art.substr(start, end - start));
    start = art.find_first_not_of(" \n", end);
  }
  return rows;
}

int text_width(std::string_view text) {
  std::size_t width = 0;
  for (const char character : text) width += glyph_of(character)[0].size() + 1;
  return static_cast<int>(width);
}

void write(Canvas& canvas, SDL_Point at, std::string_view text, Colour colour) {
  for (const char& character : text) {
    int y = at.y;
    for (const std::string_view row : glyph_of(character)) {
      int x = at.x;
      for (const char pixel : row) {
        if (pixel == '#') canvas.fill({x, y, 1, 1}, colour);
        ++x;
      }
      ++y;
    }
    at.x += text_width({&character, 1});
  }
}

}  // namespace shell
