# Joins the replay page's HTML, CSS and JavaScript into one text, and compiles that into npc::io.
function(npc_embed_page target folder)
  file(READ "${folder}/page.html" page)
  set(sources "${folder}/page.html")
  # A line that holds only /* include FILE */ stands for that file.
  string(REGEX MATCHALL "/\\* include [a-z_.]+ \\*/" marks "${page}")
  foreach(mark IN LISTS marks)
    string(REGEX REPLACE "/\\* include (.+) \\*/" "${folder}/\\1" source "${mark}")
    file(READ "${source}" text)
    string(REPLACE "${mark}" "${text}" page "${page}")
    list(APPEND sources "${source}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

  # As characters, because MSVC limits the length of a string literal.
  string(HEX "${page}" bytes)
  string(REPEAT "." 48 line)
  string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp")
  file(CONFIGURE OUTPUT "${generated}" @ONLY CONTENT [[
#include <string_view>
namespace npc::io {
std::string_view page_template() {
  static const char text[] = {
@bytes@
  };
  return {text, sizeof text};
}
}  // namespace npc::io
]])
  target_sources(${target} PRIVATE "${generated}")
endfunction()

npc_embed_page(npc_io "${PROJECT_SOURCE_DIR}/src/io/replay/page")
