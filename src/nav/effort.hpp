// Long strokes packed side by side make the work of building a map grow with the square of their number, well within
// the limits on corners. So the work is counted, and a build that needs too much is given up.
#pragma once

#include <cstddef>
#include <cstdint>

namespace npc::nav {

/// A unit is about one comparison of two strokes, or a few nanoseconds.
class Effort {
 public:
  /// Crossing or flipping a triangle.
  static constexpr std::uint64_t triangle = 12;

  /// A few seconds, and then several times what ordinary maps take for each stroke.
  static constexpr std::uint64_t for_any_map = 1'000'000'000;
  static constexpr std::uint64_t for_each_stroke = 10'000;

  explicit Effort(std::size_t strokes) : allowed_(for_any_map + for_each_stroke * strokes) {}

  void spend(std::uint64_t units) { spent_ += units; }
  [[nodiscard]] bool is_used_up() const { return spent_ > allowed_; }

 private:
  std::uint64_t allowed_;
  std::uint64_t spent_ = 0;
};

}  // namespace npc::nav
