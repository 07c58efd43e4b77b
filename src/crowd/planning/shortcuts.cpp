#include "crowd/planning/shortcuts.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// A saving is worth a search if it is of this many metres, and of this share of what is left.
constexpr double least_saving = 2;
constexpr double least_saved_share = 0.05;
// Metres that a body has to be from where it stood to have made room.
constexpr double moved_aside = 0.1;
// Metres in a unit of `Trip::thrown`.
constexpr double thrown_unit = 0.002;
// Half a metre off its course, in those units. Less cannot put a body on the other side of anything.
constexpr int far_thrown = 250;
// Metres. A longer move in one call is a throw even if it is straight ahead.
constexpr double longest_stride = 1;

double gap_between(base::Box box, Vec point) { return distance(nearest_in(box, point), point); }

/// No way between a point and a box costs less: the straight line, or those to and from the nearest links.
double least_cost_between(const Crowd& crowd, Vec point, base::Box box) {
  double to_link = infinity;
  double from_link = infinity;
  for (std::uint32_t index = 0; index < crowd.links.size(); ++index) {
    const LinkEnds& link = crowd.links[index];
    if (!link.present || link.cost >= distance(link.ends[0].ground, link.ends[1].ground)) continue;
    for (const Location& end : link.ends) {
      to_link = std::min(to_link, distance(point, end.ground));
      from_link = std::min(from_link, gap_between(box, end.ground));
    }
  }
  return std::min(gap_between(box, point), to_link + from_link);
}

/// The cost in metres of the rest of the body's way, links included, and where that way ends.
std::pair<double, Vec> rest_of_way(const Crowd& crowd, Slot slot) {
  double left = crowd.trips[slot].remaining;
  const auto approach = crowd.links.approaches.find(slot);
  if (!crowd.routes[slot].to_link || approach == crowd.links.approaches.end()) return {left, crowd.routes[slot].end};
  left += crowd.links[link_of(approach->second.way)].cost;
  Vec end = approach->second.landing.ground;
  for (const Location& spot : approach->second.onward) left += distance(std::exchange(end, spot.ground), spot.ground);
  return {left, end};
}

}  // namespace

bool could_gain_much(const Crowd& crowd, Slot slot, const Shortcut& shortcut) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  if ((body.drive != Drive::Route && body.drive != Drive::Return) || !crowd.routes[slot].ready || body.in_traversal)
    return false;
  const auto [left, end] = rest_of_way(crowd, slot);
  const double worth = std::max(least_saving, least_saved_share * left);
  // `way_round` allows for walls alone, so it says nothing about a body that a door, a ban or a blocker has diverted.
  const bool went_round = 2 * wall_radius(crowd, body) < shortcut.way_round && !trip.stopped_by_barrier &&
                          !trip.avoid_blockers && !has_bans(crowd, slot);
  if (went_round && shortcut.most_saved <= worth) return false;
  // Where ground has prices, a longer way may be the better one.
  if (!terrain_costs(crowd, slot).empty()) return true;
  // A goal may be reached from another side than this route ends on.
  const double aside = body.drive == Drive::Route ? 2 * distance(end, trip.target.goal.ground) : 0;
  const double onward = least_cost_between(crowd, end, shortcut.exit) - (crowd.routes[slot].reaches_goal ? aside : 0);
  return least_cost_between(crowd, body.position, shortcut.entry) + shortcut.cost + std::max(onward, 0.0) + worth <
         left;
}

void offer_shortcut(Crowd& crowd, Slot slot, const Shortcut& shortcut) {
  if (could_gain_much(crowd, slot, shortcut)) crowd.shortcuts.may_gain.set(slot);
}

void offer_shortcut_to_all(Crowd& crowd, const Shortcut& shortcut) {
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (!crowd.shortcuts.may_gain[slot]) offer_shortcut(crowd, slot, shortcut);
  }
}

Shortcut shortcut_by_link(const Crowd& crowd, std::uint32_t link, std::size_t start) {
  const LinkEnds& ends = crowd.links[link];
  return {box_round(ends.ends[start].ground, 0), box_round(ends.ends[1 - start].ground, 0), ends.cost};
}

void await_blocker(Crowd& crowd, Slot slot, Slot blocker) {
  const Body& body = crowd.bodies[blocker];
  const base::Box place = box_round(body.position, body.radius);
  if (could_gain_much(crowd, slot, {place, place})) crowd.shortcuts.awaited[slot].push_back({blocker, body.position});
}

void review_blockers(Crowd& crowd) {
  std::erase_if(crowd.shortcuts.awaited, [&](const auto& entry) { return !crowd.trips[entry.first].avoid_blockers; });
  for (auto& entry : crowd.shortcuts.awaited) {
    const Slot slot = entry.first;
    std::erase_if(entry.second, [&](const AwaitedBlocker& awaited) {
      const Body& body = crowd.bodies[awaited.slot];
      // One that has only begun to walk is in the way still, but a plan would not go round it.
      const bool stays = crowd.params[awaited.slot].present && crowd.params[awaited.slot].is_avoided() &&
                         distance(body.position, awaited.position) < moved_aside &&
                         (is_blocker(crowd, slot, awaited.slot) || !is_zero(body.velocity));
      const base::Box place = box_round(awaited.position, body.radius);
      if (!stays) offer_shortcut(crowd, slot, {place, place});
      return !stays;
    });
  }
}

void note_throw(Crowd& crowd, Slot slot, Vec by) {
  const Body& body = crowd.bodies[slot];
  if (!crowd.routes[slot].ready) return;
  const Vec wish = unit_or(body.next_velocity, {});
  const double ahead = length_squared(by) < base::squared(longest_stride) ? std::max(dot(by, wish), 0.0) : 0;
  const double off_course = std::round(length(by - wish * ahead) / thrown_unit);
  std::uint8_t& thrown = unguarded(crowd.trips)[slot].thrown;
  thrown = static_cast<std::uint8_t>(std::min<double>(thrown + off_course, far_thrown));
}

bool has_been_thrown(const Crowd& crowd, Slot slot) {
  const Route& route = crowd.routes[slot];
  // A straight line stays the shortest way for as long as it is clear.
  const bool has_no_rival = route.bends.empty() && crowd.links.empty() && !crowd.barriers.has_lines() &&
                            route.ending == Ending::OnFoot && !crowd.bodies[slot].uses_terrain;
  return crowd.trips[slot].thrown >= far_thrown && !has_no_rival;
}

}  // namespace npc::crowd
