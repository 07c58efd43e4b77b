#include "base/float_mode.hpp"

#include "base/hints.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace npc::base {
namespace {

#if defined(__SSE2__) || defined(_M_X64)

constexpr std::uint64_t standard_mode = 0x1f80;
// The low bits of MXCSR are exception flags, not modes.
std::uint64_t float_mode() { return _mm_getcsr() & ~0x3fU; }
void set_float_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }

#elif defined(__aarch64__)

constexpr std::uint64_t standard_mode = 0;
std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

#else

// Standard C++ knows only of rounding.
constexpr std::uint64_t standard_mode = FE_TONEAREST;
std::uint64_t float_mode() { return static_cast<std::uint64_t>(std::fegetround()); }
void set_float_mode(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }

#endif

}  // namespace

// If these were inlined, the compiler could move them past the arithmetic that they guard.
NPC_NEVER_INLINE StandardFloatMode::StandardFloatMode() : before_(float_mode()) {
  if (before_ != standard_mode) set_float_mode(standard_mode);
}

NPC_NEVER_INLINE StandardFloatMode::~StandardFloatMode() {
  if (float_mode() != before_) set_float_mode(before_);
}

NPC_NEVER_INLINE bool is_float_mode_standard() { return float_mode() == standard_mode; }

}  // namespace npc::base
