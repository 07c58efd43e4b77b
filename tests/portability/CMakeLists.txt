# Every build checks the golden hashes. `run` does so for other compilers and systems too.
find_package(Threads REQUIRED)
npc_add_program(golden-scenes golden_scenes.cpp)
target_link_libraries(golden-scenes PRIVATE npc_internals Threads::Threads)
if(NOT MSVC)
  target_compile_options(golden-scenes PRIVATE -O0)
endif()

add_test(NAME portability/hashes COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:golden-scenes>" -P
                                         "${CMAKE_CURRENT_SOURCE_DIR}/hashes.cmake")
set_tests_properties(portability/hashes PROPERTIES TIMEOUT 600)
