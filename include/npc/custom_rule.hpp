// A behaviour of the game's own: a function that is called in each step for each agent with that `Custom` order.
#pragma once

#include <npc/agent.hpp>
#include <npc/events.hpp>
#include <npc/export.hpp>
#include <npc/orders.hpp>
#include <npc/result.hpp>

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace npc {

class World;
namespace detail {
struct RuleCall;
}  // namespace detail

/// What a rule keeps for one agent, from zeros. It is part of the world's state, which captured variables are not.
struct RuleMemory {
  std::array<double, 8> numbers{};
  std::array<Target, 2> targets{};
};

/// A rule's view of its agent. Valid during the call only.
class NPC_API RuleContext {
 public:
  explicit RuleContext(detail::RuleCall& call) : call_(&call) {}

  /// For queries, senses among them. Commands on the world are refused while a rule runs.
  [[nodiscard]] const World& world() const;
  [[nodiscard]] Agent agent() const;
  [[nodiscard]] const Custom& order() const;
  [[nodiscard]] RuleMemory& memory();
  /// Named memory: the agent's own fact of that name, or else the world's, or nothing.
  [[nodiscard]] Value fact(std::string_view name) const;
  /// Sets the agent's own. To set the world's, `act` a `Set`.
  Result<void> set_fact(std::string_view name, const Value& value);
  /// The agent's own events since the rule was last called, however long it slept.
  [[nodiscard]] std::vector<Event> events() const;
  /// From 0 up to 1, from the agent's own seeded stream.
  [[nodiscard]] double random();

  /// Carries out any order on the rule's behalf, in place of the last. Repeating a live one changes nothing.
  Result<void> act(const Order& order);
  /// Whether the latest `act` is still going on.
  [[nodiscard]] bool is_acting() const;
  /// How the latest `act` ended. Nothing while it goes on, or before the first.
  [[nodiscard]] std::optional<Outcome> outcome() const;
  /// The rule is not called for this long. What it is acting goes on.
  Result<void> sleep(double seconds);
  /// Ends the order when the rule returns.
  void finish();
  /// The same, with `OrderFailed`.
  void fail();

 private:
  detail::RuleCall* call_;
};

using CustomRule = std::function<void(RuleContext&)>;

}  // namespace npc
