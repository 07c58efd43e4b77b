// SIMD helpers: 2D vectors, neighbour masks and gathered records, one in each lane.

static_assert(width <= max_lanes);

inline constexpr float endless = std::numeric_limits<float>::infinity();
/// Added to a divisor that may be zero.
inline constexpr float tiny = 1e-6F;

struct Vecs {
  Floats x;
  Floats y;
};

NPC_ALWAYS_INLINE Vecs in_each_lane(PackedVec a) { return {a.x, a.y}; }
NPC_ALWAYS_INLINE Ints in_each_lane(std::uint32_t a) { return static_cast<std::int32_t>(a); }
NPC_ALWAYS_INLINE Vecs plus(Vecs a, Vecs b) { return {a.x + b.x, a.y + b.y}; }
NPC_ALWAYS_INLINE Vecs minus(Vecs a, Vecs b) { return {a.x - b.x, a.y - b.y}; }
NPC_ALWAYS_INLINE Vecs times(Vecs a, Floats k) { return {a.x * k, a.y * k}; }
NPC_ALWAYS_INLINE Floats dot(Vecs a, Vecs b) { return a.x * b.x + a.y * b.y; }
NPC_ALWAYS_INLINE Floats cross(Vecs a, Vecs b) { return a.x * b.y - a.y * b.x; }
NPC_ALWAYS_INLINE Floats square(Vecs a) { return dot(a, a); }
NPC_ALWAYS_INLINE Vecs either(Mask mask, Vecs yes, Vecs no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}
NPC_ALWAYS_INLINE Mask is_negative(Floats a) { return less(a, Floats(0.0F)); }
NPC_ALWAYS_INLINE Mask is_positive(Floats a) { return less(Floats(0.0F), a); }
NPC_ALWAYS_INLINE Mask has_any(Ints a, std::uint32_t bits) { return !equal(a & in_each_lane(bits), Ints(0)); }

NPC_ALWAYS_INLINE Vecs load_vecs(const VecColumn& from, std::uint32_t first) {
  return {load(&from.x[first]), load(&from.y[first])};
}
NPC_ALWAYS_INLINE void store_vecs(VecColumn& to, std::uint32_t first, Vecs value) {
  store(&to.x[first], value.x);
  store(&to.y[first], value.y);
}

inline constexpr std::array<std::uint32_t, max_lanes> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};
inline constexpr std::array<std::uint32_t, max_lanes> lane_bits{1, 2, 4, 8, 16, 32, 64, 128};

/// The first `count` lanes.
NPC_ALWAYS_INLINE Mask lanes_below(std::uint32_t count) { return less(load(lane_numbers.data()), in_each_lane(count)); }
/// Expands a mask of neighbours, from neighbour `first` on, to a mask of lanes.
NPC_ALWAYS_INLINE Mask members(NeighbourMask set, std::uint32_t first) {
  const Ints bits = load(lane_bits.data());
  return equal(in_each_lane(set >> first) & bits, bits);
}
NPC_ALWAYS_INLINE NeighbourMask set_of(Mask mask, std::uint32_t first) { return bits_of(mask) << first; }

template <class Byte, class Record>
NPC_ALWAYS_INLINE std::array<Byte*, width> records_at(Record* records, const Slot* slots) {
  std::array<Byte*, width> addresses;
  for (std::uint32_t lane = 0; lane < width; ++lane) addresses[lane] = reinterpret_cast<Byte*>(records + slots[lane]);
  return addresses;
}

using Records = std::array<const std::byte*, width>;

NPC_ALWAYS_INLINE Records views_at(const Crowd& crowd, const Slot* slots) {
  return records_at<const std::byte>(crowd.views.data(), slots);
}
NPC_ALWAYS_INLINE Vecs first_pair(const Quad& quad) { return {as_floats(quad.a), as_floats(quad.b)}; }
NPC_ALWAYS_INLINE Vecs second_pair(const Quad& quad) { return {as_floats(quad.c), as_floats(quad.d)}; }
NPC_ALWAYS_INLINE Quad quad_of(Vecs first, Vecs second) {
  return {as_ints(first.x), as_ints(first.y), as_ints(second.x), as_ints(second.y)};
}

// A `NeighbourView` is loaded as four quads of 16 bytes.
static_assert(offsetof(NeighbourView, velocity) == offsetof(NeighbourView, position) + 8);
static_assert(offsetof(NeighbourView, heading) == offsetof(NeighbourView, intent) + 8);
static_assert(offsetof(NeighbourView, remaining) == offsetof(NeighbourView, radius) + 4 &&
              offsetof(NeighbourView, queue_distance) == offsetof(NeighbourView, radius) + 8 &&
              offsetof(NeighbourView, queue) == offsetof(NeighbourView, radius) + 12);
static_assert(offsetof(NeighbourView, leader) == offsetof(NeighbourView, rank) + 8 &&
              offsetof(NeighbourView, right_of_way) == offsetof(NeighbourView, rank) + 12 &&
              offsetof(NeighbourView, priority) == offsetof(NeighbourView, rank) + 13 &&
              offsetof(NeighbourView, unyielding) == offsetof(NeighbourView, rank) + 14 &&
              offsetof(NeighbourView, outcome) == offsetof(NeighbourView, rank) + 15);
static_assert(std::endian::native == std::endian::little,
              "The kernels find a rank's halves and a view's bytes by place.");
