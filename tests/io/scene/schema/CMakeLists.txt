# docs/scene.schema.json is generated from the scene reader's keys. The target scene-schema writes it again.

npc_find_python(python "jsonschema, tomllib" "the scene schema's generator and tests" python3-jsonschema)
if(NOT python)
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
