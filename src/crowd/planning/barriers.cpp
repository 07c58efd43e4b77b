#include "crowd/planning/barriers.hpp"

namespace npc::crowd {
namespace {

// Metres by which a body may brush a barrier that it is only passing.
constexpr double graze_tolerance = 0.02;
// Metres. Even a body of no size touches a barrier that it crosses.
constexpr double least_touching_reach = 0.002;
// Metres short of touching at which a body stops at a barrier.
constexpr double stand_off = 0.1;

double touching_reach(const Body& body) { return std::max(body.radius - graze_tolerance, least_touching_reach); }

}  // namespace

bool Barrier::is_on_floor_of(const nav::Mesh* mesh, nav::Place from, Vec to) const {
  if (!height || mesh == nullptr || from.triangle == none) return true;
  return is_at(height_at(*mesh, place_along(*mesh, from, nearest_on({from.position, to}, (line.from + line.to) / 2))));
}

void Barriers::set(std::uint32_t index, const Barrier& barrier) {
  if (index >= all_.size()) {
    all_.resize(index + 1);
    states_.resize(index + 1);
  }
  if (all_[index].present) --count_;
  all_[index] = barrier;
  if (barrier.present) ++count_;
  index_is_stale_ = true;
}

void Barriers::set_opens_doors(Slot slot, bool opens_doors) {
  if (opens_doors) {
    cannot_open_.erase(slot);
  } else {
    cannot_open_.insert(slot);
  }
}

void Barriers::forget_access() {
  keys = {};
  cannot_open_.clear();
}

void Barriers::refresh_index() const {
  if (!std::exchange(index_is_stale_, false)) return;
  index_.clear();
  for (std::uint32_t i = 0; i < all_.size(); ++i) {
    if (all_[i].present) index_.add(i, box_of(all_[i].line));
  }
  index_.sort();
}

std::span<const std::uint32_t> Barriers::near(base::Box box, base::Vector<std::uint32_t>& found) const {
  index_.find(box, found);
  return found;
}

std::span<const std::uint32_t> Barriers::near(base::Box box) const {
  if (count_ == 0) return {};
  refresh_index();
  return near(box, found_);
}

int Barriers::shut_across(const nav::Mesh* mesh, nav::Place from, Vec to) const {
  const base::Segment line{from.position, to};
  int count = 0;
  for (const std::uint32_t index : near(box_of(line))) {
    const Barrier& barrier = all_[index];
    if (barrier.shut && crosses(line, barrier.line) && barrier.is_on_floor_of(mesh, from, to)) ++count;
  }
  return count;
}

bool Barriers::lets_through(Slot slot, std::uint32_t index, DoorState state) const {
  if (state == DoorState::Open) return true;
  return !cannot_open_.contains(slot) && (state == DoorState::Closed || keys.holds(slot, index));
}

bool Barriers::bars(const Body& body, Slot slot, std::uint32_t index) const {
  const Barrier& barrier = all_[index];
  if (!barrier.present || lets_through(slot, index)) return false;
  return barrier.shut || !barrier.is_at(body.height) ||
         distance_squared(barrier.line, body.position) >= base::squared(body.radius);
}

std::optional<nav::Place> Barriers::first_stop(const nav::Mesh* mesh, const Body& body, Slot slot,
                                               nav::TriangleId start, std::span<const nav::Bend> bends) const {
  std::optional<nav::Place> stop;
  if (!has_lines()) return stop;
  nav::Place from{bends.front().centre, start};
  const auto place_at = [&](Vec point) {
    return mesh != nullptr && mesh->is_surface && start != none ? place_along(*mesh, from, point)
                                                                : nav::Place{point, start};
  };
  const auto is_barred = [&](Vec to, double reach) {
    const base::Segment piece{from.position, to};
    const std::span<const std::uint32_t> nearby = near(grown(box_of(piece), reach));
    return std::any_of(nearby.begin(), nearby.end(), [&](std::uint32_t index) {
      return closer_than(all_[index].line, piece, reach) && bars(body, slot, index) &&
             all_[index].is_on_floor_of(mesh, from, to);
    });
  };
  nav::for_each_path_point(bends, [&](Vec to) {
    if (stop) return;
    const std::optional<double> share = one_ways->first_stop({from.position, to});
    if (share) to = from.position + (to - from.position) * *share;
    if (!is_barred(to, touching_reach(body))) {
      if (share) stop = place_at(to + no_longer_than(from.position - to, body.radius + stand_off));
      from = place_at(to);
      return;
    }
    // Bisects the piece for the last point that is clear.
    Vec clear = from.position;
    while (distance(clear, to) > graze_tolerance) {
      const Vec middle = (clear + to) / 2;
      (is_barred(middle, body.radius + stand_off) ? to : clear) = middle;
    }
    stop = place_at(clear);
  });
  return stop;
}

Vec Barriers::clear_of_barred(const Body& body, Slot slot, const Location& requested) const {
  Vec goal = requested.ground;
  for (const std::uint32_t index : near(box_round(goal, body.radius))) {
    const base::Segment line = all_[index].line;
    const Vec foot = nearest_on(line, goal);
    if (distance(foot, goal) >= body.radius || !all_[index].is_at(requested.height) || !bars(body, slot, index))
      continue;
    const Vec normal = left_of(unit_or(line.to - line.from, {1, 0}));
    goal = foot + unit_or(goal - foot, dot(normal, body.position - foot) < 0 ? -normal : normal) * body.radius;
  }
  return goal;
}

}  // namespace npc::crowd
