// A realm in which a little of everything is going on. It needs no test framework, so the fuzzers use it too.
#pragma once

#include <npc/npc.hpp>

namespace npc::test {

/// With nobody on them: a town, an inn with a cellar behind a door, and a road that leads out to "abroad".
inline Realm empty_realm() {
  Realm realm = Realm::create({.steps_per_second = 20, .on_error = [](const Error& /*error*/) {}}).value();
  const auto add = [&](std::string_view name, std::string_view art, const std::vector<Place>& places) {
    World& world = *realm.add_map(name, {.map = Map::from_ascii(art).value()}).value();
    for (const Place& place : places) world.set_place(place).value();
    return &world;
  };
  add("town", "............\n....##......\n....##......\n............\n............",
      {{"inn door", {0.5, 0.5}}, {"gate", {11.5, 4.5}}, {"square", {8, 2}, box({6, 0}, {11, 4})}});
  World& inn =
      *add("inn", "......#.\n........\n......#.", {{"door", {0.5, 0.5}}, {"bar", {4.5, 2.5}}, {"stairs", {7.5, 0.5}}});
  World& cellar = *add("cellar", ".....\n.....", {{"stairs", {0.5, 0.5}}});
  inn.add_door({.position = {6.5, 1.5}, .key = "key", .closes_after = 2, .name = "hatch"}).value();
  inn.add_zone({.area = box({0, 0}, {3, 3}), .name = "porch"}).value();
  inn.add_spot({.position = {3.5, 0.5}, .name = "stool"}).value();
  cellar.add_spot({.position = {4.5, 1.5}, .name = "bed"}).value();
  realm.add_portal({"town/inn door", "inn/door"}).value();
  realm.add_portal({.from = "inn/stairs", .to = "cellar/stairs", .door = "inn/hatch"}).value();
  realm.add_portal({.from = "town/gate", .to = "abroad/gate", .leads_out = true}).value();
  realm.set_clock({.hour = 11, .day_seconds = 240}).value();
  realm.set_fact("raining", false).value();
  realm
      .define_behaviour("errand",
                        [](RuleContext& rule) {
                          rule.act(Routine{.steps = {GoTo{"inn/bar"}, GoTo{"town/square"}}});
                        })
      .value();
  return realm;
}

/// The other side of that road.
inline Realm realm_abroad() {
  Realm realm = Realm::create({.steps_per_second = 20, .on_error = [](const Error& /*error*/) {}}).value();
  World& world = *realm.add_map("abroad", {.map = Map::from_ascii("........\n........\n........").value()}).value();
  world.set_place({"gate", {0.5, 1.5}}).value();
  world.set_place({"market", {6.5, 1.5}}).value();
  world.add_item({.kind = "spice", .position = {5.5, 0.5}, .name = "spice"}).value();
  realm.add_portal({.from = "abroad/gate", .to = "town/gate", .leads_out = true, .beyond = {"inn", "cellar"}}).value();
  realm.set_fact("raining", false).value();
  return realm;
}

/// A merchant who fetches spice from abroad for the inn, and a mule.
inline std::array<AgentId, 2> add_caravan(Realm& realm) {
  World& town = *realm.world("town");
  const AgentId merchant = town.spawn({.position = {9, 3},
                                       .inventory = {{"coin", 5}},
                                       .name = "Merchant",
                                       .facts = {{.name = "weary", .value = 0, .drift = 0.01}}})
                               .value();
  const AgentId mule = town.spawn({.position = {8, 4}, .name = "Mule"}).value();
  town.order(merchant,
             for_seconds(600, Routine{.steps = {Take{"abroad/spice"}, GoTo{"inn/bar"}, Say{"Home"}, Wander{2}}}))
      .value();
  town.order(mule, Follow{merchant}).value();
  return {merchant, mule};
}

inline Realm busy_realm() {
  Realm realm = empty_realm();
  World& town = *realm.world("town");
  const Choose work{.options = {{.order = GoTo{"inn/bar"}, .when = "raining"}, {.order = Potter{.home = "square"}}}};
  const Schedule day{{{.at = 6, .order = work},
                      {.at = 12, .order = Occupy{"inn/stool", 3}},
                      {.at = 14, .order = Occupy{"cellar/bed"}}}};
  AgentId last;
  for (int i = 0; i < 4; ++i) {
    last = town.spawn({.position = {1 + i, 4}, .tags = {"local"}, .inventory = {{"key"}}}).value();
    town.order(last, i < 3 ? Order(day) : Order(Custom{"errand"})).value();
  }
  const Reaction pursue{.on = Trigger::Seen, .order = for_seconds(15, Chase{})};
  const AgentId guard =
      realm.world("inn")
          ->spawn({.position = {2, 2}, .senses = {.watches = {"local"}}, .reactions = {pursue}, .name = "Guard"})
          .value();
  realm.order(guard, Patrol{{Vec2(1.5, 2.5), Vec2(5.5, 0.5)}}).value();
  town.order(town.spawn({.position = {7, 4}}).value(), Follow{last}).value();
  add_caravan(realm);
  return realm;
}

}  // namespace npc::test
