// A scene's doors, items, zones, links and obstacles.
#pragma once

#include "io/scene/reader.hpp"
#include "io/scene/stage.hpp"

#include <vector>

namespace npc::io {

void read_door(Reader& reader, Stage& stage, const Node& node);
void read_item(Reader& reader, Stage& stage, const Node& node);
void read_link(Reader& reader, Stage& stage, const Node& node);
void read_obstacle(Reader& reader, Stage& stage, const Node& node);
/// All at once, so that one may teleport to another.
void read_zones(Reader& reader, Stage& stage, const std::vector<const Node*>& nodes);

/// Reports a name that another of its sort has, and then has the thing go without it.
Directory::Naming naming_for(Reader& reader, const Named& thing, std::string_view name, const Node& node);

}  // namespace npc::io
