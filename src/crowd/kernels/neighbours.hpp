// Finding bodies in the grid.

/// Beyond this many pairs for each body a crowd is a heap, in which everybody is crowded anyhow.
inline constexpr std::size_t most_pairs_each = 8;
/// How far ahead the signals of pairs are asked for.
inline constexpr std::uint32_t pairs_ahead = 24;
/// Up to this many neighbours are put in order by counting, which has no branches but takes their number squared.
inline constexpr std::uint32_t most_counted = 32;

template <class T>
NPC_ALWAYS_INLINE void make_room(base::Vector<T>& list, std::size_t count) {
  if (list.size() < count + widest) list.resize(count + count / 4 + widest);
}

/// Appends the slots of a run of entries whose edges were within `reach` of a point.
NPC_ALWAYS_INLINE std::uint32_t list_run(const NeighbourGrid::Entry* entries, NeighbourGrid::Run run, Vecs point,
                                         float reach, Slot but, Slot* found) {
  std::uint32_t count = 0;
  std::uint32_t first = run.first;
  // One turn is nearly always enough, so it is taken even for an empty run.
  do {
    const Quad entry = load_quad(records_at<const std::byte>(entries + first, lane_numbers.data()).data(), 0);
    const Floats apart = as_floats(entry.c) + reach;
    const Mask is_near = less(square(minus(first_pair(entry), point)), apart * apart);
    count += store_where(found + count, entry.d,
                         is_near & lanes_below(run.end - first) & !equal(entry.d, in_each_lane(but)));
    first += width;
  } while (first < run.end);
  return count;
}

inline bool list_pairs(const Crowd& crowd, Worker& worker, std::uint32_t first, std::uint32_t end) {
  const NeighbourGrid& grid = crowd.grid;
  const NeighbourGrid::Entry* entries = grid.entries();
  Pairs& pairs = worker.pairs;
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
  // The lanes past the last pair look at a body that there is.
  if (count == 0) return true;
  make_room(pairs.others, count);
  std::fill_n(&pairs.ones[count], widest, 0);
  std::fill_n(&pairs.others[count], widest, 0);
  return true;
}

inline void test_pairs(const Crowd& crowd, Worker& worker) {
  const Pairs& pairs = worker.pairs;
  const auto both_strides = static_cast<float>(2 * crowd.step_seconds);
  worker.crowded.clear();
  for (std::uint32_t first = 0; first < pairs.count; first += width) {
    for (std::uint32_t ahead = first + pairs_ahead; ahead < std::min(first + pairs_ahead + width, pairs.count);
         ++ahead) {
      base::prefetch(&crowd.signals[pairs.ones[ahead]]);
      base::prefetch(&crowd.signals[pairs.others[ahead]]);
    }
    const Records ones = signals_at(crowd, &pairs.ones[first]);
    const Records others = signals_at(crowd, &pairs.others[first]);
    const Quad one = load_quad(ones.data(), offsetof(Signal, position));
    const Quad other = load_quad(others.data(), offsetof(Signal, position));
    const Floats radii = as_floats(load_quad(ones.data(), offsetof(Signal, radius)).a) +
                         as_floats(load_quad(others.data(), offsetof(Signal, radius)).a);
    const Floats meant = larger(square(first_pair(load_quad(ones.data(), offsetof(Signal, intent)))),
                                square(first_pair(load_quad(others.data(), offsetof(Signal, intent)))));
    const Floats speed = root(larger(meant, larger(square(second_pair(one)), square(second_pair(other)))));
    const Floats room = smaller(speed * both_strides + elbow_margin, Floats(most_elbow_room));
    const Floats apart = radii + room + NeighbourGrid::rounding;
    const Mask is_close = less(square(minus(first_pair(one), first_pair(other))), apart * apart);
    for (Set close = bits_of(is_close & lanes_below(pairs.count - first)); close != 0; close &= close - 1) {
      const std::uint32_t pair = first + lowest_of(close);
      worker.crowded.push_back(pairs.ones[pair]);
      worker.crowded.push_back(pairs.others[pair]);
    }
  }
}

inline void list_near(const Crowd& crowd, Found& found, PackedVec point, float reach, Slot but) {
  const float loose_reach = reach + crowd.grid.leeway();
  std::uint32_t count = found.count;
  crowd.grid.for_each_run(point, loose_reach, [&](NeighbourGrid::Run run) {
    make_room(found.slots, count + run.end - run.first);
    count += list_run(crowd.grid.entries(), run, in_each_lane(point), loose_reach, but, &found.slots[count]);
  });
  found.count = count;
}

/// Moves the nearest to the front, in no order.
inline void keep_nearest(Worker& worker, std::uint32_t count) {
  worker.ranked.clear();
  for (std::uint32_t i = 0; i < count; ++i)
    worker.ranked.emplace_back(std::bit_cast<float>(worker.gaps[i]), worker.in_sight[i]);
  std::nth_element(worker.ranked.begin(), worker.ranked.begin() + most_neighbours, worker.ranked.end());
  for (std::uint32_t i = 0; i < most_neighbours; ++i) {
    worker.gaps[i] = std::bit_cast<std::uint32_t>(worker.ranked[i].first);
    worker.in_sight[i] = worker.ranked[i].second;
  }
}

inline void pick_nearest(const Crowd& crowd, Worker& worker, const Glance& glance, Sight& sight) {
  const Eye& eye = glance.eye;
  const auto found = static_cast<std::uint32_t>(glance.found.size());
  const Slot* const candidates = glance.found.data();
  make_room(worker.in_sight, found);
  make_room(worker.gaps, found);
  Slot* const slots = worker.in_sight.data();
  std::uint32_t* const gaps = worker.gaps.data();
  std::uint32_t count = 0;
  for (std::uint32_t first = 0; first < found; first += width) {
    // The lanes past the last look at the body itself.
    std::array<Slot, width> lanes;
    const Ints slot = select(lanes_below(found - first), load(candidates + first), in_each_lane(eye.slot));
    store(lanes.data(), slot);
    const Records others = signals_at(crowd, lanes.data());
    const Vecs offset =
        minus(first_pair(load_quad(others.data(), offsetof(Signal, position))), in_each_lane(eye.position));
    const Floats radius = as_floats(load_quad(others.data(), offsetof(Signal, radius)).a);
    const Floats apart = radius + eye.reach;
    const Mask in_sight =
        less(square(minus(offset, in_each_lane(eye.ahead))), apart * apart) & lanes_below(found - first);
    store_where(gaps + count, as_ints(root(square(offset)) - radius), in_sight);
    count += store_where(slots + count, slot, in_sight);
  }
  if (count > most_counted) {
    keep_nearest(worker, count);
    count = most_neighbours;
  }

  // Each goes after as many as are nearer. Slots break ties, so the order in which they were found never shows.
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
  sight.slots.fill(eye.slot);
  for (std::uint32_t i = 0; i < count; ++i) sight.slots[std::min(places[i], most_neighbours)] = slots[i];
  sight.count = std::min(count, most_neighbours);
}
