#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// Raises `Stepped` and `Bumped` for what the crowd has reported.
void report_tile_steps(ObjectStore& store);

}  // namespace npc::objects
