#include "support/catch.hpp"

#include <npc/npc.hpp>

#include <sstream>

using namespace npc;

TEST_CASE("A failing check prints ids, enumerators, orders and events by name") {
  using Catch::Detail::stringify;
  CHECK(stringify(WalkState::Arrived) == "Arrived");
  CHECK(stringify(Behaviour::OperateDoor) == "OperateDoor");
  CHECK(stringify(DoorId{0x2a}) == "DoorId(0x2a)");
  CHECK(stringify(GoTo{{3, 4.5}, 0, true}) == "GoTo{.target = (3, 4.5), .run = true}");
  CHECK(stringify(Event(Arrived{.step = 7, .target = ItemId{1}})) == "Arrived{.step = 7, .target = ItemId(0x1)}");
  CHECK(stringify(Order(Routine{{Idle{}, Talk{"Ann"}}})) == R"(Routine{.steps = [Idle{}, Talk{.target = "Ann"}]})");
  CHECK(stringify(std::vector{Gait::Walk, Gait::Run}) == "{ Walk, Run }");
  CHECK(to_string(static_cast<DoorState>(9)) == "DoorState(9)");
}

TEST_CASE("Text and numbers are streamed as ever, though they convert to a target") {
  std::ostringstream out;
  out << "a" << std::string("b") << std::string_view("c") << 1 << Target("d") << Target();
  CHECK(out.str() == R"(abc1"d"nothing)");
}
