// From the records of a glTF file to a level's triangles.
#pragma once

#include <npc/bake.hpp>

#include <tiny_gltf.h>

namespace npc::bake {

/// An error does not name the file.
Result<Level> level_of(const tinygltf::Model& model);

}  // namespace npc::bake
