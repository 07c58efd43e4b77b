// Parties that walk in their leader's footsteps.
#include "support/grid_stage.hpp"
#include "support/shire.hpp"

using namespace npc;
using test::GridStage;

namespace {

/// In a chain each follows the one before it, and otherwise all follow the leader.
std::vector<AgentId> party_behind(GridStage& stage, AgentId leader, std::string_view marks, Movement movement,
                                  bool is_chain) {
  std::vector<AgentId> party{leader};
  for (const char mark : marks) {
    const AgentId id = stage.walker(mark, {.run_speed = 6, .movement = movement});
    stage.world.order(id, Follow{.target = is_chain ? party.back() : leader, .trail = true});
    party.push_back(id);
  }
  return party;
}

constexpr std::string_view hall_and_yard = R"(
    cbap.....#....
    .........#....
    .........d....
    .........#....
    .........#...g)";

}  // namespace

TEST_CASE("A party on the grid steps where its leader stepped, through a door too") {
  GridStage stage(hall_and_yard);
  stage.world.add_door({.position = stage.at('d'), .closes_after = 0.5F});
  const AgentId leader = stage.walker('p');
  const std::vector<AgentId> party = party_behind(stage, leader, "abc", Movement::Grid4, GENERATE(false, true));
  stage.world.order(leader, Routine{.steps = {Move{{1, 0}, 3}, Move{{0, 1}, 4}, Move{{1, 0}, 2}, GoTo{stage.at('g')}}});
  stage.run(20, [&] { CHECK(stage.world.waiting(party.back())->reason != WaitReason::NoSpeed); });
  REQUIRE(stage.is_at(leader, 'g'));
  for (std::size_t i = 1; i < party.size(); ++i) {
    std::vector<TileIndex> wanted = stage.steps_of(party[i - 1]);
    wanted.insert(wanted.begin(), {4 - static_cast<int>(i), 0});
    wanted.pop_back();
    CHECK(stage.steps_of(party[i]) == wanted);
  }
}

TEST_CASE("A party keeps up with a leader who runs") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Free);
  GridStage stage("cbap..........................");
  const AgentId leader = stage.walker('p', {.run_speed = 6, .movement = movement});
  const std::vector<AgentId> party = party_behind(stage, leader, "abc", movement, false);
  stage.world.order(leader, PlayerControlled{});
  stage.world.steer(leader, {1, 0}, true);
  stage.run(4);
  CHECK(stage.position(leader).x > 20);
  CHECK(stage.distance(party.back(), leader) < (movement == Movement::Free ? 5 : 3.3));
}

TEST_CASE("Off the grid, a party keeps to its leader's line and cuts no corner") {
  GridStage stage(hall_and_yard);
  const AgentId leader = stage.walker('p', {.movement = GENERATE(Movement::Free, Movement::Grid4)});
  const std::vector<AgentId> party = party_behind(stage, leader, "abc", Movement::Free, GENERATE(false, true));
  stage.world.order(leader, Routine{.steps = {Move{{1, 0}, 3}, Move{{0, 1}, 4}, Move{{-1, 0}, 5}}});
  std::vector<Vec2> line{{1.5, 0.5}};
  while (line.back().x < 3.5F) line.push_back(line.back() + Vec2(0.05, 0));
  float furthest = 0;
  stage.run(12, [&] {
    line.push_back(stage.position(leader));
    const Vec2 last = stage.position(party.back());
    float nearest = 9;
    for (const Vec2 point : line) nearest = std::min(nearest, glm::distance(point, last));
    if (last.x > 2) furthest = std::max(furthest, nearest);
  });
  CHECK(furthest < 0.3F);
  CHECK(stage.position(party.back()).y == Approx(4.5).margin(0.1));
  CHECK(stage.position(party[2]).x < stage.position(party[3]).x);
}

TEST_CASE("The leader turns back through its party in a dead end, which then falls in behind") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Free);
  CAPTURE(movement);
  GridStage stage("g....cbap...");
  const AgentId leader = stage.walker('p', {.movement = movement});
  const std::vector<AgentId> party = party_behind(stage, leader, "abc", movement, GENERATE(false, true));
  stage.world.order(leader, PlayerControlled{});
  stage.world.steer(leader, {1, 0});
  stage.run(3);
  stage.world.steer(leader, {-1, 0});
  CHECK(stage.run_until([&] { return stage.position(leader).x <= 0.5F; }, 6.2));
  stage.run(3);
  for (std::size_t i = 1; i < party.size(); ++i) {
    CHECK(stage.position(party[i]).x > stage.position(party[i - 1]).x);
    CHECK(stage.distance(party[i], party[i - 1]) < 1.6F);
  }
}

TEST_CASE("A party in file follows over a ledge, and on without a member who is removed") {
  GridStage stage(R"(
      cbap....
      _______.
      ........
      g.......)");
  const AgentId leader = stage.walker('p');
  const std::vector<AgentId> party = party_behind(stage, leader, "abc", Movement::Grid4, false);
  stage.world.order(leader, Routine{.steps = {Move{{0, 1}, 3}, GoTo{stage.at('g')}}});
  stage.run(1);
  stage.world.remove(party[2]);
  stage.run(8);
  CHECK(stage.position(party[1]) == Vec2(1.5, 3.5));
  CHECK(stage.position(party[3]) == Vec2(2.5, 3.5));
}

TEST_CASE("A party in file follows the player through a portal") {
  const Movement movement = GENERATE(Movement::Grid4, Movement::Free);
  CAPTURE(movement);
  test::Shire shire;
  shire.add("town", {"bap..A"});
  shire.add("inn", {"A......g"});
  shire.join("town/A", "inn/A");
  const AgentId hero = shire.spawn("town/p", {.movement = movement});
  std::vector<AgentId> party{hero};
  for (const char* place : {"town/a", "town/b"}) {
    party.push_back(shire.spawn(place, {.movement = movement}));
    shire.realm.order(party.back(), Follow{.target = hero, .trail = true});
  }
  shire.realm.order(hero, PlayerControlled{});
  REQUIRE(shire.run_until([&] {
    shire.realm.world_of(hero)->steer(hero, {1, 0});
    if (movement == Movement::Grid4) REQUIRE(test::grid_fault(shire.world("inn")).empty());
    return shire.trail_of(hero) == "inn " && shire.agent(hero).position.x >= 7.5F;
  }));
  shire.realm.run_for(4);
  for (std::size_t i = 1; i < party.size(); ++i) {
    CHECK(shire.trail_of(party[i]) == "inn ");
    CHECK(shire.agent(party[i - 1]).position.x - shire.agent(party[i]).position.x == Approx(1).margin(0.45));
  }
}

TEST_CASE("The player on the grid walks over the edge of a map, and keeps its row") {
  test::Shire shire;
  shire.add("west", {"....", "p...", "...."}).set_place({"edge", Vec2(3.5, 1.5), box({3, 0}, {4, 3})});
  shire.add("east", {"....", "...g", "...."}).set_place({"edge", Vec2(0.5, 1.5), box({0, 0}, {1, 3})});
  shire.realm.add_portal({.from = "west/edge", .to = "east/edge", .direction = {1, 0}}).value();
  const AgentId hero = shire.spawn("west/p", {.movement = Movement::Grid4});
  shire.realm.order(hero, PlayerControlled{});
  shire.world("west").steer(hero, {1, 0});
  CHECK(shire.gets_to(hero, "east/g", 0.001F));
  CHECK(shire.trail_of(hero) == "east ");
}

TEST_CASE("A party on the grid waits behind a link until there is room beyond it") {
  GridStage stage("cbap.f~tg...h");
  stage.world.add_link({stage.at('f'), stage.at('t'), GENERATE(LinkKind::Jump, LinkKind::Teleport)});
  const AgentId leader = stage.walker('p');
  const std::vector<AgentId> party = party_behind(stage, leader, "abc", Movement::Grid4, false);
  for (const char goal : {'g', 'h'}) {
    stage.world.order(leader, GoTo{stage.at(goal)});
    stage.world.run_for(20);
    for (std::size_t i = 1; i < party.size(); ++i) CHECK(stage.position(party[i]).x < stage.position(party[i - 1]).x);
  }
  CHECK(stage.distance(party.back(), leader) == 3);
  CHECK(stage.count<Blocked>() == 0);
}

TEST_CASE("A party follows diagonal steps on large tiles") {
  GridStage stage({.map = Map::open_plane(Up::Z, 16).value()});
  const auto spawn_on = [&](float x) {
    return stage.spawn({.position = {x, 8}, .walk_speed = 32, .run_speed = 64, .movement = Movement::Grid8});
  };
  const AgentId leader = spawn_on(24);
  const AgentId follower = spawn_on(8);
  stage.world.order(follower, Follow{.target = leader, .trail = true});
  stage.world.order(leader, Routine{.steps = {Wait{1}, GoTo{Vec2(72, 56)}, GoTo{Vec2(120, 8)}}});
  stage.run(10);
  std::vector<TileIndex> wanted = stage.steps_of(leader);
  wanted.insert(wanted.begin(), {1, 0});
  wanted.pop_back();
  CHECK(stage.steps_of(follower) == wanted);
}

TEST_CASE("A portal to a map with no tiles turns a grid agent back, with an error") {
  test::Shire shire;
  shire.add("town", {"p.A.."});
  shire.realm.add_map("void").value()->set_place({"A", Vec2(0, 0)});
  shire.join("town/A", "void/A");
  const AgentId hero = shire.spawn("town/p", {.movement = Movement::Grid4});
  shire.realm.order(hero, PlayerControlled{});
  shire.world("town").steer(hero, {1, 0});
  shire.realm.run_for(5);
  CHECK(shire.is_at(hero, "town/A", 3));
  REQUIRE(shire.errors.size() == 1);
  CHECK_THAT(std::exchange(shire.errors, {})[0], Catch::Contains(R"("void", but that map has no tiles)"));
}
