#include "base/trig.hpp"
#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"

namespace npc::behaviour {
namespace {

struct FleeTask {
  Flee order;
  Vec threat_was{};  ///< When it last chose a refuge.
  Step chose_at = 0;

  static constexpr auto fields() {
    return record("FleeTask", field(1, "order", &FleeTask::order), field(2, "threat_was", &FleeTask::threat_was),
                  field(3, "chose_at", &FleeTask::chose_at));
  }
};

// Refuges are tried in this many directions from the threat, and at as many random places.
constexpr int directions = 12;
constexpr int random_refuges = 6;
// It makes for a little more than the safe distance, so that it does not slow down before it is safe.
constexpr double beyond_safe = 1.25;
// Paths longer than this many times the safe distance are not considered.
constexpr double longest_share = 4;
// It chooses again once the threat has moved this many metres, and no more often than so many seconds.
constexpr double threat_drift = 1.5;
constexpr double choose_every = 0.5;
// What a refuge is worth, in metres of distance from the threat.
constexpr double cost_of_nearing = 1.5;   // for each metre by which the way there comes nearer to the threat
constexpr double cost_of_walking = 0.15;  // for each metre of the way
constexpr double most_elbow_room = 2;     // a metre for each from the nearest wall, up to this
constexpr double worth_of_keeping = 1;    // so that it does not dither between two

struct Flight {
  TaskContext self;
  Vec threat;
  double safe = 0;
  nav::Place from;
};

/// How good a refuge is, or -infinity if there is no way to it.
double worth_of(const Flight& flight, nav::Place refuge) {
  objects::ObjectStore& store = flight.self.objects();
  crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = flight.self.body();
  std::vector<nav::Bend> way{{flight.from.position, 0}, {refuge.position, 0}};
  double elbow_room = most_elbow_room;
  if (crowd.mesh != nullptr) {
    if (!scout_path(store, {flight.from, refuge, nav::width_for(wall_radius(body)), longest_share * flight.safe}))
      return -base::infinity;
    way.clear();
    for (const nav::Turn& turn : store.scouted) way.push_back({turn.place.position, 0});
    crowd.mesh_query.flood().for_each_wall_near(*crowd.mesh, refuge, most_elbow_room, [&](nav::EdgeId wall) {
      elbow_room = std::min(elbow_room, std::sqrt(distance_squared(crowd.mesh->segment(wall), refuge.position)));
    });
  }
  if (crowd.barriers.first_stop(crowd.mesh, body, flight.self.slot(), flight.from.triangle, way))
    return -base::infinity;
  const double now = distance(flight.from.position, flight.threat);
  double nearest = now;
  double walked = 0;
  for (std::size_t i = 1; i < way.size(); ++i) {
    nearest = std::min(nearest, std::sqrt(distance_squared({way[i - 1].centre, way[i].centre}, flight.threat)));
    walked += distance(way[i - 1].centre, way[i].centre);
  }
  const double apart = distance(refuge.position, flight.threat);
  // Getting to safety counts double, so that a corner that is nearly far enough does not win.
  const double gain = std::min(apart, beyond_safe * flight.safe) + (apart > flight.safe ? flight.safe : 0);
  return gain + elbow_room - cost_of_nearing * (now - nearest) - cost_of_walking * walked;
}

void choose_refuge(TaskContext self, FleeTask& task, Vec threat) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  task.threat_was = threat;
  task.chose_at = crowd.now;
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? nearest_valid_place(crowd, self.slot()) : nav::Place{body.position, none};
  if (!from) return;
  const Flight flight{self, threat, task.order.distance, *from};
  const double reach = beyond_safe * flight.safe + body.radius;

  std::optional<base::Spot> best;
  double best_worth = worth_of(flight, *from);
  const auto consider = [&](base::Spot spot, double bonus) {
    spot.ground = nearest_in(base::box_round({}, limits::coordinate), spot.ground);
    std::optional<nav::Place> refuge = nav::Place{spot.ground, none};
    if (crowd.mesh != nullptr)
      refuge = crowd.mesh_query.nearest(*crowd.mesh, spot, wall_radius(body), reach, from->triangle);
    if (refuge && is_banned(crowd, self.slot(), *refuge)) return;
    const double worth = refuge ? worth_of(flight, *refuge) + bonus : -base::infinity;
    if (!refuge || worth <= best_worth) return;
    best_worth = worth;
    best = {refuge->position, height_or(crowd.mesh, *refuge, body.height)};
  };
  const bool is_fleeing = body.drive == crowd::Drive::Route && self.trip().state == WalkState::OnWay;
  if (is_fleeing) consider(self.trip().target.goal, worth_of_keeping);
  const Vec turn = base::direction_at(2 * base::pi / directions);
  Vec away = unit_or(body.position - threat, body.facing);
  for (int i = 0; i < directions; ++i, away = rotated(away, turn)) consider({threat + away * reach, std::nullopt}, 0);
  for (int i = 0; i < random_refuges && crowd.mesh != nullptr; ++i) {
    if (const std::optional<base::Spot> spot = random_spot(self, base::Area(body.position, 2 * reach)))
      consider(*spot, 0);
  }

  if (!best) {
    self.stand();
  } else if (!is_fleeing) {
    start_trip(crowd, self.slot(), {.goal = *best}, self.pace(task.order.run));
  } else if (best->ground != self.trip().target.goal.ground) {
    retarget_trip(crowd, self.slot(), *best);
  }
}

Progress on_start(TaskContext self, FleeTask& task, Start /*start*/) {
  const std::optional<base::Spot> threat = locate_target(self, task.order.target);
  if (!threat) return failed(Failure::TargetGone);
  self.stand();
  if (const auto* agent = task.order.target.get_if<AgentId>())
    self.objects().agent_ids[self.objects().agent_ids.slot_of(*agent).value_or(none)].ever_targeted = true;
  if (distance(self.body().position, threat->ground) < task.order.distance) choose_refuge(self, task, threat->ground);
  self.tick_soon();
  return running;
}

Progress on_tick(TaskContext self, FleeTask& task) {
  const std::optional<base::Spot> threat = locate_target(self, task.order.target);
  if (!threat) return failed(Failure::TargetGone);
  if (distance(self.body().position, threat->ground) >= task.order.distance) {
    self.raise(Escaped{.target = task.order.target});
    self.stand();
    return succeeded;
  }
  self.tick_soon();
  // At bay, with the threat standing still, it looks for a way out less often.
  const bool threat_moved = distance(threat->ground, task.threat_was) > threat_drift;
  const double wait = threat_moved ? choose_every : 4 * choose_every;
  const bool has_cause = threat_moved || self.trip().state != WalkState::OnWay;
  if (has_cause && self.crowd().now - task.chose_at >= self.crowd().steps_in(wait))
    choose_refuge(self, task, threat->ground);
  return running;
}

Progress on_trip_end(TaskContext self, FleeTask& task, WalkState /*state*/) {
  if (const std::optional<base::Spot> threat = position_of(self.objects(), task.order.target))
    choose_refuge(self, task, threat->ground);
  return running;
}

}  // namespace

// clang-format off
template <> constexpr Traits<FleeTask> traits<Flee>{
    .label = "flee", .colour = Colour{160, 175, 20}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = keep_pace, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr, .next_child = nullptr};
// clang-format on
template const TaskKind& kind_of<Flee>();

}  // namespace npc::behaviour
