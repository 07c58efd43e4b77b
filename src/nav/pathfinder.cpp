#include "base/validate.hpp"
#include "nav/band.hpp"
#include "nav/map_data.hpp"

#include <npc/pathfinder.hpp>

namespace npc {

struct Pathfinder::State {
  Map map;
  nav::Fitter fitter;
  nav::Search search;
  nav::Band band;
  std::vector<nav::Turn> turns;
  std::vector<nav::Bend> bends;
};

Pathfinder::Pathfinder(Map map) : state_(std::make_unique<State>()) { state_->map = std::move(map); }
Pathfinder::~Pathfinder() = default;
Pathfinder::Pathfinder(Pathfinder&& other) noexcept = default;
Pathfinder& Pathfinder::operator=(Pathfinder&& other) noexcept = default;

Result<Path> Pathfinder::find(Point from, Point to, float radius) {
  base::Validator valid("Pathfinder::find");
  if (valid.position("from", from).position("to", to).radius(radius).failed()) return valid.error();
  State& state = *state_;
  const Up up = state.map.up();
  const base::Spot start = base::spot_of(from, up);
  const base::Spot goal = base::spot_of(to, up);

  Path path{.reaches_goal = true};
  float height = start.height.value_or(0);
  state.bends = {{start.ground, 0}, {goal.ground, 0}};
  if (const nav::Mesh* mesh = detail::MapAccess::mesh(state.map)) {
    const std::optional<nav::Place> place = state.fitter.start(*mesh, start, radius);
    if (!place) return valid.fail(ErrorCode::OffMap, nav::off_map_complaint("from", from, radius, state.map)).error();
    height = mesh->sheet_of(place->triangle).elevation;
    const nav::Destination end = state.fitter.destination(*mesh, *place, goal, radius);
    state.search.start(*mesh, {*place, end.place, nav::width_for(radius)});
    const bool found = state.search.run(UINT64_MAX) == nav::SearchStatus::Found;
    path.reaches_goal = found && end.is_goal;
    state.bends = {{place->position, 0}, {place->position, 0}};
    if (found) {
      state.search.trace_back(state.turns);
      state.band.tighten(*mesh, state.turns, radius, state.fitter.flood(), state.bends);
    }
  }

  double total = 0;
  base::Vec last = state.bends.front().centre;
  nav::for_each_path_point(state.bends, [&](base::Vec point) {
    total += distance(std::exchange(last, point), point);
    path.points.push_back(game_vector(point, height, up));
  });
  path.length = static_cast<float>(total);
  return path;
}

}  // namespace npc
