#include "base/instruction_set.hpp"
#include "support/catch.hpp"
#include "support/throng.hpp"

using namespace npc;
using base::InstructionSet;

namespace {

std::uint64_t story_with(InstructionSet set) {
  base::limit_instruction_set(set);
  const bool is_chosen = base::chosen_instruction_set() == set;
  World world = test::throng();
  base::limit_instruction_set(InstructionSet::Avx2);
  REQUIRE(is_chosen);
  // A heap takes the paths for more neighbours than fit in a few vectors.
  for (int i = 0; i < 50; ++i) world.spawn({.position = {20, 20}}).value();
  return test::play_throng(world, 180);
}

}  // namespace

TEST_CASE("Each instruction set that this processor has gives the bits of plain code") {
  const std::uint64_t plain = story_with(InstructionSet::Plain);
  for (const InstructionSet set : {InstructionSet::Baseline, InstructionSet::Avx2}) {
    CAPTURE(static_cast<int>(set));
    if (can_run(set)) CHECK(story_with(set) == plain);
  }
  CHECK(can_run(base::chosen_instruction_set()));
}
