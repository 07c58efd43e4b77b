#include "crowd/knots/route_on_roadmap.hpp"

#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/knots/following.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {
namespace {

// A route has left the roadmap when it is this many spacings from the nearest node.
constexpr double off_roadmap = 1.5;
// Metres inside `stop_within` at which a walker is sure to have arrived.
constexpr double well_within = 0.02;

class RouteTracker {
 public:
  RouteTracker(const Crowd& crowd, Roadmap& roadmap, std::span<const Piece> pieces, PieceId piece)
      : crowd_(crowd),
        roadmap_(roadmap),
        pieces_(pieces),
        own_(pieces[piece]),
        body_(crowd.bodies[own_.slot]),
        nearest_(own_.node) {}

  RoadGoal run() {
    const Route& route = crowd_.routes[own_.slot];
    const std::vector<nav::Bend> bends = bends_ahead(route, own_.position);
    const bool goes_on = route.to_link || route.ending == Ending::ByTeleport;
    const double stop_within = crowd_.trips[own_.slot].target.stop_within;
    const bool stops_short = !goes_on && route.reaches_goal && route.ending == Ending::OnFoot;
    to_go_ = length_of(bends) - (stops_short ? std::max(0.0, stop_within - well_within) : 0);
    point_ = own_.position;
    nav::for_each_path_point(bends, [&](Vec to) { follow_to(to); });
    if (has_left_ || goes_on) return {last_free_, true};
    const NodeId end = is_at_pack_ ? none : roadmap_.node_for(body_, {point_, roadmap_[nearest_].height});
    return {end != none && is_free(end) ? end : last_free_, false};
  }

 private:
  [[nodiscard]] bool touches(NodeId node, const Piece& other) const {
    const double apart = distance(roadmap_[node].place.position, other.position);
    return other.slot != own_.slot && crowd_.is_one_floor(roadmap_[node].height - other.height, apart) &&
           apart < own_.radius + other.radius + (roadmap_[node].is_exact ? 0 : knot_margin);
  }

  /// Whether the body could stand there once those who make way have done so.
  [[nodiscard]] bool is_free(NodeId node) const {
    const RoadNode& at = roadmap_[node];
    return at.clearance >= own_.radius - 2 * nav::gap_tolerance &&
           is_permitted(crowd_, own_.slot, at.place, {at.place.position, at.height}) &&
           std::none_of(pieces_.begin(), pieces_.end(),
                        [&](const Piece& other) { return other.is_fixed && touches(node, other); });
  }

  void follow_to(Vec to) {
    while (point_ != to && to_go_ > -nav::lattice_step && !has_left_ && !is_at_pack_) {
      const double stride = std::min(roadmap_.spacing(), std::max(to_go_, 0.0) + 2 * nav::lattice_step);
      const double left = distance(point_, to);
      point_ = left <= stride ? to : point_ + (to - point_) * (stride / left);
      to_go_ -= std::min(left, stride);
      catch_up();
    }
  }

  /// Going by edges keeps it on the route's own floor, and its own side of a wall.
  void catch_up() {
    const auto apart = [&](NodeId node) { return length_squared(roadmap_[node].place.position - point_); };
    for (NodeId before = none; before != nearest_;) {
      before = nearest_;
      roadmap_.for_each_edge(before, [&](const RoadEdge& edge, std::uint32_t) {
        if (apart(edge.to) < apart(nearest_) && !(body_.is_on_grid() && roadmap_[edge.to].is_exact)) nearest_ = edge.to;
      });
    }
    has_left_ = apart(nearest_) > base::squared(off_roadmap * roadmap_.spacing() + own_.radius / 2);
    is_at_pack_ = std::any_of(pieces_.begin(), pieces_.end(), [&](const Piece& other) {
      const bool is_leader = other.slot == crowd_.trips[own_.slot].target.leader;
      return (is_leader || has_settled_at_my_goal(crowd_, own_.slot, other.slot)) && touches(nearest_, other);
    });
    if (!has_left_ && !is_at_pack_ && is_free(nearest_)) last_free_ = nearest_;
  }

  const Crowd& crowd_;
  Roadmap& roadmap_;
  std::span<const Piece> pieces_;
  const Piece& own_;
  const Body& body_;
  NodeId nearest_;
  NodeId last_free_ = none;
  Vec point_;
  double to_go_ = 0;
  bool has_left_ = false;
  bool is_at_pack_ = false;
};

}  // namespace

RoadGoal goal_on_roadmap(const Crowd& crowd, Roadmap& roadmap, std::span<const Piece> pieces, PieceId piece) {
  return crowd.routes[pieces[piece].slot].ready ? RouteTracker(crowd, roadmap, pieces, piece).run() : RoadGoal{};
}

}  // namespace npc::crowd
