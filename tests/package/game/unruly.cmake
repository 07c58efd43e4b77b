# Each of these changes glm's types in its own way: they are no longer trivial to copy, they travel in integer
# registers, or they have other linker names.
set(unruly_constructors CTOR_INIT)
set(unruly_swizzles INTRINSICS SWIZZLE DEFAULT_ALIGNED_GENTYPES)
set(unruly_lengths SIZE_T_LENGTH XYZW_ONLY EXPLICIT_CTOR)

# Builds unruly-<kind> with one of those sets of macros, and with the libraries and definitions of the target `game`.
function(add_unruly_game kind game)
  add_executable(unruly-${kind} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unruly.cpp")
  list(TRANSFORM unruly_${kind} PREPEND GLM_FORCE_ OUTPUT_VARIABLE macros)
  target_compile_definitions(unruly-${kind} PRIVATE ${macros} $<TARGET_PROPERTY:${game},COMPILE_DEFINITIONS>)
  get_target_property(libraries ${game} LINK_LIBRARIES)
  target_link_libraries(unruly-${kind} PRIVATE ${libraries})
  if(NOT MSVC)
    target_compile_options(unruly-${kind} PRIVATE -O0 -ffast-math)
  endif()
  # A vector then has the same layout under another name, so UBSan would take the game's callbacks for the wrong type.
  if(SIZE_T_LENGTH IN_LIST unruly_${kind} AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    target_compile_options(unruly-${kind} PRIVATE -fno-sanitize=function)
  endif()
endfunction()
