# A script that does not come true must fail, or the examples' tests would prove nothing.
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")

function(play script wanted_status wanted_error)
  file(WRITE "${WORK}/test.script" "${script}")
  execute_process(COMMAND "${GAME}" --headless --script test.script ${ARGN} WORKING_DIRECTORY "${WORK}"
                  RESULT_VARIABLE status ERROR_VARIABLE errors OUTPUT_QUIET)
  if(NOT status EQUAL wanted_status OR NOT errors MATCHES "${wanted_error}")
    message(SEND_ERROR "\"${script}\" ended with ${status}: ${errors}")
  endif()
endfunction()

string(ASCII 239 187 191 byte_order_mark)
play("${byte_order_mark}wait 0.1\r\n\texpect sits down 2 m  # at first\r\n" 0 "^$")
play("wait 0.1\nexpect The dog flies\n" 1 "test.script:2: this did not come about")
play("roam 7 2\n" 1 "test.script:1: this did not come about")  # The player stands still.
play("press Escape\nwait 1\n" 1 "test.script:2: the game ended before this")
play("walk 3\n" 1 "test.script:1: expected walk X Y")
play("" 1 "it is empty")
play("wait 0.1\n" 1 "Cannot save the screenshot" --screenshot no/such/folder.bmp)
play("wait 0.1\n" 2 "Usage" --fly)
