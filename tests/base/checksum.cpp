#include "base/checksum.hpp"

#include "base/random.hpp"
#include "support/catch.hpp"

#include <numeric>
#include <set>

using namespace npc::base;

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

TEST_CASE("The checksums of format 1 keep their values") {
  // Two of the quick checksum's blocks, and a little more.
  std::vector<std::uint8_t> bytes(8'300);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i * i / 7);
  CHECK(checksum(bytes) == 0x67bc07124d8d3c77ULL);
  CHECK(quick_checksum(bytes) == 0xbfe377d356580f0dULL);
}

TEST_CASE("CRC-32C gives the published check values") {
  CHECK(crc32c({}) == 0);
  CHECK(crc32c(std::vector<std::uint8_t>{'1', '2', '3', '4', '5', '6', '7', '8', '9'}) == 0xe3069283);
  // RFC 3720, B.4.
  std::vector<std::uint8_t> bytes(32);
  CHECK(crc32c(bytes) == 0x8a9136aa);
  bytes.assign(32, 0xff);
  CHECK(crc32c(bytes) == 0x62a8ab43);
  std::iota(bytes.begin(), bytes.end(), std::uint8_t{0});
  CHECK(crc32c(bytes) == 0x46dd794e);
  std::reverse(bytes.begin(), bytes.end());
  CHECK(crc32c(bytes) == 0x113fdb5c);
}

TEST_CASE("CRC-32C is the same by table as bit by bit, at every length") {
  Random random;
  std::vector<std::uint8_t> bytes;
  std::uint32_t remainder = ~0U;
  while (bytes.size() < 300) {
    remainder ^= bytes.emplace_back(static_cast<std::uint8_t>(random.below(256)));
    for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0x82f63b78U);
    CHECK(crc32c(bytes) == ~remainder);
  }
}
