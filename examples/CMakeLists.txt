# The same place under every generator, for examples/run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

npc_add_program(npc-replay replay.cpp)
target_link_libraries(npc-replay PRIVATE npc::npc npc::io)

npc_add_program(npc-guard-story guard_story.cpp)
target_link_libraries(npc-guard-story PRIVATE npc::npc)

if(npc_testing)
  add_test(NAME examples/replay COMMAND npc-replay)
  add_test(NAME examples/guard_story COMMAND npc-guard-story)
endif()

if(TARGET npc::bake)
  npc_add_program(npc-heist heist.cpp)
  target_link_libraries(npc-heist PRIVATE npc::npc npc::io npc::bake)
  if(npc_testing)
    add_test(NAME examples/heist COMMAND npc-heist)
  endif()
endif()

add_subdirectory(playable)
