// Path lengths on Moving AI maps: benchmark-path_quality FILE.map...
// Each map needs its queries beside it, in FILE.map.scen.
#include <npc/io/moving_ai.hpp>
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <sstream>

namespace {

constexpr float person_radius = 0.35F;

struct Query {
  npc::Vec2 from{0, 0};
  npc::Vec2 to{0, 0};
  double grid_length = 0;  // of the best path that moves in eight directions
};

std::vector<Query> read_queries(const std::string& path) {
  std::vector<Query> queries;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string skipped;
    Query query;
    fields >> skipped >> skipped >> skipped >> skipped;
    fields >> query.from.x >> query.from.y >> query.to.x >> query.to.y >> query.grid_length;
    if (fields && query.grid_length > 0) queries.push_back({query.from + 0.5F, query.to + 0.5F, query.grid_length});
  }
  return queries;
}

npc::Result<void> measure(const std::string& path) {
  const npc::Result<npc::TileMapDef> tiles = npc::io::read_moving_ai(path);
  if (!tiles) return tiles.error();
  const npc::Result<npc::Map> map = npc::Map::from_tiles(*tiles);
  if (!map) return map.error();
  const std::vector<Query> queries = read_queries(path + ".scen");
  if (queries.empty()) return npc::Error{npc::ErrorCode::BadFile, fmt::format("{}.scen has no queries", path)};

  npc::Pathfinder pathfinder(*map);
  double solved = 0;
  double against_grid = 0;
  double against_point = 0;
  double worst = 0;
  for (const Query& query : queries) {
    const npc::Result<npc::Path> point = pathfinder.find(query.from, query.to, 0);
    const npc::Result<npc::Path> person = pathfinder.find(query.from, query.to, person_radius);
    if (!point || !person || !point->reaches_goal || !person->reaches_goal) continue;
    ++solved;
    against_grid += point->length / query.grid_length - 1;
    const double extra = double{person->length} / point->length - 1;
    against_point += extra;
    worst = std::max(worst, extra);
  }
  fmt::print("| {} | {} of {} | {:+.1f}% | {:+.2f}% | {:+.1f}% |\n", std::filesystem::path(path).stem().string(),
             solved, queries.size(), 100 * against_grid / solved, 100 * against_point / solved, 100 * worst);
  return {};
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): out of memory may end a benchmark
  if (argc < 2) {
    fmt::print(stderr, "usage: benchmark-path_quality FILE.map...\n");
    return 2;
  }
  fmt::print("| Map | Solved | Point against grid | Person against point | At worst |\n|---|---|---|---|---|\n");
  for (const char* path : std::span(argv + 1, argv + argc)) {
    if (const npc::Result<void> done = measure(path); !done) {
      fmt::print(stderr, "{}\n", done.error().message);
      return 1;
    }
  }
}
