#include "crowd/ground.hpp"
#include "rules/axis_legs.hpp"
#include "rules/rule.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc::rules {
namespace {

// Seconds before a wanderer that found nowhere to go looks again.
constexpr double retry_after = 1;
// Enough to find the one tenth of an area that is not banned, mostly at the first go.
constexpr int tries_off_banned_ground = 16;

base::Area area_of(const WanderTask& task) {
  return task.order.area.empty() ? base::Area(task.home, task.order.radius) : base::Area(task.order.area);
}

/// A spot that it can walk to without cutting across a notch in its area.
std::optional<base::Spot> pick_spot(Actor actor, const WanderTask& task) {
  constexpr int tries = 16;
  const base::Area area = area_of(task);
  const Vec here = actor.body().position;
  const bool minds_notches = !task.order.area.empty() && area.contains(here);
  for (int i = 0; i < tries; ++i) {
    const std::optional<base::Spot> spot = random_spot(actor, area);
    if (!spot || !minds_notches ||
        area.room_ahead(here, unit_or(spot->ground - here, {1, 0})) >= distance(here, spot->ground))
      return spot;
  }
  return std::nullopt;
}

void head_for_spot(Actor actor, const WanderTask& task) {
  start_trip(actor.crowd(), actor.slot, {.goal = task.spot}, actor.cast.pace(actor.slot, task.order.run),
             {.all_or_nothing = true});
}

void set_off_for_new_spot(Actor actor, WanderTask& task) {
  const std::optional<base::Spot> spot = pick_spot(actor, task);
  task.pauses = !spot;
  if (spot) {
    task.spot = *spot;
    head_for_spot(actor, task);
    return;
  }
  // Its area is out of reach. It says so once, and keeps looking.
  const base::Box bounds = area_of(task).bounds();
  const Vec middle = (bounds.low + bounds.high) / 2;
  const bool is_outside = !area_of(task).contains(actor.body().position);
  if (is_outside && actor.trip().state != WalkState::NoWay) {
    actor.trip().set({.goal = {middle, std::nullopt}}, {.all_or_nothing = true});
    stand(actor.crowd(), actor.slot, WalkState::NoWay);
    actor.cast.report(actor.slot, WalkState::NoWay, actor.cast.point_at(actor.slot, middle));
  }
  actor.cast.decide_after(actor.slot, retry_after);
}

/// Metres that the body can go along an axis, up to `most`.
double room_along(Actor actor, const WanderTask& task, Vec direction, double most) {
  crowd::Crowd& crowd = actor.crowd();
  const crowd::Body& body = actor.body();
  most = room_in(area_of(task), body.position, direction, most);
  if (crowd.mesh == nullptr || most <= 0) return most;
  const nav::Place place = place_of(crowd, actor.slot);
  if (!crowd.mesh->is_floor(place.triangle)) return 0;
  return crowd.fitter.room_ahead(*crowd.mesh, place, direction, wall_radius(body),
                                 room_before_ban(crowd, actor.slot, direction, most));
}

void set_off_along_an_axis(Actor actor, WanderTask& task) {
  crowd::Crowd& crowd = actor.crowd();
  const float pace = actor.cast.pace(actor.slot, task.order.run);
  task.pauses = true;
  const std::optional<AxisLeg> leg =
      pick_leg(actor.random(), pace, task.order.longest_leg,
               [&](Vec direction, double most) { return room_along(actor, task, direction, most); });
  if (!leg) {
    stand(crowd, actor.slot, WalkState::Stopped);
    actor.cast.decide_after(actor.slot, retry_after);
    return;
  }
  const std::optional<crowd::Strides> strides =
      can_stride(crowd, actor.slot, pace) ? strides_for(crowd, actor.body().position, *leg, pace) : std::nullopt;
  if (strides) {
    start_striding(crowd, actor.slot, *strides);
    actor.cast.decide_at[actor.slot] = crowd.now + strides->count;
  } else {
    walk_line(crowd, actor.slot, leg->direction, leg->room, pace);
    actor.cast.decide_after(actor.slot, leg->seconds);
  }
}

}  // namespace

std::optional<base::Spot> random_spot(Actor actor, const base::Area& area) {
  crowd::Crowd& crowd = actor.crowd();
  const float height = actor.body().height;
  if (crowd.mesh == nullptr) {
    const std::optional<Vec> point = area.random_point(base::box_round({}, limits::coordinate), actor.random());
    return point ? std::optional(base::Spot{*point, height}) : std::nullopt;
  }
  const std::optional<nav::Place> from = footing_of(crowd, actor.slot);
  for (int tries = 0; from && tries < tries_off_banned_ground; ++tries) {
    const std::optional<nav::Place> spot =
        crowd.fitter.random_place(*crowd.mesh, *from, area, wall_radius(actor.body()), actor.random());
    if (!spot) break;
    // The floor that an open plane has for its obstacles reaches beyond its rim.
    const Vec ground = nearest_in(base::box_round({}, limits::coordinate), spot->position);
    if (!is_banned(crowd, actor.slot, *spot)) return base::Spot{ground, height_or(crowd.mesh, *spot, height)};
  }
  return std::nullopt;
}

void validate(Actor /*actor*/, const Wander& order, base::Validator& valid) {
  valid.metres("Wander::radius", order.radius)
      .one_of("Wander::style", order.style, WanderStyle::FourDirections)
      .seconds("Wander::shortest_pause", order.shortest_pause)
      .seconds("Wander::longest_pause", order.longest_pause)
      .seconds("Wander::longest_leg", order.longest_leg);
  if (order.longest_pause < order.shortest_pause) {
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("Wander::longest_pause is {}; it must be at least shortest_pause, which is {}",
                           order.longest_pause, order.shortest_pause));
  }
  if (const auto* home = order.home.get_if<Point>()) {
    valid.position("Wander::home", *home);
  } else if (order.home) {
    valid.fail(ErrorCode::InvalidArgument, "Wander::home is not a point; give one, or leave it unset");
  }
  if (order.area.size() > limits::waypoints || (!order.area.empty() && order.area.size() < 3)) {
    valid.fail(order.area.size() < 3 ? ErrorCode::InvalidArgument : ErrorCode::LimitExceeded,
               fmt::format("Wander::area has {} corners; it must have none, or 3 to {}", order.area.size(),
                           limits::waypoints));
  }
  valid.polygon("Wander::area", order.area);
}

WanderTask task_for(Actor actor, const Wander& order) {
  const auto* home = order.home.get_if<Point>();
  return {order, home != nullptr ? base::spot_of(*home, actor.cast.up).ground : actor.body().position, {}};
}

Ending take_up(Actor actor, WanderTask& task) {
  if (!task.pauses) {
    head_for_spot(actor, task);
    return Ending::GoesOn;
  }
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  const bool pause_is_over =
      actor.cast.decide_at[actor.slot] == never || task.order.style == WanderStyle::FourDirections;
  return pause_is_over ? decide(actor, task) : Ending::GoesOn;
}

Ending decide(Actor actor, WanderTask& task) {
  actor.cast.decide_at[actor.slot] = never;
  // One that finds itself out of bounds takes an ordinary route back in.
  if (task.order.style == WanderStyle::FourDirections && area_of(task).contains(actor.body().position)) {
    set_off_along_an_axis(actor, task);
  } else {
    set_off_for_new_spot(actor, task);
  }
  return Ending::GoesOn;
}

Ending conclude(Actor actor, WanderTask& task, WalkState outcome) {
  const bool to_spots = task.order.style == WanderStyle::Spots;
  task.pauses = true;
  // A spot was its own idea, so one that it cannot get to is no news. It picks another.
  if (outcome == WalkState::Arrived && to_spots) {
    actor.cast.report(actor.slot, outcome, Point(actor.cast.vector_at(task.spot)));
  } else if (outcome != WalkState::Stopped) {
    stand(actor.crowd(), actor.slot, WalkState::Stopped);
  }
  actor.cast.decide_after(actor.slot,
                          to_spots ? actor.random().between(task.order.shortest_pause, task.order.longest_pause) : 0);
  return Ending::GoesOn;
}

void refit(Actor actor, WanderTask& task) {
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
  if (!task.pauses || task.order.style != WanderStyle::FourDirections) return;
  const bool is_on_a_leg = actor.body().drive == crowd::Drive::Line && area_of(task).contains(actor.body().position);
  if (!is_on_a_leg && actor.trip().state != WalkState::NoWay) actor.cast.decide_after(actor.slot, 0);
}

}  // namespace npc::rules
