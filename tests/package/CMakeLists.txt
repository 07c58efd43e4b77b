include(headers.cmake)
include(samples.cmake)

# .ci/run builds game/ as an outside project. Here it is built in the tree, so that it is checked like the rest.
if(TARGET npc::io)
  npc_add_program(package-game game/game.cpp)
  target_link_libraries(package-game PRIVATE npc::npc npc::io)
  target_compile_definitions(package-game PRIVATE GAME_DRAWS)
  if(TARGET npc::bake)
    target_link_libraries(package-game PRIVATE npc::bake)
    target_compile_definitions(package-game PRIVATE GAME_BAKES)
  endif()
  add_test(NAME package/game COMMAND package-game)
endif()
