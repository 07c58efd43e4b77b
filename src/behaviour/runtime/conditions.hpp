// Judges conditions and formulas, and works out for how long each judgement stands.
//
// A number is taken to be a straight line in time, as the clock and a drifting fact are. So the step in which a
// comparison changes is known in advance. What depends on where bodies are is looked at ten times a second.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

/// What `chance` goes by. The same roll always comes out the same, so judging changes nothing.
struct Roll {
  std::uint64_t salt = 0;
  Step stands_until = never;
};

/// A roll of its own for each second from a step on.
Roll roll_each_second(TaskContext self, std::uint64_t salt, Step from);

/// A value, and for a number what it gains in each step.
struct Term {
  ValueKind kind = ValueKind::Nothing;
  double number = 0;
  double slope = 0;
  std::string_view text{};
  const Target* target = nullptr;
};

class Judge {
 public:
  /// `subject` is the agent that a reaction's event is about.
  explicit Judge(TaskContext self, AgentId subject = {}) : self_(self), subject_(subject) {}

  /// An empty condition holds.
  bool holds(std::string_view condition, Roll roll);
  /// It is valid until the world changes. An empty formula is nothing.
  Term term(std::string_view formula, Roll roll);
  Value value(std::string_view formula, Roll roll);
  /// Returns `a - b`, and notes when that may change its sign.
  double lead(const Term& a, const Term& b);
  void note(Step until) { outlook_.until = std::min(outlook_.until, until); }
  /// Of all that it has judged.
  [[nodiscard]] objects::Outlook outlook() const { return outlook_; }

 private:
  using Node = schema::Condition::Node;

  Term evaluate(schema::Condition::Index index);
  bool is_true(const Term& term);
  bool test(schema::Condition::Index index) { return is_true(evaluate(index)); }
  Term read_fact(const std::string& name);
  Term read_clock(const Node& node);
  Term read_agent(const Node& node);
  Term arithmetic(const Node& node);
  bool compare(const Node& node);
  bool is_between(const Node& node);
  int count_seen(const std::string& word);
  double highest_awareness(const std::string& word);
  double distance_to(const std::string& word, double most);
  void poll();

  TaskContext self_;
  AgentId subject_;
  objects::Outlook outlook_;
  const schema::Condition* tree_ = nullptr;
  Roll roll_;
};

/// Complains of the first fact that the conditions in an order read, if the agent could not know it. It knows the
/// world's, its own, those in `own` and those that the order sets. The order has passed its table.
void require_facts(TaskContext self, const Order& order, std::span<const Fact> own, base::Validator& valid);
/// The same for reactions, and for a text by itself.
void require_facts(TaskContext self, std::span<const Reaction> reactions, std::span<const Fact> own,
                   base::Validator& valid);
void require_facts(TaskContext self, std::string_view text, base::Validator& valid);

/// For a text that has no mistake. What it gives lasts until the next `prune_parsed_conditions`.
const schema::Condition& parse_once(AgentStore& store, std::string_view text);
/// Call between steps. Texts that the game makes up as it goes would otherwise pile up.
void prune_parsed_conditions(AgentStore& store);

}  // namespace npc::behaviour
