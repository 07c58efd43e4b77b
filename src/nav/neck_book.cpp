#include "nav/neck_book.hpp"

#include "base/sorted.hpp"

namespace npc::nav {
namespace {

bool part_comes_first(const NeckPart& a, const NeckPart& b) {
  return a.chunk != b.chunk ? a.chunk < b.chunk : a.order() < b.order();
}

}  // namespace

/// Keeps `drawn_from` true when a chunk's parts are replaced. Both lists are sorted by the chunk that they lie in.
void NeckBook::note_reach(ChunkId id, std::span<const NeckPart> before, std::span<const NeckPart> now) {
  const auto for_each_chunk_only_in = [](std::span<const NeckPart> parts, std::span<const NeckPart> others,
                                         auto visit) {
    ChunkId last = none;
    for (const NeckPart& part : parts) {
      const auto is_before = [](const NeckPart& a, const NeckPart& b) { return a.chunk < b.chunk; };
      if (std::exchange(last, part.chunk) != part.chunk &&
          !std::binary_search(others.begin(), others.end(), part, is_before))
        visit(part.chunk);
    }
  };
  for_each_chunk_only_in(before, now, [&](ChunkId left) {
    std::erase(pages_[left].drawn_from, id);
    pages_[left].drawn_from.shrink_to_fit();
  });
  for_each_chunk_only_in(now, before, [&](ChunkId entered) {
    base::sorted_insert(pages_[entered].drawn_from, id);
    pages_[entered].drawn_from.shrink_to_fit();
  });
}

/// Gives the parts their necks' ids, and makes them the chunk's.
void NeckBook::file(ChunkId id, std::vector<NeckPart>& parts, Mesh& mesh, Changes& changes) {
  std::sort(parts.begin(), parts.end(),
            [](const NeckPart& a, const NeckPart& b) { return a.neck.order() < b.neck.order(); });
  const std::vector<std::uint32_t> before = std::exchange(mesh.chunks[id].necks, {});
  std::vector<std::uint32_t>& necks = mesh.chunks[id].necks;
  auto old = before.begin();
  for (NeckPart& part : parts) {
    for (; old != before.end() && mesh.necks[*old].order() < part.neck.order(); ++old) changes.lost.push_back(*old);
    if (old != before.end() && mesh.necks[*old].order() == part.neck.order()) {
      necks.push_back(*old++);
    } else if (necks.empty() || mesh.necks[necks.back()].order() != part.neck.order()) {
      if (spare_ids_.empty()) {
        spare_ids_.push_back(static_cast<std::uint32_t>(mesh.necks.size()));
        mesh.necks.emplace_back();
      }
      necks.push_back(spare_ids_.back());
      spare_ids_.pop_back();
      mesh.necks[necks.back()] = part.neck;
    }
    part.id = necks.back();
  }
  changes.lost.insert(changes.lost.end(), old, before.end());
  necks.shrink_to_fit();
  for (std::uint32_t place = 0; place < necks.size(); ++place) mesh.necks[necks[place]].place = place;

  std::sort(parts.begin(), parts.end(), part_comes_first);
  std::vector<NeckPart>& filed = pages_[id].parts;
  auto was = filed.begin();
  for (const NeckPart& part : parts) {
    for (; was != filed.end() && part_comes_first(*was, part); ++was) changes.chunks.push_back(was->chunk);
    if (was != filed.end() && !part_comes_first(part, *was)) {
      ++was;
    } else if (changes.chunks.empty() || changes.chunks.back() != part.chunk) {
      changes.chunks.push_back(part.chunk);
    }
  }
  for (; was != filed.end(); ++was) changes.chunks.push_back(was->chunk);
  note_reach(id, filed, parts);
  filed = std::vector(parts);
}

NeckBook::Changes NeckBook::update(const Mesh& rough, std::span<const ChunkId> changed, Mesh& mesh, Effort& effort) {
  const Layout& layout = *rough.layout;
  pages_.resize(layout.plots.size());
  NeckFinder finder(rough, effort);
  Changes changes;
  std::vector<NeckPart> parts;
  // The other chunks within a neck's length, each with the changed ground near it.
  std::vector<std::pair<ChunkId, ChunkId>> onlookers;
  for (const ChunkId id : changed) {
    const Chunk& chunk = rough.chunks[id];
    const EdgeId first = edge_of(chunk.first, 0);
    std::vector<Lookout> lookouts;
    parts.clear();
    for (EdgeId wall = first; wall < edge_of(chunk.end, 0) && !effort.is_used_up(); ++wall) {
      if (side_index(wall) == 3 || !rough.is_floor(triangle_of(wall)) || !rough.is_wall(wall)) continue;
      const Box seen = finder.add_necks_from(wall, parts);
      if (seen.low != seen.high || layout.plots[id].rect.has_on_border(to_lattice(seen.low)))
        lookouts.push_back({wall - first, seen});
    }
    pages_[id].lookouts = std::vector(lookouts);
    file(id, parts, mesh, changes);
    if (changed.size() == pages_.size()) continue;
    layout.for_each_chunk_in(grown(layout.plots[id].rect.box(), 2 * limits::radius + 1), [&](ChunkId other) {
      if (!base::sorted_has(changed, other)) onlookers.emplace_back(other, id);
    });
  }

  std::sort(onlookers.begin(), onlookers.end());
  std::vector<EdgeId> stale;
  for (auto near = onlookers.begin(); near != onlookers.end();) {
    const ChunkId id = near->first;
    const auto end = std::find_if(near, onlookers.end(), [id](const auto& entry) { return entry.first != id; });
    parts.clear();
    stale.clear();
    for (Lookout& lookout : pages_[id].lookouts) {
      const auto saw = [&](const auto& entry) {
        return !is_empty(common(lookout.seen, layout.plots[entry.second].rect.box()));
      };
      if (std::none_of(near, end, saw)) continue;
      stale.push_back(lookout.leaving);
      lookout.seen = finder.add_necks_from(edge_of(rough.chunks[id].first, 0) + lookout.leaving, parts);
    }
    near = end;
    const std::vector<NeckPart>& filed = pages_[id].parts;
    const auto is_stale = [&](const NeckPart& part) { return base::sorted_has(stale, part.found_from); };
    // Mostly they find just what they found before.
    const auto is_filed = [&](const NeckPart& part) {
      return std::binary_search(filed.begin(), filed.end(), part, part_comes_first);
    };
    if (std::count_if(filed.begin(), filed.end(), is_stale) == std::ssize(parts) &&
        std::all_of(parts.begin(), parts.end(), is_filed))
      continue;
    std::remove_copy_if(filed.begin(), filed.end(), std::back_inserter(parts), is_stale);
    file(id, parts, mesh, changes);
  }

  base::sort_unique(changes.chunks);
  base::sort_unique(changes.lost);
  spare_ids_.insert(spare_ids_.end(), changes.lost.begin(), changes.lost.end());
  return changes;
}

std::vector<NeckPart> NeckBook::parts_in(ChunkId chunk) const {
  std::vector<NeckPart> parts;
  for (const ChunkId owner : pages_[chunk].drawn_from) {
    const std::vector<NeckPart>& filed = pages_[owner].parts;
    const auto known = std::ssize(parts);
    auto part = std::partition_point(filed.begin(), filed.end(), [&](const NeckPart& it) { return it.chunk < chunk; });
    for (; part != filed.end() && part->chunk == chunk; ++part) parts.push_back(*part);
    std::inplace_merge(parts.begin(), parts.begin() + known, parts.end(), part_comes_first);
  }
  return parts;
}

}  // namespace npc::nav
