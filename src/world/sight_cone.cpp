// The ground that an agent sees, found by a fan of rays with more of them wherever a corner lies between two.
#include "base/trig.hpp"
#include "objects/rays.hpp"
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
// Metres from a line within which the outline has no corner.
constexpr double straight_within = 0.002;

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
    std::optional<objects::RayStop> stop{};
  };

  std::vector<Vec3> trace_line() {
    const objects::SightLine line = objects::sight_line_of(store_, slot_, senses_);
    const Vec end = cut_short({0, line.from + line.direction * line.length}).end;
    const Vec aside = left_of(line.direction) * line.half_width;
    for (const Vec corner : {line.from - aside, end - aside, end + aside, line.from + aside}) keep({0, corner});
    return std::move(points_);
  }

  [[nodiscard]] Ray cast_ray(double angle) const {
    const Vec direction = rotated(store_.facing_of(slot_), base::direction_at(angle));
    return cut_short({angle, eye_.position + direction * senses_.sight_range});
  }

  [[nodiscard]] Ray cut_short(Ray ray) const {
    const crowd::Body& body = store_.crowd.bodies[slot_];
    // Without occluders a ray keeps to the floor that it starts on.
    const double eyes = has_occluders(store_) ? level_of(store_, slot_, body.feet(), objects::eye_level) : body.height;
    ray.stop = objects::cast_ray(store_, {{eye_.position, ray.end}, eyes, eyes}, nav::Hit::First);
    if (ray.stop) ray.end = eye_.position + (ray.end - eye_.position) * ray.stop->share;
    return ray;
  }

  /// Whether the outline runs straight, or round the rim, from one ray's end to the other's.
  [[nodiscard]] static bool is_smooth(const Ray& first, const Ray& middle, const Ray& last) {
    if (!first.stop || !middle.stop || !last.stop) return !first.stop && !middle.stop && !last.stop;
    return distance_squared({first.end, last.end}, middle.end) < base::squared(straight_within);
  }

  void fill_between(const Ray& first, const Ray& last, int halvings) {
    if (halvings == 0 || (!first.stop && !last.stop)) return;
    const Ray middle = cast_ray((first.angle + last.angle) / 2);
    if (is_smooth(first, middle, last)) return;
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
