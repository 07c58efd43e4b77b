#include "support/stage.hpp"

#include "support/catch.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <sstream>

namespace npc::test {
namespace {

constexpr float deepest_in_wall = 0.01F;

std::vector<std::string> rows_of(std::string_view art) {
  std::vector<std::string> rows;
  std::istringstream lines{std::string(art)};
  for (std::string row; lines >> row;) rows.push_back(row);
  return rows;
}

}  // namespace

Stage::Stage(WorldDef def) { open(std::move(def)); }

Stage::Stage(std::string_view art, WorldDef def, Up up) : rows_(rows_of(art)) {
  AsciiLegend legend{.up = up, .ledges = ">_<^"};
  std::string tidy;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    tidy += rows_[row] + '\n';
    for (std::size_t column = 0; column < rows_[row].size(); ++column) {
      const char tile = rows_[row][column];
      if (std::isalpha(static_cast<unsigned char>(tile)) == 0) continue;
      if (marks_.emplace(tile, Vec2(column, row) + 0.5F).second) legend.floor += tile;
    }
  }
  def.map = Map::from_ascii(tidy, legend).value();
  open(std::move(def));
}

Stage::~Stage() {
  for (const Error& error : errors_) FAIL_CHECK("unexpected error: " << error.message);
}

void Stage::open(WorldDef def) {
  def.on_error = [this](const Error& error) { errors_.push_back(error); };
  world = World::create(def).value();
  world.on_any([this](const Event& event) { log.push_back(event); });
}

Vec2 Stage::ground(Vec3 vector) const { return {vector.x, world.map().up() == Up::Y ? vector.z : vector.y}; }

float Stage::speed(AgentId id) const { return glm::length(agent(id).velocity); }

float Stage::distance(AgentId id, Vec2 point) const { return glm::distance(position(id), point); }

void Stage::step(int count) {
  for (int i = 0; i < count; ++i) {
    world.step().value();
    check_bodies();
  }
}

void Stage::run(double seconds, const std::function<void()>& after_step) {
  for (long left = std::lround(seconds * world.steps_per_second()); left > 0; --left) {
    step();
    if (after_step) after_step();
  }
}

bool Stage::run_until(const std::function<bool()>& done, double most_seconds) {
  for (long left = std::lround(most_seconds * world.steps_per_second()); !done(); --left) {
    if (left == 0) return false;
    step();
  }
  return true;
}

bool Stage::run_until(AgentId id, WalkState wanted, double most_seconds) {
  return run_until([&] { return state(id) == wanted; }, most_seconds);
}

void Stage::host_frame(double seconds) {
  for (const Agent& each : world.agents()) {
    if (!world.definition(each.id)->moved_by_host) continue;
    world.set_position(each.id, each.position + each.desired_velocity * static_cast<float>(seconds));
  }
  world.update(seconds).value();
  check_bodies();
}

void Stage::check_bodies() const {
  for (const Agent& each : world.agents()) {
    const Vec3 sum = each.position + each.draw_position + each.velocity + each.desired_velocity + each.facing;
    if (!std::isfinite(sum.x + sum.y + sum.z)) FAIL("a body is not finite after step " << world.step_count());
    const Vec2 centre = ground(each.position);
    const float depth = rows_.empty() ? 0 : depth_in_wall(centre, each.radius);
    if (depth > deepest_in_wall && !world.definition(each.id)->moved_by_host) {
      FAIL("the body at " << centre.x << ", " << centre.y << " is " << depth << " m into a wall after step "
                          << world.step_count());
    }
  }
}

bool Stage::is_wall(int column, int row) const {
  if (row < 0 || column < 0 || static_cast<std::size_t>(row) >= rows_.size()) return true;
  const std::string& tiles = rows_[static_cast<std::size_t>(row)];
  const auto index = static_cast<std::size_t>(column);
  return index >= tiles.size() || tiles[index] == '#' || tiles[index] == '~';
}

// Worked out from the art alone, so that it shares no fault with the map.
float Stage::depth_in_wall(Vec2 centre, float radius) const {
  const auto tile_of = [](float coordinate) { return static_cast<int>(std::floor(coordinate)); };
  if (is_wall(tile_of(centre.x), tile_of(centre.y))) return radius + 1;
  float depth = 0;
  for (int row = tile_of(centre.y - radius); row <= tile_of(centre.y + radius); ++row) {
    for (int column = tile_of(centre.x - radius); column <= tile_of(centre.x + radius); ++column) {
      if (!is_wall(column, row)) continue;
      const Vec2 corner(column, row);
      depth = std::max(depth, radius - glm::distance(centre, glm::clamp(centre, corner, corner + 1.0F)));
    }
  }
  return depth;
}

}  // namespace npc::test
