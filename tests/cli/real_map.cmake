include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

sim(0 run "${MAP}" --agents 200 --seconds 60 --svg out.svg --json)
expect_json(agents EQUAL 200)
expect_json(steps EQUAL 3600)
expect_json(arrivals GREATER 200)
