find_package(SDL2 2.0.18 QUIET)
if(NOT TARGET SDL2::SDL2)
  npc_leave_out("the playable examples" "SDL2 2.0.18 or later" libsdl2-dev)
  return()
endif()

add_library(npc-example-shell STATIC shell/canvas.cpp shell/font.cpp shell/script.cpp shell/shell.cpp shell/sprites.cpp
                                     shell/tiles.cpp shell/view.cpp)
npc_set_defaults(npc-example-shell)
set_target_properties(npc-example-shell PROPERTIES UNITY_BUILD ${NPC_UNITY_BUILD})
target_link_libraries(npc-example-shell PUBLIC npc::npc SDL2::SDL2)
# The examples keep their own main, and SDL need not bring in the compiler's vector headers.
target_compile_definitions(npc-example-shell PUBLIC SDL_MAIN_HANDLED SDL_DISABLE_IMMINTRIN_H)

set(games town courtyard guard trainer)
get_target_property(has_toml npc_io NPC_HAS_TOML)
if(has_toml)
  list(APPEND games village)
endif()

foreach(game IN LISTS games)
  npc_add_program(npc-${game} ${game}.cpp)
  target_link_libraries(npc-${game} PRIVATE npc-example-shell)
  if(game STREQUAL village)
    target_link_libraries(npc-village PRIVATE npc::io fmt::fmt)
    target_compile_definitions(npc-village PRIVATE NPC_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
  endif()
  if(npc_testing)
    add_test(NAME examples/${game}
             COMMAND "${CMAKE_COMMAND}" "-DGAME=$<TARGET_FILE:npc-${game}>" "-DSCRIPT=${CMAKE_CURRENT_SOURCE_DIR}/${game}.script"
                     "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${game}" -P "${PROJECT_SOURCE_DIR}/tests/playable/play.cmake")
    set_tests_properties(examples/${game} PROPERTIES TIMEOUT 300)
  endif()
endforeach()

if(npc_testing)
  add_test(NAME examples/script_mistakes
           COMMAND "${CMAKE_COMMAND}" "-DGAME=$<TARGET_FILE:npc-courtyard>" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/mistakes"
                   -P "${PROJECT_SOURCE_DIR}/tests/playable/mistakes.cmake")
endif()
