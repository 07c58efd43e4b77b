#include "behaviour/runtime/reactions.hpp"

#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/factions.hpp"
#include "objects/hearing.hpp"
#include "objects/senses.hpp"

namespace npc::behaviour {
namespace {

/// Lists what an event means to those whom it concerns. An emitted one has no agent, since it concerns all.
struct CuesOf {
  base::Vector<Cue>& cues;

  template <class E>
  void both_parties(Trigger trigger, const E& event) const {
    cues.push_back({trigger, event.agent, event.partner, {}, event.partner});
    cues.push_back({trigger, event.partner, event.agent, {}, event.agent});
  }
  void operator()(const Seen& e) const { cues.push_back(sighting_of(e.agent, e.target)); }
  void operator()(const Lost& e) const { cues.push_back({Trigger::Lost, e.agent, e.position, {}, e.target}); }
  void operator()(const Suspected& e) const { cues.push_back({Trigger::Suspected, e.agent, e.position, {}, e.target}); }
  void operator()(const Heard& e) const { cues.push_back({Trigger::Heard, e.agent, e.position, e.name}); }
  void operator()(const Attacked& e) const { cues.push_back({Trigger::Attacked, e.target, e.agent, {}, e.agent}); }
  void operator()(const Emitted& e) const { cues.push_back({Trigger::Emitted, {}, e.agent, e.name, {}, e.range}); }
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

bool matches(Actor actor, const Reaction& reaction, std::uint32_t index, const Cue& cue) {
  if (reaction.on != cue.trigger) return false;
  const std::optional<Slot> tagged = actor.store.agent_ids.slot_of(cue.tagged);
  if (!reaction.only.empty() && reaction.only != cue.name &&
      !(tagged && counts_as(actor.store, actor.slot, *tagged, reaction.only)))
    return false;
  if (reaction.when.empty()) return true;
  const auto* subject = cue.subject.get_if<AgentId>();
  // Being in sight lasts and is judged again and again, so its roll stands for a second.
  const Roll roll = cue.trigger == Trigger::Seen ? roll_each_second(actor, index, 0)
                                                 : Roll{base::scrambled(index) + actor.crowd().now};
  return Judge(actor, subject != nullptr ? *subject : cue.tagged).holds(reaction.when, roll);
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

bool is_failure(Trigger trigger) {
  return trigger == Trigger::NoWay || trigger == Trigger::Blocked || trigger == Trigger::OrderFailed;
}

bool comes_to_notice(Actor actor, const Cue& cue) {
  if (is_failure(cue.trigger)) return actor.crowd().now >= actor.agenda().ignores_failures_until;
  return cue.trigger != Trigger::Arrived || actor.crowd().now >= actor.agenda().ignores_arrivals_until;
}

void answer(Actor actor, std::span<const Reaction> reactions, const Cue& cue) {
  if (actor.crowd().suspended[actor.slot]) return;
  const std::uint32_t chosen = best_reaction(actor, reactions, cue);
  const bool is_free = chosen != none && is_free_for(actor, reactions[chosen]);
  objects::Contact* contact = cue.tagged ? contact_with(actor.store, actor.slot, cue.tagged) : nullptr;
  if (contact != nullptr && cue.trigger == Trigger::Attacked && is_free) {
    if (is_out_of_reach(actor, cue.tagged, contact->retry_if_attacked)) return;
    contact->retry_if_attacked.reset();
  }
  if (contact != nullptr && cue.trigger == Trigger::Seen) {
    if (contact->answered == chosen && is_out_of_reach(actor, cue.tagged, contact->retry)) return;
    // Being in sight lasts, so one who is busy reacts later. But not if it is busy with that very agent.
    contact->answered = is_free || actor.store.watchers[actor.slot].focus == cue.tagged ? chosen : none;
    contact->retry.reset();
  }
  if (is_free && comes_to_notice(actor, cue)) fire(actor, reactions[chosen], cue);
}

void answer(AgentStore& store, Slot slot, const Cue& cue) {
  const auto found = store.reactions.find(slot);
  if (found != store.reactions.end()) answer({store, slot}, found->second, cue);
}

objects::Hear answers_emitted(AgentStore& store) {
  return [&store](const objects::SpreadingNoise& noise, Slot listener, float /*height*/, double /*metres*/) {
    if (store.agent_ids.slot_of(noise.source))
      answer(store, listener, {Trigger::Emitted, {}, noise.source, noise.name});
  };
}

void answer_emitted(AgentStore& store, const Cue& cue) {
  const auto listeners_to = [&](std::string_view name) -> const base::SortedSet<Slot>& {
    const auto found = store.emit_listeners.find(name);
    return found != store.emit_listeners.end() ? found->second : base::defaults_of<base::SortedSet<Slot>>();
  };
  const base::SortedSet<Slot>& to_name = listeners_to(cue.name);
  const base::SortedSet<Slot>& to_any = listeners_to({});
  if (to_name.empty() && to_any.empty()) return;
  if (cue.range < 0) {
    store.listeners.clear();
    std::ranges::set_union(to_name, to_any, std::back_inserter(store.listeners));
    for (const Slot slot : store.listeners) answer(store, slot, cue);
    return;
  }
  const AgentId id = *cue.subject.get_if<AgentId>();
  const std::optional<Slot> source = store.agent_ids.slot_of(id);
  if (!source) return;
  answer(store, *source, cue);
  std::erase_if(prepare_noise(store, feet_of(store.crowd.bodies[*source]), cue.range, cue.name, id).listeners,
                [&](AgentId other) {
                  const Slot slot = store.agent_ids.slot_of(other).value_or(none);
                  return !to_name.contains(slot) && !to_any.contains(slot);
                });
  start_noise(store, store.emitted, answers_emitted(store));
}

/// Those within earshot of the one who is attacked, with no wall between.
void call_allies(AgentStore& store, const Cue& attack) {
  constexpr double cry_range = 15;  // metres
  const Slot victim = store.agent_ids.slot_of(attack.agent).value_or(none);
  if (victim == none || store.profile(victim).faction.empty()) return;
  const Vec there = store.crowd.bodies[victim].position;
  store.listeners.clear();
  for (const Slot ally : bodies_near(store.crowd, there, cry_range)) {
    const auto own = store.reactions.find(ally);
    if (ally != victim && own != store.reactions.end() &&
        std::ranges::count(own->second, Trigger::AllyAttacked, &Reaction::on) > 0 &&
        store.agent_ids.id_of(ally) != attack.tagged &&
        relation_between(store, store.profile(ally).faction, store.profile(victim).faction) == Relation::Ally &&
        distance(store.crowd.bodies[ally].position, there) <=
            cry_range * std::min(1.0F, senses_of(store, ally).hearing) &&
        is_in_sight_line(store, ally, victim))
      store.listeners.push_back(ally);
  }
  std::ranges::sort(store.listeners);
  for (const Slot ally : store.listeners)
    answer(store, ally, {Trigger::AllyAttacked, store.agent_ids.id_of(ally), attack.subject, {}, attack.tagged});
}

void answer_all(AgentStore& store, const Cue& cue) {
  if (cue.trigger == Trigger::Attacked) call_allies(store, cue);
  if (cue.trigger == Trigger::Emitted) return answer_emitted(store, cue);
  answer(store, store.agent_ids.slot_of(cue.agent).value_or(none), cue);
}

Cause cause_of(Actor actor, const Reaction& reaction, const Cue& cue) {
  const std::optional<Slot> subject = actor.store.agent_ids.slot_of(cue.tagged);
  const bool follows_tags =
      cue.trigger == Trigger::Seen || cue.trigger == Trigger::Attacked || cue.trigger == Trigger::AllyAttacked;
  if (!subject || !follows_tags) return {.trigger = cue.trigger, .when = reaction.when};
  return {cue.trigger, cue.tagged, reaction.only,
          cue.trigger == Trigger::Seen && watches_for(actor.store, actor.slot, *subject), reaction.when};
}

}  // namespace

std::uint32_t best_reaction(Actor actor, std::span<const Reaction> reactions, const Cue& cue) {
  std::uint32_t best = none;
  for (std::uint32_t i = 0; i < reactions.size(); ++i) {
    if (matches(actor, reactions[i], i, cue) && (best == none || reactions[i].priority > reactions[best].priority))
      best = i;
  }
  return best;
}

bool is_free_for(Actor actor, const Reaction& reaction) {
  const Mind& mind = actor.mind();
  if (actor.store.profile(actor.slot).muted || std::ranges::any_of(mind.agenda->parents, is_muted_routine))
    return false;
  const auto outranks = [&](const Suspended& aside) {
    return aside.reaction_priority >= reaction.priority || std::ranges::any_of(aside.parents, is_muted_routine);
  };
  return mind.agenda->reaction_priority < reaction.priority && mind.agenda->suspended.size() < limits::interruptions &&
         std::none_of(mind.agenda->suspended.begin(), mind.agenda->suspended.end(), outranks);
}

void fire(Actor actor, const Reaction& reaction, const Cue& cue) {
  Order order = reaction.order;
  const std::string& map = actor.agenda().reactions_map;
  const bool has_places_elsewhere = !actor.store.realm.is_here(map) && has_places(order);
  const bool takes_subject = fill_in_subject(order, cue.subject);
  const bool aims_at_itself = takes_subject && cue.subject == Target(TaskContext(actor).id());
  // One order cannot hold points of two maps.
  if (has_places_elsewhere && takes_subject && cue.subject.get_if<Point>() != nullptr) return;
  // Whoever raises an alarm does not come running to it.
  if (aims_at_itself || is_live(actor, order)) return;
  base::Validator valid("");
  validate_order(actor, order, valid);
  if (!valid.failed()) {
    Cause cause = cause_of(actor, reaction, cue);
    if (has_places_elsewhere) cause.map = map;
    interrupt(actor, order, reaction.priority, std::move(cause));
  } else if (cue.trigger != Trigger::OrderFailed) {
    const Failure reason = valid.error().code == ErrorCode::UnknownId ? Failure::TargetGone : Failure::WrongTarget;
    actor.store.raise(actor.slot,
                      OrderFailed{.reason = reason, .behaviour = schema::behaviour_of(order), .target = cue.subject});
  }
}

void note_failed_reaction(Actor actor, Failure reason) {
  if (reason != Failure::NoWay) return;
  if (is_failure(actor.agenda().cause.trigger))
    actor.mind().agenda.edit().ignores_failures_until = actor.crowd().now + steps_to_react;
  const Target target = actor.mind().task->target();
  retry_later(actor, target, retry_after_no_way(actor, target));
}

void validate_reactions(Actor actor, std::span<const Reaction> reactions, base::Validator& valid) {
  for (const Reaction& reaction : reactions) {
    if (reaction.on == Trigger::Condition && reaction.when.empty())
      valid.fail(ErrorCode::InvalidArgument,
                 "a reaction is on Trigger::Condition, but its `when` is empty; give it one");
    if (!valid.failed()) validate_in_world(actor, reaction.order, valid);
  }
}

void index_reactions(AgentStore& store, Slot slot, std::span<const Reaction> reactions) {
  for (const Reaction& reaction : reactions) {
    if (reaction.on == Trigger::Emitted) store.emit_listeners[reaction.only].insert(slot);
  }
}

void set_reactions(Actor actor, const std::vector<Reaction>& reactions) {
  if (reactions.empty() && !actor.store.reactions.contains(actor.slot)) return;
  const std::vector<Reaction> old = std::exchange(actor.store.reactions[actor.slot], reactions);
  for (const Reaction& reaction : old) {
    const auto listeners = actor.store.emit_listeners.find(reaction.only);
    if (reaction.on != Trigger::Emitted || listeners == actor.store.emit_listeners.end()) continue;
    listeners->second.erase(actor.slot);
    if (listeners->second.empty()) actor.store.emit_listeners.erase(listeners);
  }
  index_reactions(actor.store, actor.slot, reactions);
  if (Agenda* agenda = actor.mind().agenda.edited()) {
    if (reactions != old) agenda->reactions_map.clear();
    for (const std::uint32_t was : std::exchange(agenda->spent_reactions, {})) {
      const auto same = was < old.size() ? std::ranges::find(reactions, old[was]) : reactions.end();
      if (same != reactions.end())
        agenda->spent_reactions.push_back(static_cast<std::uint32_t>(same - reactions.begin()));
    }
  }
  if (std::ranges::count(reactions, Trigger::Condition, &Reaction::on) > 0) TaskContext(actor).watch({.until = 0});
  // A reaction that is still listed does not fire again for those in sight, and a new one does.
  for (objects::Contact& contact : contacts_of(actor.store, actor.slot)) {
    if (reactions != old) contact.retry_if_attacked.reset();
    if (!contact.answered && !old.empty()) continue;
    const std::uint32_t was = contact.answered.value_or(none);
    const auto same = was < old.size() ? std::find(reactions.begin(), reactions.end(), old[was]) : reactions.end();
    contact.answered = same != reactions.end() ? static_cast<std::uint32_t>(same - reactions.begin()) : none;
  }
}

void react(AgentStore& store) {
  // Reacting raises more events, so these are copied out first.
  base::Vector<Event>& events = store.answering;
  events.assign(store.unanswered.begin(), store.unanswered.end());
  store.unanswered.clear();
  if (store.reactions.empty()) return store.emitted.clear();
  events.insert(events.end(), store.raised.begin(), store.raised.end());
  const auto answered = static_cast<std::ptrdiff_t>(store.raised.size());

  base::Vector<Cue>& cues = store.cues;
  cues.clear();
  for (const Event& event : events) std::visit(CuesOf{cues}, event);
  for (const Cue& cue : cues) answer_all(store, cue);
  if (!store.emitted.empty()) spread_noises(store, store.emitted, answers_emitted(store));
  review_reactions(store);
  store.unanswered.assign(store.raised.begin() + answered, store.raised.end());
}

}  // namespace npc::behaviour
