// Delivers events to the game's callbacks, which may do almost anything, throwing included.
#pragma once

#include "base/heap.hpp"
#include "objects/object_store.hpp"

#include <npc/events.hpp>

#include <functional>
#include <memory>
#include <span>

namespace npc {
class World;
}  // namespace npc

namespace npc::world {

class Dispatcher {
 public:
  using Callback = std::function<void(const Event&)>;
  using StepCallback = std::function<void(const World&)>;

  /// Returns a number that is never zero and never used again. One of the two is empty.
  std::uint64_t subscribe(Callback callback, StepCallback step_callback);
  bool unsubscribe(std::uint64_t number);

  /// Takes over the events that have been raised. They come after any that a throw left over.
  void take(base::Vector<Event>& raised);
  void take(Event event) { due_.push_back(std::move(event)); }
  /// Delivers the next of them alone, if there is one.
  void deliver_next(const objects::ObjectStore& store) { deliver_next(store, subscribers_.size()); }
  /// Delivers them, and then tells those who listen for steps.
  void deliver(const objects::ObjectStore& store, const World& world);

  void forget_delivered() { delivered_.clear(); }
  [[nodiscard]] std::span<const Event> delivered() const { return delivered_; }

  /// Those that no callback has had yet: the rest of a step's, during a callback or after one threw.
  [[nodiscard]] std::span<const Event> undelivered() const {
    return std::span(due_).subspan(next_event_ + (called_up_to_ == 0 ? 0 : 1));
  }
  /// Forgets all other events.
  void start_over(std::span<const Event> undelivered);

 private:
  struct Subscriber {
    Callback callback;
    StepCallback step_callback;
    std::uint64_t number = 0;
    bool active = true;
  };

  void drop_ended();
  void deliver_next(const objects::ObjectStore& store, std::size_t audience);

  // Each is on the heap, and stays until no callback runs, so that one may subscribe or unsubscribe while it runs.
  base::Vector<std::unique_ptr<Subscriber>> subscribers_;
  std::uint64_t latest_number_ = 0;
  base::Vector<Event> due_;
  base::Vector<Event> delivered_;
  std::size_t next_event_ = 0;
  std::uint64_t called_up_to_ = 0;  // the latest subscriber to have had the next event
};

}  // namespace npc::world
