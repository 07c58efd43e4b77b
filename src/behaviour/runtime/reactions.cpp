#include "behaviour/runtime/scheduler.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/senses.hpp"

namespace npc::behaviour {
namespace {

/// Lists what an event means to those whom it concerns. A null agent stands for all.
struct CuesOf {
  base::Vector<Cue>& cues;

  template <class E>
  void both_parties(Trigger trigger, const E& event) const {
    cues.push_back({trigger, event.agent, event.partner, {}, event.partner});
    cues.push_back({trigger, event.partner, event.agent, {}, event.agent});
  }
  void operator()(const Seen& e) const { cues.push_back({Trigger::Seen, e.agent, e.target, {}, e.target}); }
  void operator()(const Lost& e) const { cues.push_back({Trigger::Lost, e.agent, e.position, {}, e.target}); }
  void operator()(const Heard& e) const { cues.push_back({Trigger::Heard, e.agent, e.position, e.name}); }
  void operator()(const Attacked& e) const { cues.push_back({Trigger::Attacked, e.target, e.agent, {}, e.agent}); }
  void operator()(const Emitted& e) const { cues.push_back({Trigger::Emitted, {}, e.agent, e.name}); }
  void operator()(const Arrived& e) const { cues.push_back({Trigger::Arrived, e.agent, e.target}); }
  void operator()(const NoWay& e) const { cues.push_back({Trigger::NoWay, e.agent, e.target}); }
  void operator()(const Blocked& e) const { cues.push_back({Trigger::Blocked, e.agent, e.target}); }
  void operator()(const TargetGone& e) const { cues.push_back({Trigger::TargetGone, e.agent}); }
  void operator()(const OrderFailed& e) const { cues.push_back({Trigger::OrderFailed, e.agent, e.target}); }
  void operator()(const ZoneEntered& e) const { cues.push_back({Trigger::ZoneEntered, e.agent, e.position, e.name}); }
  void operator()(const ZoneLeft& e) const { cues.push_back({Trigger::ZoneLeft, e.agent, e.position, e.name}); }
  void operator()(const DoorOpened& e) const {
    if (e.agent) cues.push_back({Trigger::DoorOpened, e.agent, e.door});
  }
  void operator()(const ItemTaken& e) const { cues.push_back({Trigger::ItemTaken, e.agent, {}, e.kind}); }
  void operator()(const ItemGiven& e) const { cues.push_back({Trigger::ItemGiven, e.receiver, e.agent, e.kind}); }
  void operator()(const Traded& e) const { both_parties(Trigger::Traded, e); }
  void operator()(const TalkStarted& e) const { both_parties(Trigger::TalkStarted, e); }
  void operator()(const TalkEnded& e) const { both_parties(Trigger::TalkEnded, e); }
  template <class Other>
  void operator()(const Other& /*event*/) const {}
};

bool matches(const AgentStore& store, const Reaction& reaction, const Cue& cue) {
  if (reaction.on != cue.trigger) return false;
  if (reaction.only.empty() || reaction.only == cue.name) return true;
  const std::optional<Slot> tagged = store.agent_ids.slot_of(cue.tagged);
  return tagged && store.profile(*tagged).has_tag(reaction.only);
}

bool is_free_for(const Mind& mind, const Reaction& reaction) {
  const auto outranks = [&](const Suspended& aside) { return aside.reaction_priority >= reaction.priority; };
  return mind.agenda->reaction_priority < reaction.priority && mind.agenda->suspended.size() < limits::interruptions &&
         std::none_of(mind.agenda->suspended.begin(), mind.agenda->suspended.end(), outranks);
}

/// Returns whether the order, or any inside it, had a target left for the subject.
bool fill_in_subject(Order& order, const Target& subject) {
  bool is_filled = false;
  schema::for_each_own_target(order, [&](Target& target, const schema::Spec& spec, bool has_alternative) {
    if (target || !spec.takes_subject || has_alternative) return;
    target = subject;
    is_filled = true;
  });
  schema::for_each_child(order, [&](Order& child) { is_filled = fill_in_subject(child, subject) || is_filled; });
  return is_filled;
}

/// False if there is a reaction to the cue, but the agent is too busy for it.
bool answer(Actor actor, std::span<const Reaction> reactions, const Cue& cue) {
  const Reaction* chosen = nullptr;
  for (const Reaction& reaction : reactions) {
    if (matches(actor.store, reaction, cue) && (chosen == nullptr || reaction.priority > chosen->priority))
      chosen = &reaction;
  }
  if (chosen == nullptr) return true;
  if (!is_free_for(actor.mind(), *chosen)) return false;

  Order order = chosen->order;
  const bool aims_at_itself = fill_in_subject(order, cue.subject) && cue.subject == Target(TaskContext(actor).id());
  // Whoever raises an alarm does not come running to it.
  if (aims_at_itself || is_live(actor, order)) return true;
  base::Validator valid("");
  validate_order(actor, order, valid);
  if (!valid.failed()) {
    interrupt(actor, order, chosen->priority);
  } else if (cue.trigger != Trigger::OrderFailed) {
    const Failure reason = valid.error().code == ErrorCode::UnknownId ? Failure::TargetGone : Failure::WrongTarget;
    actor.store.raise(actor.slot,
                      OrderFailed{.reason = reason, .behaviour = schema::behaviour_of(order), .target = cue.subject});
  }
  return true;
}

void answer_all(AgentStore& store, const Cue& cue) {
  if (!cue.agent) {
    for (const auto& entry : store.reactions) answer({store, entry.first}, entry.second, cue);
    return;
  }
  const auto found = store.reactions.find(store.agent_ids.slot_of(cue.agent).value_or(none));
  if (found == store.reactions.end() || answer({store, found->first}, found->second, cue)) return;
  // Being in sight lasts, so it is still worth reacting to later. But not by one who is busy with that very agent.
  const bool is_its_quarry = store.watchers.contains(found->first) && store.watchers[found->first].focus == cue.tagged;
  const std::pair noticed(cue.agent, cue.tagged);
  const bool is_listed = std::find(store.noticed_while_busy.begin(), store.noticed_while_busy.end(), noticed) !=
                         store.noticed_while_busy.end();
  if (cue.trigger == Trigger::Seen && !is_its_quarry && !is_listed) store.noticed_while_busy.push_back(noticed);
}

}  // namespace

void validate_reactions(Actor actor, std::span<const Reaction> reactions, base::Validator& valid) {
  for (const Reaction& reaction : reactions) {
    if (!valid.failed()) validate_in_world(actor, reaction.order, valid);
  }
}

void set_reactions(Actor actor, const std::vector<Reaction>& reactions) {
  if (reactions.empty()) {
    actor.store.reactions.erase(actor.slot);
  } else {
    actor.store.reactions[actor.slot] = reactions;
  }
}

void react(AgentStore& store) {
  // Reacting raises more events, so these are copied out first.
  base::Vector<Event>& events = store.answering;
  events.assign(store.unanswered.begin(), store.unanswered.end());
  store.unanswered.clear();
  if (store.reactions.empty()) return;
  events.insert(events.end(), store.raised.begin(), store.raised.end());
  const auto answered = static_cast<std::ptrdiff_t>(store.raised.size());

  base::Vector<Cue>& cues = store.cues;
  cues.clear();
  for (const auto& [watcher, seen] : std::exchange(store.noticed_while_busy, {})) {
    const objects::Contact* contact =
        objects::contact_with(store, store.agent_ids.slot_of(watcher).value_or(none), seen);
    if (contact != nullptr && contact->in_sight) cues.push_back({Trigger::Seen, watcher, seen, {}, seen});
  }
  for (const Event& event : events) std::visit(CuesOf{cues}, event);
  for (const Cue& cue : cues) answer_all(store, cue);
  store.unanswered.assign(store.raised.begin() + answered, store.raised.end());
}

}  // namespace npc::behaviour
