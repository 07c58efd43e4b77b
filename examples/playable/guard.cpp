// Guard: sneak past a patrolling robot, take the gem and reach the exit. Running is quicker, but it can be heard.
#include "shell/shell.hpp"

constexpr std::string_view plan = R"(
  MMMMMMMMMMMMMMMMMMMMMMMMMMMMMM
  M::::M::xx::::::::::x::M:::::M
  M::::M:::::::::::::::::M:::::M
  M::::M:::::::::::::::::M:::::M
  M::::M:::::::::::::::::M:::::M
  M::::M::::xxx:::MMM:::::::::xM
  M::::M::::xx::::MMM::::M:::xxM
  M::::M::::::::::MMM::::MMMMMMM
  M:::x:::::::::x::::::::M:::::M
  M:::::::::::::x::::::::M:::::M
  M::::M::::MMM::::xx::::M:::::M
  M::::M::::MMM::::xx::::::::::M
  M::::M:::::::::::::::::M:::::M
  M::::M:::::::::::::::::M:::::M
  Mx:::M:::::::::::::::::M:::::M
  Mxx::Mx:::::::xx:::::::Mx::::M
  MMMMMMMMMMMMMMMMMMMMMMMMMMMMMM)";

int main(int count, char** arguments) {
  shell::Shell shell(
      count, arguments,
      {"Guard", plan,
       "Arrows: sneak     Shift: run, noisily     Space: take     Enter: start again     F1: debug draw"});
  npc::World world = npc::World::create({.map = shell::map_of(plan), .seed = 1}).value();
  for (const npc::Point doorway : {npc::Point{23.5, 5.5}, npc::Point{23.5, 11.5}})
    world.add_door({.position = doorway, .closes_after = 1});
  world.add_zone({.area = npc::box({26, 13}, {28, 15}), .tag = "thief"});

  const npc::AgentId player = world
                                  .spawn({.position = {2, 2},
                                          .walk_speed = 2.5F,
                                          .run_speed = 5,
                                          .acceleration = 30,
                                          .user_data = shell::look::hero,
                                          .tags = {"thief"}})
                                  .value();
  world.order(player, npc::PlayerControlled{});

  // The whole of the robot: what it notices, what it does about that, and its round.
  const npc::Routine look_into_it{{npc::Say{"What was that?"}, npc::GoTo{}, npc::Wait{2}}};
  const npc::AgentId robot =
      world
          .spawn({.position = {8, 3.5},
                  .walk_speed = 1.6F,
                  .run_speed = 3.8F,
                  .turn_rate = 4,
                  .user_data = shell::look::robot,
                  .senses = {.watches = {"thief"}, .sight_range = 7, .field_of_view = 1.3F, .notice_seconds = 0.3F},
                  .reactions = {{npc::Trigger::Heard, look_into_it},
                                {.on = npc::Trigger::Seen, .order = npc::Chase{}, .priority = 1}}})
          .value();
  const npc::Patrol round{.waypoints = {{21, 3.5}, {21, 13.5}, {8, 13.5}, {8, 3.5}}, .wait = 1};

  bool was_seen = false;
  const auto start_again = [&] {
    if (world.count_held(player, "gem").value() > 0) world.remove_from_inventory(player, {"gem"});
    if (world.items().empty()) world.add_item({.kind = "gem", .position = {26.5, 2.5}});
    world.teleport(player, {2.5, 9.5});
    world.halt(robot);
    world.teleport(robot, {8, 3.5});
    world.order(robot, round);
    was_seen = false;
  };
  world.on<npc::Seen>([&](const npc::Seen&) {
    was_seen = true;
    shell.say(robot, "INTRUDER!", 1.5);
    shell.tell("The robot has seen you. Run!");
  });
  world.on<npc::Heard>([&](const npc::Heard&) { shell.tell("The robot has heard you."); });
  world.on<npc::ChaseEnded>([&](const npc::ChaseEnded&) { shell.tell("It gives up, and goes back to its round."); });
  world.on<npc::Attacked>([&](const npc::Attacked&) {
    shell.tell("Caught! Try again.");
    start_again();
  });
  world.on<npc::ItemTaken>([&](const npc::ItemTaken&) { shell.tell("You have the gem. Now for the exit."); });
  world.on<npc::ZoneEntered>([&](const npc::ZoneEntered&) {
    if (world.count_held(player, "gem").value() == 0) return shell.tell("Not without the gem.");
    shell.tell(was_seen ? "You got away with the gem, but you were seen." : "You got away with the gem, unseen!");
    world.halt(robot);
  });

  start_again();
  shell.tell("Fetch the gem, and keep out of the robot's light.");
  while (shell.next_frame()) {
    if (shell.pressed(SDLK_RETURN)) start_again();
    world.steer(player, shell.direction(), shell.shift_held());
    const npc::Agent thief = world.agent(player).value();
    if (thief.gait == npc::Gait::Run) world.make_noise({.position = thief.position, .range = 6, .source = player});
    const npc::Target ahead = world.thing_in_front(player).value();
    if (const auto* item = ahead.get_if<npc::ItemId>(); item != nullptr && shell.pressed(SDLK_SPACE))
      world.take(player, *item);
    world.update(shell.frame_seconds());
    shell.draw(world, player);
  }
  return shell.finish();
}
