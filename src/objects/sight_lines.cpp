#include "objects/sight_lines.hpp"

#include "crowd/locomotion/movement.hpp"
#include "objects/senses.hpp"

namespace npc::objects {
namespace {

// Metres: a tile, on a map that has none.
constexpr double usual_tile = 1;
// With more line watchers than this, only those near a move are asked.
constexpr std::size_t most_lines_asked = 8;

double tile_size_of(const crowd::Crowd& crowd) { return crowd.tiles.size > 0 ? crowd.tiles.size : usual_tile; }

}  // namespace

std::optional<Vec> SightLine::meeting(base::Segment way, int footprint) const {
  // A body on a tile beside the line, or beside its end, just misses it.
  constexpr double almost = 0.999;
  const double reach = almost * footprint * half_width;
  double first = 0;
  double last = 1;
  const auto keep_between = [&](double start, double rate, double low, double high) {
    if (rate == 0) return start >= low && start <= high;
    const auto [enters, leaves] = std::minmax({(low - start) / rate, (high - start) / rate});
    first = std::max(first, enters);
    last = std::min(last, leaves);
    return first <= last;
  };
  const Vec start = way.from - from;
  const Vec move = way.to - way.from;
  if (!keep_between(dot(direction, start), dot(direction, move), half_width / 2, length - half_width + reach) ||
      !keep_between(cross(direction, start), cross(direction, move), -reach, reach))
    return std::nullopt;
  const double across = cross(direction, move);
  return way.from + move * (across != 0 ? std::clamp(-cross(direction, start) / across, first, last) : first);
}

SightLine sight_line_of(const ObjectStore& store, Slot slot, const Senses& senses) {
  const crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  const double size = tile_size_of(crowd);
  if (!body.is_on_grid()) return {body.position, store.facing_of(slot), (senses.sight_line + 0.5) * size, size / 2};
  const nav::Direction direction = nav::nearest_direction(store.facing_of(slot), body.movement == Movement::Grid8);
  const double tiles = (senses.sight_line + (body.footprint - 1) / 2.0) * nav::length_of_step(direction);
  return {body.position, nav::unit_vector(direction), (tiles + 0.5) * size, size / 2};
}

void cross_sight_lines(ObjectStore& store, Slot slot, base::Segment way, float height) {
  if (store.line_watchers.empty()) return;
  const crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  base::Vector<Slot>& asked = store.asked_watchers;
  asked.clear();
  if (store.line_watchers.size() <= most_lines_asked) {
    for (const auto& entry : store.line_watchers) asked.push_back(entry.second);
  } else if (may_be_watched(store, slot)) {
    const double longest =
        (store.line_watchers.rbegin()->first + limits::footprint) * std::numbers::sqrt2 * tile_size_of(crowd);
    const std::span<const Slot> near =
        bodies_near(crowd, (way.from + way.to) / 2, longest + distance(way.from, way.to) / 2);
    asked.assign(near.begin(), near.end());
  }
  std::erase_if(asked, [&](Slot watcher) {
    const Senses& senses = senses_of(store, watcher);
    return watcher == slot || senses.sight_line == 0 || senses.notice_seconds > 0 || crowd.suspended[watcher];
  });
  std::sort(asked.begin(), asked.end());
  for (const Slot watcher : asked) {
    const std::optional<Vec> met =
        sight_line_of(store, watcher, senses_of(store, watcher)).meeting(way, body.is_on_grid() ? body.footprint : 1);
    if (met && watches_for(store, watcher, slot)) glimpse(store, watcher, slot, {*met, height});
  }
}

}  // namespace npc::objects
