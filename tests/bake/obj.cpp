#include "support/catch.hpp"
#include "support/scratch_file.hpp"

#include <npc/bake.hpp>

#include <fmt/format.h>

using namespace npc;

namespace {

const std::string corners = "v 0 0 0\nv 0 0 2\nv 3 0.5 2\nv 3 0 0\n";

void check_is_the_quad(const Result<bake::Level>& level) {
  INFO((level ? "" : level.error().message));
  REQUIRE(level);
  CHECK(level->up == Up::Y);
  CHECK(level->vertices == std::vector<Vec3>{{0, 0, 0}, {0, 0, 2}, {3, 0.5F, 2}, {3, 0, 0}});
  CHECK(level->indices == std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
}

void check_mistake(const std::string& text, const std::string& start) {
  const Result<bake::Level> level = bake::parse_obj(text, "a.obj");
  REQUIRE_FALSE(level);
  CHECK(level.error().message.substr(0, start.size()) == start);
}

}  // namespace

TEST_CASE("An OBJ file reads the same however it is written") {
  const std::string text = GENERATE(
      as<std::string>{}, corners + "f 1 2 3 4", corners + "f -4 -3 -2 -1\n", "f 1 2 3\nf 1 3 4\n" + corners,
      "mtllib absent.mtl\no hall\n" + corners + "vt 0 0\nvn 0 1 0\nusemtl f\ns off\nl 1 2\nf 1/1/1 2//1 3/1 +4\n",
      "\xEF\xBB\xBFv 0 0 0\r\nv 0 0 2\r\n\r\n\tV 3  .5 2e0 # high\r\nv\xC2\xA0+3. 0 0\r\nF 1 2 \\\r\n 3 4 \r\n",
      "# C:\\levels\\\rv 0 0 0 1 1 1\rv 0 0 2 1\rv 3 5E-1 2\rv 3 0 0\rf 1 2\rf 1 2 3 4\r");
  CAPTURE(text);
  check_is_the_quad(bake::parse_obj(text));
}

TEST_CASE("A concave face keeps its shape") {
  // An L, from a corner whose fan would cover the notch.
  const bake::Level level =
      bake::parse_obj("v 6 0 2\nv 6 0 0\nv 0 0 0\nv 0 0 6\nv 2 0 6\nv 2 0 2\nf 1 2 3 4 5 6").value();
  CHECK(bake::to_map(level)->walkable_area() == Approx(20 - 2.4).margin(0.1));
}

TEST_CASE("A mistake in an OBJ file is given its line and cause") {
  check_mistake(corners + "v 1 nan 0\nf 1 2 3", R"(a.obj:5: this vertex has "nan")");
  check_mistake("v 1,5 0 0\r\n", R"(a.obj:1: this vertex has "1,5")");
  check_mistake("\r\rv 1e99 0 0\r", "a.obj:3: this vertex has a number that is too large");
  check_mistake("\r\nv 1 0\r\n", "a.obj:2: this vertex needs three numbers");
  check_mistake(corners + "v1 0 0\nf 1 2 3", R"(a.obj:5: this line has "v1")");
  check_mistake("v\n" + corners + "f 1 2 3", R"(a.obj:1: this line has "v")");
  check_mistake(corners + "f 1 2 3\nf 1 2 5\n#", "a.obj:6: this face has the index 5, which is out of range");
  for (const std::string index : {"0", "-5"}) {
    check_mistake(fmt::format("{}f 1 2 {}", corners, index),
                  fmt::format(R"(a.obj:5: this face has the index {}, which is out)", index));
  }
  check_mistake(corners + "f 1 2 4294967297", R"(a.obj:5: this face has "4294967297"; expected an index)");
  check_mistake("# hall\nv 0 \\\n0 0\nvn 0 1 0\nv 1 0 -1\nf 1 2 0", "a.obj:6: this face has the index 0");
  check_mistake(corners + "f 1 2 3.5", R"(a.obj:5: this face has "3.5"; expected an index)");

  std::string long_face = corners + "f";
  for (int i = 0; i <= 1000; ++i) long_face += " 1";
  check_mistake(long_face, "a.obj:5: this face has 1001 corners; the limit");
}

TEST_CASE("A number that is not finite is an error on its line, however it is spelt") {
  for (const char* number : {"-1.#IND00", "1.#INF", "1.#QNAN0", "-1.#J", "1.#INF00e+000", "-nan(ind)", "inf", "1.$"}) {
    for (const std::string& vertex : {fmt::format("v {} 0 0", number), fmt::format("v 0 0 {} # far", number)}) {
      check_mistake(fmt::format("{}{}\nf 1 2 3", corners, vertex),
                    fmt::format(R"(a.obj:5: this vertex has "{}")", number));
    }
  }
  check_is_the_quad(bake::parse_obj("v 0 0 0#a\nv -0. -.0 .2e1#\nv 3 50e-002 2. #b\nv 3 0 0\nf 1 2 3 4#c"));
}

TEST_CASE("An OBJ file's geometry is never passed over") {
  check_mistake("v 0 0 0 v 0 0 2\n" + corners + "f 1 2 3", R"(a.obj:1: this vertex is followed by "v")");
  check_mistake(corners + "f 1 2 3\ncstype bezier\nsurf 0 1 0 1 1 2 3 4", "a.obj:7: this is a free-form surface");
}

TEST_CASE("A file that is not OBJ text is named for what it is") {
  check_mistake("", "a.obj: there are no faces");
  check_mistake("solid cube\nfacet normal 0 0 1\n", "a.obj: there are no faces");
  check_mistake(std::string("v\0 \0", 4), "a.obj:1: this is not UTF-8 text; save the file as UTF-8");
  check_mistake(corners + "o caf\xE9\nf 1 2 3", "a.obj:5: this is not UTF-8 text");
}

TEST_CASE("An OBJ file may be UTF-16 with its mark") {
  std::string wide = "\xFF\xFE";
  for (const char letter : corners + "f 1 2 3 4") wide += {letter, '\0'};
  check_is_the_quad(bake::parse_obj(wide));
}

TEST_CASE("An OBJ file is read from a path") {
  const test::ScratchFile file(u8"caf\u00E9 hall.obj", corners + "f 1 2 3 4\n");
  check_is_the_quad(bake::read_obj(file.path()));
  for (const std::filesystem::path& path : {file.path().parent_path(), file.path().parent_path() / "absent.obj"}) {
    const Error error = bake::read_obj(path).error();
    CHECK(error.code == ErrorCode::BadFile);
    CHECK(error.message.find("cannot read the file") != std::string::npos);
  }
}
