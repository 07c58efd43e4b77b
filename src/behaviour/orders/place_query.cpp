#include "behaviour/orders/place_query.hpp"

#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/named_targets.hpp"
#include "crowd/planning/place_flood.hpp"
#include "objects/factions.hpp"
#include "objects/rays.hpp"
#include "objects/senses.hpp"
#include "objects/things.hpp"

namespace npc::behaviour {
namespace {

// Metres between the places that are tried, which is less than the shadow of a crate, and the most of them in a row
// from the agent.
constexpr double finest_spacing = 0.6;
constexpr double most_in_row = 40;
// Metres beyond the places that are tried within which the members of a group count, and how many of them do.
constexpr double group_range = 30;
constexpr std::size_t most_of_group = 16;
// What a metre of walking costs against a metre nearer to one thing or further from another.
constexpr double cost_of_metre = 0.25;
// The work of one line of sight.
constexpr std::uint64_t work_per_line = 6;

struct Landmark {
  base::Location location;
  Slot slot = none;  ///< Of an agent.
};

/// What a criterion stands for, nearest first.
base::Vector<Landmark> landmarks_of(TaskContext self, const Target& target, double within) {
  const objects::ObjectStore& store = self.objects();
  base::Vector<Landmark> found;
  const auto* name = target.get_if<std::string>();
  if (name != nullptr) {
    for (const Slot other : bodies_near(store.crowd, self.body().position, within + group_range)) {
      const crowd::Body& body = store.crowd.bodies[other];
      if (other != self.slot() && distance(body.position, self.body().position) <= within + group_range &&
          answers_to(store, self.slot(), other, name_meant(self, *name)))
        found.push_back({feet_of(body), other});
    }
    std::ranges::sort(found, {}, [&](const Landmark& it) {
      return std::pair(distance(it.location.ground, self.body().position), it.slot);
    });
    found.resize(std::min(found.size(), most_of_group));
    if (!found.empty()) return found;
  }
  const Target thing = name != nullptr ? look_up(self, *name, schema::as::plain.or_group()) : target;
  const auto* agent = thing.get_if<AgentId>();
  if (const std::optional<base::Location> there = position_of(store, thing))
    found.push_back({*there, agent != nullptr ? store.agent_ids.slot_of(*agent).value_or(none) : none});
  return found;
}

class PlaceJudge {
 public:
  PlaceJudge(TaskContext self, const Reposition& order)
      : self_(self),
        order_(order),
        hidden_from_(landmarks_of(self, order.hidden_from, order.within)),
        in_sight_of_(landmarks_of(self, order.in_sight_of, order.within)),
        behind_(landmarks_of(self, order.behind, order.within)),
        close_to_(landmarks_of(self, order.close_to, order.within)),
        away_from_(landmarks_of(self, order.away_from, order.within)) {}

  /// With nobody to hide from or to flee, any place will do. But none is in sight of what is not there.
  [[nodiscard]] bool is_hopeless() const {
    return (order_.in_sight_of && in_sight_of_.empty()) || (order_.close_to && close_to_.empty()) ||
           (order_.behind && (behind_.empty() || behind_.front().slot == none));
  }

  /// In metres; the less the better.
  [[nodiscard]] double cost_at(const base::Location& place) const {
    const double cost =
        close_to_.empty() ? 0 : std::abs(crowd::length_of_way(place, close_to_.front().location) - order_.distance);
    if (away_from_.empty()) return cost;
    double nearest = base::infinity;
    for (const Landmark& threat : away_from_) nearest = std::min(nearest, crowd::length_of_way(place, threat.location));
    return cost - nearest;
  }

  /// No place costs less.
  [[nodiscard]] double least_cost() const { return away_from_.empty() ? 0 : -base::infinity; }

  bool allows(const base::Location& place) {
    if (!behind_.empty() &&
        dot(self_.objects().facing_of(behind_.front().slot), place.ground - behind_.front().location.ground) >= 0)
      return false;
    const auto sees_any_of_it = [&](const Landmark& watcher) {
      const Vec shoulder = left_of(unit_or(place.ground - watcher.location.ground, {})) * self_.body().radius;
      return sees(watcher, place) || sees(watcher, {place.ground + shoulder, place.height}) ||
             sees(watcher, {place.ground - shoulder, place.height});
    };
    return std::ranges::none_of(hidden_from_, sees_any_of_it) &&
           (in_sight_of_.empty() || sees(in_sight_of_.front(), place));
  }

  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  bool sees(const Landmark& watcher, const base::Location& place) {
    objects::ObjectStore& store = self_.objects();
    work_ += work_per_line;
    if (watcher.slot != none) return has_line_of_sight(store, watcher.slot, self_.slot(), place);
    // A point on a floor stands for somebody who would be there.
    double eyes = height_in_air(store, watcher.location);
    if (watcher.location.height && store.crowd.mesh != nullptr) {
      const float floor = snap_to_floor(*store.crowd.mesh, watcher.location).height.value_or(0);
      if (nav::stands_on(floor, *watcher.location.height)) eyes = floor + objects::eye_level * AgentDef{}.height;
    }
    const nav::Ray ray{{watcher.location.ground, place.ground},
                       eyes,
                       level_of(store, self_.slot(), place.height.value_or(0), objects::eye_level)};
    return store.sight_ray ? store.sight_ray(ray) : !cast_ray(store, ray, nav::Hit::Any);
  }

  TaskContext self_;
  const Reposition& order_;
  base::Vector<Landmark> hidden_from_;
  base::Vector<Landmark> in_sight_of_;
  base::Vector<Landmark> behind_;
  base::Vector<Landmark> close_to_;
  base::Vector<Landmark> away_from_;
  std::uint64_t work_ = 0;
};

/// Where the others round about stand, or are bound.
base::Vector<base::Location> taken_places(TaskContext self, const Reposition& order) {
  const crowd::Crowd& crowd = self.crowd();
  base::Vector<base::Location> taken;
  const double reach = order.within + order.spacing;
  for (const Slot other : bodies_near(crowd, self.body().position, order.spacing > 0 ? reach + 2 * order.within : 0)) {
    const crowd::Body& body = crowd.bodies[other];
    const bool is_bound = body.drive == crowd::Drive::Route && crowd.trips[other].target.leader == none;
    const base::Location place = is_bound ? crowd.trips[other].target.goal : location_of(body);
    if (crowd.share_a_layer(self.slot(), other) && crowd.params[other].avoided &&
        distance(body.position, self.body().position) <= reach + 2 * order.within &&
        distance(place.ground, self.body().position) <= reach)
      taken.push_back(place);
  }
  return taken;
}

}  // namespace

bool still_serves(TaskContext self, const Reposition& order, const base::Location& place) {
  PlaceJudge judge(self, order);
  return !judge.is_hopeless() && judge.allows(place);
}

std::optional<base::Location> best_place(TaskContext self, const Reposition& order, std::uint64_t& work) {
  crowd::Crowd& crowd = self.crowd();
  PlaceJudge judge(self, order);
  const std::optional<nav::Place> start = nearest_valid_place(crowd, self.slot());
  if (!start || judge.is_hopeless()) return std::nullopt;
  const base::Vector<base::Location> taken = taken_places(self, order);
  const auto is_taken = [&](const base::Location& place) {
    return std::ranges::any_of(
        taken, [&](const base::Location& other) { return crowd::length_of_way(place, other) < order.spacing; });
  };
  const double spacing = std::max(finest_spacing, order.within / most_in_row);
  std::optional<base::Location> best;
  double least = base::infinity;
  const auto consider = [&](const crowd::Placement& rough, double walk) {
    const double cost = cost_of_metre * walk + judge.cost_at({rough.place.position, rough.height});
    const std::optional<base::Location> place =
        cost < least ? room_near(crowd, self.slot(), rough, spacing) : std::nullopt;
    if (place && !is_taken(*place) && judge.allows(*place)) {
      best = place;
      least = cost;
    }
    return cost_of_metre * walk + judge.least_cost() < least;
  };
  work += flood_places(crowd, self.slot(), {*start, self.body().height, order.within, spacing}, consider);
  work += judge.work();
  return best;
}

}  // namespace npc::behaviour
