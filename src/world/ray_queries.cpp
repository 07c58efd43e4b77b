// The World's calls about rays.
#include "objects/rays.hpp"
#include "world/commands.hpp"

namespace npc {

using base::Validator;

namespace {

nav::Ray ray_between(objects::ObjectStore& store, const Point& from, const Point& to) {
  const base::Location start = base::location_of(from, store.up);
  const base::Location end = base::location_of(to, store.up);
  return {{start.ground, end.ground}, height_in_air(store, start), height_in_air(store, end)};
}

}  // namespace

Result<RayHit> World::cast_ray(Point from, Point to) const {
  const base::Call entered = state_->enter();
  Validator valid("World::cast_ray");
  if (valid.position("from", from).position("to", to).failed()) return valid.error();
  state_->show_ground();
  const nav::Ray ray = ray_between(state_->store, from, to);
  const std::optional<objects::RayStop> stop = objects::cast_ray(state_->store, ray, nav::Hit::First);
  const double share = stop ? stop->share : 1;
  const base::Vec ground = ray.ground.from + (ray.ground.to - ray.ground.from) * share;
  return RayHit{stop.has_value(), state_->store.vector_at({ground, static_cast<float>(ray.height_at(share))}),
                static_cast<float>(ray.length() * share), stop ? stop->thing : Target{}};
}

Result<bool> World::is_ray_clear(Point from, Point to) const {
  const base::Call entered = state_->enter();
  Validator valid("World::is_ray_clear");
  if (valid.position("from", from).position("to", to).failed()) return valid.error();
  state_->show_ground();
  return !objects::cast_ray(state_->store, ray_between(state_->store, from, to), nav::Hit::Any);
}

Result<void> World::set_sight_ray(std::function<bool(Point from, Point to)> is_clear) {
  detail::WorldState& world = *state_;
  const Validator valid = world.validator("World::set_sight_ray");
  if (valid.failed()) return world.refuse(valid.error());
  world.store.sight_ray = nullptr;
  if (!is_clear) return {};
  world.store.sight_ray = [&world, is_clear = std::move(is_clear)](const nav::Ray& ray) {
    // One that asks `can_see` is told what the map says.
    if (world.in_sight_ray) return !objects::cast_ray(world.store, ray, nav::Hit::Any);
    const Vec3 from = world.store.vector_at({ray.ground.from, static_cast<float>(ray.from_height)});
    const Vec3 to = world.store.vector_at({ray.ground.to, static_cast<float>(ray.to_height)});
    const detail::RaisedFlag in_ray(world.in_sight_ray);
    const detail::RaisedFlag in_rule(world.in_rule);
    const base::Call to_the_game;
    return is_clear(from, to);
  };
  return {};
}

}  // namespace npc
