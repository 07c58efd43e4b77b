// Parties between realms. tests/processes has the same between two processes.
#include "base/checksum.hpp"
#include "support/busy_realm.hpp"
#include "support/catch.hpp"

using namespace npc;

namespace {

Departure next_departure(Realm& realm) {
  for (int step = 0; step < 2'000 && realm.departures().empty(); ++step) realm.step().value();
  REQUIRE(realm.departures().size() == 1);
  return realm.departures().front();
}

}  // namespace

TEST_CASE("A party is in one realm at a time, however often its bytes are sent") {
  Realm home = test::empty_realm();
  Realm abroad = test::realm_abroad();
  abroad.run_for(GENERATE(0, 1'000));
  const auto [merchant, mule] = test::add_caravan(home);
  const Departure out = next_departure(home);
  CHECK(out.party == std::vector{merchant, mule});
  CHECK(out.to == "abroad/gate");
  CHECK(home.map_of(merchant).empty());
  CHECK(std::get<ChangedMap>(home.events().back().event).to == "abroad");

  CHECK(abroad.receive(out.bytes).value() == out.party);
  const std::uint64_t hash = abroad.state_hash();
  CHECK(abroad.receive(out.bytes).value() == out.party);
  CHECK(abroad.state_hash() == hash);

  // It is back before its departure has been confirmed, and a late copy of the first message comes after that.
  const Departure back = next_departure(abroad);
  home.receive(back.bytes).value();
  CHECK(abroad.confirm(back.ticket));
  CHECK(abroad.receive(out.bytes));
  CHECK(abroad.world("abroad")->agents().empty());
  CHECK(!home.recall(out.ticket));
  CHECK(home.confirm(out.ticket));

  home.run_for(30);
  CHECK(home.map_of(mule) == "inn");
  CHECK(home.world("inn")->count_held(merchant, "spice").value() == 1);
  CHECK(home.world("inn")->agent(merchant)->behaviour != Behaviour::Idle);
}

TEST_CASE("A party that is refused is kept, also in a save, and comes back to its portal") {
  Realm home = test::empty_realm();
  const auto [merchant, mule] = test::add_caravan(home);
  home.order(merchant, GoTo{"abroad/market"}).value();
  const Departure out = next_departure(home);

  Realm wrong = test::empty_realm();
  const std::uint64_t hash = wrong.state_hash();
  CHECK(wrong.receive(out.bytes).error().code == ErrorCode::WrongMap);
  CHECK(wrong.state_hash() == hash);
  Realm hasty = Realm::create({.on_error = [](const Error& /*error*/) {}}).value();
  World& world = *hasty.add_map("abroad").value();
  CHECK_THAT(hasty.receive(out.bytes).error().message, Catch::Contains("abroad/gate"));
  world.set_place({"gate", {0, 0}});
  CHECK_THAT(hasty.receive(out.bytes).error().message, Catch::Contains("20 steps a second"));
  CHECK(world.agents().empty());

  Realm loaded = test::empty_realm();
  loaded.restore(home.save().value()).value();
  CHECK(!loaded.remove_map("town"));
  loaded.recall(out.ticket).value();
  loaded.step();
  CHECK(loaded.departures().empty());
  CHECK(loaded.map_of(mule) == "town");
  CHECK(loaded.world("town")->walk_state(merchant) == WalkState::NoWay);
  CHECK(loaded.world("town")->count_held(merchant, "coin").value() == 5);
  CHECK(next_departure(loaded).party == out.party);
}

TEST_CASE("Damaged or foreign bytes are refused by their cause") {
  Realm home = test::empty_realm();
  test::add_caravan(home);
  const std::vector<std::uint8_t> good = next_departure(home).bytes;
  Realm abroad = test::realm_abroad();
  const std::uint64_t hash = abroad.state_hash();
  for (std::size_t at = 0; at < good.size(); ++at) {
    std::vector<std::uint8_t> bytes = good;
    bytes[at] ^= 0x10U;
    REQUIRE(!abroad.receive(bytes));
    REQUIRE_THAT(abroad.receive({good.data(), at}).error().message, Catch::Contains("truncated"));
  }
  std::vector<std::uint8_t> newer = good;
  ++newer[4];
  CHECK(abroad.receive(newer).error().code == ErrorCode::NewerFormat);
  CHECK_THAT(abroad.receive(home.save().value()).error().message, Catch::Contains("and not a party"));
  CHECK(abroad.state_hash() == hash);

  Realm forgetful = test::realm_abroad();
  test::add_caravan(home = test::empty_realm());
  home.order(home.find("Merchant").value(), Routine{.steps = {GoTo{"abroad/market"}, Custom{"errand"}}}).value();
  CHECK_THAT(forgetful.receive(next_departure(home).bytes).error().message, Catch::Contains("errand"));
}

TEST_CASE("A forged party's orders are inspected before anything reads them") {
  Realm home = test::empty_realm();
  test::add_caravan(home);
  const std::vector<std::uint8_t> good = next_departure(home).bytes;
  constexpr std::size_t magic = 4;
  constexpr std::size_t header = 16;
  const std::size_t end = good.size() - sizeof(std::uint32_t);
  Realm abroad = test::realm_abroad();
  RealmCheckpoint empty;
  abroad.save(empty).value();
  int unsound = 0;
  for (std::size_t at = header; at < end; ++at) {
    std::vector<std::uint8_t> bytes = good;
    bytes[at] ^= 0x20U;
    base::store_little_endian(&bytes[end], base::crc32c(std::span(bytes).subspan(magic, end - magic)));
    const Result<std::vector<AgentId>> party = abroad.receive(bytes);
    if (party) abroad.restore(empty).value();
    unsound += !party && party.error().message.find("orders that no agent can have") != std::string::npos ? 1 : 0;
  }
  CHECK(unsound > 0);
  CHECK(abroad.world("abroad")->agents().empty());
}
