npc_add_library(npc npc BUILDING NPC_BUILDING_CORE FOLDERS base nav crowd objects rules world)
target_link_libraries(npc PUBLIC glm::glm PRIVATE fmt::fmt)

if(NPC_INSTALL)
  include(cmake/install.cmake)
endif()
