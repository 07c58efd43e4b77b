#include "objects/tile_events.hpp"

#include "crowd/tiles/tile_ground.hpp"
#include "objects/obstacles.hpp"

namespace npc::objects {
namespace {

Target thing_bumped(const ObjectStore& store, const crowd::TileReport& report) {
  if (report.body != none) return store.agent_ids.id_of(report.body);
  if (report.barrier != none) return store.doors.id_of(report.barrier);
  const nav::TileShape shape = shape_of(store.crowd, store.crowd.bodies[report.slot]);
  const base::Segment step{middle_held_by(store.crowd, report.slot), shape.middle(report.tile)};
  Target first;
  store.obstacles.for_each([&](std::uint32_t index) {
    if (first) return;
    Polygon outline;
    for (const Vec corner : corners_of(store.obstacles[index].definition, store.up))
      outline.emplace_back(corner.x, corner.y);
    if (base::Area(outline).touches(step, shape.radius - nav::gap_tolerance)) first = store.obstacles.id_of(index);
  });
  return first;
}

}  // namespace

void report_tile_steps(ObjectStore& store) {
  for (const crowd::TileReport& report : store.crowd.tiles.reports) {
    const TileIndex tile{report.tile.x, report.tile.y};
    if (report.what == crowd::TileReport::What::Stepped) {
      store.raise(report.slot, Stepped{.tile = tile});
    } else {
      store.raise(report.slot, Bumped{.tile = tile, .target = thing_bumped(store, report)});
    }
  }
  store.crowd.tiles.reports.clear();
}

}  // namespace npc::objects
