#include "nav/build/surface.hpp"

namespace npc::nav {
namespace {

/// A stretch of border between two chunks. `from` is less than `to`, so collinear stretches sort along their line.
struct SharedStretch {
  ChunkId low_chunk = 0;  // that on the low side of the line
  ChunkId high_chunk = 0;
  LatticePoint from;
  LatticePoint to;

  auto operator<=>(const SharedStretch&) const = default;
};

bool are_in_line(const SharedStretch& stretch, Rect other) {
  return side_of(stretch.from, stretch.to, other.low) == 0 && side_of(stretch.from, stretch.to, other.high) == 0;
}

std::optional<SharedStretch> shared_stretch(const BorderJoint& a, const BorderJoint& b,
                                            std::span<const ChunkLayout> chunks) {
  const Rect first = Rect::between(a.from, a.to);
  const Rect second = Rect::between(b.from, b.to);
  if (!are_in_line({0, 0, first.low, first.high}, second)) return std::nullopt;
  const SharedStretch stretch{a.chunk, b.chunk, std::max(first.low, second.low), std::min(first.high, second.high)};
  const Rect low = chunks[a.chunk].rect;
  const Rect high = chunks[b.chunk].rect;
  const bool faces = first.low.x == first.high.x ? low.high.x == first.low.x && high.low.x == first.low.x
                                                 : low.high.y == first.low.y && high.low.y == first.low.y;
  return faces && stretch.from < stretch.to ? std::optional(stretch) : std::nullopt;
}

/// Adds the parts of a stretch that no seam has yet. Two floors within a step of each other may both claim one.
void add_unclaimed_parts(SharedStretch stretch, std::span<ChunkLayout> chunks, BuildBudget& budget) {
  for (const ChunkId chunk : {stretch.low_chunk, stretch.high_chunk}) {
    budget.spend(chunks[chunk].seams.size());
    for (std::size_t i = 0; i < chunks[chunk].seams.size() && !budget.is_used_up(); ++i) {
      const Rect taken = chunks[chunk].seams[i].along;
      if (!are_in_line(stretch, taken) || taken.high <= stretch.from || stretch.to <= taken.low) continue;
      if (stretch.from < taken.low)
        add_unclaimed_parts({stretch.low_chunk, stretch.high_chunk, stretch.from, taken.low}, chunks, budget);
      if (stretch.to <= taken.high) return;
      stretch.from = taken.high;
    }
  }
  chunks[stretch.low_chunk].seams.push_back({{stretch.from, stretch.to}, stretch.high_chunk});
  chunks[stretch.high_chunk].seams.push_back({{stretch.from, stretch.to}, stretch.low_chunk});
}

}  // namespace

void add_seams(std::vector<BorderJoint> joints, std::span<ChunkLayout> chunks, BuildBudget& budget) {
  std::sort(joints.begin(), joints.end());
  std::vector<SharedStretch> stretches;
  for (auto joint = joints.begin(); joint != joints.end() && !budget.is_used_up(); ++joint) {
    for (auto other = joint + 1; other != joints.end() && other->joint == joint->joint; ++other) {
      budget.spend(BuildBudget::triangle);
      for (const auto& found : {shared_stretch(*joint, *other, chunks), shared_stretch(*other, *joint, chunks)}) {
        if (found) stretches.push_back(*found);
      }
    }
  }
  std::sort(stretches.begin(), stretches.end());
  for (auto stretch = stretches.begin(); stretch != stretches.end();) {
    SharedStretch whole = *stretch;
    const auto goes_on = [&](const SharedStretch& next) {
      return next.low_chunk == whole.low_chunk && next.high_chunk == whole.high_chunk && next.from <= whole.to;
    };
    for (; stretch != stretches.end() && goes_on(*stretch); ++stretch) whole.to = std::max(whole.to, stretch->to);
    add_unclaimed_parts(whole, chunks, budget);
  }
}

}  // namespace npc::nav
