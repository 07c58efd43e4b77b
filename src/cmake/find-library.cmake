# Finds the libraries that not every system gives a CMake package. It is installed with npc's own package.

# Makes the target npc_found::<library>, if both the library and its header are there.
function(npc_find_library library header)
  if(TARGET npc_found::${library})
    return()
  endif()
  find_path(NPC_${library}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN})
  find_library(NPC_${library}_LIBRARY ${library})
  mark_as_advanced(NPC_${library}_INCLUDE_DIR NPC_${library}_LIBRARY)
  if(NPC_${library}_INCLUDE_DIR AND NPC_${library}_LIBRARY)
    add_library(npc_found::${library} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(npc_found::${library} PROPERTIES
      IMPORTED_LOCATION "${NPC_${library}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${NPC_${library}_INCLUDE_DIR}")
  endif()
endfunction()
