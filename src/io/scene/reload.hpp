#pragma once

#include "io/scene/problems.hpp"
#include "io/scene/stage.hpp"

namespace npc::io {

/// Gives `running` the orders, reactions, routes and places of `fresh`, which was staged without error and is used up.
/// Agents, doors and items are matched by name. After an error, `running` is as it was.
void take_orders(Stage& running, Stage& fresh, Problems& problems);

}  // namespace npc::io
