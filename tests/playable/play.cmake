# Plays GAME from SCRIPT with no window. The script says what must happen; this also looks at the screenshot.
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
execute_process(COMMAND "${GAME}" --headless --script "${SCRIPT}" --screenshot "${WORK}/screenshot.bmp"
                RESULT_VARIABLE status ERROR_VARIABLE errors)
# A command that npc refuses prints a line there.
if(NOT status EQUAL 0 OR NOT errors STREQUAL "")
  message(FATAL_ERROR "The game ended with ${status}:\n${errors}")
endif()

# "BM", and at byte 18 a width of 960 and a height of 596, or for the village 1440 and 884.
file(READ "${WORK}/screenshot.bmp" header LIMIT 26 HEX)
if(NOT header MATCHES "^424d.*(c003000054020000|a005000074030000)$")
  message(FATAL_ERROR "The screenshot is not a bitmap of the window's size: ${header}")
endif()
file(READ "${WORK}/screenshot.bmp" rows OFFSET 800000 LIMIT 150000 HEX)
string(REGEX MATCHALL "......" colours "${rows}")
list(REMOVE_DUPLICATES colours)
list(LENGTH colours count)
if(count LESS 10)
  message(FATAL_ERROR "The middle of the screenshot has only ${count} colours")
endif()
