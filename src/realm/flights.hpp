// How bodies move while time is skipped. A trip's way is searched for once, and the body is put further along it only
// when that could matter. It meets nobody.
#pragma once

#include "realm/realm_state.hpp"

namespace npc::realm {

/// Those of one world.
class Flights {
 public:
  explicit Flights(WorldState& world) : world_(&world) {}

  /// Starts one for each body that has a new trip, or whose way a door may have come to bar.
  void launch();
  /// Ends the trips of those that have got there. Any other is brought up to the present step if it passes a door, is
  /// about to decide or has somebody after it, or with `moves_all`.
  void advance(bool moves_all);
  /// When the next of them gets there.
  [[nodiscard]] Step next_end() const { return next_end_; }
  /// Call when a door or the ground has changed.
  void forget_courses() { courses_.clear(); }
  /// For one that has come from another map.
  void note_arrival(Slot slot);
  /// Call at the end. It leaves each body that has moved clear of the others, and ready to walk on.
  void land();

 private:
  struct Course {
    crowd::Way way;
    base::Vector<crowd::WayPoint> points;  // the last is `way.end`
    double metres = 0;
    double winding = 1;  ///< How many times as far the body has to walk, with its way of moving.
    bool has_doors = false;
    Step taken_at = 0;
  };
  /// Of one agent: where from and where to, and how near.
  using Leg = std::tuple<AgentId, std::array<double, 7>>;

  struct Flight {
    AgentId agent{};           // null if there is no flight
    std::uint64_t serial = 0;  // of its trip
    base::Vec goal{};
    Course course;
    std::size_t next = 1;
    base::Location at;
    double speed = 0;
    double metres_left = 0;
    Step moved_at = 0;  // or when it is to set off
    Step ends_at = 0;
    bool has_moved = false;  // in this flight or any before
  };

  [[nodiscard]] bool is_current(Slot slot) const;
  bool find_course(Actor actor, Course& course);
  void start(Slot slot);
  void set_speed(Slot slot);
  /// Returns whether it has got there, in which case it has not been put down yet.
  bool fly(Slot slot);
  void settle(Slot slot);

  WorldState* world_;
  base::Vector<Flight> flights_;  // by slot
  base::Vector<Slot> flying_;
  base::SortedMap<Leg, Course> courses_;  // of patrols, which take the same again and again
  Step next_end_ = objects::never;
};

}  // namespace npc::realm
