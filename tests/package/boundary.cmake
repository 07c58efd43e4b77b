# No exported function may take a glm type or return one bare, since a game's GLM_FORCE_* change how that is done.
file(GLOB_RECURSE headers "${SOURCE}/include/*.hpp")
foreach(header IN LISTS headers)
  file(READ "${header}" text)
  string(REGEX REPLACE "//[^\n]*|{}" "" text "${text}")
  if(text MATCHES "[A-Za-z_]+\\([^;{}]*(Vec[23]|Polygon|glm::)[^;{}]*\\)[ a-z]*;|Vec[23] [a-z_]+\\(")
    message(SEND_ERROR "${header} passes a glm type. Take a Point, and return a Result: ${CMAKE_MATCH_0}")
  endif()
endforeach()
