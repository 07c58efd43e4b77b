# The add-on, in addons/npc under this build folder. `build` makes a zip file of it.
find_program(NPC_GODOT NAMES godot godot4)
find_package(Python3 3.10 REQUIRED)
if(NOT NPC_GODOT OR NOT TARGET npc::bake)
  message(FATAL_ERROR "npc: the Godot add-on needs npc::bake, and Godot 4.5 or later on the PATH or in NPC_GODOT")
endif()

# Godot writes out its own C interface, which is all that the add-on uses of it.
if(NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h")
  execute_process(COMMAND "${NPC_GODOT}" --headless --dump-gdextension-interface OUTPUT_QUIET
                  WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
endif()

set(addon "${CMAKE_CURRENT_BINARY_DIR}/addons/npc")
add_library(npc_godot MODULE extension.cpp from_godot.cpp to_godot.cpp variant.cpp)
npc_set_binding_defaults(npc_godot)
npc_export_only(npc_godot npc_godot_start)
target_link_libraries(npc_godot PRIVATE npc_reflection)
target_include_directories(npc_godot SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(npc_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${addon}/bin>" PREFIX "")

add_custom_target(godot-addon VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/addon" "${addon}"
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/LICENSE" "${addon}"
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/../generator/fill_package.py" godot "${addon}")
add_dependencies(godot-addon npc_godot)
