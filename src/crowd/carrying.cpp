// Bodies that go in a straight line, through whatever is there: across a link, or out from under an obstacle.
#include "crowd/ground.hpp"
#include "crowd/progress.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Metres per second. Even a body that cannot walk gets across, or out.
constexpr double least_carrying_speed = 1;
constexpr double climbing_share = 0.5;
// The top of a jump, above the straight line: this share of its length, up to so many metres.
constexpr double arc_share = 0.2;
constexpr double highest_arc = 1;
// Metres from its landing at which a body that the game's physics moves is there.
constexpr double landed_within = 0.25;

void begin_carriage(Crowd& crowd, Slot slot, Carriage carriage, double seconds) {
  Body& body = crowd.bodies[slot];
  carriage.began = crowd.now;
  carriage.steps = std::max<Step>(1, crowd.steps_in(std::min<double>(seconds, limits::seconds)));
  crowd.links.carriages[slot] = carriage;
  if (crowd.planner.suspended() == slot) crowd.planner.request(crowd, slot);
  if (body.drive == Drive::Return) stand(crowd, slot, crowd.trips[slot].state);
  body.carried = true;
  stop_dead(crowd, slot);
  crowd.manners[slot].forget(&Dealings::has_post);
  crowd.manners[slot].turn = Standing::Walking;
  crowd.routes[slot].gates.clear();
  wake(crowd, slot);
}

void end_carriage(Crowd& crowd, Slot slot, bool completed) {
  const auto entry = crowd.links.carriages.find(slot);
  const Carriage carriage = entry->second;
  crowd.links.carriages.erase(entry);
  crowd.links.approaches.erase(slot);
  using What = LinkReport::What;
  const What ending = completed ? What::Ended : What::BrokenOff;
  crowd.links.reports.push_back(
      {slot, carriage.way, carriage.way == none ? What::EasedOut : ending, carriage.from, carriage.to});
  Body& body = crowd.bodies[slot];
  body.carried = false;
  body.climb = 0;
  stop_dead(crowd, slot);
  reset_progress(crowd, slot);
  crowd.routes[slot].ready = false;
}

/// Returns whether it is there.
bool carry(Crowd& crowd, Slot slot, const Carriage& carriage) {
  Body& body = crowd.bodies[slot];
  const float from_height = carriage.from.height.value_or(body.height);
  const float to_height = carriage.to.height.value_or(from_height);
  const Vec way = carriage.to.ground - carriage.from.ground;
  const Vec pace =
      carriage.kind == LinkKind::Teleport ? Vec{} : way / (static_cast<double>(carriage.steps) * crowd.step_seconds);
  if (carriage.taken_over) return false;
  if (body.moved_by_host) {
    const Vec left = carriage.to.ground - body.position;
    body.wish = no_longer_than(left * crowd.steps_per_second, std::min<double>(length(pace), limits::speed));
    return length(left) < landed_within &&
           (!crowd.has_floors() || std::abs(body.height - to_height) < 2 * nav::floor_tolerance);
  }
  if (crowd.now - carriage.began >= carriage.steps) return true;
  if (carriage.kind == LinkKind::Teleport) return false;

  const double share = static_cast<double>(crowd.now - carriage.began) / static_cast<double>(carriage.steps);
  const double arc = carriage.kind == LinkKind::Jump ? std::min(arc_share * length(way), highest_arc) : 0;
  const auto height =
      static_cast<float>(from_height + (to_height - from_height) * share + 4 * arc * share * (1 - share));
  body.position = carriage.from.ground + way * share;
  body.climb = height - std::exchange(body.height, height);
  body.velocity = body.wish = no_longer_than(pace, limits::speed);
  if (carriage.way != none) body.facing = unit_or(way, body.facing);
  show_body(crowd, slot);
  crowd.signals[slot].velocity = crowd.signals[slot].intent = body.velocity;
  crowd.footings[slot] = {.anchor = nav::snapped(body.position),
                          .triangle = crowd.mesh != nullptr ? nav::locate(*crowd.mesh, {body.position, height}) : none};
  return false;
}

}  // namespace

void start_crossing(Crowd& crowd, Slot slot, LinkWay way, const Spot& landing) {
  const Body& body = crowd.bodies[slot];
  const Traits& traits = crowd.traits[slot];
  const LinkEnds& link = crowd.links[link_of(way)];
  const Spot from{body.position, body.height};
  const Spot to{landing.ground, landing.height.value_or(body.height)};
  const double speed = link.kind == LinkKind::Jump
                           ? std::max<double>(traits.run_speed, least_carrying_speed)
                           : climbing_share * std::max<double>(traits.walk_speed, least_carrying_speed);
  const double seconds = link.kind == LinkKind::Teleport ? 0 : length_of_way(from, to) / speed;
  begin_carriage(crowd, slot, {way, from, to, link.kind}, link.seconds >= 0 ? link.seconds : seconds);
  crowd.links.reports.push_back({slot, way, LinkReport::What::Started, from, to});
}

void ease_to(Crowd& crowd, Slot slot, const Spot& room) {
  const Spot from{crowd.bodies[slot].position, crowd.bodies[slot].height};
  const double speed = std::max<double>(crowd.traits[slot].walk_speed, least_carrying_speed);
  // Rounded up, so that it is never faster than a walk.
  begin_carriage(crowd, slot, {none, from, room}, length_of_way(from, room) / speed + crowd.step_seconds / 2);
}

void carry_bodies(Crowd& crowd) {
  for (auto entry = crowd.links.carriages.begin(); entry != crowd.links.carriages.end();) {
    const auto [slot, carriage] = *entry++;
    if (!carry(crowd, slot, carriage)) continue;
    const Body& body = crowd.bodies[slot];
    set_down(crowd, slot, body.moved_by_host ? Spot{body.position, carriage.to.height} : carriage.to);
  }
}

void set_down(Crowd& crowd, Slot slot, const Spot& near) {
  const Body& body = crowd.bodies[slot];
  nav::Place place{near.ground, none};
  if (crowd.mesh != nullptr) {
    place.triangle = nav::locate(*crowd.mesh, near);
    if (!body.moved_by_host && !crowd.fitter.may_stay(*crowd.mesh, place, wall_radius(body)))
      place = crowd.fitter.nearest(*crowd.mesh, near, wall_radius(body), infinity).value_or(place);
  }
  end_carriage(crowd, slot, true);
  relocate(crowd, slot, place, height_or(crowd.mesh, place, near.height.value_or(body.height)));
  plan_afresh(crowd, slot);
}

void break_off_carriage(Crowd& crowd, Slot slot) {
  if (!crowd.bodies[slot].carried) return;
  end_carriage(crowd, slot, false);
  plan_afresh(crowd, slot);
}

}  // namespace npc::crowd
