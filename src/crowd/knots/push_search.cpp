#include "crowd/knots/push_search.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/tile_ground.hpp"

#include <bit>
#include <numeric>

namespace npc::crowd {
namespace {

// Metres that a body would rather walk than push another aside, for each edge on which that one is in its way.
constexpr float pushing_cost = 1;
// The same for each metre by which an edge cuts into a corner.
constexpr float grazing_cost = 4;
// Metres by which two who touch may seem to come nearer, through rounding, while they part.
constexpr double parting_slack = 1e-3;
// A siding has another branch within this many of the body's widths.
constexpr double branch_widths = 2.5;
// Work is counted in edges looked at. A node costs as much as this many.
constexpr std::uint32_t work_per_node = 3;
constexpr float unreached = std::numeric_limits<float>::infinity();

PieceId lowest_piece(PieceSet set) { return static_cast<PieceId>(std::countr_zero(set)); }

}  // namespace

PushSearch::PushSearch(const Crowd& crowd, const Roadmap& roadmap, std::span<const Piece> pieces, double margin,
                       std::uint32_t most_work)
    : crowd_(crowd),
      roadmap_(roadmap),
      pieces_(pieces.begin(), pieces.end()),
      margin_(margin),
      most_work_(most_work),
      visits_(roadmap.size()) {
  for (PieceId piece = 0; piece < pieces.size(); ++piece) {
    present_ |= only(piece);
    if (pieces[piece].is_fixed) fixed_ |= only(piece);
    if (crowd.barriers.has_lines() || !crowd.teleports.empty() || has_bans(crowd, pieces[piece].slot))
      restricted_ |= only(piece);
  }
  if (restricted_ != 0) permissions_.resize(roadmap.edge_count());
}

PushSearch::Sweep PushSearch::sweep_of(PieceId piece, NodeId from, const RoadEdge& edge) const {
  const double radius = pieces_[piece].radius;
  const RoadNode& end = roadmap_[edge.to];
  return {{roadmap_[from].place.position, end.place.position},
          end.height,
          radius + margin_ + std::max(0.0, radius - edge.clearance),
          radius,
          end.is_exact};
}

/// A body may always move away from another, and may come up to one at its goal.
bool PushSearch::is_in_the_way(const Sweep& sweep, const Piece& other) const {
  double reach = sweep.radius + other.radius;
  const double apart_squared = distance_squared(sweep.line, other.position);
  if (apart_squared >= reach * reach || !crowd_.is_one_floor(sweep.height - other.height, reach)) return false;
  reach = std::min(reach, distance(sweep.line.from, other.position));
  if (sweep.ends_exactly)
    reach = std::min(reach, std::max(distance(sweep.line.to, other.position), sweep.bare_radius + other.radius));
  return std::sqrt(apart_squared) < reach - parting_slack;
}

PieceSet PushSearch::in_the_way(const Sweep& sweep, PieceSet among) const {
  PieceSet found = 0;
  for (; among != 0; among &= among - 1) {
    if (is_in_the_way(sweep, pieces_[lowest_piece(among)])) found |= only(lowest_piece(among));
  }
  return found;
}

/// The others that could be in the way of any edge from a node.
PieceSet PushSearch::near_to(PieceId piece, NodeId node) const {
  const double reach = 1.5 * pieces_[piece].radius + margin_ + 2 * roadmap_.spacing();
  const Vec point = roadmap_[node].place.position;
  PieceSet found = 0;
  for (PieceSet rest = present_ & ~only(piece); rest != 0; rest &= rest - 1) {
    const Piece& other = pieces_[lowest_piece(rest)];
    if (length_squared(other.position - point) < base::squared(reach + other.radius)) found |= only(lowest_piece(rest));
  }
  return found;
}

bool PushSearch::is_reserved(PieceId piece, NodeId node) {
  const RoadNode& at = roadmap_[node];
  const auto covers = [&](std::size_t index) {
    if (index >= reserved_.size()) return false;
    const Sweep& sweep = reserved_[index];
    const double reach = sweep.radius + pieces_[piece].radius;
    const bool is_under = distance_squared(sweep.line, at.place.position) < reach * reach &&
                          crowd_.is_one_floor(sweep.height - at.height, reach);
    if (is_under) last_reserved_ = index;
    return is_under;
  };
  // A search spreads along the reserved way, so it looks outwards from the latest hit. An index below 0 wraps round.
  const std::size_t middle = std::min(last_reserved_, reserved_.size());
  for (std::size_t offset = 0; offset <= reserved_.size(); ++offset) {
    if (covers(middle + offset) || covers(middle - offset - 1)) return true;
  }
  return false;
}

/// Another body's own spot will not do, as that may be wedged in a corner.
bool PushSearch::is_aside(PieceId piece, NodeId node) {
  return node != pieces_[piece].node && !roadmap_[node].is_exact && !is_wrong_side(piece, node) &&
         !is_reserved(piece, node);
}

/// Finds the parts that the roadmap will fall into once the piece is at its goal.
void PushSearch::label_sides(PieceId piece, NodeId goal, PieceSet pinned) {
  const NodeId start = pieces_[piece].node;
  const PieceSet standing = (pinned | fixed_ | only(piece)) & present_;
  double radius = 0;
  for (const Piece& other : pieces_) radius = std::max(radius, other.is_fixed ? 0 : other.radius);
  put(piece, goal);
  base::Vector<bool> is_done(roadmap_.size());
  for (PieceSet rest = standing; rest != 0; rest &= rest - 1) {
    const Piece& other = pieces_[lowest_piece(rest)];
    roadmap_.for_each_node_near(other.position, other.radius + radius, [&](NodeId node) {
      if (crowd_.is_one_floor(roadmap_[node].height - other.height, other.radius + radius)) is_done[node] = true;
    });
  }
  put(piece, start);

  sides_.assign(roadmap_.size(), none);
  base::Vector<NodeId> open;
  const auto reach = [&](NodeId node, NodeId side) {
    if (is_done[node]) return;
    is_done[node] = true;
    sides_[node] = side;
    open.push_back(node);
  };
  for (NodeId first = 0; first < roadmap_.size(); ++first) {
    for (reach(first, first); !open.empty();) {
      const NodeId node = open.back();
      open.pop_back();
      roadmap_.for_each_edge(node, [&](const RoadEdge& edge, std::uint32_t) { reach(edge.to, first); });
    }
  }
  work_ += static_cast<std::uint32_t>(roadmap_.edge_count() / 2);
}

bool PushSearch::is_wrong_side(PieceId piece, NodeId node) const {
  if (homes_.empty() || homes_[piece] == none) return false;
  const NodeId wanted = sides_[homes_[piece]];
  return wanted != none && sides_[node] != none && sides_[node] != wanted;
}

PieceSet PushSearch::on_wrong_side(PieceSet among) const {
  PieceSet found = 0;
  for (among &= present_ & ~fixed_; among != 0; among &= among - 1) {
    if (is_wrong_side(lowest_piece(among), pieces_[lowest_piece(among)].node)) found |= only(lowest_piece(among));
  }
  return found;
}

bool PushSearch::may_take(PieceId piece, NodeId from, const RoadEdge& edge, std::uint32_t index) {
  const double radius = pieces_[piece].radius;
  const RoadNode& end = roadmap_[edge.to];
  if (const Body& body = crowd_.bodies[pieces_[piece].slot]; body.is_on_grid()) {
    const nav::TileShape shape = shape_of(crowd_, body);
    const Tile tile = shape.tile_at(roadmap_[from].place.position);
    const Direction direction = nav::direction_between(tile, shape.tile_at(end.place.position));
    return !end.is_exact &&
           nav::has(plain_steps(crowd_, pieces_[piece].slot, tile) & nav::straight_directions, direction);
  }
  if (edge.width < nav::width_for(radius) || end.clearance < radius - 2 * nav::gap_tolerance) return false;
  if ((restricted_ & only(piece)) == 0) return true;
  Permission& permission = permissions_[index];
  if ((permission.asked & only(piece)) == 0 &&
      is_permitted(crowd_, pieces_[piece].slot, roadmap_[from].place, {end.place.position, end.height}))
    permission.granted |= only(piece);
  permission.asked |= only(piece);
  return (permission.granted & only(piece)) != 0;
}

void PushSearch::expand(PieceId piece, NodeId node, const Target& target, PieceSet pinned) {
  const PieceSet nearby = near_to(piece, node);
  roadmap_.for_each_edge(node, [&](const RoadEdge& edge, std::uint32_t index) {
    ++work_;
    Visit& visit = visits_[edge.to];
    if (visit.search != searches_) visit = {unreached, none, nullptr, searches_, false};
    float cost = visits_[node].cost + edge.length +
                 grazing_cost * std::max(0.0F, static_cast<float>(pieces_[piece].radius) - edge.clearance);
    if (visit.is_closed || cost >= visit.cost || !may_take(piece, node, edge, index)) return;
    const PieceSet blockers = nearby != 0 ? in_the_way(sweep_of(piece, node, edge), nearby) : 0;
    cost += pushing_cost * static_cast<float>(std::popcount(blockers));
    if ((blockers & pinned) != 0 || cost >= visit.cost) return;
    visit = {cost, node, &edge, searches_, false};
    float rest = 0;
    if (!target.distances.empty()) {
      rest = target.distances[edge.to];
    } else if (target.node != none) {
      rest = static_cast<float>(distance(roadmap_[edge.to].place.position, roadmap_[target.node].place.position));
    }
    open_.push({cost + rest, edge.to});
  });
}

/// A*, round the pinned pieces and through the others.
std::optional<PushSearch::Way> PushSearch::find_way(PieceId piece, const Target& target, PieceSet pinned) {
  const NodeId start = pieces_[piece].node;
  visits_[start] = {0, none, nullptr, ++searches_, false};
  open_.clear();
  open_.push({0, start});
  while (!open_.empty() && !is_spent()) {
    const NodeId node = open_.pop().tag;
    if (std::exchange(visits_[node].is_closed, true)) continue;
    work_ += work_per_node;
    if (target.node != none ? node != target.node : !is_aside(piece, node)) {
      expand(piece, node, target, pinned | fixed_);
      continue;
    }
    Way way;
    for (NodeId at = node; at != none; at = visits_[at].from) {
      way.nodes.push_back(at);
      if (at != start) way.sweeps.push_back(sweep_of(piece, visits_[at].from, *visits_[at].edge));
    }
    std::reverse(way.nodes.begin(), way.nodes.end());
    std::reverse(way.sweeps.begin(), way.sweeps.end());
    return way;
  }
  return std::nullopt;
}

/// Pushes others off a way, nearest first, and returns those that are left on it. If it insists, it stops at the first
/// that cannot make way. Otherwise each gets a fresh try.
PieceSet PushSearch::clear(PieceId piece, const Way& way, PieceSet pinned, bool insists) {
  const std::size_t reserved_before = reserved_.size();
  reserved_.insert(reserved_.end(), way.sweeps.begin(), way.sweeps.end());
  PieceSet left = 0;
  for (std::size_t i = 0; i <= way.sweeps.size() && (!insists || left == 0);) {
    const PieceSet others = present_ & ~only(piece) & ~left;
    // For the one that is being brought home, those on the wrong side of its home are in the way too.
    const PieceSet blockers = i < way.sweeps.size() ? in_the_way(way.sweeps[i], others)
                                                    : on_wrong_side(reserved_before == 0 ? others & ~pinned : 0);
    if (blockers == 0) {
      ++i;
      continue;
    }
    if (!insists) stuck_ = 0;
    const PieceId other = lowest_piece(blockers);
    if ((stuck_ & only(other)) != 0 || !push(other, {}, pinned | only(piece))) left |= only(other);
  }
  reserved_.resize(reserved_before);
  work_ += work_per_node * static_cast<std::uint32_t>(way.sweeps.size());
  return left;
}

bool PushSearch::push(PieceId piece, const Target& target, PieceSet pinned) {
  const std::size_t legs_before = legs_.size();
  while (std::optional<Way> way = find_way(piece, target, pinned | stuck_)) {
    const PieceSet stuck_before = stuck_;
    const PieceSet left = clear(piece, *way, pinned, true);
    if (left == 0) {
      put(piece, way->nodes.back());
      legs_.push_back({piece, std::move(way->nodes)});
      return true;
    }
    undo_to(legs_before);
    // Another way is no help with one who is on the wrong side.
    if ((left & stuck_before) != 0) break;
  }
  stuck_ |= only(piece);
  return false;
}

/// Pushes as many as it can off the piece's way to its goal, and returns how many are left.
std::size_t PushSearch::clear_most(PieceId piece, const Target& goal, PieceSet pinned) {
  const std::optional<Way> way = find_way(piece, goal, pinned);
  if (!way) return most_pieces;
  // One that has been got out of the way may have made room for one before it.
  for (;;) {
    const std::size_t legs_before = legs_.size();
    const PieceSet left = clear(piece, *way, pinned, false);
    if (left == 0 || legs_.size() == legs_before) return static_cast<std::size_t>(std::popcount(left));
  }
}

/// Whether another body could stand abreast of this node, as seen from the goal: in another branch, or in a room.
bool PushSearch::is_siding(PieceId piece, NodeId node, std::span<const float> to_goal) const {
  const Vec point = roadmap_[node].place.position;
  double least_radius = pieces_[piece].radius;
  for (const Piece& other : pieces_) least_radius = std::min(least_radius, other.radius);
  const double width = pieces_[piece].radius + least_radius;
  bool found = false;
  roadmap_.for_each_node_near(point, std::max(branch_widths * width, 3 * roadmap_.spacing()), [&](NodeId other) {
    found = found || (std::abs(to_goal[other] - to_goal[node]) < width / 2 &&
                      length_squared(roadmap_[other].place.position - point) > width * width);
  });
  return found;
}

/// Takes the piece to the nearest siding from which fewer than `left` stay in its way.
bool PushSearch::swap(PieceId piece, const Target& goal, PieceSet pinned, std::size_t& left) {
  const base::Vector<float> away = distances_from(pieces_[piece].node);
  base::Vector<NodeId> nodes(roadmap_.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::sort(nodes.begin(), nodes.end(),
            [&](NodeId a, NodeId b) { return std::pair(away[a], a) < std::pair(away[b], b); });
  const std::size_t legs_before = legs_.size();
  for (const NodeId node : nodes) {
    if (is_spent() || away[node] == unreached) break;
    work_ += 2 * work_per_node;
    if (roadmap_[node].is_exact || !is_siding(piece, node, goal.distances)) continue;
    // On the way there, it does not matter to which side the others go.
    const std::span<const NodeId> homes = std::exchange(homes_, {});
    const bool got_there = push_to(piece, node, pinned);
    homes_ = homes;
    if (!got_there) continue;
    if (const std::size_t now_left = clear_most(piece, goal, pinned); now_left < left) {
      left = now_left;
      return true;
    }
    undo_to(legs_before);
  }
  return false;
}

bool PushSearch::has_way(PieceId piece, NodeId goal) { return find_way(piece, {goal}, 0).has_value(); }

bool PushSearch::push_to(PieceId piece, NodeId goal, PieceSet pinned) {
  stuck_ = 0;
  return push(piece, {goal}, pinned);
}

bool PushSearch::push_and_swap_to(PieceId piece, NodeId goal, PieceSet pinned) {
  if (push_to(piece, goal, pinned)) return true;
  if (pieces_[piece].is_fixed) return false;
  const base::Vector<float> to_goal = distances_from(goal);
  const Target target{goal, to_goal};
  const std::size_t legs_before = legs_.size();
  std::size_t left = clear_most(piece, target, pinned);
  while (left > 0 && left < most_pieces) {
    if (!swap(piece, target, pinned, left)) break;
  }
  if (left == 0 && push_to(piece, goal, pinned)) return true;
  undo_to(legs_before);
  return false;
}

bool PushSearch::push_and_swap_home(PieceId piece, std::span<const NodeId> homes, PieceSet pinned) {
  label_sides(piece, homes[piece], pinned);
  homes_ = homes;
  const bool is_home = push_and_swap_to(piece, homes[piece], pinned);
  homes_ = {};
  return is_home;
}

void PushSearch::loosen() {
  for (PieceSet rest = present_ & ~fixed_; rest != 0; rest &= rest - 1) {
    stuck_ = 0;
    if (roadmap_[pieces_[lowest_piece(rest)].node].is_exact) push(lowest_piece(rest), {}, 0);
  }
}

void PushSearch::leave() {
  legs_.back().leaves = true;
  present_ &= ~only(legs_.back().piece);
}

base::Vector<float> PushSearch::distances_from(NodeId origin) {
  base::Vector<float> distances(roadmap_.size(), unreached);
  distances[origin] = 0;
  open_.clear();
  open_.push({0, origin});
  while (!open_.empty()) {
    const base::PriorityQueue::Entry entry = open_.pop();
    if (entry.cost > distances[entry.tag]) continue;
    roadmap_.for_each_edge(entry.tag, [&](const RoadEdge& edge, std::uint32_t) {
      const float cost = entry.cost + edge.length;
      if (cost < distances[edge.to]) open_.push({distances[edge.to] = cost, edge.to});
    });
  }
  work_ += static_cast<std::uint32_t>(roadmap_.edge_count());
  return distances;
}

void PushSearch::put(PieceId piece, NodeId node) {
  pieces_[piece].node = node;
  pieces_[piece].position = roadmap_[node].place.position;
  pieces_[piece].height = roadmap_[node].height;
}

void PushSearch::undo_to(std::size_t leg_count) {
  for (; legs_.size() > leg_count; legs_.pop_back()) put(legs_.back().piece, legs_.back().nodes.front());
}

}  // namespace npc::crowd
