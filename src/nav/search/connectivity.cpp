#include "nav/search/connectivity.hpp"

namespace npc::nav {
namespace {

// Metres by which every line is moved, so that none runs through a vertex or along an edge.
constexpr Vec line_shift{6.18e-5, 3.77e-5};
// Metres. No body gets through a shorter piece, such as the sliver that the shift opens beside a wall.
constexpr double shortest_piece = 5e-4;
// Metres from a line within which a place counts as on both its sides.
constexpr double on_the_line = 0.01;
constexpr std::size_t boxes_per_work = 16;

}  // namespace

void Connectivity::start(const Mesh& mesh, const SearchRequest& request, const Blockers* blockers, QueryFilter filter) {
  mesh_ = &mesh;
  blockers_ = blockers;
  filter_ = filter;
  starts_on_ban_ = filter.cost_of(mesh.triangles[request.from.triangle]) == QueryFilter::banned;
  width_ = request.width;
  have_met_ = false;
  for (const Cell& cell : cells_) cell_ids_[cell.triangle] = none;
  if (cell_ids_.size() < mesh.triangles.size()) cell_ids_.resize(mesh.triangles.size(), none);
  cells_.clear();
  pieces_.clear();
  chunk_lines_.clear();
  line_ids_.clear();
  latest_chunk_ = none;
  for (base::Vector<Face>& queue : queues_) queue.clear();
  heads_ = {};
  reach(0, request.from);
  reach(1, request.to);
}

std::span<const std::uint32_t> Connectivity::lines_in(ChunkId chunk) {
  if (blockers_ == nullptr) return {};
  if (std::exchange(latest_chunk_, chunk) != chunk) {
    const auto [known, is_new] = chunk_lines_.try_emplace(chunk, line_ids_.size(), 0);
    if (is_new) {
      const Box area = grown(mesh_->layout->chunks[chunk].rect.box(), on_the_line);
      for (std::uint32_t line = 0; line < blockers_->line_count(); ++line) {
        if (!is_empty(common(area, box_of(blockers_->line(line))))) line_ids_.push_back(line);
      }
      known->second.second = line_ids_.size() - known->second.first;
      work_ += blockers_->line_count() / boxes_per_work;
    }
    latest_lines_ = known->second;
  }
  return std::span(line_ids_).subspan(latest_lines_.first, latest_lines_.second);
}

/// Fills `parts_` with the parts of the lines that are in a triangle, and `cuts_` in order round it.
void Connectivity::list_cuts(TriangleId triangle) {
  parts_.clear();
  cuts_.clear();
  for (const std::uint32_t index : lines_in(mesh_->triangles[triangle].chunk)) {
    const Segment line{blockers_->line(index).from + line_shift, blockers_->line(index).to + line_shift};
    // Clips it as Liang and Barsky do: the shares of the line at which it enters and leaves, and by which sides.
    std::pair enters{0.0, none};
    std::pair leaves{1.0, none};
    for (std::uint32_t side = 0; side < 3; ++side) {
      const Segment edge = mesh_->segment(edge_of(triangle, side));
      const double first = cross(edge.to - edge.from, line.from - edge.from);
      const double last = cross(edge.to - edge.from, line.to - edge.from);
      if (first < 0 && last < 0) {
        leaves.first = -1;
      } else if (first < 0) {
        enters = std::max(enters, {first / (first - last), side});
      } else if (last < 0) {
        leaves = std::min(leaves, {first / (first - last), side});
      }
    }
    if (enters.first >= leaves.first) continue;
    const Vec along = line.to - line.from;
    const Segment part{line.from + along * enters.first, line.from + along * leaves.first};
    if (!blockers_->is_on_floor(index, {(part.from + part.to) / 2, triangle})) continue;
    for (const auto& [point, side] : {std::pair(part.from, enters.second), std::pair(part.to, leaves.second)}) {
      if (side == none) continue;
      const Segment edge = mesh_->segment(edge_of(triangle, side));
      const double share = dot(point - edge.from, edge.to - edge.from) / length_squared(edge.to - edge.from);
      cuts_.push_back({side + std::clamp(share, 0.0, 1.0), static_cast<std::uint32_t>(parts_.size())});
    }
    parts_.push_back(part);
  }
  groups_.clear();
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    groups_.push_back(part);
    for (std::uint32_t other = 0; other < part; ++other) {
      const std::uint32_t group = groups_[other];
      if (group != part && closer_than(parts_[part], parts_[other], shortest_piece))
        std::replace(groups_.begin(), groups_.end(), group, part);
    }
  }
  work_ += parts_.size() * parts_.size() / 2;
  for (Cut& cut : cuts_) cut.group = groups_[cut.group];
  std::ranges::sort(cuts_, {}, [](const Cut& cut) { return std::pair(cut.at, cut.group); });
}

/// For two places on the outline, in order.
bool Connectivity::are_separated(double one, double other) const {
  const auto is_between = [&](const Cut& cut) { return cut.at > one && cut.at < other; };
  return std::ranges::any_of(cuts_, [&](const Cut& inner) {
    return is_between(inner) && std::ranges::any_of(cuts_, [&](const Cut& outer) {
             return outer.group == inner.group && !is_between(outer);
           });
  });
}

std::uint32_t Connectivity::cell_of(TriangleId triangle) {
  if (cell_ids_[triangle] != none) return cell_ids_[triangle];
  list_cuts(triangle);
  const auto first = static_cast<std::uint32_t>(pieces_.size());
  auto cut = cuts_.begin();
  for (std::uint32_t side = 0; side < 3; ++side) {
    const Segment edge = mesh_->segment(edge_of(triangle, side));
    for (double from = side; from < side + 1;) {
      const double to = cut != cuts_.end() && cut->at < side + 1 ? cut++->at : side + 1;
      if (cuts_.empty() || (to - from) * distance(edge.from, edge.to) >= shortest_piece) {
        std::uint32_t face = first;
        while (face < pieces_.size() && are_separated((pieces_[face].from + pieces_[face].to) / 2, (from + to) / 2))
          ++face;
        pieces_.push_back({from, to, face < pieces_.size() ? pieces_[face].face : face});
      }
      from = to;
    }
  }
  work_ += 1 + cuts_.size() * cuts_.size();
  cells_.push_back({triangle, first, static_cast<std::uint32_t>(pieces_.size())});
  return cell_ids_[triangle] = static_cast<std::uint32_t>(cells_.size() - 1);
}

Vec Connectivity::point_at(TriangleId triangle, double at) const {
  const auto side = static_cast<std::uint32_t>(at);
  const Segment edge = mesh_->segment(edge_of(triangle, side));
  return edge.from + (edge.to - edge.from) * (at - side);
}

bool Connectivity::may_spread(std::size_t flood, TriangleId from, TriangleId to) const {
  const Triangle& here = mesh_->triangles[from];
  const Triangle& there = mesh_->triangles[to];
  return flood == 1 && starts_on_ban_ ? filter_.may_step(there, here) : filter_.may_step(here, there);
}

void Connectivity::reach(std::size_t flood, std::uint32_t cell, std::uint32_t piece) {
  const std::uint32_t face = pieces_[piece].face;
  const auto own = static_cast<Floods>(1U << flood);
  if ((pieces_[face].floods & own) != 0) return;
  have_met_ = have_met_ || pieces_[face].floods != 0;
  pieces_[face].floods |= own;
  queues_[flood].push_back({cell, face});
}

void Connectivity::reach(std::size_t flood, Place place) {
  const std::uint32_t index = cell_of(place.triangle);
  const Cell cell = cells_[index];
  list_cuts(place.triangle);
  const auto is_near = [&](std::uint32_t line) {
    return distance_squared(blockers_->line(line), place.position) < base::squared(on_the_line);
  };
  // It may be on either side, and that may be in another triangle.
  if (std::ranges::any_of(lines_in(mesh_->triangles[place.triangle].chunk), is_near)) have_met_ = true;
  for (std::uint32_t piece = cell.first_piece; piece < cell.end_piece; ++piece) {
    const Segment sight{place.position, point_at(place.triangle, (pieces_[piece].from + pieces_[piece].to) / 2)};
    if (std::ranges::none_of(parts_, [&](Segment part) { return closer_than(sight, part, shortest_piece / 4); }))
      return reach(flood, index, piece);
  }
  // Lines may enclose it, so that it is in none of the faces.
  have_met_ = true;
}

void Connectivity::spread(std::size_t flood, Face from) {
  const Cell cell = cells_[from.cell];
  for (std::uint32_t index = cell.first_piece; index < cell.end_piece; ++index) {
    const Piece piece = pieces_[index];
    const auto side = static_cast<std::uint32_t>(piece.from);
    const Edge& edge = mesh_->edge(edge_of(cell.triangle, side));
    if (piece.face != from.face || edge.width < width_ || !may_spread(flood, cell.triangle, triangle_of(edge.twin)))
      continue;
    const std::uint32_t beyond = cell_of(triangle_of(edge.twin));
    // The twin runs the other way. Its cuts differ by rounding, which must not count as an overlap.
    const double mirror = side + side_index(edge.twin) + 1;
    const double rounding = (piece.to - piece.from) * 1e-4;
    for (std::uint32_t other = cells_[beyond].first_piece; other < cells_[beyond].end_piece; ++other) {
      if (pieces_[other].from < mirror - piece.from - rounding && pieces_[other].to > mirror - piece.to + rounding)
        reach(flood, beyond, other);
    }
  }
  ++work_;
  const Connections* links = filter_.connections;
  if (links == nullptr) return;
  // The flood from the goal takes links backwards.
  for (const Connections::End& end : flood == 0 ? links->leaving(cell.triangle) : links->arriving(cell.triangle)) {
    const OffMeshConnection& link = (*links)[end.second];
    const Place beyond = flood == 0 ? link.to : link.from;
    if (may_spread(flood, cell.triangle, beyond.triangle)) reach(flood, beyond);
  }
}

SearchStatus Connectivity::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work_; work_ - began < allowance;) {
    for (std::size_t flood = 0; flood < 2; ++flood) {
      if (have_met_) return SearchStatus::Found;
      if (heads_[flood] == queues_[flood].size()) return SearchStatus::Failed;
      spread(flood, queues_[flood][heads_[flood]++]);
    }
  }
  return SearchStatus::Running;
}

}  // namespace npc::nav
