// Keeps bodies and their routes valid while the mesh under them changes.
#pragma once

#include "base/heap.hpp"
#include "crowd/crowd.hpp"
#include "nav/build/mesh_builder.hpp"

namespace npc::crowd {

/// Notes which routes a change will affect. Construct it before the mesh changes, and call `finish` afterwards.
class MeshChange {
 public:
  /// `modifiers` are those that are about to come or go.
  MeshChange(Crowd& crowd, std::span<const nav::Modifier> modifiers);

  /// Says that the ground under one of those may become floor. Call before the mesh changes.
  void note_opening(const nav::Modifier& modifier);

  /// `mesh` is the crowd's from now on. `bare` is the map without obstacles, or null on an open plane. A null `rebuilt`
  /// means that the whole mesh is new, so no triangle or bottleneck keeps its id.
  void finish(const nav::Mesh* mesh, const nav::Mesh* bare, const nav::MeshBuilder::Rebuilt* rebuilt);

 private:
  void locate_again(Slot slot, const nav::Mesh* bare);
  void find_gates_again(Slot slot, const nav::MeshBuilder::Rebuilt* rebuilt);

  Crowd& crowd_;
  base::Box changed_;
  base::Vector<Slot> touched_;  // bodies whose routes meet a modifier
  base::Vector<Slot> passing_;  // bodies whose routes pass near enough to one for a passage to come or go
};

/// Whether the walls would let the body get to a spot, by the links that it may take too.
bool can_reach(Crowd& crowd, Slot slot, const Spot& goal, double close_enough);
/// Plans again if the body's trip ends short of its goal, and it could now get nearer.
void retry_if_way_opened(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
