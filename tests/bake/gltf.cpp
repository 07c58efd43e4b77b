#include "support/catch.hpp"
#include "support/scratch_file.hpp"

#include <npc/bake.hpp>

#include <glm/geometric.hpp>

#include <array>
#include <cstring>

using namespace npc;

namespace {

template <class T, std::size_t Count>
std::string bytes_of(const std::array<T, Count>& numbers) {
  std::string bytes(sizeof numbers, '\0');
  std::memcpy(bytes.data(), numbers.data(), bytes.size());
  return bytes;
}

/// A floor from (0, 0) to (4, 2) that faces up, in the order of a strip; its indices; and one more vertex.
std::string floor_buffer() {
  return bytes_of(std::array<float, 12>{0, 0, 0, 0, 0, 2, 4, 0, 0, 4, 0, 2}) +
         bytes_of(std::array<std::uint16_t, 6>{0, 1, 2, 2, 1, 3}) + bytes_of(std::array<float, 3>{0, 7, 0});
}

struct GltfParts {
  std::string nodes = R"({"mesh": 0})";
  std::string primitive = R"("indices": 1)";
  std::string positions = R"("count": 4)";
  std::string buffer{};
  std::string more{};

  [[nodiscard]] std::string json() const {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [)" + nodes +
           R"(], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, )" + primitive +
           R"(}]}], "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", )" + positions +
           R"(}, {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 6}],
           "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12},
                           {"buffer": 0, "byteOffset": 60, "byteLength": 12}],
           "buffers": [{)" +
           buffer + R"("byteLength": 72}])" + more + "}";
  }

  [[nodiscard]] std::string glb() const {
    std::string text = json();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t number) { return bytes_of(std::array{static_cast<std::uint32_t>(number)}); };
    return "glTF" + word(2) + word(28 + text.size() + 72) + word(text.size()) + "JSON" + text + word(72) +
           std::string("BIN\0", 4) + floor_buffer();
  }
};

bool all_face_up(const bake::Level& level) {
  for (std::size_t i = 0; i < level.indices.size(); i += 3) {
    const auto corner = [&](std::size_t which) { return level.vertices[level.indices[i + which]]; };
    if (glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y <= 0) return false;
  }
  return level.indices.size() == 6;
}

std::string refusal_of(const GltfParts& parts) {
  const Result<bake::Level> level = bake::parse_gltf(parts.glb(), "hall.glb");
  REQUIRE_FALSE(level);
  return level.error().message;
}

}  // namespace

TEST_CASE("A GLB file is read and baked") {
  const test::ScratchFile file("hall.GLB", GltfParts{}.glb());
  const bake::Level level = bake::read_level(file.path()).value();
  CHECK(level.up == Up::Y);
  CHECK(all_face_up(level));
  CHECK(bake::to_map(level)->walkable_area() == Approx(3.8 * 1.8).margin(0.1));
}

TEST_CASE("A glTF file takes its buffer from beside it, and needs none of its pictures") {
  const std::string json =
      GltfParts{.buffer = R"("uri": "the%20hall.bin", )", .more = R"(, "images": [{"uri": "gone.png"}])"}.json();
  const test::ScratchFile file("hall.gltf", GENERATE(as<std::string>(), "", "\xEF\xBB\xBF") + json);
  CHECK_THAT(bake::read_gltf(file.path()).error().message,
             Catch::Matchers::Matches(".*hall.gltf: .*the hall.bin: cannot read this buffer.*"));
  const std::filesystem::path buffer = file.path().parent_path() / "the hall.bin";
  std::ofstream(buffer, std::ios::binary) << floor_buffer();
  CHECK(all_face_up(bake::read_gltf(file.path()).value()));
  std::filesystem::remove(buffer);
  CHECK_THAT(bake::parse_gltf(json).error().message, Catch::Matchers::Matches(".*use read_gltf"));
}

TEST_CASE("Nodes place a glTF mesh, and a mirrored one keeps its front") {
  const auto [nodes, corner] = GENERATE(
      std::pair(
          R"({"translation": [10, 1, 0], "children": [1]}, {"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0.7071068, 0, 0.7071068]})",
          Vec3{12, 1, -8}),
      std::pair(R"({"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 5, 6, 7, 1]})", Vec3{9, 6, 5}),
      std::pair(R"({"scale": [-1, 1, 1], "children": [1]}, {"mesh": 0})", Vec3{-4, 0, 2}),
      std::pair(R"({"scale": [-1, 1, 1], "children": [1]}, {"mesh": 0, "scale": [1, 1, -1]})", Vec3{-4, 0, -2}));
  const bake::Level level = bake::parse_gltf(GltfParts{.nodes = nodes}.glb()).value();
  CHECK(glm::distance(level.vertices.back(), corner) < 1e-4F);
  CHECK(all_face_up(level));
}

TEST_CASE("Strips and sparse accessors of a glTF file are read") {
  CHECK(all_face_up(bake::parse_gltf(GltfParts{.primitive = R"("mode": 5)"}.glb()).value()));
  const GltfParts sparse{.positions = R"("count": 4, "sparse": {"count": 1, "values": {"bufferView": 2},
                                         "indices": {"bufferView": 1, "componentType": 5123}})"};
  CHECK(bake::parse_gltf(sparse.glb())->vertices.front() == Vec3{0, 7, 0});
}

TEST_CASE("A bad glTF file is refused with its cause") {
  CHECK(refusal_of({.primitive = R"("mode": 1)"}) == "hall.glb: there are no triangles in its scene");
  CHECK(refusal_of({.nodes = "{}"}) == "hall.glb: there are no triangles in its scene");
  CHECK(refusal_of({.nodes = R"({"mesh": 3})"}) == "hall.glb: mesh 3 is missing; there are 1");
  CHECK(refusal_of({.nodes = R"({"children": [0]})"}) == "hall.glb: node 0 has two parents, or is its own ancestor");
  CHECK(refusal_of({.positions = R"("count": 3)"}) == "hall.glb: mesh 0 has the index 3, and only 3 vertices there");
  CHECK(refusal_of({.nodes = R"({"mesh": 0, "scale": [1e300, 1, 1]})"}) ==
        "hall.glb: vertex 2 of mesh 0 is not finite");
  const auto mentions = [](const std::string& words) {
    return Catch::Matchers::Matches("hall.glb: .*" + words + ".*");
  };
  CHECK_THAT(refusal_of({.positions = R"("count": 5)"}), mentions("bufferView 0 or its buffer is too short"));
  CHECK_THAT(refusal_of({.positions = R"("count": 4000000000)"}), mentions("the limit is 10000000 triangles"));
  CHECK_THAT(refusal_of({.more = R"(, "extras": )" + std::string(100'000, '[')}), mentions("nested too deeply"));
  CHECK_THAT(
      refusal_of(
          {.more =
               R"(, "extensionsUsed": ["KHR_draco_mesh_compression"], "extensionsRequired": ["KHR_draco_mesh_compression"])"}),
      mentions("export it without"));
  const std::string whole = GltfParts{}.glb();
  for (std::size_t size = 0; size < whole.size(); size += 7) CHECK_FALSE(bake::parse_gltf(whole.substr(0, size)));
}

TEST_CASE("A GLB file with a short or an empty buffer is refused") {
  std::string cut = GltfParts{}.glb();
  cut.resize(cut.size() - 8);
  cut.replace(8, 4, bytes_of(std::array{static_cast<std::uint32_t>(cut.size())}));
  CHECK(bake::parse_gltf(cut).error().message == "<memory>: it is truncated: a chunk is longer than the file");
  std::string empty = GltfParts{}.glb();
  empty.replace(empty.rfind("72}"), 2, " 0");
  CHECK(bake::parse_gltf(empty).error().code == ErrorCode::BadFile);
}
