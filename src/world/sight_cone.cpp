// The ground that an agent sees, found by a fan of rays with more of them wherever a corner lies between two.
#include "base/trig.hpp"
#include "objects/senses.hpp"
#include "objects/sight_lines.hpp"
#include "world/world_state.hpp"

namespace npc {

using base::Vec;
using crowd::Slot;

namespace {

// Radians between rays. The rim of a 10 m cone then strays from its circle by about a centimetre.
constexpr double ray_spacing = 0.09;
// Halvings of that angle in looking for a corner: to 3 cm at 10 m.
constexpr int corner_halvings = 5;

class ConeTracer {
 public:
  ConeTracer(const behaviour::AgentStore& store, Slot slot)
      : store_(store), slot_(slot), eye_(place_of(store.crowd, slot)), senses_(senses_of(store, slot)) {}

  std::vector<Vec3> trace() && {
    if (senses_.sight_line > 0) return trace_line();
    const double angle = std::min<double>(senses_.field_of_view, 2 * base::pi);
    if (angle < 2 * base::pi - 1e-3) points_.push_back(store_.vector_at(slot_, eye_.position));
    const int gaps = static_cast<int>(angle / ray_spacing) + 1;
    Ray last = cast_ray(-angle / 2);
    keep(last);
    for (int i = 1; i <= gaps; ++i) {
      const Ray next = cast_ray(angle * (static_cast<double>(i) / gaps - 0.5));
      fill_between(last, next, corner_halvings);
      keep(next);
      last = next;
    }
    return std::move(points_);
  }

 private:
  struct Ray {
    double angle = 0;  ///< From straight ahead.
    Vec end;
    /// What stopped it.
    nav::EdgeId wall = nav::none;
    std::uint32_t door = nav::none;
  };

  /// Where the line from the eye to `end` meets a wall that is known to cross it.
  [[nodiscard]] Vec cut_at(base::Segment wall, Vec end) const {
    const double slant = cross(end - eye_.position, wall.to - wall.from);
    const double share = slant == 0 ? 0 : cross(wall.from - eye_.position, wall.to - wall.from) / slant;
    return eye_.position + (end - eye_.position) * std::clamp(share, 0.0, 1.0);
  }

  std::vector<Vec3> trace_line() {
    const objects::SightLine line = objects::sight_line_of(store_.crowd, slot_, senses_);
    const Vec end = cut_short({0, line.from + line.direction * line.length}).end;
    const Vec aside = left_of(line.direction) * line.half_width;
    for (const Vec corner : {line.from - aside, end - aside, end + aside, line.from + aside}) keep({0, corner});
    return std::move(points_);
  }

  [[nodiscard]] Ray cast_ray(double angle) const {
    const Vec direction = rotated(store_.crowd.bodies[slot_].facing, base::direction_at(angle));
    return cut_short({angle, eye_.position + direction * senses_.sight_range});
  }

  [[nodiscard]] Ray cut_short(Ray ray) const {
    const crowd::Crowd& crowd = store_.crowd;
    const double angle = ray.angle;
    if (const nav::Mesh* mesh = crowd.mesh) {
      // The game may have put the body in a wall.
      if (eye_.triangle == nav::none || mesh->triangles[eye_.triangle].ground() == nav::Ground::Solid)
        return {angle, eye_.position};
      nav::raycast(*mesh, eye_, ray.end, nav::VertexSide::Left, [&](nav::EdgeId edge) {
        if (mesh->ground_beyond(edge) == nav::Ground::Solid) ray.wall = edge;
        return ray.wall == nav::none;
      });
      if (ray.wall != nav::none) ray.end = cut_at(mesh->segment(ray.wall), ray.end);
    }
    for (const std::uint32_t door : crowd.barriers.near(joined(box_round(eye_.position, 0), ray.end))) {
      const crowd::Barrier& barrier = crowd.barriers[door];
      if (barrier.shut && crosses({eye_.position, ray.end}, barrier.line) &&
          barrier.is_on_floor_of(crowd.mesh, eye_, ray.end))
        ray = {angle, cut_at(barrier.line, ray.end), nav::none, door};
    }
    return ray;
  }

  void fill_between(const Ray& first, const Ray& last, int halvings) {
    if (halvings == 0 || (first.wall == last.wall && first.door == last.door)) return;
    const Ray middle = cast_ray((first.angle + last.angle) / 2);
    fill_between(first, middle, halvings - 1);
    keep(middle);
    fill_between(middle, last, halvings - 1);
  }

  void keep(const Ray& ray) {
    float height = store_.crowd.bodies[slot_].height;
    if (store_.crowd.has_floors() && eye_.triangle != nav::none)
      height = height_at(*store_.crowd.mesh, place_along(*store_.crowd.mesh, eye_, ray.end));
    points_.push_back(store_.vector_at({ray.end, height}));
  }

  const behaviour::AgentStore& store_;
  Slot slot_;
  nav::Place eye_;
  const Senses& senses_;
  std::vector<Vec3> points_;
};

}  // namespace

Result<std::vector<Vec3>> World::sight_cone(AgentId id) const {
  state_->show_ground();
  return state_->query("World::sight_cone", id, [&](Slot slot) { return ConeTracer(state_->store, slot).trace(); });
}

}  // namespace npc
