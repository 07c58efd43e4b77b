// The places where crowds are known to jam. Everybody has the default body.
#include "support/boxes.hpp"
#include "support/catch.hpp"

using namespace npc;

namespace {

test::CrowdOutcome check_all_arrive_within(float seconds, const test::HardPlace& place) {
  test::CrowdScene scene = place.scene();
  scene.seconds = seconds + 30;
  test::CrowdOutcome outcome = test::CrowdPlayer(scene).play();
  CHECK(outcome.missing == 0);
  CHECK(outcome.repeated == 0);
  CHECK(outcome.last_arrival < seconds);
  CHECK(outcome.at_rest);
  CHECK(outcome.overlap < test::rounding_overlap);
  CHECK(outcome.wall_depth < 0.01F);
  CHECK(outcome.speed_ratio < test::rounding_speed_ratio);
  return outcome;
}

}  // namespace

TEST_CASE("A hundred on a circle all cross to the other side") { check_all_arrive_within(50, test::circle_swap()); }

TEST_CASE("Fifty from all sides pack round one point") {
  // The last to arrive walk round the rim before they settle.
  for (const Agent& agent : check_all_arrive_within(30, test::one_point()).last)
    CHECK(glm::length(test::ground(agent)) < 3.5F);
}

TEST_CASE("Fifty file through one door") { check_all_arrive_within(55, test::one_way_door()); }

TEST_CASE("Two crowds take turns at one door") { check_all_arrive_within(90, test::two_way_door()); }

TEST_CASE("Two groups take turns at a long corridor one body wide") {
  const int abreast = GENERATE(1, 5);
  CAPTURE(abreast);
  check_all_arrive_within(abreast == 1 ? 35 : 60, test::long_corridor(abreast));
}

TEST_CASE("Idlers who fill a corridor let a walker through and go back to their spots") {
  const test::HardPlace place = test::corridor_of_idlers();
  const test::CrowdOutcome outcome = check_all_arrive_within(35, place);
  for (std::size_t i = 0; i + 1 < place.people.size(); ++i) {
    const Point spot = place.people[i].body.position;
    CHECK(glm::distance(test::ground(outcome.last[i]), Vec2(spot.x, spot.y)) < 0.06F);
  }
}
