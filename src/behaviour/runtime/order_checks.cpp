
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/portals.hpp"
#include "objects/things.hpp"

#include <npc/text.hpp>

#include <fmt/format.h>

namespace npc::behaviour {
namespace {

void validate_tree(TaskContext self, const Order& order, std::size_t& steps, base::Validator& valid) {
  schema::for_each_own_target(order, [&](const Target& target, const schema::Spec&, bool) {
    if (const char* fault = fault_of(self.objects(), target);
        fault != nullptr && !valid.allows_outdated() && !is_on_another_map(self.objects(), target))
      valid.fail(ErrorCode::UnknownId, fmt::format("the target {} {}", to_string(target), fault));
    if (self.slot() != none && target == Target(self.id()))
      valid.fail(ErrorCode::InvalidArgument, "the target is the agent itself; it must be another agent");
  });
  schema::for_each_child(order, [&](const Order& child) {
    if (!valid.no_more_than("steps in a routine", ++steps, limits::routine_steps).failed())
      validate_tree(self, child, steps, valid);
  });
  if (!valid.failed()) kind_of(schema::behaviour_of(order)).validate(self, order, valid);
}

}  // namespace

void validate_order(TaskContext self, const Order& order, base::Validator& valid) {
  if (schema::validate(order, schema::as::plain, "", valid)) validate_in_world(self, order, valid);
}

void validate_order_now(TaskContext self, const Order& order, base::Validator& valid, std::string_view map) {
  validate_order(self, order, valid);
  require_facts(self, order, {}, valid);
  const Target name = first_name_in(order);
  if (valid.failed() || !name || is_live(actor_of(self), order) || with_names_looked_up(self, order) ||
      destination_of(self, order, map))
    return;
  valid.fail(ErrorCode::UnknownId, fmt::format("nothing that {} can aim at is called {}",
                                               to_string(schema::behaviour_of(order)), to_string(name)));
}

void validate_in_world(TaskContext self, const Order& order, base::Validator& valid) {
  std::size_t steps = 0;
  validate_tree(self, order, steps, valid);
}

}  // namespace npc::behaviour
