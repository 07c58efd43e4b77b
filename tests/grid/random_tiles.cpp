// Grid agents on seeded tile maps, against a plain search and for a long time.
#include "support/grid_stage.hpp"
#include "support/random_mazes.hpp"
#include "support/seeds.hpp"

#include <map>
#include <numbers>
#include <set>

using namespace npc;
using test::GridStage;

namespace {

using Cell = std::pair<int, int>;
Vec2 middle_of(Cell cell) { return Vec2(cell.first, cell.second) + 0.5F; }

struct RandomTiles {
  base::Random random;
  TileMapDef def{};
  std::vector<Cell> floor{};
  std::set<std::pair<Cell, Cell>> barred{};  ///< From, to.

  RandomTiles(std::uint64_t seed, bool has_ledges) : random(base::Random::stream(seed, 0)) {
    def.width = 6 + below(40);
    def.height = 6 + below(20);
    const int walls = below(35);
    for (int y = 0; y < def.height; ++y) {
      for (int x = 0; x < def.width; ++x) {
        def.blocked.push_back(below(100) < walls ? static_cast<std::uint8_t>(1 + below(2)) : 0);
        if (def.blocked.back() == 0) floor.emplace_back(x, y);
        if (!has_ledges || below(12) != 0) continue;
        const auto [across, down] = std::array<Cell, 4>{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}}[random.below(4)];
        def.one_way.push_back(ledge(x, y, {across, down}));
        barred.insert({{x + across, y + down}, {x, y}});
      }
    }
  }

  int below(int limit) { return static_cast<int>(random.below(static_cast<std::uint32_t>(limit))); }
  Cell any_floor() { return floor[random.below(static_cast<std::uint32_t>(floor.size()))]; }

  [[nodiscard]] bool can_step(Cell from, Cell to) const {
    if (from.first != to.first && from.second != to.second) {
      return std::ranges::all_of(std::array{Cell(from.first, to.second), Cell(to.first, from.second)},
                                 [&](Cell by) { return can_step_straight(from, by) && can_step_straight(by, to); });
    }
    return can_step_straight(from, to);
  }
  [[nodiscard]] bool can_step_straight(Cell from, Cell to) const {
    const auto [x, y] = to;
    return x >= 0 && y >= 0 && x < def.width && y < def.height && !barred.contains({from, to}) &&
           def.blocked[static_cast<std::size_t>(y) * static_cast<std::size_t>(def.width) +
                       static_cast<std::size_t>(x)] == 0;
  }

  /// Dijkstra's search, which with no diagonals is breadth-first.
  [[nodiscard]] std::map<Cell, double> distances_from(Cell start, bool has_diagonals) const {
    std::map<Cell, double> settled;
    for (std::set<std::pair<double, Cell>> open{{0, start}}; !open.empty();) {
      const auto [distance, cell] = open.extract(open.begin()).value();
      if (!settled.try_emplace(cell, distance).second) continue;
      for (int i = 0; i < 9; ++i) {
        const Cell next{cell.first + i % 3 - 1, cell.second + i / 3 - 1};
        const bool is_diagonal = i % 2 == 0;
        if (i != 4 && (has_diagonals || !is_diagonal) && can_step(cell, next))
          open.emplace(distance + (is_diagonal ? std::numbers::sqrt2 : 1), next);
      }
    }
    return settled;
  }
};

/// Walkers who are sent on to a new tile whenever they arrive.
class Errands {
 public:
  Errands(World& world, std::vector<Cell> goals, std::uint64_t seed)
      : world_(world), goals_(std::move(goals)), random_(base::Random::stream(seed, 2)) {}

  void add(AgentId id) {
    latest_[id] = world_.time();
    send(id);
  }
  void step() {
    world_.step().value();
    const std::vector<Event> events(world_.events().begin(), world_.events().end());
    for (const Event& event : events) {
      if (const auto* arrived = std::get_if<Arrived>(&event)) {
        longest_ = std::max(longest_, world_.time() - latest_[arrived->agent]);
        ++arrivals;
        add(arrived->agent);
      }
    }
  }
  /// Seconds, of those that still go on too.
  [[nodiscard]] double longest_trip() const {
    double longest = longest_;
    for (const auto& [id, time] : latest_) longest = std::max(longest, world_.time() - time);
    return longest;
  }

  int arrivals = 0;

 private:
  void send(AgentId id) {
    world_.halt(id);
    world_.order(id, GoTo{middle_of(goals_[random_.below(static_cast<std::uint32_t>(goals_.size()))])});
  }

  World& world_;
  std::vector<Cell> goals_;
  base::Random random_;
  std::map<AgentId, double> latest_;
  double longest_ = 0;
};

std::vector<Cell> reachable_in(RandomTiles& tiles) {
  std::vector<Cell> most;
  for (int tries = 0; tries < 5; ++tries) {
    const auto found = tiles.distances_from(tiles.any_floor(), false);
    if (found.size() <= most.size()) continue;
    most.clear();
    for (const auto& entry : found) most.push_back(entry.first);
  }
  return most;
}

}  // namespace

TEST_CASE("On random tiles with ledges, a grid agent walks as far as a plain search says, by steps that it allows") {
  for (const std::uint64_t seed : test::seeds_to_try(30)) {
    CAPTURE(seed);
    RandomTiles tiles(seed, seed % 3 != 0);
    const Movement movement = seed % 2 == 0 ? Movement::Grid4 : Movement::Grid8;
    GridStage stage({.map = Map::from_tiles(tiles.def).value(), .steps_per_second = 10});
    const AgentId id = stage.spawn({.position = middle_of(tiles.floor[0]), .walk_speed = 4, .movement = movement});
    for (int trip = 0; trip < 8; ++trip) {
      Cell at = tiles.any_floor();
      const Cell goal = tiles.any_floor();
      CAPTURE(at.first, at.second, goal.first, goal.second);
      const std::map<Cell, double> distances = tiles.distances_from(at, movement == Movement::Grid8);
      stage.world.teleport(id, middle_of(at));
      stage.log.clear();
      stage.world.order(id, GoTo{middle_of(goal)});
      REQUIRE(stage.run_until([&] { return stage.count<Arrived>() + stage.count<NoWay>() > 0; }));
      double walked = 0;
      for (const TileIndex tile : stage.steps_of(id)) {
        REQUIRE(tiles.can_step(at, {tile.x, tile.y}));
        walked += std::hypot(tile.x - at.first, tile.y - at.second);
        at = {tile.x, tile.y};
      }
      REQUIRE(stage.count<Arrived>() == (distances.contains(goal) ? 1 : 0));
      if (distances.contains(goal)) CHECK(walked == Approx(distances.at(goal)));
    }
  }
}

TEST_CASE("A crowd on random tiles keeps to the lines, shares no tile, and repeats after a save or a rollback") {
  for (const std::uint64_t seed : test::seeds_to_try(8)) {
    CAPTURE(seed);
    RandomTiles tiles(seed, seed % 4 == 0);
    const WorldDef def{.map = Map::from_tiles(tiles.def).value(), .steps_per_second = seed % 2 == 0 ? 10 : 30};
    GridStage stage(def);
    const std::vector<Cell> floor = reachable_in(tiles);
    const auto anywhere = [&] {
      return middle_of(floor[tiles.random.below(static_cast<std::uint32_t>(floor.size()))]);
    };
    for (std::size_t i = 0; i < std::min<std::size_t>(floor.size() / 5, 14); ++i) {
      const Movement movement = i % 7 == 6 ? Movement::Free : (i % 2 == 0 ? Movement::Grid4 : Movement::Grid8);
      const Result<AgentId> id = stage.world.spawn({.position = middle_of(floor[5 * i]),
                                                    .walk_speed = static_cast<float>(tiles.random.between(1, 6)),
                                                    .run_speed = 6,
                                                    .movement = movement});
      stage.world.order(id.value(), Patrol{{{anywhere()}, {anywhere()}, {anywhere()}}});
    }
    stage.run(7.3);
    Checkpoint checkpoint;
    stage.world.save(checkpoint).value();
    World copy = World::create(def).value();
    copy.restore(stage.world.save()).value();
    stage.run(8);
    const std::uint64_t hash = stage.world.state_hash();
    copy.run_for(8);
    CHECK(copy.state_hash() == hash);
    stage.world.restore(checkpoint).value();
    stage.run(8);
    CHECK(stage.world.state_hash() == hash);
    CHECK(stage.count<Arrived>() > 0);
  }
}

TEST_CASE("Grid agents in a maze of corridors all arrive, among free ones too, wherever a way exists") {
  std::vector<std::uint64_t> seeds = test::seeds_to_try(60);
  // In this one a walker is pushed back each time by those who return to their posts.
  seeds.push_back(1'796);
  for (const std::uint64_t seed : seeds) {
    CAPTURE(seed);
    test::RandomMaze maze(seed);
    const test::CrowdScene scene = seed % 3 == 0 ? maze.make_cramped() : maze.make();
    if (!test::is_solvable(maze.tiles(), scene.people)) continue;
    test::Stage stage({.map = scene.map, .steps_per_second = 10});
    int walkers = 0;
    for (test::Person person : scene.people) {
      person.body.movement = seed % 2 == 0 ? Movement::Grid4 : Movement::Grid8;
      if (seed % 5 == 0 && walkers % 2 == 1) person.body.movement = Movement::Free;
      const AgentId id = stage.spawn(person.body);
      if (person.goal) stage.world.order(id, GoTo{*person.goal});
      walkers += person.goal ? 1 : 0;
    }
    stage.world.on<Arrived>([&](const Arrived&) { --walkers; });
    CHECK(stage.run_until([&] { return walkers == 0; }, 600));
  }
}

TEST_CASE("Sixty grid agents on endless errands through one-tile doorways all keep arriving for an hour") {
  // Three by three rooms of six tiles each way.
  TileMapDef rooms{.width = 20, .height = 20};
  std::vector<Cell> floor;
  for (int y = 0; y < rooms.height; ++y) {
    for (int x = 0; x < rooms.width; ++x) {
      const bool is_wall = (x % 7 == 6 && y % 7 != 2) || (y % 7 == 6 && x % 7 != 3);
      rooms.blocked.push_back(is_wall ? 1 : 0);
      if (!is_wall) floor.emplace_back(x, y);
    }
  }
  for (const std::uint64_t seed : test::seeds_to_try(1)) {
    CAPTURE(seed);
    World world = World::create({.map = Map::from_tiles(rooms).value(), .steps_per_second = 4}).value();
    Errands errands(world, floor, seed);
    for (std::size_t i = 0; i < 60; ++i) {
      const Movement movement = i % 2 == 0 ? Movement::Grid4 : Movement::Grid8;
      errands.add(world.spawn({.position = middle_of(floor[5 * i]), .movement = movement}).value());
    }
    while (world.time() < 3'600) {
      errands.step();
      if (world.step_count() % 200 == 0) REQUIRE_THAT(test::grid_fault(world), Catch::Matchers::Equals(""));
    }
    CHECK(errands.longest_trip() < 180);
    CHECK(errands.arrivals > 60 * 3'600 / 40);
  }
}

TEST_CASE("Far from every viewer a grid agent keeps its pace, and comes back into view on the grid") {
  GridStage stage({.map = Map::open_plane(Up::Z, 1).value()});
  stage.world.set_viewers({{{0, 0}, 5}, {{150, 40}, 10}});
  std::vector<AgentId> ids;
  for (const float y : {0.5F, 1.5F, 2.5F}) {
    ids.push_back(stage.walker(Vec2(0.5, y)));
    stage.world.order(ids.back(), GoTo{Vec2(150.5, 40.5 + y - 0.5)});
  }
  stage.run(40);
  CHECK(stage.world.detail_of(ids[0]).value() != Detail::Full);
  REQUIRE(stage.run_until([&] { return stage.count<Arrived>() == 3; }));
  CHECK(stage.world.time() == Approx(95).margin(4));
  CHECK(stage.position(ids[2]) == Vec2(150.5, 42.5));
}
