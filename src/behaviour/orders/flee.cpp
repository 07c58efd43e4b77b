#include "base/trig.hpp"
#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"

namespace npc::behaviour {
namespace {

struct FleeTask {
  Flee order;
  Vec threat_was{};  ///< When it last chose a refuge.
  Step chose_at = 0;
  Step waits_since = never;  ///< For its turn to search for a refuge. Meanwhile it only runs straight away.

  void shift_steps(std::int64_t by) {
    for (Step* step : {&chose_at, &waits_since}) *step = shifted(*step, by);
  }
  static constexpr auto fields() {
    return record("FleeTask", field(1, "order", &FleeTask::order), field(2, "threat_was", &FleeTask::threat_was),
                  field(3, "chose_at", &FleeTask::chose_at),
                  field(4, "waits_since", &FleeTask::waits_since, as::plain.since(2)));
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
// Metres. A nearer refuge is where it stands already: a body that the game moves arrives a little short of each.
constexpr double least_move = 0.25;
// Among several threats, it takes no way that brings it within this many metres of one.
constexpr double least_berth = 3;
// A reaction fires again when the threat has come within this share of the distance at which it left off.
constexpr double alarm_share = 0.8;
// Metres that it runs straight away at a time, while it waits for its turn to search.
constexpr double longest_dash = 12;
// The work of a choice, besides its searches.
constexpr std::uint64_t work_per_choice = 150;

struct Flight {
  TaskContext self;
  std::vector<Vec> threats;
  double safe = 0;
  nav::Place from;
};

struct Refuge {
  nav::Place place;
  base::Location spot;
  double bonus = 0;
  double most_worth = 0;
  std::size_t number = 0;
};

/// The scout knows nothing of terrain. One that stands on banned ground may cross it to get off.
bool leads_onto_ban(const Flight& flight, std::span<const nav::Bend> way) {
  constexpr double stride = 0.25;  // metres
  const crowd::Crowd& crowd = flight.self.crowd();
  const Slot slot = flight.self.slot();
  if (!has_bans(crowd, slot)) return false;
  nav::Place place = flight.from;
  bool was_banned = is_banned(crowd, slot, place);
  for (const nav::Bend& bend : way.subspan(1)) {
    const Vec from = place.position;
    const int strides = static_cast<int>(distance(from, bend.centre) / stride) + 1;
    for (int i = 1; i <= strides; ++i) {
      place.position = from + (bend.centre - from) * (static_cast<double>(i) / strides);
      const nav::TriangleId triangle = nav::locate_from(*crowd.mesh, place.triangle, place.position);
      // The way touches the corners of walls.
      if (!crowd.mesh->is_floor(triangle)) continue;
      place.triangle = triangle;
      const bool is_on_ban = is_banned(crowd, slot, place);
      if (is_on_ban && !was_banned) return true;
      was_banned = is_on_ban;
    }
  }
  return false;
}

/// Getting to safety counts double, so that a corner that is nearly far enough does not win.
double gain_at(const Flight& flight, double apart) {
  return std::min(apart, beyond_safe * flight.safe) + (apart > flight.safe ? flight.safe : 0);
}

/// How good a refuge is, or -infinity if there is no way to it.
double worth_of(const Flight& flight, nav::Place refuge) {
  objects::ObjectStore& store = flight.self.objects();
  crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = flight.self.body();
  std::vector<nav::Bend> way{{flight.from.position, 0}, {refuge.position, 0}};
  double elbow_room = most_elbow_room;
  if (crowd.mesh != nullptr) {
    if (!scout_path(store,
                    {flight.from, refuge, nav::width_for(wall_radius(crowd, body)), longest_share * flight.safe}))
      return -base::infinity;
    way.clear();
    for (const nav::Turn& turn : store.scouted) way.push_back({turn.place.position, 0});
    crowd.mesh_query.flood().for_each_wall_near(*crowd.mesh, refuge, most_elbow_room, [&](nav::EdgeId wall) {
      elbow_room = std::min(elbow_room, std::sqrt(distance_squared(crowd.mesh->segment(wall), refuge.position)));
    });
  }
  if (crowd.barriers.first_stop(crowd.mesh, body, flight.self.slot(), flight.from.triangle, way) ||
      leads_onto_ban(flight, way))
    return -base::infinity;
  double walked = 0;
  for (std::size_t i = 1; i < way.size(); ++i) walked += distance(way[i - 1].centre, way[i].centre);
  double apart = base::infinity;
  double nearing = 0;
  for (const Vec threat : flight.threats) {
    const double now = distance(flight.from.position, threat);
    double nearest = now;
    for (std::size_t i = 1; i < way.size(); ++i)
      nearest = std::min(nearest, std::sqrt(distance_squared({way[i - 1].centre, way[i].centre}, threat)));
    if (flight.threats.size() > 1 && nearest < std::min(least_berth, now - body.radius)) return -base::infinity;
    nearing = std::max(nearing, now - nearest);
    apart = std::min(apart, distance(refuge.position, threat));
  }
  return gain_at(flight, apart) + elbow_room - cost_of_nearing * nearing - cost_of_walking * walked;
}

/// No way to a refuge makes it worth more than this.
double most_worth_of(const Flight& flight, Vec refuge) {
  double apart = base::infinity;
  for (const Vec threat : flight.threats) apart = std::min(apart, distance(refuge, threat));
  return gain_at(flight, apart) + most_elbow_room - cost_of_walking * distance(flight.from.position, refuge);
}

/// Runs on the line that leads furthest from the threat, of a few that need no search.
void dash_away(TaskContext self, const FleeTask& task, Vec threat) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  const nav::Place here = place_of(crowd, self.slot());
  if (crowd.mesh != nullptr && !crowd.mesh->is_floor(here.triangle)) return;
  const Vec away = unit_or(body.position - threat, body.facing);
  constexpr double diagonal = std::numbers::sqrt2 / 2;
  Vec best;
  for (const Vec turn : {Vec{1, 0}, Vec{diagonal, diagonal}, Vec{diagonal, -diagonal}}) {
    if (dot(best, away) >= longest_dash * turn.x) break;
    const Vec direction = rotated(away, turn);
    double room = room_before_teleport(crowd, self.slot(), direction,
                                       room_before_ban(crowd, self.slot(), direction, longest_dash));
    if (crowd.mesh != nullptr)
      room = crowd.mesh_query.room_ahead(*crowd.mesh, here, direction, wall_radius(crowd, body), room);
    if (room * turn.x > dot(best, away)) best = direction * room;
  }
  if (length(best) < least_move) return;
  const Vec end = nearest_in(base::box_round({}, limits::coordinate), body.position + best);
  const float height = crowd.has_floors() ? height_at(*crowd.mesh, place_along(*crowd.mesh, here, end)) : body.height;
  start_trip(crowd, self.slot(), {.goal = {end, height}}, self.pace(task.order.run), {.short_detours_only = true});
}

/// Until it has, it runs straight away from the threat.
bool has_turn_to_choose(TaskContext self, FleeTask& task, Vec threat) {
  crowd::Crowd& crowd = self.crowd();
  const bool was_waiting = task.waits_since != never;
  task.waits_since = std::min(task.waits_since, crowd.now);
  if (may_search_on_the_side(crowd, task.waits_since)) {
    task.waits_since = never;
    return true;
  }
  const bool is_due =
      !was_waiting || (crowd.now + self.slot()) % crowd.steps_in(1) == 0 || self.trip().state == WalkState::Arrived;
  if (is_due && self.body().drive != crowd::Drive::Route && self.trip().state != WalkState::NoWay) {
    self.stand();
    dash_away(self, task, threat);
  }
  return false;
}

/// An open plane needs none.
base::Vector<base::Location> random_locations_within(TaskContext self, double metres) {
  base::Vector<base::Location> spots;
  for (int i = 0; i < random_refuges && self.crowd().mesh != nullptr; ++i) {
    if (const std::optional<base::Location> spot = random_location(self, base::Area(self.body().position, metres)))
      spots.push_back(*spot);
  }
  return spots;
}

void choose_refuge(TaskContext self, FleeTask& task, Vec threat) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  if (!has_turn_to_choose(self, task, threat)) return;
  const std::uint64_t work_before = crowd.mesh_query.work();
  task.threat_was = threat;
  task.chose_at = crowd.now;
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? nearest_valid_place(crowd, self.slot()) : nav::Place{body.position, none};
  if (!from) return;
  Flight flight{self, other_threats(self, task.order.target), task.order.distance, *from};
  flight.threats.push_back(threat);
  const double reach = beyond_safe * flight.safe + body.radius;

  std::optional<base::Location> best;
  double best_worth = worth_of(flight, *from);
  const bool is_fleeing = body.drive == crowd::Drive::Route;
  std::vector<Refuge> refuges;
  const auto consider = [&](base::Location spot, double bonus) {
    spot.ground = nearest_in(base::box_round({}, limits::coordinate), spot.ground);
    std::optional<nav::Place> refuge = nav::Place{spot.ground, none};
    if (crowd.mesh != nullptr)
      refuge = crowd.mesh_query.nearest(*crowd.mesh, spot, wall_radius(crowd, body), reach, from->triangle);
    if (!refuge || (!is_fleeing && distance(refuge->position, body.position) < least_move)) return;
    const base::Location there{refuge->position, height_or(crowd.mesh, *refuge, body.height)};
    if (is_banned(crowd, self.slot(), *refuge) || is_in_teleport(crowd, self.slot(), there)) return;
    refuges.push_back({*refuge, there, bonus, most_worth_of(flight, refuge->position) + bonus, refuges.size()});
  };
  if (is_fleeing) consider(self.trip().target.goal, worth_of_keeping);
  const Vec turn = base::direction_at(2 * base::pi / directions);
  Vec away = unit_or(body.position - threat, body.facing);
  for (int i = 0; i < directions; ++i, away = rotated(away, turn)) {
    consider({threat + away * reach, std::nullopt}, 0);
    if (flight.threats.size() > 1) consider({body.position + away * reach, std::nullopt}, 0);
  }
  for (const base::Location& spot : random_locations_within(self, 2 * reach)) consider(spot, 0);

  // The most promising come first, so that most of the others need no search.
  std::ranges::sort(refuges, {}, [](const Refuge& it) { return std::pair(-it.most_worth, it.number); });
  for (const Refuge& refuge : refuges) {
    if (refuge.most_worth <= best_worth) break;
    const double worth = worth_of(flight, refuge.place) + refuge.bonus;
    if (worth <= best_worth) continue;
    best_worth = worth;
    best = refuge.spot;
  }
  crowd.budget.side_work += work_per_choice + crowd.mesh_query.work() - work_before;
  if (!best) {
    if (self.trip().state == WalkState::NoWay) return;
    stand_with_no_way(crowd, self.slot(), {threat, std::nullopt});
    self.report_trip(WalkState::NoWay, task.order.target);
  } else if (!is_fleeing || self.trip().options.short_detours_only) {
    start_trip(crowd, self.slot(), {.goal = *best}, self.pace(task.order.run));
  } else if (best->ground != self.trip().target.goal.ground) {
    retarget_trip(crowd, self.slot(), *best);
  }
}

Progress on_start(TaskContext self, FleeTask& task, Start /*start*/) {
  const std::optional<base::Location> threat = locate_target(self, task.order.target);
  if (!threat) return failed(Failure::TargetGone);
  self.stand();
  task.waits_since = never;
  if (const auto* agent = task.order.target.get_if<AgentId>())
    self.objects().agent_ids[self.objects().agent_ids.slot_of(*agent).value_or(none)].ever_targeted = true;
  if (distance(self.body().position, threat->ground) < task.order.distance) choose_refuge(self, task, threat->ground);
  self.tick_soon();
  return running;
}

Progress on_tick(TaskContext self, FleeTask& task) {
  const std::optional<base::Location> threat = locate_target(self, task.order.target);
  if (!threat) return failed(Failure::TargetGone);
  if (distance(self.body().position, threat->ground) >= task.order.distance) {
    self.raise(Escaped{.target = task.order.target});
    self.stand();
    return succeeded;
  }
  self.tick_soon();
  // At bay, with the threat standing still, it looks for a way out less often.
  const crowd::Crowd& crowd = self.crowd();
  const Step since = crowd.now - task.chose_at;
  if (task.waits_since != never) choose_refuge(self, task, threat->ground);
  if (task.waits_since != never || task.chose_at == crowd.now || since < crowd.steps_in(choose_every)) return running;
  const bool threats_move = distance(threat->ground, task.threat_was) > threat_drift ||
                            (since % crowd.scan_period == 0 && !other_threats(self, task.order.target).empty());
  if (threats_move || (self.trip().state != WalkState::OnWay && since >= crowd.steps_in(4 * choose_every)))
    choose_refuge(self, task, threat->ground);
  return running;
}

Progress on_trip_end(TaskContext self, FleeTask& task, WalkState state) {
  // A dash that has met a door says nothing about the flight.
  if (task.waits_since != never && state != WalkState::Arrived) {
    self.stand();
    return running;
  }
  if (state != WalkState::Arrived) self.report_trip(state, task.order.target);
  // It would only choose the same refuge again.
  if (state == WalkState::NoWay) return running;
  if (const std::optional<base::Location> threat = position_of(self.objects(), task.order.target))
    choose_refuge(self, task, threat->ground);
  return running;
}

void on_suspend(TaskContext self, FleeTask& task) {
  const std::optional<base::Location> threat = position_of(self.objects(), task.order.target);
  if (!threat) return;
  const double gap = std::min<double>(distance(self.body().position, threat->ground), task.order.distance);
  retry_later(self, task.order.target, {.range = static_cast<float>(alarm_share * gap)});
}

}  // namespace

// clang-format off
template <> constexpr Traits<FleeTask> traits<Flee>{
    .label = "flee", .colour = Colour{160, 175, 20}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = keep_pace, .on_suspend = on_suspend, .amend = nullptr, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Flee>();

}  // namespace npc::behaviour
