// Tiled's .world files, which say where maps lie beside each other.
#include "io/files.hpp"
#include "io/scene/level.hpp"
#include "io/tiled/element.hpp"

namespace npc::io {

std::vector<PlacedMap> read_tiled_world(const std::string& path, std::string_view bytes, Problems& problems) {
  const Origin file = Origin::of_file(path);
  std::size_t values_left = tiled::most_values;
  const std::optional<tiled::Element> root = tiled::parse_file(bytes, file, values_left, problems);
  if (!root) return {};
  const std::size_t errors = problems.errors();
  std::vector<PlacedMap> maps;
  for (const tiled::Element& element : root->children) {
    // A game's own file reader cannot list a folder.
    if (element.is("patterns")) problems.error(element.origin, "npc finds no maps by patterns; list each under maps");
    const tiled::Fields fields(element, problems);
    if (!element.is("maps") || !fields.require("fileName")) continue;
    const Vec2 position(fields.number("x"), fields.number("y"));
    maps.push_back({path_beside(path, fields.name("fileName")), position, element.origin});
  }
  if (maps.empty() && problems.errors() == errors) problems.error(file, "the world lists no maps");
  return problems.errors() == errors ? maps : std::vector<PlacedMap>();
}

}  // namespace npc::io
