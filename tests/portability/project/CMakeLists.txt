# The core and the golden scenes alone, for any compiler and target. `tests/portability/run` configures it.
cmake_minimum_required(VERSION 3.21...3.31)
project(npc_portability LANGUAGES CXX)

# The host's glm and fmt serve every target as headers. They get a folder of their own, without the host's C library.
foreach(header glm/glm.hpp fmt/format.h)
  cmake_path(GET header PARENT_PATH library)
  find_path(${library}_folder ${header} PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(COPY "${${library}_folder}/${library}" DESTINATION headers)
  add_library(${library}::${library} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${library}::${library} INTERFACE "${PROJECT_BINARY_DIR}/headers")
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

set(NPC_BUILD_IO OFF)
set(NPC_WARNINGS_AS_ERRORS ON)
add_subdirectory(../../.. npc)

find_package(Threads REQUIRED)
add_executable(golden-scenes ../golden_scenes.cpp)
target_include_directories(golden-scenes PRIVATE ../.. ../../../src)
target_link_libraries(golden-scenes PRIVATE npc::npc fmt::fmt Threads::Threads)
# It is the library that is on trial. The scenes' own few sums must be the same everywhere, and need not be quick.
target_compile_options(golden-scenes PRIVATE -O0 -ffp-contract=off)
