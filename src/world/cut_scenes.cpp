// Ends or finishes a named interruption for all its actors.
//
// To finish one, its orders are run as they are, but each trip is made in a jump and each wait is cut short. So what
// they do to goods, doors and facts needs no second mechanism.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "schema/events.hpp"
#include "world/commands.hpp"

#include <set>

namespace npc {

using behaviour::Actor;
using behaviour::Task;
using crowd::Slot;
using detail::WorldState;

namespace {

struct Performer {
  Slot slot = 0;
  base::ShortList<behaviour::Suspended> others{};  ///< Its orders but for its part.
  bool has_jumped = false;
};

std::vector<Performer> performers_of(const behaviour::AgentStore& store, std::string_view name) {
  std::vector<Performer> cast;
  store.agent_ids.for_each([&](Slot slot) {
    if (find_interruption(*store.minds[slot].agenda, name)) cast.push_back({slot});
  });
  return cast;
}

template <class... Kind>
bool is_any_of(const Task& task, Kind... behaviours) {
  return (task.is(behaviour::kind_of(behaviours)) || ...);
}

/// Whether its trips lead to an end, or to where the order would stay.
bool has_destination(const Task& task) {
  if (task.is(behaviour::kind_of(Behaviour::Patrol))) {
    const Order order = task->order();
    return std::get_if<Patrol>(&order)->mode == PatrolMode::Once;
  }
  return !is_any_of(task, Behaviour::Wander, Behaviour::Chase, Behaviour::Flee, Behaviour::FormUp);
}

/// Gets the agent past its current task, or one trip of it.
void skip_task(WorldState& world, Performer& performer) {
  const Actor actor{world.store, performer.slot};
  const auto& parents = actor.agenda().parents;
  Task& task = actor.mind().task;
  const auto never_ends = [](const Task& parent) {
    return is_any_of(parent, Behaviour::Schedule, Behaviour::Potter, Behaviour::Custom);
  };
  auto depth = static_cast<std::size_t>(std::ranges::find_if(parents, never_ends) - parents.begin());
  if (depth > 0 && task.is(behaviour::pause_kind())) depth = std::min(depth, parents.size() - 1);
  const objects::Claim* claim = actor.store.claims.all.find(actor.slot);
  const bool queues = claim != nullptr && !claim->holds() && !claim->is_set_aside;
  if (depth == parents.size() && has_destination(task) && !queues) {
    if (actor.body().drive == crowd::Drive::Route && !actor.trip().options.to_post) {
      performer.has_jumped = true;
      world::end_trip_at_once(actor, world::way_of_trip(actor));
      return behaviour::report_trip_ends(actor.store);
    }
    if (is_any_of(task, Behaviour::Face)) static_cast<void>(task->on_tick(actor));
    if (!is_zero(actor.body().look)) face(actor.crowd(), actor.slot, actor.body().look);
    if (is_any_of(task, Behaviour::Patrol) &&
        std::exchange(actor.store.next_ticks[actor.slot], behaviour::never) != behaviour::never)
      return carry_on(actor, task->on_tick(actor));
  }
  end_at(actor, depth, behaviour::succeeded);
}

bool is_on_stage(const behaviour::AgentStore& store, const Performer& performer) {
  const behaviour::Agenda& agenda = *store.minds[performer.slot].agenda;
  return !agenda.cause.name.empty() || !agenda.suspended.empty();
}

/// Whether the rest of its part has to wait for its realm, to take it or somebody else to another map.
bool waits_for_realm(Actor actor, const world::Finishing& scene) {
  const Task& task = actor.mind().task;
  return actor.agenda().cause.name == scene.name &&
         (task.is(behaviour::journey_kind()) ||
          (scene.others_are_coming && is_any_of(task, Behaviour::Meet) && !has_everybody_come(actor)));
}

/// Each goes on until its next `Meet`, so that what they do to each other keeps its order.
void skip_parts(WorldState& world, std::vector<Performer>& cast, const world::Finishing& scene) {
  behaviour::AgentStore& store = world.store;
  const auto can_go_on = [&](const Performer& one) {
    return is_on_stage(store, one) && !waits_for_realm({store, one.slot}, scene);
  };
  const auto is_at_meeting = [&](const Performer& one) {
    return can_go_on(one) && is_any_of(store.minds[one.slot].task, Behaviour::Meet);
  };
  // More than any order that ends can need.
  constexpr std::size_t most_tasks = 2 * (limits::routine_steps + limits::waypoints);
  for (bool has_more = true; has_more;) {
    for (Performer& performer : cast) {
      for (std::size_t tasks = 0; can_go_on(performer) && !is_at_meeting(performer); ++tasks) {
        if (tasks < most_tasks) {
          skip_task(world, performer);
        } else {
          behaviour::end_order({store, performer.slot});
        }
      }
    }
    std::vector<Performer*> ready;
    for (Performer& performer : cast) {
      if (is_at_meeting(performer) && has_everybody_come(Actor{store, performer.slot})) ready.push_back(&performer);
    }
    const auto waiting = std::ranges::find_if(cast, is_at_meeting);
    // Those who wait for somebody outside the scene do so no longer.
    if (ready.empty() && waiting != cast.end()) ready.push_back(&*waiting);
    for (Performer* performer : ready) {
      if (is_at_meeting(*performer)) skip_task(world, *performer);
    }
    has_more = std::ranges::any_of(cast, can_go_on);
  }
}

/// Speech and acts that nobody had the time to see.
void drop_unseen_events(base::Vector<Event>& events, std::size_t first) {
  std::set<AgentId> acting;
  std::set<AgentId> talking;
  const auto is_unseen = [&](const Event& event) {
    const AgentId agent = schema::agent_of(event);
    if (std::holds_alternative<ActStarted>(event)) return acting.insert(agent).second;
    if (std::holds_alternative<TalkStarted>(event)) return talking.insert(agent).second;
    if (std::holds_alternative<ActEnded>(event)) return acting.erase(agent) > 0;
    return std::holds_alternative<TalkEnded>(event) ? talking.erase(agent) > 0 : std::holds_alternative<Said>(event);
  };
  events.erase(std::remove_if(events.begin() + static_cast<std::ptrdiff_t>(first), events.end(), is_unseen),
               events.end());
}

/// While the parts are skipped, each actor's other orders are kept off its stack. So none of those starts too soon.
void finish_parts(WorldState& world, std::vector<Performer> cast, const world::Finishing& scene) {
  behaviour::AgentStore& store = world.store;
  for (const Performer& performer : cast) store.minds[performer.slot].task->on_suspend({store, performer.slot});
  const std::size_t first_event = store.raised.size();
  {
    const detail::RaisedFlag skipping(store.is_skipping);
    for (Performer& performer : cast) performer.others = behaviour::single_out({store, performer.slot}, scene.name);
    for (const Performer& performer : cast) behaviour::resume_orders({store, performer.slot});
    skip_parts(world, cast, scene);
  }
  drop_unseen_events(store.raised, first_event);
  std::vector<Slot> finished;
  for (Performer& performer : cast) {
    const Actor actor{store, performer.slot};
    if (!is_on_stage(store, performer)) finished.push_back(performer.slot);
    auto& set_aside = actor.mind().agenda.edit().suspended;
    for (behaviour::Suspended& own : set_aside) performer.others.push_back(std::move(own));
    set_aside = std::move(performer.others);
    if (performer.has_jumped) world::settle_after_jumps(world, actor);
  }
  for (const Slot slot : finished) behaviour::resume_orders({store, slot});
}

base::Validator validator_for_scene(WorldState& world, std::string_view call, std::string_view name) {
  base::Validator valid = world.validator_on_ground(call);
  valid.named("the name", name);
  return valid;
}

}  // namespace

std::vector<Slot> world::finish_on_map(WorldState& world, const Finishing& scene) {
  const auto waits = [&](const Performer& one) { return waits_for_realm({world.store, one.slot}, scene); };
  world.commit_ground();
  std::vector<Performer> cast;
  while (!std::ranges::all_of(cast = performers_of(world.store, scene.name), waits))
    finish_parts(world, std::move(cast), scene);
  std::vector<Slot> left;
  left.reserve(cast.size());
  for (const Performer& performer : cast) left.push_back(performer.slot);
  return left;
}

Result<void> World::end_interruption(std::string_view name) {
  const base::Call entered = state_->enter();
  behaviour::AgentStore& store = state_->store;
  const base::Validator valid = validator_for_scene(*state_, "World::end_interruption", name);
  if (valid.failed()) return state_->refuse(valid.error());
  state_->commit_ground();
  // Ending one may end a talk that lies on another's, so each is found afresh.
  for (const Performer& performer : performers_of(store, name)) {
    while (const std::optional<std::size_t> level = find_interruption(*store.minds[performer.slot].agenda, name))
      behaviour::end_interruption({store, performer.slot}, *level);
  }
  return {};
}

Result<void> World::finish_interruption(std::string_view name) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  const base::Validator valid = validator_for_scene(world, "World::finish_interruption", name);
  if (valid.failed()) return world.refuse(valid.error());
  world::finish_on_map(world, {name});
  return {};
}

}  // namespace npc
