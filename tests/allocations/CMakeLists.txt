# A program of its own, because it replaces `new`.
npc_add_program(steady-step steady_step.cpp)
target_link_libraries(steady-step PRIVATE npc_internals)
add_test(NAME allocations/steady_step COMMAND steady-step)
set_tests_properties(allocations/steady_step PROPERTIES TIMEOUT 600)
