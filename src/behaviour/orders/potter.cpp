#include "base/area.hpp"
#include "behaviour/runtime/agent_store.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/senses.hpp"
#include "objects/spots.hpp"

namespace npc::behaviour {
namespace {

// After a stroll, so often it tries for a chat first. Then it tries for a spot, and failing that it strolls on.
constexpr double chat_share = 0.35;
// Metres within which it looks for somebody to chat with.
constexpr double chat_range = 8;
// Seconds that it gives itself to get to a spot or a partner, besides those that the straight line takes twice over.
constexpr double spare_seconds = 10;

struct PotterTask {
  Potter order;
  std::optional<base::Location> home{};
  bool strolls = false;  ///< So it is free for a chat.
  std::string frame{};
  std::optional<Order> child{};

  static constexpr auto fields() {
    return record("PotterTask", field(1, "order", &PotterTask::order, as::plain.since(2)),
                  field(2, "home", &PotterTask::home, as::in_world.since(2)),
                  field(3, "strolls", &PotterTask::strolls, as::plain.since(2)),
                  field(4, "frame", &PotterTask::frame, as::name.since(2)))
        .besides(&PotterTask::child);
  }
};

base::Area area_of(const PotterTask& task) {
  return task.order.area.empty() ? base::Area(task.home.value_or(base::Location{}).ground, task.order.radius)
                                 : base::Area(task.order.area);
}

/// So that nothing that gets nowhere holds it up for good.
Order in_good_time(TaskContext self, const Order& errand, float stay, double metres) {
  constexpr double slowest = 0.1;  // metres per second
  const double walking = 2 * metres / std::max<double>(self.pace(false), slowest);
  return for_seconds(static_cast<float>(std::min<double>(stay + walking + spare_seconds, limits::seconds)), errand);
}

std::optional<Order> spot_to_use(TaskContext self, const PotterTask& task, float stay) {
  objects::ObjectStore& store = self.objects();
  const base::Area area = area_of(task);
  std::uint32_t chosen = none;
  std::uint32_t count = 0;
  for (const std::uint32_t spot : spots_near(store, area.bounds())) {
    const objects::SpotData& data = store.spots[spot];
    const bool suits = data.holder == none && area.contains(data.location.ground) &&
                       may_use(store, self.slot(), spot) &&
                       (task.order.spots.empty() || objects::is_called(data.definition, task.order.spots));
    if (suits && self.random().below(++count) == 0) chosen = spot;
  }
  if (chosen == none || spare_work(self.crowd()) == 0) return std::nullopt;
  // A way that is longer than round the area's box leads out of it.
  const Vec size = area.bounds().high - area.bounds().low;
  crowd::Enquiry enquiry;
  const std::optional<crowd::Way> way = way_to_spot(store, self.slot(), chosen, enquiry, false, 2 * (size.x + size.y));
  if (!way) return std::nullopt;
  return in_good_time(self, Occupy{store.spots.id_of(chosen), stay, false}, stay, way->cost);
}

bool is_free_to_chat(const AgentStore& store, Slot slot) {
  return !store.crowd.suspended[slot] && std::ranges::any_of(store.minds[slot].agenda->parents, [](const Task& parent) {
    const auto* task = parent.get_if<PotterTask>();
    return task != nullptr && task->strolls && task->order.chats;
  });
}

std::optional<Order> chat_to_have(TaskContext self, const PotterTask& task, float stay) {
  AgentStore& store = actor_of(self).store;
  std::pair nearest(chat_range, none);
  for (const Slot other : bodies_near(store.crowd, self.body().position, chat_range)) {
    const crowd::Body& body = store.crowd.bodies[other];
    const std::pair own(distance(body.position, self.body().position), other);
    if (own < nearest && other != self.slot() && is_free_to_chat(store, other) &&
        area_of(task).contains(body.position) && has_clear_line(store.crowd, self.slot(), location_of(body)))
      nearest = own;
  }
  if (nearest.second == none) return std::nullopt;
  // It is spoken for: nobody else makes for it, and it starts nothing new after this stroll.
  for (Task& parent : store.minds[nearest.second].agenda.edit().parents) {
    if (auto* other = parent.get_if<PotterTask>()) other->strolls = false;
  }
  return in_good_time(self, Talk{store.agent_ids.id_of(nearest.second), stay}, stay, nearest.first);
}

Next next_child(TaskContext self, PotterTask& task, std::optional<Outcome> /*last*/) {
  const Potter& order = task.order;
  if (!task.home) task.frame = self.objects().realm.map;
  if (const auto* home = order.home.get_if<Point>(); !task.home)
    task.home = home != nullptr ? self.location_of(*home) : location_of(self.body());
  // A skip in time is one long stroll.
  const float skipped = std::max(0.0F, seconds_until(self.crowd(), end_of_skip(self.objects())));
  const float stay = std::min(
      static_cast<float>(self.random().between(order.shortest_stay, order.longest_stay)) + skipped, limits::seconds);
  task.child.reset();
  if (std::exchange(task.strolls, false) && skipped == 0 && self.objects().realm.is_here(task.frame)) {
    if (order.chats && self.random().between(0, 1) < chat_share) task.child = chat_to_have(self, task, stay);
    if (!task.child) task.child = spot_to_use(self, task, stay);
  }
  if (!task.child) {
    task.strolls = true;
    const base::Location home = task.home.value_or(base::Location{});
    const Point middle = home.height ? Point(self.objects().vector_at(home)) : Point(home.ground.x, home.ground.y);
    task.child = for_seconds(std::max(stay, static_cast<float>(self.crowd().step_seconds)),
                             Wander{.radius = order.radius, .home = middle, .area = order.area});
  }
  return {&*task.child};
}

}  // namespace

template <>
constexpr auto traits<Potter> = container_traits<PotterTask>("potter", nullptr, nullptr,
                                                             {next_child, nullptr, nullptr});
template const TaskKind& kind_of<Potter>();

}  // namespace npc::behaviour
