# Sets npc_exact_maths to the flags that give the same bits everywhere, or stops where no flags can.
# src/base/float_mode.cpp checks the outcome.

if(MSVC)
  set(npc_exact_maths /fp:precise)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(APPEND npc_exact_maths /clang:-ffp-contract=off)
  elseif(MSVC_VERSION LESS 1930)
    message(FATAL_ERROR "npc needs Visual Studio 2022 or later. Earlier compilers fuse multiplying with adding even "
                        "under /fp:precise, so a world would not repeat on other machines.")
  elseif(CMAKE_CXX_COMPILER_ARCHITECTURE_ID MATCHES "^ARMV")
    message(FATAL_ERROR "npc cannot set the floating-point mode with MSVC on 32-bit ARM. Build for ARM64.")
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  get_directory_property(inherited_options COMPILE_OPTIONS)
  if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}} ${inherited_options}" MATCHES "[-/](fp:contract|arch:IA32)")
    message(FATAL_ERROR "npc cannot undo ${CMAKE_MATCH_0}, with which a world would not repeat on other machines. "
                        "Give it to your own targets alone, with target_compile_options.")
  endif()
  return()
endif()

# The order matters, since -fno-fast-math turns errno and traps back on, and the avoidance loop only vectorises without
# them.
set(npc_exact_maths -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)

# The x87, which 32-bit x86 uses by default, keeps extra bits. Apple's builds never use it, and may be for several
# processors at once.
if(NOT APPLE)
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles([[
    #if !defined(__i386__) && !defined(__x86_64__)
    #error
    #endif
    int main() {}]] NPC_IS_X86)
  cmake_pop_check_state()
  if(NPC_IS_X86)
    list(APPEND npc_exact_maths -msse2 -mfpmath=sse)
  endif()
endif()
