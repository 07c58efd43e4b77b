// Keeps bodies and their routes sound while the mesh under them changes.
#pragma once

#include "base/heap.hpp"
#include "crowd/crowd.hpp"
#include "nav/workshop.hpp"

namespace npc::crowd {

/// Make one before the mesh changes, and call `settle` afterwards.
class Upheaval {
 public:
  /// `stamps` are those that are about to come or go.
  Upheaval(Crowd& crowd, std::span<const nav::Stamp> stamps);

  /// `mesh` is the crowd's from now on. `bare` is the map without obstacles, or null on an open plane. With no
  /// `rebuilt`, nothing in the mesh is where it was.
  void settle(const nav::Mesh* mesh, const nav::Mesh* bare, const nav::Workshop::Rebuilt* rebuilt);

 private:
  void find_footing_again(Slot slot, const nav::Mesh* bare);
  void find_gates_again(Slot slot, const nav::Workshop::Rebuilt* rebuilt);

  Crowd& crowd_;
  base::Box changed_;
  base::Vector<Slot> touched_;  // their routes meet a stamp
  base::Vector<Slot> passing_;  // theirs come near enough to one for a narrow place to come or go
};

/// Whether the walls would let the body get to a spot, by the links that it may take too.
bool can_reach(Crowd& crowd, Slot slot, const Spot& goal, double close_enough);
/// Plans again if the body's trip ends short of its goal, and it could now get nearer.
void retry_if_way_opened(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
