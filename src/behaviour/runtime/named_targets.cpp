#include "behaviour/runtime/named_targets.hpp"

#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/factions.hpp"
#include "objects/facts.hpp"
#include "objects/portals.hpp"
#include "objects/senses.hpp"
#include "objects/things.hpp"

namespace npc::behaviour {
namespace {

// Seconds between looks for a better one of a group, and the share of the distance within which that has to be.
constexpr double group_review_interval = 0.5;
constexpr double much_nearer = 0.6;

double gap_to(TaskContext self, const Target& thing) {
  const std::optional<base::Location> there = position_of(self.objects(), thing);
  return there ? crowd::length_of_way(location_of(self.body()), *there) : base::infinity;
}

/// As the field takes it, or nothing.
Target suited(TaskContext self, const Target& thing, unsigned aims) {
  if (thing == Target(self.id())) return {};
  const std::optional<base::Location> there = position_of(self.objects(), thing);
  if (there && schema::suits(thing, aims)) return thing;
  return there && aims == (schema::aim::point | schema::aim::name) ? self.objects().vector_at(*there) : Target{};
}

/// In a straight line. Of two as near, the first that `find_named` lists.
Target nearest_named(TaskContext self, const std::string& name, unsigned aims) {
  Target best;
  double least = base::infinity;
  for (const Target& thing : find_named(self.objects(), name)) {
    const double gap = gap_to(self, thing);
    if (gap >= least || !suited(self, thing, aims)) continue;
    least = gap;
    best = suited(self, thing, aims);
  }
  const Place* place = best ? nullptr : find_place(self.objects(), name);
  return place != nullptr ? suited(self, place->position, aims) : best;
}

Target nearest_of_group(TaskContext self, std::string_view word, double reach, bool only_seen) {
  const objects::ObjectStore& store = self.objects();
  std::pair best(reach, none);
  for (const Slot other : bodies_near(store.crowd, self.body().position, reach)) {
    const std::pair own(crowd::length_of_way(location_of(self.body()), location_of(store.crowd.bodies[other])), other);
    if (own < best && other != self.slot() && store.agent_ids.contains(other) &&
        counts_as(store, self.slot(), other, word) && (!only_seen || is_in_sight_line(store, self.slot(), other)))
      best = own;
  }
  return best.second != none ? store.agent_ids.id_of(best.second) : Target{};
}

Target nearest_seen(TaskContext self, std::string_view word) {
  return nearest_of_group(self, word, senses_of(self.objects(), self.slot()).sight_range, true);
}

Target choose_from_group(TaskContext self, std::string_view word, Search search) {
  Target best = search.prefers_seen ? nearest_seen(self, word) : Target{};
  // Ever wider circles, so that a crowd costs no more than those nearby.
  constexpr double first_reach = 8;
  const double most = std::min(search.most, base::longest_distance);
  for (double reach = first_reach; !best; reach *= 4) {
    best = nearest_of_group(self, word, std::min(reach, most), false);
    if (reach >= most) break;
  }
  return best;
}

struct NameLookupTask {
  Order order;
  bool is_of_group = false;  ///< Its target has been chosen from one.
  std::string frame{};
  std::optional<Order> child{};

  static constexpr auto fields() {
    return record("NameLookupTask", field(1, "order", &NameLookupTask::order, as::plain.since(2)),
                  field(2, "is_of_group", &NameLookupTask::is_of_group, as::plain.since(2)),
                  field(3, "frame", &NameLookupTask::frame, as::name.since(2)))
        .besides(&NameLookupTask::child);
  }
};

/// Empty unless the order aims at a name that may be a group's.
std::string_view group_word_of(const Order& order) {
  const std::string* word = nullptr;
  if (const auto* chase = std::get_if<Chase>(&order)) word = chase->target.get_if<std::string>();
  if (const auto* flee = std::get_if<Flee>(&order)) word = flee->target.get_if<std::string>();
  return word != nullptr ? *word : std::string_view();
}

bool is_of_group(TaskContext self, std::string_view word, const Target& thing) {
  const auto* id = thing.get_if<AgentId>();
  const std::optional<Slot> other = id != nullptr ? self.objects().agent_ids.slot_of(*id) : std::nullopt;
  return other && !word.empty() && counts_as(self.objects(), self.slot(), *other, word);
}

void watch_group(TaskContext self) {
  const Step period = std::max<Step>(1, self.crowd().steps_in(group_review_interval));
  self.watch({.until = self.crowd().now + period - (self.crowd().now + self.slot()) % period});
}

/// Whether one that was after a member of a group has another to deal with.
bool has_more_to_do(TaskContext self, const NameLookupTask& task) {
  const Target next = nearest_seen(self, group_word_of(task.order));
  const Target last = actor_of(self).mind().task->target();
  if (!next || next == last) return false;
  const auto* flee = std::get_if<Flee>(&task.order);
  return flee != nullptr
             ? distance(position_of(self.objects(), next).value_or(base::Location{}).ground, self.body().position) <
                   flee->distance
             : !is_of_group(self, group_word_of(task.order), last) || gap_to(self, next) < gap_to(self, last);
}

Next next_child(TaskContext self, NameLookupTask& task, std::optional<Outcome> last) {
  if ((last || task.is_of_group) && !(task.is_of_group && has_more_to_do(self, task)))
    return {.progress = {last.value_or(Outcome::Succeeded)}};
  task.frame = self.objects().realm.map;
  task.child = with_names_looked_up(self, task.order);
  if (!task.child) return {.progress = failed(Failure::UnknownName)};
  schema::for_each_own_target(*task.child, [&](const Target& target, const schema::Spec&, bool) {
    task.is_of_group = is_of_group(self, group_word_of(task.order), target);
  });
  if (task.is_of_group) watch_group(self);
  return {&*task.child};
}

bool review(TaskContext self, NameLookupTask& task, std::optional<Step> /*set_aside_for*/) {
  if (!task.is_of_group) return false;
  watch_group(self);
  if (actor_of(self).mind().task.is(journey_kind())) return false;
  const std::string_view word = group_word_of(task.order);
  const Target target = actor_of(self).mind().task->target();
  if (!is_of_group(self, word, target)) return true;
  return gap_to(self, nearest_seen(self, word)) < much_nearer * gap_to(self, target) && has_more_to_do(self, task);
}

bool amend(TaskContext self, NameLookupTask& task, const Order& order) {
  const std::optional<Order> child = first_name_in(order) ? with_names_looked_up(self, order) : std::nullopt;
  if (!child || !actor_of(self).mind().task->amend(self, *child)) return false;
  task.order = order;
  task.is_of_group = is_of_group(self, group_word_of(order), actor_of(self).mind().task->target());
  if (task.is_of_group) watch_group(self);
  return true;
}

constexpr Traits<NameLookupTask> name_lookup_traits =
    container_traits<NameLookupTask>("by name", nullptr, nullptr, {next_child, review, nullptr}, amend);

}  // namespace

const TaskKind& name_lookup_kind() { return TaskOf<name_lookup_traits, UINT8_MAX - 1>::its_kind; }

std::string_view name_meant(TaskContext self, std::string_view name) {
  const objects::ObjectStore& store = self.objects();
  if (const objects::FactData* data = fact_known_to(store, self.slot(), name)) {
    const Value& value = data->fact.value;
    if (const auto* other_name = value.target.get_if<std::string>()) name = *other_name;
    if (!value.text.empty()) name = value.text;
  }
  const auto [map, rest] = split_map(store, name);
  return store.realm.is_here(map) || character_from(store, map, rest).second == &store ? rest : name;
}

const Polygon& area_called(TaskContext self, std::string_view name) {
  const Place* place = find_place(self.objects(), name_meant(self, name));
  return place != nullptr ? place->area : base::defaults_of<Polygon>();
}

Target look_up(TaskContext self, const std::string& name, const schema::Spec& spec, Search search) {
  const objects::FactData* data = fact_known_to(self.objects(), self.slot(), name);
  const Target& held = data != nullptr ? data->fact.value.target : base::defaults_of<Target>();
  if (held && held.get_if<std::string>() == nullptr)
    return self.objects().realm.is_here(data->map) ? suited(self, held, spec.aims) : Target{};
  const std::string word(name_meant(self, name));
  Target found = nearest_named(self, word, spec.aims);
  if (!found && word != name) found = nearest_named(self, name, spec.aims);
  // One who was sent to a map is there.
  if (!found && word == self.objects().realm.map)
    found = suited(self, self.objects().vector_at(location_of(self.body())), spec.aims);
  return found || !spec.takes_groups ? found : choose_from_group(self, word, search);
}

Target first_name_in(const Order& order) {
  Target name;
  schema::for_each_own_target(order, [&](const Target& target, const schema::Spec& spec, bool) {
    if (!name && !spec.keeps_name && target.get_if<std::string>() != nullptr) name = target;
  });
  return name;
}

std::optional<Order> with_names_looked_up(TaskContext self, Order order) {
  bool has_all = true;
  const auto take_area = [&](auto* roaming) {
    const auto* name = roaming != nullptr ? roaming->home.template get_if<std::string>() : nullptr;
    if (name != nullptr && roaming->area.empty()) roaming->area = area_called(self, *name);
  };
  take_area(std::get_if<Wander>(&order));
  take_area(std::get_if<Potter>(&order));
  if (auto* set = std::get_if<Set>(&order); set != nullptr && is_name_on_another_map(self, set->target))
    set->value = std::exchange(set->target, {});
  schema::for_each_own_target(order, [&](Target& target, const schema::Spec& spec, bool) {
    const auto* name = target.get_if<std::string>();
    if (name == nullptr) return;
    target = look_up(self, *name, spec, {.prefers_seen = true});
    has_all = has_all && target;
  });
  return has_all ? std::optional(std::move(order)) : std::nullopt;
}

base::Vector<Slot> rest_of_group(TaskContext self, double metres) {
  const Mind& mind = actor_of(self).mind();
  base::Vector<Slot> rest;
  if (mind.agenda->parents.empty() || !mind.agenda->parents.back().is(name_lookup_kind())) return rest;
  const auto& lookup = *static_cast<const NameLookupTask*>(mind.agenda->parents.back()->state());
  if (!lookup.is_of_group) return rest;
  for (const Slot other : bodies_near(self.crowd(), self.body().position, metres)) {
    const Target id = self.objects().agent_ids.id_of(other);
    if (other != self.slot() && id != mind.task->target() && gap_to(self, id) <= metres &&
        is_of_group(self, group_word_of(lookup.order), id) && is_in_sight_line(self.objects(), self.slot(), other))
      rest.push_back(other);
  }
  std::ranges::sort(rest);
  return rest;
}

}  // namespace npc::behaviour
