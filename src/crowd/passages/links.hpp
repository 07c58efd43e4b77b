// Off-mesh links: who may take which, whose turn it is, and the traversals that are under way.
//
// A route ends at the first link on its way. The body is moved across, and plans the rest from where it lands.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "crowd/planning/permits.hpp"
#include "nav/search/path_search.hpp"

#include <npc/links.hpp>

namespace npc::crowd {

struct Crowd;

/// Twice a link's index, plus one for the way back.
using LinkWay = std::uint32_t;

constexpr std::uint32_t link_of(LinkWay way) { return way / 2; }

/// Metres in a straight line. A climb counts only if both heights are known.
inline double length_of_way(const Location& from, const Location& to) {
  const double rise = from.height && to.height ? *to.height - *from.height : 0;
  return std::sqrt(length_squared(to.ground - from.ground) + rise * rise);
}

struct LinkEnds {
  std::array<Location, 2> ends;
  float cost = 0;
  float seconds = -1;
  LinkKind kind = LinkKind::Jump;
  bool two_way = false;
  bool present = false;
};

/// The state of a body whose route ends at a link.
struct LinkApproach {
  LinkWay way = none;
  Location landing;
  base::Vector<Location> onward;  ///< The rest of the trip, as last planned, for the game to see.
  std::uint64_t ticket = 0;       ///< Its place in the queue; 0 until it is near.
  bool waits = false;
};

/// A move off the mesh: across a link, or out from under an obstacle, in which case `way` is `none`.
struct Traversal {
  LinkWay way = none;
  Location from;
  Location to;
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
  Location from;
  Location to;
};

class Links {
 public:
  Permits tags;  ///< A link that asks for no tag admits everybody.
  base::SortedMap<Slot, LinkApproach> approaches;
  base::SortedMap<Slot, Traversal> traversals;
  base::Vector<LinkReport> reports;  ///< For the layer above to take.

  void set(std::uint32_t index, const LinkEnds& link);
  [[nodiscard]] const LinkEnds& operator[](std::uint32_t index) const { return all_[index]; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  [[nodiscard]] bool admits(Slot slot, std::uint32_t index) const {
    return !tags.asks_for_one(index) || tags.holds(slot, index);
  }
  /// Call when the mesh has changed.
  void forget_connections() { connections_.clear(); }
  /// The link directions that a body with these of `tags` may take, and has room at both ends of. Null for none.
  std::shared_ptr<const nav::Connections> connections_for(const nav::Mesh& mesh, const base::Vector<std::string>& held,
                                                          nav::BodySize size);
  /// One direction of each link that has both its ends on this mesh's floor, for each height class.
  [[nodiscard]] base::Vector<nav::OffMeshConnection> on_map(const nav::Mesh& map) const;
  /// Of where the links are and what they cost.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  base::Vector<LinkEnds> all_;
  std::size_t count_ = 0;
  std::uint64_t hash_ = 0;
  // A cache by size and tags. It has a query of its own, so that a miss does not count against the planner's budget.
  base::NotCopied<base::SortedMap<std::tuple<double, nav::HeightClass, base::Vector<std::string>>,
                                  std::shared_ptr<const nav::Connections>>>
      connections_;
  base::NotCopied<nav::MeshQuery> mesh_query_;
};

/// The islands that a body can get to from a place by these connections, sorted. With none, the list is empty.
void list_islands(const nav::Mesh& mesh, nav::Place from, double radius, const nav::Connections* connections,
                  base::Vector<nav::Island>& islands);

/// Marks who has to wait at each link, and starts the traversal of the body whose turn it is once it gets there.
void queue_at_links(Crowd& crowd);
/// The velocity of a body that waits at a link. It keeps back, so that others can land.
Vec link_waiting_velocity(const Crowd& crowd, Slot slot, Vec heading, Vec along_route);
bool waits_at_link(const Crowd& crowd, Slot slot);
/// The way in which somebody is crossing it, or `none`.
LinkWay way_in_use(const Crowd& crowd, std::uint32_t link);

void start_crossing(Crowd& crowd, Slot slot, LinkWay way, const Location& landing);
/// Starts a traversal, at walking speed, to a place where the body has room.
void ease_to(Crowd& crowd, Slot slot, const Location& room);
/// Metres per second at which the game is asked to lift a body of its own that is in a traversal.
double wished_climb(const Crowd& crowd, Slot slot);
/// Advances every traversal by one step, and finishes those that have reached their end.
void advance_traversals(Crowd& crowd);
/// Ends a traversal at the nearest place to a spot that has room, and after a link is clear of the others.
void finish_traversal(Crowd& crowd, Slot slot, const Location& near);
/// Ends any traversal without moving the body, which the caller is about to do.
void abort_traversal(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
