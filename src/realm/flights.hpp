// How bodies move while time is skipped. A trip's way is searched for once, and the body is put further along it
// whenever its map is looked at. It meets nobody.
#pragma once

#include "realm/realm_state.hpp"

namespace npc::realm {

/// Those of one world.
class Flights {
 public:
  explicit Flights(WorldState& world) : world_(&world) {}

  /// Starts one for each body that has a new trip, or whose way a door may have come to bar.
  void launch();
  /// Brings each up to the present step, and ends the trips of those that have got there.
  void advance();
  /// When the next of them gets there.
  [[nodiscard]] Step next_end() const { return next_end_; }
  /// Call at the end. It leaves each body that has moved clear of the others, and ready to walk on.
  void land();

 private:
  struct Flight {
    std::uint64_t serial = 0;  // of its trip
    base::Vec goal{};
    crowd::Way way;
    base::Vector<crowd::WayPoint> points;  // the last is `way.end`
    std::size_t next = 1;
    base::Location at;
    double metres_left = 0;
    Step moved_at = 0;
  };

  [[nodiscard]] bool is_current(Slot slot, const Flight& flight) const;
  void start(Slot slot);
  /// Returns whether it has got there.
  bool fly(Slot slot, Flight& flight);
  void settle(Slot slot);

  WorldState* world_;
  base::SortedMap<Slot, Flight> all_;
  base::SortedSet<Slot> moved_;
  Step next_end_ = objects::never;
};

}  // namespace npc::realm
