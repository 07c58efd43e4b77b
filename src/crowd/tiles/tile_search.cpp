#include "crowd/tiles/tile_search.hpp"

#include "crowd/tiles/tile_ground.hpp"

namespace npc::crowd {
namespace {

using nav::page_cells;

// Their ratio is within a hundred millionth of the root of two.
constexpr std::array<std::uint64_t, 2> step_costs{5'741, 8'119};
// A step costs the sum of its two tiles' prices. This is that of plain ground.
constexpr std::uint64_t plain_price = 128;
// One that stands on banned ground leaves it by the shortest way.
constexpr std::uint64_t banned_price = 1'000 * plain_price;
constexpr std::uint64_t work_per_page = 8;
// Memory for more pages than this is given back before the next search.
constexpr std::size_t most_pages_kept = 4'096;

// A cell's mark is the direction of the step that led to it, or one of the first two, and maybe the third.
constexpr std::uint8_t is_start = 8;
constexpr std::uint8_t is_landing = 9;
constexpr std::uint8_t has_exits = 16;

}  // namespace

bool reaches_over_wall(const Crowd& crowd, const nav::TileShape& shape, Tile tile, Vec goal, nav::Reach reach) {
  if (crowd.mesh == nullptr || reach.distance == 0) return false;
  const Vec middle = shape.middle(tile);
  const Vec apart = goal - middle;
  // What is on the tile beside it is at hand, however large tiles are. It reaches nothing across a corner.
  const double half = shape.footprint * shape.tile_size / 2;
  if (std::min(std::abs(apart.x), std::abs(apart.y)) > half) return false;
  const bool is_beside = std::max(std::abs(apart.x), std::abs(apart.y)) < half + shape.tile_size;
  if (!is_beside && length(apart) > reach.distance + half - shape.radius) return false;
  const nav::Place place{middle, nav::locate(*crowd.mesh, {middle, std::nullopt})};
  if (place.triangle == none || is_walkable_line(*crowd.mesh, place, {goal, std::nullopt})) return false;
  const std::optional<double> depth = depth_in_wall(*crowd.mesh, place, {goal, std::nullopt});
  return depth && (is_beside || *depth <= reach.depth + nav::gap_tolerance);
}

Tile TileSearch::tile_of(Node node) const {
  const auto cell = static_cast<std::int32_t>(node % page_cells);
  return pages_[node / page_cells].first + Tile{cell % nav::page_side, cell / nav::page_side};
}

/// Visits the tiles of a page whose steps could lead into a box, each with its node.
template <class Visit>
void TileSearch::for_each_cell_by(std::uint32_t index, base::Box box, Visit visit) {
  const Tile first = pages_[index].first;
  const Tile low = request_->shape.tile_at(box.low) - Tile{1, 1};
  const Tile high = request_->shape.tile_at(box.high) + Tile{1, 1};
  nav::for_each_tile({std::max(low.x, first.x), std::max(low.y, first.y)},
                     {std::min(high.x, first.x + nav::page_side - 1), std::min(high.y, first.y + nav::page_side - 1)},
                     [&](Tile tile) { visit(tile, nav::cell_of(tile)); });
}

void TileSearch::add_teleport(const Crowd& crowd, std::uint32_t index, const TileJump& teleport) {
  const nav::TileShape& shape = request_->shape;
  const base::Area area = crowd.teleports[teleport.name].area();
  Page& page = pages_[index];
  for_each_cell_by(index, area.bounds(), [&](Tile tile, std::uint32_t cell) {
    for (const std::uint32_t bit : SetBits(page.cells[cell].steps)) {
      const auto direction = static_cast<Direction>(bit);
      const base::Segment step = shape.step(tile, direction);
      if (!area.touches(step)) continue;
      page.cells[cell].steps &= static_cast<nav::Directions>(~nav::bit_for(direction));
      if (nav::is_diagonal(direction) || !area.contains(step.to)) continue;
      page.marks[cell] |= has_exits;
      exits_.push_back({neighbour(tile, direction), {tile, teleport.to, teleport.cost, teleport.name}});
    }
  });
}

void TileSearch::close_steps(const Crowd& crowd, std::uint32_t index) {
  const nav::TileShape& shape = request_->shape;
  Page& page = pages_[index];
  for (const base::Segment door : request_->doors) {
    for_each_cell_by(index, grown(box_of(door), shape.footprint * shape.tile_size / 2),
                     [&](Tile tile, std::uint32_t cell) {
                       for (Direction direction = 0; direction < no_direction; ++direction) {
                         if (meets_door(shape, shape.step(tile, direction), door))
                           page.cells[cell].steps &= static_cast<nav::Directions>(~nav::bit_for(direction));
                       }
                     });
  }
  for (const TileSquare& body : request_->bodies) {
    const Tile low = body.tile - Tile{shape.footprint - 1, shape.footprint - 1};
    nav::for_each_tile(low, body.tile + Tile{body.side - 1, body.side - 1}, [&](Tile tile) {
      if (nav::first_tile_of(nav::page_of(tile)) == page.first) page.cells[nav::cell_of(tile)].has_room = false;
    });
  }
  for (const TileJump& teleport : request_->teleports) add_teleport(crowd, index, teleport);
  for (const TileJump& link : request_->links) {
    if (nav::first_tile_of(nav::page_of(link.from)) != page.first) continue;
    page.marks[nav::cell_of(link.from)] |= has_exits;
    exits_.push_back({link.from, link});
  }
  work_ += (request_->doors.size() + request_->bodies.size() + request_->teleports.size() + request_->links.size()) / 8;
}

std::uint32_t TileSearch::page_at(const Crowd& crowd, Tile index) {
  const auto [known, is_new] = page_indices_.try_emplace(index, static_cast<std::uint32_t>(pages_.size()));
  if (!is_new) return known->second;
  work_ += work_per_page;
  Page& page = pages_.emplace_back();
  page.first = nav::first_tile_of(index);
  page.neighbours.fill(none);
  page.costs.fill(UINT64_MAX);
  const base::Box covered{request_->shape.middle(page.first),
                          request_->shape.middle(page.first + Tile{nav::page_side, nav::page_side})};
  if (pages_.size() <= nav::most_pages && !is_empty(common(covered, bounds_))) {
    page.cells = crowd.tiles.graph.page(tile_ground_of(crowd), request_->shape, index);
    close_steps(crowd, known->second);
  }
  return known->second;
}

TileSearch::Node TileSearch::node_at(const Crowd& crowd, Tile tile) {
  return page_at(crowd, nav::page_of(tile)) * static_cast<Node>(page_cells) + nav::cell_of(tile);
}

TileSearch::Node TileSearch::node_beside(const Crowd& crowd, Node node, Direction direction) {
  const auto cell = static_cast<std::int32_t>(node % page_cells);
  const Tile within = nav::neighbour({cell % nav::page_side, cell / nav::page_side}, direction);
  std::uint32_t index = node / page_cells;
  if (const Tile across = nav::page_of(within); across != Tile{}) {
    const Direction side = nav::direction_between({}, across);
    if (pages_[index].neighbours[side] == none) {
      const std::uint32_t found = page_at(crowd, nav::page_of(pages_[index].first) + across);
      pages_[index].neighbours[side] = found;
    }
    index = pages_[index].neighbours[side];
  }
  return index * static_cast<Node>(page_cells) + nav::cell_of(within);
}

/// With nothing in the way, and all the ground as cheap as any.
TileSearch::Cost TileSearch::open_cost(Tile from, Tile to) const {
  const auto across = static_cast<Cost>(std::abs(to.x - from.x));
  const auto down = static_cast<Cost>(std::abs(to.y - from.y));
  const Cost saved = request_->directions == nav::straight_directions ? 0 : 2 * step_costs[0] - step_costs[1];
  return ((across + down) * step_costs[0] - std::min(across, down) * saved) * 2 * least_price_;
}

TileSearch::Cost TileSearch::cost_of(const TileJump& jump) const {
  return static_cast<Cost>(jump.cost / request_->shape.tile_size * step_costs[0]) * 2 * plain_price + 1;
}

/// It allows for links, but not for teleports: those are taken only where they lie on the way, or nothing else leads
/// on.
TileSearch::Cost TileSearch::estimate_from(Tile tile) const {
  Cost estimate = open_cost(tile, request_->to);
  if (link_saving_ > 0) {
    const Tile nearest{std::clamp(tile.x, links_low_.x, links_high_.x),
                       std::clamp(tile.y, links_low_.y, links_high_.y)};
    estimate = std::min(estimate,
                        std::max(estimate - std::min(estimate, link_saving_), open_cost(tile, nearest) + from_links_));
  }
  return estimate - std::min(estimate, slack_);
}

void TileSearch::prepare_estimates() {
  const TileRequest& request = *request_;
  prices_.clear();
  for (const float cost : request.costs)
    prices_.push_back(cost == nav::QueryFilter::banned
                          ? banned_price
                          : 1 + static_cast<Cost>(std::min(cost, 100.0F) * (plain_price - 0.5F)));
  least_price_ = prices_.empty() ? plain_price : *std::ranges::min_element(prices_);
  const double reach = request.reach.distance + distance(request.shape.middle(request.to), request.goal);
  const auto tiles =
      static_cast<std::int32_t>(std::min(reach / request.shape.tile_size, 1e6)) + request.shape.footprint;
  slack_ = request.reach.distance > 0 ? open_cost({}, {tiles, tiles}) : 0;
  link_saving_ = 0;
  from_links_ = UINT64_MAX;
  for (const TileJump& link : request.links) {
    const Cost walked = open_cost(link.from, link.to);
    if (cost_of(link) >= walked) continue;
    if (link_saving_ == 0) links_low_ = links_high_ = link.from;
    links_low_ = {std::min(links_low_.x, link.from.x), std::min(links_low_.y, link.from.y)};
    links_high_ = {std::max(links_high_.x, link.from.x), std::max(links_high_.y, link.from.y)};
    link_saving_ += walked - cost_of(link);
    from_links_ = std::min(from_links_, cost_of(link) + open_cost(link.to, request.to));
  }
}

void TileSearch::start(const Crowd& crowd, const TileRequest& request) {
  request_ = &request;
  if (pages_.capacity() > most_pages_kept) base::Vector<Page>().swap(pages_);
  pages_.clear();
  page_indices_.clear();
  heap_.clear();
  ties_.clear();
  exits_.clear();
  landings_.clear();
  prepare_estimates();

  // On an open plane no shortest path leaves the box round everything that is there.
  const nav::TileShape& shape = request.shape;
  bounds_ = box_of(base::Segment{shape.middle(request.from), shape.middle(request.to)});
  if (const nav::Mesh* mesh = crowd.mesh)
    bounds_ = joined(bounds_, mesh->corner_bounds.value_or(mesh->regions.floor_bounds()));
  for (const base::Segment door : request.doors) bounds_ = joined(bounds_, box_of(door));
  for (const TileSquare& body : request.bodies) bounds_ = joined(bounds_, shape.middle(body.tile));
  for (const TileJump& link : request.links)
    bounds_ = joined(joined(bounds_, shape.middle(link.from)), shape.middle(link.to));
  for (const TileJump& teleport : request.teleports)
    bounds_ = joined(joined(bounds_, crowd.teleports[teleport.name].area().bounds()), shape.middle(teleport.to));
  bounds_ = grown(bounds_, 2 * limits::footprint * shape.tile_size);

  end_ = node_at(crowd, request.from);
  end_gap_ = infinity;
  latest_estimate_ = 0;
  relax(end_, request.from, 0, is_start);
}

TileSearch::Cost TileSearch::price_at(Node node) const {
  return prices_.empty() ? plain_price : prices_[pages_[node / page_cells].cells[node % page_cells].terrain];
}

bool TileSearch::relax(Node node, Tile tile, Cost cost, std::uint8_t mark) {
  Page& page = pages_[node / page_cells];
  const std::size_t cell = node % page_cells;
  if (cost >= page.costs[cell]) return false;
  page.costs[cell] = cost;
  page.marks[cell] = (page.marks[cell] & has_exits) | mark;
  const Open open{cost + estimate_from(tile), cost, node};
  if (open.estimate <= latest_estimate_) {
    ties_.push_back(open);
  } else {
    heap_.push_back(open);
    std::push_heap(heap_.begin(), heap_.end(), IsWorse());
  }
  return true;
}

void TileSearch::take_exits(const Crowd& crowd, Node node) {
  const Tile tile = tile_of(node);
  const Cost cost = pages_[node / page_cells].costs[node % page_cells];
  work_ += exits_.size() / 16;
  // A landing on a new page adds that page's exits.
  const std::size_t count = exits_.size();
  for (std::size_t i = 0; i < count; ++i) {
    Exit exit = exits_[i];
    if (exit.jump.from != tile) continue;
    const Node landing = node_at(crowd, exit.jump.to);
    exit.from = node;
    if (pages_[landing / page_cells].cells[landing % page_cells].has_room &&
        (price_at(landing) != banned_price || price_at(node) == banned_price) &&
        relax(landing, exit.jump.to, cost + cost_of(exit.jump), is_landing))
      landings_[landing] = exit;
  }
}

void TileSearch::expand(const Crowd& crowd, Node node) {
  const Page& page = pages_[node / page_cells];
  const std::size_t cell = node % page_cells;
  const Tile tile = tile_of(node);
  const Cost cost = page.costs[cell];
  const Cost price = price_at(node);
  const std::uint8_t mark = page.marks[cell];
  const nav::Directions steps = page.cells[cell].steps & request_->directions;
  const auto is_off_limits = [&](Direction direction) {
    return !prices_.empty() && price != banned_price && price_at(node_beside(crowd, node, direction)) == banned_price;
  };
  const Direction heading = (mark & is_start) != 0 ? request_->heading : mark % 8;
  // The last to be pushed is the first to be taken.
  for (const int turn : {4, 3, -3, 2, -2, 1, -1, 0}) {
    const Direction direction = nav::turned(heading, turn);
    if (!nav::has(steps, direction) || is_off_limits(direction) ||
        (nav::is_diagonal(direction) &&
         (is_off_limits(nav::turned(direction, 1)) || is_off_limits(nav::turned(direction, -1)))))
      continue;
    const Node next = node_beside(crowd, node, direction);
    if (pages_[next / page_cells].cells[next % page_cells].has_room)
      relax(next, neighbour(tile, direction), cost + step_costs[direction % 2] * (price + price_at(next)), direction);
  }
  if ((mark & has_exits) != 0) take_exits(crowd, node);
}

bool TileSearch::take_next(Open& next) {
  do {
    if (!ties_.empty()) {
      next = ties_.back();
      ties_.pop_back();
    } else if (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end(), IsWorse());
      next = heap_.back();
      heap_.pop_back();
      latest_estimate_ = next.estimate;
    } else {
      return false;
    }
  } while (next.cost > pages_[next.node / page_cells].costs[next.node % page_cells]);
  return true;
}

nav::SearchStatus TileSearch::run(const Crowd& crowd, std::uint64_t allowance) {
  const TileRequest& request = *request_;
  for (const std::uint64_t began = work_; work_ - began < allowance; ++work_) {
    Open next;
    if (!take_next(next)) return nav::SearchStatus::Failed;
    const Tile tile = tile_of(next.node);
    if (tile == request.to || reaches_over_wall(crowd, request.shape, tile, request.goal, request.reach)) {
      end_ = next.node;
      return nav::SearchStatus::Found;
    }
    if (const double gap = length_squared(request.shape.middle(tile) - request.goal); gap < end_gap_) {
      end_ = next.node;
      end_gap_ = gap;
    }
    expand(crowd, next.node);
  }
  return nav::SearchStatus::Running;
}

void TileSearch::trace(base::Vector<Point>& path) const {
  path.clear();
  for (Node node = end_;;) {
    const Tile tile = tile_of(node);
    const auto mark = static_cast<std::uint8_t>(pages_[node / page_cells].marks[node % page_cells] & ~has_exits);
    path.push_back({tile});
    if (mark == is_start) break;
    if (mark == is_landing) {
      const Exit& exit = landings_.find(node)->second;
      const bool is_link = exit.by == exit.jump.from;
      (is_link ? path.back().link : path.back().teleport) = exit.jump.name;
      if (!is_link) path.push_back({exit.by});
      node = exit.from;
    } else {
      const Tile before = neighbour(tile, nav::opposite(mark));
      const bool is_on_page = nav::page_of(before) == nav::page_of(tile);
      const std::uint32_t index = is_on_page ? node / page_cells : page_indices_.find(nav::page_of(before))->second;
      node = index * static_cast<Node>(page_cells) + nav::cell_of(before);
    }
  }
  std::reverse(path.begin(), path.end());
}

}  // namespace npc::crowd
