// An event passes, but being in sight, having a tag and getting nowhere all last. Each agent that has reactions reviews
// those ten times a second, in the step in which it looks round.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/mesh_change.hpp"
#include "objects/factions.hpp"
#include "objects/portals.hpp"
#include "objects/senses.hpp"

namespace npc::behaviour {
namespace {

using objects::Contact;
using objects::Retry;

// Seconds for which a reaction goes on without gaining this many metres on a target that moves.
constexpr float longest_without_gain = 30;
constexpr float least_gain = 0.5F;
// Patience comes back at this rate while the agent gets on, so that being stuck on and off adds up.
constexpr float recovery_rate = 0.25F;
// Seconds after which a reaction that bodies have blocked has another try. Nothing tells it when they have gone.
constexpr double retry_after_blocked = 5;

bool has_way(Actor actor, Slot other, Retry::Way way) {
  crowd::Crowd& crowd = actor.crowd();
  const crowd::Body& body = crowd.bodies[other];
  if (TaskContext(actor).pace(false) == 0 && TaskContext(actor).pace(true) == 0) return false;
  if (way == Retry::Way::Straight) return can_walk_straight(crowd, actor.slot, location_of(body));
  return way == Retry::Way::Any && can_reach(crowd, actor.slot, location_of(body), actor.body().radius + body.radius);
}

bool is_due(Actor actor, AgentId subject, const std::optional<Retry>& retry) {
  const std::optional<Slot> other = actor.store.agent_ids.slot_of(subject);
  if (!retry || !other) return false;
  const Vec there = actor.crowd().bodies[*other].position;
  return actor.crowd().now >= retry->at || distance(actor.body().position, there) < retry->range ||
         distance(post_of(actor).spot.ground, there) < retry->leash || has_way(actor, *other, retry->way);
}

/// The reaction to the contact as its tags are now, or `none`.
std::uint32_t reaction_to(Actor actor, std::span<const Reaction> reactions, const Contact& contact) {
  const std::optional<Slot> other = actor.store.agent_ids.slot_of(contact.agent);
  if (!other || !watches_for(actor.store, actor.slot, *other)) return none;
  return best_reaction(actor, reactions, sighting_of(TaskContext(actor).id(), contact.agent));
}

std::span<const Reaction> reactions_of(Actor actor) {
  const auto found = actor.store.reactions.find(actor.slot);
  return found != actor.store.reactions.end() ? std::span<const Reaction>(found->second) : std::span<const Reaction>();
}

/// Fires the weightiest reaction that is owed to somebody in sight, and of equals the one to the nearest.
void answer_sightings(Actor actor, std::span<const Reaction> reactions) {
  Contact* first = nullptr;
  std::uint32_t first_reaction = none;
  std::pair<int, double> first_rank;
  for (Contact& contact : contacts_of(actor.store, actor.slot)) {
    if (!contact.in_sight) continue;
    const std::uint32_t owed = reaction_to(actor, reactions, contact);
    if (!contact.answered || owed == none) contact.answered = owed;
    if (owed == none || !is_free_for(actor, reactions[owed])) continue;
    if (owed == contact.answered && !(contact.in_view && is_due(actor, contact.agent, contact.retry))) continue;
    const std::pair rank(reactions[owed].priority, -distance(actor.body().position, contact.position.ground));
    if (first != nullptr && rank <= first_rank) continue;
    first = &contact;
    first_reaction = owed;
    first_rank = rank;
  }
  if (first == nullptr) return;
  first->answered = first_reaction;
  first->retry.reset();
  fire(actor, reactions[first_reaction], sighting_of(TaskContext(actor).id(), first->agent));
}

/// Ends the outermost task that is after a subject which no longer matches. A talk or an act is left to finish, since
/// games change tags as those begin.
void follow_tags(Actor actor) {
  Mind& mind = actor.mind();
  const base::ShortList<Task>& parents = mind.agenda->parents;
  const auto is_after_it = [&](const Task& task) { return has_lost_subject(actor, task->target()); };
  const auto depth =
      static_cast<std::size_t>(std::find_if(parents.begin(), parents.end(), is_after_it) - parents.begin());
  if (depth == parents.size() &&
      (!is_after_it(mind.task) || has_talked(mind.task) || mind.task.is(kind_of(Behaviour::Act))))
    return;
  if (mind.task.is(kind_of(Behaviour::Chase)))
    actor.store.raise(actor.slot, ChaseEnded{.target = *mind.task->target().get_if<AgentId>()});
  end_at(actor, depth, failed(Failure::TagsChanged));
}

/// How fast the agent's patience runs out, in seconds each second.
float impatience(Actor actor, Patience& patience) {
  const crowd::Trip& trip = actor.trip();
  if (trip.state == WalkState::NoWay || trip.state == WalkState::Blocked) return 1;
  if (trip.state != WalkState::OnWay || actor.body().drive != crowd::Drive::Route) return -recovery_rate;
  if (actor.body().pace == 0) return 1;
  if (trip.target.leader == none || actor.mind().task.is(kind_of(Behaviour::Follow)) ||
      actor.mind().task.is(kind_of(Behaviour::FormUp)))
    return -recovery_rate;
  const crowd::Body& leader = actor.crowd().bodies[trip.target.leader];
  const auto gap = static_cast<float>(distance(actor.body().position, leader.position));
  if (!patience.least_gap || gap < *patience.least_gap - least_gain) patience = {0, gap};
  return is_zero(leader.velocity) ? 0 : patience_seconds / longest_without_gain;
}

/// A chase judges for itself, since it can shoot where it cannot walk.
void give_up_if_stuck(Actor actor) {
  if (!is_in_plain_reaction(actor) || actor.mind().task.is(kind_of(Behaviour::Chase))) return;
  Patience& patience = actor.mind().agenda.edit().patience;
  const float rate = impatience(actor, patience);
  patience.spent = std::max(0.0F, patience.spent + rate * static_cast<float>(actor.crowd().scan_seconds()));
  if (patience.spent < patience_seconds) return;
  // This comes first, because ending the task ends its trip, which says what was in the way.
  note_failed_reaction(actor, Failure::NoWay);
  end_at(actor, actor.agenda().parents.size(), failed(Failure::NoWay));
}

bool has_any_reaction_under_way(const Agenda& agenda) {
  return agenda.is_reacting() ||
         std::any_of(agenda.suspended.begin(), agenda.suspended.end(),
                     [](const Suspended& aside) { return aside.reaction_priority != not_a_reaction; });
}

/// Metres that a reaction's order would put between the agent and the subject; 0 if it does not flee that.
float flight_distance(const Order& order) {
  const auto* flee = std::get_if<Flee>(&order);
  float metres = flee != nullptr && !flee->target ? flee->distance : 0;
  schema::for_each_child(order, [&](const Order& child) { metres = std::max(metres, flight_distance(child)); });
  return metres;
}

}  // namespace

void review_reactions(AgentStore& store) {
  const auto [first, last] = slots_in_turn(store);
  for (auto entry = store.reactions.lower_bound(first); entry != store.reactions.end() && entry->first < last;) {
    const Actor actor{store, entry->first};
    if (!store.crowd.suspended[actor.slot]) {
      if (actor.agenda().cause.subject) follow_tags(actor);
      give_up_if_stuck(actor);
      answer_sightings(actor, entry->second);
      walk_back_if_owed(actor);
    }
    const bool is_spent = entry->second.empty() && !has_any_reaction_under_way(actor.agenda());
    entry = is_spent ? store.reactions.erase(entry) : std::next(entry);
  }
}

void answer_conditions(Actor actor) {
  const std::span<const Reaction> reactions = reactions_of(actor);
  Judge judge(actor);
  std::uint32_t best = none;
  for (std::uint32_t i = 0; i < reactions.size(); ++i) {
    if (reactions[i].on != Trigger::Condition) continue;
    base::ShortList<std::uint32_t>& spent = actor.mind().agenda.edit().spent_reactions;
    if (!judge.holds(reactions[i].when, roll_each_second(actor, i, 0))) {
      spent.erase(std::remove(spent.begin(), spent.end(), i), spent.end());
    } else if (std::ranges::count(spent, i) == 0) {
      // One who is busy reacts later, if the condition still holds.
      judge.note(actor.crowd().now + actor.crowd().scan_period);
      if (is_free_for(actor, reactions[i]) && (best == none || reactions[i].priority > reactions[best].priority))
        best = i;
    }
  }
  TaskContext(actor).watch(judge.outlook());
  if (best == none) return;
  actor.mind().agenda.edit().spent_reactions.push_back(best);
  fire(actor, reactions[best], {Trigger::Condition, TaskContext(actor).id()});
  // It may have reset what it waits for, which could be set again before the next look.
  if (!Judge(actor).holds(reactions[best].when, roll_each_second(actor, best, 0)))
    actor.mind().agenda.edit().spent_reactions.pop_back();
}

bool is_out_of_reach(Actor actor, AgentId other, const std::optional<Retry>& retry) {
  return retry && (retry->leash > 0 || retry->way != Retry::Way::Ignored || retry->at != never) &&
         !is_due(actor, other, retry);
}

bool would_flee_from(Actor actor, Vec place) {
  const std::span<const Reaction> reactions = reactions_of(actor);
  const std::span<const Contact> contacts = contacts_of(actor.store, actor.slot);
  return std::any_of(contacts.begin(), contacts.end(), [&](const Contact& contact) {
    const std::uint32_t reaction = contact.remembered ? reaction_to(actor, reactions, contact) : none;
    return reaction != none && distance(contact.position.ground, place) < flight_distance(reactions[reaction].order);
  });
}

bool has_lost_subject(TaskContext self) {
  const AgentId subject = actor_of(self).agenda().cause.subject;
  if (!subject || is_on_another_map(self.objects(), subject)) return false;
  return !self.objects().agent_ids.slot_of(subject) || has_lost_subject(self, subject);
}

bool has_lost_subject(TaskContext self, const Target& target) {
  const Cause& cause = actor_of(self).agenda().cause;
  const std::optional<Slot> subject = self.objects().agent_ids.slot_of(cause.subject);
  if (!subject || target != Target(cause.subject)) return false;
  return (!cause.only.empty() && !counts_as(self.objects(), self.slot(), *subject, cause.only)) ||
         (cause.is_watched && !watches_for(self.objects(), self.slot(), *subject));
}

void retry_later(TaskContext self, const Target& target, const Retry& retry) {
  const Actor actor = actor_of(self);
  const Cause& cause = actor.agenda().cause;
  Contact* contact = target == Target(cause.subject) ? contact_with(actor.store, actor.slot, cause.subject) : nullptr;
  if (contact == nullptr) return;
  std::optional<Retry>& kept = cause.trigger == Trigger::Seen ? contact->retry : contact->retry_if_attacked;
  // An order that sets conditions of its own, as `Chase` and `Flee` do, has set them before the runtime comes to.
  if (kept) return;
  kept = retry;
  if (cause.trigger != Trigger::Seen || retry.way != Retry::Way::Any) return;
  // It does not try each of a flock across the water in turn.
  for (Contact& other : contacts_of(actor.store, actor.slot)) {
    const std::uint32_t owed = other.in_sight ? reaction_to(actor, reactions_of(actor), other) : none;
    if (owed == none || owed != contact->answered || owed == other.answered ||
        has_way(actor, actor.store.agent_ids.slot_of(other.agent).value_or(none), retry.way))
      continue;
    other.answered = owed;
    other.retry = retry;
  }
}

Retry retry_after_no_way(TaskContext self, const Target& target) {
  const auto* agent = target.get_if<AgentId>();
  const std::optional<Slot> other = agent != nullptr ? self.objects().agent_ids.slot_of(*agent) : std::nullopt;
  if (!other) return {};
  if (!has_way(actor_of(self), *other, Retry::Way::Any)) return {.way = Retry::Way::Any};
  // The walls allow a way, so something else was against it: bodies, a door or banned ground.
  if (self.trip().state == WalkState::Blocked)
    return {.at = self.crowd().now + self.crowd().steps_in(retry_after_blocked)};
  return {.way = has_way(actor_of(self), *other, Retry::Way::Straight) ? Retry::Way::Ignored : Retry::Way::Straight};
}

std::vector<Vec> other_threats(TaskContext self, const Target& threat) {
  const Actor actor = actor_of(self);
  const auto has_tag = [&](AgentId id, std::string_view tag) {
    const std::optional<Slot> other = actor.store.agent_ids.slot_of(id);
    return other && counts_as(actor.store, actor.slot, *other, tag);
  };
  const auto* first = threat.get_if<AgentId>();
  const std::vector<std::string>& watches = senses_of(actor.store, actor.slot).watches;
  const std::span<const Reaction> reactions = reactions_of(actor);
  std::vector<Vec> threats;
  for (const Contact& contact : contacts_of(actor.store, actor.slot)) {
    if (!contact.remembered || threat == Target(contact.agent)) continue;
    const auto is_shared = [&](const std::string& tag) {
      return first != nullptr && has_tag(*first, tag) && has_tag(contact.agent, tag);
    };
    // With no reaction to go by, it fears those that it watches for under the same tag.
    const std::uint32_t reaction = reaction_to(actor, reactions, contact);
    if (reaction != none ? flight_distance(reactions[reaction].order) > 0
                         : std::any_of(watches.begin(), watches.end(), is_shared))
      threats.push_back(contact.position.ground);
  }
  for (const Slot other : rest_of_group(self, senses_of(actor.store, actor.slot).sight_range))
    threats.push_back(actor.crowd().bodies[other].position);
  return threats;
}

}  // namespace npc::behaviour
