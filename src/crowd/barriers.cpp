#include "crowd/barriers.hpp"

namespace npc::crowd {
namespace {

// Metres by which a body may brush a barrier that it is only passing.
constexpr double brushing = 0.02;
// Metres. Even a body of no size touches a barrier that it crosses.
constexpr double least_touching_reach = 0.002;
// Metres short of touching at which a body stops at a barrier.
constexpr double stand_off = 0.1;

base::Box box_of(base::Segment line, double margin) {
  return joined(box_round(line.from, margin), box_round(line.to, margin));
}

double touching_reach(const Body& body) { return std::max(body.radius - brushing, least_touching_reach); }

}  // namespace

void Barriers::set(std::uint32_t index, const Barrier& barrier) {
  if (index >= all_.size()) all_.resize(index + 1);
  if (all_[index].present) --count_;
  all_[index] = barrier;
  if (barrier.present) ++count_;
  index_is_stale_ = true;
}

std::span<const std::uint32_t> Barriers::near(base::Box box) const {
  if (count_ == 0) return {};
  if (std::exchange(index_is_stale_, false)) {
    index_.clear();
    for (std::uint32_t i = 0; i < all_.size(); ++i) {
      if (all_[i].present) index_.add(i, box_of(all_[i].line, 0));
    }
    index_.sort();
  }
  index_.find(box, found_);
  return found_;
}

int Barriers::shut_across(base::Segment line) const {
  int count = 0;
  for (const std::uint32_t index : near(box_of(line, 0)))
    count += all_[index].shut && crosses(line, all_[index].line) ? 1 : 0;
  return count;
}

bool Barriers::bars(const Body& body, Slot slot, std::uint32_t index) const {
  const Barrier& barrier = all_[index];
  if (!barrier.present || lets_through(slot, index)) return false;
  return barrier.shut || distance_squared(barrier.line, body.position) >= base::squared(body.radius);
}

std::optional<Vec> Barriers::first_stop(const Body& body, Slot slot, std::span<const nav::Bend> bends) const {
  std::optional<Vec> stop;
  Vec from = bends.front().centre;
  const auto is_barred = [&](base::Segment piece, double reach) {
    const std::span<const std::uint32_t> nearby = near(box_of(piece, reach));
    return std::any_of(nearby.begin(), nearby.end(), [&](std::uint32_t index) {
      return closer_than(all_[index].line, piece, reach) && bars(body, slot, index);
    });
  };
  if (count_ == 0) return stop;
  nav::for_each_path_point(bends, [&](Vec to) {
    const Vec start = std::exchange(from, to);
    if (stop || !is_barred({start, to}, touching_reach(body))) return;
    // Halve the piece until the last point that is clear is known.
    Vec clear = start;
    while (distance(clear, to) > brushing) {
      const Vec middle = (clear + to) / 2;
      (is_barred({start, middle}, body.radius + stand_off) ? to : clear) = middle;
    }
    stop = clear;
  });
  return stop;
}

Vec Barriers::clear_of_barred(const Body& body, Slot slot, Vec goal) const {
  for (const std::uint32_t index : near(box_round(goal, body.radius))) {
    const base::Segment line = all_[index].line;
    const Vec foot = nearest_on(line, goal);
    if (distance(foot, goal) >= body.radius || !bars(body, slot, index)) continue;
    const Vec normal = left_of(unit_or(line.to - line.from, {1, 0}));
    goal = foot + unit_or(goal - foot, dot(normal, body.position - foot) < 0 ? -normal : normal) * body.radius;
  }
  return goal;
}

}  // namespace npc::crowd
