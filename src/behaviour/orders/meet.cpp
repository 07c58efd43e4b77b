#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"

namespace npc::behaviour {
namespace {

struct MeetTask {
  Meet order;
  bool is_over = false;  ///< Set for all at once, when the last has come.

  static constexpr auto fields() {
    return record("MeetTask", field(1, "order", &MeetTask::order, as::plain.since(2)),
                  field(2, "is_over", &MeetTask::is_over, as::plain.since(2)));
  }
};

/// Null unless the agent stands at a meeting that is not over.
MeetTask* meeting_of(Actor actor) {
  auto* task = actor.mind().task.get_if<MeetTask>();
  return task != nullptr && !task->is_over ? task : nullptr;
}

/// One in an option or an entry may never be reached, so it does not count.
bool leads_to(const Order& order, std::string_view name) {
  if (const auto* meet = std::get_if<Meet>(&order)) return meet->name == name;
  bool leads = false;
  if (std::holds_alternative<Routine>(order) || std::holds_alternative<Until>(order))
    schema::for_each_child(order, [&](const Order& child) { leads = leads || leads_to(child, name); });
  return leads;
}

bool is_yet_to_come(const Agenda& agenda, std::string_view name) {
  const auto has_it_ahead = [&](const Task& parent) {
    return std::ranges::any_of(steps_ahead(parent), [&](const Order& step) { return leads_to(step, name); });
  };
  return std::ranges::any_of(agenda.parents, has_it_ahead) ||
         std::ranges::any_of(agenda.suspended, [&](const Suspended& aside) {
           const auto* task = aside.task.get_if<MeetTask>();
           return (task != nullptr && task->order.name == name && !task->is_over) ||
                  std::ranges::any_of(aside.parents, has_it_ahead);
         });
}

struct Attendance {
  int present = 0;
  std::optional<Actor>
      awaited;  ///< The first who is yet to come. If any of those waits at another meeting, it is one of them.
};

const base::SortedSet<Slot>& meeters_at(const AgentStore& store, std::string_view name) {
  const auto found = store.meeters.find(name);
  return found != store.meeters.end() ? found->second : base::defaults_of<base::SortedSet<Slot>>();
}

/// Returns whether nobody is left.
bool prune(AgentStore& store, std::string_view name, base::SortedSet<Slot>& slots) {
  // Those whose cut-scene is being skipped have their other orders off their stacks.
  if (store.is_skipping) return false;
  std::erase_if(slots, [&](Slot slot) {
    const MeetTask* task = meeting_of({store, slot});
    return (task == nullptr || task->order.name != name) && !is_yet_to_come(*store.minds[slot].agenda, name);
  });
  return slots.empty();
}

/// A meeting is of a whole realm.
template <class Visit>
void for_each_meeter(AgentStore& store, std::string_view name, Visit visit) {
  for_each_sharing(store, [&](objects::ObjectStore& each) {
    auto& host = static_cast<AgentStore&>(each);
    for (const Slot slot : meeters_at(host, name)) visit(Actor{host, slot});
  });
}

Attendance attendance_at(AgentStore& store, std::string_view name) {
  Attendance attendance;
  for_each_meeter(store, name, [&](Actor actor) {
    const MeetTask* task = meeting_of(actor);
    if (task != nullptr && task->order.name == name) {
      ++attendance.present;
    } else if ((!attendance.awaited || (task != nullptr && meeting_of(*attendance.awaited) == nullptr)) &&
               is_yet_to_come(actor.agenda(), name)) {
      attendance.awaited.emplace(actor);
    }
  });
  return attendance;
}

bool is_deadlocked(AgentStore& store, std::string_view name, const Attendance& attendance) {
  // Longer rings of meetings are not worth looking for in every poll.
  constexpr int longest_ring = 8;
  const auto awaited_at = [](const Attendance& there) { return there.awaited ? meeting_of(*there.awaited) : nullptr; };
  const MeetTask* other = awaited_at(attendance);
  for (int link = 0; link < longest_ring && other != nullptr; ++link) {
    if (other->order.name == name) return true;
    other = awaited_at(attendance_at(store, other->order.name));
  }
  return false;
}

Progress on_start(TaskContext self, MeetTask& task, Start /*start*/) {
  actor_of(self).store.meeters[task.order.name].insert(self.slot());
  self.stand();
  // Not at once, since the game may be about to give the others their parts.
  self.tick_at(self.crowd().now + 1);
  return running;
}

Progress on_tick(TaskContext self, MeetTask& task) {
  AgentStore& store = actor_of(self).store;
  const Step now = self.crowd().now;
  if (task.is_over) return succeeded;
  const Attendance attendance = attendance_at(store, task.order.name);
  if (attendance.awaited || attendance.present < task.order.actors) {
    self.tick_at(now + self.crowd().scan_period);
    return is_deadlocked(store, task.order.name, attendance) ? failed(Failure::Deadlock) : running;
  }
  for_each_meeter(store, task.order.name, [&](Actor actor) {
    MeetTask* other = meeting_of(actor);
    if (other == nullptr || other->order.name != task.order.name) return;
    other->is_over = true;
    actor.store.set_next_tick(actor.slot, now + 1);
  });
  if (prune(store, task.order.name, store.meeters[task.order.name])) store.meeters.erase(task.order.name);
  return running;
}

Waiting waiting(TaskContext self, const MeetTask& task) {
  const std::optional<Actor> awaited = attendance_at(actor_of(self).store, task.order.name).awaited;
  return {WaitReason::Meeting, awaited ? TaskContext(*awaited).id() : Target{}};
}

}  // namespace

// clang-format off
template <> constexpr Traits<MeetTask> traits<Meet>{
    .label = "meet", .colour = colours::standing, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = on_tick, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = waiting, .on_end = nullptr,
    .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Meet>();

void note_meetings(Actor actor, const Order& order) {
  schema::has_order<Meet>(order, [&](const Meet& meet) {
    actor.store.meeters[meet.name].insert(actor.slot);
    return false;
  });
}

void note_meetings(Actor actor) {
  const auto note_stack = [&](const Task& task, std::span<const Task> parents) {
    if (task.behaviour() == Behaviour::Meet) note_meetings(actor, task->order());
    for (const Task& parent : parents) {
      for (const Order& step : steps_ahead(parent)) note_meetings(actor, step);
    }
  };
  note_stack(actor.mind().task, actor.agenda().parents);
  for (const Suspended& aside : actor.agenda().suspended) note_stack(aside.task, aside.parents);
}

void prune_meetings(AgentStore& store) {
  constexpr std::size_t always_kept = 1'024;
  if (store.meeters.size() <= always_kept || store.crowd.now % store.crowd.steps_in(60) != 0) return;
  for (auto next = store.meeters.begin(); next != store.meeters.end();)
    next = prune(store, next->first, next->second) ? store.meeters.erase(next) : std::next(next);
}

bool has_everybody_come(Actor actor) {
  const MeetTask* task = meeting_of(actor);
  return task == nullptr || !attendance_at(actor.store, task->order.name).awaited;
}

}  // namespace npc::behaviour
