#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace npc::base {

/// In the order of `AsciiLegend::ledges`.
inline constexpr std::array<std::array<int, 2>, 4> ledge_directions{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// The rows of ASCII art, less the blank lines round it and the indent of the source code that it is written in.
inline std::vector<std::string_view> rows_of(std::string_view art) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (art.starts_with(byte_order_mark)) art.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> rows;
  std::size_t indent = std::string_view::npos;
  std::size_t drawn_rows = 0;
  while (!art.empty()) {
    const std::string_view row = art.substr(0, art.find_first_of("\r\n"));
    art.remove_prefix(row.size());
    art.remove_prefix(art.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, art.size()));
    const std::size_t blanks = row.find_first_not_of(" \t");
    const bool drawn = blanks != std::string_view::npos;
    if (drawn || !rows.empty()) rows.push_back(row);
    if (drawn) drawn_rows = rows.size();
    indent = std::min(indent, blanks);
  }
  rows.resize(drawn_rows);
  for (std::string_view& row : rows) row.remove_prefix(std::min(indent, row.size()));
  return rows;
}

}  // namespace npc::base
