// A body's whole way from one place to another.
//
// On plain ground that is one exact search, pulled taut. With terrain or links, a survey first finds the cheapest way
// roughly. Each stretch of it is then replaced by the exact shortest path between its ends, if that costs no more, and
// otherwise is split where the two are furthest apart.
#pragma once

#include "base/heap.hpp"
#include "nav/band.hpp"
#include "nav/survey.hpp"

namespace npc::nav {

/// The part of a journey up to a hop, or to its end.
struct Leg {
  base::Vector<Bend> bends;  ///< Both ends included.
  Place from;
  Place to;
  std::uint32_t hop = none;  ///< The name of the hop that follows.
};

/// It keeps its memory between uses, and can be left part-way and taken up again.
class Journey {
 public:
  /// All that is passed must stay as it is until `finish`.
  void start(const Mesh& mesh, const SearchRequest& request, double radius, Preferences preferences = {},
             const Detours* detours = nullptr);
  /// Goes on until it ends or has used about this much work. Where terrain or a closed line keeps the body from its
  /// goal, it is still `Found`, and ends short.
  SearchStatus run(std::uint64_t allowance);
  /// After `Found`: makes the legs. False if bodies leave no way after all.
  bool finish(Fitter& fitter);

  /// See `SearchRequest::shares`.
  void forget_paths() { search_.forget_paths(); }
  [[nodiscard]] bool is_sharing() const { return !surveys_ && search_.is_sharing(); }

  [[nodiscard]] std::span<const Leg> legs() const { return std::span(legs_).first(leg_count_); }
  [[nodiscard]] bool ends_short() const { return ends_short_; }
  /// About one for each triangle crossed, ever.
  [[nodiscard]] std::uint64_t work() const { return search_.work() + survey_.work(); }

 private:
  /// An exact path between two of the survey's points.
  struct Stretch {
    std::size_t first = 0;
    std::size_t last = 0;
    base::Vector<Bend> bends;
    double cost = 0;
    double length = 0;
  };

  Leg& add_leg(Place from, Place to);
  bool fit_point(std::size_t index, Fitter& fitter);
  std::optional<Stretch> shortest_between(std::size_t first, std::size_t last, Fitter& fitter);
  bool refine(std::size_t first, std::size_t last, Fitter& fitter);
  void drop_needless_turns(Fitter& fitter);

  const Mesh* mesh_ = nullptr;
  const Detours* detours_ = nullptr;
  SearchRequest request_;
  Preferences preferences_;
  double radius_ = 0;
  bool surveys_ = false;
  bool ends_short_ = false;
  Search search_;
  Survey survey_;
  Band band_;
  base::Vector<Turn> turns_;
  base::Vector<SurveyPoint> points_;
  base::Vector<Stretch> stretches_;
  base::Vector<Leg> legs_;
  std::size_t leg_count_ = 0;
};

/// Visits the places of a path's polyline, both ends included. Off a surface, all have the first one's triangle.
template <class Visit>
void for_each_path_place(const Mesh& mesh, TriangleId start, std::span<const Bend> bends, Visit visit) {
  Place at{bends.front().centre, start};
  for_each_path_point(bends, [&](Vec point) {
    visit(at = mesh.is_surface ? place_along(mesh, at, point) : Place{point, start});
  });
}

}  // namespace npc::nav
