# The C interface's tests. `run` tests the other bindings, with the two players that are built here.
enable_language(C)

# For the unit tests: EACH(AgentDef, agent_def) for every struct.
set(defaults "${PROJECT_SOURCE_DIR}/include/npc/c/defaults.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${defaults}")
file(STRINGS "${defaults}" structs REGEX "^static inline .* npc_default_")
list(TRANSFORM structs REPLACE "^static inline Npc([A-Za-z0-9]+) npc_default_([a-z0-9_]+).*" "EACH(\\1, \\2)\n")
list(JOIN structs "" structs)
file(CONFIGURE OUTPUT every_struct.inc CONTENT "${structs}")

function(npc_add_c_program target source)
  add_executable(${target} "${source}")
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
  npc_set_warnings(${target})
  target_link_libraries(${target} PRIVATE npc::c)
endfunction()

npc_add_c_program(play-c c/play.c)
npc_add_program(play-cpp cpp/play.cpp)
target_link_libraries(play-cpp PRIVATE npc::io)
add_test(NAME bindings/same-state COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare" "${CMAKE_CURRENT_BINARY_DIR}/saves"
         "cpp=$<TARGET_FILE:play-cpp>" "c=$<TARGET_FILE:play-c>")

if(NPC_BUILD_BENCHMARKS)
  npc_add_c_program(crowd-c c/crowd.c)
  npc_add_program(crowd-cpp cpp/crowd.cpp)
  target_link_libraries(crowd-cpp PRIVATE npc::npc)
endif()

npc_find_python(python "clang.cindex" "the bindings' generator and its tests" "clang python3-clang")
if(python)
  set(generator "${PROJECT_SOURCE_DIR}/src/bindings/generator")
  add_custom_target(update-bindings COMMAND ${python} -B "${generator}/update.py" VERBATIM)
  add_test(NAME bindings/up-to-date COMMAND ${python} -B "${generator}/update.py" --check)
  add_test(NAME bindings/generator COMMAND ${python} -B "${CMAKE_CURRENT_SOURCE_DIR}/generator/growth.py")
  set_tests_properties(bindings/generator PROPERTIES ENVIRONMENT "PYTHONPATH=${generator}")
endif()
