#include "nav/seams.hpp"

#include <tuple>

namespace npc::nav {
namespace {

/// Its ends are in order, so along one line stretches sort and compare by their ends.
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

std::optional<SharedStretch> shared_stretch(const BorderJoint& a, const BorderJoint& b, std::span<const Plot> plots) {
  const Rect first = Rect::between(a.from, a.to);
  const Rect second = Rect::between(b.from, b.to);
  if (!are_in_line({0, 0, first.low, first.high}, second)) return std::nullopt;
  const SharedStretch stretch{a.chunk, b.chunk, std::max(first.low, second.low), std::min(first.high, second.high)};
  const Rect low = plots[a.chunk].rect;
  const Rect high = plots[b.chunk].rect;
  const bool faces = first.low.x == first.high.x ? low.high.x == first.low.x && high.low.x == first.low.x
                                                 : low.high.y == first.low.y && high.low.y == first.low.y;
  return faces && stretch.from < stretch.to ? std::optional(stretch) : std::nullopt;
}

/// Two floors that are within a step of each other may both run into one chunk. The first keeps what they share.
void add_what_is_free(SharedStretch stretch, std::span<Plot> plots, Effort& effort) {
  for (const ChunkId chunk : {stretch.low_chunk, stretch.high_chunk}) {
    effort.spend(plots[chunk].seams.size());
    for (std::size_t i = 0; i < plots[chunk].seams.size() && !effort.is_used_up(); ++i) {
      const Rect taken = plots[chunk].seams[i].along;
      if (!are_in_line(stretch, taken) || taken.high <= stretch.from || stretch.to <= taken.low) continue;
      if (stretch.from < taken.low)
        add_what_is_free({stretch.low_chunk, stretch.high_chunk, stretch.from, taken.low}, plots, effort);
      if (stretch.to <= taken.high) return;
      stretch.from = taken.high;
    }
  }
  plots[stretch.low_chunk].seams.push_back({{stretch.from, stretch.to}, stretch.high_chunk});
  plots[stretch.high_chunk].seams.push_back({{stretch.from, stretch.to}, stretch.low_chunk});
}

}  // namespace

void add_seams(std::vector<BorderJoint> joints, std::span<Plot> plots, Effort& effort) {
  std::sort(joints.begin(), joints.end());
  std::vector<SharedStretch> stretches;
  for (auto joint = joints.begin(); joint != joints.end() && !effort.is_used_up(); ++joint) {
    for (auto other = joint + 1; other != joints.end() && other->joint == joint->joint; ++other) {
      effort.spend(Effort::triangle);
      for (const auto& found : {shared_stretch(*joint, *other, plots), shared_stretch(*other, *joint, plots)}) {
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
    add_what_is_free(whole, plots, effort);
  }
}

}  // namespace npc::nav
