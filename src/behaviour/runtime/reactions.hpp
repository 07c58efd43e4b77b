// Reactions: reactions.cpp fires them on events, and reaction_review.cpp looks after what lasts.
#pragma once

#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {

/// Seconds for which a reaction, or any chase, puts up with having no way to its target.
inline constexpr float patience_seconds = 5;
/// An event is reacted to in the step in which it is raised, or in the next.
inline constexpr Step steps_to_react = 2;

/// What their table cannot say. It does nothing if there is a complaint already.
void validate_reactions(Actor actor, std::span<const Reaction> reactions, base::Validator& valid);
/// Adds them to `AgentStore::emit_listeners`, as `set_reactions` does.
void index_reactions(AgentStore& store, Slot slot, std::span<const Reaction> reactions);
void set_reactions(Actor actor, const std::vector<Reaction>& reactions);

/// Fires the reactions to the events that have been raised. Those that this raises in turn wait for the next step,
/// so reactions that set each other off cannot hang it.
void react(AgentStore& store);

/// The index of the reaction that the cue would set off, or `none`.
std::uint32_t best_reaction(Actor actor, std::span<const Reaction> reactions, const Cue& cue);
inline Cue sighting_of(AgentId watcher, AgentId seen) { return {Trigger::Seen, watcher, seen, {}, seen}; }
bool is_free_for(Actor actor, const Reaction& reaction);
void fire(Actor actor, const Reaction& reaction, const Cue& cue);

/// For those whose turn it is: ends reactions that get nowhere or whose subject no longer matches, and fires those to
/// somebody who was in sight already.
void review_reactions(AgentStore& store);
/// Fires a reaction whose condition has come to hold, and watches those conditions.
void answer_conditions(Actor actor);
/// Whether a reaction has given up on the other, and nothing has changed that would make another try end better.
bool is_out_of_reach(Actor actor, AgentId other, const std::optional<objects::Retry>& retry);
/// Whether the agent last saw somebody whom a reaction of its own would flee, too near this place for it to stay there.
bool would_flee_from(Actor actor, Vec place);
/// Call when the current task, a reaction's, has failed.
void note_failed_reaction(Actor actor, Failure reason);

// For orders.

/// Whether the current order is a reaction to an agent that has gone, or has lost the tag that set the reaction off.
bool has_lost_subject(TaskContext self);
/// Whether the current order is a reaction to that very agent, and it has lost that tag.
bool has_lost_subject(TaskContext self, const Target& target);
/// If the current order is a reaction to seeing this target or to its attack, says when it is to fire again.
void retry_later(TaskContext self, const Target& target, const objects::Retry& retry);
/// What would make another try worth while, now that the agent's trip has found no way to a target.
objects::Retry retry_after_no_way(TaskContext self, const Target& target);
/// Where the agent last saw the others that it would flee, besides this threat.
std::vector<Vec> other_threats(TaskContext self, const Target& threat);

}  // namespace npc::behaviour
