#include "behaviour/runtime/scheduler.hpp"

#include "base/hints.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "crowd/planning/mesh_change.hpp"

namespace npc::behaviour {
namespace {

void tick(Actor actor) {
  actor.store.next_ticks[actor.slot] = never;
  carry_on(actor, actor.mind().task->on_tick(actor));
}

/// 0 for a target that is no id.
std::uint64_t id_value_of(const Target& target) {
  return target.visit([](const auto& held) -> std::uint64_t {
    if constexpr (requires { held.value; }) {
      return held.value;
    } else {
      return 0;
    }
  });
}

/// They lie far apart in memory, so their records are asked for ahead, and then what those point to.
std::uint32_t tick_each(AgentStore& store, std::span<const Slot> due) {
  constexpr std::size_t lead = 3;
  const crowd::Crowd& crowd = store.crowd;
  std::uint32_t ticks = 0;
  for (std::size_t i = 0; i < due.size(); ++i) {
    const Slot later = due[std::min(i + 2 * lead, due.size() - 1)];
    base::prefetch_all(store.minds[later], crowd.bodies[later], crowd.params[later], crowd.trips[later],
                       crowd.routes[later], crowd.avoidance_states[later], crowd.views[later]);
    base::prefetch(store.minds[due[std::min(i + lead, due.size() - 1)]].task->state());
    // Another's tick may have given it a new order.
    if (store.next_ticks[due[i]] > crowd.now || crowd.suspended[due[i]]) continue;
    tick({store, due[i]});
    ++ticks;
  }
  return ticks;
}

}  // namespace

void review_due_conditions(AgentStore& store) {
  prune_parsed_conditions(store);
  store.wakeups.list_due(store.crowd.now, store.to_review);
  for (const Slot slot : store.to_review) {
    if (store.crowd.suspended[slot]) continue;
    store.wakeups.clear(slot);
    answer_conditions({store, slot});
    review_containers({store, slot});
  }
}

std::uint32_t tick_due_tasks(AgentStore& store) {
  // Most are not due, so they are passed over in blocks, with no branch for each.
  constexpr Slot block = 32;
  store.removal_index.is_made = false;
  const Step now = store.crowd.now;
  const auto slots = static_cast<Slot>(store.next_ticks.size());
  std::array<Slot, std::size_t{8} * block> due;
  std::size_t count = 0;
  std::uint32_t ticks = 0;
  for (Slot first = 0; first < slots; first += block) {
    const Slot end = std::min(first + block, slots);
    // The top bit stays set while every step is still to come: `never` has it, and the others wrap round to it.
    Step all_later = ~Step{0};
    for (const Step at : std::span(store.next_ticks).subspan(first, end - first)) all_later &= at | (now - at);
    if (all_later >> 63U != 0) continue;
    for (Slot slot = first; slot < end; ++slot) {
      due[count] = slot;
      count += store.next_ticks[slot] <= now ? 1U : 0U;
    }
    if (count + block > due.size()) ticks += tick_each(store, std::span(due).first(std::exchange(count, 0)));
  }
  return ticks + tick_each(store, std::span(due).first(count));
}

void report_trip_ends(AgentStore& store) {
  for (const crowd::TripReport& report : store.crowd.reports) {
    const Actor actor{store, report.slot};
    // A body can be blocked and then arrive within one step. Only the latest outcome stands.
    if (actor.trip().state != report.outcome || note_trip_end(actor, report.outcome)) continue;
    if (report.outcome == WalkState::NoWay && go_round_by_portals(actor)) continue;
    carry_on(actor, actor.mind().task->on_trip_end(actor, report.outcome));
  }
  store.crowd.reports.clear();
}

void report_body_change(Actor actor) {
  actor.mind().task->on_body_change(actor);
  if (actor.trip().options.to_post) set_pace(actor.crowd(), actor.slot, TaskContext(actor).pace(false));
}

void report_removal(AgentStore& store, const Target& removed) {
  RemovalIndex& index = store.removal_index;
  constexpr std::size_t most_later = 256;
  if (!std::exchange(index.is_made, true) || index.later.size() > most_later) {
    index.by_target.clear();
    index.later.clear();
    for (Slot slot = 0; slot < store.next_ticks.size(); ++slot) {
      if (store.next_ticks[slot] == 0)
        index.by_target.emplace_back(id_value_of(store.minds[slot].task->target()), slot);
    }
    std::sort(index.by_target.begin(), index.by_target.end());
  }
  base::Vector<Slot> concerned = index.later;
  for (auto entry =
           std::lower_bound(index.by_target.begin(), index.by_target.end(), std::pair(id_value_of(removed), Slot{0}));
       entry != index.by_target.end() && entry->first == id_value_of(removed); ++entry)
    concerned.push_back(entry->second);
  base::sort_unique(concerned);
  for (const Slot slot : concerned) {
    if (store.next_ticks[slot] == 0 && store.minds[slot].task->target() == removed) tick({store, slot});
  }
}

void report_opened_ways(AgentStore& store) {
  if (store.news.retry_at != 0 && store.news.retry_at <= store.crowd.now) {
    store.news.retry_at = 0;
    store.agent_ids.for_each([&](Slot slot) {
      if (store.crowd.trips[slot].stopped_by_barrier) retry_if_way_opened(store.crowd, slot);
    });
  }
  for (const Slot slot : std::exchange(store.let_through, {})) {
    const Actor actor{store, slot};
    carry_on(actor, actor.mind().task->on_way_opened(actor, Opening::Likely));
  }
}

void report_changed_ground(AgentStore& store) {
  if (!std::exchange(store.news.a_way_may_have_opened, false)) return;
  // Only a search can tell whether there is now a way round a door, and an obstacle may move in every frame.
  const Step patience = store.crowd.steps_in(1);
  store.agent_ids.for_each([&](Slot slot) {
    const Actor actor{store, slot};
    const crowd::Trip& trip = actor.trip();
    if (!trip.stopped_by_barrier || static_cast<std::uint32_t>(store.crowd.now) - trip.planned_at >= patience) {
      retry_if_way_opened(store.crowd, slot);
    } else if (store.news.retry_at == 0) {
      store.news.retry_at = store.crowd.now + patience;
    }
    carry_on(actor, actor.mind().task->on_way_opened(actor, Opening::Possible));
  });
}

}  // namespace npc::behaviour
