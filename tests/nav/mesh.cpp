// What the rest of the library relies on in a mesh.
#include "nav/map_data.hpp"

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
  if (triangle_of(twin) < chunk.first || triangle_of(twin) >= chunk.end) return "";
  if (mesh.triangles[triangle_of(edge)].region != mesh.triangles[triangle_of(twin)].region) return "a region is split";
  return is_delaunay(mesh, edge) ? "" : "not Delaunay";
}

TEST_CASE("Triangles are anticlockwise, Delaunay within a chunk, and joined with no gaps") {
  test::for_random_maps(200, [](test::RandomMap& made) {
    const Mesh& mesh = *detail::MapAccess::mesh(made.map);
    std::string faults;
    double open_length = 0;
    for (const Chunk& chunk : mesh.chunks) {
      for (EdgeId edge = edge_of(chunk.first, 0); edge < edge_of(chunk.end, 0); ++edge) {
        if (side_index(edge) == 3) continue;
        faults += fault_of(mesh, chunk, edge);
        if (mesh.twin(edge) == none) open_length += distance(mesh.start(edge), mesh.end(edge));
      }
    }
    CHECK(faults == "");  // NOLINT(readability-container-size-empty): a failure then shows them
    const Box whole = mesh.layout->grid.whole().box();
    CHECK(open_length == 2 * (whole.high.x - whole.low.x + whole.high.y - whole.low.y));
  });
}

TEST_CASE("Every bottleneck ends on a wall, so there is no way round its end") {
  test::for_random_maps(200, [](test::RandomMap& made) {
    const Mesh& mesh = *detail::MapAccess::mesh(made.map);
    const float any_bottleneck = 2 * limits::radius + 1;
    for (const Chunk& chunk : mesh.chunks) {
      for (const BottleneckEdge& half : chunk.bottleneck_edges) {
        const EdgeId edge = edge_of(chunk.first, 0) + half.edge;
        CAPTURE(mesh.start(edge).x, mesh.start(edge).y);
        CHECK((mesh.is_wall(edge) || mesh.fan_first(next(mesh.twin(edge)), any_bottleneck) != edge));
      }
    }
  });
}

}  // namespace
}  // namespace npc::nav
