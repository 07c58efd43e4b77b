// Adds orders and their progress to a state hash.
#pragma once

#include "base/hasher.hpp"
#include "rules/tasks.hpp"

namespace npc::world {

void add(base::Hasher& hash, const Point& point);
/// Without the world's tag.
void add(base::Hasher& hash, const Target& target);
void add(base::Hasher& hash, const Order& order);
void add(base::Hasher& hash, const rules::Task& task, std::span<const rules::Frame> frames);

}  // namespace npc::world
