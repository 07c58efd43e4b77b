// Courtyard: you are a sheep, and a dog follows you. Keys change its distance and its pace, and set you grazing.
#include "shell/shell.hpp"

#include <cmath>
#include <utility>

constexpr std::string_view plan = R"(
  ##############################
  #.T..RRRRRR...*.....T......TT#
  #....RRRRRR..........*......T#
  #.*..HHDHHH..T...............#
  #......,...........ffffffff..#
  #......,,,,,,,,,,..f...*..f..#
  #..*...,........,..f*.....f..#
  #......,..####..,.........f..#
  #T.....,..####..,.....*...f.*#
  #......,..####..,..f......f..#
  #..*...,........,..ffffffff..#
  #......,,,,,,,,,,............#
  #.~~~~.............*.....T...#
  #~~~~~~...*..................#
  #~~~~~.........T.......*....x#
  #T~~~..T..............T....xx#
  ##############################)";

int main(int count, char** arguments) {
  shell::Shell shell(
      count, arguments,
      {"Courtyard", plan,
       "Arrows: walk     1 to 6: the dog's distance     R: it runs or walks     G: graze     F1: debug draw"});
  npc::World world = npc::World::create({.map = shell::map_of(plan), .seed = 7}).value();

  const npc::AgentId sheep =
      world.spawn({.position = {14.5, 5.5}, .walk_speed = 2, .user_data = shell::look::sheep}).value();
  const npc::AgentId dog =
      world.spawn({.position = {8.5, 11.5}, .radius = 0.25F, .user_data = shell::look::dog}).value();
  for (int i = 0; i < 5; ++i) {
    const npc::AgentId other =
        world.spawn({.position = {20.5 + i, 6 + i % 3}, .walk_speed = 0.7F, .user_data = shell::look::sheep}).value();
    world.order(other, npc::Wander{.area = npc::box({20, 5}, {26, 10}), .longest_pause = 8});
  }

  npc::Follow follow{.target = sheep, .distance = 2};
  bool grazing = false;
  npc::Gait gait = npc::Gait::Idle;

  world.on<npc::Arrived>([&](const npc::Arrived& arrived) {
    if (arrived.agent == sheep) shell.tell("The sheep has found fresh grass.");
    if (arrived.agent != dog) return;
    shell.tell("The dog sits down " + std::to_string(std::lround(arrived.distance)) + " m away.");
    shell.say(dog, "Woof!", 1);
  });

  shell.tell("The dog comes round the tower to find you.");
  while (shell.next_frame()) {
    for (int metres = 1; metres <= 6; ++metres) {
      if (shell.pressed(SDLK_0 + metres)) follow.distance = static_cast<float>(metres);
    }
    if (shell.pressed(SDLK_r)) follow.run = !follow.run;
    if (shell.pressed(SDLK_g)) grazing = !grazing;

    // Repeating a live order changes nothing, so they can simply be given every frame.
    world.order(dog, follow);
    world.order(sheep, grazing ? npc::Order(npc::Wander{.radius = 8}) : npc::PlayerControlled{});
    if (!grazing) world.steer(sheep, shell.direction(), shell.shift_held());
    world.update(shell.frame_seconds());

    const npc::Gait before = std::exchange(gait, world.agent(dog)->gait);
    if (gait == npc::Gait::Run && before != gait) shell.tell("The dog breaks into a run.");
    shell.draw(world, sheep);
  }
  return shell.finish();
}
