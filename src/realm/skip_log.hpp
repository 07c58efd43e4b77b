// The events of a skip in time, boiled down to those that the game needs in order to catch up.
#pragma once

#include "realm/realm_state.hpp"

#include <list>

namespace npc::realm {

class SkipLog {
 public:
  struct Entry {
    WorldState* world = nullptr;
    Event event;
  };

  /// For one that was raised before the skip.
  void keep(WorldState& world, Event event) { entries_.push_back({&world, std::move(event)}); }
  void add(WorldState& world, Event event);
  /// Oldest first.
  [[nodiscard]] std::list<Entry>& entries() { return entries_; }

 private:
  /// The kind of event, its agent and the thing that it is about.
  using Topic = std::array<std::uint64_t, 3>;

  void replace(const Topic& topic, WorldState& world, Event event);
  /// Drops the latest on the topic. False if there is none.
  bool drop(const Topic& topic);
  void add_change_of_map(WorldState& world, ChangedMap change);

  std::list<Entry> entries_;
  base::SortedMap<Topic, std::list<Entry>::iterator> latest_;
};

}  // namespace npc::realm
