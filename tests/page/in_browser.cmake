# Writes the page NAME, puts the test scripts into it, and has a headless browser print what they found.
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
execute_process(COMMAND "${PAGES}" ${NAME} "${WORK}/page.html" COMMAND_ERROR_IS_FATAL ANY)

file(READ "${WORK}/page.html" page)
file(READ "${CMAKE_CURRENT_LIST_DIR}/user.js" user)
file(READ "${CMAKE_CURRENT_LIST_DIR}/checks.js" checks)
string(REPLACE "</head>" "<script>${user}${checks}runChecks(CHECKS.${NAME});</script></head>" page "${page}")
file(WRITE "${WORK}/driven.html" "${page}")

set(flags --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
          --disable-component-update --disable-sync --window-size=1280,800 "--user-data-dir=${WORK}/profile")
execute_process(COMMAND id -u OUTPUT_VARIABLE user_id OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(user_id STREQUAL "0")
  list(APPEND flags --no-sandbox)  # Chromium will not start as root with its sandbox.
endif()
execute_process(COMMAND "${CHROMIUM}" ${flags} --dump-dom driven.html WORKING_DIRECTORY "${WORK}"
                OUTPUT_VARIABLE dom ERROR_VARIABLE log TIMEOUT 500)
file(REMOVE_RECURSE "${WORK}/profile")

if(NOT dom MATCHES "<pre id=\"verdict\">([^<]*)</pre>")
  message(FATAL_ERROR "The checks did not finish. The browser said:\n${log}")
endif()
set(verdict "${CMAKE_MATCH_1}")
message("${verdict}")
if(verdict MATCHES "FAILED" OR NOT verdict MATCHES "passed")
  message(FATAL_ERROR "Open ${WORK}/page.html to see the page")
endif()
