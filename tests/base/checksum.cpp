#include "base/checksum.hpp"

#include "base/instruction_set.hpp"
#include "base/random.hpp"
#include "support/catch.hpp"

#include <set>

using namespace npc::base;

namespace {

/// Two of the quick checksum's blocks, and a little more.
std::vector<std::uint8_t> noise() {
  Random random;
  std::vector<std::uint8_t> bytes(8'300);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.below(256));
  return bytes;
}

}  // namespace

TEST_CASE("The checksum changes with any bit, and with the length") {
  std::vector<std::uint8_t> bytes(150);
  std::set<std::uint64_t> sums;
  for (std::size_t size = 0; size <= bytes.size(); ++size) sums.insert(checksum(Bytes(bytes).first(size)));
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] = static_cast<std::uint8_t>(1U << bit % 8);
    sums.insert(checksum(bytes));
    bytes[bit / 8] = 0;
  }
  CHECK(sums.size() == 9 * bytes.size() + 1);
}

TEST_CASE("The quick checksum changes with a bit in any byte, with the length, and when words change places") {
  std::vector<std::uint8_t> bytes = noise();
  std::set<std::uint64_t> sums;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto bit = static_cast<std::uint8_t>(1U << i / 8 % 8);
    bytes[i] ^= bit;
    sums.insert(quick_checksum(bytes));
    bytes[i] ^= bit;
  }
  // Only the top bits of words can come to the same sum.
  CHECK(sums.size() > bytes.size() * 7 / 8);
  const std::uint64_t whole = quick_checksum(bytes);
  CHECK_FALSE(sums.contains(whole));
  CHECK(quick_checksum(Bytes(bytes).first(bytes.size() - 1)) != whole);
  for (const std::ptrdiff_t apart : {8, 64, 128, 4'096}) {
    std::vector<std::uint8_t> swapped = bytes;
    std::swap_ranges(swapped.begin(), swapped.begin() + 8, swapped.begin() + apart);
    CHECK(quick_checksum(swapped) != whole);
  }
}

TEST_CASE("The quick checksum is the same for every instruction set") {
  std::set<std::uint64_t> sums;
  // The last is the default.
  for (const InstructionSet set : {InstructionSet::Plain, InstructionSet::Sse2, InstructionSet::Avx2}) {
    limit_instruction_set(set);
    sums.insert(quick_checksum(noise()));
  }
  CHECK(sums.size() == 1);
}
