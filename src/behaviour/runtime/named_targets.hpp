// An order that aims at a name is kept as it was given, in a container whose one child is a copy of it with the names
// looked up. So the order's own code only ever sees ids and points.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

struct Search {
  double most = base::infinity;  ///< Metres. What is further may be missed.
  bool prefers_seen = false;     ///< Of a group, one that is in sight comes before one that is nearer.
};

/// The name that a fact of this name holds as text or as a target, or else this one. In a realm, it is without
/// the map in front if it is of something here.
std::string_view name_meant(TaskContext self, std::string_view name);
/// Of the place that is meant. Empty if there is none.
const Polygon& area_called(TaskContext self, std::string_view name);
/// What a name stands for in a field of an order: the target in a fact of that name; or the nearest suitable thing or
/// the place that is meant; or, where the field takes groups, the nearest agent who counts as one.
Target look_up(TaskContext self, const std::string& name, const schema::Spec& spec, Search search = {});

/// Among the order's own targets; those of its steps are looked up as each starts. Nothing if it has none.
Target first_name_in(const Order& order);
/// A copy with each name looked up. Nothing if one stands for nothing.
std::optional<Order> with_names_looked_up(TaskContext self, Order order);
/// If the current task's target was chosen from a group: the others of that within these metres and in a clear line.
base::Vector<Slot> rest_of_group(TaskContext self, double metres);

}  // namespace npc::behaviour
