// What games do to the processor's arithmetic.
#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
#endif

namespace npc::test {

/// Rounds upwards and flushes denormals to zero, for as long as it lives.
class OddFloatMode {
 public:
  OddFloatMode() {
    std::fegetenv(&before_);
    set();
  }
  ~OddFloatMode() { std::fesetenv(&before_); }
  OddFloatMode(const OddFloatMode&) = delete;
  OddFloatMode(OddFloatMode&&) = delete;
  OddFloatMode& operator=(const OddFloatMode&) = delete;
  OddFloatMode& operator=(OddFloatMode&&) = delete;

  static void set() {
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#elif defined(__aarch64__)
    std::uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | 1U << 24U));
#elif defined(__ARM_FP)
    std::uint32_t mode = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
    __asm__ volatile("vmsr fpscr, %0" : : "r"(mode | 1U << 24U));
#endif
  }

  /// Whether arithmetic really does round upwards now.
  static bool is_set() {
    const volatile float one = 1;
    const volatile float sum = one + 1e-20F;
    return sum > one;
  }

 private:
  std::fenv_t before_{};
};

}  // namespace npc::test
