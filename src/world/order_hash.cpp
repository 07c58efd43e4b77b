#include "world/order_hash.hpp"

#include "rules/sequence.hpp"
#include "rules/targets.hpp"

namespace npc::world {
namespace {

using base::Hasher;

// The fields of each order, but for its target.
struct AddFields {
  Hasher& hash;

  void stacks(const std::vector<Stack>& list) const {
    hash.add(list.size());
    for (const Stack& stack : list) hash.add(stack.kind, stack.count);
  }
  void operator()(const Idle& /*order*/) const {}
  void operator()(const PlayerControlled& /*order*/) const {}
  void operator()(const Wander& o) const {
    hash.add(o.radius, o.style, o.shortest_pause, o.longest_pause, o.longest_leg, o.run, o.area.size());
    for (const Vec2& corner : o.area) hash.add(corner.x, corner.y);
    add(hash, o.home);
  }
  void operator()(const Patrol& o) const {
    hash.add(o.mode, o.wait, o.stop_within, o.face_next_leg, o.run, o.waypoints.size());
    for (const Waypoint& waypoint : o.waypoints) {
      add(hash, waypoint.position);
      hash.add(waypoint.wait);
    }
  }
  void operator()(const Follow& o) const { hash.add(o.distance, o.run, o.match_pace); }
  void operator()(const GoTo& o) const { hash.add(o.stop_within, o.run); }
  void operator()(const Wait& o) const { hash.add(o.seconds); }
  void operator()(const Face& o) const { add(hash, o.direction); }
  void operator()(const Move& o) const {
    add(hash, o.direction);
    hash.add(o.distance, o.run);
  }
  void operator()(const Say& o) const { hash.add(o.text, o.seconds); }
  void operator()(const Emit& o) const { hash.add(o.name); }
  void operator()(const Take& o) const { hash.add(o.run); }
  void operator()(const Drop& o) const { hash.add(o.kind, o.count, o.run); }
  void operator()(const Give& o) const { hash.add(o.kind, o.count, o.run); }
  void operator()(const Use& o) const { hash.add(o.kind, o.consumes, o.run); }
  void operator()(const Trade& o) const {
    stacks(o.gives);
    stacks(o.gets);
    hash.add(o.run);
  }
  void operator()(const OperateDoor& o) const { hash.add(o.state, o.run); }
  void operator()(const Talk& o) const { hash.add(o.seconds, o.distance, o.run); }
  void operator()(const Chase& o) const {
    hash.add(o.attack_range, o.cooldown, o.shoots, o.search_seconds, o.leash, o.run);
  }
  void operator()(const Flee& o) const { hash.add(o.distance, o.run); }
  void operator()(const Custom& o) const {
    hash.add(o.name);
    for (const float parameter : o.parameters) hash.add(parameter);
  }
  void operator()(const Routine& o) const {
    hash.add(o.loop, o.on_failure, o.steps.size());
    for (const Order& step : o.steps) add(hash, step);
  }
};

struct AddProgress {
  Hasher& hash;

  void operator()(const rules::WanderTask& t) const { hash.add(t.home, t.spot, t.pauses); }
  void operator()(const rules::PatrolTask& t) const {
    hash.add(t.next, t.last_reached, t.backwards, t.waits, t.rest_position, t.rest_radius, t.skipped.size());
    for (const std::uint32_t index : t.skipped) hash.add(index);
  }
  void operator()(const rules::FollowTask& t) const { hash.add(t.settled_gap); }
  void operator()(const rules::PlayerTask& t) const { hash.add(t.steering, t.run); }
  void operator()(const rules::GoToTask& t) const { hash.add(t.goal_has_moved); }
  void operator()(const rules::MoveTask& t) const { hash.add(t.goal); }
  void operator()(const rules::TalkTask& t) const { hash.add(t.ends_at, t.phase, t.began_it); }
  void operator()(const rules::ChaseTask& t) const {
    hash.add(t.origin, t.last_seen, t.next_attack, t.search_ends, t.next_look, t.phase);
  }
  void operator()(const rules::FleeTask& t) const { hash.add(t.threat_was, t.chose_at); }
  void operator()(const rules::RoutineFrame& f) const { hash.add(f.next, f.lap_began, f.lap_succeeded); }
  void operator()(const rules::CustomFrame& f) const {
    hash.add(f.call_at);
    for (const double number : f.memory.numbers) hash.add(number);
    for (const Target& target : f.memory.targets) add(hash, target);
  }
  // The others are no more than their order and the time at which they next decide.
  template <class Other>
  void operator()(const Other& /*task*/) const {}
};

}  // namespace

void add(Hasher& hash, const Point& point) { hash.add(point.x, point.y, point.z, point.has_height); }

void add(Hasher& hash, const Target& target) {
  hash.add(static_cast<bool>(target));
  if (const auto* point = target.get_if<Point>()) add(hash, *point);
  if (const auto* agent = target.get_if<AgentId>()) hash.add(1, objects::Roster::without_tag(*agent));
  if (const auto* item = target.get_if<ItemId>()) hash.add(2, objects::Roster::without_tag({item->value}));
  if (const auto* door = target.get_if<DoorId>()) hash.add(3, objects::Roster::without_tag({door->value}));
}

void add(Hasher& hash, const Order& order) {
  hash.add(order.index());
  std::visit(AddFields{hash}, order);
  if (!std::holds_alternative<Routine>(order))
    rules::for_each_target(order, [&](const Target& target, bool) { add(hash, target); });
}

void add(Hasher& hash, const rules::Task& task, std::span<const rules::Frame> frames) {
  hash.add(task.index(), frames.size());
  add(hash, rules::order_of(task));
  std::visit(AddProgress{hash}, task);
  for (const rules::Frame& frame : frames) {
    add(hash, rules::order_of(frame));
    std::visit(AddProgress{hash}, frame);
  }
}

}  // namespace npc::world
