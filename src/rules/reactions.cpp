#include "rules/reactions.hpp"

#include "objects/senses.hpp"
#include "rules/orders.hpp"
#include "rules/targets.hpp"

#include <npc/limits.hpp>

namespace npc::rules {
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

bool matches(const Cast& cast, const Reaction& reaction, const Cue& cue) {
  if (reaction.on != cue.trigger) return false;
  if (reaction.only.empty() || reaction.only == cue.name) return true;
  const std::optional<Slot> tagged = cast.roster.slot_of(cue.tagged);
  return tagged && cast.names.has(cast.profile(*tagged).tags, cast.names.find(reaction.only));
}

bool is_free_for(const Mind& mind, const Reaction& reaction) {
  const auto outranks = [&](const SetAside& aside) { return aside.reaction_priority >= reaction.priority; };
  return mind.agenda->reaction_priority < reaction.priority && mind.agenda->set_aside.size() < limits::interruptions &&
         std::none_of(mind.agenda->set_aside.begin(), mind.agenda->set_aside.end(), outranks);
}

/// False if there is a reaction to the cue, but the agent is too busy for it.
bool answer(Actor actor, std::span<const Reaction> reactions, const Cue& cue) {
  const Reaction* chosen = nullptr;
  for (const Reaction& reaction : reactions) {
    if (matches(actor.cast, reaction, cue) && (chosen == nullptr || reaction.priority > chosen->priority))
      chosen = &reaction;
  }
  if (chosen == nullptr) return true;
  if (!is_free_for(actor.mind(), *chosen)) return false;

  Order order = chosen->order;
  bool aims_at_itself = false;
  for_each_target(order, [&](Target& target, bool needed) {
    if (target || !needed) return;
    target = cue.subject;
    aims_at_itself = cue.subject == Target(actor.cast.roster.id_of(actor.slot));
  });
  // Whoever raises an alarm does not come running to it.
  if (aims_at_itself || is_live(actor, order)) return true;
  base::Validator valid("");
  validate_order(actor, order, valid);
  if (!valid.failed()) {
    interrupt(actor, order, chosen->priority);
  } else if (cue.trigger != Trigger::OrderFailed) {
    const Failure reason = valid.error().code == ErrorCode::UnknownId ? Failure::TargetGone : Failure::WrongTarget;
    actor.cast.raise(
        actor.slot,
        OrderFailed{.reason = reason, .behaviour = static_cast<Behaviour>(order.index()), .target = cue.subject});
  }
  return true;
}

void answer_all(Cast& cast, const Cue& cue) {
  if (!cue.agent) {
    for (const auto& entry : cast.reactions) answer({cast, entry.first}, entry.second, cue);
    return;
  }
  const auto found = cast.reactions.find(cast.roster.slot_of(cue.agent).value_or(none));
  if (found == cast.reactions.end() || answer({cast, found->first}, found->second, cue)) return;
  // Being in sight lasts, so it is still worth reacting to later. But not by one who is busy with that very agent.
  const bool is_its_quarry = cast.watchers.contains(found->first) && cast.watchers[found->first].focus == cue.tagged;
  const std::pair noticed(cue.agent, cue.tagged);
  const bool is_listed = std::find(cast.noticed_while_busy.begin(), cast.noticed_while_busy.end(), noticed) !=
                         cast.noticed_while_busy.end();
  if (cue.trigger == Trigger::Seen && !is_its_quarry && !is_listed) cast.noticed_while_busy.push_back(noticed);
}

}  // namespace

void validate_reactions(Actor actor, std::span<const Reaction> reactions, base::Validator& valid) {
  constexpr int highest_priority = 1'000'000;
  if (valid.no_more_than("reactions", reactions.size(), limits::list).failed()) return;
  valid.await_subject();
  for (const Reaction& reaction : reactions) {
    valid.one_of("Reaction::on", reaction.on, Trigger::TalkEnded)
        .range("Reaction::priority", reaction.priority, -highest_priority, highest_priority, "inclusive");
    validate_order(actor, reaction.order, valid);
  }
}

void set_reactions(Actor actor, const std::vector<Reaction>& reactions) {
  if (reactions.empty()) {
    actor.cast.reactions.erase(actor.slot);
  } else {
    actor.cast.reactions[actor.slot] = reactions;
  }
}

void react(Cast& cast) {
  // Reacting raises more events, so these are copied out first.
  base::Vector<Event>& events = cast.answering;
  events.assign(cast.unanswered.begin(), cast.unanswered.end());
  cast.unanswered.clear();
  if (cast.reactions.empty()) return;
  events.insert(events.end(), cast.raised.begin(), cast.raised.end());
  const auto answered = static_cast<std::ptrdiff_t>(cast.raised.size());

  base::Vector<Cue>& cues = cast.cues;
  cues.clear();
  for (const auto& [watcher, seen] : std::exchange(cast.noticed_while_busy, {})) {
    const objects::Contact* contact = objects::contact_with(cast, cast.roster.slot_of(watcher).value_or(none), seen);
    if (contact != nullptr && contact->in_sight) cues.push_back({Trigger::Seen, watcher, seen, {}, seen});
  }
  for (const Event& event : events) std::visit(CuesOf{cues}, event);
  for (const Cue& cue : cues) answer_all(cast, cue);
  cast.unanswered.assign(cast.raised.begin() + answered, cast.raised.end());
}

}  // namespace npc::rules
