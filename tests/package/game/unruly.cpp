// A game that does all that could upset a library. unruly.cmake builds it unoptimised, with -ffast-math and glm's
// macros. It has its own copies of inline functions that npc uses, and calls npc before and after main.
#include <algorithm>

namespace {
bool is_games_copy_called = false;
}

#ifdef __ELF__
// These stand for any inline function that the game's flags have changed.
// NOLINTBEGIN: the standard forbids it, but the linker cannot tell them from the real ones.
template <>
const float& std::max(const float& a, const float& b) {
  is_games_copy_called = true;
  return a < b ? b : a;
}
template <>
const double& std::min(const double& a, const double& b) {
  is_games_copy_called = true;
  return b < a ? b : a;
}
// NOLINTEND
#endif

#include <npc/npc.hpp>
#ifdef GAME_DRAWS
#include <npc/io/event_json.hpp>
#include <npc/io/recorder.hpp>
#endif
#ifdef GAME_BAKES
#include <npc/bake.hpp>
#endif

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

using npc::Vec2;
using npc::Vec3;

void expect(bool is_so, const char* claim) {
  if (is_so) return;
  static_cast<void>(std::fprintf(stderr, "It is not so that %s.\n", claim));
  std::_Exit(1);
}

template <class Vector>
bool is_near(const Vector& a, const Vector& b) {
  return glm::length(glm::max(a, b) - glm::min(a, b)) < 0.01F;
}

npc::Map room() { return npc::Map::from_shapes({.floors = {npc::box({1, 2}, {9, 7})}}).value(); }

npc::Result<Vec3> games_own_result(const Vec3& point) { return point * 2.0F + point; }

void ask_a_map() {
  const npc::Map map = room();
  const auto [low, high] = map.bounds();
  expect(low == Vec2(1, 2) && high == Vec2(9, 7), "a map gives its bounds");
  expect(is_near(map.nearest_point({20, 4}, 0.5F).value(), Vec3(8.5F, 4, 0)), "a map gives its nearest point");
  expect(map.random_point({.from = Vec2(4, 4), .within = 1})->x >= 3, "a map gives a random point");
  expect(map.triangles().at(0).c.y >= 2, "a map gives its triangles");
  expect(npc::Pathfinder(map).find(Vec2(2, 3), Vec3(8, 6, 0))->points.back() == Vec3(8, 6, 0), "a path is found");
  expect(npc::tile(2, 3).at(2) == Vec2(3, 4), "a tile has its corners");
  expect(games_own_result(Vec3(1, 2, 3)).value() == Vec3(3, 6, 9), "the game can return a Result");
}

void draw(const npc::World& world) {
  int sound_shapes = 0;
  // NOLINTBEGIN(performance-unnecessary-value-param): games take vectors by value, and that is what is on trial.
  const npc::DebugDraw draw{
      .line = [&](Vec3 from, Vec3 to, npc::Colour) { sound_shapes += int{from == Vec3(2, 3, 0) && to.y > 3}; },
      .circle = [&](Vec3 centre, float, npc::Colour) { sound_shapes += int{centre == Vec3(2, 3, 0)}; },
      .label = [&](Vec3 at, std::string_view, npc::Colour) { sound_shapes += int{at.x == 2}; }};
  // NOLINTEND(performance-unnecessary-value-param)
  npc::debug_draw(world, draw, {.routes = false});
  expect(sound_shapes == 3, "the game is told what to draw");
  draw.line({}, {}, {});
  draw.circle({}, 1, {});
  draw.label({}, "", {});
}

void play() {
  npc::World world = npc::World::create({.map = room()}).value();
  const npc::AgentId ann = world.spawn({.position = Vec2(2, 3), .facing = Vec3(0, 1, 0)}).value();
  const Vec3 facing = world.agent(ann)->facing;
  expect(npc::four_way(facing) == npc::SpriteDirection::Down, "a facing has a direction out of four");
  expect(npc::eight_way(facing + Vec3(1, 0, 0)) == npc::SpriteDirection::DownRight, "it has one out of eight");
  draw(world);

  world.add_zone({.area = npc::box({5, 2}, {6, 7})}).value();
  Vec3 crossed(0);
  world.on<npc::ZoneEntered>([&](const npc::ZoneEntered& event) { crossed = event.position; });
  world.order(ann, npc::GoTo{.target = Vec2(8, 3)}).value();
  expect(world.route(ann)->back() == Vec3(8, 3, 0), "an agent has its route");
#ifdef GAME_DRAWS
  npc::io::Recorder recorder;
  recorder.attach(world);
#endif
  world.run_for(3).value();
  expect(is_near(crossed, Vec3(5, 3, 0)), "an event has its position");
  for (const npc::Agent& agent : world.agents()) expect(agent.position.x > 5, "the agents can be listed");
#ifdef GAME_DRAWS
  expect(recorder.svg().find("<circle") != std::string::npos, "a picture is drawn");
  expect(npc::io::to_json(npc::DoorOpened{}).find("door_opened") != std::string::npos, "an event has its name");
#endif

  npc::World plane;
  const npc::ObstacleId crate = plane.add_obstacle({.outline = npc::box({0, 0}, {1, 1})}).value();
  expect(plane.obstacle(crate)->footprint.size() == 4, "an obstacle stands on the open plane");
}

void pass_bad_numbers() {
  npc::World world = npc::World::create({.on_error = [](const npc::Error&) {}}).value();
  const npc::AgentId ann = world.spawn({}).value();
  // NaN and infinity, which this file's flags let it spell in no other way.
  for (const std::uint32_t bits : {0x7fc00000U, 0x7f800000U}) {
    const auto bad = std::bit_cast<float>(bits);
    [[maybe_unused]] const volatile bool games_own_check = std::isfinite(bad) || std::isnan(std::abs(bad));
    expect(!world.set_facing(ann, {bad, 1}), "a direction that is not finite is refused");
    expect(!world.spawn({.position = {1, bad}}), "a position that is not finite is refused");
    expect(!world.set_radius(ann, bad) && !world.update(bad), "a number that is not finite is refused");
#ifdef GAME_BAKES
    const auto baked = npc::bake::to_map({.vertices = {{0, 0, 0}, {4, 0, 0}, {0, 4, bad}}, .indices = {0, 1, 2}});
    expect(!baked && baked.error().message.find("vertices[2]") != std::string::npos, "a bad vertex is refused");
#endif
  }
}

void bake() {
#ifdef GAME_BAKES
  const auto surface = npc::bake::to_surface({.boxes = {{.low = {0, 0, -1}, .high = {3, 3, 0}}}});
  expect(surface && std::abs(surface->vertices.at(0).z) < 0.1F, "a level is baked");
#endif
}

void use_everything() {
  ask_a_map();
  play();
  pass_bad_numbers();
  bake();
  expect(!is_games_copy_called, "npc keeps to its own inline functions");
}

/// The first is made before any static of npc's, and so is destroyed after them all.
struct Global {  // NOLINT(cppcoreguidelines-special-member-functions): it is never copied.
  void (*at_end)();
  ~Global() { at_end(); }
};
const Global last{use_everything};
const bool is_used_before_main = (use_everything(), true);  // NOLINT: that is the test.

}  // namespace

int main() { return is_used_before_main ? 0 : 1; }
