# The replay page in a real browser. NPC_REQUIRE_ALL does not insist on one, since it is a large thing to install.
find_program(NPC_CHROMIUM NAMES chromium chromium-browser google-chrome DOC "The browser for the replay page's tests")
if(NOT NPC_CHROMIUM)
  message(STATUS "npc: leaving out the replay page's browser tests: Chromium was not found (Debian: chromium)")
  return()
endif()

npc_add_program(npc-test-pages pages.cpp)
target_link_libraries(npc-test-pages PRIVATE npc::io)
target_include_directories(npc-test-pages PRIVATE ..)

foreach(name story works floors empty crowd)
  add_test(NAME page/${name}
           COMMAND "${CMAKE_COMMAND}" -DNAME=${name} "-DPAGES=$<TARGET_FILE:npc-test-pages>" "-DCHROMIUM=${NPC_CHROMIUM}"
                   "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name}" -P "${CMAKE_CURRENT_SOURCE_DIR}/in_browser.cmake")
  set_tests_properties(page/${name} PROPERTIES TIMEOUT 600)
endforeach()
