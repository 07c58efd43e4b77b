#include "nav/build/bottleneck_index.hpp"

#include "base/vectors.hpp"

namespace npc::nav {
namespace {

bool part_comes_first(const BottleneckPart& a, const BottleneckPart& b) {
  return a.chunk != b.chunk ? a.chunk < b.chunk : a.order() < b.order();
}

/// Those of some sorted parts that lie in one chunk.
std::span<const BottleneckPart> parts_within(std::span<const BottleneckPart> parts, ChunkId chunk) {
  const auto first = std::partition_point(parts.begin(), parts.end(), [&](const auto& it) { return it.chunk < chunk; });
  return {first, std::find_if(first, parts.end(), [&](const auto& it) { return it.chunk != chunk; })};
}

}  // namespace

/// Gives the parts their bottlenecks' ids, and stores them in place of the chunk's old ones.
void BottleneckIndex::store(ChunkId id, std::vector<BottleneckPart>& parts, Mesh& mesh, Changes& changes) {
  std::sort(parts.begin(), parts.end(),
            [](const auto& a, const auto& b) { return a.bottleneck.order() < b.bottleneck.order(); });
  const std::vector<std::uint32_t> before = std::exchange(mesh.chunks[id].bottlenecks, {});
  std::vector<std::uint32_t>& bottlenecks = mesh.chunks[id].bottlenecks;
  auto old = before.begin();
  for (BottleneckPart& part : parts) {
    for (; old != before.end() && mesh.bottlenecks[*old].order() < part.bottleneck.order(); ++old)
      changes.lost.push_back(*old);
    if (old != before.end() && mesh.bottlenecks[*old].order() == part.bottleneck.order()) {
      bottlenecks.push_back(*old++);
    } else if (bottlenecks.empty() || mesh.bottlenecks[bottlenecks.back()].order() != part.bottleneck.order()) {
      if (free_ids_.empty()) {
        free_ids_.push_back(static_cast<std::uint32_t>(mesh.bottlenecks.size()));
        mesh.bottlenecks.emplace_back();
      }
      bottlenecks.push_back(free_ids_.back());
      free_ids_.pop_back();
      mesh.bottlenecks[bottlenecks.back()] = part.bottleneck;
    }
    part.id = bottlenecks.back();
  }
  changes.lost.insert(changes.lost.end(), old, before.end());
  bottlenecks.shrink_to_fit();
  for (std::uint32_t index = 0; index < bottlenecks.size(); ++index) mesh.bottlenecks[bottlenecks[index]].index = index;

  std::sort(parts.begin(), parts.end(), part_comes_first);
  std::vector<BottleneckPart>& stored = chunks_[id].edit().parts;
  std::vector<BottleneckPart> differing;
  std::set_symmetric_difference(stored.begin(), stored.end(), parts.begin(), parts.end(), std::back_inserter(differing),
                                part_comes_first);
  ChunkId last = none;
  for (const BottleneckPart& part : differing) {
    if (std::exchange(last, part.chunk) == part.chunk) continue;
    changes.chunks.push_back(part.chunk);
    std::vector<ChunkId>& contributors = chunks_[part.chunk].edit().contributors;
    if (parts_within(parts, part.chunk).empty()) {
      std::erase(contributors, id);
    } else {
      base::sorted_insert(contributors, id);
    }
    contributors.shrink_to_fit();
  }
  stored = std::vector(parts);
}

BottleneckIndex::Changes BottleneckIndex::update(const Mesh& rough, std::span<const ChunkId> changed, Mesh& mesh,
                                                 BuildBudget& budget) {
  const Layout& layout = *rough.layout;
  chunks_.resize(layout.chunks.size());
  BottleneckFinder finder(rough, budget);
  Changes changes;
  std::vector<BottleneckPart> parts;
  // Pairs of an unchanged chunk and a changed one that is within a bottleneck's length of it.
  std::vector<std::pair<ChunkId, ChunkId>> neighbours;
  for (const ChunkId id : changed) {
    const Chunk& chunk = rough.chunks[id];
    const EdgeId first = edge_of(chunk.first, 0);
    std::vector<Origin> origins;
    parts.clear();
    for (EdgeId wall = first; wall < edge_of(chunk.end, 0) && !budget.is_used_up(); ++wall) {
      if (side_index(wall) == 3 || !rough.is_floor(triangle_of(wall)) || !rough.is_wall(wall)) continue;
      const Box seen = finder.add_bottlenecks_from(wall, parts);
      if (seen.low != seen.high || layout.chunks[id].rect.has_on_border(to_lattice(seen.low)))
        origins.push_back({wall - first, seen});
    }
    chunks_[id].edit().origins = std::vector(origins);
    store(id, parts, mesh, changes);
    if (changed.size() == chunks_.size()) continue;
    layout.for_each_chunk_in(grown(layout.chunks[id].rect.box(), 2 * limits::radius + 1), [&](ChunkId other) {
      if (!base::sorted_has(changed, other)) neighbours.emplace_back(other, id);
    });
  }

  std::sort(neighbours.begin(), neighbours.end());
  std::vector<EdgeId> stale;
  for (auto near = neighbours.begin(); near != neighbours.end();) {
    const ChunkId id = near->first;
    const auto end = std::find_if(near, neighbours.end(), [id](const auto& entry) { return entry.first != id; });
    parts.clear();
    stale.clear();
    for (Origin& origin : chunks_[id].edit().origins) {
      const auto saw = [&](const auto& entry) {
        return !is_empty(common(origin.seen, layout.chunks[entry.second].rect.box()));
      };
      if (std::none_of(near, end, saw)) continue;
      stale.push_back(origin.leaving);
      origin.seen = finder.add_bottlenecks_from(edge_of(rough.chunks[id].first, 0) + origin.leaving, parts);
    }
    near = end;
    const std::vector<BottleneckPart>& stored = chunks_[id]->parts;
    const auto is_stale = [&](const BottleneckPart& part) { return base::sorted_has(stale, part.found_from); };
    // Usually these corners find just what they found before, and nothing needs storing.
    const auto is_stored = [&](const BottleneckPart& part) {
      return std::binary_search(stored.begin(), stored.end(), part, part_comes_first);
    };
    if (std::count_if(stored.begin(), stored.end(), is_stale) == std::ssize(parts) &&
        std::all_of(parts.begin(), parts.end(), is_stored))
      continue;
    std::remove_copy_if(stored.begin(), stored.end(), std::back_inserter(parts), is_stale);
    store(id, parts, mesh, changes);
  }

  base::sort_unique(changes.chunks);
  base::sort_unique(changes.lost);
  free_ids_.insert(free_ids_.end(), changes.lost.begin(), changes.lost.end());
  return changes;
}

std::vector<BottleneckPart> BottleneckIndex::parts_in(ChunkId chunk) const {
  std::vector<BottleneckPart> parts;
  for (const ChunkId owner : chunks_[chunk]->contributors) {
    const std::span<const BottleneckPart> more = parts_within(chunks_[owner]->parts, chunk);
    const auto added = parts.insert(parts.end(), more.begin(), more.end());
    std::inplace_merge(parts.begin(), added, parts.end(), part_comes_first);
  }
  return parts;
}

}  // namespace npc::nav
