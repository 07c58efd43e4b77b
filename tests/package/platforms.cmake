# The floating-point code of systems that cannot be run here is compiled, and its instructions are looked at. Compilers
# and flags that would give other bits must be refused.

function(expect_configuring outcome)
  execute_process(COMMAND "${CMAKE_COMMAND}" -DMSVC=1 -DCMAKE_CXX_COMPILER_ID=MSVC -DMSVC_VERSION=1930 ${ARGN}
                          -P "${SOURCE}/src/cmake/exact-maths.cmake" ERROR_VARIABLE said)
  if(NOT said MATCHES "${outcome}")
    message(SEND_ERROR "With ${ARGN}, expected ${outcome} but got: ${said}")
  endif()
endfunction()

expect_configuring("^$" -DCMAKE_CXX_FLAGS=/fp:fast)
expect_configuring("^$" -DCMAKE_CXX_COMPILER_ID=Clang -DMSVC_VERSION=1929)
expect_configuring("Visual Studio 2022" -DMSVC_VERSION=1929)
expect_configuring("32-bit ARM" -DCMAKE_CXX_COMPILER_ARCHITECTURE_ID=ARMV7)
expect_configuring("/arch:IA32" -DCMAKE_CXX_FLAGS=/arch:IA32)
expect_configuring("/fp:contract" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=/fp:contract)

# The file needs so little that Clang's own headers serve for every system.
foreach(header stddef stdint float)
  file(WRITE "${WORK}/c${header}" "#include <${header}.h>\n")
endforeach()
file(APPEND "${WORK}/cstddef" "namespace std { using ::size_t; enum class byte : unsigned char {}; }\n")
file(APPEND "${WORK}/cstdint" "namespace std { using ::uint16_t, ::uint32_t, ::uint64_t; }\n")

# `outcome` is looked for in the assembly, or in the errors if there are any.
function(expect_compiling outcome target)
  execute_process(COMMAND "${CLANG}" --target=${target} -std=c++20 -ffreestanding -nostdlibinc -Wall -Wconversion -Werror
                          "-I${WORK}" "-I${SOURCE}/include" "-I${SOURCE}/src" ${ARGN}
                          -S -o - "${SOURCE}/src/base/float_mode.cpp"
                  OUTPUT_VARIABLE said ERROR_VARIABLE errors RESULT_VARIABLE failed)
  if(failed)
    set(said "refused: ${errors}")
  endif()
  if(NOT said MATCHES "${outcome}" OR (failed AND NOT outcome MATCHES "^refused"))
    message(SEND_ERROR "For ${target} ${ARGN}, expected ${outcome} but got: ${said}")
  endif()
endfunction()

# Clang stands in for MSVC, without the macros that MSVC lacks. Its own headers of intrinsics ask for those.
file(WRITE "${WORK}/msvc/xmmintrin.h" [[
  extern "C" unsigned _mm_getcsr();
  extern "C" void _mm_setcsr(unsigned);
  #define _mm_prefetch(address, hint)
]])
file(WRITE "${WORK}/msvc/intrin.h" [[
  extern "C" long long _ReadStatusReg(int);
  extern "C" void _WriteStatusReg(int, long long);
]])
set(as_msvc -U__clang__ -U__x86_64__ -U__i386__ -U__SSE2__ -U__aarch64__ -U__ARM_FP "-I${WORK}/msvc")
expect_compiling("ldmxcsr" x86_64-pc-windows-msvc ${as_msvc})
expect_compiling("ldmxcsr.*fldcw" i686-pc-windows-msvc -msse2 ${as_msvc})
expect_compiling("msr.FPCR" aarch64-pc-windows-msvc ${as_msvc})
expect_compiling("msr.FPCR" arm64-apple-macos11)
expect_compiling("vmsr.fpscr" armv7a-linux-androideabi21)
expect_compiling("ldmxcsr.*fldcw" i686-linux-gnu -msse2)
expect_compiling("StandardFloatMode" wasm32-unknown-emscripten -msimd128 -D__SSE__ -D__SSE2__)
expect_compiling("refused.*not for the x87" i386-linux-gnu -march=i386)
expect_compiling("refused.*without -ffast-math" x86_64-linux-gnu -ffinite-math-only)
expect_compiling("refused.*without /fp:contract" x86_64-pc-windows-msvc -D_M_FP_CONTRACT)
