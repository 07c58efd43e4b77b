#include "crowd/surroundings.hpp"

#include "base/prefetch.hpp"
#include "base/vectorise.hpp"
#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// A body looks this many metres beyond its edge, and as far again as it goes in these seconds, up to a limit in metres
// that keeps the query short for a very fast one.
constexpr double least_sight = 1.5;
constexpr double sight_seconds = 1.2;
constexpr double most_sight = 8;

/// Keeps the nearest of the bodies that it is offered.
class Shortlist {
 public:
  struct Candidate {
    Vec offset;
    double distance;
    float radius;
    Slot slot;
  };

  Shortlist() { gaps_.fill(std::numeric_limits<float>::infinity()); }

  void offer(const Candidate& candidate) {
    const auto gap = static_cast<float>(candidate.distance - candidate.radius);
    if (gap >= cut_off_) return;
    candidates_[count_] = candidate;
    gaps_[count_++] = gap;
    if (count_ == capacity) drop_the_furthest();
  }

  /// Visits the nearest in order.
  template <class Visit>
  void for_each(Visit visit) const {
    const Order order = nearest_first();
    for (std::size_t i = 0; i < std::min(count_, most_neighbours); ++i) visit(candidates_[order[i]]);
  }

 private:
  /// A whole number of vectors, with room beyond `most_neighbours`.
  static constexpr std::size_t capacity = 16;
  using Order = std::array<std::uint8_t, capacity>;

  /// Counts how many come before each. For so few that beats a sort, whose branches cannot be predicted.
  [[nodiscard]] Order nearest_first() const {
    Order order{};
    std::array<std::uint8_t, capacity> ties{};
    for (std::size_t i = 0; i < count_; ++i) {
      std::uint32_t nearer = 0;
      NPC_VECTOR_LOOP
      for (const float gap : gaps_) nearer += gap < gaps_[i] ? 1U : 0U;
      order[nearer + ties[nearer]++] = static_cast<std::uint8_t>(i);
    }
    return order;
  }

  void drop_the_furthest() {
    const Order order = nearest_first();
    const Shortlist all = *this;
    gaps_.fill(std::numeric_limits<float>::infinity());
    for (count_ = 0; count_ < most_neighbours; ++count_) {
      candidates_[count_] = all.candidates_[order[count_]];
      gaps_[count_] = all.gaps_[order[count_]];
    }
    cut_off_ = gaps_[count_ - 1];
  }

  std::array<Candidate, capacity> candidates_;
  std::array<float, capacity> gaps_{};
  std::size_t count_ = 0;
  float cut_off_ = std::numeric_limits<float>::infinity();
};

/// Tells whether a wall stands between a body and points near it.
class WallCheck {
 public:
  WallCheck(Crowd& crowd, Slot slot) : crowd_(crowd), slot_(slot) {
    if (crowd.mesh == nullptr) return;
    refresh_footing(crowd, slot);
    const Footing& footing = crowd.footings[slot];
    const Vec position = crowd.bodies[slot].position;
    from_anchor_ = position - footing.anchor;
    known_squared_ = length_squared(from_anchor_) < base::squared(footing.clear) ? base::squared(footing.clear) : 0;
    for (const nav::EdgeId wall : footing.walls) {
      if (wall == none) break;
      const base::Segment rim = crowd.mesh->segment(wall);
      walls_[count_++] = {rim.from - position, rim.to - position};
    }
  }

  bool hides(Vec offset, Slot other) {
    const bool may_be_upstairs = crowd_.has_floors() && std::abs(crowd_.bodies[other].height -
                                                                 crowd_.bodies[slot_].height) > nav::floor_tolerance;
    // Within the disc whose walls the body remembers, there is no need to go through the mesh.
    if (length_squared(from_anchor_ + offset) < known_squared_ && !may_be_upstairs) {
      for (const base::Segment& wall : std::span(walls_).first(count_)) {
        if (crosses(wall, {{}, offset})) return true;
      }
      return false;
    }
    if (!place_) place_ = place_of(crowd_, slot_);
    return place_->triangle == none ||
           !nav::is_walkable_line(*crowd_.mesh, *place_, {place_->position + offset, crowd_.bodies[other].height});
  }

 private:
  const Crowd& crowd_;
  Slot slot_;
  Vec from_anchor_;
  double known_squared_ = infinity;
  std::array<base::Segment, std::tuple_size_v<decltype(Footing::walls)>> walls_;  // as seen from the body
  std::size_t count_ = 0;
  std::optional<nav::Place> place_;
};

}  // namespace

Surroundings::Surroundings(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  // A walker's attention is on what lies ahead.
  const Vec ahead = no_longer_than(Vec(crowd.signals[slot].intent) * (sight_seconds / 2), most_sight / 2);
  const double sight = least_sight + body.radius + length(ahead);
  Shortlist nearest;
  bool is_alone = true;
  crowd.grid.for_each_near(body.position + ahead, sight, [&](const NeighbourGrid::Entry& entry, Vec from_focus) {
    if (!crowd.collide(slot, entry)) return;
    base::prefetch(&crowd.signals[entry.slot]);
    const Vec offset = from_focus + ahead;
    nearest.offer({offset, length(offset), entry.radius, entry.slot});
    is_alone = false;
  });
  if (is_alone) return;

  // Those behind a wall are no concern.
  WallCheck walls(crowd, slot);
  nearest.for_each([&](const Shortlist::Candidate& other) {
    const double gap = other.distance - body.radius - other.radius;
    if (gap > 0 && walls.hides(other.offset, other.slot)) return;
    neighbours_[count_++] = {other.offset, other.distance, gap, other.slot,
                             precedence(crowd, slot, other.slot, other.offset)};
  });
}

}  // namespace npc::crowd
