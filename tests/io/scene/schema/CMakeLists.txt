# docs/scene.schema.json is generated from the scene reader's keys. The target scene-schema writes it again.

# The first on the path may not be the one that the system's packages serve.
foreach(candidate python3 /usr/bin/python3)
  set(python ${candidate})
  execute_process(COMMAND ${python} -c "import jsonschema, tomllib" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    break()
  endif()
endforeach()
if(NOT status EQUAL 0)
  message(STATUS "npc: leaving out the scene schema's generator and tests: Python 3.11 with jsonschema was not found "
                 "(Debian: python3-jsonschema)")
  return()
endif()

npc_add_program(npc-scene-reader scene_reader.cpp)
target_link_libraries(npc-scene-reader PRIVATE npc_internals nlohmann_json::nlohmann_json)

set(arguments "$<TARGET_FILE:npc-scene-reader>" "${PROJECT_SOURCE_DIR}")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_target(scene-schema COMMAND ${python} -B "${here}/generate.py" ${arguments} --write VERBATIM)
add_dependencies(scene-schema npc-scene-reader)
add_test(NAME io/scene/schema/generate COMMAND ${python} -B "${here}/generate.py" ${arguments})
add_test(NAME io/scene/schema/compare COMMAND ${python} -B "${here}/compare.py" ${arguments})
