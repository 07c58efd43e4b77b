#include "support/scene_text.hpp"

using namespace npc;
using namespace npc::test;

namespace {

/// Two rooms with a gap of 1 m between them, and a third that is sealed. `more` starts on line 8.
std::string check_of(std::string_view more) {
  const std::string text = fmt::format(R"(map.ascii = '''
...#...#...
.......#...
...#...#...'''
[[agents]]
name = "Ann"
position = [1.5, 1.5]
{})",
                                       more);
  return lines_of(io::check_scene("s.toml", {.read_file = reader_of({{"s.toml", text}})}));
}

}  // namespace

TEST_CASE("The check warns of each waypoint that its agent cannot reach") {
  CHECK(check_of("order = { do = 'patrol', waypoints = [[5.5, 1.5], [1, 1]] }").empty());
  CHECK(check_of("order = { do = 'patrol', waypoints = [[5.5, 1.5], [9.5, 1.5]] }") ==
        "s.toml:8:51: warning: (9.5, 1.5) is unreachable for \"Ann\", who can get no nearer than 2.8 m\n");
  check_holds(check_of("order = 'go to (5.5, 1.5)'\nradius = 0.6"), "(5.5, 1.5) is unreachable");
  check_holds(check_of("order = 'right 4, right 4'"), "8:19: warning: (9.5, 1.5) is unreachable");
  check_holds(check_of("order = 'take gem'\n[[items]]\nname = 'gem'\nposition = [9, 1]"), "(9, 1) is unreachable");
}

TEST_CASE("The check knows of teleports") {
  CHECK(check_of("order = 'go to (9.5, 1.5)'\n[[zones]]\ntile = [5, 1]\nteleport_to = [9, 1]").empty());
}

TEST_CASE("The check gives mistakes and warnings together") {
  const std::string problems = check_of("order = 'go to (9.5, 1.5)'\nspeed = 2");
  check_holds(problems, "8:9: warning: ");
  check_holds(problems, "9:1: error: ");
}
