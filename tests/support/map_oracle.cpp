#include "support/map_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace npc::test {
namespace {

using Line = MapOracle::Line;

constexpr double endless = std::numeric_limits<double>::infinity();
// Metres: far above rounding error, and far below the map's resolution.
constexpr double hair = 1e-7;

double turn(Xy a, Xy b) { return a.x * b.y - a.y * b.x; }
Xy leftward(const Line& line) { return glm::normalize(Xy{line.from.y - line.to.y, line.to.x - line.from.x}); }
Xy part_way(const Line& line, double share) { return line.from + (line.to - line.from) * share; }

double share_nearest(const Line& line, Xy point) {
  const Xy run = line.to - line.from;
  return run == Xy{0, 0} ? 0 : std::clamp(glm::dot(point - line.from, run) / glm::dot(run, run), 0.0, 1.0);
}

double gap(const Line& line, Xy point) { return glm::distance(part_way(line, share_nearest(line, point)), point); }

/// How far along `a` it is crossed by `b`, or -1.
double crossing(const Line& a, const Line& b) {
  const double before = turn(b.to - b.from, a.from - b.from);
  const double after = turn(b.to - b.from, a.to - b.from);
  const bool straddled = turn(a.to - a.from, b.from - a.from) * turn(a.to - a.from, b.to - a.from) < 0;
  return straddled && before * after < 0 ? before / (before - after) : -1;
}

double gap(const Line& a, const Line& b) {
  return crossing(a, b) >= 0 ? 0 : std::min({gap(a, b.from), gap(a, b.to), gap(b, a.from), gap(b, a.to)});
}

bool touches_any(const Line& line, const std::vector<Line>& others) {
  const Xy low = glm::min(line.from, line.to) - hair;
  const Xy high = glm::max(line.from, line.to) + hair;
  return std::any_of(others.begin(), others.end(), [&](const Line& other) {
    if (std::max(other.from.x, other.to.x) < low.x || std::min(other.from.x, other.to.x) > high.x) return false;
    if (std::max(other.from.y, other.to.y) < low.y || std::min(other.from.y, other.to.y) > high.y) return false;
    return gap(line, other) < hair;
  });
}

/// Splits a line wherever the others meet it.
std::vector<Line> pieces_of(const Line& line, const std::vector<Line>& others) {
  std::vector<double> cuts{0, 1};
  for (const Line& other : others) {
    if (const double share = crossing(line, other); share >= 0) cuts.push_back(share);
    for (const Xy end : {other.from, other.to}) {
      if (gap(line, end) < hair) cuts.push_back(share_nearest(line, end));
    }
  }
  std::sort(cuts.begin(), cuts.end());
  std::vector<Line> pieces;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const Line piece{part_way(line, cuts[i - 1]), part_way(line, cuts[i])};
    if (glm::distance(piece.from, piece.to) > hair) pieces.push_back(piece);
  }
  return pieces;
}

bool is_inside_any(const std::vector<std::vector<Line>>& shapes, Xy point) {
  for (const std::vector<Line>& shape : shapes) {
    int winding = 0;
    for (const auto& [a, b] : shape) {
      if (a.y <= point.y && b.y > point.y && turn(b - a, point - a) > 0) ++winding;
      if (a.y > point.y && b.y <= point.y && turn(b - a, point - a) < 0) --winding;
    }
    if (winding != 0) return true;
  }
  return false;
}

std::vector<std::vector<Line>> sides_of(const std::vector<Polygon>& polygons) {
  std::vector<std::vector<Line>> shapes;
  for (const Polygon& polygon : polygons) {
    std::vector<Line>& sides = shapes.emplace_back();
    for (std::size_t i = 0; i < polygon.size(); ++i) sides.push_back({polygon[i], polygon[(i + 1) % polygon.size()]});
  }
  return shapes;
}

/// A side that two triangles share cancels out.
void add_side(std::vector<Line>& shape, Xy from, Xy to) {
  if (std::erase_if(shape, [&](const Line& side) { return side.from == to && side.to == from; }) == 0) {
    shape.push_back({from, to});
  }
}

void add_once(std::vector<Line>& lines, const Line& line) {
  const auto is_same = [&](const Line& other) {
    return glm::distance(other.from, line.from) < hair && glm::distance(other.to, line.to) < hair;
  };
  if (std::none_of(lines.begin(), lines.end(), is_same)) lines.push_back(line);
}

}  // namespace

MapOracle::MapOracle(const ShapeMapDef& shapes)
    : floors_(sides_of(shapes.floors)), walls_(sides_of(shapes.walls)), low_walls_(sides_of(shapes.low_walls)) {
  find_rims();
}

MapOracle::MapOracle(const std::vector<MapTriangle>& triangles) : floors_(1), low_walls_(1) {
  for (const auto& [a, b, c, low_wall, terrain] : triangles) {
    Shape& shape = (low_wall ? low_walls_ : floors_).front();
    add_side(shape, Xy(a), Xy(b));
    add_side(shape, Xy(b), Xy(c));
    add_side(shape, Xy(c), Xy(a));
  }
  find_rims();
}

bool MapOracle::is_finer_than_a_map() const {
  const auto has_close_lines = [](const std::vector<Line>& lines) {
    for (const Line& line : lines) {
      for (const Line& other : lines) {
        for (const Xy point : {other.from, other.to, part_way(other, 0.5)}) {
          if (const double apart = gap(line, point); apart > hair && apart < 0.002) return true;
        }
      }
    }
    return false;
  };
  return has_close_lines(rim_) || has_close_lines(solid_rim_);
}

void MapOracle::find_rims() {
  std::vector<Line> sides;
  for (const auto* shapes : {&floors_, &walls_, &low_walls_}) {
    for (const Shape& shape : *shapes) sides.insert(sides.end(), shape.begin(), shape.end());
  }
  for (const Line& side : sides) {
    for (const Line& piece : pieces_of(side, sides)) {
      const Footing left = footing(part_way(piece, 0.5) + leftward(piece) * hair);
      const Footing right = footing(part_way(piece, 0.5) - leftward(piece) * hair);
      if (left == right) continue;
      if (left == Footing::Floor) add_once(rim_, piece);
      if (right == Footing::Floor) add_once(rim_, {piece.to, piece.from});
      if (left == Footing::Wall || right == Footing::Wall) add_once(solid_rim_, piece);
    }
  }
}

Footing MapOracle::footing(Xy point) const {
  if (is_inside_any(walls_, point)) return Footing::Wall;
  if (is_inside_any(low_walls_, point)) return Footing::LowWall;
  return is_inside_any(floors_, point) ? Footing::Floor : Footing::Wall;
}

double MapOracle::area() const {
  double twice = 0;
  for (const Line& line : rim_) twice += turn(line.from - rim_[0].from, line.to - rim_[0].from);
  return twice / 2;
}

double MapOracle::room(Xy point) const {
  double least = endless;
  for (const Line& line : rim_) least = std::min(least, gap(line, point));
  return footing(point) == Footing::Floor ? least : -least;
}

double MapOracle::room(Xy from, Xy to) const {
  double least = std::min(room(from), room(to));
  for (const Line& line : rim_) least = std::min(least, gap(line, Line{from, to}));
  if (least > hair) return least;
  for (const Line& piece : pieces_of({from, to}, rim_)) least = std::min(least, room(part_way(piece, 0.5)));
  return least;
}

bool MapOracle::sees(Xy from, Xy to) const {
  return footing(from) != Footing::Wall && !touches_any({from, to}, solid_rim_);
}

double MapOracle::sight_margin(Xy from, Xy to) const {
  double least = endless;
  for (const Line& line : solid_rim_) {
    least = std::min({least, gap({from, to}, line.from), gap({from, to}, line.to), gap(line, from), gap(line, to)});
  }
  return least;
}

double MapOracle::shortest_way(Xy from, Xy to) const {
  // Nodes stand just off each end of each wall, so that no line of the graph has to touch one.
  constexpr double stand_off = 2e-5;
  std::vector<Xy> nodes{from, to};
  for (const Line& line : rim_) {
    const Xy onward = glm::normalize(line.to - line.from);
    for (const Xy node :
         {line.to + (leftward(line) + onward) * stand_off, line.from + (leftward(line) - onward) * stand_off}) {
      if (footing(node) == Footing::Floor) nodes.push_back(node);
    }
  }
  std::vector<double> cost(nodes.size(), endless);
  std::vector<bool> done(nodes.size());
  cost[0] = 0;
  for (;;) {
    std::size_t best = 1;
    const auto promise = [&](std::size_t i) { return cost[i] + glm::distance(nodes[i], to); };
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (!done[i] && promise(i) < promise(best)) best = i;
    }
    if (best == 1) return cost[1];
    done[best] = true;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const double by_best = cost[best] + glm::distance(nodes[best], nodes[i]);
      if (!done[i] && by_best < cost[i] && !touches_any({nodes[best], nodes[i]}, rim_)) cost[i] = by_best;
    }
  }
}

MapOracle::Survey MapOracle::survey(std::size_t points_along_a_side) const {
  Xy low{endless, endless};
  Xy high = -low;
  for (const Line& line : rim_) std::tie(low, high) = std::pair(glm::min(low, line.from), glm::max(high, line.from));
  Survey survey;
  survey.columns = points_along_a_side;
  survey.spacing = std::max(high.x - low.x, high.y - low.y) / static_cast<double>(points_along_a_side);
  for (std::size_t row = 0; row < points_along_a_side; ++row) {
    for (std::size_t column = 0; column < points_along_a_side; ++column) {
      const Xy point = low + (Xy(column, row) + 0.5) * survey.spacing;
      survey.points.push_back(point);
      survey.room.push_back(footing(point) == Footing::Floor ? room(point) : -endless);
    }
  }
  return survey;
}

std::vector<Xy> MapOracle::surely_reached(const Survey& survey, Xy from, double radius) const {
  // A step between neighbours is never farther than half the spacing from one of them.
  const double needed = radius + survey.spacing / 2 + 0.005;
  std::vector<std::size_t> queue;
  std::vector<bool> seen(survey.points.size());
  const auto visit = [&](std::size_t i) {
    if (i >= seen.size() || seen[i] || survey.room[i] < needed) return;
    seen[i] = true;
    queue.push_back(i);
  };
  const double room_at_start = room(from);
  for (std::size_t i = 0; i < survey.points.size() && room_at_start > 0; ++i) {
    if (survey.room[i] < needed || glm::distance(survey.points[i], from) > 2 * survey.spacing) continue;
    if (room(from, survey.points[i]) >= std::min(room_at_start - hair, needed)) visit(i);
  }
  std::vector<Xy> reached;
  while (!queue.empty()) {
    const std::size_t i = queue.back();
    queue.pop_back();
    reached.push_back(survey.points[i]);
    // The outermost points have too little room to be visited, so no step wraps round to another row.
    for (const std::size_t neighbour : {i - 1, i + 1, i - survey.columns, i + survey.columns}) visit(neighbour);
  }
  return reached;
}

}  // namespace npc::test
