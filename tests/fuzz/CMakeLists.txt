# Each NAME.cpp here is a libFuzzer target, fuzz-NAME. `tests/fuzz/run` builds and runs one.
# Other builds only list the files, for clang-tidy, and compile none of them.
option(NPC_FUZZ "Link the fuzz targets with libFuzzer" OFF)

file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  if(NPC_FUZZ)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL "${source}")
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  endif()
  npc_set_defaults(fuzz-${name})
  target_link_libraries(fuzz-${name} PRIVATE npc_internals)
endforeach()
