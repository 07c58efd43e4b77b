// The stored form of what a world means. These lists are the format: a change to one needs a new `format_version`.
#pragma once

#include "rules/tasks.hpp"
#include "snapshot/fields.hpp"

namespace npc::snapshot {

constexpr auto last_of(crowd::Drive /*kind*/) { return crowd::Drive::Line; }
constexpr auto last_of(rules::TalkTask::Phase /*kind*/) { return rules::TalkTask::Phase::Over; }
constexpr auto last_of(rules::ChaseTask::Phase /*kind*/) { return rules::ChaseTask::Phase::Searching; }

inline auto fields_of(base::Vec& v) { return all_of(v, in_a_row(v.x, v.y)); }
inline auto fields_of(base::PackedVec& v) { return in_a_row(v.x, v.y); }
inline auto fields_of(base::Segment& s) { return all_of(s, s.from, s.to); }
inline auto fields_of(base::Spot& s) { return all_of(s, s.ground, within<range::ground>(s.height)); }
inline auto fields_of(base::Random& r) { return all_of(r, r.state); }

// Bodies.

inline auto fields_of(crowd::Body& b) {
  return all_of(
      b,
      in_a_row(within<range::in_world>(b.position), within<range::ordinary>(b.velocity),
               within<range::velocity>(b.wish), within<range::direction>(b.facing)),
      in_a_row(within<range::agility>(b.acceleration), within<range::speed>(b.pace), within<range::radius>(b.radius)),
      in_a_row(within<range::direction>(b.look), within<range::in_world>(b.height)), in_a_row(b.drive, b.moved_by_host),
      elsewhere(b.most_turn), elsewhere(b.gained), elsewhere(b.speed_factor), elsewhere(b.climb), elsewhere(b.carried),
      elsewhere(b.heeds_terrain));
}
inline auto fields_of(crowd::Traits& t) {
  return all_of(t,
                in_a_row(within<range::speed>(t.walk_speed), within<range::speed>(t.run_speed),
                         within<range::agility>(t.turn_rate), t.layers, t.priority, t.immovable, t.avoided),
                elsewhere(t.present));
}
inline auto fields_of(crowd::Errand& e) {
  return all_of(e, e.goal, in_a_row(within<range::amount>(e.stop_within), e.leader));
}
inline auto fields_of(crowd::Terms& t) { return all_of(t, in_a_row(t.passes_through, t.all_or_nothing)); }
inline auto fields_of(crowd::Trip& t) {
  return all_of(t, t.errand, t.plans, in_a_row(t.terms, t.state, t.cut_short), elsewhere(t.serial),
                elsewhere(t.planned_at), elsewhere(t.remaining), elsewhere(t.wants_plan), elsewhere(t.queued),
                elsewhere(t.round_bodies), elsewhere(t.goal_has_moved));
}
inline auto fields_of(crowd::TripReport& r) { return all_of(r, r.slot, r.outcome); }
inline auto fields_of(crowd::TerrainUser& u) { return all_of(u, u.rules, elsewhere(u.table)); }
inline auto fields_of(crowd::Carriage& c) {
  return all_of(c, c.way, within<range::in_world>(c.from), within<range::in_world>(c.to), c.kind,
                within<range::counter>(c.began), within<range::counter>(c.steps), c.taken_over);
}

// Objects.

inline auto fields_of(objects::Roster::Entry& e) {
  return all_of(e, in_a_row(e.user_data, e.born, e.generation, e.alive), elsewhere(e.ever_targeted),
                elsewhere(e.is_aimed_at));
}
inline auto fields_of(objects::Profile& p) { return all_of(p, in_a_row(p.tags, p.capacity, p.opens_doors)); }
inline auto fields_of(objects::Holding& h) { return all_of(h, h.kind, within<range::stack>(h.count)); }
inline auto fields_of(objects::Contact& c) {
  return all_of(c, c.agent, c.position, c.in_view_at, c.exposure, c.in_view, c.in_sight, c.remembered);
}
inline auto fields_of(objects::Watcher& w) {
  return all_of(w, w.senses, w.watches, w.least_cosine, w.focus, w.contacts);
}
inline auto fields_of(objects::DoorData& d) {
  return all_of(d, within<range::in_world>(d.line), within<range::in_world>(d.height), d.state, d.resting_state, d.key,
                within<range::seconds>(d.opening_seconds), within<range::seconds_or_default>(d.closes_after),
                d.changed_at, d.due, d.operated_by, d.user_data);
}
inline auto fields_of(objects::ZoneData& z) { return all_of(z, z.definition, z.tag, z.bottom, z.top); }
inline auto fields_of(objects::LinkData& l) { return all_of(l, l.definition, l.tag); }
inline auto fields_of(objects::ItemData& i) {
  return all_of(i, i.kind, within<range::stack>(i.count), within<range::in_world>(i.position),
                within<range::in_world>(i.height));
}

// Orders and their progress.

inline auto fields_of(rules::IdleTask& t) { return all_of(t, t.order); }
inline auto fields_of(rules::WanderTask& t) { return all_of(t, t.order, t.home, t.spot, t.pauses); }
inline auto fields_of(rules::PatrolTask& t) {
  return all_of(t, t.order, t.skipped, in_a_row(t.next, t.last_reached, t.backwards, t.waits, t.passes),
                in_a_row(t.rest_position, t.rest_radius));
}
inline auto fields_of(rules::FollowTask& t) { return all_of(t, t.order, t.settled_gap); }
inline auto fields_of(rules::PlayerTask& t) { return all_of(t, t.order, t.steering, t.run); }
inline auto fields_of(rules::GoToTask& t) { return all_of(t, t.order); }
template <class Gesture>
auto fields_of(rules::GestureTask<Gesture>& t) {
  return all_of(t, t.order, t.begun);
}
inline auto fields_of(rules::MoveTask& t) { return all_of(t, t.order, t.goal); }
template <class Act>
auto fields_of(rules::ErrandTask<Act>& t) {
  return all_of(t, t.order);
}
inline auto fields_of(rules::TalkTask& t) { return all_of(t, t.order, t.ends_at, t.phase, t.began_it); }
inline auto fields_of(rules::ChaseTask& t) {
  return all_of(t, t.order, t.origin, t.last_seen, t.next_attack, t.search_ends, t.next_look, t.phase);
}
inline auto fields_of(rules::FleeTask& t) { return all_of(t, t.order, t.threat_was, t.chose_at); }
inline auto fields_of(rules::PauseTask& t) { return all_of(t, t.order); }
inline auto fields_of(rules::RoutineFrame& f) { return all_of(f, f.order, f.next, f.lap_began, f.lap_succeeded); }
inline auto fields_of(rules::CustomFrame& f) { return all_of(f, f.order, f.memory, f.call_at); }
inline auto fields_of(rules::SetAside& s) { return all_of(s, s.task, s.frames, s.steps_to_wait, s.reaction_priority); }
inline auto fields_of(rules::Agenda& a) { return all_of(a, a.frames, a.set_aside, a.reaction_priority); }
/// The random stream goes with the fixed part of its agent.
inline auto fields_of(rules::Mind& m) { return all_of(m, m.task, m.agenda, elsewhere(m.random)); }

}  // namespace npc::snapshot
