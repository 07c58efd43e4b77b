// A realm's snapshots and checkpoints, under random calls too.
#include "support/busy_realm.hpp"
#include "support/seeds.hpp"
#include "support/shire.hpp"

#include <random>

using namespace npc;

namespace {

std::vector<AgentId> everybody_in(const Realm& realm) {
  std::vector<AgentId> ids;
  for (const std::string& map : realm.maps()) {
    for (const Agent& agent : realm.world(map)->agents()) ids.push_back(agent.id);
  }
  for (const Departure& departure : realm.departures())
    ids.insert(ids.end(), departure.party.begin(), departure.party.end());
  std::ranges::sort(ids);
  return ids;
}

int goods_in(const Realm& realm) {
  int count = 0;
  for (const std::string& map : realm.maps()) {
    const World& world = *realm.world(map);
    for (const Item& item : world.items()) count += item.kind == "key" ? item.count : 0;
    for (const Agent& agent : world.agents()) count += world.count_held(agent.id, "key").value();
  }
  return count;
}

/// One call that a game might make, which the dice decide. It may be refused.
void make_random_call(Realm& realm, std::uint64_t roll) {
  std::mt19937_64 dice(roll);
  const std::vector<AgentId> ids = everybody_in(realm);
  const AgentId one = ids[dice() % ids.size()];
  const AgentId other = ids[dice() % ids.size()];
  const std::array<std::string, 5> places{"town/square", "inn/bar", "cellar/bed", "inn/stairs", "town/inn door"};
  const std::string& place = places[dice() % places.size()];
  const std::array<Order, 12> orders{GoTo{place},    Follow{other},          Chase{other},          Flee{other},
                                     Talk{other, 2}, Occupy{"inn/stool", 2}, Wander{.home = place}, Give{other, "key"},
                                     Drop{"key"},    Potter{.home = place},  PlayerControlled{},    Custom{"errand"}};
  const Order& order = orders[dice() % orders.size()];
  World* world = realm.world(realm.map_of(one).empty() ? "town" : realm.map_of(one));
  World& inn = *realm.world("inn");
  const std::array<std::function<void()>, 12> calls{
      [&] { realm.order(one, order); },
      [&] { world->interrupt(one, order); },
      [&] { world->resume(one); },
      [&] {
        world->steer(one, {static_cast<int>(dice() % 3) - 1, -0.3});
      },
      [&] { realm.move(one, place); },
      [&] { realm.set_fact("raining", dice() % 2 == 0); },
      [&] { inn.set_door_state(inn.doors().front().id, static_cast<DoorState>(dice() % 3)); },
      [&] { static_cast<void>(dice() % 2 == 0 ? realm.watch_all() : realm.watch_only({})); },
      [&] { realm.skip(static_cast<double>(dice() % 400) / 10); },
      [&] { realm.recall(realm.departures().empty() ? 0 : realm.departures().front().ticket); },
      [&] {
        if (realm.portals().size() > 3 && realm.remove(realm.portals().back().id)) return;
        static_cast<void>(realm.add_portal({"cellar/bed", place}));
      },
      [&] { realm.update(0.37); }};
  calls[dice() % calls.size()]();
  realm.run_for(static_cast<double>(dice() % 30) / 10);
}

}  // namespace

TEST_CASE("Under random calls a realm loses nobody and nothing, and its copies go on exactly") {
  const std::uint64_t seed = GENERATE(from_range(test::seeds_to_try(6)));
  CAPTURE(seed);
  Realm realm = test::busy_realm();
  Realm loaded = test::empty_realm();
  Realm rolled_back = test::empty_realm();
  RealmCheckpoint checkpoint;
  const std::vector<AgentId> everybody = everybody_in(realm);
  for (std::uint64_t call = 0; call < 60; ++call) {
    CAPTURE(call);
    const std::vector<std::uint8_t> bytes = realm.save().value();
    if (const Result<void> restored = loaded.restore(bytes); !restored) FAIL(restored.error().message);
    realm.save(checkpoint).value();
    rolled_back.restore(checkpoint).value();
    // A query leaves no trace.
    static_cast<void>(loaded.walking_distance(everybody.front(), "cellar/bed"));
    for (Realm* each : {&realm, &loaded, &rolled_back}) make_random_call(*each, 1'000 * seed + call);
    REQUIRE(everybody_in(realm) == everybody);
    REQUIRE((!realm.departures().empty() || goods_in(realm) == 4));
    for (const Realm* copy : {&loaded, &rolled_back}) {
      REQUIRE(copy->state_hash() == realm.state_hash());
      REQUIRE(std::ranges::equal(copy->events(), realm.events()));
    }
    for (const std::string& map : realm.maps()) {
      const World& world = *realm.world(map);
      for (const Agent& agent : world.agents())
        REQUIRE(glm::distance(world.map().nearest_point(agent.position, 0.34F).value(), agent.position) < 0.01F);
    }
  }
}

TEST_CASE("A save opens in a realm that has gained a map, whether that is ahead of it or behind") {
  const double lead = GENERATE(0.0, 200.0);
  Realm earlier = test::busy_realm();
  earlier.run_for(50);
  Realm later = test::busy_realm();
  World& mill = *later.add_map("mill").value();
  mill.set_place({"door", {0, 0}});
  later.add_portal({"mill/door", "town/square"}).value();
  later.run_for(lead);
  const AgentId miller = mill.spawn({.position = {3, 0}, .facts = {{.name = "age", .value = 0, .drift = 1}}}).value();
  mill.order(miller, Routine{.steps = {for_seconds(10, Idle{}), GoTo{"inn/bar"}}});
  later.move(later.find("Guard").value(), "mill/door").value();
  later.run_for(4);

  later.restore(earlier.save().value()).value();
  CHECK(later.world("mill")->time() == 50);
  CHECK(mill.agents().size() == 1);
  CHECK(mill.fact(miller, "age")->number == Approx(4));
  later.run_for(5.5);
  CHECK(later.world_of(miller)->agent(miller)->position.x == 3);
  later.run_for(30);
  CHECK(later.map_of(miller) == "inn");
  CHECK(later.restore(later.save().value()));
}

TEST_CASE("A map that had been removed before a save is removed by its restore") {
  Realm realm = test::empty_realm();
  realm.remove_map("cellar").value();
  Realm whole = test::empty_realm();
  const std::vector<std::uint8_t> with_cellar = whole.save().value();
  whole.restore(realm.save().value()).value();
  CHECK(whole.state_hash() == realm.state_hash());
  CHECK_THAT(whole.restore(with_cellar).error().message,
             Catch::Contains(R"(a map called "cellar", which the realm lacks)"));
}

TEST_CASE("A realm refuses what is not its snapshot, and stays as it was") {
  Realm realm = test::busy_realm();
  realm.run_for(10);
  const std::vector<std::uint8_t> good = realm.save().value();
  realm.run_for(1);
  const std::uint64_t hash = realm.state_hash();
  const auto complaint = [&](const std::vector<std::uint8_t>& bytes) { return realm.restore(bytes).error().message; };
  CHECK_THAT(complaint(realm.world("inn")->save()), Catch::Contains("are a snapshot, and not a realm's snapshot"));
  CHECK_THAT(complaint({good.begin(), good.end() - 9}), Catch::Contains("truncated"));
  std::vector<std::uint8_t> damaged = good;
  damaged[good.size() / 2] ^= 1U;
  CHECK_THAT(complaint(damaged), Catch::Contains("checksum"));

  Realm other = test::empty_realm();
  other.remove_map("town").value();
  other.add_map("town").value();
  CHECK_THAT(complaint(other.save().value()), Catch::Contains(R"(the map "town": the snapshot is for another map)"));
  CHECK(realm.state_hash() == hash);
}
