#include "base/checksum.hpp"

#include "base/inlining.hpp"
#include "base/instruction_set.hpp"
#include "base/random.hpp"

namespace npc::base {
namespace {

/// One-to-one in each argument, so damage to a single word always shows.
constexpr std::uint64_t absorbed(std::uint64_t lane, std::uint64_t word) {
  const std::uint64_t product = (lane ^ word) * 0x9e3779b97f4a7c15ULL;
  return product ^ (product >> 29U);
}

using Row = std::array<std::uint64_t, 8>;

// Fletcher's sums weaken with distance, so each block of so many bytes has its own.
constexpr std::size_t fletcher_block = 64 * sizeof(Row);

/// Absorbs his two sums of each column of a block. `Words` is one 64-bit word, or a vector of them.
template <class Words>
NPC_ALWAYS_INLINE void absorb_block(Row& lanes, const std::uint8_t* block) {
  constexpr std::size_t count = sizeof(Row) / sizeof(Words);
  std::array<Words, count> sums{};
  std::array<Words, count> sums_of_sums{};
  for (const std::uint8_t* row = block; row < block + fletcher_block; row += sizeof(Row)) {
    for (std::size_t i = 0; i < count; ++i) {
      Words words;
      std::memcpy(&words, row + i * sizeof words, sizeof words);
      if constexpr (std::is_integral_v<Words>) words = load_little_endian<Words>(row + i * sizeof words);
      sums[i] += words;
      sums_of_sums[i] += sums[i];
    }
  }
  const auto firsts = std::bit_cast<Row>(sums);
  const auto seconds = std::bit_cast<Row>(sums_of_sums);
  for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = absorbed(absorbed(lanes[i], firsts[i]), seconds[i]);
}

using Absorb = void (*)(Row&, const std::uint8_t*);

void absorb_plainly(Row& lanes, const std::uint8_t* block) { absorb_block<std::uint64_t>(lanes, block); }

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
using TwoWords [[gnu::vector_size(16)]] = std::uint64_t;
void absorb_by_twos(Row& lanes, const std::uint8_t* block) { absorb_block<TwoWords>(lanes, block); }
#else
constexpr Absorb absorb_by_twos = absorb_plainly;
#endif

#if defined(__GNUC__) && defined(NPC_HAS_AVX2)
using FourWords [[gnu::vector_size(32)]] = std::uint64_t;
[[gnu::target("avx2")]] void absorb_by_fours(Row& lanes, const std::uint8_t* block) {
  absorb_block<FourWords>(lanes, block);
}
#else
constexpr Absorb absorb_by_fours = absorb_by_twos;
#endif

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

std::uint64_t quick_checksum(Bytes bytes) {
  const InstructionSet set = chosen_instruction_set();
  Absorb absorb = absorb_by_twos;
  if (set == InstructionSet::Plain) absorb = absorb_plainly;
  if (set == InstructionSet::Avx2) absorb = absorb_by_fours;
  Row lanes{};
  std::uint64_t sum = bytes.size();
  for (; bytes.size() >= fletcher_block; bytes = bytes.subspan(fletcher_block)) absorb(lanes, bytes.data());
  for (const std::uint64_t lane : lanes) sum = scrambled(sum ^ lane);
  return sum ^ checksum(bytes);
}

}  // namespace npc::base
