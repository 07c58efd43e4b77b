include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

# Asks for more agents than fit, so that every floor tile gets one.
function(expect_filled floor_tiles)
  write_map(awkward.map ${ARGN})
  sim(0 run awkward.map --agents 200 --seconds 20 --svg awkward.svg --json)
  expect_json(agents EQUAL ${floor_tiles})
  expect_json(steps EQUAL 1200)
  expect_match("${err}" "^npc-sim: warning: awkward.map has room for ${floor_tiles} of the 200 agents[^\n]*\n$")
endfunction()

expect_filled(1 .)
expect_filled(12 ............)
expect_filled(9 ... ... ...)
expect_filled(8 .@.@
                @.@.
                .W.W
                W.W.)
expect_filled(17 .....
                 @@@@.
                 .....
                 .@@@@
                 .....)
