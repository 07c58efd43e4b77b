#include "base/checksum.hpp"

#include "base/random.hpp"

namespace npc::base {
namespace {

/// One-to-one in each argument, so damage to a single word always shows.
constexpr std::uint64_t absorbed(std::uint64_t lane, std::uint64_t word) {
  const std::uint64_t product = (lane ^ word) * 0x9e3779b97f4a7c15ULL;
  return product ^ (product >> 29U);
}

/// For slicing by 8 (Kounavis and Berry): `crc_tables[n][b]` is the remainder of byte `b` followed by `n` zero bytes.
constexpr auto crc_tables = [] {
  constexpr std::uint32_t reflected_polynomial = 0x82f63b78;
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) * reflected_polynomial);
      table[byte] = crc;
    }
  }
  return tables;
}();

}  // namespace

std::uint32_t crc32c(Bytes bytes) {
  std::uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    const std::uint64_t word = load_little_endian<std::uint64_t>(bytes.data()) ^ crc;
    crc = 0;
    for (std::size_t i = 0; i < 8; ++i) crc ^= crc_tables[7 - i][(word >> (8 * i)) & 0xffU];
  }
  for (const std::uint8_t byte : bytes) crc = (crc >> 8U) ^ crc_tables[0][(crc ^ byte) & 0xffU];
  return ~crc;
}

std::uint64_t checksum(Bytes bytes) {
  // Independent lanes, so that the multiplications overlap.
  std::array<std::uint64_t, 8> lanes{1, 2, 3, 4, 5, 6, 7, 8};
  constexpr std::size_t block = sizeof lanes;
  const auto absorb = [&lanes](const std::uint8_t* words) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      lanes[i] = absorbed(lanes[i], load_little_endian<std::uint64_t>(words + i * sizeof(std::uint64_t)));
    }
  };
  std::uint64_t sum = bytes.size();
  for (; bytes.size() >= block; bytes = bytes.subspan(block)) absorb(bytes.data());
  std::array<std::uint8_t, block> padded{};
  std::copy(bytes.begin(), bytes.end(), padded.begin());
  absorb(padded.data());
  for (const std::uint64_t lane : lanes) sum = scrambled(sum ^ lane);
  return sum;
}

std::uint64_t quick_checksum(Bytes bytes) {
  // Fletcher's two sums, of each of eight columns of words in each 4 KB block.
  constexpr std::size_t block = 4096;
  std::array<std::uint64_t, 8> lanes{};
  std::uint64_t sum = bytes.size();
  for (; bytes.size() >= block; bytes = bytes.subspan(block)) {
    for (std::size_t column = 0; column < lanes.size(); ++column) {
      std::uint64_t first = 0;
      std::uint64_t second = 0;
      for (std::size_t at = 8 * column; at < block; at += sizeof lanes) {
        first += load_little_endian<std::uint64_t>(&bytes[at]);
        second += first;
      }
      lanes[column] = absorbed(absorbed(lanes[column], first), second);
    }
  }
  for (const std::uint64_t lane : lanes) sum = scrambled(sum ^ lane);
  return sum ^ checksum(bytes);
}

}  // namespace npc::base
