# LEVEL bakes, and a crowd gets about on it.
include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

file(REMOVE level.npcmap)
sim(0 bake "${LEVEL}" -o level.npcmap --json)
expect_match("${out}" "\"warnings\":\\[\\]")
sim(0 run level.npcmap --agents 50 --seconds 60 --json)
expect_json(agents EQUAL 50)
expect_json(arrivals GREATER 100)
expect_json(no_way LESS 5)
