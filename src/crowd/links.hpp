// The crowd's view of links: who may take which, whose turn it is, and bodies that are carried instead of walking.
//
// A route ends at the first link on its way. The body is carried across, and plans the rest from where it lands.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"
#include "nav/journey.hpp"

#include <npc/links.hpp>

#include <functional>

namespace npc::crowd {

struct Crowd;

/// Twice a link's index, plus one for the way back.
using LinkWay = std::uint32_t;

constexpr std::uint32_t link_of(LinkWay way) { return way / 2; }

/// Metres in a straight line. A climb counts only if both heights are known.
inline double length_of_way(const Spot& from, const Spot& to) {
  const double rise = from.height && to.height ? *to.height - *from.height : 0;
  return std::sqrt(length_squared(to.ground - from.ground) + rise * rise);
}

struct LinkEnds {
  std::array<Spot, 2> ends;
  float cost = 0;
  float seconds = -1;
  LinkKind kind = LinkKind::Jump;
  bool two_way = false;
  bool present = false;
};

/// For a body whose route ends at a link.
struct Approach {
  LinkWay way = none;
  Spot landing;
  base::Vector<Spot> onward;  ///< The rest of the trip, as last planned, for the game to see.
  std::uint64_t ticket = 0;   ///< Its place in the queue; 0 until it is near.
  bool waits = false;
};

/// A body that is crossing a link, or being eased out of an obstacle.
struct Carriage {
  LinkWay way = none;
  Spot from;
  Spot to;
  LinkKind kind = LinkKind::Ladder;
  Step began = 0;
  Step steps = 1;
  bool taken_over = false;  ///< The game moves it, and says when it is there.
};

struct LinkReport {
  enum class What : std::uint8_t { Started, Ended, BrokenOff, EasedOut };

  Slot slot = 0;
  LinkWay way = none;
  What what = What::Started;
  Spot from;
  Spot to;
};

class Links {
 public:
  /// Whether a body's tags let it take a link.
  std::function<bool(Slot, std::uint32_t)> admits;
  base::SortedMap<Slot, Approach> approaches;
  base::SortedMap<Slot, Carriage> carriages;
  base::Vector<LinkReport> reports;  ///< For the layer above to take.

  void set(std::uint32_t index, const LinkEnds& link);
  [[nodiscard]] const LinkEnds& operator[](std::uint32_t index) const { return all_[index]; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// Call when the mesh has changed.
  void forget_hops() { hops_.clear(); }
  /// The ways that a body may take, and has room at both ends of.
  void list_hops(const nav::Mesh& mesh, Slot slot, double radius, base::Vector<nav::Hop>& hops);

 private:
  base::Vector<LinkEnds> all_;
  std::size_t count_ = 0;
  // By radius. It has a fitter of its own, as what is remembered must not change how much work a step counts.
  base::SortedMap<double, base::Vector<nav::Hop>> hops_;
  nav::Fitter fitter_;
};

/// The islands that these hops lead to from a place, sorted.
void islands_by_hops(const nav::Mesh& mesh, nav::Place from, float width, std::span<const nav::Hop> hops,
                     base::Vector<nav::Island>& islands);

/// Says who waits at each link, and sets off the one whose turn it is once that is there.
void queue_at_links(Crowd& crowd);
/// For a body that waits: it keeps back from the link, so that others can land.
Vec link_waiting_velocity(const Crowd& crowd, Slot slot, Vec heading, Vec along_route);
bool waits_at_link(const Crowd& crowd, Slot slot);
/// Whether somebody is crossing it.
bool is_link_busy(const Crowd& crowd, std::uint32_t link);

void start_crossing(Crowd& crowd, Slot slot, LinkWay way, const Spot& landing);
/// Carries a body to a place where it has room, at a walk.
void ease_to(Crowd& crowd, Slot slot, const Spot& room);
/// Moves those that are carried by one step, and sets down those that are there.
void carry_bodies(Crowd& crowd);
/// Ends a carriage at the nearest place to a spot that has room.
void set_down(Crowd& crowd, Slot slot, const Spot& near);
/// Ends any carriage without moving the body, which the caller is about to do.
void break_off_carriage(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
