// Plays scenes that use every behaviour, and prints hashes that must be the same in every build on every machine.
//
//     golden-scenes           plays them
//     golden-scenes save      also leaves a snapshot of each in the current folder, from 1,000 steps before its end
//     golden-scenes resume    plays those last steps from the snapshots
//     golden-scenes threads   plays them on several threads at once, which share the maps, and lends threads to a crowd
#include "base/checksum.hpp"
#include "support/busy_realm.hpp"
#include "support/castle.hpp"
#include "support/hamlet.hpp"
#include "support/market_town.hpp"
#include "support/monkey.hpp"
#include "support/throng.hpp"

#include <npc/thread_pool.hpp>

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <set>
#include <thread>

namespace {

using namespace npc;

enum class Mode : std::uint8_t { Play, Save, Resume };

struct Scene {
  std::string name;
  Map map;
  void (*populate)(World&) = nullptr;
  void (*after_step)(World&) = nullptr;  ///< The game's part, if it has one.
  int first_steps = 300;
};

void require(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "golden-scenes: it is not so that {}\n", what);
  std::abort();
}

void absorb(std::uint64_t& hash, std::uint64_t number) { hash = base::scrambled(hash + 1) ^ number; }

void absorb(std::uint64_t& hash, Vec3 vector) {
  for (const float number : {vector.x, vector.y, vector.z}) absorb(hash, std::bit_cast<std::uint32_t>(number));
}

/// Near the limit of coordinates, where rounding is coarsest. It returns in mid-walk, mid-wait and mid-follow.
void populate_far_plane(World& world) {
  world.add_obstacle({.position = {9'985, -9'990}, .radius = 1.5F}).value();
  const AgentId walker = world.spawn({.position = {9'975, -9'990}}).value();
  const AgentId waiter = world.spawn({.position = {9'999, -9'999}}).value();
  const AgentId follower = world.spawn({.position = {9'970, -9'992}}).value();
  world.order(walker, GoTo{{9'999, -9'989}}).value();
  world.order(waiter, Patrol{{{9'998, -9'999}, {9'975, -9'985}}, PatrolMode::Loop, 6}).value();
  world.order(follower, Follow{walker}).value();
  world.run_for(4).value();
  require(world.walk_state(walker) == WalkState::OnWay && world.walk_state(follower) == WalkState::OnWay &&
              world.waiting(waiter)->reason == WaitReason::Waypoint,
          "one walks, one follows and one waits");
}

/// They start and turn at once, and nobody avoids them.
void populate_sprites(World& world) {
  for (int i = 0; i < 10; ++i) {
    const AgentDef sprite{
        .position = {1'000 * i + 0.1, 0.3}, .acceleration = instant, .turn_rate = instant, .avoided = false};
    world.order(world.spawn(sprite).value(), Wander{.style = WanderStyle::FourDirections}).value();
  }
}

Map tile_town() {
  return Map::from_ascii(R"(
      ......#.......
      ..............
      vvv...#...~~..
      ......####.###
      ......#.......
      ..............)")
      .value();
}

/// All four ways of moving on one map, with a party in single file and a watcher along a line.
void populate_tile_town(World& world) {
  world.add_door({.position = {6.5, 1.5}, .closes_after = 1}).value();
  AgentId leader{};
  for (int i = 0; i < 12; ++i) {
    const AgentId id = world
                           .spawn({.position = Vec2(i + 1, 5) + 0.5F,
                                   .tags = {"walker"},
                                   .senses = {.watches = {"walker"}, .sight_line = i % 3},
                                   .movement = static_cast<Movement>(i % 4)})
                           .value();
    const Order errands = Patrol{{{Vec2(13 - i, 0) + 0.5F}, {Vec2(i, 5) + 0.5F}}};
    world.order(id, i > 8 ? Follow{.target = leader, .trail = true} : errands).value();
    if (i == 5) leader = id;
  }
}

std::vector<Scene> all_scenes() {
  return {{"town", test::market_town_map(), test::populate_market_town, test::move_hosted_bodies, 1},
          {"town-y-up", test::market_town_map(Up::Y), test::populate_market_town, test::move_hosted_bodies, 1'000},
          {"castle", test::castle_map(Up::Y), test::populate_castle, test::keep_castle, 700},
          {"squads", test::castle_map_for_three_heights(Up::Y), test::populate_castle_with_squads,
           [](World& /*world*/) {}, 700},
          {"castle-3d", test::castle_map_with_occluders(Up::Y), test::populate_castle, test::keep_castle, 700},
          {"quarry", test::quarry_map(), test::populate_quarry, test::keep_quarry, 500},
          {"crowd", test::rooms(25), [](World& world) { test::populate_rooms(world, 80); }},
          {"hamlet", test::hamlet_map(), test::populate_hamlet, nullptr, 200},
          {"far-plane", Map{}, populate_far_plane, nullptr, 0},
          {"sprites", Map{}, populate_sprites},
          {"tiles", tile_town(), populate_tile_town}};
}

void step(const Scene& scene, World& world) {
  world.step().value();
  if (scene.after_step != nullptr) scene.after_step(world);
}

World world_for(const Scene& scene, Mode mode) {
  World world = World::create({.map = scene.map, .seed = 7, .tag = 1}).value();
  test::define_market_behaviours(world);
  const std::string file = scene.name + ".snapshot";
  if (mode == Mode::Resume) {
    std::ifstream in(file, std::ios::binary);
    world.restore(std::vector<std::uint8_t>(std::istreambuf_iterator<char>(in), {})).value();
    return world;
  }
  scene.populate(world);
  for (int i = 0; i < scene.first_steps; ++i) step(scene, world);
  if (mode == Mode::Save) {
    const std::vector<std::uint8_t> bytes = world.save();
    std::ofstream(file, std::ios::binary) << std::string(bytes.begin(), bytes.end());
  }
  return world;
}

/// Of all that the map answers by itself.
std::uint64_t hash_of_queries(const Map& map) {
  std::uint64_t hash = base::checksum(map.save());
  Pathfinder pathfinder(map);
  Vec3 from = map.nearest_point({2, 2}, 0.35F).value();
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Vec3 to = map.random_point({.from = from, .seed = seed}).value();
    for (const Vec3 point : pathfinder.find(from, to, 0.3F, {{"mud", 3}}).value().points) absorb(hash, point);
    absorb(hash, map.line_of_sight(std::exchange(from, to), to).value() ? 1U : 0U);
  }
  return hash;
}

std::string play(const Scene& scene, Mode mode, std::set<Behaviour>& behaviours) {
  World world = world_for(scene, mode);
  std::uint64_t story = 0;
  for (int i = 0; i < 1'000; ++i) {
    step(scene, world);
    for (const Event& event : world.events()) absorb(story, event.index());
    for (const Agent& agent : world.agents()) {
      absorb(story, agent.position);
      behaviours.insert(agent.behaviour);
      for (const Reason& reason : world.why(agent.id).value()) behaviours.insert(reason.behaviour);
    }
  }
  return fmt::format("{:10} state {:016x} story {:016x} snapshot {:016x} map {:016x}\n", scene.name, world.state_hash(),
                     story, base::checksum(world.save()), hash_of_queries(scene.map));
}

/// Random calls reach what no scene thinks of.
std::string play_monkey(std::uint64_t seed, std::set<Behaviour>& behaviours) {
  test::Monkey monkey(seed);
  for (int round = 0; round < 400; ++round) {
    monkey.make_calls();
    for (std::size_t i = 0; i < monkey.worlds.size(); ++i) monkey.pass_time(i);
    for (const Agent& agent : monkey.worlds[0].agents()) behaviours.insert(agent.behaviour);
  }
  require(monkey.fault.empty(), "the monkey finds no fault");
  return fmt::format("monkey-{:<3} state {:016x} state {:016x}\n", seed, monkey.worlds[0].state_hash(),
                     monkey.worlds[1].state_hash());
}

std::string play_realm() {
  Realm home = test::busy_realm();
  Realm abroad = test::realm_abroad();
  home.run_for(12).value();
  abroad.receive(home.departures().at(0).bytes).value();
  abroad.skip(30).value();
  home.receive(abroad.departures().at(0).bytes).value();
  home.watch_only({"inn"}).value();
  home.run_for(10).value();
  home.skip_hours(20).value();
  home.run_for(5).value();
  return fmt::format("{:10} state {:016x} snapshot {:016x}\n", "realm", home.state_hash(),
                     base::checksum(home.save().value()));
}

std::string play_all(std::span<const Scene> scenes, Mode mode) {
  std::string lines;
  // These are over before they can be seen.
  std::set<Behaviour> behaviours{Behaviour::Emit, Behaviour::Set, Behaviour::LookAt};
  for (const Scene& scene : scenes) lines += play(scene, mode, behaviours);
  lines += play_realm();
  for (std::uint64_t seed = 1; seed <= 8; ++seed) lines += play_monkey(seed, behaviours);
  require(behaviours.size() == std::variant_size_v<Order>, "the scenes use every behaviour");
  return lines;
}

std::string play_on_threads(std::span<const Scene> scenes) {
  std::array<std::string, 3> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::string& lines : results) threads.emplace_back([&] { lines = play_all(scenes, Mode::Play); });
  for (std::thread& thread : threads) thread.join();
  require(results[0] == results[1] && results[0] == results[2], "all threads agree");
  World serial = test::throng();
  World shared = test::throng(thread_pool(3));
  require(test::play_throng(shared, 300) == test::play_throng(serial, 300), "a crowd is the same on three threads");
  return results[0];
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): ending the program is a failure like any other.
int main(int count, char** words) {
  const std::string_view word = count > 1 ? words[1] : "";
  require(word.empty() || word == "save" || word == "resume" || word == "threads", "the argument is known");
  const Mode mode = word == "save" ? Mode::Save : word == "resume" ? Mode::Resume : Mode::Play;
  const std::vector<Scene> scenes = all_scenes();
  fmt::print("{}", word == "threads" ? play_on_threads(scenes) : play_all(scenes, mode));
}
