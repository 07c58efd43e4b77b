include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

# Between them, the example scenes raise these with no input.
set(raised "")
foreach(name village guard)
  set(scene "${SCENES}/${name}.toml")
  sim(0 check "${scene}" --strict)
  expect_match("${out}${err}" "^[^\n]*${name}.toml: ok\n$")
  sim(0 run "${scene}" --seconds 780 --events -)
  expect_match("${out}" "^{\"step\":[0-9]+,\"event\":\"[a-z_]+\",(\"map\":\"[a-z]+\",)?\"agent\":.*}\n$")
  expect_match("${err}" "^agents .*steps +46800\n")
  string(APPEND raised "${out}")
endforeach()
foreach(event changed_map arrived door_opened zone_entered item_taken item_dropped traded talk_started seen attacked lost)
  expect_match("${raised}" "\"event\":\"${event}\"")
endforeach()

# A file gets the same lines as stdout, and with --json the summary counts them.
set(lines "${out}")
sim(0 run "${scene}" --seconds 780 --events events.jsonl --json)
file(READ events.jsonl written)
if(NOT written STREQUAL lines)
  message(FATAL_ERROR "events.jsonl differs from what --events - printed")
endif()
string(REGEX MATCHALL "\"event\":\"seen\",\"agent\":\"Robot\",\"target\":\"Thief\"" sightings "${written}")
list(LENGTH sightings count)
expect_json("events;seen" EQUAL ${count})
expect_json(agents EQUAL 2)

# Names and lines stay text, and added agents are numbered.
file(WRITE "odd name é.toml" [=[
[[agents]]
name = "</script>\"\\"
position = [0, 0]
order = { do = "say", text = "a\nb" }
]=])
sim(0 run "odd name é.toml" --seconds 0.1 --events -)
string(JSON agent GET "${out}" agent)
string(JSON text GET "${out}" text)
expect_match("${agent}|${text}" "^</script>\"\\\\\\|a\nb$")
sim(0 run "odd name é.toml" --seconds 30 --agents 3 --events - --json)
expect_match("${out}" "\"agent\":\"#1\".*\n{\"agents\":4,[^\n]*}\n$")

# check lists every mistake, and only warns of a waypoint that is walled in.
file(WRITE sealed.toml [=[
map.ascii = "..#."
[[agents]]
position = [0.5, 0.5]
order = { do = "patrol", waypoints = [[1.5, 0.5], [3.5, 0.5]] }
]=])
sim(0 check sealed.toml)
expect_match("${err}" "^sealed.toml:4:51: warning: \\(3.5, 0.5\\) is unreachable[^\n]*\n$")
expect_match("${out}" "^sealed.toml: 0 errors, 1 warning\n$")
sim(1 check sealed.toml --strict)

sim(0 map sealed.toml --json)
expect_json(walkable_area EQUAL 3)
sim(1 map "odd name é.toml")
expect_match("${err}" "the scene has no map")

file(WRITE wrong.toml "sead = 1\n[[agents]]\nposition = \"nowhere\"\n")
set(mistakes "wrong.toml:1:1: error: [^\n]*\"seed\"[^\n]*\nwrong.toml:3:12: error: ")
sim(1 check wrong.toml missing.toml sealed.toml)
expect_match("${err}" "^${mistakes}.*missing.toml: error: cannot read.*unreachable")
sim(1 run wrong.toml --events never.jsonl)
expect_match("${err}" "^npc-sim: wrong.toml does not load:\n${mistakes}")
if(EXISTS never.jsonl)
  message(FATAL_ERROR "a scene that did not load left a file behind")
endif()
sim(1 check wrong.toml --json)
expect_json(errors EQUAL 2)
expect_json("problems;1;column" EQUAL 12)
