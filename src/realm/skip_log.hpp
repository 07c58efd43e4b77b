// The events of a skip in time, boiled down to those that the game needs in order to catch up.
#pragma once

#include "realm/realm_state.hpp"

#include <list>
#include <unordered_map>

namespace npc::realm {

class SkipLog {
 public:
  struct Entry {
    WorldState* world = nullptr;
    Event event;
  };

  using Entries = std::list<Entry, base::Allocator<Entry>>;

  /// For one that was raised before the skip.
  void keep(WorldState& world, Event event) { entries_.push_back({&world, std::move(event)}); }
  void add(WorldState& world, Event event);
  /// Oldest first.
  [[nodiscard]] Entries& entries() { return entries_; }

 private:
  /// The kind of event, its agent and the thing that it is about.
  using Topic = std::array<std::uint64_t, 3>;
  struct TopicHash {
    std::size_t operator()(const Topic& topic) const noexcept {
      return static_cast<std::size_t>(base::scrambled(topic[1] + topic[2]) + topic[0]);
    }
  };

  void replace(const Topic& topic, WorldState& world, Event event);
  /// Drops the latest on the topic. False if there is none.
  bool drop(const Topic& topic);
  void add_change_of_map(WorldState& world, ChangedMap change);

  Entries entries_;
  std::unordered_map<Topic, Entries::iterator, TopicHash, std::equal_to<>,
                     base::Allocator<std::pair<const Topic, Entries::iterator>>>
      latest_;
};

}  // namespace npc::realm
