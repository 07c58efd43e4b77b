// Facts, the clock, factions, spots and the orders that decide, as a scene writes them.
#include "support/catch.hpp"
#include "support/scene_text.hpp"
#include "support/spot_ledger.hpp"

#include <npc/npc.hpp>

using namespace npc;
using test::refusal_of;
using test::scene_from;

namespace {

std::string problems_in(const std::string& text) {
  return test::lines_of(
      io::check_scene("s.toml", {.read_file = [&](const std::string&) -> Result<std::string> { return text; }}));
}

std::string with_order(std::string_view order) {
  return "facts.raining = false\n[[agents]]\nname = 'Ann'\nposition = [0, 0]\norder = " + std::string(order);
}

}  // namespace

TEST_CASE("A scene sets the clock, facts, factions and spots") {
  const io::Scene scene = scene_from(R"(
    clock = { start = "06:30", day = 3, day_seconds = 600 }
    facts = { raining = false, well = [3, 4] }
    factions.town = { enemies = ["wolves"], allies = "farms" }
    spots = [{ name = "chair", positions = [[1, 1], [2, 1]], facing = "up", activity = "sit", only = "town" }]
    kinds.folk.facts = { hunger = { drift = 0.5, highest = 1 }, sprite = "folk.png" }
    agents = [{ name = "Ann", kind = "folk", position = [0, 0], faction = "town", facts = { hunger = 0.25 } }]
  )");
  const World& world = scene.world();
  CHECK(world.clock() == Clock{6.5, 3, 600});
  CHECK(world.facts() == std::vector<Fact>{{"raining", false}, {"well", Point{3, 4}}});
  CHECK(world.relation("wolves", "town") == Relation::Enemy);
  CHECK(world.relation("town", "farms") == Relation::Ally);
  CHECK(world.find_all("chair").size() == 2);
  CHECK(world.facts(scene.agent("Ann").value()).value() ==
        std::vector<Fact>{{"hunger", 0.25, 0.5, -limits::number, 1}, {"sprite", "folk.png"}});
}

TEST_CASE("The orders that decide are read as they would be written in C++") {
  const std::vector<std::pair<std::string, Order>> cases{
      {"'wander 3 for 30'", for_seconds(30, Wander{3})},
      {"{ do = 'idle', until = 'raining' }", until("raining", Idle{})},
      {"'say Wait for 3'", Say{"Wait for 3"}},
      {"'set raining true'", Set{"raining", true}},
      {"'set raining = not raining'", Set{.name = "raining", .formula = "not raining"}},
      {"'meet cue'", Meet{"cue"}},
      {"'potter 5'", Potter{5}},
      {"{ do = 'choose', options = [{ when = 'raining', order = 'idle', cooldown = 2 }, 'wait 1'] }",
       Choose{{{.order = Idle{}, .when = "raining", .cooldown = 2}, {Wait{1}}}}},
      {"{ do = 'schedule', entries = [{ at = '18:30', days = ['sunday'], order = 'idle' }] }",
       Schedule{{{18.5, Idle{}, {}, {Weekday::Sunday}}}}}};
  for (const auto& [text, order] : cases) {
    CAPTURE(text);
    CHECK(scene_from(with_order("'idle'") + "\n[routines]\nit = [" + text + ", 'wait 1']").order("it").value() ==
          Order(Routine{{order, Wait{1}}}));
  }
}

TEST_CASE("A mistake in a condition is shown where it stands in the file") {
  CHECK(refusal_of(with_order("{ do = 'idle', until = 'time > 8 and rainng' }")).message ==
        R"(s.toml:5:46: error: nobody sets the fact "rainng"; did you mean "raining"?)");
  CHECK(refusal_of(with_order("{ do = 'idle', until = 'raining || true' }")).message.starts_with("s.toml:5:41:"));
}

TEST_CASE("`check` warns of what is never reached, and of a fact that nobody sets") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"'wander, say Hi'", "this step is never reached"},
      {"{ do = 'choose', options = ['idle', 'wander'] }", "this option is never reached"},
      {"{ do = 'schedule', entries = [{ at = 6, order = 'idle' }, { at = '06:00', order = 'wander' }] }",
       "this entry is never reached"},
      {"'set raning true'", R"(this makes a new fact "raning"; did you mean "raining"?)"},
      {"'set n n + 1'", R"(this sets "n" to text)"},
      {"'idle until dragon_slain'", R"(nobody sets the fact "dragon_slain")"}};
  for (const auto& [order, warning] : cases) {
    const std::string problems = problems_in(with_order(order));
    CAPTURE(order, problems);
    CHECK(problems.find("warning: " + warning) != std::string::npos);
  }
  CHECK(problems_in(with_order("'wander for 3, idle until done, set done true'")).empty());
}

TEST_CASE("A save keeps its time and facts in an edited scene, and gains the new ones") {
  const std::string text = "clock.start = '06:00'\n" + with_order("'wait 1, set raining true'");
  io::Scene first = scene_from(text);
  first.world().run_for(60);
  io::Scene second = scene_from("facts.wind = 3\nspots = [{ name = 'bed', position = [2, 2] }]\n" + text);
  REQUIRE(second.restore(first.world().save()));
  CHECK(second.world().clock() == first.world().clock());
  CHECK(second.world().facts() == std::vector<Fact>{{"raining", true}, {"wind", 3}});
  CHECK(second.world().spots().size() == 1);
}
