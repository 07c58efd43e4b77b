cmake_minimum_required(VERSION 3.21)

# Runs npc-sim, checks its exit status, and leaves what it printed in `out` and `err`.
function(sim expected_status)
  execute_process(COMMAND "${NPC_SIM}" ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT status STREQUAL expected_status)
    message(FATAL_ERROR "npc-sim ${ARGN}: status ${status}, expected ${expected_status}\n${out}${err}")
  endif()
  # Only a slow machine would print these.
  if(NOT "--progress" IN_LIST ARGN)
    string(REGEX REPLACE "npc-sim: progress: [^\n]*\n" "" err "${err}")
  endif()
  set(out "${out}" PARENT_SCOPE)
  set(err "${err}" PARENT_SCOPE)
endfunction()

function(expect_match text pattern)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "expected to find ${pattern} in:\n${text}")
  endif()
endfunction()

# expect_json(agents EQUAL 200) looks at `out`.
function(expect_json key comparison expected)
  string(JSON value GET "${out}" ${key})
  if(NOT value ${comparison} expected)
    message(FATAL_ERROR "expected ${key} ${comparison} ${expected} in ${out}")
  endif()
endfunction()

function(write_map file)
  list(LENGTH ARGN height)
  string(LENGTH "${ARGV1}" width)
  list(JOIN ARGN "\n" rows)
  file(WRITE "${file}" "type octile\nheight ${height}\nwidth ${width}\nmap\n${rows}\n")
endfunction()
