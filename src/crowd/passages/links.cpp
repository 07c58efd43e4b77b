// Which links a body can take, and turns at them.
#include "base/vectors.hpp"
#include "crowd/crowd.hpp"

#include <tuple>

namespace npc::crowd {
namespace {

// A game has few sizes of body. With more than this many, the cache is cleared now and then.
constexpr std::size_t most_remembered_radii = 16;
// Metres from a link within which a body is in its queue.
constexpr float link_queue_length = 10;
// Radii from the link at which the first of those who wait stands, and within which it backs away.
constexpr double link_waiting_radii = 5;
constexpr double link_backing_radii = 3.5;
constexpr double link_backing_share = 0.6;
// A body sets off from this many metres plus radii short of the link. A game's physics never lands exactly.
constexpr double take_off_metres = 0.1;
constexpr double take_off_radii = 0.25;
// Seconds without progress after which a body loses its turn, and after which it lands beside whoever is in the way.
constexpr float link_forfeit_after = 5;
constexpr float lands_anyway_after = 1;

bool is_bound_for_link(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  return body.drive == Drive::Route && !body.in_traversal && crowd.routes[slot].ready && crowd.routes[slot].to_link;
}

/// Whether a walking body is where this one would land. It is worth waiting for, as it will soon have gone.
bool is_landing_taken(Crowd& crowd, Slot slot, const Spot& landing) {
  bool taken = false;
  if (!crowd.collides(slot) || crowd.avoidance_states[slot].stalled_seconds > lands_anyway_after) return false;
  const auto look_at = [&](Slot there, Vec) {
    const Body& other = crowd.bodies[there];
    taken = taken || (other.drive != Drive::Stand &&
                      std::abs(other.height - landing.height.value_or(other.height)) < nav::floor_tolerance);
  };
  for_each_near(crowd, slot, landing.ground, crowd.bodies[slot].radius, look_at, Floors::All);
  return taken;
}

struct Queuer {
  std::uint32_t link = 0;
  std::uint64_t ticket = 0;
  Slot slot = 0;
  LinkApproach* approach = nullptr;
};

/// The oldest ticket chooses the direction. In that direction the nearest body goes, since it is in the others' way.
void serve_link(Crowd& crowd, std::span<const Queuer> queue) {
  const LinkWay served = queue.front().approach->way;
  const Queuer* next = queue.data();
  for (const Queuer& queuer : queue) {
    queuer.approach->waits = true;
    if (queuer.approach->way == served && crowd.trips[queuer.slot].remaining < crowd.trips[next->slot].remaining)
      next = &queuer;
  }
  const LinkWay in_use = way_in_use(crowd, next->link);
  if (in_use != none && in_use != served) return;
  next->approach->waits = false;

  const Body& body = crowd.bodies[next->slot];
  const Route& route = crowd.routes[next->slot];
  AvoidanceState& avoidance = crowd.avoidance_states[next->slot];
  if (avoidance.passage_turn == RightOfWay::Waiting && route.gates.empty())
    avoidance.passage_turn = RightOfWay::Walking;
  const bool is_there =
      route.bends.empty() && distance(body.position, route.end) < take_off_metres + take_off_radii * body.radius;
  if (in_use != none) {
    if (is_there) avoidance.stalled_seconds = avoidance.no_progress_seconds = 0;
    return;
  }
  const Spot& far_end = next->approach->landing;
  const bool is_ready =
      is_there && !crowd.trips[next->slot].wants_plan && !is_landing_taken(crowd, next->slot, far_end);
  if (const std::optional<Spot> landing =
          is_ready ? find_free_spot(crowd, next->slot, far_end, body.position) : std::nullopt) {
    start_crossing(crowd, next->slot, served, *landing);
  } else if (avoidance.stalled_seconds > link_forfeit_after || body.pace == 0) {
    queue.front().approach->ticket = ++crowd.serial;
  }
}

}  // namespace

void Links::set(std::uint32_t index, const LinkEnds& link) {
  if (index >= all_.size()) all_.resize(index + 1);
  if (all_[index].present) --count_;
  all_[index] = link;
  if (link.present) ++count_;
  forget_connections();
}

void Links::list_connections(const nav::Mesh& mesh, Slot slot, double radius,
                             base::Vector<nav::OffMeshConnection>& connections) {
  connections.clear();
  if (empty()) return;
  if (!connections_.contains(radius) && connections_.size() == most_remembered_radii) forget_connections();
  const auto [known, is_new] = connections_.try_emplace(radius);
  for (std::uint32_t index = 0; is_new && index < all_.size(); ++index) {
    const LinkEnds& link = all_[index];
    if (!link.present) continue;
    const std::optional<nav::Place> from = mesh_query_.nearest(mesh, link.ends[0], radius, radius + nav::goal_leeway);
    const std::optional<nav::Place> to = mesh_query_.nearest(mesh, link.ends[1], radius, radius + nav::goal_leeway);
    if (!from || !to) continue;
    known->second.push_back({*from, *to, link.cost, 2 * index});
    if (link.two_way) known->second.push_back({*to, *from, link.cost, 2 * index + 1});
  }
  std::copy_if(known->second.begin(), known->second.end(), std::back_inserter(connections),
               [&](const nav::OffMeshConnection& connection) { return admits(slot, link_of(connection.name)); });
}

void islands_by_connections(const nav::Mesh& mesh, nav::Place from, float width,
                            std::span<const nav::OffMeshConnection> connections, base::Vector<nav::Island>& islands) {
  islands.clear();
  if (connections.empty()) return;
  base::Vector<std::pair<nav::Island, nav::Island>> ways;
  for (const nav::OffMeshConnection& connection : connections)
    ways.emplace_back(island_of(mesh, connection.from.triangle, width), island_of(mesh, connection.to.triangle, width));
  base::sort_unique(ways);
  islands = {island_of(mesh, from.triangle, width)};
  for (base::Vector<nav::Island> pending = islands; !pending.empty();) {
    const nav::Island island = pending.back();
    pending.pop_back();
    for (auto way = std::lower_bound(ways.begin(), ways.end(), std::pair(island, nav::Island{0}));
         way != ways.end() && way->first == island; ++way) {
      if (base::sorted_has(islands, way->second)) continue;
      base::sorted_insert(islands, way->second);
      pending.push_back(way->second);
    }
  }
}

void queue_at_links(Crowd& crowd) {
  base::SortedMap<Slot, LinkApproach>& approaches = crowd.links.approaches;
  base::Vector<Queuer> queuers;
  for (auto entry = approaches.begin(); entry != approaches.end();) {
    const Slot slot = entry->first;
    LinkApproach& approach = entry->second;
    const bool is_bound = is_bound_for_link(crowd, slot);
    entry = is_bound || crowd.bodies[slot].in_traversal ? std::next(entry) : approaches.erase(entry);
    if (!is_bound || (approach.ticket == 0 && crowd.trips[slot].remaining > link_queue_length)) continue;
    if (approach.ticket == 0) approach.ticket = ++crowd.serial;
    queuers.push_back({link_of(approach.way), approach.ticket, slot, &approach});
  }
  std::sort(queuers.begin(), queuers.end(), [](const Queuer& a, const Queuer& b) {
    return std::tie(a.link, a.ticket, a.slot) < std::tie(b.link, b.ticket, b.slot);
  });
  for (auto first = queuers.begin(); first != queuers.end();) {
    const auto end = std::find_if(first, queuers.end(), [&](const Queuer& other) { return other.link != first->link; });
    serve_link(crowd, {std::exchange(first, end), end});
  }
  for (const Queuer& queuer : queuers) {
    if (!queuer.approach->waits) continue;
    crowd.avoidance_states[queuer.slot].passage_turn = RightOfWay::Waiting;
    change_course(crowd, queuer.slot);
  }
}

bool waits_at_link(const Crowd& crowd, Slot slot) {
  if (!crowd.routes[slot].to_link) return false;
  const auto approach = crowd.links.approaches.find(slot);
  return approach != crowd.links.approaches.end() && approach->second.waits && is_bound_for_link(crowd, slot);
}

Vec link_waiting_velocity(const Crowd& crowd, Slot slot, Vec heading, Vec along_route) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const double remaining = crowd.trips[slot].remaining;
  if (remaining < link_backing_radii * body.radius) return heading * (-body.pace * link_backing_share);
  const double onward =
      avoidance.yielding->behind_waiter ? 0 : std::clamp(remaining - link_waiting_radii * body.radius, 0.0, 1.0);
  return along_route * onward + Vec(avoidance.yielding->spacing) * body.pace;
}

LinkWay way_in_use(const Crowd& crowd, std::uint32_t link) {
  for (const auto& [slot, traversal] : crowd.links.traversals) {
    if (traversal.way != none && link_of(traversal.way) == link) return traversal.way;
  }
  return none;
}

}  // namespace npc::crowd
