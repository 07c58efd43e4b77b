# npc as WebAssembly. `build` configures this with Emscripten, and gives it the sources of all that npc uses.
cmake_minimum_required(VERSION 3.21...3.31)
project(npc_web LANGUAGES C CXX)

set(NPC_SOURCES "" CACHE PATH "The folder that `build` has filled")
add_compile_options(-msimd128 $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

foreach(library glm::glm fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus utf8cpp::utf8cpp)
  add_library(${library} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${library} INTERFACE "${NPC_SOURCES}/include")
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

# Compiles the files that match the patterns, under the name that npc looks for.
function(add_dependency alias name headers)
  list(TRANSFORM ARGN PREPEND "${NPC_SOURCES}/${name}/")
  file(GLOB sources ${ARGN})
  add_library(web_${name} STATIC ${sources})
  add_library(${alias} ALIAS web_${name})
  target_include_directories(web_${name} SYSTEM PUBLIC "${NPC_SOURCES}/${name}/${headers}")
  target_compile_options(web_${name} PRIVATE -w -ffp-contract=off)
endfunction()
add_dependency(pugixml::pugixml pugixml src src/pugixml.cpp)
target_compile_definitions(web_pugixml PUBLIC PUGIXML_NO_EXCEPTIONS PUGIXML_NO_XPATH)
add_dependency(ZLIB::ZLIB zlib . adler32.c crc32.c inf*.c zutil.c)
add_dependency(zstd::libzstd libzstd lib lib/common/*.c lib/decompress/*.c)
add_dependency(RecastNavigation::Recast recastnavigation Recast/Include Recast/Source/*.cpp)
add_dependency(tinyobjloader::tinyobjloader tinyobjloader . tiny_obj_loader.cc)

set(NPC_BUILD_C ON)
add_subdirectory(../../.. npc EXCLUDE_FROM_ALL)

# Indices of 32 bits become signed where a pointer has no more, which does no harm.
target_compile_options(npc PRIVATE -Wno-sign-conversion -Wno-shorten-64-to-32)

# These are half of the download, and no part of a step.
foreach(target npc_io npc_reflection)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()

target_compile_options(npc PRIVATE -msse2)

add_executable(wasm)
target_link_libraries(wasm PRIVATE npc_c_objects npc_reflection)
# The stack is as large as that of a thread, since readers of nested files recurse.
target_link_options(wasm PRIVATE --no-entry -sEXPORT_ES6 -sMODULARIZE -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH
                    -sSTACK_SIZE=1MB -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0
                    "-sEXPORTED_FUNCTIONS=_calloc,_free" "-sEXPORTED_RUNTIME_METHODS=HEAPU8,addFunction")
