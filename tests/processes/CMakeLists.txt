npc_add_program(npc-test-shard shard.cpp)
target_link_libraries(npc-test-shard PRIVATE npc::npc)
target_include_directories(npc-test-shard PRIVATE ..)
add_test(NAME processes/hand_over COMMAND "${CMAKE_COMMAND}" "-DSHARD=$<TARGET_FILE:npc-test-shard>"
                                          -P "${CMAKE_CURRENT_SOURCE_DIR}/hand_over.cmake")
