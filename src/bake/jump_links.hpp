// Finds where a body could drop from the edge of a floor, or jump across to another.
#pragma once

#include <npc/bake.hpp>

namespace npc::bake {

/// For a surface that has its occluders. It does nothing unless the settings ask for such links.
Result<void> add_jump_links(SurfaceDef& surface, const Settings& settings);

}  // namespace npc::bake
