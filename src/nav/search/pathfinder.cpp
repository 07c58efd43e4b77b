#include "base/float_mode.hpp"
#include "nav/map_data.hpp"
#include "nav/search/path_search.hpp"
#include "nav/search/terrain_rules.hpp"
#include "schema/definitions.hpp"
#include "schema/validate.hpp"

namespace npc {

namespace {

constexpr std::uint64_t most_unguided_work = 2'000;
constexpr std::size_t most_query_guides = 8;

}  // namespace

const nav::Guide& nav::PathQuery::guide_for(const Mesh& mesh, std::span<const float> costs) {
  const auto known = std::ranges::find_if(guides_, [&](const auto& guide) { return guide->is_for(costs); });
  if (known != guides_.end()) {
    std::rotate(known, known + 1, guides_.end());
  } else {
    if (guides_.size() == most_query_guides) guides_.erase(guides_.begin());
    guides_.push_back(std::make_unique<Guide>(mesh.original(), costs, std::span<const OffMeshConnection>()));
    guides_.back()->build(UINT64_MAX);
  }
  return *guides_.back();
}

bool nav::PathQuery::search(PathProblem problem) {
  const std::span<const float> costs = problem.filter.costs;
  path_search_.start(problem);
  // Short searches never use a guide, so that they need not wait for one, and give the same path with it or without.
  SearchStatus status =
      path_search_.run(costs.empty() || !Guide::suits(*problem.mesh) ? UINT64_MAX : most_unguided_work);
  if (status == SearchStatus::Running) {
    problem.filter.guide = &guide_for(*problem.mesh, costs);
    path_search_.start(problem);
    status = path_search_.run(UINT64_MAX);
  }
  return status == SearchStatus::Found;
}

bool nav::PathQuery::search(PathProblem problem, const OneWays& one_ways, bool& gets_there) {
  gets_there = false;
  if (!search(problem)) return false;
  if (const std::optional<Vec> stop = stop_at_one_way(one_ways, path_search_.legs().front().bends, problem.radius)) {
    SearchRequest& request = problem.request;
    blockers_.prepare(*problem.mesh, {}, problem.radius, request.from, request.to, mesh_query_);
    blockers_.add_one_ways(one_ways, problem.radius, mesh_query_);
    problem.blockers = &blockers_;
    if (!search(problem)) {
      request.to = {*stop, locate(*problem.mesh, {*stop, std::nullopt})};
      return search(problem);
    }
  }
  gets_there = !path_search_.ends_short();
  return true;
}

Result<Path> nav::PathQuery::find(std::string_view call, const Map& map, const Mesh* mesh, Point from, Point to,
                                  float body_radius, const std::vector<TerrainRule>& terrain) {
  const base::StandardFloatMode float_mode;
  base::Validator valid(call);
  valid.position("from", from).position("to", to).radius(body_radius);
  if (!schema::validate_field(&AgentDef::terrain, terrain, valid)) return valid.error();
  const Up up = map.up();
  const Location start = base::location_of(from, up);
  const Location goal = base::location_of(to, up);

  Path path{.reaches_goal = true};
  double total = 0;
  std::optional<Vec> last;
  const auto add_point = [&](Place place) {
    if (last) total += distance(*last, place.position);
    last = place.position;
    path.length = static_cast<float>(total);
    path.points.push_back(game_vector(place.position, height_or(mesh, place, start.height.value_or(0)), up));
  };
  if (mesh == nullptr) {
    add_point({start.ground});
    add_point({goal.ground});
    return path;
  }

  const double radius = clearance_on(*mesh, body_radius);
  const std::optional<Place> place = mesh_query_.start(*mesh, start, radius);
  if (!place) return valid.fail(ErrorCode::OffMap, off_map_message("from", from, body_radius, map)).error();
  const Destination end = mesh_query_.destination(*mesh, *place, goal, radius);
  const TerrainTable table = terrain_table(mesh, terrain);
  bool gets_there = false;
  const auto search_to = [&](Place there) {
    return search({mesh, &mesh_query_, {*place, there, width_for(radius)}, radius, {table.costs}}, one_ways_of(map),
                  gets_there);
  };
  // A goal inside a wall may be equally near to several sides. The path goes to the one that is the shortest walk.
  sides_.assign(1, end.place);
  if (end.is_goal && end.place.position != goal.ground) {
    const Location grounded = snap_to_floor(*mesh, goal);
    const Reach as_near{distance(end.place.position, goal.ground), goal_leeway};
    if (is_in_wall(*mesh, grounded, end.place))
      mesh_query_.list_sides(*mesh, *place, grounded, radius, as_near, {}, sides_);
  }
  Place best = sides_.front();
  double least_cost = infinity;
  for (std::size_t i = 0; sides_.size() > 1 && i < sides_.size(); ++i) {
    if (!search_to(sides_[i]) || !gets_there || path_search_.cost() >= least_cost) continue;
    least_cost = path_search_.cost();
    best = sides_[i];
  }
  const bool found = search_to(best);
  path.reaches_goal = end.is_goal && gets_there;
  // A curve takes a few points.
  path.points.reserve(found ? 4 * path_search_.legs().front().bends.size() : 2);
  const std::array<Bend, 2> on_the_spot{{{place->position, 0}, {place->position, 0}}};
  for_each_path_place(*mesh, place->triangle,
                      found ? std::span<const Bend>(path_search_.legs().front().bends) : on_the_spot, add_point);
  return path;
}

struct Pathfinder::State {
  Map map;
  nav::PathQuery query;
};

Pathfinder::Pathfinder(Map map) : state_(std::make_unique<State>()) { state_->map = std::move(map); }
Pathfinder::~Pathfinder() = default;
Pathfinder::Pathfinder(Pathfinder&& other) noexcept = default;
Pathfinder& Pathfinder::operator=(Pathfinder&& other) noexcept = default;

Result<Path> Pathfinder::find(Point from, Point to, float radius, const std::vector<TerrainRule>& terrain) {
  return state_->query.find("Pathfinder::find", state_->map, detail::MapAccess::mesh(state_->map), from, to, radius,
                            terrain);
}

}  // namespace npc
