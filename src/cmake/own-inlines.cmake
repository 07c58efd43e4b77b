# Run on a static ELF library once it is built: cmake -DLIBRARY=... -DNM=... -DOBJCOPY=... -P own-inlines.cmake
#
# A linker keeps one copy of each inline function and template, and takes the game's if it has one. That copy may have
# been compiled with -ffast-math, or with glm macros that change how it is called. So the library's copies get names of
# their own, which debuggers show as "[clone .npc]". Variables keep their names, and so are still shared.

execute_process(COMMAND "${NM}" --defined-only --no-sort "${LIBRARY}" OUTPUT_FILE "${LIBRARY}.symbols" ERROR_QUIET)
# W is a weak function, and n the name of a group of them, such as a constructor's variants.
file(STRINGS "${LIBRARY}.symbols" names REGEX " [Wn] _Z")
# No game has npc's private functions, and the tests link to some of them.
list(FILTER names EXCLUDE REGEX "3npc(4base|6schema|3nav|5crowd|7objects|9behaviour|5world|8snapshot)|\\.npc$")
list(TRANSFORM names REPLACE "^[0-9a-f-]* . (.+)" "\\1 \\1.npc\n")
list(REMOVE_DUPLICATES names)
list(JOIN names "" lines)
file(WRITE "${LIBRARY}.symbols" "${lines}")

execute_process(COMMAND "${OBJCOPY}" "--redefine-syms=${LIBRARY}.symbols" "${LIBRARY}" "${LIBRARY}.renamed"
                RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  # As with link-time optimisation, whose objects hold no machine code yet.
  message(STATUS "npc: ${OBJCOPY} cannot rewrite ${LIBRARY}, so it shares inline functions with the game")
else()
  file(RENAME "${LIBRARY}.renamed" "${LIBRARY}")
endif()
file(REMOVE "${LIBRARY}.symbols" "${LIBRARY}.renamed")
