#include "world/custom_rules.hpp"

#include "rules/sequence.hpp"

#include <npc/limits.hpp>

namespace npc {

using base::Validator;

struct detail::RuleCall {
  enum class Verdict : std::uint8_t { GoesOn, Finished, Failed };

  WorldState& state;
  const World& world;
  rules::Actor actor;
  std::size_t depth = 0;
  // A copy, since acting makes the frames grow under the references that the rule may hold.
  rules::CustomFrame frame;
  Verdict verdict = Verdict::GoesOn;
};

const World& RuleContext::world() const { return call_->world; }

Agent RuleContext::agent() const {
  const base::StandardFloatMode float_mode;
  return call_->state.view(call_->actor.slot);
}

const Custom& RuleContext::order() const { return call_->frame.order; }

RuleMemory& RuleContext::memory() { return call_->frame.memory; }

std::vector<Event> RuleContext::events() const {
  const AgentId id = call_->state.cast.roster.id_of(call_->actor.slot);
  std::vector<Event> own;
  for (const Event& event : call_->state.events_for_rules) {
    if (world::agent_of(event) == id) own.push_back(event);
  }
  return own;
}

double RuleContext::random() {
  const base::StandardFloatMode float_mode;
  return call_->actor.random().between(0, 1);
}

Result<void> RuleContext::act(const Order& order) {
  const base::Call entered = call_->state.enter();
  Validator valid("RuleContext::act");
  validate_order(call_->actor, order, valid);
  if (std::holds_alternative<Custom>(order) || std::holds_alternative<Routine>(order)) {
    valid.no_more_than("routines and custom rules inside each other", call_->depth + 2, limits::routine_depth);
  }
  if (valid.failed()) return call_->state.refuse(valid.error());
  if (!carries_out(call_->actor.mind(), call_->depth + 1, order)) replace_from(call_->actor, call_->depth + 1, order);
  return {};
}

bool RuleContext::is_acting() const {
  const rules::Mind& mind = call_->actor.mind();
  return mind.agenda->frames.size() > call_->depth + 1 || !mind.task.is<rules::PauseTask>();
}

Result<void> RuleContext::sleep(double seconds) {
  const base::StandardFloatMode float_mode;
  Validator valid("RuleContext::sleep");
  if (valid.seconds("the time", seconds).failed()) return call_->state.refuse(valid.error());
  call_->frame.call_at = call_->actor.crowd().now + call_->actor.crowd().steps_in(seconds);
  return {};
}

void RuleContext::finish() { call_->verdict = detail::RuleCall::Verdict::Finished; }

void RuleContext::fail() { call_->verdict = detail::RuleCall::Verdict::Failed; }

Result<void> World::define_behaviour(std::string_view name, CustomRule rule) {
  Validator valid = state_->validator("World::define_behaviour");
  if (!rule) valid.fail(ErrorCode::InvalidArgument, "the rule is empty");
  if (valid.named("the name", name).failed()) return state_->refuse(valid.error());
  state_->cast.custom_rules[std::string(name)] = std::move(rule);
  return {};
}

void world::run_custom_rules(detail::WorldState& state, const World& world) {
  using Verdict = detail::RuleCall::Verdict;
  rules::Cast& cast = state.cast;
  for (auto slot = cast.customised.begin(); slot != cast.customised.end();) {
    const rules::Actor actor{cast, *slot};
    base::ShortList<rules::Frame>& frames = actor.mind().agenda.edit().frames;
    bool has_custom_frame = false;
    for (std::size_t depth = 0; depth < frames.size(); ++depth) {
      const auto* frame = std::get_if<rules::CustomFrame>(&frames[depth]);
      has_custom_frame = has_custom_frame || frame != nullptr;
      if (frame == nullptr || frame->call_at > cast.crowd.now) continue;
      detail::RuleCall call{state, world, actor, depth, *frame};
      {
        const detail::RaisedFlag in_rule(state.in_rule);
        const base::Call to_the_game;
        RuleContext context(call);
        cast.custom_rules.find(call.frame.order.name)->second(context);
      }
      frames[depth] = std::move(call.frame);
      if (call.verdict != Verdict::GoesOn) leave_frame(actor, depth, call.verdict == Verdict::Failed);
    }
    slot = has_custom_frame ? std::next(slot) : cast.customised.erase(slot);
  }
}

}  // namespace npc
