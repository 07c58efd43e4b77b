npc_add_program(npc-test-pages pages.cpp)
target_link_libraries(npc-test-pages PRIVATE npc::io)
target_include_directories(npc-test-pages PRIVATE ..)

# The replay page in a real browser. NPC_REQUIRE_ALL does not insist on one, since it is a large thing to install.
find_program(NPC_CHROMIUM NAMES chromium-headless-shell chromium chromium-browser google-chrome
             DOC "The browser for the replay page's tests")
find_program(NPC_NODE node DOC "Node.js 18 or later, which drives that browser")
find_path(NPC_NODE_MODULES playwright-core/package.json PATHS "${PROJECT_BINARY_DIR}/node/node_modules" NO_DEFAULT_PATH
          DOC "Where the packages of tests/page/package.json are installed")
if(NOT NPC_CHROMIUM OR NOT NPC_NODE OR NOT NPC_NODE_MODULES)
  message(STATUS "npc: the replay page's browser tests need Chromium, Node.js and Playwright, which tests/run installs")
  set_target_properties(npc-test-pages PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

foreach(page story works floors market empty realm crowd)
  add_test(NAME page/write/${page} COMMAND npc-test-pages ${page} ${page}.html)
  set_tests_properties(page/write/${page} PROPERTIES TIMEOUT 600 FIXTURES_SETUP ${page}.html)
endforeach()

# npc_add_browser_test(SCRIPT PAGE...)
function(npc_add_browser_test script)
  add_test(NAME page/${script} COMMAND "${NPC_NODE}" --test-reporter=spec "${CMAKE_CURRENT_SOURCE_DIR}/${script}.js"
                                       "${NPC_CHROMIUM}")
  set_tests_properties(page/${script} PROPERTIES TIMEOUT 600 FIXTURES_REQUIRED "${ARGN}"
                                                 ENVIRONMENT "NODE_PATH=${NPC_NODE_MODULES}")
endfunction()

npc_add_browser_test(story story.html floors.html empty.html)
npc_add_browser_test(ground story.html works.html floors.html market.html realm.html)
npc_add_browser_test(lists story.html market.html)
npc_add_browser_test(phone story.html floors.html market.html)
npc_add_browser_test(keyboard story.html floors.html market.html)
npc_add_browser_test(crowd crowd.html)
