// Routes that keep to the axes, for `Movement::Axial`.
#pragma once

#include "crowd/body.hpp"

#include <span>

namespace npc::crowd {

struct Crowd;

/// Replaces a path with one of points, in which each long slanting leg has become one turn, or a few steps where walls
/// leave no room for that.
void keep_to_axes(Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const nav::Bend> bends,
                  base::Vector<nav::Bend>& axial);

}  // namespace npc::crowd
