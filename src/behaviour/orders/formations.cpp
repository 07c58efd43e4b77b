#include "behaviour/orders/formations.hpp"

#include "base/trig.hpp"
#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/stations.hpp"

namespace npc::behaviour {
namespace {

// Radii from one to the next in a single file.
constexpr double file_spacing = 3;
// Seconds before a wall at which a place starts to move in.
constexpr double narrows_ahead_by = 2;

}  // namespace

Vec place_in_formation(const FormUp& order, std::uint32_t rank, std::uint32_t count) {
  const std::uint32_t row = rank / 2 + 1;
  const double out = double{order.spacing} * row;
  const double side = rank % 2 == 0 ? 1 : -1;
  switch (order.formation) {
    case Formation::Wedge:
      return Vec{-out, side * out} / std::numbers::sqrt2;
    case Formation::Line:
      return {0, side * out};
    case Formation::Column:
      return {-double{order.spacing} * (rank + 1), 0};
    case Formation::Ring:
      break;
  }
  // Nobody is straight ahead of the leader.
  const double places = std::max(count, rank + 1);
  const double radius = order.spacing * std::max(1.0, places / (2 * base::pi));
  return base::direction_at(base::pi * ((2 * rank + 1) / places - 1)) * -radius;
}

Vec narrowed_place(TaskContext self, Slot leader, nav::Place middle, Vec heading, Vec wanted, std::uint32_t rank) {
  const nav::Place level = walk_by(self, middle, heading * wanted.x);
  const nav::Place beside = walk_by(self, level, left_of(heading) * wanted.y);
  const double foresight = narrows_ahead_by * length(steady_velocity(self.crowd(), leader));
  const auto shortfall = [](nav::Place from, nav::Place to, double metres) {
    return metres > 0 ? std::max(0.0, 1 - distance(from.position, to.position) / metres) : 0;
  };
  const double squeeze =
      std::max(shortfall(level, beside, std::abs(wanted.y)),
               std::min(1.0, 2 * shortfall(beside, walk_by(self, beside, heading * foresight), foresight)));
  const double in_file = std::min(wanted.x, -file_spacing * self.body().radius * (rank + 1));
  const nav::Place back = walk_by(self, middle, heading * (wanted.x + (in_file - wanted.x) * squeeze));
  return walk_by(self, back, left_of(heading) * (wanted.y * (1 - squeeze))).position - middle.position;
}

bool is_too_narrow_to_pass(TaskContext self, Slot leader, nav::Place middle, Vec heading) {
  constexpr double elbow_room = 0.1;  // metres
  const double needed = self.body().radius + self.crowd().bodies[leader].radius + elbow_room;
  const Vec aside = left_of(heading) * (2 * needed);
  return distance(walk_by(self, middle, aside).position, walk_by(self, middle, -aside).position) < needed;
}

Vec place_ahead(TaskContext self, AgentId leader, nav::Place middle, Vec heading) {
  const auto lead_of = [&](Slot slot) { return dot(self.crowd().bodies[slot].position - middle.position, heading); };
  double metres = 0;
  self.objects().formations.for_each_round(leader, [&](Slot other, const objects::FormationMember& /*member*/) {
    if (lead_of(other) > 0 && lead_of(other) <= lead_of(self.slot()))
      metres += file_spacing * self.crowd().bodies[other].radius;
  });
  return walk_by(self, middle, heading * metres).position - middle.position;
}

}  // namespace npc::behaviour
