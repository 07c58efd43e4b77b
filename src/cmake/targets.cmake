# What npc's targets have in common. Every flag is private: none reaches the game.

# The same bits everywhere need unfused, unapproximated maths. The order matters, since -fno-fast-math turns errno and
# traps back on, and the avoidance loop only vectorises without them.
if(MSVC)
  set(npc_exact_maths /fp:precise)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(APPEND npc_exact_maths /clang:-ffp-contract=off)
  endif()
else()
  set(npc_exact_maths -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()

function(npc_leave_out part dependency debian_package)
  set(cause "${dependency} was not found (Debian and Ubuntu: ${debian_package})")
  if(NPC_REQUIRE_ALL)
    message(FATAL_ERROR "npc: cannot build ${part}: ${cause}")
  endif()
  message(STATUS "npc: leaving out ${part}: ${cause}")
endfunction()

function(npc_set_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${NPC_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                                             $<$<BOOL:${NPC_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

function(npc_add_program target)
  add_executable(${target} ${ARGN})
  npc_set_defaults(${target})
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE folder)
  if(NPC_UNOPTIMISED AND folder MATCHES "${NPC_UNOPTIMISED}")
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# Leaves in `result` the files that follow `name`, or with NPC_UNITY_BUILD, one file that includes them all.
# CMake's own unity builds leave out sources that have options of their own.
function(npc_join_sources result name)
  set(files ${ARGN})
  if(NPC_UNITY_BUILD)
    list(TRANSFORM files REPLACE "(.+)" "#include \"\\1\"\n")
    list(JOIN files "" includes)
    set(files "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
    file(CONFIGURE OUTPUT "${files}" CONTENT "${includes}" @ONLY)
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Adds the library npc::<name> from every .cpp file in FOLDERS. BUILDING is its define in export.hpp.
function(npc_add_library target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" BUILDING FOLDERS)
  set(sources "")
  foreach(folder IN LISTS arg_FOLDERS)
    set(glob GLOB_RECURSE)
    if(folder STREQUAL "io")
      set(glob GLOB)  # Its subfolders are listed separately, since some are optional.
    endif()
    file(${glob} files CONFIGURE_DEPENDS "${folder}/*.cpp")
    npc_join_sources(files ${folder} ${files})
    set(level "")
    if(NPC_UNOPTIMISED AND "src/${folder}" MATCHES "${NPC_UNOPTIMISED}")
      set(level -O0)
    endif()
    # A source's own options come last on the command line, after any that the game has set.
    set_property(SOURCE ${files} PROPERTY COMPILE_OPTIONS ${level} ${npc_exact_maths})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND folder MATCHES "^(base|crowd|snapshot)$")
      # GCC's own pairing of numbers makes the crowd's step, the checksum and snapshots about a tenth slower.
      set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
    endif()
    list(APPEND sources ${files})
  endforeach()
  add_library(${target} ${sources})
  add_library(npc::${name} ALIAS ${target})
  npc_set_defaults(${target})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                       PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_compile_definitions(${target} PRIVATE ${arg_BUILDING})
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PUBLIC NPC_SHARED)
  endif()
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  # Engines often load a game's code as a shared library, with ours inside it.
  if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()
