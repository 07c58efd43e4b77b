// Finds where to put a body down so that it is clear of the others.
#pragma once

#include "base/priority_queue.hpp"
#include "crowd/body.hpp"

#include <optional>

namespace npc::crowd {

struct Crowd;

/// Metres of overlap between bodies that are put down to rounding.
inline constexpr double overlap_tolerance = 0.004;

/// Where a body stands. On an open plane the place has no triangle.
struct Placement {
  nav::Place place;
  float height = 0;
  std::optional<float> given_height{};  ///< As in `Body`.
  std::uint32_t facet = none;           ///< Of a surface, if it is known.
};

enum class Others : bool { All, Unyielding };

struct FreePlaceOptions {
  /// The body will come from here in a straight line, and so prefers a place on this side of whoever is in the way.
  std::optional<Vec> coming_from{};
  Others others = Others::All;  ///< Those to keep clear of.
};

/// The working memory of `find_free_place`.
struct FreePlaceScratch {
  /// Ground that another body has, or is on its way to.
  struct Disc {
    Vec centre;
    float radius = 0;
    float height = 0;
    Slot slot = 0;
    bool is_reached = false;
    nav::Place viewpoint{};  ///< Once it is reached: a place on it that can be walked to from where the search began.
  };

  base::Vector<Slot> slots;
  base::Vector<Disc> discs;  ///< Sorted by x.
  base::Vector<std::uint32_t> neighbours;
  base::PriorityQueue open;
  std::uint64_t work = 0;  ///< The total number of discs looked at.
};

/// `wanted` if no other body is there or about to land there. Otherwise the nearest free place that the body could walk
/// to from it if the others let it through: not beyond a wall, a shut door, a teleport or banned ground. Nothing if
/// all is taken.
std::optional<Placement> find_free_place(Crowd& crowd, Slot slot, const Placement& wanted,
                                         const FreePlaceOptions& options = {});
/// The same for a spot where the body fits, at the end of a straight line.
std::optional<Location> find_free_location(Crowd& crowd, Slot slot, const Location& wanted, Vec coming_from);

/// For a body that has to go somewhere: `wanted` itself if there is no free place.
inline Placement clear_of_others(Crowd& crowd, Slot slot, const Placement& wanted,
                                 const FreePlaceOptions& options = {}) {
  return find_free_place(crowd, slot, wanted, options).value_or(wanted);
}

}  // namespace npc::crowd
