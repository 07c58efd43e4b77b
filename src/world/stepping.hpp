// The parts of a frame and of a step. A realm runs each part for all its worlds before the next.
#pragma once

#include "world/world_state.hpp"

namespace npc::world {

struct FramePlan {
  crowd::Step steps = 0;
  double host_seconds = 0;   ///< That the game had for its own moves since the steps before.
  double frame_seconds = 0;  ///< As in `FrameClock`, and so is the next.
  double blend = 1;
};

/// Counts the frame towards the world's `FrameClock`.
FramePlan plan_frame(detail::WorldState& world, double seconds);
FramePlan plan_whole_steps(const detail::WorldState& world, crowd::Step steps);
void open_frame(detail::WorldState& world, const FramePlan& plan);

/// Brings the ground up to date, and counts the step. `index` is its place in the frame.
void open_step(detail::WorldState& world, const FramePlan& plan, crowd::Step index);
/// All the rest, up to the game's callbacks.
void simulate_step(detail::WorldState& world, const World& front);
void run_custom_rules(detail::WorldState& world, const World& front);
/// Dates the events that have been raised, and keeps them for custom rules.
void close_events(behaviour::AgentStore& store);

}  // namespace npc::world
