// The stored form of the public structs. Orders are checked after reading, by the rules that check the game's.
// Enumerators and the alternatives of variants are stored by number, so new ones go at the end.
#pragma once

#include "snapshot/fields.hpp"

#include <npc/custom_rule.hpp>
#include <npc/events.hpp>
#include <npc/links.hpp>
#include <npc/obstacles.hpp>

namespace npc::snapshot {

constexpr auto last_of(Up /*kind*/) { return Up::Y; }
constexpr auto last_of(WalkState /*kind*/) { return WalkState::Blocked; }
constexpr auto last_of(Behaviour /*kind*/) { return static_cast<Behaviour>(std::variant_size_v<Order> - 1); }
constexpr auto last_of(WanderStyle /*kind*/) { return WanderStyle::FourDirections; }
constexpr auto last_of(PatrolMode /*kind*/) { return PatrolMode::RandomWithRepeats; }
constexpr auto last_of(OnFailure /*kind*/) { return OnFailure::Stop; }
constexpr auto last_of(DoorState /*kind*/) { return DoorState::Locked; }
constexpr auto last_of(Trigger /*kind*/) { return Trigger::TalkEnded; }
constexpr auto last_of(Failure /*kind*/) { return Failure::RuleFailed; }
constexpr auto last_of(LinkKind /*kind*/) { return LinkKind::Teleport; }
constexpr auto last_of(TileKind /*kind*/) { return TileKind::LowWall; }

inline auto fields_of(Vec2& v) { return listed(within<range::in_world>(v.x), within<range::in_world>(v.y)); }
inline auto fields_of(Vec3& v) { return listed(v.x, v.y, v.z); }
inline auto fields_of(Point& p) {
  return in_a_row(within<range::anything>(p.x), within<range::anything>(p.y), within<range::anything>(p.z),
                  p.has_height);
}
inline auto fields_of(Stack& s) { return all_of(s, s.kind, s.count); }
inline auto fields_of(Waypoint& w) { return listed(w.position, within<range::anything>(w.wait)); }

// Orders.

inline auto fields_of(Idle& o) { return all_of(o); }
inline auto fields_of(Wander& o) {
  return all_of(o, o.radius, o.style, o.home, o.area,
                in_a_row(o.shortest_pause, o.longest_pause, o.longest_leg, o.run));
}
inline auto fields_of(Patrol& o) {
  return all_of(
      o, o.waypoints, o.mode,
      in_a_row(within<range::anything>(o.wait), within<range::anything>(o.stop_within), o.face_next_leg, o.run));
}
inline auto fields_of(Follow& o) { return all_of(o, o.target, o.distance, o.run, o.match_pace); }
inline auto fields_of(PlayerControlled& o) { return all_of(o); }
inline auto fields_of(GoTo& o) { return all_of(o, o.target, o.stop_within, o.run); }
inline auto fields_of(Wait& o) { return all_of(o, o.seconds); }
inline auto fields_of(Face& o) { return all_of(o, o.target, o.direction); }
inline auto fields_of(Move& o) { return all_of(o, o.direction, o.distance, o.run); }
inline auto fields_of(Say& o) { return all_of(o, o.text, o.seconds); }
inline auto fields_of(Emit& o) { return all_of(o, o.name); }
inline auto fields_of(Take& o) { return all_of(o, o.target, o.run); }
inline auto fields_of(Drop& o) { return all_of(o, o.kind, o.count, o.target, o.run); }
inline auto fields_of(Give& o) { return all_of(o, o.target, o.kind, o.count, o.run); }
inline auto fields_of(Use& o) { return all_of(o, o.kind, o.target, o.consumes, o.run); }
inline auto fields_of(Trade& o) { return all_of(o, o.target, o.gives, o.gets, o.run); }
inline auto fields_of(OperateDoor& o) { return all_of(o, o.target, o.state, o.run); }
inline auto fields_of(Talk& o) { return all_of(o, o.target, o.seconds, o.distance, o.run); }
inline auto fields_of(Chase& o) {
  return all_of(o, o.target, o.attack_range, o.cooldown, o.shoots, o.search_seconds, o.leash, o.run);
}
inline auto fields_of(Flee& o) { return all_of(o, o.target, o.distance, o.run); }
inline auto fields_of(Custom& o) { return all_of(o, o.name, o.target, within<range::anything>(o.parameters)); }
inline auto fields_of(Routine& o) { return all_of(o, o.steps, o.loop, o.on_failure); }

// Definitions.

inline auto fields_of(Reaction& r) { return all_of(r, r.on, r.order, r.only, r.priority); }
inline auto fields_of(RuleMemory& m) { return all_of(m, within<range::anything>(m.numbers), m.targets); }
inline auto fields_of(Senses& s) {
  return all_of(s, s.watches, s.sight_range, s.field_of_view, s.notice_seconds, s.lose_seconds, s.memory_seconds,
                s.hearing);
}
inline auto fields_of(ZoneDef& z) {
  return all_of(z, z.area, z.centre, z.radius, z.name, z.tag, z.once, z.teleport_to, z.user_data, z.bottom, z.top);
}

inline auto fields_of(ObstacleDef& o) {
  return all_of(o, o.position, o.outline, o.radius, o.angle, o.height, o.low, o.user_data);
}
inline auto fields_of(LinkDef& l) {
  return all_of(l, l.from, l.to, l.kind, l.two_way, l.cost, l.seconds, l.tag, l.name, l.user_data);
}
inline auto fields_of(TerrainRule& r) { return all_of(r, r.kind, r.cost, r.speed, r.banned); }

// Events.

template <class E, class... Field>
auto event_of(E& e, Field&... fields) {
  return all_of(e, e.agent, e.user_data, e.step, fields...);
}

inline auto fields_of(Arrived& e) { return event_of(e, e.target, e.distance, e.waypoint); }
inline auto fields_of(NoWay& e) { return event_of(e, e.target, e.distance, e.waypoint); }
inline auto fields_of(Blocked& e) { return event_of(e, e.target, e.distance, e.waypoint); }
inline auto fields_of(TargetGone& e) { return event_of(e, e.target); }
inline auto fields_of(OrderFailed& e) { return event_of(e, e.reason, e.behaviour, e.target, e.routine_step); }
inline auto fields_of(RoutineEnded& e) { return event_of(e, e.completed); }
inline auto fields_of(Said& e) { return event_of(e, e.text); }
inline auto fields_of(Emitted& e) { return event_of(e, e.name); }
inline auto fields_of(DoorOpened& e) { return event_of(e, e.door); }
inline auto fields_of(DoorClosed& e) { return event_of(e, e.door, e.locked); }
inline auto fields_of(ZoneEntered& e) { return event_of(e, e.zone, e.name, e.position, e.zone_user_data); }
inline auto fields_of(ZoneLeft& e) { return event_of(e, e.zone, e.name, e.position, e.zone_user_data); }
inline auto fields_of(ItemTaken& e) { return event_of(e, e.item, e.kind, e.count); }
inline auto fields_of(ItemDropped& e) { return event_of(e, e.item, e.kind, e.count, e.position); }
inline auto fields_of(ItemGiven& e) { return event_of(e, e.receiver, e.kind, e.count); }
inline auto fields_of(ItemUsed& e) { return event_of(e, e.kind, e.target, e.consumed); }
inline auto fields_of(Traded& e) { return event_of(e, e.partner, e.gave, e.got); }
inline auto fields_of(TalkStarted& e) { return event_of(e, e.partner); }
inline auto fields_of(TalkEnded& e) { return event_of(e, e.partner); }
inline auto fields_of(Seen& e) { return event_of(e, e.target, e.position); }
inline auto fields_of(Lost& e) { return event_of(e, e.target, e.position); }
inline auto fields_of(Heard& e) { return event_of(e, e.name, e.position, e.distance, e.source); }
inline auto fields_of(Attacked& e) { return event_of(e, e.target, e.distance); }
inline auto fields_of(ChaseEnded& e) { return event_of(e, e.target, e.leashed); }
inline auto fields_of(Escaped& e) { return event_of(e, e.target); }
inline auto fields_of(LinkStarted& e) { return event_of(e, e.link, e.name, e.from, e.to, e.link_user_data); }
inline auto fields_of(LinkEnded& e) { return event_of(e, e.link, e.name, e.completed, e.link_user_data); }

}  // namespace npc::snapshot
