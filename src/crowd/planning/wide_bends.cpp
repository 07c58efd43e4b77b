#include "crowd/planning/wide_bends.hpp"

#include "crowd/locomotion/ground.hpp"

namespace npc::crowd {
namespace {

using nav::Bend;

// Metres by which a wide bend keeps further from its corner than a tight one.
constexpr double apex_margin = 0.02;
// Each try gives up one more wide bend, and walks the whole route.
constexpr int most_tries = 12;

Bend wide_bend(std::span<const Bend> bends, std::size_t index, double radius) {
  const Bend& bend = bends[index];
  if (bend.offset == 0 || std::abs(bend.offset) >= radius) return bend;
  const Vec outwards =
      tangent_between(bends[index - 1], bend).direction - tangent_between(bend, bends[index + 1]).direction;
  return {bend.centre - unit_or(outwards, {}) * (radius - std::abs(bend.offset) - apex_margin),
          std::copysign(radius, bend.offset)};
}

bool have_tangent(const Bend& a, const Bend& b) { return distance(a.centre, b.centre) > std::abs(a.offset - b.offset); }

/// Leaves out each bend that the path no longer touches, since its neighbour swings wide of it. `sources` gets the
/// index of each that is kept.
void pull_tight(std::span<const Bend> all, base::Vector<Bend>& kept, base::Vector<std::size_t>& sources) {
  kept.clear();
  sources.clear();
  const auto is_slack = [&](const Bend& next) {
    const Bend& last = kept.back();
    const Bend& before = kept[kept.size() - 2];
    return have_tangent(before, last) && have_tangent(last, next) &&
           cross(tangent_between(before, last).direction, tangent_between(last, next).direction) * last.offset < 0;
  };
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (; kept.size() >= 2 && is_slack(all[index]); sources.pop_back()) kept.pop_back();
    kept.push_back(all[index]);
    sources.push_back(index);
  }
}

/// Where the path first is none that the body could walk.
std::optional<Vec> first_fault(Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const Bend> bends) {
  for (std::size_t index = 1; index < bends.size(); ++index) {
    if (!have_tangent(bends[index - 1], bends[index])) return (bends[index - 1].centre + bends[index].centre) / 2;
  }
  const double radius = std::max(wall_radius(crowd, crowd.bodies[slot]) - apex_margin, 0.0);
  std::optional<Vec> fault;
  nav::Place place{bends.front().centre, start};
  for_each_path_point(bends, [&](Vec point) {
    const double metres = distance(place.position, point);
    if (fault || metres == 0) return;
    const Vec direction = (point - place.position) / metres;
    const double room = crowd.mesh_query.room_ahead(*crowd.mesh, place, direction, radius, metres);
    const nav::TriangleId end = walk_straight(crowd, slot, place, {point, std::nullopt});
    if (room < metres || end == none) fault = place.position + direction * room;
    place = {point, end};
  });
  return fault;
}

}  // namespace

bool widen_bends(Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const Bend> bends,
                 base::Vector<Bend>& widened) {
  if (crowd.mesh == nullptr || bends.size() <= 2) return false;
  base::Vector<Bend> all(bends.begin(), bends.end());
  for (std::size_t index = 1; index + 1 < bends.size(); ++index)
    all[index] = wide_bend(bends, index, crowd.params[slot].turning_radius);
  base::Vector<std::size_t> sources;
  for (int tried = 0; tried < most_tries; ++tried) {
    pull_tight(all, widened, sources);
    const std::optional<Vec> fault = first_fault(crowd, slot, start, widened);
    if (!fault) {
      base::Vector<TeleportMeeting> meetings;
      list_meetings(crowd, slot, start, widened, meetings);
      return meetings.empty() && !crowd.barriers.first_stop(crowd.mesh, crowd.bodies[slot], slot, start, widened);
    }
    const auto gap = [&](std::size_t index) {
      return all[index].offset != bends[index].offset ? distance(bends[index].centre, *fault) : infinity;
    };
    const std::size_t culprit = *std::ranges::min_element(sources, {}, gap);
    if (gap(culprit) == infinity) break;
    all[culprit] = bends[culprit];
  }
  return false;
}

}  // namespace npc::crowd
