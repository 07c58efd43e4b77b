# Every ```cpp block of the README and the manual that has an `int main` is built, and run as a test.

# Most of a sample's time would go on this header.
file(CONFIGURE OUTPUT header.cpp CONTENT "int main() {}\n")
npc_add_program(sample-header "${CMAKE_CURRENT_BINARY_DIR}/header.cpp")
target_link_libraries(sample-header PRIVATE npc::npc)
target_precompile_headers(sample-header PRIVATE <npc/npc.hpp>)

# Leaves the number of programs in `sample_count`. The page is never treated as a list, since C++ has semicolons.
function(npc_add_samples page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  cmake_path(GET page STEM page_name)
  file(READ "${page}" rest)
  string(REPLACE "\r" "" rest "${rest}")
  set(count 0)
  while(rest MATCHES "```cpp\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} code)
    if(NOT code MATCHES "int main" OR (code MATCHES "<npc/io/" AND NOT TARGET npc::io)
       OR (code MATCHES "<npc/io/scene.hpp>" AND NOT has_toml)
       OR (code MATCHES "<npc/bake" AND NOT TARGET npc::bake))
      continue()
    endif()
    math(EXPR count "${count} + 1")
    set(name ${page_name}-${count})
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#undef NDEBUG\n@code@" @ONLY)
    npc_add_program(sample-${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
    target_link_libraries(sample-${name} PRIVATE npc::npc $<TARGET_NAME_IF_EXISTS:npc::io>
                                                 $<TARGET_NAME_IF_EXISTS:npc::bake>)
    if(code MATCHES "#include <npc/npc.hpp>")
      target_precompile_headers(sample-${name} REUSE_FROM sample-header)
    endif()
    add_test(NAME samples/${name} COMMAND sample-${name})
    # A sample may ignore a command's result, but the command must not fail.
    set_tests_properties(samples/${name} PROPERTIES TIMEOUT 120 FAIL_REGULAR_EXPRESSION "(^|\n)npc: ")
  endwhile()
  set(sample_count ${count} PARENT_SCOPE)
endfunction()

npc_add_samples("${PROJECT_SOURCE_DIR}/README.md")
if(sample_count EQUAL 0)
  message(FATAL_ERROR "npc: README.md has no ```cpp block with an int main")
endif()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
  npc_add_samples("${page}")
endforeach()
