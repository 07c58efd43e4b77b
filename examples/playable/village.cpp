// Village: a day in scenes/village.toml, which holds all that the villagers do. The game adds a player and a cut-scene.
#include "shell/shell.hpp"

#include <npc/io/realm_scene.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace {

/// The picture is painted from the same art as the map.
std::string plan_of(const std::string& map) {
  const bool is_house = map != "outdoors" && map != "inn" && map != "shop";
  std::ostringstream text;
  text << std::ifstream(fmt::format("{}/village/{}.toml", NPC_SCENES, is_house ? "house" : map)).rdbuf();
  const std::string_view quotes = "'''";
  const std::string rest = text.str().substr(text.str().find(quotes) + quotes.size());
  return rest.substr(0, rest.find(quotes));
}

shell::Sky sky_of(const npc::World& world, bool is_outdoors) {
  const npc::Clock clock = world.clock();
  const bool rains = is_outdoors && world.fact("raining")->truth();
  const double night = is_outdoors ? std::clamp((std::abs(clock.hour - 13) - 6) / 2, 0.0, 1.0) : 0;
  const auto minute = static_cast<int>(clock.hour * 60);
  return {std::max(night, rains ? 0.4 : 0), rains,
          fmt::format("{} {:02}:{:02}", npc::to_string(clock.weekday()), minute / 60, minute % 60)};
}

/// Such as "farmer 2: lunch, eat".
std::string business_of(const npc::io::RealmScene& scene, npc::AgentId villager) {
  std::string text = scene.name_of(villager);
  const char* separator = ": ";
  for (const npc::Reason& reason : scene.realm().world_of(villager)->why(villager).value()) {
    if (!reason.name.empty()) text += std::exchange(separator, ", ") + reason.name;
  }
  return text;
}

void act(shell::Shell& shell, npc::io::RealmScene& scene, npc::AgentId player) {
  npc::World& world = *scene.realm().world_of(player);
  const npc::Target thing = world.thing_in_front(player, 2).value();
  if (const auto* item = thing.get_if<npc::ItemId>()) world.take(player, *item);
  if (const auto* door = thing.get_if<npc::DoorId>()) {
    const npc::DoorState state = world.door(*door)->state;
    if (state == npc::DoorState::Locked && world.count_held(player, "key").value() == 0)
      return shell.tell("It is locked.");
    world.operate_door(player, *door, state == npc::DoorState::Open ? npc::DoorState::Closed : npc::DoorState::Open);
  }
  const auto* other = thing.get_if<npc::AgentId>();
  if (other == nullptr) return;
  if (*other != scene.agent("Shopkeeper").value()) return shell.tell(business_of(scene, *other));
  const bool sold = world.count_held(player, "coin").value() >= 3 && world.count_held(*other, "key").value() > 0 &&
                    world.trade(player, *other, {{"coin", 3}}, {{"key"}});
  shell.say(*other, sold ? "It fits the store by the pond." : "No coins, no key.");
  shell.tell(sold ? "You buy the key for 3 coins." : "The key costs 3 coins.");
}

/// The player waits at the meeting until the watchman, wherever he is, has come and handed over his gift.
void welcome(npc::Realm& realm, npc::AgentId player, npc::AgentId watchman) {
  const npc::Routine greeting{
      .steps = {npc::Say{"Wait there!"}, npc::GoTo{player, 1.2F, true},
                npc::Say{"Take these, and buy yourself the key.", 2}, npc::Give{player, "coin", 3}, npc::Meet{"gift"}},
      .muted = true};
  realm.world_of(watchman)->interrupt(watchman, greeting, "welcome");
  realm.world_of(player)->interrupt(player, npc::Meet{"gift"}, "welcome");
}

}  // namespace

int main(int count, char** arguments) {
  npc::io::RealmScene scene = npc::io::RealmScene::load(NPC_SCENES "/village.toml").value();
  npc::Realm& realm = scene.realm();
  npc::World& world = *realm.world("outdoors");
  const std::string plan = plan_of("outdoors");
  shell::Shell shell(count, arguments,
                     {"Village", plan,
                      "Arrows: walk     Space: ask, buy, take or open     Tab: let an hour pass     "
                      "Enter: skip the cut-scene     F1: debug draw"});

  const npc::AgentId player = world
                                  .spawn({.position = {22.5, 24.5},
                                          .facing = {0, -1},
                                          .walk_speed = 2.5F,
                                          .acceleration = npc::instant,
                                          .user_data = shell::look::hero,
                                          .tags = {"newcomer"}})
                                  .value();
  world.order(player, npc::PlayerControlled{});
  realm.watch_only({});

  const npc::ZoneId script_tile =
      world.add_zone({.area = npc::box({21, 21}, {24, 22}), .tag = "newcomer", .once = true}).value();
  world.on<npc::ZoneEntered>([&](const npc::ZoneEntered& entered) {
    if (entered.zone != script_tile) return;
    shell.tell("Somebody calls from the square.");
    welcome(realm, player, scene.agent("Watchman").value());
  });
  realm.on<npc::ChangedMap>([&](std::string_view /*map*/, const npc::ChangedMap& change) {
    if (change.agent != player) return;
    shell.show(plan_of(change.to));
    shell.tell(change.to == "outdoors" ? "You step outside." : "You go in: " + change.to + '.');
  });
  world.on<npc::ItemGiven>([&](const npc::ItemGiven& gift) {
    if (gift.receiver == player) shell.tell("The watchman gives you 3 coins.");
  });
  world.on<npc::ItemTaken>([&](const npc::ItemTaken& taken) {
    if (taken.agent == player) shell.tell("You have found the " + taken.kind + '!');
  });
  world.on<npc::FactSet>([&](const npc::FactSet& set) {
    if (set.name == "raining" && set.value.truth()) shell.tell("It starts to rain.");
  });

  shell.tell("Follow the path into the village.");
  while (shell.next_frame()) {
    npc::World& here = *realm.world_of(player);
    const bool is_free = here.agent(player)->behaviour == npc::Behaviour::PlayerControlled;
    if (is_free) here.steer(player, shell.direction(), shell.shift_held());
    if (is_free && shell.pressed(SDLK_SPACE)) act(shell, scene, player);
    if (is_free && shell.pressed(SDLK_TAB)) realm.skip_hours(1);
    if (shell.pressed(SDLK_RETURN)) here.finish_interruption("welcome");
    realm.update(shell.frame_seconds());
    const npc::World& shown = *realm.world_of(player);
    shell.draw(shown, player, sky_of(shown, &shown == &world));
  }
  return shell.finish();
}
