// A small scene that uses every order that decides, and keeps them all busy without callbacks.
#pragma once

#include <npc/npc.hpp>

namespace npc::test {

/// A stored snapshot names this map, so it must stay as it is.
inline Map hamlet_map() {
  constexpr std::string_view art = R"(
    ####################
    #~.~.~#............#
    #.....#....~~......#
    #..................#
    #.....#............#
    #######......#######
    #..................#
    ####################)";
  return Map::from_ascii(art).value();
}

inline void populate_hamlet(World& world) {
  const auto cast = [&](const AgentDef& def, const Order& order) {
    const AgentId id = world.spawn(def).value();
    world.order(id, order).value();
    return id;
  };
  world.set_clock({.hour = 23, .day = 7, .day_seconds = 48}).value();
  world.set_fact("raining", false).value();
  world.set_fact("well", Point{15, 3}).value();
  world.set_relation("folk", "wolves", Relation::Enemy).value();
  for (const double x : {1.5, 3.5, 5.5}) world.add_spot({{x, 1.5}, {0, 1}, "bed", {}, "folk", "sleep"}).value();
  world.add_spot({{11.5, 3.5}, {0, -1}, "counter", {"shop"}, {}, "buy", {1, 1}, 9}).value();
  world.add_spot({.position = {17, 2}, .name = "bench"}).value();

  const Choose needs{{{.order = Routine{{Occupy{"shop", 1}, Set{"hunger", 0}}}, .score = "hunger", .name = "eat"},
                      {.order = GoTo{"well"}, .when = "not raining", .score = "0.4"},
                      {.order = Potter{.radius = 6, .shortest_stay = 1, .longest_stay = 2}, .score = "0.3"}},
                     ChooseBy::Score};
  const Schedule day{{{time_of_day(22), Occupy{"bed"}},
                      {time_of_day(1), needs, {}, {Weekday::Monday}, "Monday"},
                      {time_of_day(6), until("raining", Wander{3}), "chance(0.5)"}}};
  for (int i = 0; i < 5; ++i) {
    cast({.position = {2 + i, 3.5},
          .senses = {.watches = {"enemy"}, .sight_range = 4},
          .reactions = {{Trigger::Seen, Flee{"enemy", 5}, "enemy", 1, "hunger < 0.9"},
                        {.on = Trigger::Condition, .order = Say{"Rain!", 0.5F}, .when = "raining"}},
          .facts = {{"hunger", 0.2 * i, 0.05, 0, 1}},
          .faction = "folk"},
         day);
  }
  cast({.position = {2, 6.5}, .faction = "wolves"}, Choose{{{.order = for_seconds(2, Chase{"enemy"}), .cooldown = 6},
                                                            {.order = GoTo{{2, 6.5}}, .weight = 3},
                                                            {.order = Act{"howl", {}, {}, 1}}},
                                                           ChooseBy::Chance});
  cast({.position = {18, 6.5}}, Routine{{Wait{5}, Set{.name = "raining", .formula = "not raining"}}, true});
  for (const double x : {8.0, 16.0}) {
    world
        .interrupt(cast({.position = {x, 1.5}}, Potter{}),
                   Routine{{GoTo{{x, 4.5}}, Meet{"cue"}, GoTo{{9, x / 3}}, Meet{"end"}, Wait{20}}, false, {}, true},
                   "play")
        .value();
  }
}

}  // namespace npc::test
