// Followers and chasers behind a slower leader.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

Order trailing_order(AgentId leader, bool chases, float distance = -1) {
  return chases ? Order(Chase{leader})
                : Follow{.target = leader, .distance = distance, .run = true, .match_pace = true};
}

/// What an onlooker sees of those behind a leader, once they have had time to catch up.
struct PaceWatch {
  static constexpr double settling_seconds = 5;
  float pace = 0;
  float furthest_off = 0;  ///< As a share of the pace.

  void see(const Stage& stage, AgentId id) {
    if (stage.world.time() > settling_seconds)
      furthest_off = std::max(furthest_off, std::abs(stage.speed(id) / pace - 1));
  }
};

void check_blows_keep_time(const Stage& stage) {
  std::vector<Attacked> blows = stage.events<Attacked>();
  const auto rate = static_cast<std::uint64_t>(stage.world.steps_per_second());
  std::erase_if(blows, [&](const Attacked& blow) { return blow.step < 5 * rate; });
  REQUIRE(static_cast<double>(blows.size()) >= stage.world.time() - 7);
  for (std::size_t i = 1; i < blows.size(); ++i) CHECK(blows[i].step - blows[i - 1].step <= rate + rate / 5);
}

}  // namespace

TEST_CASE("Behind a leader that the game moves, the pace is steady at any frame rate and step rate") {
  const int rate = GENERATE(10, 20, 60, 120);
  const int frames = GENERATE(12, 30, 60, 90, 144);
  const auto [chases, pace, agility] = GENERATE(
      table<bool, float, float>({{false, 2.7F, 8}, {false, 0.9F, instant}, {true, 2, 8}, {true, 3.2F, instant}}));
  CAPTURE(rate, frames, chases, pace, agility);
  Stage stage({.steps_per_second = rate});
  const AgentId leader = stage.spawn({.position = {2, 0}, .moved_by_host = true});
  const AgentId id = stage.spawn({.acceleration = agility});
  stage.world.order(id, trailing_order(leader, chases));
  base::Random random = base::Random::stream(1, static_cast<std::uint64_t>(frames));
  PaceWatch watch{pace};
  for (double now = 0; now < 12;) {
    const double seconds = 1.0 / frames + random.between(-0.002, 0.002);
    now += seconds;
    stage.world.set_position(leader, {2 + pace * now, 0});
    stage.world.update(seconds);
    watch.see(stage, id);
  }
  CHECK(watch.furthest_off < 0.1F);
  CHECK(stage.count<Arrived>() == 0);
  if (chases) check_blows_keep_time(stage);
}

TEST_CASE("The pace is steady behind a leader that moves only at the ticks of the game's physics or network") {
  const int ticks = GENERATE(10, 30, 50);
  CAPTURE(ticks);
  Stage stage;
  const AgentId leader = stage.spawn({.position = {2, 0}, .moved_by_host = true});
  const AgentId dog = stage.spawn({});
  stage.world.order(dog, trailing_order(leader, false));
  PaceWatch watch{2};
  for (int frame = 1; frame <= 10 * 144; ++frame) {
    const int ticks_done = frame * ticks / 144;
    stage.world.set_position(leader, {2 + 2.0 * ticks_done / ticks, 0});
    stage.world.update(1.0 / 144);
    watch.see(stage, dog);
    if (frame > 144) REQUIRE(stage.agent(leader).gait != Gait::Idle);
  }
  CHECK(watch.furthest_off < 0.1F);
}

TEST_CASE("The pace behind a leader that the game moves at each step does not depend on the frames") {
  const auto hash_at = [](int frames) {
    Stage stage;
    const AgentId leader = stage.spawn({.position = {2, 0}, .moved_by_host = true});
    stage.world.order(stage.spawn({}), trailing_order(leader, false));
    while (stage.world.step_count() < 200) {
      stage.world.set_position(leader, {2 + 0.03 * static_cast<double>(stage.world.step_count()), 0});
      stage.world.update(1.0 / frames);
    }
    return stage.world.state_hash();
  };
  CHECK(hash_at(60) == hash_at(144));
}

TEST_CASE("Behind a leader that npc moves, the pace is steady too, and ends when the leader stops") {
  const int rate = GENERATE(10, 20, 60, 120);
  const bool chases = GENERATE(false, true);
  const float agility = GENERATE(8.0F, instant);
  const float pace = GENERATE(0.5F, 2.7F);
  CAPTURE(rate, chases, agility, pace);
  Stage stage({.steps_per_second = rate});
  const AgentId leader = stage.spawn({.position = {1, 0}, .walk_speed = pace, .acceleration = agility});
  const AgentId id = stage.spawn({.acceleration = agility});
  stage.world.order(id, trailing_order(leader, chases));
  stage.run(1);
  stage.world.order(leader, GoTo{{1 + 11 * pace, 0}});
  PaceWatch watch{pace};
  stage.run(10, [&] { watch.see(stage, id); });
  CHECK(watch.furthest_off < 0.06F);
  if (chases) check_blows_keep_time(stage);
  stage.run(3, [&] { REQUIRE(stage.speed(id) < std::max(1.41F, 1.1F * pace)); });
  CHECK(stage.state(id) == WalkState::Arrived);
  CHECK(stage.distance(id, leader) < 0.9F);
}

TEST_CASE("The pace holds round corners") {
  const int rate = GENERATE(10, 60);
  const auto [chases, distance] = GENERATE(table<bool, float>({{false, -1}, {false, 2}, {false, 4}, {true, -1}}));
  const float agility = GENERATE(8.0F, instant);
  CAPTURE(rate, chases, distance, agility);
  Stage stage(R"(
    ...........#...........
    ...........#...........
    .######....#....######.
    .######....#....######.
    .######....#....######.
    .######.........######.
    .######.........######.
    .......................)",
              {.steps_per_second = rate});
  const AgentId leader = stage.spawn({.position = {5, 1}, .acceleration = agility});
  const AgentId id = stage.spawn({.position = {0.5, 1}, .acceleration = agility});
  stage.world.order(leader, GoTo{{21, 1}});
  stage.world.order(id, trailing_order(leader, chases, distance));
  PaceWatch watch{1.4F};
  stage.run(12, [&] { watch.see(stage, id); });
  CHECK(stage.position(id).x > 12);
  CHECK(watch.furthest_off < 0.1F);
}

TEST_CASE("The pace holds behind a leader that the game takes round a circle or a right angle") {
  const int rate = GENERATE(20, 60);
  const bool circles = GENERATE(false, true);
  CAPTURE(rate, circles);
  const auto place_at = [&](double metres) {
    if (circles) return Point(4 * std::sin(metres / 4), 4 - 4 * std::cos(metres / 4));
    return metres < 12 ? Point(metres, 0) : Point(12, metres - 12);
  };
  Stage stage({.steps_per_second = rate});
  const AgentId leader = stage.spawn({.moved_by_host = true});
  const AgentId dog = stage.spawn_at({-3, 0});
  stage.world.order(dog, trailing_order(leader, false, circles ? -1 : 2));
  PaceWatch watch{1.6F};
  for (int frame = 1; frame <= 15 * 90; ++frame) {
    stage.world.set_position(leader, place_at(1.6 * frame / 90));
    stage.world.update(1.0 / 90);
    watch.see(stage, dog);
  }
  CHECK(watch.furthest_off < 0.1F);
}

TEST_CASE("A whole party keeps its leader's pace") {
  const int rate = GENERATE(10, 20, 60);
  CAPTURE(rate);
  Stage stage({.steps_per_second = rate});
  const AgentId leader = stage.spawn({});
  stage.world.order(leader, GoTo{{100, 0}});
  std::vector<AgentId> party;
  for (int i = 1; i <= 3; ++i) {
    party.push_back(stage.spawn_at({-1.5 * i, 0.1 * i}));
    stage.world.order(party.back(), trailing_order(leader, false));
  }
  PaceWatch watch{1.4F};
  stage.run(20, [&] {
    for (const AgentId id : party) watch.see(stage, id);
  });
  CHECK(watch.furthest_off < 0.1F);
}
