#include "crowd/planning/axial_routes.hpp"

#include "crowd/locomotion/ground.hpp"

namespace npc::crowd {
namespace {

// Metres. A leg that strays less from an axis is left as it is, and so is a shorter one that has no room for a turn.
constexpr double least_jog = 0.25;
constexpr double shortest_stair = 1;
// Metres that a turn keeps from a wall's corner, besides the radius, since a body turns a little before it gets there.
constexpr std::array corner_clearances{0.15, 0.02};
// Points of the path that one leg may pass over.
constexpr std::size_t most_points_skipped = 6;
// A way along the axes may cost this much more for each metre than the one that it replaces.
constexpr double terrain_tolerance = 1.05;

class AxialRoute {
 public:
  AxialRoute(Crowd& crowd, Slot slot, base::Vector<nav::Bend>& route)
      : crowd_(crowd),
        slot_(slot),
        body_(crowd.bodies[slot]),
        mesh_(mesh_to_search(crowd)),
        route_(route),
        heading_(body_.facing) {}

  void build(nav::TriangleId start, std::span<const nav::Bend> bends) {
    at_ = {bends.front().centre, start};
    route_.assign(1, {at_.position, 0});
    list_points(bends);
    for (std::size_t reached = 0; reached + 1 < points_.size();) {
      std::size_t next = std::min(reached + most_points_skipped, points_.size() - 1);
      while (next > reached + 1 && !try_one_turn(points_[next], price_between(reached, next))) --next;
      if (next == reached + 1) walk_to_point(points_[next]);
      reached = next;
    }
  }

 private:
  /// Each arc becomes one point outside its corner, if the body can get there and on from there.
  void list_points(std::span<const nav::Bend> bends) {
    points_.assign(1, at_);
    for (std::size_t i = 1; i + 1 < bends.size(); ++i) {
      const nav::Tangent in = tangent_between(bends[i - 1], bends[i]);
      const nav::Tangent out = tangent_between(bends[i], bends[i + 1]);
      const Vec outwards = in.to() + out.from - bends[i].centre * 2;
      const auto is_good = [&](double clearance) {
        const double offset = std::abs(bends[i].offset) + clearance;
        const Vec point = bends[i].centre + Vec{std::copysign(offset, outwards.x), std::copysign(offset, outwards.y)};
        const std::optional<nav::Place> place = walk(points_.back(), point);
        if (!place || !walk(*place, out.to())) return false;
        points_.push_back(*place);
        return true;
      };
      if (bends[i].offset != 0 && std::ranges::any_of(corner_clearances, is_good)) continue;
      const std::array<nav::Bend, 3> arc{{{in.to() - in.direction * nav::lattice_step, 0},
                                          bends[i],
                                          {out.from + out.direction * nav::lattice_step, 0}}};
      nav::for_each_path_point(arc, [&](Vec point) { points_.push_back(place_along(mesh_, points_.back(), point)); });
    }
    points_.push_back(place_along(mesh_, points_.back(), bends.back().centre));
  }

  /// The end of a straight line, if the body may walk that.
  std::optional<nav::Place> walk(nav::Place from, Vec to) {
    const double metres = distance(from.position, to);
    if (metres == 0) return from;
    if (!mesh_.is_floor(from.triangle)) return std::nullopt;
    const nav::Place end{
        to, crowd_.mesh != nullptr ? walk_straight(crowd_, slot_, from, {to, std::nullopt}) : walk_to(mesh_, from, to)};
    const std::array<nav::Bend, 2> line{{{from.position, 0}, {to, 0}}};
    if (end.triangle == none || std::max(std::abs(to.x), std::abs(to.y)) > limits::coordinate ||
        crowd_.mesh_query.room_ahead(mesh_, from, (to - from.position) / metres, wall_radius(crowd_, body_), metres) <
            metres ||
        crowd_.barriers.first_stop(crowd_.mesh, body_, slot_, from.triangle, line) ||
        meets_teleport(crowd_, slot_, {from.position, to}, location_of(body_)))
      return std::nullopt;
    return end;
  }

  /// For each metre.
  [[nodiscard]] double price_of(nav::Place from, std::span<const nav::Place> points) const {
    const nav::QueryFilter filter{terrain_costs(crowd_, slot_)};
    if (filter.costs.empty()) return 1;
    double cost = 0;
    double metres = 0;
    std::uint64_t work = 0;
    for (const nav::Place& point : points) {
      metres += distance(from.position, point.position);
      cost += cost_of_line(mesh_, filter, nav::wall_width, from, point.position, work);
    }
    return metres > 0 ? cost / metres : 1;
  }
  [[nodiscard]] double price_between(std::size_t first, std::size_t last) const {
    return price_of(points_[first], std::span(points_).subspan(first + 1, last - first));
  }

  void add(nav::Place point) {
    const Vec direction = unit_or(point.position - at_.position, {});
    if (is_zero(direction)) return;
    if (route_.size() > 1 && direction == heading_) route_.pop_back();
    route_.push_back({point.position, 0});
    heading_ = direction;
    at_ = point;
  }

  /// It tries first the turn that lets it keep its heading.
  bool try_one_turn(nav::Place to, double price) {
    const Vec apart = to.position - at_.position;
    std::array corners{Vec{to.position.x, at_.position.y}, Vec{at_.position.x, to.position.y}};
    if (heading_.y * std::copysign(1.0, apart.y) > heading_.x * std::copysign(1.0, apart.x))
      std::swap(corners[0], corners[1]);
    if (std::min(std::abs(apart.x), std::abs(apart.y)) < least_jog) corners = {at_.position, at_.position};
    return std::ranges::any_of(corners, [&](Vec corner) {
      const std::optional<nav::Place> turn = walk(at_, corner);
      const std::optional<nav::Place> end = turn ? walk(*turn, to.position) : std::nullopt;
      if (!end || !is_level_with(mesh_, *end, height_at(mesh_, to)) ||
          price_of(at_, std::array{*turn, *end}) > price * terrain_tolerance)
        return false;
      add(*turn);
      add(to);
      return true;
    });
  }

  /// There is a clear line there.
  void walk_to_point(nav::Place to) {
    const Vec apart = to.position - at_.position;
    if (std::min(std::abs(apart.x), std::abs(apart.y)) < least_jog) return add(to);
    if (try_one_turn(to, price_of(at_, {&to, 1}))) return;
    if (length(apart) < 2 * shortest_stair) return add(to);
    walk_to_point(place_along(mesh_, at_, at_.position + apart / 2));
    walk_to_point(to);
  }

  Crowd& crowd_;
  Slot slot_;
  const Body& body_;
  const nav::Mesh& mesh_;
  base::Vector<nav::Bend>& route_;
  base::Vector<nav::Place> points_;
  nav::Place at_;
  Vec heading_;
};

}  // namespace

void keep_to_axes(Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const nav::Bend> bends,
                  base::Vector<nav::Bend>& axial) {
  AxialRoute(crowd, slot, axial).build(start, bends);
  if (axial.size() < 2) axial.push_back(bends.back());
}

}  // namespace npc::crowd
