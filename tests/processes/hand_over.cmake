# A caravan goes from one process to another and back, with files for the transport.
file(REMOVE home.save abroad.save home.party abroad.party)
foreach(turn "home;Merchant Mule left for abroad/gate" "abroad;Merchant Mule left for town/gate" "home;Home with 1 spice, and the mule is in the inn")
  list(POP_FRONT turn side)
  execute_process(COMMAND "${SHARD}" ${side} OUTPUT_VARIABLE out COMMAND_ERROR_IS_FATAL ANY)
  if(NOT out STREQUAL "${turn}\n")
    message(FATAL_ERROR "Expected \"${turn}\" from the process for ${side}, which printed: ${out}")
  endif()
endforeach()
