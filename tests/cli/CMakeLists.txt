# Each script runs the real program, in a folder of its own.
function(npc_add_cli_test name script)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(MAKE_DIRECTORY "${folder}")
  add_test(NAME cli/${name} WORKING_DIRECTORY "${folder}"
           COMMAND "${CMAKE_COMMAND}" "-DNPC_SIM=$<TARGET_FILE:npc-sim>" "-DVERSION=${PROJECT_VERSION}"
                   "-DCOURTYARD=${PROJECT_SOURCE_DIR}/examples/courtyard.map" ${ARGN}
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
  set_tests_properties(cli/${name} PROPERTIES TIMEOUT 600)
endfunction()

foreach(script awkward_maps mistakes run)
  npc_add_cli_test(${script} ${script})
endforeach()

set(scenes "")
if(has_toml)
  set(scenes "${PROJECT_SOURCE_DIR}/examples/scenes")
  npc_add_cli_test(scenes scenes "-DSCENES=${scenes}")
  foreach(page scenes npc-sim)
    npc_add_cli_test(manual/${page} manual "-DSCENES=${scenes}" "-DPAGE=${PROJECT_SOURCE_DIR}/docs/${page}.md")
  endforeach()
endif()
npc_add_cli_test(saved_runs saved_runs "-DSCENES=${scenes}")

npc_add_program(npc-test-tower write_tower.cpp)
target_link_libraries(npc-test-tower PRIVATE npc::npc)
npc_add_cli_test(floors floors "-DWRITE_TOWER=$<TARGET_FILE:npc-test-tower>")

npc_add_cli_test(map map)
if(has_tiled)
  npc_add_cli_test(tiled_manual tiled_manual "-DPAGE=${PROJECT_SOURCE_DIR}/docs/tiled.md")
  if(NPC_REAL_TILED_MAPS)
    npc_add_cli_test(real_tiled_maps real_tiled_maps "-DFOLDER=${NPC_REAL_TILED_MAPS}")
  endif()
endif()

if(NPC_REAL_MAPS)
  file(GLOB maps "${NPC_REAL_MAPS}/*.map")
  if(NOT maps)
    message(FATAL_ERROR "npc: NPC_REAL_MAPS is ${NPC_REAL_MAPS}, which holds no .map files")
  endif()
  foreach(map IN LISTS maps)
    cmake_path(GET map STEM name)
    npc_add_cli_test(real_map/${name} real_map "-DMAP=${map}")
  endforeach()
endif()
