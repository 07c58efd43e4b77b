// What orders aim at.
#pragma once

#include "rules/rule.hpp"

namespace npc::rules {

/// What an order takes as its target.
enum class Aim : std::uint8_t { Agent, Item, Door, Anything, AnythingOrNothing };

/// Complains unless the target is of the right kind, is in this world, and is not the agent itself.
void validate_target(Actor actor, std::string_view name, const Target& target, Aim aim, base::Validator& valid);

/// Where the target is now, unless it has been removed.
std::optional<base::Spot> whereabouts(const Cast& cast, const Target& target);
/// The same, but for one that has been removed this raises `TargetGone`, stops the body and fails the task.
std::optional<base::Spot> whereabouts_or_gone(Actor actor, const Target& target);

/// Visits each target of an order, those of its steps included, with whether the order needs one.
template <class AnOrder, class Visit>
void for_each_target(AnOrder& order, Visit visit) {
  const auto visit_one = [&](auto& given) {
    using Given = std::remove_cvref_t<decltype(given)>;
    if constexpr (std::same_as<Given, Routine>) {
      for (auto& step : given.steps) for_each_target(step, visit);
    } else if constexpr (std::same_as<Given, Face>) {
      visit(given.target, given.direction == Point{0, 0});
    } else if constexpr (requires { given.target; }) {
      visit(given.target, !std::same_as<Given, Drop> && !std::same_as<Given, Use>);
    }
  };
  std::visit(visit_one, order);
}

}  // namespace npc::rules
