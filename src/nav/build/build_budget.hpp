// Long edges packed side by side make building take quadratic time, even well within the limits on corners. So the work
// is counted, and a build that needs too much fails.
#pragma once

#include <cstddef>
#include <cstdint>

namespace npc::nav {

/// A unit is about one comparison of two constraints, or a few nanoseconds.
class BuildBudget {
 public:
  /// The cost of crossing or flipping a triangle.
  static constexpr std::uint64_t triangle = 12;

  /// The allowance: a few seconds, plus several times what ordinary maps need for each constraint.
  static constexpr std::uint64_t for_any_map = 1'000'000'000;
  static constexpr std::uint64_t for_each_constraint = 10'000;

  explicit BuildBudget(std::size_t constraints) : allowed_(for_any_map + for_each_constraint * constraints) {}

  void spend(std::uint64_t units) { spent_ += units; }
  [[nodiscard]] bool is_used_up() const { return spent_ > allowed_; }

 private:
  std::uint64_t allowed_;
  std::uint64_t spent_ = 0;
};

}  // namespace npc::nav
