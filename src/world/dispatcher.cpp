#include "world/dispatcher.hpp"

#include "base/call.hpp"
#include "objects/portals.hpp"
#include "schema/events.hpp"

#include <algorithm>
#include <utility>

namespace npc::world {

std::uint64_t Dispatcher::subscribe(Callback callback, StepCallback step_callback) {
  subscribers_.push_back(
      std::make_unique<Subscriber>(Subscriber{std::move(callback), std::move(step_callback), ++latest_number_}));
  return latest_number_;
}

bool Dispatcher::unsubscribe(std::uint64_t number) {
  const auto found = std::partition_point(subscribers_.begin(), subscribers_.end(),
                                          [number](const auto& subscriber) { return subscriber->number < number; });
  return found != subscribers_.end() && (*found)->number == number && std::exchange((*found)->active, false);
}

void Dispatcher::drop_ended() {
  if (std::ranges::all_of(subscribers_, &Subscriber::active)) return;
  // What a callback owns may call the world as it is destroyed, so that waits until the list is whole again.
  const base::Call to_the_game;
  base::Vector<std::unique_ptr<Subscriber>> ended;
  for (auto& subscriber : subscribers_) {
    if (!subscriber->active) ended.push_back(std::move(subscriber));
  }
  std::erase(subscribers_, nullptr);
}

void Dispatcher::start_over(std::span<const Event> undelivered) {
  due_.assign(undelivered.begin(), undelivered.end());
  delivered_.clear();
  next_event_ = 0;
  called_up_to_ = 0;
}

void Dispatcher::take(base::Vector<Event>& raised) {
  due_.insert(due_.end(), raised.begin(), raised.end());
  raised.clear();
}

void Dispatcher::deliver_next(const objects::ObjectStore& store, std::size_t audience) {
  if (next_event_ == due_.size()) return;
  const Event& event = due_[next_event_];
  if (called_up_to_ == 0) {
    // The game may have freed whatever a removed agent's user data stands for.
    const AgentId agent = schema::agent_of(event);
    const auto outlives_agent = []<class E>(const E& /*held*/) { return schema::table<E>.outlives_agent; };
    if (agent && !store.agent_ids.slot_of(agent) && !std::visit(outlives_agent, event) &&
        !is_on_another_map(store, agent) &&
        (store.realm.atlas == nullptr || !store.realm.atlas->just_left.contains(agent))) {
      ++next_event_;
      return;
    }
    delivered_.push_back(event);
  }
  for (std::size_t i = 0; i < audience; ++i) {
    const Subscriber& subscriber = *subscribers_[i];
    if (!subscriber.active || !subscriber.callback || subscriber.number <= called_up_to_) continue;
    called_up_to_ = subscriber.number;
    const base::Call to_the_game;
    subscriber.callback(event);
  }
  ++next_event_;
  called_up_to_ = 0;
}

void Dispatcher::deliver(const objects::ObjectStore& store, const World& world) {
  drop_ended();
  // One that subscribes from a callback starts with the next step.
  const std::size_t audience = subscribers_.size();
  while (next_event_ < due_.size()) deliver_next(store, audience);
  due_.clear();
  next_event_ = 0;
  for (std::size_t i = 0; i < audience; ++i) {
    if (!subscribers_[i]->active || !subscribers_[i]->step_callback) continue;
    const base::Call to_the_game;
    subscribers_[i]->step_callback(world);
  }
}

}  // namespace npc::world
