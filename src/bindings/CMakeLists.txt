# The C interface, and the bindings that are compiled. docs/architecture.md says how they fit together.

# The tables from which the C interface and the Godot add-on call the C++ API.
add_library(npc_reflection OBJECT reflection/generated.cpp reflection/handles.cpp)
target_link_libraries(npc_reflection PUBLIC npc::io fmt::fmt)
target_include_directories(npc_reflection PUBLIC "${PROJECT_SOURCE_DIR}/src")
if(TARGET npc::bake)
  target_link_libraries(npc_reflection PUBLIC npc::bake)
  target_compile_definitions(npc_reflection PRIVATE NPC_HAS_BAKE)
endif()
if(NOT MSVC)
  # Every compiler allows offsetof for a struct with no virtual bases.
  target_compile_options(npc_reflection PRIVATE -Wno-invalid-offsetof)
endif()

function(npc_set_binding_defaults target)
  npc_set_defaults(${target})
  target_compile_options(${target} PRIVATE ${npc_exact_maths} ${npc_plain_glm})
  if(NPC_UNOPTIMISED AND "src/bindings" MATCHES "${NPC_UNOPTIMISED}")
    target_compile_options(${target} PRIVATE -O0)
  endif()
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Keeps the C++ inside a shared library from meeting a copy of it in the game.
function(npc_export_only target pattern)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.exports")
    file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${pattern}; local: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  endif()
endfunction()

npc_set_binding_defaults(npc_reflection)

file(GLOB sources CONFIGURE_DEPENDS c/*.cpp)
npc_join_sources(sources c ${sources})
add_library(npc_c_objects OBJECT ${sources})
target_link_libraries(npc_c_objects PUBLIC npc_reflection)
target_compile_definitions(npc_c_objects PRIVATE NPC_BUILDING_C)
npc_set_binding_defaults(npc_c_objects)

# web/CMakeLists.txt links those objects itself.
if(EMSCRIPTEN)
  return()
endif()

find_package(Threads REQUIRED)
add_library(npc_c SHARED)
add_library(npc::c ALIAS npc_c)
target_link_libraries(npc_c PRIVATE npc_c_objects npc_reflection Threads::Threads)
target_include_directories(npc_c INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
# Its number never changes, since every release runs the programs that were built for earlier ones.
set_target_properties(npc_c PROPERTIES EXPORT_NAME c SOVERSION 1)
npc_export_only(npc_c "npc_*")

if(NPC_BUILD_GODOT)
  add_subdirectory(godot)
endif()
