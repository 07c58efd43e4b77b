#include "behaviour/orders/searching.hpp"

#include "crowd/planning/place_flood.hpp"
#include "objects/senses.hpp"

namespace npc::behaviour {
namespace {

// Metres from a link within which one that vanishes is taken to have used it.
constexpr double beside_link = 1.5;
// Metres of walking from the trail's end that are searched: at first, more for each place since, and at most.
constexpr double first_search_range = 8;
constexpr double search_range_growth = 2;
constexpr double longest_search_range = 16;
constexpr double search_spacing = 1;
// Places that it tries before any that lie across a link, where nothing says that the quarry has gone.
constexpr std::size_t places_before_links = 3;

// What a place is worth, in metres that the agent would walk for it.
constexpr double worth_of_hiding = 8;   // for being out of its sight
constexpr double worth_of_heading = 4;  // for lying the way that the quarry went; it fades with each place searched
constexpr double worth_of_novelty = 2;  // for each metre from where anybody has looked or is bound, up to
constexpr double most_novelty = 6;
constexpr double worth_of_luck = 1;  // at most, so that no two searches are alike

/// Metres from a place to the straight line of a link.
double gap_to_link(const base::Location& place, const base::Location& from, const base::Location& to) {
  constexpr int samples = 8;
  double least = base::infinity;
  for (int i = 0; i < samples; ++i) {
    const float share = static_cast<float>(i) / samples;
    const float low = from.height.value_or(0);
    least = std::min(least, crowd::length_of_way(place, {from.ground + (to.ground - from.ground) * share,
                                                         low + (to.height.value_or(0) - low) * share}));
  }
  return least;
}

}  // namespace

std::optional<base::Location> link_taken(TaskContext self, const Trail& trail) {
  const crowd::Links& links = self.crowd().links;
  std::optional<base::Location> best;
  double least = beside_link;
  for (std::uint32_t index = 0; index < links.size(); ++index) {
    const crowd::LinkEnds& link = links[index];
    if (!link.present || !links.admits(self.slot(), index)) continue;
    // The agent has come to look from one end, and has seen nobody there.
    const base::Location here = location_of(self.body());
    const std::size_t near_end =
        crowd::length_of_way(here, link.ends[1]) < crowd::length_of_way(here, link.ends[0]) ? 1 : 0;
    const base::Location& from = link.ends[near_end];
    const base::Location& to = link.ends[1 - near_end];
    const double gap = link.kind == LinkKind::Teleport ? crowd::length_of_way(trail.last_seen, from)
                                                       : gap_to_link(trail.last_seen, from, to);
    const bool was_leaving = link.kind != LinkKind::Teleport && dot(trail.heading, to.ground - from.ground) < 0;
    if (gap >= least || was_leaving || (near_end == 1 && !link.two_way)) continue;
    least = gap;
    best = to;
  }
  return best;
}

std::optional<base::Location> next_place_to_search(TaskContext self, const Trail& trail) {
  objects::ObjectStore& store = self.objects();
  crowd::Crowd& crowd = store.crowd;
  std::optional<nav::Place> start = nav::Place{trail.last_seen.ground, none};
  if (crowd.mesh != nullptr) {
    const std::optional<nav::Place> here = nearest_valid_place(crowd, self.slot());
    if (!here) return std::nullopt;
    start = crowd.mesh_query.destination(*crowd.mesh, *here, trail.last_seen, wall_radius(crowd, self.body())).place;
  }
  base::Vector<base::Location> covered(trail.searched.begin(), trail.searched.end());
  covered.push_back(trail.last_seen);
  const auto looks = static_cast<double>(trail.searched.size());
  const double range = std::min(first_search_range + search_range_growth * looks, longest_search_range);
  store.packs.for_each_round(trail.quarry, [&](Slot other, const objects::PackMember& /*member*/) {
    const base::Location& goal = crowd.trips[other].target.goal;
    if (other != self.slot() && distance(goal.ground, start->position) < range + most_novelty) covered.push_back(goal);
  });

  const Slot quarry = store.agent_ids.slot_of(trail.quarry).value_or(self.slot());
  const double sight_range = senses_of(store, self.slot()).sight_range;
  std::optional<base::Location> best;
  double best_worth = -base::infinity;
  const auto consider = [&](const crowd::Placement& rough, double /*walk*/) {
    const base::Location there{rough.place.position, rough.height};
    double novelty = most_novelty;
    for (const base::Location& known : covered) novelty = std::min(novelty, crowd::length_of_way(there, known));
    const double away = crowd::length_of_way(there, location_of(self.body()));
    double worth = worth_of_novelty * novelty - away + self.random().between(0, worth_of_luck) +
                   worth_of_heading / (1 + looks) * dot(trail.heading, unit_or(there.ground - start->position, {}));
    const std::optional<base::Location> place =
        worth + worth_of_hiding > best_worth ? room_near(crowd, self.slot(), rough, search_spacing) : std::nullopt;
    if (!place) return true;
    if (away > sight_range || !has_line_of_sight(store, self.slot(), quarry, *place)) worth += worth_of_hiding;
    if (worth > best_worth) {
      best_worth = worth;
      best = place;
    }
    return true;
  };
  crowd.budget.side_work += flood_places(
      crowd, self.slot(),
      {*start, self.body().height, range, search_spacing, trail.searched.size() >= places_before_links}, consider);
  return best;
}

}  // namespace npc::behaviour
