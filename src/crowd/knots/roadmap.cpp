#include "crowd/knots/roadmap.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/tile_ground.hpp"

namespace npc::crowd {
namespace {

// The next four are in spacings. Nodes nearer than the first are joined, and none is added nearer than the second to
// another. The third is the same for the very end of a niche, where each centimetre counts.
constexpr double joining_reach = 1.8;
constexpr double least_apart = 0.75;
constexpr double least_apart_at_end = 0.25;
// A longer stride to each side finds an opening that is only just wide enough.
constexpr double side_stride = 1.5;
// Radii that a node keeps from walls where there is room.
constexpr double comfort_radii = 1.3;
// Metres that a node which hugs a wall keeps from it. Clearances that differ by less count as equal.
constexpr double hugging_gap = 0.01;
// An edge may cut a corner down to this share of a radius, as a body slides round that.
constexpr double least_edge_clearance = 0.7;
// The cosine of the angle between the ways out from two walls, below which they are the two sides of a corridor.
constexpr double facing_walls = -0.5;
// Metres by which a body may brush a door that it is only passing.
constexpr double door_graze = 0.02;

bool is_barred_by_door(const Crowd& crowd, Slot slot, nav::Place from, Vec to) {
  const Body& body = crowd.bodies[slot];
  const base::Segment line{from.position, to};
  const double reach = std::max(body.radius - door_graze, least_wall_radius);
  const std::span<const std::uint32_t> doors = crowd.barriers.near(grown(box_of(line), reach));
  return std::any_of(doors.begin(), doors.end(), [&](std::uint32_t door) {
    const Barrier& barrier = crowd.barriers[door];
    return closer_than(barrier.line, line, reach) && crowd.barriers.bars(body, slot, door) &&
           barrier.is_on_floor_of(crowd.mesh, from, to);
  });
}

}  // namespace

bool is_permitted(const Crowd& crowd, Slot slot, nav::Place from, const Location& to) {
  // It may have to come back the same way.
  const nav::OneWays& one_ways = *crowd.barriers.one_ways;
  return !is_barred_by_door(crowd, slot, from, to.ground) && !one_ways.first_stop({from.position, to.ground}) &&
         !one_ways.first_stop({to.ground, from.position}) &&
         !meets_teleport(crowd, slot, {from.position, to.ground}, {crowd.bodies[slot].position, to.height}) &&
         (!has_bans(crowd, slot) || can_walk_straight(crowd, slot, from, to));
}

Roadmap::Roadmap(Crowd& crowd, Slot seed, const RoadmapDef& def)
    : crowd_(crowd),
      mesh_(*crowd.mesh),
      seed_(seed),
      def_(def),
      comfort_(def.largest_radius * (def.hugs_walls ? 1 : comfort_radii) + hugging_gap),
      per_cell_(1 / (2 * joining_reach * def.spacing)),
      cells_(std::size_t{cells_across} * cells_across, none) {
  const nav::Place start = place_of(crowd, seed);
  list_walls(start);
  const Vec middle = off_walls(start.position, comfort_);
  const nav::TriangleId triangle = nav::walk_to(mesh_, start, middle);
  nav::Place first = triangle != none ? nav::Place{middle, triangle} : start;
  if (def.tile_walker != none) {
    const Body& walker = crowd.bodies[def.tile_walker];
    const Tile tile =
        nearest_tile(crowd, walker, start.position, def.spacing).value_or(crowd.tiles.walkers[def.tile_walker].tile);
    const nav::Place on_tile = placement_on(crowd, walker, tile, 0).place;
    if (mesh_.is_floor(on_tile.triangle)) first = on_tile;
  }
  add_node(first, def.first_direction);
  for (NodeId id = 0; id < size(); ++id) {
    list_walls(nodes_[id].place);
    connect(id);
    def.tile_walker != none ? grow_over_tiles(id) : grow_from(id);
  }
  grown_ = size();
}

void Roadmap::list_walls(nav::Place place) {
  walls_.clear();
  crowd_.mesh_query.flood().for_each_wall_near(mesh_, place, joining_reach * def_.spacing + comfort_,
                                               [&](nav::EdgeId wall) { walls_.push_back(mesh_.segment(wall)); });
}

Roadmap::WallGap Roadmap::gap_at(Vec point) const {
  WallGap gap;
  for (const base::Segment& wall : walls_) {
    const Vec away = point - nearest_on(wall, point);
    if (length_squared(away) < gap.metres) gap = {length_squared(away), away};
  }
  const double metres = std::sqrt(gap.metres);
  return {metres, metres > 0 ? gap.away / metres : Vec{}};
}

bool Roadmap::crosses_wall(base::Segment line) const {
  return std::any_of(walls_.begin(), walls_.end(), [&](const base::Segment& wall) { return crosses(line, wall); });
}

/// Moves a point away from the nearest wall until it is clear, or as near to another. In a corner it goes on outwards.
Vec Roadmap::off_walls(Vec point, double wanted_gap) const {
  const WallGap gap = gap_at(point);
  double clearance = gap.metres;
  Vec direction = gap.away;
  double gain = 1;  // metres of clearance for each metre moved
  for (int round = 0; round < 2 && clearance < wanted_gap; ++round) {
    double stride = (wanted_gap - clearance) / gain;
    std::optional<Vec> other;
    for (const base::Segment& wall : walls_) {
      const Vec away = point - nearest_on(wall, point);
      if (length_squared(away) >= base::squared(clearance + 2 * stride)) continue;
      const double apart = length(away);
      const double closing = apart > 0 ? gain - dot(away, direction) / apart : 0;
      if (closing < hugging_gap || apart - clearance >= stride * closing) continue;
      stride = std::max(0.0, apart - clearance) / closing;
      other = away / apart;
    }
    point += direction * stride;
    clearance += gain * stride;
    if (!other || dot(*other, gap.away) < facing_walls) break;
    direction = unit_or(*other + gap.away, gap.away);
    gain = dot(direction, gap.away);
  }
  return point;
}

/// Whether a node is near that serves all the bodies which would fit here.
bool Roadmap::is_covered(Vec point, float height, double clearance, double reach) const {
  const double wanted = std::min(clearance, def_.largest_radius + hugging_gap) - hugging_gap;
  bool covered = false;
  for_each_node_near(point, reach, [&](NodeId id) {
    covered = covered || (nodes_[id].clearance >= wanted && crowd_.is_one_floor(nodes_[id].height - height, 2 * reach));
  });
  return covered;
}

NodeId Roadmap::add_node(nav::Place place, Vec onward) {
  NodeId& cell = cells_[bucket_of(cell_of(place.position.x), cell_of(place.position.y))];
  nodes_.push_back({.place = place,
                    .height = height_or(&mesh_, place, crowd_.bodies[seed_].height),
                    .clearance = static_cast<float>(std::min(gap_at(place.position).metres, comfort_)),
                    .onward = onward,
                    .next_in_cell = cell});
  bounds_ = joined(bounds_, place.position);
  return cell = size() - 1;
}

void Roadmap::try_node(NodeId parent, Vec direction, double stride, double wanted_gap) {
  const RoadNode& from = nodes_[parent];
  const Vec origin = from.place.position;
  if (size() >= def_.most_nodes) return;
  Vec point = origin + direction * stride;
  const bool goes_straight_on = direction == Vec(from.onward);
  if (crosses_wall({origin, point})) {
    if (!goes_straight_on) return;
    point = origin + direction * (from.clearance - hugging_gap);
  }
  point = off_walls(point, wanted_gap);
  const bool ends_niche = goes_straight_on && dot(point - origin, direction) < least_apart * stride;
  const double reach = (ends_niche ? least_apart_at_end : least_apart) * def_.spacing;
  const double apart = distance(origin, point);
  if (apart < reach || apart >= joining_reach * def_.spacing) return;
  const double clearance = gap_at(point).metres;
  if (clearance < def_.least_radius - nav::gap_tolerance || is_covered(point, from.height, clearance, reach)) return;
  const nav::TriangleId triangle = nav::raycast(mesh_, from.place, point, nav::VertexSide::Left, [&](nav::EdgeId edge) {
    return mesh_.edge(edge).width >= nav::width_for(def_.least_radius);
  });
  if (triangle != none && !is_barred_by_door(crowd_, seed_, from.place, point))
    add_node({point, triangle}, (point - origin) / apart);
}

void Roadmap::grow_from(NodeId id) {
  constexpr double diagonal = std::numbers::sqrt2 / 2;
  constexpr std::array<Vec, 7> turns{{{1, 0},
                                      {0, 1},
                                      {0, -1},
                                      {diagonal, diagonal},
                                      {diagonal, -diagonal},
                                      {-diagonal, diagonal},
                                      {-diagonal, -diagonal}}};
  const Vec onward = nodes_[id].onward;
  for (const Vec turn : turns) try_node(id, rotated(onward, turn), def_.spacing, comfort_);
  if (id == 0) try_node(id, -onward, def_.spacing, comfort_);
  if (gap_at(nodes_[id].place.position).metres > comfort_ + def_.spacing) return;
  for (const double side : {1, -1}) try_node(id, left_of(onward) * side, side_stride * def_.spacing, comfort_);
  if (!def_.hugs_walls || def_.least_radius == def_.largest_radius) return;
  for (const Vec turn : turns) try_node(id, rotated(onward, turn), def_.spacing, def_.least_radius + hugging_gap);
}

void Roadmap::grow_over_tiles(NodeId id) {
  const Body& walker = crowd_.bodies[def_.tile_walker];
  const nav::TileShape shape = shape_of(crowd_, walker);
  const Tile tile = shape.tile_at(nodes_[id].place.position);
  const nav::Directions steps = plain_steps(crowd_, def_.tile_walker, tile) & nav::straight_directions;
  for (const std::uint32_t bit : SetBits(steps)) {
    const Tile next = neighbour(tile, static_cast<Direction>(bit));
    if (size() < def_.most_nodes && middle_at(shape.middle(next)) == none)
      add_node(placement_on(crowd_, walker, next, 0).place, {});
  }
}

NodeId Roadmap::middle_at(Vec point) const {
  constexpr double rounding = 0.01;  // of a tile
  NodeId found = none;
  if (def_.tile_walker != none)
    for_each_node_near(point, rounding * def_.spacing, [&](NodeId id) { found = nodes_[id].is_exact ? found : id; });
  return found;
}

/// Joins a node to those before it. `walls_` are its own.
void Roadmap::connect(NodeId id) {
  const nav::Place from = nodes_[id].place;
  nodes_[id].clearance = static_cast<float>(std::min(gap_at(from.position).metres, comfort_));
  for_each_node_near(from.position, joining_reach * def_.spacing, [&](NodeId other) {
    if (other >= id) return;
    const base::Segment line{from.position, nodes_[other].place.position};
    double clearance = base::squared(std::min(nodes_[id].clearance, nodes_[other].clearance));
    for (const base::Segment& wall : walls_)
      clearance = std::min({clearance, distance_squared(line, wall.from), distance_squared(line, wall.to)});
    clearance = std::sqrt(clearance);
    if (clearance < least_edge_clearance * def_.least_radius) return;
    float width = nav::open_width;
    const nav::TriangleId end = nav::raycast(mesh_, from, line.to, nav::VertexSide::Left, [&](nav::EdgeId edge) {
      width = std::min(width, mesh_.edge(edge).width);
      return width >= 0;
    });
    if (end == none || !is_level_with(mesh_, {line.to, end}, nodes_[other].height)) return;
    for (const auto& [start, to] : {std::pair(id, other), std::pair(other, id)}) {
      const auto next = std::exchange(nodes_[start].first_edge, static_cast<std::uint32_t>(edges_.size()));
      edges_.push_back(
          {to, next, static_cast<float>(distance(line.from, line.to)), static_cast<float>(clearance), width});
    }
  });
}

std::pair<NodeId, nav::Place> Roadmap::find(const Location& spot) const {
  std::pair<NodeId, nav::Place> found{none, {}};
  for_each_node_near(spot.ground, joining_reach * def_.spacing, [&](NodeId id) {
    if (id > found.first || nodes_[id].is_exact) return;
    const nav::Place place{spot.ground, nav::walk_to(mesh_, nodes_[id].place, spot.ground)};
    if (place.triangle != none && is_level_with(mesh_, place, spot.height)) found = {id, place};
  });
  return found;
}

NodeId Roadmap::node_for(const Body& body, const Location& spot) {
  if (body.is_on_grid()) return middle_at(spot.ground);
  const auto [beside, place] = find(spot);
  if (beside == none) return none;
  list_walls(place);
  const NodeId id = add_node(place, {});
  nodes_[id].is_exact = true;
  connect(id);
  return id;
}

}  // namespace npc::crowd
