#include "support/scene_text.hpp"
#include "support/scratch_file.hpp"

using namespace npc;
using namespace npc::test;

namespace {

std::string pair_with(std::string_view anns_keys, std::string_view more = "") {
  return fmt::format(R"(agents = [
  {{ name = "Ann", position = [0, 0], {} }},
  {{ name = "Bo", position = [0, 5], order = "right 2, right 2" }},
  {}])",
                     anns_keys, more);
}

io::Scene running_pair() {
  io::Scene scene = scene_from(pair_with("order = 'wander'"));
  scene.world().run_for(1);
  return scene;
}

}  // namespace

TEST_CASE("A reload changes the orders that changed, and disturbs nobody else") {
  io::Scene scene = running_pair();
  REQUIRE(
      scene.reload_orders(pair_with("order = 'follow Bo', reactions = { on = 'heard', order = 'flee' }"), "s.toml"));
  CHECK((order_of(scene, "Ann") == Order(Follow{scene.agent("Bo").value()})));
  CHECK(definition_of(scene, "Ann").reactions.size() == 1);
  REQUIRE(scene.reload_orders(pair_with("order = 'go to (-2, 0)'"), "s.toml"));
  CHECK(definition_of(scene, "Ann").reactions.empty());
  scene.world().run_for(20);
  CHECK(stands_near(scene, "Ann", -2, 0));
  CHECK(stands_near(scene, "Bo", 4, 5));
}

TEST_CASE("A reload of the same file changes nothing, not even an order that the game gave") {
  io::Scene scene = running_pair();
  scene.world().order(scene.agent("Ann").value(), Wait{50});
  const std::vector<std::uint8_t> before = scene.world().save();
  REQUIRE(scene.reload_orders(pair_with("order = 'wander'"), "s.toml"));
  CHECK(scene.world().save() == before);
  CHECK(scene.problems().empty());
}

TEST_CASE("A reload that fails changes nothing") {
  io::Scene scene = running_pair();
  const std::vector<std::uint8_t> before = scene.world().save();
  const std::string changed = pair_with("order = 'wait 5'");
  for (const std::string& text : {"places.well = [1, 1]\n" + pair_with("order = 'wait 5'", "{ position = 1 }"),
                                  changed.substr(0, changed.size() - 1), "steps_per_second = 30\n" + changed}) {
    CHECK_FALSE(scene.reload_orders(text, "s.toml"));
  }
  CHECK_FALSE(scene.reload_orders("no such file.toml"));
  CHECK(scene.world().save() == before);
  CHECK_FALSE(scene.place("well"));
}

TEST_CASE("A reload adds nobody, and says so") {
  io::Scene scene = running_pair();
  REQUIRE(scene.reload_orders(pair_with("order = 'follow Cy'", "{ name = 'Cy', position = [3, 3] }"), "s.toml"));
  CHECK(scene.world().agents().size() == 2);
  CHECK(std::holds_alternative<Wander>(order_of(scene, "Ann")));
  check_holds(lines_of(scene.problems()), R"(the agent "Cy" is new)");
  check_holds(lines_of(scene.problems()), R"("Ann" keeps its old orders)");
}

TEST_CASE("A reload passes over agents that the game has removed") {
  io::Scene scene = running_pair();
  scene.world().remove(scene.agent("Bo").value());
  REQUIRE(scene.reload_orders(pair_with("order = 'wait 5'"), "s.toml"));
  CHECK((order_of(scene, "Ann") == Order(Wait{5})));
  CHECK(scene.world().agents().size() == 1);
}

TEST_CASE("A reload from a path brings places and routines up to date, even from a callback") {
  io::Scene scene = running_pair();
  const ScratchFile file("s.toml",
                         "places.well = [1, 1]\nroutines.fetch = 'go to well'\n" + pair_with("order = 'fetch'"));
  scene.world().on<Arrived>([&](const Arrived&) { CHECK(scene.reload_orders(file.path())); });
  scene.world().run_for(20);
  CHECK(stands_near(scene, "Ann", 1, 1));
  CHECK((scene.order("fetch").value() == Order(Routine{{GoTo{{1, 1}}}})));
}
