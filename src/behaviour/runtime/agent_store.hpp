// What the agents of a world are doing. Each has a stack of tasks, of which only the top one moves the body:
//
//     suspended[0]: Patrol          set aside by an interruption, and resumed when that ends
//     parents:      Routine, Custom containers, outermost first
//     task:         GoTo
#pragma once

#include "base/rare.hpp"
#include "behaviour/runtime/task.hpp"
#include "schema/condition.hpp"

#include <npc/custom_rule.hpp>

namespace npc::behaviour {

inline constexpr int not_a_reaction = INT32_MIN;

/// Where an order came from: what set a reaction or another interruption off.
struct Cause {
  Trigger trigger = Trigger::Seen;
  AgentId subject{};        ///< Only if it was seen, or attacked: the reaction then follows its tags.
  std::string only{};       ///< The tag that the subject has to keep.
  bool is_watched = false;  ///< It also has to keep one that the agent watches for.
  std::string when{};       ///< The reaction's condition.
  std::string name{};       ///< That the game gave its interruption.
  std::string map{};        ///< In a realm: whose places the order means, once the agent has left it.
};

/// Where an agent was when an order was set aside.
struct Post {
  base::Location spot{};
  Vec facing{1, 0};
  bool stood = false;
  bool holds_leash = false;  ///< A chase has counted its leash from here.
};

/// The post of an agent that has resumed an order somewhere else. It is kept until the agent is back, or has moved on.
struct WayBack {
  Post post;
  Vec from{};              ///< Where the interruption ended.
  bool owes_walk = false;  ///< Its orders are only to stand, so they would not take it back themselves.
};

/// How long a reaction's current task has got nowhere. See reaction_review.cpp.
struct Patience {
  float spent = 0;                   ///< Seconds.
  std::optional<float> least_gap{};  ///< Metres to a target that moves.
};

/// An order that was set aside.
struct Suspended {
  Task task;
  base::ShortList<Task> parents{};
  Step steps_to_tick = 0;  ///< 0 if it had no tick to come.
  int reaction_priority = not_a_reaction;
  Cause cause{};
  std::optional<Post> post{};    ///< None after a teleport, or from format 1.
  bool has_said_no_way = false;  ///< Its `NoWay` set off the reaction that interrupted it, and is not repeated.
  Step since = 0;
};

/// What there is to an agent's orders besides its current task.
struct Agenda {
  base::ShortList<Task> parents;
  base::ShortList<Suspended> suspended;
  int reaction_priority = not_a_reaction;  ///< That of the reaction that gave the current order,
  Cause cause;                             ///< and its cause.
  Patience patience;
  std::optional<WayBack> way_back;
  Step next_attack = 0;  ///< Kept here between chases.
  /// A reaction to a failure is not set off by its own failure, or it would never let go.
  Step ignores_failures_until = 0;
  /// Nor is a reaction to `Arrived` set off when a resumed order finds that it is still at its goal.
  Step ignores_arrivals_until = 0;
  /// Until when each option is cooling down, by a hash of the option. They outlast the choice that they are part of.
  base::ShortList<std::pair<std::uint64_t, Step>> cooldowns;
  base::ShortList<std::uint32_t> spent_reactions;  ///< They have fired on a condition alone, which has held ever since.
  std::uint32_t jumps = 0;    ///< How often it has been put somewhere else while it had a container.
  std::string reactions_map;  ///< As `Cause::map`, for its reactions.

  [[nodiscard]] bool is_reacting() const { return reaction_priority != not_a_reaction; }
  [[nodiscard]] bool is_empty() const {
    return parents.empty() && suspended.empty() && !is_reacting() && !way_back && next_attack == 0 &&
           ignores_failures_until == 0 && ignores_arrivals_until == 0 && cooldowns.empty() && spent_reactions.empty() &&
           jumps == 0 && cause.map.empty() && reactions_map.empty();
  }
};

struct Mind {
  Task task;
  base::Rare<Agenda> agenda;  ///< Once it has one, it keeps it.
  base::Random random;
};

/// An event as one agent's reactions see it.
struct Cue {
  Trigger trigger = Trigger::Seen;
  AgentId agent;
  Target subject{};
  std::string_view name{};  ///< What `Reaction::only` is compared with, or else
  AgentId tagged{};         ///< whose tags it is looked for among.
  float range = -1;         ///< Metres from the subject, an agent, within which it is heard; -1 is everywhere.
};

/// Who has asked to be told at once of the removal of what. It is made at the first removal after a step.
struct RemovalIndex {
  bool is_made = false;
  base::Vector<std::pair<std::uint64_t, Slot>> by_target;  ///< Sorted by the value of the target's id.
  base::Vector<Slot> later;                                ///< Those who have asked since.
};

struct AgentStore : objects::ObjectStore {
  using ObjectStore::ObjectStore;

  base::Vector<Mind> minds;
  base::Vector<Behaviour> behaviours;  ///< That of each one's outermost order.
  base::Vector<Step> next_ticks;

  /// An empty list stays until the reactions that its agent is carrying out are over.
  base::SortedMap<Slot, std::vector<Reaction>> reactions;
  /// Who has a reaction to `Emitted`, by its `only`.
  base::SortedMap<std::string, base::SortedSet<Slot>, std::less<>> emit_listeners;
  base::Vector<objects::SpreadingNoise> emitted;  ///< Events with a range that are still on their way to some of those.
  base::Vector<Event> unanswered;  ///< Events that reactions raised, which are reacted to in the next step.

  base::NotCopied<base::SortedMap<std::string, CustomRule, std::less<>>> custom_rules;
  base::SortedSet<Slot> rule_users;      ///< All who have a `Custom` order, and some who had.
  base::Vector<Event> events_for_rules;  ///< Those of the step before, if there are custom rules.

  /// By its name, all who have a `Meet` in their orders, and some who have not.
  base::SortedMap<std::string, base::SortedSet<Slot>, std::less<>> meeters;
  std::uint64_t luck = 0;    ///< The world's seed, for `chance`.
  bool is_skipping = false;  ///< Orders are being carried out at once, so none repeats.

  // Working memory.
  base::NotCopied<base::SortedMap<std::string, schema::Condition, std::less<>>> parsed_conditions;
  base::NotCopied<base::Vector<Slot>> to_review;
  base::NotCopied<base::Vector<Event>> answering;
  base::NotCopied<base::Vector<Cue>> cues;
  base::NotCopied<base::Vector<Slot>> listeners;
  RemovalIndex removal_index;

  void set_next_tick(Slot slot, Step step) {
    next_ticks[slot] = step;
    if (step == 0 && removal_index.is_made) removal_index.later.push_back(slot);
  }
  base::NotCopied<base::Vector<std::pair<AgentId, std::size_t>>> events_by_agent;
};

/// One agent, as the runtime and the world's commands see it.
struct Actor {
  AgentStore& store;
  Slot slot;

  operator TaskContext() const { return {store, slot}; }
  [[nodiscard]] crowd::Crowd& crowd() const { return store.crowd; }
  [[nodiscard]] const crowd::Body& body() const { return store.crowd.bodies[slot]; }
  [[nodiscard]] const crowd::Trip& trip() const { return store.crowd.trips[slot]; }
  [[nodiscard]] Mind& mind() const { return store.minds[slot]; }
  [[nodiscard]] const Agenda& agenda() const { return *mind().agenda; }
};

/// The agent's own stream for `chance`, which is the same on every map.
inline std::uint64_t luck_of(const AgentStore& store, Slot slot) {
  const objects::IdPool& ids = store.agent_ids;
  return ids[slot].is_guest ? ids.guest_in(slot).luck : base::scrambled(store.luck) + ids[slot].born;
}

/// For the few orders that work on the stack itself.
inline Actor actor_of(TaskContext self) { return {static_cast<AgentStore&>(self.objects()), self.slot()}; }

/// The state of the current task if it is of this kind, or else of the latest such that was set aside, or null.
template <class State>
State* find_task(Mind& mind) {
  auto* state = mind.task.get_if<State>();
  for (std::size_t i = mind.agenda->suspended.size(); state == nullptr && i-- > 0;)
    state = mind.agenda.edit().suspended[i].task.get_if<State>();
  return state;
}

}  // namespace npc::behaviour
