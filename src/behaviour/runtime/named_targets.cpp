#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/things.hpp"

namespace npc::behaviour {
namespace {

/// In a straight line. Of two as near, the first that `find_named` lists.
Target nearest_named(TaskContext self, const std::string& name, unsigned aims) {
  const bool takes_only_points = aims == (schema::aim::point | schema::aim::name);
  Target best;
  double least = base::infinity;
  for (const Target& thing : find_named(self.objects(), name)) {
    if (thing == Target(self.id()) || !(takes_only_points || schema::suits(thing, aims))) continue;
    const base::Spot spot = position_of(self.objects(), thing).value_or(base::Spot{});
    const double gap = crowd::length_of_way(spot_of(self.body()), spot);
    if (gap >= least) continue;
    least = gap;
    best = takes_only_points ? Target(self.objects().vector_at(spot)) : thing;
  }
  return best;
}

struct NameLookupTask {
  Order order;
  std::optional<Order> child{};

  static constexpr auto fields() {
    return record("NameLookupTask", field(1, "order", &NameLookupTask::order, as::plain.since(2)))
        .besides(&NameLookupTask::child);
  }
};

Next next_child(TaskContext self, NameLookupTask& task, std::optional<Outcome> last) {
  if (last) return {.progress = {last}};
  task.child = with_names_looked_up(self, task.order);
  return task.child ? Next{&*task.child} : Next{.progress = failed(Failure::UnknownName)};
}

bool amend(TaskContext self, NameLookupTask& task, const Order& order) {
  const std::optional<Order> child = first_name_in(order) ? with_names_looked_up(self, order) : std::nullopt;
  if (!child || !actor_of(self).mind().task->amend(self, *child)) return false;
  task.order = order;
  return true;
}

constexpr Traits<NameLookupTask> name_lookup_traits =
    container_traits<NameLookupTask>("by name", nullptr, nullptr, next_child, amend);

}  // namespace

const TaskKind& name_lookup_kind() { return TaskOf<name_lookup_traits, UINT8_MAX - 1>::its_kind; }

Target first_name_in(const Order& order) {
  Target name;
  schema::for_each_own_target(order, [&](const Target& target, const schema::Spec&, bool) {
    if (!name && target.get_if<std::string>() != nullptr) name = target;
  });
  return name;
}

std::optional<Order> with_names_looked_up(TaskContext self, Order order) {
  bool has_all = true;
  schema::for_each_own_target(order, [&](Target& target, const schema::Spec& spec, bool) {
    const auto* name = target.get_if<std::string>();
    if (name == nullptr) return;
    target = nearest_named(self, *name, spec.aims);
    has_all = has_all && target;
  });
  return has_all ? std::optional(std::move(order)) : std::nullopt;
}

}  // namespace npc::behaviour
