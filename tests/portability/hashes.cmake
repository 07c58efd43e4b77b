# Plays the golden scenes in one process, and finishes them from their snapshots in another.
file(GLOB stale *.snapshot)
file(REMOVE ${stale} none)
execute_process(COMMAND "${PROGRAM}" save OUTPUT_VARIABLE unbroken COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${PROGRAM}" resume OUTPUT_VARIABLE resumed COMMAND_ERROR_IS_FATAL ANY)
if(NOT resumed STREQUAL unbroken)
  message(FATAL_ERROR "A new process came to\n${resumed}but the unbroken run came to\n${unbroken}")
endif()

file(READ "${CMAKE_CURRENT_LIST_DIR}/hashes.txt" golden)
if(NOT unbroken STREQUAL golden)
  message(FATAL_ERROR "The scenes came to\n${unbroken}but hashes.txt has\n${golden}"
                      "If the simulation was meant to change, run: tests/portability/run update")
endif()
