// Finds the necks of a floor: the saddles of the distance to the walls.
//
// A neck joins two wall points, and the circle that has it as a diameter holds no other wall. These are the Gabriel
// edges of the walls. Within a region that necks enclose, the distance to the walls has one peak, so a body that fits
// at two places in a region can always get from one to the other. Only the necks can stop it.
#pragma once

#include "nav/effort.hpp"
#include "nav/walk.hpp"

#include <vector>

namespace npc::nav {

/// What one chunk has to draw of a neck: a stretch of it, or the corner that its foot puts on a wall.
struct NeckPart {
  ChunkId chunk = 0;
  bool is_foot = false;
  LatticePoint from;  ///< The ends of the stretch, or of the wall.
  LatticePoint to;
  Neck neck;
  std::uint32_t id = none;
  EdgeId found_from = none;  ///< The wall that leaves its corner, counted from its own chunk's first edge.

  [[nodiscard]] auto order() const { return std::tuple(chunk, is_foot, from, to, neck.order()); }
};

/// Marks the corners of a chunk that are on walls, which speeds up the finder.
void mark_wall_corners(Mesh& mesh, ChunkId id);

/// It keeps its memory between uses.
class NeckFinder {
 public:
  NeckFinder(const Mesh& mesh, Effort& effort) : mesh_(mesh), effort_(effort) {}

  /// Adds each neck from the corner at which a wall starts, if some body within the limit on radius is too wide for it.
  /// Returns a box that meets every chunk that had a part in the answer.
  Box add_necks_from(EdgeId leaving, std::vector<NeckPart>& parts);

 private:
  struct View {
    EdgeId through = none;  // from the near side
    Vec right;
    Vec left;
    double reach = 0;  // no neck within the view is longer

    void shorten_for(Vec point);
  };

  void look_round(EdgeId leaving);
  [[nodiscard]] bool circle_is_empty(EdgeId leaving, Vec foot, double width);
  void add_parts(EdgeId leaving, EdgeId wall, const Neck& neck, std::vector<NeckPart>& parts) const;

  const Mesh& mesh_;
  Effort& effort_;
  Box seen_;
  std::vector<View> views_;
  std::vector<EdgeId> visible_;
  std::vector<Vec> feet_;
  Flood flood_;
};

}  // namespace npc::nav
