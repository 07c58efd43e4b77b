include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

sim(0 --version)
expect_match("${out}" "^npc-sim ${VERSION}\n$")
sim(0 --help)
expect_match("${out}" "Examples:.*npc-sim run")
sim(0 run --help)
expect_match("${out}" "--agents.*--seconds.*--seed.*--events.*--svg.*--json.*Examples:")

# The summary is one JSON object and nothing else, and the picture has everybody in it.
file(REMOVE out.svg)
sim(0 run "${COURTYARD}" --agents 24 --seconds 30 --svg out.svg --json)
expect_match("${out}${err}" "^{[^\n]*}\n$")
expect_json(agents EQUAL 24)
expect_json(steps EQUAL 1800)
expect_json(arrivals GREATER 24)
string(JSON hash GET "${out}" state_hash)
file(STRINGS out.svg bodies REGEX "class=\"agent\"")
list(LENGTH bodies count)
expect_match("${count}" "^24$")
file(READ out.svg svg)
expect_match("${svg}" "24 agents, 30 s.*class=\"trail\".*>wander<.*>patrol<.*>follow<")

# The seed decides the run. Drawing it changes nothing, and nor does a leading zero.
# The replay page has every agent and every event, and making it changes nothing.
file(REMOVE out.html)
sim(0 run "${COURTYARD}" --agents 24 --seconds 30 --html out.html --json)
expect_json(state_hash STREQUAL ${hash})
file(READ out.html page)
expect_match("${page}" "\"arrived\"")
# Each event ends with its details and what was said, and here all are arrivals.
string(REGEX MATCHALL "[0-9],[0-9]+,[0-9]+,null" arrivals "${page}")
list(LENGTH arrivals count)
expect_json(arrivals EQUAL ${count})
string(REGEX MATCHALL "\"poses\":" agents "${page}")
list(LENGTH agents count)
expect_json(agents EQUAL ${count})

sim(0 run "${COURTYARD}" --agents 024 --seconds 30 --seed 0)
expect_match("${out}" "state hash +${hash}\n")
sim(0 run "${COURTYARD}" --agents 24 --seconds 30 --seed 18446744073709551615 --json)
string(JSON other_hash GET "${out}" state_hash)
if(other_hash STREQUAL hash)
  message(FATAL_ERROR "another seed gave the same state")
endif()

sim(0 run "${COURTYARD}" --agents 0 --seconds 0.5 --json)
expect_json(agents EQUAL 0)
expect_json(steps EQUAL 30)

sim(0 run "${COURTYARD}" --agents 1 --seconds 0.5 --progress 0)
expect_match("${err}" "progress: 50%, 0.2 of 0.5 s[^\n]*\n.*progress: 100%")
sim(0 run "${COURTYARD}" --agents 1 --seconds 0.5 --progress 0 --quiet)
expect_match("${err}" "^$")
