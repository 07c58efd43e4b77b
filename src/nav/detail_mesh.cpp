#include "nav/detail_mesh.hpp"

#include <numeric>

namespace npc::nav {
namespace {

// A long thin facet is listed in every bin that its box meets, so the number of bins is capped.
constexpr std::uint32_t most_bins_along_a_side = 16;

Segment side_of_facet(const Facet& facet, std::size_t index) {
  return {facet.corners[index], facet.corners[(index + 1) % 3]};
}

/// Visits the corners of the part of a facet that is within a box.
template <class Visit>
void for_each_corner_within(const Facet& facet, Box box, Visit visit) {
  for (const Vec corner : {box.low, Vec{box.high.x, box.low.y}, box.high, Vec{box.low.x, box.high.y}}) {
    if (facet.holds(corner)) visit(corner);
  }
  for (std::size_t i = 0; i < 3; ++i) {
    const Segment side = side_of_facet(facet, i);
    const Vec along = side.to - side.from;
    double enters = 0;
    double leaves = 1;
    const auto narrow = [&](double from, double rate, double low, double high) {
      if (rate == 0) {
        if (from < low || from > high) leaves = -1;
        return;
      }
      enters = std::max(enters, ((rate > 0 ? low : high) - from) / rate);
      leaves = std::min(leaves, ((rate > 0 ? high : low) - from) / rate);
    };
    narrow(side.from.x, along.x, box.low.x, box.high.x);
    narrow(side.from.y, along.y, box.low.y, box.high.y);
    if (enters > leaves) continue;
    visit(side.from + along * enters);
    visit(side.from + along * leaves);
  }
}

}  // namespace

Facet::Facet(std::array<PackedVec, 3> own_corners, std::array<float, 3> own_heights)
    : corners(own_corners), heights(own_heights) {
  const Vec first = Vec(corners[1]) - corners[0];
  const Vec second = Vec(corners[2]) - corners[0];
  if (const double area = cross(first, second); area != 0)
    slope = left_of(first * (heights[2] - heights[0]) - second * (heights[1] - heights[0])) / area;
}

Vec Facet::nearest_to(Vec point) const {
  if (holds(point)) return point;
  Vec nearest = corners[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec on_side = nearest_on(side_of_facet(*this, i), point);
    if (length_squared(on_side - point) < length_squared(nearest - point)) nearest = on_side;
  }
  return nearest;
}

DetailMesh::DetailMesh(Box bounds, std::span<const Facet> facets, std::span<const std::uint32_t> own)
    : origin_(bounds.low) {
  while (side_ < most_bins_along_a_side && std::size_t{side_} * side_ * 2 < own.size()) side_ *= 2;
  bins_per_metre_ = side_ / std::max(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
  first_.assign(side_ * side_ + 1, 0);
  for (const std::uint32_t facet : own) for_each_bin(facets[facet].box(), [&](std::uint32_t bin) { ++first_[bin]; });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  entries_.resize(first_.back());
  for (const std::uint32_t facet : own)
    for_each_bin(facets[facet].box(), [&](std::uint32_t bin) { entries_[--first_[bin]] = facet; });
}

std::uint32_t DetailMesh::facet_at(std::span<const Facet> facets, Vec point) const {
  std::uint32_t found = UINT32_MAX;
  for_each_bin({point, point}, [&](std::uint32_t bin) {
    for (std::uint32_t i = first_[bin]; i < first_[bin + 1] && found == UINT32_MAX; ++i) {
      if (facets[entries_[i]].holds(point)) found = entries_[i];
    }
  });
  return found;
}

float DetailMesh::height_at(std::span<const Facet> facets, Vec point) const {
  if (const std::uint32_t index = facet_at(facets, point); index != UINT32_MAX) return facets[index].height_at(point);
  const Facet* best = nullptr;
  double nearest = infinity;
  const auto consider = [&](std::uint32_t index) {
    const double gap_squared = length_squared(facets[index].nearest_to(point) - point);
    if (gap_squared < nearest) best = &facets[index];
    nearest = std::min(nearest, gap_squared);
  };
  for_each_in(base::box_round(point, 1 / bins_per_metre_), consider);
  if (best == nullptr) std::for_each(entries_.begin(), entries_.end(), consider);
  return best != nullptr ? best->height_at(best->nearest_to(point)) : 0;
}

bool DetailMesh::has_floor_in(std::span<const Facet> facets, Box box, float bottom, float top) const {
  bool found = false;
  for_each_in(box, [&](std::uint32_t index) {
    if (found) return;
    bool reaches_up = false;
    bool reaches_down = false;
    for_each_corner_within(facets[index], box, [&](Vec corner) {
      const float height = facets[index].height_at(corner);
      reaches_up = reaches_up || height >= bottom;
      reaches_down = reaches_down || height <= top;
    });
    found = reaches_up && reaches_down;
  });
  return found;
}

}  // namespace npc::nav
