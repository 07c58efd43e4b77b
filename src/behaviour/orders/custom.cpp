#include "base/call.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/facts.hpp"
#include "schema/definitions.hpp"
#include "schema/events.hpp"

#include <fmt/format.h>

namespace npc::behaviour {

struct CustomTask {
  Custom order;
  RuleMemory memory{};
  Step call_at = 0;                  ///< Or, if that has passed, when it was last called.
  std::optional<Outcome> outcome{};  ///< Of the latest `act`.
  std::vector<Event> events{};       ///< Since it was last called.
  std::string frame{};

  void shift_steps(std::int64_t by) { call_at = shifted(call_at, by); }
  static constexpr auto fields() {
    return record("CustomTask", field(1, "order", &CustomTask::order), field(2, "memory", &CustomTask::memory),
                  field(3, "call_at", &CustomTask::call_at),
                  field(4, "outcome", &CustomTask::outcome, as::plain.since(2)),
                  field(5, "events", &CustomTask::events, as::ordinary.since(2)),
                  field(6, "frame", &CustomTask::frame, as::name.since(2)));
  }
};

namespace {

void validate(TaskContext self, const Custom& order, base::Validator& valid) {
  if (!valid.allows_outdated() && !actor_of(self).store.custom_rules.contains(order.name))
    valid.fail(
        ErrorCode::InvalidArgument,
        fmt::format(R"(Custom::name is "{}", which names no behaviour; call define_behaviour first)", order.name));
}

/// The rule gives its children itself, so between them the agent stands.
Next next_child(TaskContext self, CustomTask& task, std::optional<Outcome> last) {
  actor_of(self).store.rule_users.insert(self.slot());
  task.outcome = last;
  return {};
}

/// Hands the agent's events of the step before to its rules, and returns whether it has any rule. One that is set aside
/// gets them only until the step in which it was due, since later ones are the interruption's.
bool hand_out_events(Actor actor) {
  const AgentId id = TaskContext(actor).id();
  const auto& index = actor.store.events_by_agent;
  const auto first = std::lower_bound(index.begin(), index.end(), std::pair(id, std::size_t{0}));
  bool has_rule = false;
  const auto hand_to = [&](base::ShortList<Task>& parents, bool is_current) {
    for (Task& parent : parents) {
      auto* rule = parent.get_if<CustomTask>();
      has_rule = has_rule || rule != nullptr;
      if (rule == nullptr || actor.crowd().suspended[actor.slot] ||
          (!is_current && rule->call_at + 1 < actor.crowd().now))
        continue;
      for (auto own = first; own != index.end() && own->first == id; ++own)
        rule->events.push_back(actor.store.events_for_rules[own->second]);
    }
  };
  if (Agenda* agenda = actor.mind().agenda.edited()) {
    hand_to(agenda->parents, true);
    for (Suspended& aside : agenda->suspended) hand_to(aside.parents, false);
  }
  return has_rule;
}

CustomTask* outermost_rule(std::span<Task> parents) {
  const std::size_t depth = !parents.empty() && parents[0].is(name_lookup_kind()) ? 1 : 0;
  return depth < parents.size() ? parents[depth].get_if<CustomTask>() : nullptr;
}

}  // namespace

template <>
constexpr auto traits<Custom> = container_traits<CustomTask>("custom", validate, nullptr,
                                                             {next_child, nullptr, nullptr});
template const TaskKind& kind_of<Custom>();

}  // namespace npc::behaviour

struct npc::detail::RuleCall {
  const behaviour::RuleHost& host;
  base::Heap* heap;
  behaviour::Actor actor;
  std::size_t depth;
  behaviour::CustomTask& task;
  behaviour::Progress verdict{};
};

namespace npc::behaviour {

void run_custom_rules(AgentStore& store, const RuleHost& host) {
  store.events_by_agent.clear();
  for (const Event& event : store.events_for_rules)
    store.events_by_agent.emplace_back(schema::agent_of(event), store.events_by_agent.size());
  std::sort(store.events_by_agent.begin(), store.events_by_agent.end());
  std::erase_if(store.rule_users, [&](Slot slot) { return !hand_out_events({store, slot}); });
  store.events_for_rules.clear();  // Or a rule that throws would have them handed out again.

  for (const Slot slot : store.rule_users) {
    if (store.crowd.suspended[slot]) continue;
    base::ShortList<Task>& parents = store.minds[slot].agenda.edit().parents;
    for (std::size_t depth = 0; depth < parents.size(); ++depth) {
      auto* task = parents[depth].get_if<CustomTask>();
      if (task == nullptr || task->call_at > store.crowd.now) continue;
      task->call_at = store.crowd.now;
      detail::RuleCall call{host, base::HeapScope::current(), {store, slot}, depth, *task};
      {
        const base::Call to_the_game;
        RuleContext context(call);
        store.custom_rules.find(task->order.name)->second(context);
      }
      task->events.clear();
      if (call.verdict.outcome) end_at(call.actor, depth, call.verdict);
    }
  }
}

std::vector<std::string> missing_behaviours(const AgentStore& store, const Order& order) {
  std::vector<std::string> missing;
  schema::for_each<Custom>(order, [&](const Custom& custom, const schema::Spec&) {
    if (!store.custom_rules.contains(custom.name)) missing.push_back(custom.name);
  });
  return missing;
}

RuleMemory* carry_rule_memory(std::span<Task> before, Actor actor) {
  const CustomTask* was = outermost_rule(before);
  CustomTask* now = was != nullptr ? outermost_rule(actor.mind().agenda.edit().parents) : nullptr;
  return now != nullptr && now->order.name == was->order.name ? &(now->memory = was->memory) : nullptr;
}

}  // namespace npc::behaviour

namespace npc {

const World& RuleContext::world() const { return call_->host.world; }

Agent RuleContext::agent() const {
  const base::StandardFloatMode float_mode;
  return call_->host.view(call_->actor.slot);
}

const Custom& RuleContext::order() const { return call_->task.order; }

RuleMemory& RuleContext::memory() { return call_->task.memory; }

Value RuleContext::fact(std::string_view name) const {
  const base::StandardFloatMode float_mode;
  const objects::FactData* data = fact_known_to(call_->actor.store, call_->actor.slot, name);
  return data != nullptr ? value_of(call_->actor.store, *data) : Value{};
}

Result<void> RuleContext::set_fact(std::string_view name, const Value& value) {
  const base::Call entered(call_->heap);
  base::Validator valid("RuleContext::set_fact");
  validate_fact(call_->actor.store, call_->actor.slot, {std::string(name), value}, valid);
  if (valid.failed()) return call_->host.refuse(valid.error());
  objects::set_fact(call_->actor.store, call_->actor.slot, name, value);
  return {};
}

std::vector<Event> RuleContext::events() const { return call_->task.events; }

double RuleContext::random() {
  const base::StandardFloatMode float_mode;
  return call_->actor.mind().random.between(0, 1);
}

Result<void> RuleContext::act(const Order& order) {
  const base::Call entered(call_->heap);
  const behaviour::Mind& mind = call_->actor.mind();
  base::Validator valid("RuleContext::act");
  behaviour::validate_order(call_->actor, order, valid);
  behaviour::require_facts(call_->actor, order, {}, valid);
  if (behaviour::kind_of(schema::behaviour_of(order)).is_container) {
    const auto counts = [](const behaviour::Task& parent) { return !parent.is(behaviour::name_lookup_kind()); };
    const auto outside =
        std::count_if(mind.agenda->parents.begin(), mind.agenda->parents.begin() + call_->depth, counts);
    valid.no_more_than("routines and custom rules inside each other", static_cast<std::size_t>(outside) + 2,
                       limits::routine_depth);
  }
  if (valid.failed()) return call_->host.refuse(valid.error());
  if (carries_out(mind, call_->depth + 1, order)) return {};
  call_->task.outcome.reset();
  call_->task.frame = call_->actor.store.realm.map;
  replace_from(call_->actor, call_->depth + 1, order);
  return {};
}

bool RuleContext::is_acting() const {
  const behaviour::Mind& mind = call_->actor.mind();
  return mind.agenda->parents.size() > call_->depth + 1 || !mind.task.is(behaviour::pause_kind());
}

std::optional<Outcome> RuleContext::outcome() const { return call_->task.outcome; }

Result<void> RuleContext::sleep(double seconds) {
  const base::StandardFloatMode float_mode;
  base::Validator valid("RuleContext::sleep");
  if (valid.seconds("the time", seconds).failed()) return call_->host.refuse(valid.error());
  call_->task.call_at = call_->actor.crowd().now + call_->actor.crowd().steps_in(seconds);
  return {};
}

void RuleContext::finish() { call_->verdict = behaviour::succeeded; }

void RuleContext::fail() { call_->verdict = behaviour::failed(Failure::RuleFailed); }

}  // namespace npc
