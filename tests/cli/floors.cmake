include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")
execute_process(COMMAND "${WRITE_TOWER}" COMMAND_ERROR_IS_FATAL ANY)

sim(0 map tower.npcmap --json)
expect_json(walkable_area EQUAL 108)
sim(0 check tower.npcmap --strict)

# Every square metre of every floor has room for one.
sim(0 run tower.npcmap --agents 200 --seconds 0 --json)
expect_json(agents EQUAL 108)

# No way joins the floors, so a trip that ends on one began there.
sim(0 run tower.npcmap --agents 18 --seconds 30 --events - --json)
foreach(height 0 4 8)
  expect_match("${out}" "\"arrived\",\"agent\":\"#[0-9]+\",\"target\":\\[[0-9.]+,${height},[0-9.]+\\]")
endforeach()
expect_match("${out}" "\"no_way\":0,")

file(WRITE empty.npcmap "")
sim(1 run empty.npcmap)
expect_match("${err}" "empty.npcmap: error: ")
