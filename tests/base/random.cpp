#include "base/random.hpp"

#include "support/catch.hpp"

#include <array>
#include <set>

using npc::base::Random;

TEST_CASE("The generator gives SplitMix64's numbers") {
  Random random;
  CHECK(random.next() == 0xe220a8397b1dcdafULL);
  CHECK(random.next() == 0x6e789e6aa1b965f4ULL);
}

TEST_CASE("Random numbers fill their range evenly and never leave it") {
  Random random = Random::stream(1, 2);
  std::array<int, 7> whole{};
  std::array<int, 7> real{};
  for (int i = 0; i < 70'000; ++i) {
    ++whole.at(random.below(7));
    ++real.at(static_cast<std::size_t>(random.between(-3, 4) + 3));
  }
  for (const int count : whole) CHECK(count == Approx(10'000).margin(400));
  for (const int count : real) CHECK(count == Approx(10'000).margin(400));
}

TEST_CASE("Streams of neighbouring seeds and numbers share nothing") {
  std::set<std::uint64_t> seen;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (std::uint64_t number = 0; number < 20; ++number) {
      Random random = Random::stream(seed, number);
      for (int i = 0; i < 20; ++i) seen.insert(random.next());
    }
  }
  CHECK(seen.size() == 8'000);
}
