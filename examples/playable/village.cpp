// Village: doors, a script tile, a shop, and a key that moves your control to another villager.
#include "shell/shell.hpp"

#include <array>
#include <utility>

constexpr std::string_view plan = R"(
  TTT..T..TT...T...TT..T...TTTTT
  T.########...########.......TT
  ..#______#.T.#xx___x#.#######.
  ..#x_____#...#______#.#x___x#.
  .*#______#.*.#cccccc#.#_____#.
  ..#______#...#______#.#_____#.
  T.###_####...#______#.###_###.
  .....,.*.....###_####....,..*.
  ..*..,..........,...*....,....
  ,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,
  ,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,
  ...*......,,,......T..........
  .fffffff..,,,...*.....~~~~~..T
  .f*****f..,,,........~~~~~~~..
  .f*****...,,,..T...*..~~~~~~.T
  Tfffffff..,,,..........~~~..TT
  TT...T..T.,,,.TT..T.T......TTT)";

constexpr std::array names{"Robin", "the elder", "the gardener"};

namespace {

void act(shell::Shell& shell, npc::World& world, npc::AgentId player, npc::AgentId keeper) {
  const npc::Target thing = world.thing_in_front(player, 1.5F).value();
  if (const auto* item = thing.get_if<npc::ItemId>()) world.take(player, *item);
  if (const auto* door = thing.get_if<npc::DoorId>()) {
    const npc::DoorState state = world.door(*door)->state;
    if (state == npc::DoorState::Locked && world.count_held(player, "key").value() == 0)
      return shell.tell("It is locked.");
    world.operate_door(player, *door, state == npc::DoorState::Open ? npc::DoorState::Closed : npc::DoorState::Open);
  }
  if (const auto* other = thing.get_if<npc::AgentId>(); other == nullptr || *other != keeper) return;
  const bool sold =
      world.count_held(player, "coin").value() >= 3 && world.trade(player, keeper, {{"coin", 3}}, {{"key"}});
  shell.say(keeper, sold ? "It fits the store next door." : "No coins, no key.");
  shell.tell(sold ? "You buy the key for 3 coins." : "The key costs 3 coins.");
}

}  // namespace

int main(int count, char** arguments) {
  shell::Shell shell(count, arguments,
                     {"Village", plan,
                      "Arrows: walk     Space: buy, take, open or shut     Tab: be somebody else     F1: debug draw"});
  npc::World world = npc::World::create({.map = shell::map_of(plan), .seed = 2}).value();

  const auto villager = [&](npc::Point position, std::uint64_t look) {
    return world
        .spawn({.position = position,
                .facing = {0, 1},
                .walk_speed = 2.5F,
                .acceleration = npc::instant,
                .user_data = look})
        .value();
  };
  const std::array villagers{villager({11.5, 15.5}, shell::look::hero), villager({6.5, 3.5}, 3),
                             villager({4.5, 14}, 5)};
  const npc::AgentId elder = villagers[1];
  std::size_t playing = 0;
  world.order(villagers[0], npc::PlayerControlled{});
  world.set_tags(villagers[0], {"newcomer"});
  world.order(villagers[2], npc::Wander{.area = npc::box({2, 13}, {7, 15})});
  const npc::AgentId keeper =
      world
          .spawn({.position = {16.5, 3.5}, .facing = {0, 1}, .user_data = 2, .immovable = true, .inventory = {{"key"}}})
          .value();

  // Whoever walks into a door opens it, if they may.
  for (const npc::Point doorway : {npc::Point{5.5, 6.5}, npc::Point{16.5, 7.5}})
    world.add_door({.position = doorway, .closes_after = 2});
  const npc::DoorId store =
      world.add_door({.position = {25.5, 6.5}, .state = npc::DoorState::Locked, .key = "key"}).value();
  world.add_item({.kind = "gem", .position = {25.5, 3.5}});

  // The script tile holds the newcomer while the elder comes out with a gift.
  world.add_zone({.area = npc::box({10, 11}, {13, 12}), .tag = "newcomer", .once = true});
  world.on<npc::ZoneEntered>([&](const npc::ZoneEntered& entered) {
    shell.tell("Somebody calls from the house.");
    world.interrupt(entered.agent, npc::Idle{});
    world.add_to_inventory(elder, {"coin", 3});
    world.order(elder, npc::Routine{{npc::Say{"Wait there!"}, npc::GoTo{entered.agent, 1.2F, true},
                                     npc::Say{"Take these, and buy yourself the key.", 1}, npc::Talk{entered.agent, 2},
                                     npc::Give{entered.agent, "coin", 3}, npc::GoTo{{6.5, 3.5}}}});
  });
  world.on<npc::ItemGiven>([&](const npc::ItemGiven& gift) {
    shell.tell("The elder gives you 3 coins.");
    world.resume(gift.receiver);
  });
  world.on<npc::ItemTaken>([&](const npc::ItemTaken& taken) { shell.tell("You have found the " + taken.kind + '!'); });
  world.on<npc::DoorOpened>([&](const npc::DoorOpened& opened) {
    if (opened.agent == villagers[playing])
      shell.tell(std::string("You, ") + names[playing] +
                 (opened.door == store ? ", unlock the store." : ", open a door."));
  });

  shell.tell("Follow the path into the village.");
  while (shell.next_frame()) {
    const bool is_free = world.agent(villagers[playing])->behaviour == npc::Behaviour::PlayerControlled;
    if (is_free && shell.pressed(SDLK_TAB)) {
      const std::size_t before = std::exchange(playing, (playing + 1) % villagers.size());
      world.transfer_control(villagers[before], villagers[playing]);
      shell.tell(std::string("You are now ") + names[playing] + '.');
    }
    const npc::AgentId player = villagers[playing];
    if (is_free) world.steer(player, shell.direction(), shell.shift_held());
    if (is_free && shell.pressed(SDLK_SPACE)) act(shell, world, player, keeper);
    world.update(shell.frame_seconds());
    shell.draw(world, player);
  }
  return shell.finish();
}
