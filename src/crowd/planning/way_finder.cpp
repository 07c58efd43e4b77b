#include "crowd/planning/way_finder.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/tile_ground.hpp"

namespace npc::crowd {
namespace {

// What a way costs besides its search.
constexpr std::uint64_t work_per_way = 40;
// Of the teleports that come out nearest to a goal, so many are tried.
constexpr std::size_t most_teleports_tried = 8;

void list_points(const Crowd& crowd, const nav::PathSearch& search, float height, base::Vector<WayPoint>& points) {
  for (const nav::Leg& leg : search.legs()) {
    bool is_landing = true;
    for_each_path_place(mesh_to_search(crowd), leg.from.triangle, leg.bends, [&](nav::Place place) {
      points.push_back({{place.position, height_or(crowd.mesh, place, height)}, std::exchange(is_landing, false)});
    });
  }
}

}  // namespace

void WayFinder::list_doors(Crowd& crowd, const Walker& walker) {
  question_.barred.clear();
  posts_.clear();
  crowd.budget.side_work += list_barred(crowd, walker.body, walker.slot, question_.barred, posts_);
}

/// As a route's search does, it minds doors only once one turns out to be in the way.
nav::SearchStatus WayFinder::search_at_once(Crowd& crowd, const Walker& walker, nav::PathProblem problem,
                                            Enquiry& enquiry) {
  const auto run = [&] {
    const bool is_limited = enquiry.if_long != Enquiry::IfLong::SearchOn;
    if (is_limited && enquiry.work_left == 0) return nav::SearchStatus::Running;
    const std::uint64_t before = search_.work();
    search_.start(problem);
    const nav::SearchStatus status = search_.run(is_limited ? enquiry.work_left : UINT64_MAX);
    enquiry.work_left -= std::min(enquiry.work_left, search_.work() - before);
    return status == nav::SearchStatus::Found && search_.ends_short() ? nav::SearchStatus::Failed : status;
  };
  const auto is_barred = [&](const nav::Leg& leg) {
    return crowd.barriers.first_stop(problem.mesh, walker.body, walker.slot, leg.from.triangle, leg.bends).has_value();
  };
  const nav::SearchStatus plain = run();
  if (plain != nav::SearchStatus::Found || !crowd.barriers.has_lines() ||
      std::ranges::none_of(search_.legs(), is_barred))
    return plain;
  list_doors(crowd, walker);
  blockers_.prepare(*problem.mesh, posts_, problem.radius, problem.request.from, problem.request.to, crowd.mesh_query);
  blockers_.add_closed_lines(question_.barred);
  blockers_.add_one_ways(*crowd.barriers.one_ways, problem.radius, crowd.mesh_query);
  crowd.budget.side_work += nav::Blockers::work_to_add(*crowd.barriers.one_ways);
  problem.blockers = &blockers_;
  return run();
}

/// All but its doors.
void WayFinder::frame_question(const Crowd& crowd, const Walker& walker, const nav::PathProblem& problem) {
  const nav::SearchRequest& request = problem.request;
  question_.from = {request.from.position, height_or(crowd.mesh, request.from, walker.body.height)};
  question_.to = {request.to.position, height_or(crowd.mesh, request.to, walker.body.height)};
  question_.radius = problem.radius;
  question_.height_class = problem.mesh->class_of(request.from.triangle);
  question_.most = request.longest;
  question_.terrain_costs.assign(problem.filter.costs.begin(), problem.filter.costs.end());
  question_.link_tags = crowd.links.tags.held_by(walker.slot);
}

std::optional<Way> WayFinder::search(Crowd& crowd, const Walker& walker, const nav::PathProblem& problem,
                                     Enquiry& enquiry) {
  LongWays& long_ways = crowd.planner.long_ways;
  const bool may_wait = enquiry.if_long == Enquiry::IfLong::AskAgainLater;
  const bool may_be_known = may_wait && !long_ways.empty();
  if (may_be_known) frame_question(crowd, walker, problem);
  if (!may_be_known || !long_ways.knows(question_)) {
    const nav::SearchStatus status = search_at_once(crowd, walker, problem, enquiry);
    if (status == nav::SearchStatus::Found) return way_found_by(crowd, search_, walker.body.height);
    if (status == nav::SearchStatus::Failed) return std::nullopt;
  }
  if (may_wait) {
    frame_question(crowd, walker, problem);
    list_doors(crowd, walker);
    question_.posts.clear();
    for (const nav::Disc& post : posts_)
      question_.posts.push_back({post.place.position, height_at(*problem.mesh, post.place)});
    if (const LongWays::Entry& entry = long_ways.ask(crowd, question_); entry.has_answer) return entry.way;
  }
  enquiry.is_open = true;
  return std::nullopt;
}

std::optional<Way> WayFinder::find_from(Crowd& crowd, const Walker& walker, const Location& start,
                                        const WayRequest& request, Enquiry& enquiry) {
  const nav::Mesh& mesh = mesh_to_search(crowd);
  const double radius = wall_radius(crowd, walker.body);
  const Location goal = snap_to_floor(mesh, request.goal);
  const std::optional<nav::Place> from = crowd.mesh_query.start(mesh, start, size_of(crowd, walker.body));
  if (!from) return std::nullopt;
  const std::shared_ptr<const nav::Connections> links =
      crowd.links.connections_for(mesh, crowd.links.tags.held_by(walker.slot), size_of(crowd, walker.body));
  list_islands(mesh, *from, radius, links.get(), islands_);
  const nav::Destination nearest = crowd.mesh_query.destination(mesh, *from, goal, radius, 0, islands_);
  sides_.assign(nearest.is_goal ? 1 : 0, nearest.place);
  if (!nearest.is_goal || is_in_wall(mesh, goal, nearest.place))
    crowd.mesh_query.list_sides(mesh, *from, goal, radius, request.reach, islands_, sides_);

  nav::QueryFilter filter{walker.terrain_costs, links.get()};
  const std::shared_ptr<const nav::Guide> guide =
      filter.is_plain() ? nullptr : crowd.planner.guides.peek(crowd, filter.costs);
  filter.guide = guide.get();
  const std::size_t points_before = request.points != nullptr ? request.points->size() : 0;
  std::optional<Way> best;
  for (const nav::Place side : sides_) {
    if (request.may_end_at && !request.may_end_at({side.position, height_or(crowd.mesh, side, walker.body.height)}))
      continue;
    const double most = best ? best->cost : request.most;
    const std::optional<Way> way =
        search(crowd, walker, {&mesh, &crowd.mesh_query, {*from, side, nav::width_for(radius), most}, radius, filter},
               enquiry);
    if (enquiry.is_open) break;
    if (!way || way->cost >= most) continue;
    best = way;
    if (request.points == nullptr) continue;
    request.points->resize(points_before);
    list_points(crowd, search_, walker.body.height, *request.points);
  }
  return best;
}

std::optional<Way> WayFinder::find_by_teleport(Crowd& crowd, const Walker& walker, const WayRequest& request,
                                               Enquiry& enquiry) {
  teleports_.clear();
  for (const auto& [index, teleport] : crowd.teleports.all()) {
    // A zone whose heights leave out its own floor takes nobody.
    if (crowd.teleports.takes(walker.slot, index) && teleport.bottom <= teleport.top)
      teleports_.emplace_back(length_of_way(teleport.exit, request.goal), index);
  }
  std::ranges::sort(teleports_);
  teleports_.resize(std::min(teleports_.size(), most_teleports_tried));
  const Body& body = walker.body;
  for (const auto& entry : teleports_) {
    const Teleport& teleport = crowd.teleports[entry.second];
    const base::Box bounds = teleport.area().bounds();
    const Location mouth{(bounds.low + bounds.high) / 2, std::clamp(body.height, teleport.bottom, teleport.top)};
    const std::size_t points_before = request.points != nullptr ? request.points->size() : 0;
    const std::optional<Way> there =
        find_from(crowd, walker, location_of(body), {mouth, {}, request.most, {}, request.points}, enquiry);
    WayRequest rest = request;
    if (there) rest.most -= there->cost;
    std::optional<Way> onward = there ? find_from(crowd, walker, teleport.exit, rest, enquiry) : std::nullopt;
    if (enquiry.is_open) break;
    if (onward) {
      onward->cost += there->cost;
      return onward;
    }
    if (request.points != nullptr) request.points->resize(points_before);
  }
  return std::nullopt;
}

std::optional<Way> WayFinder::find(Crowd& crowd, const Walker& walker, const WayRequest& request, Enquiry& enquiry) {
  const std::uint64_t before = search_.work() + crowd.mesh_query.work();
  std::optional<Way> way = find_from(crowd, walker, location_of(walker.body), request, enquiry);
  if (!way && !enquiry.is_open) way = find_by_teleport(crowd, walker, request, enquiry);
  // The mesh is a fair guide to the way over tiles, but only a middle will do for its end.
  if (way && walker.body.is_on_grid() && crowd.tiles.size > 0) {
    if (const std::optional<Tile> end = nearest_tile(crowd, walker.body, way->end.ground, crowd.tiles.size))
      way->end.ground = shape_of(crowd, walker.body).middle(*end);
  }
  crowd.budget.side_work += work_per_way + search_.work() + crowd.mesh_query.work() - before;
  return way;
}

std::optional<Way> WayFinder::find(Crowd& crowd, Slot slot, const WayRequest& request, Enquiry& enquiry) {
  return find(crowd, {crowd.bodies[slot], slot, terrain_costs(crowd, slot)}, request, enquiry);
}

}  // namespace npc::crowd
