# What the libraries' objects ask of the system shows whole kinds of fault.
execute_process(COMMAND "${NM}" --undefined-only --print-file-name ${OBJECTS}
                OUTPUT_VARIABLE needed COMMAND_ERROR_IS_FATAL ANY)
if(NOT needed MATCHES " U _Znw")
  message(FATAL_ERROR "nm did not even list operator new: ${needed}")
endif()

function(forbid symbol reason)
  if(needed MATCHES "[^\n]* U ${symbol}[^\n]*")
    message(SEND_ERROR "${reason}\n${CMAKE_MATCH_0}")
  endif()
endfunction()

forbid("_ZNK?St(3__1)?3pmr" "A program that names a function of std::pmr does not start before macOS 14 or iOS 17.")
forbid("__(cxa|aeabi)_atexit" "A static with a destructor is gone before a game's globals are. Use base::NoDestructor.")
