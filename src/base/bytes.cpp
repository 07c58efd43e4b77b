#include "base/bytes.hpp"

#include "base/random.hpp"

namespace npc::base {
namespace {

/// One-to-one in each argument, so damage to a single word always shows.
constexpr std::uint64_t absorbed(std::uint64_t lane, std::uint64_t word) {
  const std::uint64_t product = (lane ^ word) * 0x9e3779b97f4a7c15ULL;
  return product ^ (product >> 29U);
}

}  // namespace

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

void ByteWriter::grow(std::size_t count) {
  const std::size_t used = size();
  const std::size_t needed = used + count;
  // A little at a time, since resizing clears the bytes. The capacity doubles all the same.
  constexpr std::size_t spare = 4'096;
  if (needed > buffer_.capacity()) buffer_.reserve(2 * needed);
  buffer_.resize(std::min(needed + spare, buffer_.capacity()));
  next_ = buffer_.data() + used;
  end_ = buffer_.data() + buffer_.size();
}

}  // namespace npc::base
