// A guard's whole story, with no window: he patrols, spots a thief, chases and strikes, loses him behind a locked
// door, searches, and goes back to his round. The callbacks only narrate.
#include <npc/npc.hpp>

#include <cstdio>
#include <string>

int main() {
  const npc::Map map = npc::Map::from_ascii(R"(
      ######################
      #...............#....#
      #...............#....#
      #....####.......#....#
      #....####............#
      #...............#....#
      #...............#....#
      ######################)")
                           .value();
  npc::World world = npc::World::create({.map = map, .seed = 1}).value();
  const npc::DoorId door =
      world.add_door({.position = {16.5, 4.5}, .state = npc::DoorState::Open, .key = "key"}).value();

  // The whole of the guard.
  const npc::AgentId guard = world
                                 .spawn({.position = {2, 2},
                                         .run_speed = 3,
                                         .senses = {.watches = {"thief"}, .sight_range = 7, .notice_seconds = 0.3F},
                                         .reactions = {{.on = npc::Trigger::Seen, .order = npc::Chase{}}}})
                                 .value();
  world.order(guard,
              npc::Patrol{.waypoints = {{2, 2}, {10, 2}, {10, 6}, {2, 6}}, .mode = npc::PatrolMode::Random, .wait = 1});

  // Once struck, the thief runs next door and locks himself in.
  const npc::Routine bolt{{npc::GoTo{.target = {17.5, 4.5}, .run = true},
                           npc::OperateDoor{door, npc::DoorState::Locked}, npc::GoTo{{19, 2}}}};
  world
      .spawn({.position = {12, 4},
              .run_speed = 6,
              .acceleration = 30,
              .tags = {"thief"},
              .reactions = {{npc::Trigger::Attacked, bolt}},
              .inventory = {{"key"}}})
      .value();

  std::string story;
  const auto tell = [&](char letter, const char* line) {
    std::printf("%5.1f s  %s\n", world.time(), line);
    if (story.find(letter) == std::string::npos) story += letter;
  };
  world.on<npc::Seen>([&](const npc::Seen&) { tell('s', "The guard spots the thief."); });
  world.on<npc::Attacked>([&](const npc::Attacked&) { tell('a', "He strikes."); });
  world.on<npc::DoorClosed>([&](const npc::DoorClosed&) { tell('d', "The thief locks the door."); });
  world.on<npc::Lost>([&](const npc::Lost&) { tell('l', "The guard has lost him, and searches."); });
  world.on<npc::ChaseEnded>([&](const npc::ChaseEnded&) { tell('g', "He gives up."); });
  world.on<npc::Arrived>([&](const npc::Arrived& arrived) {
    if (arrived.agent == guard) tell(story.ends_with('g') ? 'r' : 'p', "He reaches a point of his round.");
  });

  world.run_until([&] { return story.ends_with('r'); }, 120);
  return story.ends_with("sadlgr") ? 0 : 1;
}
