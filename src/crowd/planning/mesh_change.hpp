// Keeps bodies and their routes valid while the mesh under them changes.
#pragma once

#include "base/heap.hpp"
#include "crowd/crowd.hpp"
#include "nav/build/mesh_builder.hpp"

namespace npc::crowd {

/// Gives the crowd another mesh, or tells it which chunks of its own have changed. Bodies are left as they are.
void change_mesh(Crowd& crowd, const nav::Mesh* mesh, const std::optional<nav::MeshBuilder::Rebuilt>& rebuilt);

/// Construct it before the mesh changes, then call `switch_mesh`, and then `finish`. Only that has any lasting effect.
class MeshChange {
 public:
  /// `modifiers` are those that are about to come or go. The ground under `openings`, which are among them, may become
  /// floor.
  MeshChange(const Crowd& crowd, std::span<const nav::Modifier> modifiers, std::span<const nav::Modifier> openings);
  /// Gives the crowd its new mesh, and each body its triangle in that, which is all that queries need. With no
  /// `rebuilt`, the whole mesh is new, so no triangle or bottleneck keeps its id.
  void switch_mesh(Crowd& crowd, const nav::Mesh* mesh, std::optional<nav::MeshBuilder::Rebuilt> rebuilt);
  /// Eases bodies out from under obstacles, and mends routes. `bare` is the map, or null on an open plane.
  void finish(Crowd& crowd, const nav::Mesh* bare);

 private:
  void note_openings(const Crowd& crowd, std::span<const nav::Modifier> openings);
  void make_room(Crowd& crowd, Slot slot, const nav::Mesh* bare) const;
  [[nodiscard]] bool is_lost(std::uint32_t bottleneck) const;

  base::Box changed_;
  std::optional<nav::MeshBuilder::Rebuilt> rebuilt_;
  base::Vector<Shortcut> shortcuts_;
  base::Vector<Slot> displaced_;  // bodies that remember walls of a chunk that has been rebuilt
  base::Vector<Slot> touched_;    // bodies whose routes meet a modifier
  base::Vector<Slot> passing_;    // bodies whose routes pass near enough to one for a passage to come or go
};

/// Whether the walls would let the body get to a spot, by the links that it may take too.
bool can_reach(Crowd& crowd, Slot slot, const Location& goal, double close_enough);
/// Plans again if the body's trip ends short of its goal, and it could now get nearer.
void retry_if_way_opened(Crowd& crowd, Slot slot);

}  // namespace npc::crowd
