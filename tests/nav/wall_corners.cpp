// Lines that start exactly on a wall's corner, as those of a path with no radius do.
#include "nav/map_data.hpp"
#include "nav/query/floors.hpp"
#include "support/castle.hpp"
#include "support/catch.hpp"

using namespace npc;

TEST_CASE("A path of no width keeps to its floor as it rounds the foot of a ramp") {
  Pathfinder pathfinder(test::castle_map());
  const Path down = pathfinder.find({11, 7, 2.6}, {0.5, 2.5, 0}, 0).value();
  CHECK(down.points.back() == Vec3{0.5F, 2.5F, 0});
  const Path along_its_edge = pathfinder.find({12.5, 0.5, 3}, {3.5, 1.5, 0}, 0).value();
  CHECK(along_its_edge.points.back() == Vec3{3.5F, 1.5F, 0});
  const Path up = pathfinder.find({13, 5, 0}, {15.5, 7.5, 3}, 0).value();
  CHECK(up.points.back() == Vec3{15.5F, 7.5F, 3});
}

TEST_CASE("A trace ends even if it is started from the wrong triangle") {
  const Map map = test::castle_map();
  const nav::Mesh& mesh = *detail::MapAccess::mesh(map);
  std::size_t longest = 0;
  for (nav::TriangleId triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (const base::Vec from : {base::Vec{4, 6.25}, {12, 6.25}, {4, 6}, {12, 3.5}, {7, 4.5}}) {
      for (const base::Vec to : {base::Vec{0.5, 2.5}, {15, 7}, {4, 6.25}, {8, 0}, {12, 2}}) {
        std::size_t crossed = 0;
        nav::raycast(mesh, {from, triangle}, to, nav::VertexSide::Left,
                     [&](nav::EdgeId edge) { return mesh.twin(edge) != nav::none && ++crossed < 10'000; });
        longest = std::max(longest, crossed);
      }
    }
  }
  CHECK(longest < mesh.triangles.size());
}
