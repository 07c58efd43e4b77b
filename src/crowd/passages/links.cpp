// Which links a body can take, and turns at them.
#include "base/vectors.hpp"
#include "crowd/crowd.hpp"

#include <tuple>

namespace npc::crowd {
namespace {

// A game has few sizes of body and sets of tags. With more than this many, the cache is cleared now and then.
constexpr std::size_t most_remembered_kinds = 32;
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
  return body.drive == Drive::Route && !body.in_traversal && crowd.routes[slot].ready && crowd.routes[slot].to_link &&
         !crowd.suspended[slot];
}

/// Whether a walking body is where this one would land. It is worth waiting for, as it will soon have gone.
bool is_landing_taken(Crowd& crowd, Slot slot, const Location& landing) {
  bool taken = false;
  const Body& body = crowd.bodies[slot];
  if (!crowd.collides(slot)) return false;
  const bool is_impatient = crowd.avoidance_states[slot].stalled_seconds > lands_anyway_after;
  if (is_impatient) return false;
  if (body.is_on_grid()) {
    // Any other tile may be beyond those who are there.
    const std::optional<Location> free = find_free_location(crowd, slot, landing, body.position);
    return !free || free->ground != landing.ground;
  }
  const auto look_at = [&](Slot there, Vec) {
    const Body& other = crowd.bodies[there];
    taken = taken || (other.drive != Drive::Stand &&
                      std::abs(other.height - landing.height.value_or(other.height)) < nav::floor_tolerance);
  };
  for_each_near(crowd, slot, landing.ground, body.radius, look_at, Floors::All);
  return taken;
}

std::uint64_t hash_of_link(std::uint32_t index, const LinkEnds& link) {
  if (!link.present) return 0;
  std::uint64_t hash = index;
  const auto absorb = [&](double number) { hash = base::scrambled(hash + 1) ^ std::bit_cast<std::uint64_t>(number); };
  for (const Location& end : link.ends) {
    for (const double number : {end.ground.x, end.ground.y, double{end.height.value_or(0)}}) absorb(number);
  }
  absorb(link.cost);
  return base::scrambled(hash);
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
  const bool is_there = route.bends.empty() &&
                        distance(body.position, route.end) < take_off_metres + take_off_radii * body.radius &&
                        (!body.is_on_grid() || !crowd.tiles.walkers[next->slot].is_stepping());
  if (in_use != none) {
    if (is_there) avoidance.stalled_seconds = avoidance.no_progress_seconds = 0;
    return;
  }
  const Location& far_end = next->approach->landing;
  const bool is_ready =
      is_there && !crowd.trips[next->slot].wants_plan && !is_landing_taken(crowd, next->slot, far_end);
  if (const std::optional<Location> landing =
          is_ready ? find_free_location(crowd, next->slot, far_end, body.position) : std::nullopt) {
    start_crossing(crowd, next->slot, served, *landing);
  } else if (avoidance.stalled_seconds > link_forfeit_after || body.pace == 0) {
    queue.front().approach->ticket = ++crowd.serial;
  }
}

}  // namespace

void Links::set(std::uint32_t index, const LinkEnds& link) {
  if (index >= all_.size()) all_.resize(index + 1);
  if (all_[index].present) --count_;
  hash_ ^= hash_of_link(index, all_[index]) ^ hash_of_link(index, link);
  all_[index] = link;
  if (link.present) ++count_;
  forget_connections();
}

std::shared_ptr<const nav::Connections> Links::connections_for(const nav::Mesh& mesh,
                                                               const base::Vector<std::string>& held,
                                                               nav::BodySize size) {
  if (empty()) return nullptr;
  const double radius = size.radius;
  const std::tuple kind(radius, size.height_class, held);
  if (const auto known = connections_.find(kind); known != connections_.end()) return known->second;
  if (connections_.size() == most_remembered_kinds) forget_connections();
  base::Vector<nav::OffMeshConnection> ways;
  for (std::uint32_t index = 0; index < all_.size(); ++index) {
    const LinkEnds& link = all_[index];
    if (!link.present || !tags.is_met_by(held, index)) continue;
    const std::optional<nav::Place> from = mesh_query_.nearest(mesh, link.ends[0], size, radius + nav::goal_leeway);
    const std::optional<nav::Place> to = mesh_query_.nearest(mesh, link.ends[1], size, radius + nav::goal_leeway);
    if (!from || !to) continue;
    ways.push_back({*from, *to, link.cost, 2 * index});
    if (link.two_way) ways.push_back({*to, *from, link.cost, 2 * index + 1});
  }
  return connections_[kind] = ways.empty()
                                  ? nullptr
                                  : std::allocate_shared<nav::Connections>(base::Allocator<nav::Connections>(), mesh,
                                                                           nav::width_for(radius), std::move(ways));
}

base::Vector<nav::OffMeshConnection> Links::on_map(const nav::Mesh& map) const {
  base::Vector<nav::OffMeshConnection> ways;
  nav::MeshQuery query;
  for (const LinkEnds& link : all_) {
    for (nav::HeightClass own = 0; link.present && own < std::max<std::size_t>(map.layout->headrooms.size(), 1);
         ++own) {
      const std::optional<nav::Place> from = query.nearest(map, link.ends[0], {0, own}, nav::goal_leeway);
      const std::optional<nav::Place> to = query.nearest(map, link.ends[1], {0, own}, nav::goal_leeway);
      if (from && to) ways.push_back({*from, *to, link.cost});
    }
  }
  return ways;
}

void list_islands(const nav::Mesh& mesh, nav::Place from, double radius, const nav::Connections* connections,
                  base::Vector<nav::Island>& islands) {
  islands.clear();
  if (connections != nullptr)
    connections->list_islands(island_of(mesh, from.triangle, nav::width_for(radius)), islands);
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
