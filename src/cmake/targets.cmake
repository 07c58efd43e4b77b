# What npc's targets have in common. Every flag is private: none reaches the game.

include("${CMAKE_CURRENT_LIST_DIR}/exact-maths.cmake")

# A game may define these for its whole build. They change only which code compiles and what names such as glm::ivec2
# mean, so npc's sources do without. Those that change how a type is passed are best left as the game has them.
set(npc_plain_glm EXPLICIT_CTOR ALIGNED DEFAULT_ALIGNED_GENTYPES SINGLE_ONLY)
foreach(type INT UINT FLOAT DOUBLE)
  list(APPEND npc_plain_glm PRECISION_LOWP_${type} PRECISION_MEDIUMP_${type})
endforeach()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND npc_plain_glm INLINE)  # GCC stops where it cannot inline what this asks it to.
endif()
list(TRANSFORM npc_plain_glm PREPEND -UGLM_FORCE_)

function(npc_leave_out part dependency debian_package)
  set(cause "${dependency} was not found (Debian and Ubuntu: ${debian_package})")
  if(NPC_REQUIRE_ALL)
    message(FATAL_ERROR "npc: cannot build ${part}: ${cause}")
  endif()
  message(STATUS "npc: leaving out ${part}: ${cause}")
endfunction()

function(npc_set_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${NPC_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                                             $<$<BOOL:${NPC_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

function(npc_set_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  npc_set_warnings(${target})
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

# Keeps the linker from giving a library the game's copies of inline functions, which were compiled with other flags.
function(npc_keep_own_inlines target)
  # For Apple's systems, where neither of the means below exists.
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_definitions(${target} PRIVATE GLM_FORCE_INLINE)
  endif()
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    return()
  elseif(BUILD_SHARED_LIBS)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  elseif(CMAKE_NM AND CMAKE_OBJCOPY)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=$<TARGET_FILE:${target}>" "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/own-inlines.cmake")
  endif()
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
    set_property(SOURCE ${files} PROPERTY COMPILE_OPTIONS ${level} ${npc_exact_maths} ${npc_plain_glm})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND folder MATCHES "^(base|crowd|snapshot)$")
      # GCC's own pairing of numbers makes the crowd's step, the checksum and snapshots about a tenth slower.
      set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND folder STREQUAL "base")
      # It would guess the type of a game's memory resource, and so make every world link with std::pmr.
      set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS -fno-devirtualize-speculatively)
    endif()
    list(APPEND sources ${files})
  endforeach()
  add_library(${target} ${sources})
  add_library(npc::${name} ALIAS ${target})
  npc_set_defaults(${target})
  npc_keep_own_inlines(${target})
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
