// Grid queries: the broad phase of collision, and the nearest neighbours for avoidance.

/// With more pairs than this for each body, listing them is given up and every body counts as crowded.
inline constexpr std::size_t most_pairs_each = 8;
/// How many pairs ahead views are prefetched.
inline constexpr std::uint32_t pairs_ahead = 24;
/// Up to this many neighbours are sorted by rank counting, which has no branches but takes quadratic time.
inline constexpr std::uint32_t most_counted = 32;

template <class T>
NPC_ALWAYS_INLINE void make_room(base::Vector<T>& list, std::size_t count) {
  if (list.size() < count + max_lanes) list.resize(count + count / 4 + max_lanes);
}

/// Appends the slots of a run of entries whose edges were within `reach` of a point.
NPC_ALWAYS_INLINE std::uint32_t list_run(const NeighbourGrid::Entry* entries, NeighbourGrid::Run run, Vecs point,
                                         float reach, Slot except, Slot* found) {
  std::uint32_t count = 0;
  std::uint32_t first = run.first;
  // One iteration is nearly always enough, so it is run even for an empty run, to save a branch.
  do {
    const Quad entry = load_quad(records_at<const std::byte>(entries + first, lane_numbers.data()).data(), 0);
    const Floats apart = as_floats(entry.c) + reach;
    const Mask is_near = less(square(minus(first_pair(entry), point)), apart * apart);
    count += store_where(found + count, entry.d,
                         is_near & lanes_below(run.end - first) & !equal(entry.d, in_each_lane(except)));
    first += width;
  } while (first < run.end);
  return count;
}

inline bool list_pairs(const Crowd& crowd, Worker& worker, std::uint32_t first, std::uint32_t end) {
  const NeighbourGrid& grid = crowd.grid;
  const NeighbourGrid::Entry* entries = grid.entries();
  ClosePairs& pairs = worker.pairs;
  std::uint32_t count = 0;
  for (std::uint32_t entry = first; entry < end; ++entry) {
    const PackedVec point = entries[entry].position;
    const float reach = entries[entry].radius + NeighbourGrid::pairing_gap;
    const Slot slot = entries[entry].slot;
    const std::uint32_t before = count;
    grid.for_each_later_run(entry, point, reach, [&](NeighbourGrid::Run run) {
      make_room(pairs.others, count + run.end - run.first);
      count += list_run(entries, run, in_each_lane(point), reach, slot, &pairs.others[count]);
    });
    if (count > most_pairs_each * (end - first)) return false;
    make_room(pairs.ones, count);
    std::uint32_t at = before;
    do {
      store(&pairs.ones[at], in_each_lane(slot));
      at += width;
    } while (at < count);
  }
  pairs.count = count;
  // Lanes past the last pair are padded with a valid slot.
  if (count == 0) return true;
  make_room(pairs.others, count);
  std::fill_n(&pairs.ones[count], max_lanes, 0);
  std::fill_n(&pairs.others[count], max_lanes, 0);
  return true;
}

inline void test_pairs(const Crowd& crowd, Worker& worker) {
  const ClosePairs& pairs = worker.pairs;
  const auto two_steps = static_cast<float>(2 * crowd.step_seconds);
  worker.crowded.clear();
  for (std::uint32_t first = 0; first < pairs.count; first += width) {
    for (std::uint32_t ahead = first + pairs_ahead; ahead < std::min(first + pairs_ahead + width, pairs.count);
         ++ahead) {
      base::prefetch(&crowd.views[pairs.ones[ahead]]);
      base::prefetch(&crowd.views[pairs.others[ahead]]);
    }
    const Records ones = views_at(crowd, &pairs.ones[first]);
    const Records others = views_at(crowd, &pairs.others[first]);
    const Quad one = load_quad(ones.data(), offsetof(NeighbourView, position));
    const Quad other = load_quad(others.data(), offsetof(NeighbourView, position));
    const Floats radii = as_floats(load_quad(ones.data(), offsetof(NeighbourView, radius)).a) +
                         as_floats(load_quad(others.data(), offsetof(NeighbourView, radius)).a);
    const Floats meant = larger(square(first_pair(load_quad(ones.data(), offsetof(NeighbourView, intent)))),
                                square(first_pair(load_quad(others.data(), offsetof(NeighbourView, intent)))));
    const Floats speed = root(larger(meant, larger(square(second_pair(one)), square(second_pair(other)))));
    const Floats room = smaller(speed * two_steps + contact_margin, Floats(most_contact_range));
    const Floats apart = radii + room + NeighbourGrid::rounding;
    const Mask is_close = less(square(minus(first_pair(one), first_pair(other))), apart * apart);
    for (const std::uint32_t pair : SetBits(bits_of(is_close & lanes_below(pairs.count - first)), first)) {
      worker.crowded.push_back(pairs.ones[pair]);
      worker.crowded.push_back(pairs.others[pair]);
    }
  }
}

inline void list_near(const Crowd& crowd, GridResults& found, PackedVec point, float reach, Slot except) {
  const float loose_reach = reach + crowd.grid.most_drift();
  std::uint32_t count = found.count;
  crowd.grid.for_each_run(point, loose_reach, [&](NeighbourGrid::Run run) {
    make_room(found.slots, count + run.end - run.first);
    count += list_run(crowd.grid.entries(), run, in_each_lane(point), loose_reach, except, &found.slots[count]);
  });
  found.count = count;
}

/// Moves the nearest to the front, in no order.
inline void keep_nearest(Worker& worker, std::uint32_t count) {
  worker.ranked.clear();
  for (std::uint32_t i = 0; i < count; ++i)
    worker.ranked.emplace_back(std::bit_cast<float>(worker.gaps[i]), worker.in_range[i]);
  std::nth_element(worker.ranked.begin(), worker.ranked.begin() + most_neighbours, worker.ranked.end());
  for (std::uint32_t i = 0; i < most_neighbours; ++i) {
    worker.gaps[i] = std::bit_cast<std::uint32_t>(worker.ranked[i].first);
    worker.in_range[i] = worker.ranked[i].second;
  }
}

inline void pick_nearest(const Crowd& crowd, Worker& worker, const ScanCandidates& candidates, NeighbourSet& nearby) {
  const ScanArea& area = candidates.area;
  const auto found = static_cast<std::uint32_t>(candidates.found.size());
  const Slot* const found_slots = candidates.found.data();
  make_room(worker.in_range, found);
  make_room(worker.gaps, found);
  Slot* const slots = worker.in_range.data();
  std::uint32_t* const gaps = worker.gaps.data();
  std::uint32_t count = 0;
  for (std::uint32_t first = 0; first < found; first += width) {
    // Lanes past the last candidate are padded with the body's own slot.
    std::array<Slot, width> lanes;
    const Ints slot = select(lanes_below(found - first), load(found_slots + first), in_each_lane(area.slot));
    store(lanes.data(), slot);
    const Records others = views_at(crowd, lanes.data());
    const Vecs offset =
        minus(first_pair(load_quad(others.data(), offsetof(NeighbourView, position))), in_each_lane(area.position));
    const Floats radius = as_floats(load_quad(others.data(), offsetof(NeighbourView, radius)).a);
    const Floats apart = radius + area.reach;
    const Mask in_range =
        less(square(minus(offset, in_each_lane(area.ahead))), apart * apart) & lanes_below(found - first);
    store_where(gaps + count, as_ints(root(square(offset)) - radius), in_range);
    count += store_where(slots + count, slot, in_range);
  }
  if (count > most_counted) {
    keep_nearest(worker, count);
    count = most_neighbours;
  }

  // Each one's place is the number that are nearer. Slots break ties, so the grid's order does not affect the result.
  std::array<std::uint32_t, most_counted> places;
  for (std::uint32_t first = 0; first < count; first += width) {
    const Floats gap = as_floats(load(gaps + first));
    const Ints slot = load(slots + first);
    Ints nearer = 0;
    for (std::uint32_t other = 0; other < count; ++other) {
      const Floats their_gap = std::bit_cast<float>(gaps[other]);
      nearer = counted(nearer, less(their_gap, gap) | (equal(their_gap, gap) & less(in_each_lane(slots[other]), slot)));
    }
    store(&places[first], nearer);
  }
  nearby.slots.fill(area.slot);
  for (std::uint32_t i = 0; i < count; ++i) nearby.slots[std::min(places[i], most_neighbours)] = slots[i];
  nearby.count = std::min(count, most_neighbours);
}
