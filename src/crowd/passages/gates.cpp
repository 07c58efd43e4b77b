#include "crowd/passages/gates.hpp"

#include "nav/query/floors.hpp"

namespace npc::crowd {
namespace {

// Metres beyond their own widths that two bodies need to pass each other at a walk.
constexpr double passing_margin = 0.25;
// Two streams need a lane each, and room to sort themselves into those: this many times the sum of their radii.
constexpr double stream_width = 3.2;
// Up to this many times the sum of their radii, two streams have to queue for it.
constexpr double queued_width = 4.5;
// To wait beside a wide bottleneck takes a disc of this many times its width.
constexpr double widening = 1.3;
// Passages are sized for others of up to this many times the body's radius. For larger ones it just steps aside.
constexpr double largest_ratio = 3;
// A stretch shorter than this many radii is no place to wait, however wide.
constexpr double waiting_length = 7;
// Shares of the probing disc's radius: its distance from walls that counts as clear, and from the point that counts as
// covering it. Pushing the disc off walls only converges on its place, so both are lenient.
constexpr double clear_share = 0.95;
constexpr double covering_share = 1.1;

}  // namespace

bool is_one_way(double width, double radius, double other_radius, std::uint32_t users) {
  if (other_radius == 0) return false;
  const double pair = radius + other_radius;
  return width < 2 * pair + passing_margin || (users >= stream_size && width < stream_width * pair);
}

void GateFinder::trace_route(nav::TriangleId start, std::span<const nav::Bend> bends, double radius,
                             double other_radius) {
  const nav::Mesh& mesh = *mesh_;
  points_ = {{{bends.front().centre, start}, 0}};
  crossings_.clear();
  nav::for_each_path_point(bends, [&](Vec point) {
    const RoutePoint from = points_.back();
    const double leg = distance(from.place.position, point);
    if (leg == 0) return;
    const nav::TriangleId triangle =
        nav::raycast(mesh, from.place, point, nav::VertexSide::Left, [&](nav::EdgeId edge) {
          if (mesh.is_wall(edge)) return false;
          if (mesh.edge(edge).width + 2 * mesh.layout->shrunk_by >= queued_width * (radius + other_radius)) return true;
          const base::Segment rim = mesh.segment(edge);
          const double before = std::abs(cross(rim.to - rim.from, from.place.position - rim.from));
          const double after = std::abs(cross(rim.to - rim.from, point - rim.from));
          const nav::BottleneckEdge& half = mesh.bottleneck_edge(edge);
          crossings_.push_back({from.walked + leg * before / (before + after + 1e-12), half.bottleneck, half.reversed});
          return true;
        });
    if (triangle != none) points_.push_back({{point, triangle}, from.walked + leg});
  });
}

nav::Place GateFinder::place_at(double walked) const {
  const auto next = std::partition_point(points_.begin(), points_.end(),
                                         [walked](const RoutePoint& at) { return at.walked <= walked; });
  if (next == points_.end()) return points_.back().place;
  if (next == points_.begin()) return next->place;
  const RoutePoint& last = *(next - 1);
  const Vec position = last.place.position + (next->place.position - last.place.position) *
                                                 ((walked - last.walked) / (next->walked - last.walked));
  return {position, nav::locate_from(*mesh_, last.place.triangle, position)};
}

/// There is room where a disc as wide as two streams fits and covers the point. The disc starts on the point and is
/// pushed off the nearest wall a few times.
bool GateFinder::has_room(double walked) {
  constexpr int bounces = 8;  // a corner takes two, and a funnel several
  const nav::Place place = place_at(walked);
  if (place.triangle == none) return false;
  walls_.clear();
  flood_->for_each_wall_near(*mesh_, place, 2 * room_radius_,
                             [&](nav::EdgeId wall) { walls_.push_back(mesh_->segment(wall)); });
  Vec centre = place.position;
  for (int bounce = 0; bounce < bounces; ++bounce) {
    Vec away{room_radius_, room_radius_};
    for (const base::Segment& wall : walls_) {
      const Vec from_wall = centre - nearest_on(wall, centre);
      if (length_squared(from_wall) < length_squared(away)) away = from_wall;
    }
    if (length_squared(away) > base::squared(clear_share * room_radius_)) return true;
    centre += unit_or(away, {}) * room_radius_ - away;
    if (distance(centre, place.position) > covering_share * room_radius_) return false;
  }
  return false;
}

double GateFinder::find_room(double from, double to) {
  const double whole = std::abs(to - from);
  const double sense = to < from ? -1 : 1;
  // In the doorway itself the walls push the disc both ways, so the first probe is a little way out.
  for (int looks = 0; (looks + 0.5) * room_radius_ < whole; ++looks) {
    if (has_room(from + sense * (looks + 0.5) * room_radius_)) return from + sense * looks * room_radius_;
  }
  return to;
}

Gate GateFinder::gate_at(double walked, const Crossing& crossing, Gate::Role role) const {
  return {crossing.bottleneck, static_cast<float>(points_.back().walked - walked), place_at(walked).position,
          crossing.reversed, role};
}

void GateFinder::find(const nav::Mesh& mesh, nav::TriangleId start, std::span<const nav::Bend> bends, double radius,
                      double largest_radius, nav::FloodFill& flood, base::ShortList<Gate>& gates) {
  const double other_radius = std::clamp(largest_radius, radius, largest_ratio * radius);
  if (mesh.narrowest_bottleneck + 2 * mesh.layout->shrunk_by >= queued_width * (radius + other_radius)) return;
  mesh_ = &mesh;
  flood_ = &flood;
  const auto width_of = [&](const Crossing& crossing) {
    return crossing.bottleneck == none ? infinity : mesh.true_width(crossing.bottleneck);
  };
  const auto look_for_room_beside = [&](double width) {
    room_radius_ = std::max(stream_width * (radius + other_radius) + passing_margin, widening * width) / 2;
    room_radius_ = std::max(room_radius_ - mesh.layout->shrunk_by, radius);
  };
  trace_route(start, bends, radius, other_radius);
  const double end = points_.back().walked;

  // A route that starts in a narrow place is in a passage from the start, whether or not there is a bottleneck ahead.
  Crossing last;
  look_for_room_beside(0);
  bool inside = !has_room(0);
  for (const Crossing& crossing : crossings_) {
    look_for_room_beside(std::min(width_of(last), width_of(crossing)));
    const double least_gap = inside ? waiting_length * radius : 0;
    double tail = last.walked;
    if (inside)
      tail = crossing.walked - last.walked < least_gap ? crossing.walked : find_room(last.walked, crossing.walked);
    const double mouth = find_room(crossing.walked, tail);
    if (mouth - tail >= least_gap) {
      if (inside) gates.push_back(gate_at(tail, last, Gate::Role::Tail));
      gates.push_back(gate_at(mouth, crossing, Gate::Role::Mouth));
    }
    gates.push_back(gate_at(crossing.walked, crossing, Gate::Role::Bottleneck));
    last = crossing;
    inside = true;
  }
  if (!inside) return;
  look_for_room_beside(last.bottleneck == none ? 0 : width_of(last));
  const double tail = find_room(last.walked, end);
  gates.push_back(gate_at(tail, last, tail == end && !has_room(end) ? Gate::Role::DeadEnd : Gate::Role::Tail));
}

}  // namespace npc::crowd
