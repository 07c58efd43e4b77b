#include "crowd/passages.hpp"

#include "crowd/crowd.hpp"

#include <tuple>

namespace npc::crowd {
namespace {

// Metres beyond their own widths that two bodies need to pass each other at a walk.
constexpr double passing_margin = 0.25;
// Two streams need a lane each and room to sort themselves into those. This many bodies are a stream.
constexpr double stream_lanes = 3.2;
constexpr std::uint32_t stream_size = 4;
// A body looks out for others of up to this many times its own radius. Beyond that it just steps aside.
constexpr double largest_ratio = 3;
// Gates nearer to each other than this many radii, or in a region less roomy than that many, leave no room to wait.
constexpr double waiting_length = 7;
constexpr double waiting_roominess = 4.5;

// A body claims a passage from this many metres plus seconds away, and waits this many radii from its mouth.
constexpr float claim_metres = 3;
constexpr float claim_seconds = 2;
constexpr double waiting_radii = 6;
// Metres past the last gate up to which a body keeps right of way over those who wait.
constexpr float leaving_metres = 5;
// Seconds for which one direction takes newcomers while others wait. Longer lets more through, and is less fair.
constexpr double green_seconds = 10;
// Seconds without progress after which a body that is still outside loses its turn.
constexpr float forfeit_after = 6;

bool is_tight(const nav::Mesh& mesh, nav::TriangleId triangle, double radius) {
  return mesh.regions.roominess(mesh.triangles[triangle].region) < waiting_roominess * radius;
}

bool cannot_meet(double width, double radius, double other_radius, std::uint32_t others) {
  if (other_radius == 0) return false;
  const double pair = radius + other_radius;
  return width < 2 * pair + passing_margin || (others >= stream_size && width < stream_lanes * pair);
}

}  // namespace

void find_gates(const nav::Mesh& mesh, nav::TriangleId start, std::span<const nav::Bend> bends, double radius,
                double largest_radius, std::vector<Gate>& gates) {
  const double other_radius = std::clamp(largest_radius, radius, largest_ratio * radius);
  if (!cannot_meet(mesh.narrowest_neck, radius, other_radius, stream_size)) return;
  nav::Place at{bends.front().centre, start};
  double walked = 0;
  double last_gate = -infinity;
  bool has_room = !is_tight(mesh, start, radius);
  nav::for_each_path_point(bends, [&](Vec point) {
    if (at.triangle == none) return;
    const Vec from = at.position;
    const double leg = distance(from, point);
    at.triangle = nav::trace(mesh, at, point, nav::Lean::Left, [&](nav::EdgeId edge) {
      const float width = mesh.edge(edge).width;
      if (width == nav::open_width || width < 0) return width > 0;
      const bool is_gate = cannot_meet(width, radius, other_radius, stream_size);
      if (is_gate) {
        const base::Segment rim = mesh.segment(edge);
        const double before = std::abs(cross(rim.to - rim.from, from - rim.from));
        const double after = std::abs(cross(rim.to - rim.from, point - rim.from));
        const double here = walked + leg * before / (before + after + 1e-12);
        const auto half = std::partition_point(mesh.neck_edges.begin(), mesh.neck_edges.end(),
                                               [edge](const nav::NeckEdge& entry) { return entry.edge < edge; });
        gates.push_back({half->neck, static_cast<float>(here), half->reversed,
                         !has_room || here - last_gate < waiting_length * radius});
        last_gate = here;
      }
      has_room = !is_gate || !is_tight(mesh, nav::triangle_of(mesh.twin(edge)), radius);
      return true;
    });
    at.position = point;
    walked += leg;
  });
  for (Gate& gate : gates) gate.beyond = static_cast<float>(walked) - gate.beyond;
}

std::span<const Gate> next_passage(const Crowd& crowd, Slot slot) {
  const std::vector<Gate>& gates = crowd.routes[slot].gates;
  // A gate is held until the body is well out of it.
  const float cleared = crowd.trips[slot].remaining + 2 * crowd.bodies[slot].radius;
  const auto first =
      std::partition_point(gates.begin(), gates.end(), [cleared](const Gate& gate) { return gate.beyond > cleared; });
  if (first == gates.end()) return {};
  return {first, std::find_if(first + 1, gates.end(), [](const Gate& gate) { return !gate.joined; })};
}

Vec waiting_velocity(const Crowd& crowd, Slot slot, Vec along_route) {
  const std::span<const Gate> passage = next_passage(crowd, slot);
  if (passage.empty()) return along_route;
  const Gate& gate = passage.front();
  const Body& body = crowd.bodies[slot];
  // One that is already in the passage stands until those with the turn come and back it out.
  if (gate.joined) return {};
  const nav::Neck& neck = crowd.mesh->necks[gate.neck];
  const Vec middle = (Vec(neck.from) + neck.to) / 2;
  const Vec right = unit_or(Vec(neck.to) - neck.from, {1, 0}) * (gate.reversed ? 1 : -1);
  const Vec from_mouth = body.position - middle;
  const double to_go = crowd.trips[slot].remaining - gate.beyond - waiting_radii * body.radius;
  Vec velocity = along_route * std::clamp(to_go, 0.0, 1.0);
  if (to_go < -2 * body.radius) velocity = -left_of(right) * (body.pace / 2);

  // Keep to the right of the way out, unless already well to the left of it.
  const double lane = neck.width / 2 + 3 * body.radius;
  const double aside = dot(from_mouth, right);
  const double sense = aside > -body.radius ? 1 : -1;
  velocity += right * (sense * body.pace * std::clamp(lane - aside * sense, 0.0, 0.7));
  return length_squared(velocity) < base::squared(body.pace / 8) ? Vec{} : no_longer_than(velocity, body.pace);
}

void Passages::collect_claim(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  const Route& route = crowd.routes[slot];
  Manners& manners = crowd.manners[slot];
  const Standing before = std::exchange(manners.turn, Standing::Walking);
  if (!route.ready || route.gates.empty() || body.pace == 0 || trip.state == WalkState::Blocked) return;

  const std::span<const Gate> passage = next_passage(crowd, slot);
  const Gate* first_ahead = passage.empty() ? route.gates.data() + route.gates.size() : passage.data();
  if (first_ahead != route.gates.data() && (first_ahead - 1)->beyond - trip.remaining < leaving_metres)
    manners.turn = Standing::Leaving;
  const float to_mouth = passage.empty() ? 0 : trip.remaining - passage.front().beyond;
  const bool inside = !passage.empty() && (passage.front().joined || to_mouth < body.radius);
  // Once in the queue it stays there, though it is jostled back.
  const float reach = (claim_metres + claim_seconds * body.pace) * (manners.ticket != 0 ? 1.5F : 1);
  if (passage.empty() || (!inside && to_mouth > reach)) {
    manners.ticket = 0;
    return;
  }
  bool had_turn = manners.ticket != 0 && (before == Standing::Entering || before == Standing::Inside);
  if (manners.ticket == 0 || (before == Standing::Inside && !inside) ||
      (had_turn && !inside && manners.stalled > forfeit_after)) {
    manners.ticket = ++crowd.serial;
    had_turn = false;
  }
  const bool cornered = manners.cornered > 0 && inside;
  // Those inside go first, since they cannot wait there, and of them those who are forcing their way out.
  std::uint64_t order = cornered ? 0 : 1 + (inside ? 0U : 2U) + (had_turn ? 0U : 1U);
  order = order << 8U | static_cast<std::uint64_t>(cornered ? 0 : 127 - crowd.traits[slot].priority);
  constexpr std::uint64_t serial_mask = (std::uint64_t{1} << 52U) - 1;
  order = order << 52U | ((cornered ? ~trip.serial : manners.ticket) & serial_mask);
  claims_.push_back({passage, order, slot, inside, had_turn});
}

Passages::Traffic& Passages::traffic_at(const Crowd& crowd, const Gate& gate) {
  Traffic& traffic = traffic_[gate.neck];
  if (traffic.dealt_at == crowd.now) return traffic;
  if (traffic.dealt_at + crowd.think_period < crowd.now) traffic.flowing_since = crowd.now;
  traffic.lanes = {};
  traffic.dealt_at = crowd.now;
  return traffic;
}

bool Passages::is_free(const Crowd& crowd, const Claim& claim, const Gate& gate) {
  const Traffic& traffic = traffic_at(crowd, gate);
  const Lane& oncoming = traffic.lanes[gate.reversed ? 0 : 1];
  const double width = crowd.mesh->necks[gate.neck].width;
  const double radius = crowd.bodies[claim.slot].radius;
  // A narrow place with room for two is one-way only to those who have not started through it.
  const bool committed = claim.inside || claim.had_turn;
  if (cannot_meet(width, radius, oncoming.widest, committed ? 0 : oncoming.users)) return false;
  if (committed || !cannot_meet(width, radius, oncoming.widest_waiting, stream_size)) return true;
  // Somebody who came earlier is waiting. Newcomers may only join a stream whose time is not up.
  const bool streaming =
      traffic.reversed == gate.reversed && crowd.now - traffic.flowing_since < crowd.steps_in(green_seconds);
  return streaming && oncoming.waiting_priority <= crowd.traits[claim.slot].priority;
}

void Passages::deal_turns(Crowd& crowd) {
  claims_.clear();
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (crowd.bodies[slot].drive == Drive::Route && crowd.collides(slot)) collect_claim(crowd, slot);
  }
  if (claims_.empty()) return;
  traffic_.resize(crowd.mesh->necks.size());
  std::sort(claims_.begin(), claims_.end(),
            [](const Claim& a, const Claim& b) { return std::tie(a.order, a.slot) < std::tie(b.order, b.slot); });

  for (const Claim& claim : claims_) {
    const bool granted = std::all_of(claim.gates.begin(), claim.gates.end(),
                                     [&](const Gate& gate) { return is_free(crowd, claim, gate); });
    const float radius = crowd.bodies[claim.slot].radius;
    for (const Gate& gate : claim.gates) {
      Traffic& traffic = traffic_at(crowd, gate);
      Lane& lane = traffic.lanes[gate.reversed ? 1 : 0];
      if (!granted) {
        if (lane.widest_waiting == 0) lane.waiting_priority = crowd.traits[claim.slot].priority;
        lane.widest_waiting = std::max(lane.widest_waiting, radius);
        continue;
      }
      lane.widest = std::max(lane.widest, radius);
      ++lane.users;
      if (traffic.reversed != gate.reversed && traffic.lanes[gate.reversed ? 0 : 1].users == 0) {
        traffic.reversed = gate.reversed;
        traffic.flowing_since = crowd.now;
      }
    }
    const Standing with_turn = claim.inside ? Standing::Inside : Standing::Entering;
    crowd.manners[claim.slot].turn = granted ? with_turn : Standing::Waiting;
  }
}

}  // namespace npc::crowd
