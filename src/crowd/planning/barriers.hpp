// Barriers are the crowd's view of doors: lines laid over the mesh, so that opening or shutting one rebuilds nothing.
#pragma once

#include "base/box_index.hpp"
#include "base/heap.hpp"
#include "base/no_destructor.hpp"
#include "crowd/body.hpp"
#include "crowd/planning/permits.hpp"
#include "nav/one_ways.hpp"
#include "nav/query/floors.hpp"

#include <npc/objects.hpp>

#include <optional>
#include <span>

namespace npc::crowd {

struct Barrier {
  base::Segment line;
  std::array<bool, 2> free_ends{};  ///< Which ends meet no wall, so that a body can go round them.
  bool present = false;
  bool shut = false;
  std::optional<float> height{};  ///< The height of its floor, on a map that has several.

  /// Whether something at this height, and next to the barrier on the ground, is on the same floor.
  [[nodiscard]] bool is_at(std::optional<float> other) const {
    return !height || !other || std::abs(*height - *other) <= nav::storey_tolerance;
  }
  /// Whether a line that passes it on the ground does so on its floor.
  [[nodiscard]] bool is_on_floor_of(const nav::Mesh* mesh, nav::Place from, Vec to) const;
};

class Barriers {
 public:
  Permits keys;  ///< A locked barrier that asks for no key lets nobody through.
  /// The map's. They are no barriers, but a plan minds them as it does a door that bars the body.
  const nav::OneWays* one_ways = &base::defaults_of<nav::OneWays>();

  void set(std::uint32_t index, const Barrier& barrier);
  void set_shut(std::uint32_t index, bool shut) { all_[index].shut = shut; }
  /// The state that bodies plan by. `Barrier::shut` follows it later, once the door has moved.
  void set_state(std::uint32_t index, DoorState state) { states_[index] = state; }
  void set_opens_doors(Slot slot, bool opens_doors);
  [[nodiscard]] const base::SortedSet<Slot>& cannot_open() const { return cannot_open_; }
  /// Forgets all keys, and lets every body open doors.
  void forget_access();
  [[nodiscard]] const Barrier& operator[](std::uint32_t index) const { return all_[index]; }
  [[nodiscard]] std::span<const Barrier> all() const { return all_; }
  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Those that are present. Work is counted by this, since a restored world lacks the places of removed ones.
  [[nodiscard]] std::size_t count() const { return count_; }
  /// Whether there is anything for `first_stop` to find.
  [[nodiscard]] bool has_lines() const { return !empty() || !one_ways->empty(); }

  /// The barriers that may be in a box. Valid until the next call.
  [[nodiscard]] std::span<const std::uint32_t> near(base::Box box) const;
  /// The same, into the caller's list. After `refresh_index`, any number of threads may call it.
  std::span<const std::uint32_t> near(base::Box box, base::Vector<std::uint32_t>& found) const;
  void refresh_index() const;
  /// How many shut barriers a line crosses.
  [[nodiscard]] int shut_across(const nav::Mesh* mesh, nav::Place from, Vec to) const;

  /// Whether a body can count on getting through a barrier, because that is open or the body can open it.
  [[nodiscard]] bool lets_through(Slot slot, std::uint32_t index) const {
    return lets_through(slot, index, states_[index]);
  }
  /// The same if the barrier were in this state.
  [[nodiscard]] bool lets_through(Slot slot, std::uint32_t index, DoorState state) const;
  /// Whether a body has to plan round a barrier. One that is already in an open doorway may go on through.
  [[nodiscard]] bool bars(const Body& body, Slot slot, std::uint32_t index) const;
  /// Where a body on this path has to stop, if something bars it. `bends` includes both ends. Triangles
  /// only matter on a map with several floors.
  [[nodiscard]] std::optional<nav::Place> first_stop(const nav::Mesh* mesh, const Body& body, Slot slot,
                                                     nav::TriangleId start, std::span<const nav::Bend> bends) const;
  /// The goal, moved off any barrier that bars the body and leaves it no room there.
  [[nodiscard]] Vec clear_of_barred(const Body& body, Slot slot, const Location& requested) const;

 private:
  base::Vector<Barrier> all_;
  base::Vector<DoorState> states_;
  base::SortedSet<Slot> cannot_open_;
  std::size_t count_ = 0;
  // Brought up to date when next needed, so that adding many barriers costs one sort.
  mutable base::BoxIndex index_;
  mutable bool index_is_stale_ = false;
  mutable base::Vector<std::uint32_t> found_;
};

}  // namespace npc::crowd
