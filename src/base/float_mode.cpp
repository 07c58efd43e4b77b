#include "base/float_mode.hpp"

#include "base/hints.hpp"

#include <cfloat>

// src/cmake/exact-maths.cmake sees to these, unless a game's flags undo it or the build is not CMake's.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "npc's own sources need exact floating point: compile them without -ffast-math or /fp:fast"
#elif defined(_M_FP_CONTRACT)
#error "npc's own sources need exact floating point: compile them without /fp:contract"
#elif FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2 || (defined(_M_IX86_FP) && _M_IX86_FP < 2 && !defined(__SSE2__))
#error "npc's own sources need each result rounded to its type: on x86, compile them for SSE2 and not for the x87"
#endif
static_assert(sizeof(0.1) == sizeof(double), "compile npc's own sources without -fsingle-precision-constant");

// Emscripten defines __SSE2__ too, so these ask for the processor.
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define NPC_X86
#include <xmmintrin.h>
#elif defined(_M_ARM64) && !defined(__aarch64__)
#include <intrin.h>
#elif !defined(__aarch64__) && !defined(__ARM_FP) && !defined(__wasm__)
#include <cfenv>
#endif

namespace npc::base {
namespace {

#if defined(NPC_X86)

// npc computes with SSE. But the C library may round as the x87 is set to, as glibc's strtod does.
constexpr std::uint16_t x87_traps_off = 0x003f;
constexpr std::uint16_t x87_rounding = 0x0c00;
constexpr std::uint16_t x87_mode_bits = x87_traps_off | x87_rounding;

#if defined(__GNUC__) || defined(__clang__)
std::uint16_t x87_control() {
  std::uint16_t word = 0;
  __asm__ volatile("fnstcw %0" : "=m"(word));
  return word;
}
// A flag that is left raised would set off a trap as soon as that is turned back on.
void set_x87_control(std::uint16_t word) { __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(word) : "memory"); }
#elif defined(_M_IX86)
// clang-format off
std::uint16_t x87_control() {
  std::uint16_t control = 0;
  __asm fnstcw control
  return control;
}
void set_x87_control(std::uint16_t control) {
  __asm fnclex
  __asm fldcw control
}
// clang-format on
#else
// MSVC's 64-bit library never uses the x87.
std::uint16_t x87_control() { return x87_traps_off; }
void set_x87_control(std::uint16_t /*word*/) {}
#endif

// The mode is MXCSR, less its exception flags, with the x87's bits above it.
constexpr unsigned sse_flags = 0x3f;
constexpr unsigned x87_shift = 32;
constexpr std::uint64_t standard_mode = 0x1f80U | std::uint64_t{x87_traps_off} << x87_shift;
std::uint64_t float_mode() {
  return (_mm_getcsr() & ~sse_flags) | static_cast<std::uint64_t>(x87_control() & x87_mode_bits) << x87_shift;
}
void set_float_mode(std::uint64_t mode) {
  _mm_setcsr(static_cast<unsigned>(mode));
  set_x87_control(static_cast<std::uint16_t>((x87_control() & ~std::uint64_t{x87_mode_bits}) | mode >> x87_shift));
}

#elif defined(__aarch64__)

constexpr std::uint64_t standard_mode = 0;
std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

#elif defined(_M_ARM64)

constexpr int fpcr = 0x5a20;  // The number that <windows.h> calls ARM64_FPCR.
constexpr std::uint64_t standard_mode = 0;
std::uint64_t float_mode() { return static_cast<std::uint64_t>(_ReadStatusReg(fpcr)); }
void set_float_mode(std::uint64_t mode) { _WriteStatusReg(fpcr, static_cast<long long>(mode)); }

#elif defined(__ARM_FP)

// The rest of FPSCR is flags.
constexpr std::uint32_t fpscr_mode_bits = 0x07f79f00;
constexpr std::uint64_t standard_mode = 0;
std::uint64_t float_mode() {
  std::uint32_t status = 0;
  __asm__ volatile("vmrs %0, fpscr" : "=r"(status));
  return status & fpscr_mode_bits;
}
void set_float_mode(std::uint64_t mode) {
  __asm__ volatile("vmsr fpscr, %0" : : "r"(static_cast<std::uint32_t>(mode)) : "cc", "memory");
}

#elif defined(__wasm__)

// WebAssembly has no other mode.
constexpr std::uint64_t standard_mode = 0;
std::uint64_t float_mode() { return standard_mode; }
void set_float_mode(std::uint64_t /*mode*/) {}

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
