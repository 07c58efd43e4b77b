// Checks an order of any kind, with all the orders inside it.
#include "rules/orders.hpp"
#include "rules/targets.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

bool Routine::operator==(const Routine& other) const {
  return loop == other.loop && on_failure == other.on_failure && steps == other.steps;
}

namespace rules {
namespace {

struct Tally {
  std::size_t steps = 0;
  std::size_t depth = 0;
};

void validate_any(Actor actor, const Order& order, Tally& tally, base::Validator& valid);

/// Whether an order is sure to be over in the step in which it starts.
bool is_instant(const Order& order, const Cast& cast) {
  if (const auto* wait = std::get_if<Wait>(&order)) return cast.crowd.steps_in(wait->seconds) == 0;
  if (const auto* say = std::get_if<Say>(&order)) return cast.crowd.steps_in(say->seconds) == 0;
  const auto* routine = std::get_if<Routine>(&order);
  if (routine == nullptr) return std::holds_alternative<Emit>(order);
  return std::all_of(routine->steps.begin(), routine->steps.end(),
                     [&](const Order& step) { return is_instant(step, cast); });
}

void validate_routine(Actor actor, const Order& order, Tally& tally, base::Validator& valid) {
  const Routine& routine = *std::get_if<Routine>(&order);
  if (routine.steps.empty()) valid.fail(ErrorCode::InvalidArgument, "Routine::steps is empty; list at least one order");
  tally.steps += routine.steps.size();
  valid.no_more_than("steps in a routine", tally.steps, limits::routine_steps)
      .no_more_than("routines inside each other", ++tally.depth, limits::routine_depth)
      .one_of("Routine::on_failure", routine.on_failure, OnFailure::Stop);
  for (std::size_t i = 0; i < routine.steps.size() && !valid.failed(); ++i)
    validate_any(actor, routine.steps[i], tally, valid);
  --tally.depth;
  if (!valid.failed() && !valid.allows_outdated() && routine.loop && is_instant(order, actor.cast)) {
    valid.fail(ErrorCode::InvalidArgument,
               "the routine loops for ever and none of its steps takes any time; add a Wait");
  }
}

void validate_custom(Actor actor, const Custom& order, base::Validator& valid) {
  if (!valid.allows_outdated() && !actor.cast.custom_rules.contains(order.name)) {
    valid.fail(
        ErrorCode::InvalidArgument,
        fmt::format(R"(Custom::name is "{}", which names no behaviour; call define_behaviour first)", order.name));
  }
  validate_target(actor, "Custom::target", order.target, Aim::AnythingOrNothing, valid);
  constexpr double largest = std::numeric_limits<float>::max();
  for (const float parameter : order.parameters)
    valid.range("one of Custom::parameters", parameter, -largest, largest, "inclusive");
}

void validate_any(Actor actor, const Order& order, Tally& tally, base::Validator& valid) {
  if (std::holds_alternative<Routine>(order)) validate_routine(actor, order, tally, valid);
  if (const auto* custom = std::get_if<Custom>(&order)) validate_custom(actor, *custom, valid);
  const auto validate_given = [&](const auto& given) {
    if constexpr (requires { validate(actor, given, valid); }) validate(actor, given, valid);
  };
  std::visit(validate_given, order);
}

}  // namespace

void validate_order(Actor actor, const Order& order, base::Validator& valid) {
  Tally tally;
  validate_any(actor, order, tally, valid);
}

const std::string* missing_behaviour(const Cast& cast, const Order& order) {
  if (const auto* routine = std::get_if<Routine>(&order)) {
    for (const Order& step : routine->steps) {
      if (const std::string* name = missing_behaviour(cast, step)) return name;
    }
  }
  const auto* custom = std::get_if<Custom>(&order);
  return custom != nullptr && !cast.custom_rules.contains(custom->name) ? &custom->name : nullptr;
}

}  // namespace rules
}  // namespace npc
