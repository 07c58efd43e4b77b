// The reader checks several numbers at once. Each must still be held to its own range, and no other field to any.
#include "snapshot/archive.hpp"
#include "support/catch.hpp"

namespace npc::snapshot {
namespace {

struct Sample {
  std::array<float, 3> directions{};
  std::uint32_t anything = 0;
  float speed = 0;
  bool first = false;
  bool second = false;
  WalkState state = WalkState::Stopped;
  float unaligned = 0;
  double wide = 0;
};

auto fields_of(Sample& s) {
  return all_of(s,
                in_a_row(within<range::direction>(s.directions), s.anything, within<range::speed>(s.speed), s.first,
                         s.second, s.state),
                within<range::radius>(s.unaligned), within<range::in_world>(s.wide));
}

template <class T>
bool is_read_with(std::size_t offset, T value) {
  std::array<std::uint8_t, Fixed<Sample>::size> bytes{};
  base::store_little_endian(&bytes.at(offset), value);
  Reader in(bytes);
  Sample sample;
  in(sample);
  if (in.failed()) return false;
  std::vector<std::uint8_t> again;
  base::ByteWriter out(again);
  Writer{out}(sample);
  return std::equal(bytes.begin(), bytes.end(), again.begin());
}

TEST_CASE("Each number in a run is read back if it is within its range, and refused if not") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  for (const std::size_t offset : {0U, 4U, 8U}) {
    for (const float good : {-2.0F, -0.0F, 2.0F}) CHECK(is_read_with(offset, good));
    for (const float bad : {-2.001F, 2.001F, nan, -nan}) CHECK_FALSE(is_read_with(offset, bad));
  }
  CHECK(is_read_with(12, UINT32_MAX));
  for (const std::size_t offset : {16U, 23U}) {
    for (const float good : {-0.0F, limits::radius}) CHECK(is_read_with(offset, good));
    for (const float bad : {-1e-3F, 2e3F, nan}) CHECK_FALSE(is_read_with(offset, bad));
  }
  for (const std::size_t offset : {20U, 21U}) {
    CHECK(is_read_with<std::uint8_t>(offset, 1));
    CHECK_FALSE(is_read_with<std::uint8_t>(offset, 2));
  }
  CHECK(is_read_with(22, static_cast<std::uint8_t>(WalkState::Blocked)));
  CHECK_FALSE(is_read_with(22, static_cast<std::uint8_t>(WalkState::Gone)));
  CHECK(is_read_with(27, -1e4));
  for (const double bad : {-2e4, 2e4, double{nan}}) CHECK_FALSE(is_read_with(27, bad));
}

}  // namespace
}  // namespace npc::snapshot
