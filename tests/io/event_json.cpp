#include "io/json.hpp"
#include "schema/events.hpp"
#include "support/catch.hpp"

#include <npc/io/event_json.hpp>

using namespace npc;

TEST_CASE("An event's JSON has every field of its struct") {
  schema::for_each_alternative<Event>([]<class E>(std::type_identity<E>) {
    const io::Json line = io::Json::parse(io::to_json(E{}));
    CHECK(line.size() == 1 + schema::table<E>.members);
    CHECK(line.at("event").get<std::string>() == io::event_name(E{}));
  });
}

TEST_CASE("An event's JSON names things of every kind, and rounds to the millimetre") {
  const io::Namer namer = [](const Target& thing) { return thing.get_if<AgentId>() != nullptr ? "" : "pit"; };
  CHECK(
      io::to_json(ZoneEntered{AgentId{0x1f}, UINT64_MAX, 7, ZoneId{2}, "trap", {0.1F, -0.0001F, 2.0006F}, 5}, namer) ==
      R"({"step":7,"event":"zone_entered","agent":"0x1f","zone":"pit","name":"trap","position":[0.1,0,2.001],)"
      R"("zone_user_data":5,"user_data":18446744073709551615})");
  const auto target_of = [&](const Target& target) {
    return io::Json::parse(io::to_json(TargetGone{.target = target}, namer)).at("target").dump();
  };
  CHECK(target_of({}) == "null");
  CHECK(target_of({1, 2}) == "[1,2]");
  CHECK(target_of(ObstacleId{3}) == R"("pit")");
  CHECK(target_of("well") == R"("well")");
  CHECK(io::to_json(Traded{.gave = {{"coin", 2}}}).find(R"("gave":[{"kind":"coin","count":2}],"got":[])") !=
        std::string::npos);
  CHECK(io::to_json(OrderFailed{.reason = Failure::UnknownName, .behaviour = Behaviour::GoTo})
            .find(R"("reason":"unknown_name","behaviour":"go_to")") != std::string::npos);
}
