// One of every order, event and definition, with a value of its own in each field.
// The stored snapshot of format 1 was made from these, so they must stay as they are.
#pragma once

#include <npc/npc.hpp>

namespace npc::test {

/// What the catalogue's orders and events are about.
struct Subjects {
  AgentId agent;
  ItemId item;
  DoorId door;
  ZoneId zone;
  LinkId link;
};

/// All that last until the next step.
inline std::vector<Order> catalogue_of_orders(const Subjects& the) {
  return {Wander{3, WanderStyle::FourDirections, {2, 3}, box({1, 1}, {3, 6}), 0.5F, 1.5F, 2.5F, true},
          Patrol{{{{2, 1}, 4}, {3, 7, 0.5}}, PatrolMode::RandomWithRepeats, 1.25F, 0.25F, false, true},
          Follow{the.agent, 2.5F, true, false},
          PlayerControlled{},
          GoTo{the.door, 0.75F, true},
          Wait{7},
          Face{{}, {-1, 2}},
          Move{{1, 3}, 2, true},
          Say{"Grüß dich", 9},
          Take{the.item, true},
          Drop{"ore", 2, {8, 7}, true},
          Give{the.agent, "ore", 3, true},
          Use{"key", the.door, true, false},
          Trade{the.agent, {{"ore", 4}}, {{"coin", 5}}, true},
          OperateDoor{the.door, DoorState::Locked, true},
          Talk{the.agent, 6, 1.75F, true},
          Chase{the.agent, 1.5F, 2.5F, true, 3.5F, 40, false},
          Flee{the.agent, 30, false},
          Custom{"hawk", the.agent, {1, 2, 3, 4}},
          Routine{{Wait{5}, Emit{"done"}, Idle{}, Routine{{Wait{6}}, false, OnFailure::Skip}}, true, OnFailure::Stop}};
}

inline std::vector<Event> catalogue_of_events(AgentId who, const Subjects& the) {
  const Vec3 here{1, 2, 3};
  return {Arrived{who, 1, 2, {3, 4}, 5, 6},
          NoWay{who, 1, 2, the.item, 5, 6},
          Blocked{who, 1, 2, the.door, 5, 6},
          TargetGone{who, 1, 2, the.agent},
          OrderFailed{who, 1, 2, Failure::RuleFailed, Behaviour::Custom, {3, 4, 5}, 6},
          RoutineEnded{who, 1, 2, true},
          Said{who, 1, 2, "text"},
          Emitted{who, 1, 2, "name"},
          DoorOpened{who, 1, 2, the.door},
          DoorClosed{who, 1, 2, the.door, true},
          ZoneEntered{who, 1, 2, the.zone, "in", here, 3},
          ZoneLeft{who, 1, 2, the.zone, "out", here, 3},
          ItemTaken{who, 1, 2, the.item, "ore", 3},
          ItemDropped{who, 1, 2, the.item, "ore", 3, here},
          ItemGiven{who, 1, 2, the.agent, "ore", 3},
          ItemUsed{who, 1, 2, "key", the.door, true},
          Traded{who, 1, 2, the.agent, {{"ore", 3}}, {{"coin", 4}}},
          TalkStarted{who, 1, 2, the.agent},
          TalkEnded{who, 1, 2, the.agent},
          Seen{who, 1, 2, the.agent, here},
          Lost{who, 1, 2, the.agent, here},
          Heard{who, 1, 2, "bell", here, 4, the.agent},
          Attacked{who, 1, 2, the.agent, 3},
          ChaseEnded{who, 1, 2, the.agent, true},
          Escaped{who, 1, 2, the.agent},
          LinkStarted{who, 1, 2, the.link, "leap", here, {4, 5, 6}, 7},
          LinkEnded{who, 1, 2, the.link, "leap", true, 3}};
}

// These are for the quarry, whose floor is at 0.5 m.

inline AgentDef catalogue_agent() {
  return {.position = Vec3{18, 1, 0.5F},
          .facing = Vec3{0, -1, 0},
          .radius = 0.25F,
          .walk_speed = 1.5F,
          .run_speed = 4.5F,
          .acceleration = 7,
          .turn_rate = 9,
          .moved_by_host = true,
          .user_data = 0x0102'0304'0506'0708,
          .priority = -3,
          .immovable = true,
          .avoided = false,
          .layers = 6,
          .tags = {"foreman", "human"},
          .senses = {{"thief"}, 11, 2.5F, 0.25F, 0.75F, 20, 1.5F},
          .reactions = {{Trigger::TalkEnded, Say{"Back to work", 2}, "human", 4}},
          .inventory = {{"coin", 50}, {"key", 1}},
          .capacity = 99,
          .opens_doors = false,
          .terrain = {{"mud", 3, 0.5F, false}, {"road", 0.5F, 2, true}}};
}

inline DoorDef catalogue_door() { return {{10.5, 6.5}, {0, 1}, DoorState::Locked, "key", 0.5F, 2, 11}; }
inline ItemDef catalogue_item() { return {"ore", 12, Vec3{7, 7, 0.5F}}; }
inline ZoneDef catalogue_zone() {
  return {box({17, 6}, {19, 8}), {18, 7}, 0.75F, "lift", "human", true, {1, 1}, 13, -2, 3};
}
inline ObstacleDef catalogue_obstacle() {
  return {Vec3{14, 2, 0.5F}, {{0, 0}, {1, 0}, {0, 2}}, 3, 0.25F, 1.5F, true, 14};
}
inline LinkDef catalogue_link() {
  return {Vec3{9, 1, 0.5F}, Vec3{12, 1, 0.5F}, LinkKind::Ladder, true, 4, 2.5F, "human", "ladder", 15};
}

}  // namespace npc::test
