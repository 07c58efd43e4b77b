#include "behaviour/runtime/posts.hpp"

#include "behaviour/runtime/reactions.hpp"

namespace npc::behaviour {
namespace {

// Metres from its post within which an agent is at it.
constexpr double at_post = 0.5;

bool is_near(Actor actor, const Post& post, double metres) {
  return crowd::length_of_way(location_of(actor.body()), post.spot) <= metres;
}

/// Whether the stack is no more than a chase.
bool is_bare_chase(const Task& task, std::span<const Task> parents) {
  return task.is(kind_of(Behaviour::Chase)) &&
         (parents.empty() || (parents.size() == 1 && parents[0].is(name_lookup_kind())));
}

}  // namespace

Post post_of(Actor actor) {
  const crowd::Body& body = actor.body();
  const bool stands = body.drive == crowd::Drive::Stand;
  if (const std::optional<WayBack>& back = actor.agenda().way_back) {
    // A resumed order need not lead past the post. So the post lapses once the agent has gone as far from the end of
    // the interruption as the way back would have been.
    const bool has_moved_on =
        distance(body.position, back->from) > distance(back->post.spot.ground, back->from) + at_post;
    if (actor.trip().options.to_post || (!has_moved_on && !(stands && is_near(actor, back->post, at_post))))
      return back->post;
  }
  const crowd::YieldState& aside = *actor.crowd().avoidance_states[actor.slot].yielding;
  if (aside.has_post) return {{aside.post, aside.post_height}, aside.post_facing, true};
  return {location_of(body), stands && !is_zero(body.look) ? Vec(body.look) : Vec(body.facing), stands};
}

void take_up_post(Actor actor, bool was_reacting) {
  std::optional<WayBack>& back = actor.mind().agenda.edit().way_back;
  const crowd::Body& body = actor.body();
  if (!back || body.drive == crowd::Drive::Route || body.drive == crowd::Drive::Line) return;
  const Post post = back->post;
  const bool is_idle = actor.mind().task.is(kind_of(Behaviour::Idle));
  const bool is_steered = body.drive == crowd::Drive::Steer;
  const bool is_there = is_near(actor, post, at_post);
  // An idle agent has nothing to go back for, unless it is on a leash.
  const bool goes_back = !is_steered && !is_there && (post.holds_leash || (was_reacting && !is_idle));
  if (!goes_back) back.reset();
  if (is_steered || !post.stood) return;
  if (is_there) turn_to(actor.crowd(), actor.slot, post.facing);
  if (!goes_back) return;
  back->owes_walk = true;
  TaskContext(actor).stand();
}

void walk_back_if_owed(Actor actor) {
  const std::optional<WayBack>& back = actor.agenda().way_back;
  if (!back || !back->owes_walk || actor.trip().options.to_post) return;
  const WayBack owed = *back;
  if (actor.trip().state != WalkState::Stopped || actor.body().drive == crowd::Drive::Steer) {
    // Its orders have set it going.
    actor.mind().agenda.edit().way_back = WayBack{owed.post, owed.from};
  } else if (!would_flee_from(actor, owed.post.spot.ground)) {
    start_trip(actor.crowd(), actor.slot, {owed.post.spot}, TaskContext(actor).pace(false),
               {.all_or_nothing = true, .to_post = true});
  }
}

bool note_trip_end(Actor actor, WalkState outcome) {
  const bool was_to_post = actor.trip().options.to_post;
  // It may have come to the same goal from the other side.
  const double leeway = at_post + 2.0 * actor.trip().target.stop_within;
  if (was_to_post) TaskContext(actor).stand();
  if (actor.agenda().way_back && (was_to_post || outcome == WalkState::Arrived)) {
    Agenda& agenda = actor.mind().agenda.edit();
    const WayBack back = *std::exchange(agenda.way_back, std::nullopt);
    const Post& post = back.post;
    if (post.stood && is_near(actor, post, leeway)) turn_to(actor.crowd(), actor.slot, post.facing);
    const bool never_left =
        post.stood && is_near(actor, post, at_post) && distance(back.from, post.spot.ground) <= at_post;
    if (never_left) agenda.ignores_arrivals_until = actor.crowd().now + steps_to_react;
  }
  return was_to_post;
}

void forget_posts(Actor actor) {
  if (actor.trip().options.to_post) TaskContext(actor).stand();
  if (Agenda* agenda = actor.mind().agenda.edited()) {
    agenda->way_back.reset();
    for (Suspended& aside : agenda->suspended) aside.post.reset();
  }
}

void note_jump(Actor actor) {
  if (actor.agenda().parents.empty() && actor.agenda().suspended.empty()) return;
  ++actor.mind().agenda.edit().jumps;
  TaskContext(actor).watch({.until = 0});
}

Vec tie_leash(TaskContext self) {
  Mind& mind = actor_of(self).mind();
  Post* post = nullptr;
  bool is_away = mind.agenda->is_reacting() || is_bare_chase(mind.task, mind.agenda->parents);
  for (std::size_t i = mind.agenda->suspended.size(); is_away && i-- > 0;) {
    Suspended& aside = mind.agenda.edit().suspended[i];
    if (aside.post) post = &*aside.post;
    is_away = aside.reaction_priority != not_a_reaction || is_bare_chase(aside.task, aside.parents);
  }
  if (post == nullptr) return self.body().position;
  post->holds_leash = true;
  return post->spot.ground;
}

}  // namespace npc::behaviour
