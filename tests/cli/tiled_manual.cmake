# The samples on the manual's page about Tiled do what it says.
include("${CMAKE_CURRENT_LIST_DIR}/support.cmake")

file(READ "${PAGE}" page)
string(REPLACE "\r" "" page "${page}")
foreach(language xml text toml)
  if(NOT page MATCHES "```${language}\n([^`]*)```")
    message(FATAL_ERROR "${PAGE} has no ${language} sample")
  endif()
  set(${language} "${CMAKE_MATCH_1}")
endforeach()
file(WRITE yard.tmx "${xml}")

sim(0 map yard.tmx)
if(NOT "${err}${out}" STREQUAL text)
  message(FATAL_ERROR "the page shows\n${text}but npc-sim prints\n${err}${out}")
endif()

sim(0 map --collision People yard.tmx --no-usual-collision --json)
expect_json(walkable_area EQUAL 21)
string(JSON warning GET "${out}" warnings 0)
expect_match("${warning}" "\"Collision\", \"People\"")
