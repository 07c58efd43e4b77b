#include "crowd/knots/plan.hpp"

#include "base/trig.hpp"
#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/knots/following.hpp"
#include "crowd/knots/push_search.hpp"
#include "crowd/knots/route_on_roadmap.hpp"
#include "crowd/knots/straightening.hpp"
#include "crowd/locomotion/movement.hpp"

namespace npc::crowd {
namespace {

struct RoadmapLevel {
  std::uint32_t most_nodes = 0;
  double nodes_per_body = 0;  // along a file of bodies
  double margin = 0;          // metres between two who pass
  bool hugs_walls = false;
  double fitting_reach = 0;  // metres round the seed within which it is made to fit the largest body
  bool fits_smaller = true;  // it is made fine enough for those who are smaller than the seed, which shortens its reach
};

// For the usual body, the first covers 70 m of corridor and the second 300 m.
constexpr std::array<RoadmapLevel, roadmap_levels> knot_levels{
    {{192, 2, knot_margin, false, 8}, {832, 2, knot_margin, false, 32, false}, {832, 3, 0.005, true, 16}}};
// Edges that one search may look at.
constexpr std::uint32_t most_knot_work = 120'000;
// So many of those count as one unit of the search budget.
constexpr std::uint32_t edges_per_work = 8;
// A roadmap ends before it takes in more bodies than this that could move.
constexpr std::size_t most_movers = 16;
// Metres round the seed within which bodies decide the spacing of the roadmap, and the least spacing.
constexpr double sizing_reach = 4;
constexpr double least_spacing = 0.1;
// A little slack in the spacing, so that rounding does not cost each body a further node.
constexpr double spacing_slack = 1.03;
// After this many dropped plans nobody goes before the seed, so that it cannot starve.
constexpr std::uint8_t polite_plans = 2;
constexpr PieceId seed_piece = 0;

bool can_take_part(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  return !body.in_traversal && crowd.views[slot].right_of_way != RightOfWay::Player && pace_in_knot(crowd, slot) > 0;
}

RoadmapDef roadmap_def_for(Crowd& crowd, Slot seed, const RoadmapLevel& level) {
  const Body& body = crowd.bodies[seed];
  double least = wall_radius(crowd, body);
  double largest_near = least;
  double largest = least;
  std::pair<double, Slot> nearest_on_grid{body.is_on_grid() ? 0 : infinity, body.is_on_grid() ? seed : none};
  for_each_near(crowd, seed, body.position, level.fitting_reach + body.radius, [&](Slot other, Vec offset) {
    const double radius = wall_radius(crowd, crowd.bodies[other]);
    if (!makes_way_in_knot(crowd, other)) return;
    largest = std::max(largest, radius);
    if (crowd.bodies[other].is_on_grid() && !body.is_on_grid())
      nearest_on_grid = std::min(nearest_on_grid, {length(offset), other});
    if (length(offset) > sizing_reach + body.radius + radius) return;
    if (level.fits_smaller) least = std::min(least, radius);
    largest_near = std::max(largest_near, radius);
  });
  if (nearest_on_grid.second != none)
    return {crowd.tiles.size, least, largest, false, {}, level.most_nodes, nearest_on_grid.second};
  const double width = std::min(least + largest_near, 4 * least) + level.margin;
  // Each try lays its nodes another way, so one that was unlucky is not repeated.
  base::Random random = base::Random::stream(crowd.now, seed);
  return {std::max(least_spacing, spacing_slack * width / level.nodes_per_body),
          least,
          largest,
          level.hugs_walls,
          base::direction_at(random.between(-base::pi, base::pi)),
          level.most_nodes};
}

struct BodyOnRoadmap {
  NodeId node = none;
  Slot slot = none;

  auto operator<=>(const BodyOnRoadmap&) const = default;
};

/// The others on a roadmap, nearest first.
base::Vector<BodyOnRoadmap> bodies_on(Crowd& crowd, Slot seed, const Roadmap& roadmap) {
  const base::Box box = roadmap.bounds();
  base::Vector<BodyOnRoadmap> found;
  const auto consider = [&](Slot other, Vec) {
    const Body& body = crowd.bodies[other];
    NodeId node = roadmap.find(location_of(body)).first;
    // A large obstacle may cover nodes although its centre is far from any.
    if (node == none && !makes_way_in_knot(crowd, other))
      roadmap.for_each_node_near(body.position, body.radius, [&](NodeId under) { node = std::min(node, under); });
    if (node != none && other != seed) found.push_back({node, other});
  };
  for_each_near(crowd, seed, (box.low + box.high) / 2, distance(box.low, box.high) / 2 + 2 * roadmap.spacing(),
                consider, Floors::All);
  std::sort(found.begin(), found.end());
  return found;
}

/// The first node at which there are more bodies than a search takes, or `none`.
NodeId first_crowded_node(const Crowd& crowd, std::span<const BodyOnRoadmap> bodies) {
  std::size_t movers = 1;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (makes_way_in_knot(crowd, bodies[i].slot)) ++movers;
    if (movers > most_movers || i + 1 >= most_pieces) return bodies[i].node;
  }
  return none;
}

class KnotPlanner {
 public:
  KnotPlanner(Crowd& crowd, Slot seed, const KnotWatch& watch, Roadmap& roadmap, std::span<const BodyOnRoadmap> others)
      : crowd_(crowd), watch_(watch), roadmap_(roadmap) {
    add_piece(seed);
    for (const BodyOnRoadmap& other : others) add_piece(other.slot);
    for (PieceId piece = 0; piece < pieces_.size(); ++piece) wishes_.push_back(wish_of(piece));
    search_.emplace(crowd, roadmap, pieces_, knot_levels[watch.level].margin, most_knot_work);
  }

  KnotVerdict run() {
    if (wishes_[seed_piece].node == none) return KnotVerdict::NoKnot;
    if (is_walker(seed_piece)) {
      if (!search_->has_way(seed_piece, wishes_[seed_piece].node)) return KnotVerdict::NoKnot;
      if (watch_.dropped_plans < polite_plans) let_others_go_first();
      if (!serve(seed_piece)) {
        search_->loosen();
        if (!serve(seed_piece)) return KnotVerdict::NoSolution;
      }
      serve_displaced_walkers();
    }
    const int served_before = served_count();
    send_home();
    // It is no gain to get one back to its post by putting another off its own.
    if (!is_walker(seed_piece) && (!is_served(seed_piece) || served_count() <= served_before))
      return KnotVerdict::NoSolution;
    if (!is_worth_following()) return KnotVerdict::NoKnot;
    start();
    return KnotVerdict::Planned;
  }
  [[nodiscard]] std::uint64_t work() const { return roadmap_.size() + search_->work() / edges_per_work; }

 private:
  void add_piece(Slot slot) {
    const Body& body = crowd_.bodies[slot];
    const bool may_move = can_take_part(crowd_, slot) && (pieces_.empty() || makes_way_in_knot(crowd_, slot));
    const Vec position = resting_position(crowd_, slot);
    const NodeId node = may_move ? roadmap_.node_for(body, {position, body.height}) : none;
    // Two on tiles side by side are never in each other's way.
    const double most = body.is_on_grid()
                            ? std::max(0.4 * crowd_.tiles.size, body.footprint * crowd_.tiles.size / 2 - knot_margin)
                            : infinity;
    pieces_.push_back({slot, position, body.height, std::min(wall_radius(crowd_, body), most), node,
                       node == none || crowd_.params[slot].is_immovable()});
  }

  [[nodiscard]] bool is_walker(PieceId piece) const { return crowd_.bodies[pieces_[piece].slot].drive == Drive::Route; }

  /// One whose leader is on the move has no place to be taken to, unless the plan is made for it.
  RoadGoal wish_of(PieceId piece) {
    const Slot slot = pieces_[piece].slot;
    const Slot leader = crowd_.trips[slot].target.leader;
    const YieldState& yielding = *crowd_.avoidance_states[slot].yielding;
    if (pieces_[piece].node == none) return {};
    if (is_walker(piece)) {
      const bool follows_walker = leader != none && crowd_.bodies[leader].drive != Drive::Stand && piece != seed_piece;
      return follows_walker ? RoadGoal{} : goal_on_roadmap(crowd_, roadmap_, pieces_, piece);
    }
    if (leader != none) return {};
    return {yielding.has_post ? roadmap_.node_for(crowd_.bodies[slot], {yielding.post, yielding.post_height})
                              : pieces_[piece].node};
  }

  [[nodiscard]] PieceSet moved() const {
    PieceSet set = 0;
    for (const PushLeg& leg : search_->legs()) set |= leg.nodes.size() > 1 ? only(leg.piece) : 0;
    return set;
  }
  [[nodiscard]] bool is_served(PieceId piece) const {
    return wishes_[piece].node != none && (*search_)[piece].node == wishes_[piece].node;
  }

  [[nodiscard]] int served_count() const {
    int count = 0;
    for (PieceId piece = 0; piece < pieces_.size(); ++piece) count += is_served(piece) ? 1 : 0;
    return count;
  }

  void note_served(PieceId piece) {
    settled_ |= only(piece);
    if (wishes_[piece].leaves) search_->leave();
  }

  /// Those whose way is clear need not be pushed anywhere. Each that goes may clear the way of another.
  void let_others_go_first() {
    for (int round = 0; round < 2; ++round) {
      for (auto piece = static_cast<PieceId>(pieces_.size() - 1); piece > seed_piece; --piece) {
        if (is_walker(piece) && wishes_[piece].node != none && (settled_ & only(piece)) == 0 &&
            search_->push_to(piece, wishes_[piece].node, ~PieceSet{0}))
          note_served(piece);
      }
    }
    went_first_ = settled_;
  }

  /// It disturbs those who have got to their goals only if it must.
  bool serve(PieceId piece) {
    const NodeId goal = wishes_[piece].node;
    if ((settled_ == 0 || !search_->push_to(piece, goal, settled_)) && !search_->push_and_swap_to(piece, goal, 0))
      return false;
    note_served(piece);
    return true;
  }

  void serve_displaced_walkers() {
    PieceSet tried = settled_;
    for (PieceSet due = moved() & ~tried; due != 0; due = moved() & ~tried) {
      const auto piece = static_cast<PieceId>(std::countr_zero(due));
      tried |= only(piece);
      if (is_walker(piece) && wishes_[piece].node != none && !is_goal_taken(piece)) serve(piece);
    }
  }

  /// Those who share a goal pack round it by themselves.
  [[nodiscard]] bool is_goal_taken(PieceId piece) const {
    const Vec goal = roadmap_[wishes_[piece].node].place.position;
    for (PieceId other = 0; other < pieces_.size(); ++other) {
      if ((settled_ & only(other)) != 0 && !wishes_[other].leaves && is_served(other) &&
          distance((*search_)[other].position, goal) < pieces_[piece].radius + pieces_[other].radius)
        return true;
    }
    return false;
  }

  /// Takes those who stood, or have arrived, back to their places. The innermost goes first, so that none is shut out.
  void send_home() {
    const base::Vector<float> depths = search_->distances_from(roadmap_.outermost());
    base::Vector<std::pair<float, PieceId>> order;
    base::Vector<NodeId> homes(pieces_.size(), none);
    for (PieceId piece = 0; piece < pieces_.size(); ++piece) {
      const RoadGoal& wish = wishes_[piece];
      const bool is_concerned = (moved() & only(piece)) != 0 || is_served(piece) || !is_walker(seed_piece);
      if (wish.node == none || wish.leaves || !(is_walker(piece) ? (settled_ & only(piece)) != 0 : is_concerned))
        continue;
      homes[piece] = wish.node;
      order.emplace_back(-depths[wish.node], piece);
    }
    std::sort(order.begin(), order.end());
    PieceSet at_home = 0;
    for (const auto& entry : order) {
      const auto is_away = [&](const auto& other) { return homes[other.second] != none && !is_served(other.second); };
      if (std::none_of(order.begin(), order.end(), is_away)) return;
      if (search_->push_and_swap_home(entry.second, homes, at_home)) {
        at_home |= only(entry.second);
      } else {
        homes[entry.second] = none;
      }
    }
  }

  [[nodiscard]] bool is_worth_following() const {
    const bool moves_others = (moved() & ~only(seed_piece) & ~went_first_) != 0;
    // A way that is clear and yet got it nowhere is walked by plan too, but not out of turn.
    const bool waits = crowd_.avoidance_states[pieces_[seed_piece].slot].passage_turn == RightOfWay::Waiting;
    return moves_others || (is_walker(seed_piece) && moved() != 0 && watch_.dropped_plans == 0 && !waits);
  }

  void start() {
    base::Vector<base::Vector<PlanPoint>> points = straightened(crowd_, roadmap_, pieces_, search_->legs(), wishes_);
    const PieceSet members = moved();
    bool all_are_served = true;
    for (PieceId piece = 0; piece < pieces_.size(); ++piece)
      all_are_served = all_are_served && ((members & only(piece)) == 0 || is_served(piece));
    const std::uint64_t knot = ++crowd_.serial;
    for (PieceId piece = 0; piece < pieces_.size(); ++piece) {
      if ((members & only(piece)) == 0) continue;
      KnotMember member;
      member.knot = knot;
      member.since = watch_.since;
      member.points = std::move(points[piece]);
      member.is_seed = piece == seed_piece;
      member.is_served = is_served(piece);
      member.walks_on = member.is_served && wishes_[piece].leaves;
      member.may_go_early = all_are_served || (went_first_ & only(piece)) != 0;
      join_knot(crowd_, pieces_[piece].slot, std::move(member));
    }
  }

  Crowd& crowd_;
  const KnotWatch& watch_;
  Roadmap& roadmap_;
  base::Vector<Piece> pieces_;  // as they stand now
  base::Vector<RoadGoal> wishes_;
  std::optional<PushSearch> search_;
  PieceSet settled_ = 0;  // walkers who have been to their goals
  PieceSet went_first_ = 0;
};

}  // namespace

KnotVerdict plan_knot(Crowd& crowd, Slot seed, KnotWatch& watch, bool is_thorough) {
  if (!can_take_part(crowd, seed) || !crowd.mesh->is_floor(place_of(crowd, seed).triangle)) return KnotVerdict::NoKnot;
  RoadmapDef def = roadmap_def_for(crowd, seed, knot_levels[watch.level]);
  std::optional<Roadmap> roadmap(std::in_place, crowd, seed, def);
  base::Vector<BodyOnRoadmap> others = bodies_on(crowd, seed, *roadmap);
  const NodeId crowded = first_crowded_node(crowd, others);
  if (crowded == 0) return KnotVerdict::TooCrowded;
  if (crowded != none) {
    def.most_nodes = crowded;
    roadmap.emplace(crowd, seed, def);
    std::erase_if(others, [&](const BodyOnRoadmap& other) { return other.node >= crowded; });
  }

  // Those who follow an older plan will have moved on. If the two plans meet after all, the older is made again for
  // all.
  std::erase_if(others, [&](const BodyOnRoadmap& other) {
    const auto member = crowd.knots.members.find(other.slot);
    return member != crowd.knots.members.end() && member->second.since <= watch.since;
  });

  KnotPlanner planner(crowd, seed, watch, *roadmap, others);
  const KnotVerdict verdict = planner.run();
  // It is paid for but never refused, or bodies would stay locked for as long as others kept the budget busy.
  crowd.budget.side_work += planner.work();
  if (verdict != KnotVerdict::NoSolution) return verdict;
  constexpr int finest = roadmap_levels - 1;
  const int next_level = watch.level == 0 && (roadmap->is_whole() || crowded != none) ? finest : watch.level + 1;
  if (next_level > finest || (next_level == finest && !is_thorough))
    return crowded != none ? KnotVerdict::TooCrowded : verdict;
  watch.level = static_cast<std::uint8_t>(next_level);
  return KnotVerdict::TryAgain;
}

}  // namespace npc::crowd
