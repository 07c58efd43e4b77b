npc_add_program(npc-town town.cpp)
target_link_libraries(npc-town PRIVATE npc::npc npc::io)
# The same place under every generator, for examples/run.
set_target_properties(npc-town PROPERTIES RUNTIME_OUTPUT_DIRECTORY_RELEASE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

npc_add_program(npc-guard guard.cpp)
target_link_libraries(npc-guard PRIVATE npc::npc)

if(npc_testing)
  add_test(NAME examples/town COMMAND npc-town)
  add_test(NAME examples/guard COMMAND npc-guard)
endif()
