// What the rest of the library relies on in a mesh.
#include "nav/map_data.hpp"
#include "nav/mesh_builder.hpp"
#include "support/catch.hpp"
#include "support/random_maps.hpp"

namespace npc::nav {
namespace {

Vec apex(const Mesh& mesh, EdgeId edge) { return mesh.start(previous(edge)); }

/// By the angles that face it, which add up to a half turn at most.
bool is_delaunay(const Mesh& mesh, EdgeId edge) {
  const auto cotangent = [&](EdgeId side) {
    const Vec a = mesh.start(side) - apex(mesh, side);
    const Vec b = mesh.end(side) - apex(mesh, side);
    return dot(a, b) / cross(a, b);
  };
  return cotangent(edge) + cotangent(mesh.twin(edge)) > -1e-6;
}

std::string_view fault_of(const Mesh& mesh, const Chunk& chunk, EdgeId edge) {
  const EdgeId twin = mesh.twin(edge);
  const bool on_floor = mesh.triangles[triangle_of(edge)].is_floor();
  if (cross(mesh.end(edge) - mesh.start(edge), apex(mesh, edge) - mesh.start(edge)) <= 0) return "not anticlockwise";
  if (!mesh.is_wall(edge) && (!on_floor || mesh.ground_beyond(edge) != Ground::Floor)) return "open off the floor";
  if (twin == none) return "";
  if (mesh.twin(twin) != edge || mesh.start(twin) != mesh.end(edge)) return "twins do not match";
  if (mesh.edge(twin).width != mesh.edge(edge).width) return "twins differ in width";
  if (mesh.edge(edge).width != open_width) return "";
  if (mesh.triangles[triangle_of(edge)].region != mesh.triangles[triangle_of(twin)].region) return "a region is split";
  const bool on_border = triangle_of(twin) < chunk.first || triangle_of(twin) >= chunk.end;
  return on_border || is_delaunay(mesh, edge) ? "" : "not Delaunay";
}

TEST_CASE("Triangles are anticlockwise, Delaunay within a chunk, and joined with no gaps") {
  test::for_random_maps(200, [](test::RandomMap& made) {
    const Mesh& mesh = *detail::MapAccess::mesh(made.map);
    std::string faults;
    double open_length = 0;
    for (const Chunk& chunk : mesh.sheets.front().chunks) {
      for (EdgeId edge = edge_of(chunk.first, 0); edge < edge_of(chunk.end, 0); ++edge) {
        if (side_index(edge) == 3) continue;
        faults += fault_of(mesh, chunk, edge);
        if (mesh.twin(edge) == none) open_length += distance(mesh.start(edge), mesh.end(edge));
      }
    }
    CHECK(faults == "");  // NOLINT(readability-container-size-empty): a failure then shows them
    const Box whole = mesh.sheets.front().grid.whole();
    CHECK(open_length == 2 * (whole.high.x - whole.low.x + whole.high.y - whole.low.y));
  });
}

TEST_CASE("Every neck ends on a wall, so there is no way round its end") {
  test::for_random_maps(200, [](test::RandomMap& made) {
    const Mesh& mesh = *detail::MapAccess::mesh(made.map);
    for (const NeckEdge& half : mesh.neck_edges) {
      const float any_neck = 2 * limits::radius + 1;
      CAPTURE(mesh.start(half.edge).x, mesh.start(half.edge).y);
      CHECK(mesh.fan_first(next(mesh.twin(half.edge)), any_neck) != half.edge);
    }
  });
}

TEST_CASE("Two sheets above each other keep their own walls, and height picks between them") {
  const std::array sheets{outlines_of(ShapeMapDef{.floors = {box({0, 0}, {10, 10})}, .walls = {box({4, 0}, {6, 8})}}),
                          outlines_of(ShapeMapDef{.floors = {box({0, 0}, {10, 3})}, .elevation = 8})};
  const Map map = detail::MapAccess::make({build_mesh(sheets), Up::Z});
  Pathfinder pathfinder(map);
  CHECK(map.walkable_area() == 84 + 30);

  const Path below = pathfinder.find({1, 1, 0}, {9, 1, 0}).value();
  const Path above = pathfinder.find({1, 1, 8}, {9, 1, 7.5}).value();
  CHECK((below.reaches_goal && below.length > 17 && below.points.back() == Vec3(9, 1, 0)));
  CHECK((above.reaches_goal && above.length == 8 && above.points.back() == Vec3(9, 1, 8)));
  CHECK_FALSE(pathfinder.find({1, 1, 0}, {9, 1, 8})->reaches_goal);

  CHECK(map.line_of_sight({1, 1, 8}, {9, 1, 8}).value());
  CHECK_FALSE(map.line_of_sight({1, 1, 0}, {9, 1, 0}).value());
  CHECK_FALSE(map.line_of_sight({1, 1, 0}, {2, 1, 8}).value());
  CHECK(map.nearest_point({5, 1}).value() == Vec3(5, 1, 8));
  CHECK(map.random_point({.from = {1, 1, 8}})->z == 8);
}

}  // namespace
}  // namespace npc::nav
