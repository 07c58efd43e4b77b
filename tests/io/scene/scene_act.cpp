// One order, followed through everything that the tables drive.
#include "io/replay/history.hpp"
#include "support/scene_text.hpp"

#include <npc/io/event_json.hpp>
#include <npc/io/recorder.hpp>

using namespace npc;
using namespace npc::test;

TEST_CASE("An act goes from a scene to event JSON and the replay page") {
  io::Scene scene = scene_from(R"(agents = [{ name = "Ann", position = [0, 0], order = ["act curtsy", "wander"] }])");
  std::string lines;
  scene.world().on<ActStarted>([&](const ActStarted& act) { lines += io::to_json(act); });
  io::Recorder recorder;
  recorder.attach(scene.world());
  scene.world().run_for(1);
  check_holds(lines, R"("event":"act_started")");
  check_holds(lines, R"("name":"curtsy","target":null,"text":"","seconds":-1)");
  check_holds(recorder.html(), "curtsy");
}
