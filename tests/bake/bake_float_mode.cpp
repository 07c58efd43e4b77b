#include "support/catch.hpp"
#include "support/float_modes.hpp"

#include <npc/bake.hpp>

using namespace npc;

TEST_CASE("A level is read and baked the same in any floating-point mode, and the game keeps its own") {
  const auto baked = [](const bake::Settings& settings) {
    const bake::Level level = bake::parse_obj("v 0.1 0.3 0.1\nv 0.3 0.7 3.3\nv 3.1 0.1 0.7\nf 1 2 3").value();
    return std::pair{level.vertices, bake::to_map(level, settings)->save()};
  };
  const auto usual = baked({});
  CHECK((baked({.on_progress = [](float) { test::OddFloatMode::set(); }}) == usual));
  CHECK_FALSE(test::OddFloatMode::is_set());

  const test::OddFloatMode odd;
  CHECK((baked({}) == usual));
  CHECK(test::OddFloatMode::is_set());
}
