#include "nav/occluders.hpp"

#include <algorithm>
#include <limits>

namespace npc::nav {
namespace {

using OccluderFace = Occluders::Face;

constexpr std::uint32_t faces_in_leaf = 4;
constexpr std::size_t split_bins = 12;
// Below this depth, nodes are halved by count, so that none is deeper than the stack of a cast.
constexpr int deepest_by_area = 32;
constexpr std::size_t deepest_node = 64;
// Metres round each box: several times what a float is out by at the limit of coordinates.
constexpr float box_slack = 0.005F;
// Metres at each end of a ray in which nothing stops it.
constexpr double end_slack = 0.002;
// The share by which triangles overlap, so that no ray slips between two through rounding.
constexpr double seam_overlap = 1e-9;

/// The box round some points, and how many faces those are of.
struct FaceExtent {
  static constexpr float huge = std::numeric_limits<float>::max();

  Occluders::Corner low{huge, huge, huge};
  Occluders::Corner high{-huge, -huge, -huge};
  std::uint32_t count = 0;

  void add(const FaceExtent& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
    count += other.count;
  }
  void add(const OccluderFace& face) {
    for (const Occluders::Corner& corner : face) add(FaceExtent{corner, corner});
    ++count;
  }
  [[nodiscard]] float size(std::size_t axis) const { return high[axis] - low[axis]; }
  /// The chance that a ray meets a box goes with its surface.
  [[nodiscard]] float cost() const {
    return count == 0 ? 0 : static_cast<float>(count) * (size(0) * size(1) + size(1) * size(2) + size(2) * size(0));
  }
};

float centre_along(const OccluderFace& face, std::size_t axis) {
  return (face[0][axis] + face[1][axis] + face[2][axis]) / 3;
}

/// Puts first the faces for one child, and returns how many those are.
std::uint32_t split_faces(std::span<OccluderFace> faces, bool goes_by_area) {
  FaceExtent centres;
  for (const OccluderFace& face : faces) {
    const Occluders::Corner centre{centre_along(face, 0), centre_along(face, 1), centre_along(face, 2)};
    centres.add(FaceExtent{centre, centre});
  }
  std::size_t axis = centres.size(0) > centres.size(1) ? 0 : 1;
  if (centres.size(2) > centres.size(axis)) axis = 2;
  if (!goes_by_area || centres.size(axis) < box_slack) {
    const auto middle = faces.begin() + std::ssize(faces) / 2;
    std::nth_element(faces.begin(), middle, faces.end(), [&](const OccluderFace& a, const OccluderFace& b) {
      return centre_along(a, axis) < centre_along(b, axis);
    });
    return static_cast<std::uint32_t>(middle - faces.begin());
  }
  const auto bin_of = [&](const OccluderFace& face) {
    const float share = (centre_along(face, axis) - centres.low[axis]) / centres.size(axis);
    return std::min(split_bins - 1, static_cast<std::size_t>(share * split_bins));
  };
  std::array<FaceExtent, split_bins> bins;
  for (const OccluderFace& face : faces) bins[bin_of(face)].add(face);
  std::array<FaceExtent, split_bins> from_here_on = bins;
  for (std::size_t bin = split_bins - 1; bin-- > 0;) from_here_on[bin].add(from_here_on[bin + 1]);
  std::pair<float, std::size_t> best{std::numeric_limits<float>::infinity(), 1};
  FaceExtent before;
  for (std::size_t bin = 1; bin < split_bins; ++bin) {
    before.add(bins[bin - 1]);
    best = std::min(best, {before.cost() + from_here_on[bin].cost(), bin});
  }
  const auto is_before = [&](const OccluderFace& face) { return bin_of(face) < best.second; };
  return static_cast<std::uint32_t>(std::partition(faces.begin(), faces.end(), is_before) - faces.begin());
}

/// Spelt out, since glm does not promise the order of its sums.
struct SpaceVec {
  double x = 0;
  double y = 0;
  double z = 0;

  static SpaceVec of(const Occluders::Corner& corner) { return {corner[0], corner[1], corner[2]}; }
  SpaceVec operator-(const SpaceVec& other) const { return {x - other.x, y - other.y, z - other.z}; }
  [[nodiscard]] double dot(const SpaceVec& other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] SpaceVec cross(const SpaceVec& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
};

/// Where a line meets a triangle, as a share of `way`, or infinity (Moeller and Trumbore).
double share_at_face(const SpaceVec& start, const SpaceVec& way, const OccluderFace& face) {
  const SpaceVec corner = SpaceVec::of(face[0]);
  const SpaceVec first = SpaceVec::of(face[1]) - corner;
  const SpaceVec second = SpaceVec::of(face[2]) - corner;
  const SpaceVec across = way.cross(second);
  const double volume = first.dot(across);
  if (volume == 0) return base::infinity;
  const SpaceVec offset = start - corner;
  const double along_first = offset.dot(across) / volume;
  if (along_first < -seam_overlap || along_first > 1 + seam_overlap) return base::infinity;
  const SpaceVec normal = offset.cross(first);
  const double along_second = way.dot(normal) / volume;
  const bool is_inside = along_second >= -seam_overlap && along_first + along_second <= 1 + seam_overlap;
  return is_inside ? second.dot(normal) / volume : base::infinity;
}

}  // namespace

Occluders::Occluders(const SurfaceDef& def) {
  const auto corner_at = [&](std::size_t index) {
    const Vec3& vertex = def.occluder_vertices[def.occluder_indices[index]];
    return def.up == Up::Y ? Corner{vertex.x, vertex.z, vertex.y} : Corner{vertex.x, vertex.y, vertex.z};
  };
  faces_.reserve(def.occluder_indices.size() / 3);
  for (std::size_t i = 0; i < def.occluder_indices.size(); i += 3)
    faces_.push_back({corner_at(i), corner_at(i + 1), corner_at(i + 2)});
  if (faces_.empty()) return;
  nodes_.emplace_back();
  build(0, 0, static_cast<std::uint32_t>(faces_.size()), 0);
  nodes_.shrink_to_fit();
}

void Occluders::build(std::uint32_t node, std::uint32_t first, std::uint32_t count, int depth) {
  const std::span<Face> own = std::span(faces_).subspan(first, count);
  FaceExtent extent;
  for (const Face& face : own) extent.add(face);
  for (float& low : extent.low) low -= box_slack;
  for (float& high : extent.high) high += box_slack;
  nodes_[node] = {extent.low, extent.high, first, count};
  if (count <= faces_in_leaf) return;
  const std::uint32_t before = split_faces(own, depth < deepest_by_area);
  const auto children = static_cast<std::uint32_t>(nodes_.size());
  nodes_[node].first = children;
  nodes_[node].count = 0;
  nodes_.resize(nodes_.size() + 2);
  build(children, first, before, depth + 1);
  build(children + 1, first + before, count - before, depth + 1);
}

std::optional<double> Occluders::cast(const Ray& ray, Hit wanted) const {
  const double length = ray.length();
  if (empty() || length <= 2 * end_slack) return std::nullopt;
  const SpaceVec start{ray.ground.from.x, ray.ground.from.y, ray.from_height};
  const SpaceVec way = SpaceVec{ray.ground.to.x, ray.ground.to.y, ray.to_height} - start;
  const auto inverse = [](double part) { return std::abs(part) > 1e-12 ? 1 / part : 1e12; };
  const std::array origin{start.x, start.y, start.z};
  const std::array per_metre{inverse(way.x), inverse(way.y), inverse(way.z)};
  const double least = end_slack / length;
  double most = 1 - least;
  const auto meets = [&](const Node& node) {
    double enters = 0;
    double leaves = most;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double at_low = (node.low[axis] - origin[axis]) * per_metre[axis];
      const double at_high = (node.high[axis] - origin[axis]) * per_metre[axis];
      enters = std::max(enters, std::min(at_low, at_high));
      leaves = std::min(leaves, std::max(at_low, at_high));
    }
    return enters <= leaves;
  };
  std::optional<double> hit;
  std::array<std::uint32_t, deepest_node> pending{};
  for (std::size_t count = 1; count > 0;) {
    const Node& node = nodes_[pending[--count]];
    if (!meets(node)) continue;
    if (node.count == 0) {
      pending[count++] = node.first;
      pending[count++] = node.first + 1;
      continue;
    }
    for (const Face& face : std::span(faces_).subspan(node.first, node.count)) {
      const double share = share_at_face(start, way, face);
      if (share <= least || share >= most) continue;
      if (wanted == Hit::Any) return share;
      hit = most = share;
    }
  }
  return hit;
}

}  // namespace npc::nav
