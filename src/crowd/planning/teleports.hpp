// The crowd's view of zones that teleport. A body keeps its centre out of those that it does not mean to take: its
// route goes round them, and no dodge carries it in.
#pragma once

#include "base/area.hpp"
#include "base/box_index.hpp"
#include "crowd/planning/permits.hpp"

#include <optional>
#include <span>

namespace npc::crowd {

struct Crowd;
struct Worker;

struct Teleport {
  Polygon outline;  ///< For a circle, a polygon just inside it.
  Vec centre;
  double radius = 0;  ///< 0 unless it is a circle.
  float bottom = 0;
  float top = 0;
  Location exit;

  static Polygon outline_of_circle(Vec centre, double radius);
  [[nodiscard]] base::Area area() const { return radius > 0 ? base::Area(centre, radius) : base::Area(outline); }
  [[nodiscard]] bool is_at(std::optional<float> height) const {
    return !height || (*height >= bottom && *height <= top);
  }
  [[nodiscard]] bool contains(const Location& spot) const { return is_at(spot.height) && area().contains(spot.ground); }
};

/// Indexed as their zones are.
class Teleports {
 public:
  Permits tags;  ///< One that asks for no tag takes everybody.

  void add(std::uint32_t index, Teleport teleport);
  void remove(std::uint32_t index);
  [[nodiscard]] const Teleport& operator[](std::uint32_t index) const { return all_.find(index)->second; }
  [[nodiscard]] bool contains(std::uint32_t index) const { return all_.contains(index); }
  [[nodiscard]] const base::SortedMap<std::uint32_t, Teleport>& all() const { return all_; }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] bool takes(Slot slot, std::uint32_t index) const {
    return !tags.asks_for_one(index) || tags.holds(slot, index);
  }

  /// Those that may be in a box, into the caller's list. After `refresh_index`, any number of threads may call it.
  std::span<const std::uint32_t> near(base::Box box, base::Vector<std::uint32_t>& found) const;
  /// The same for one thread. Valid until the next call.
  [[nodiscard]] std::span<const std::uint32_t> near(base::Box box) const;
  void refresh_index() const;

 private:
  base::SortedMap<std::uint32_t, Teleport> all_;
  mutable base::BoxIndex index_;
  mutable bool index_is_stale_ = false;
  mutable base::Vector<std::uint32_t> found_;
};

/// Whether a body that sets off from a spot has to keep out of a teleport. One that it stands in does not fire until it
/// has left, and one that its goal is in is meant.
bool shuns(const Crowd& crowd, Slot slot, std::uint32_t index, const Location& from);
/// Whether a body that walked to this spot would be teleported there. For rules that pick their own goals.
bool is_in_teleport(const Crowd& crowd, Slot slot, const Location& spot);
/// Whether a line comes to a teleport that would take the body, other than one that `origin` is in or on the edge of.
bool meets_teleport(const Crowd& crowd, Slot slot, base::Segment line, const Location& origin);
/// Metres that the body can go along a unit direction before it comes to a teleport, up to `most`.
double room_before_teleport(const Crowd& crowd, Slot slot, Vec direction, double most);
/// The goal, moved off the very edge of any teleport that it is not in.
Vec clear_of_teleports(const Crowd& crowd, Slot slot, const Location& goal);

/// Where a path comes to a teleport that the body shuns.
struct TeleportMeeting {
  std::uint32_t index = none;
  nav::Place stop;       ///< Just short of it.
  double walked = 0;     ///< Metres along the path.
  bool goes_in = false;  ///< The path does more than brush it.
};

/// Appends each meeting, in the order of the way. `bends` includes both ends, and `start` matters only on a map with
/// several floors.
void list_meetings(const Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const nav::Bend> bends,
                   base::Vector<TeleportMeeting>& meetings);

// For the step. They may be called in parallel.

/// Whether the body could come to a teleport that it keeps out of, within this many metres.
bool is_near_teleport(const Crowd& crowd, Worker& worker, Slot slot, double metres);
/// Whether such a teleport is between the body and a point.
bool is_behind_teleport(const Crowd& crowd, Worker& worker, Slot slot, Vec point);
/// Adds to `Worker::limits` the half-planes that keep the body's centre out of them.
void limit_by_teleports(const Crowd& crowd, Worker& worker, Slot slot, double step_length);

}  // namespace npc::crowd
