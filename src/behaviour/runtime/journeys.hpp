// Orders across the maps of a realm. No order knows of them. One that has to be carried out on another map waits inside
// a journey, which takes its place on the stack until the agent is there. So the containers round it go on deciding.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

// destinations.cpp

struct Destination {
  std::string map;
  Target target{};  ///< On that map. With none, anywhere on it will do.
};

/// The map whose places the agent's next child means. Empty for the one that it is on.
std::string_view frame_of(Actor actor);
/// Whether an order, or any inside it, holds a point or an area.
bool has_places(const Order& order);
/// Nothing unless the agent has to go to another map for this order.
std::optional<Destination> destination_of(TaskContext self, const Order& order, std::string_view frame);
bool is_name_on_another_map(TaskContext self, const Target& target);
/// "town/Ann" is still Ann when she is out of town. Null unless that map lacks the name and another has such an agent.
std::pair<AgentId, const objects::ObjectStore*> character_from(const objects::ObjectStore& store, std::string_view map,
                                                               std::string_view name);
/// The places of that world that a target stands for.
base::Vector<base::Location> goals_in(const objects::ObjectStore& store, const Target& target);
/// For an order whose target has gone to another map: how it ends, unless it goes after it.
std::optional<Progress> ending_at_portal(Actor actor, const Order& order);

// journeys.cpp

/// What a journey is made for: an order to begin, or else a task that was under way.
struct Purpose {
  Order order;
  std::optional<Task> task{};
  Step steps_to_tick = 0;
};

Task journey_for(const Order& order, const Destination& destination);
Purpose take_purpose(Task& journey);
/// For one whose trip has found no way. Returns whether it sets out on one that leads through other maps.
bool go_round_by_portals(Actor actor);
/// For an order that has found no way on foot to its target on this map: whether there is one through portals. If so,
/// it returns `way_round`.
bool has_way_round(TaskContext self, crowd::Enquiry& enquiry);
inline constexpr Progress way_round{.goes_round = true};
/// Replaces the task that has returned that with a journey, which has yet to be started.
void hold_for_way_round(Actor actor);
/// For one at a portal. It need not go through if its target has just come the other way.
bool still_has_to_cross(Actor actor);
/// For a journey in a cut-scene that is being finished: puts the agent in line for its next portal, or ends it.
void hurry_journey(Actor actor);
/// For one that is about to leave, and whose task has had its `on_suspend`: binds to this map all that belongs to it.
void prepare_to_leave(Actor actor);
/// For the task of one that has gone through a portal, or has been put somewhere, before it goes on.
void note_arrival(Task& task, bool is_by_portal);
/// For one that has come to a world whose count of steps is so far ahead.
void shift_steps(Mind& mind, std::int64_t by);
/// For one whom the other side of a portal has sent back.
void turn_back(Actor actor);

}  // namespace npc::behaviour
