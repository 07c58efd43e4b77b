// Finds the narrow places along a route, from the map alone.
//
//                   mouth   bottleneck  bottleneck   tail
//     ----------------+---------+-----------+---------+--------------->  route
//        room to wait |<-------- one passage -------->| room to wait
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <span>

namespace npc::crowd {

/// This many bodies at one narrow place are a stream, which needs more room than two who meet.
inline constexpr std::uint32_t stream_size = 4;

/// Whether a bottleneck is too narrow for two bodies to meet in, with this many using it.
bool is_one_way(double width, double radius, double other_radius, std::uint32_t users);

/// Lists the gates of a route. It is a class only to reuse its scratch memory.
class GateFinder {
 public:
  /// `bends` includes both ends of the route, and `start` holds the first.
  void find(const nav::Mesh& mesh, nav::TriangleId start, std::span<const nav::Bend> bends, double radius,
            double largest_radius, nav::FloodFill& flood, base::ShortList<Gate>& gates);

 private:
  struct RoutePoint {
    nav::Place place;
    double walked = 0;
  };
  struct Crossing {
    double walked = 0;
    std::uint32_t bottleneck = none;
    bool reversed = false;
  };

  void trace_route(nav::TriangleId start, std::span<const nav::Bend> bends, double radius, double other_radius);
  [[nodiscard]] nav::Place place_at(double walked) const;
  bool has_room(double walked);
  /// The first point with room to wait on the way from one distance to another, which may be backwards.
  double find_room(double from, double to);
  [[nodiscard]] Gate gate_at(double walked, const Crossing& crossing, Gate::Role role) const;

  const nav::Mesh* mesh_ = nullptr;
  nav::FloodFill* flood_ = nullptr;
  double room_radius_ = 0;
  base::Vector<RoutePoint> points_;
  base::Vector<Crossing> crossings_;
  base::Vector<base::Segment> walls_;
};

}  // namespace npc::crowd
