#include "nav/dirty_chunks.hpp"

#include "nav/mesh.hpp"

namespace npc::nav {
namespace {

bool is_unchanged(const Mesh& mesh, const Mesh& original, ChunkId id) {
  const auto triangles_of = [id](const Mesh& of) {
    return std::span(of.triangles).subspan(of.chunks[id].first, of.chunks[id].end - of.chunks[id].first);
  };
  const auto is_same_edge = [](const Edge& a, const Edge& b) {
    return Vec(a.start) == Vec(b.start) && a.width == b.width;
  };
  const std::span<const Triangle> now = triangles_of(mesh);
  const std::span<const Triangle> before = triangles_of(original);
  return std::equal(now.begin(), now.end(), before.begin(), before.end(), [&](const Triangle& a, const Triangle& b) {
    return a.ground() == b.ground() && std::equal(a.edges.begin(), a.edges.end(), b.edges.begin(), is_same_edge);
  });
}

}  // namespace

void DirtyChunks::update(const Mesh& mesh, std::span<const ChunkId> rebuilt) {
  const Layout& layout = *mesh.layout;
  changed_.resize(mesh.chunks.size());
  for (const ChunkId id : rebuilt) {
    changed_[id] = is_unchanged(mesh, *original, id) ? 0 : 1;
    // Stitching may have changed the edges on the other side of a seam.
    for (const Seam& seam : layout.chunks[id].seams)
      changed_[seam.other] = is_unchanged(mesh, *original, seam.other) ? 0 : 1;
  }
  const std::size_t stride = layout.grid.columns + 1;
  sums_.resize(stride * (layout.grid.rows + 1));
  std::size_t cell = 0;
  for (std::size_t row = 1; row <= layout.grid.rows; ++row) {
    std::uint32_t in_row = 0;
    for (std::size_t column = 1; column < stride; ++column, ++cell) {
      for (ChunkId id = layout.first_in_cell[cell]; id < layout.first_in_cell[cell + 1]; ++id) in_row += changed_[id];
      sums_[row * stride + column] = sums_[(row - 1) * stride + column] + in_row;
    }
  }
}

bool DirtyChunks::has_changed(const ChunkGrid& grid, Box box) const {
  if (!has_changed()) return false;
  box = common(grown(box, lattice_step), grid.whole().box());
  const std::size_t stride = grid.columns + 1;
  const std::size_t first = grid.cell_at(to_lattice(box.low));
  const std::size_t last = grid.cell_at(to_lattice(box.high));
  const auto in_rows_below = [&](std::size_t row) {
    return sums_[row * stride + last % grid.columns + 1] - sums_[row * stride + first % grid.columns];
  };
  return in_rows_below(last / grid.columns + 1) != in_rows_below(first / grid.columns);
}

}  // namespace npc::nav
