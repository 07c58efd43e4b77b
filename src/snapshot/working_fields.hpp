// The stored form of the working state. Change it freely, and raise `simulation_version`.
#pragma once

#include "crowd/crowd.hpp"
#include "snapshot/fields.hpp"
#include "snapshot/mesh_names.hpp"
#include "world/seen_motion.hpp"

namespace npc::snapshot {

namespace range {
inline constexpr Range body_sized{-4.0 * limits::radius, 4.0 * limits::radius};
inline constexpr Range width{0, 4.0 * limits::radius};
inline constexpr Range amount_or_infinite{0, base::infinity};
inline constexpr Range speed_factor{0.04, 10};
}  // namespace range

constexpr auto last_of(crowd::Gate::Role /*kind*/) { return crowd::Gate::Role::DeadEnd; }
constexpr auto last_of(crowd::Standing /*kind*/) { return crowd::Standing::Player; }
constexpr auto last_of(crowd::Planner::Stage /*kind*/) { return crowd::Planner::Stage::UpToBarrier; }

inline auto fields_of(nav::Place& p) { return all_of(p, p.position, triangle_id(p.triangle)); }
inline auto fields_of(nav::Disc& d) { return all_of(d, d.place, within<range::width>(d.radius)); }
inline auto fields_of(nav::ClosedLine& c) { return all_of(c, c.line, c.height); }
inline auto fields_of(nav::SearchRequest& r) {
  return all_of(r, r.from, r.to, within<range::width>(r.width), elsewhere(r.longest), elsewhere(r.shares), r.hurries);
}

inline auto fields_of(crowd::Footing& f) {
  auto& [first, second, third] = f.walls;
  return all_of(f, f.anchor, triangle_id(f.triangle),
                in_a_row(within<range::amount>(f.clear), within<range::amount>(f.open)),
                listed(edge_id(first), edge_id(second), edge_id(third)));
}
inline auto fields_of(crowd::RouteBend& b) {
  return all_of(b, in_a_row(b.centre, within<range::direction>(b.out), within<range::body_sized>(b.offset),
                            within<range::amount>(b.beyond), b.signed_room));
}
inline auto fields_of(crowd::Gate& g) {
  return all_of(g, neck_id(g.neck), in_a_row(g.beyond, g.position, g.reversed, g.role));
}
inline auto fields_of(crowd::Route& r) {
  return all_of(r, elsewhere(r.bends), elsewhere(r.gates),
                in_a_row(r.end, within<range::in_world>(r.end_height), r.ready, r.reaches_goal, r.to_link));
}
inline auto fields_of(crowd::Dealings& d) {
  return all_of(d, d.post, within<range::in_world>(d.post_height), within<range::direction>(d.post_facing),
                within<range::direction>(d.spacing), d.escape, d.promotion, d.ticket, neck_id(d.passage),
                neck_id(d.lane_neck), d.cornered, d.breaking_out, d.next_detour, d.returns, d.breaks,
                within<range::direction>(d.circling), d.lane_reversed, d.packed, d.hemmed_in, d.has_post);
}
inline auto fields_of(crowd::Manners& m) {
  return all_of(m, within<range::velocity>(m.dodge),
                in_a_row(m.lent_rank, m.deficit, m.recent_deficit, within<range::amount>(m.fruitless),
                         within<range::amount>(m.stalled), m.squeezed, m.frozen, m.calm, m.turn, m.walled_in, m.dodging,
                         m.strayed),
                elsewhere(m.dealings));
}
inline auto fields_of(crowd::Signal& s) {
  return all_of(s,
                in_a_row(within<range::ordinary>(s.velocity), within<range::ordinary>(s.intent),
                         within<range::direction>(s.heading)),
                in_a_row(within<range::amount_or_infinite>(s.remaining), s.queue_distance, s.queue, s.rank, s.leader,
                         s.standing, s.priority, s.firm, s.outcome),
                elsewhere(s.position), elsewhere(s.radius));
}
inline auto fields_of(crowd::Approach& a) {
  return all_of(a, a.way, within<range::in_world>(a.landing), a.onward, a.ticket, a.waits);
}
inline auto fields_of(crowd::HostMove& m) { return all_of(m, m.slot, m.by); }
inline auto fields_of(crowd::Barrier& b) {
  return all_of(b, b.line, b.free_ends, b.height, elsewhere(b.present), elsewhere(b.shut));
}
inline auto fields_of(crowd::Passages::Traffic& t) {
  return all_of(t, neck_id(t.neck), t.claims, t.dealt_at, t.flowing_since, t.moved_at, t.reversed, elsewhere(t.lanes),
                elsewhere(t.claims_before));
}
inline auto fields_of(world::SeenMotion::Entry& e) {
  return all_of(e, within<range::ordinary>(e.moved), within<range::ordinary>(e.velocity), e.listed);
}

}  // namespace npc::snapshot
