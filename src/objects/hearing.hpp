// Hearing. A noise has to find its way round the walls to each listener, which is searching like any other. So it
// reaches as many at once as the budget allows, and the rest in the following steps, nearest first.
#pragma once

#include "objects/object_store.hpp"

#include <functional>

namespace npc::objects {

/// Is given one who hears a noise, the height of the floor that it came from, and the metres that it has travelled.
using Hear = std::function<void(const SpreadingNoise& noise, Slot listener, float height, double metres)>;

/// Empties `store.new_noise` and fills it in, with all who are near enough to hear it but its source.
SpreadingNoise& prepare_noise(ObjectStore& store, const base::Location& from, float range, std::string_view name,
                              AgentId source);
/// Starts that noise off, and adds it to a list if it has not reached everybody.
void start_noise(ObjectStore& store, base::Vector<SpreadingNoise>& spreading, const Hear& hear);
/// Call once in each step.
void spread_noises(ObjectStore& store, base::Vector<SpreadingNoise>& spreading, const Hear& hear);

/// Raises `Heard` for those within earshot.
void make_noise(ObjectStore& store, const Noise& noise);
/// The same for the noises that are still spreading.
void spread_noises(ObjectStore& store);

}  // namespace npc::objects
