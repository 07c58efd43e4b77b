// If the wanted place is taken, the nearest free one touches some body. So a best-first search spreads from body to
// body, across gaps too small to stand in, and tries a ring of places round each.
//
//     #########
//     # A B c      The wanted place is under A, whose ring is all wall or taken. B is reached from A, and c is on
//     #########    the ring of B.
#include "crowd/avoidance/free_place.hpp"

#include "base/trig.hpp"
#include "base/vectors.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/holders.hpp"

#include <npc/limits.hpp>

#include <tuple>

namespace npc::crowd {
namespace {

// Places on a ring. A multiple of six, so that bodies of one size pack closely.
constexpr int ring_places = 12;
// Metres left between the body and the one that it is put beside.
constexpr double ring_gap = 0.03;
// How often a place is pushed off the walls and back out to its ring. In a corridor that swings it onto the centre
// line.
constexpr int fitting_rounds = 4;
// Bodies are listed within this many metres and radii at first, and then four times as far each time that is too near.
constexpr double first_range_metres = 1;
constexpr double first_range_radii = 8;
// A search gives up after this many rings, which is a solid throng some 50 m across.
constexpr std::uint32_t most_rings = 4096;

class FreePlaceSearch {
 public:
  FreePlaceSearch(Crowd& crowd, Slot slot, const Placement& wanted, const FreePlaceOptions& options)
      : crowd_(crowd),
        scratch_(crowd.free_place),
        slot_(slot),
        wanted_(wanted),
        origin_(wanted.place.position),
        coming_from_(options.coming_from),
        others_(options.others),
        radius_(crowd.bodies[slot].radius) {}

  std::optional<Placement> run() {
    list_discs(radius_);
    if (std::none_of(scratch_.discs.begin(), scratch_.discs.end(),
                     [&](const Disc& disc) { return covers_origin(disc); }))
      return wanted_;
    double range = first_range_metres + first_range_radii * radius_;
    while (!search_within(range)) range *= 4;
    return best_;
  }

 private:
  using Disc = FreePlaceScratch::Disc;

  /// Lists at least the discs whose edges are within `range` of the wanted place.
  void list_discs(double range) {
    scratch_.discs.clear();
    largest_radius_ = 0;
    const auto add = [&](Slot other, const Location& spot) {
      const Body& body = crowd_.bodies[other];
      if (others_ == Others::Unyielding && !crowd_.views[other].unyielding) return;
      if (!crowd_.collide(slot_, other) || length_squared(spot.ground - origin_) > base::squared(range + body.radius))
        return;
      scratch_.discs.push_back({spot.ground, body.radius, spot.height.value_or(body.height), other});
      largest_radius_ = std::max<double>(largest_radius_, body.radius);
    };
    const double longest_step = crowd_.tiles.count > 0 ? 2 * crowd_.tiles.size : 0;
    crowd_.grid.list_roughly(crowd_.views, crowd_.params.all(), origin_, range + longest_step, scratch_.slots);
    for (const Slot other : scratch_.slots) {
      add(other, location_of(crowd_.bodies[other]));
      if (crowd_.bodies[other].is_on_grid() && crowd_.tiles.walkers[other].is_stepping())
        add(other, {middle_held_by(crowd_, other), std::nullopt});
    }
    for (const auto& [other, traversal] : crowd_.links.traversals) {
      if (crowd_.collides(other)) add(other, traversal.to);
    }
    for (const Slot other : crowd_.parting) {
      const YieldState& yielding = *crowd_.avoidance_states[other].yielding;
      if (yielding.has_post) add(other, {yielding.post, yielding.post_height});
    }
    std::sort(scratch_.discs.begin(), scratch_.discs.end(), [](const Disc& a, const Disc& b) {
      return std::tie(a.centre.x, a.centre.y, a.slot, a.height) < std::tie(b.centre.x, b.centre.y, b.slot, b.height);
    });
    scratch_.work += scratch_.discs.size();
  }

  [[nodiscard]] bool overlaps(const Disc& disc, Vec point) const {
    return length_squared(disc.centre - point) <
           base::squared(std::max(0.0, disc.radius + radius_ - overlap_tolerance));
  }
  [[nodiscard]] bool covers_origin(const Disc& disc) const {
    return overlaps(disc, origin_) && crowd_.is_one_floor(disc.height - wanted_.height, distance(disc.centre, origin_));
  }
  [[nodiscard]] double ring_radius(const Disc& disc) const { return disc.radius + radius_ + ring_gap; }

  /// The place at the end of a straight line, if the body could follow that but for the others.
  [[nodiscard]] std::optional<nav::Place> walk(nav::Place from, const Location& to) const {
    if (!crowd_.barriers.empty() && crowd_.barriers.shut_across(crowd_.mesh, from, to.ground) > 0) return std::nullopt;
    if (meets_teleport(crowd_, slot_, {from.position, to.ground}, {origin_, wanted_.height})) return std::nullopt;
    if (crowd_.mesh == nullptr) return nav::Place{to.ground, none};
    const nav::TriangleId end = walk_straight(crowd_, slot_, from, to);
    return end != none ? std::optional(nav::Place{to.ground, end}) : std::nullopt;
  }

  void reach(std::uint32_t index, nav::Place viewpoint) {
    Disc& disc = scratch_.discs[index];
    disc.is_reached = true;
    disc.viewpoint = viewpoint;
    scratch_.open.push({static_cast<float>(std::max(0.0, distance(disc.centre, origin_) - disc.radius)), index});
  }

  /// False if it has to know of bodies beyond the range.
  bool search_within(double range) {
    list_discs(range);
    scratch_.open.clear();
    for (std::uint32_t index = 0; index < scratch_.discs.size(); ++index) {
      const Disc& disc = scratch_.discs[index];
      if (covers_origin(disc)) reach(index, walk(wanted_.place, {disc.centre, disc.height}).value_or(wanted_.place));
    }
    const Disc* last = nullptr;
    for (std::uint32_t rings = 0; !scratch_.open.empty() && rings < most_rings; ++rings) {
      const base::PriorityQueue::Entry next = scratch_.open.pop();
      if (next.cost - radius_ - ring_gap >= best_cost_) break;
      const Disc& disc = scratch_.discs[next.tag];
      if (distance(disc.centre, origin_) + ring_radius(disc) + radius_ > range) return false;
      // Bodies in a heap on one point all have the same ring.
      if (last != nullptr && last->centre == disc.centre && last->radius == disc.radius && last->height == disc.height)
        continue;
      last = &disc;
      search_round(disc);
    }
    return true;
  }

  /// Lists the discs that could cover some of a ring.
  void list_neighbours(const Disc& disc) {
    const double span = ring_radius(disc) + radius_;
    const base::Vector<Disc>& discs = scratch_.discs;
    scratch_.neighbours.clear();
    auto other = std::partition_point(discs.begin(), discs.end(), [&](const Disc& it) {
      return it.centre.x < disc.centre.x - span - largest_radius_;
    });
    for (; other != discs.end() && other->centre.x <= disc.centre.x + span + largest_radius_; ++other) {
      ++scratch_.work;
      if (length_squared(other->centre - disc.centre) < base::squared(span + other->radius) &&
          crowd_.is_one_floor(other->height - disc.height, span + other->radius))
        scratch_.neighbours.push_back(static_cast<std::uint32_t>(other - discs.begin()));
    }
  }

  void search_round(const Disc& disc) {
    list_neighbours(disc);
    std::array<Vec, ring_places> ring;
    const Vec back = unit_or(coming_from_.value_or(origin_) - disc.centre, -Vec(crowd_.bodies[slot_].facing));
    Vec spoke = unit_or(origin_ - disc.centre, back) * ring_radius(disc);
    for (Vec& point : ring) {
      point = disc.centre + std::exchange(spoke, rotated(spoke, turn_));
      try_place(disc, point);
    }
    for (const std::uint32_t index : scratch_.neighbours) {
      if (scratch_.discs[index].is_reached) continue;
      const Location there{scratch_.discs[index].centre, scratch_.discs[index].height};
      std::optional<nav::Place> viewpoint = walk(disc.viewpoint, there);
      // It may be just round a corner.
      for (std::size_t i = 0; !viewpoint && i < ring.size(); ++i) {
        if (const std::optional<nav::Place> between = walk(disc.viewpoint, {ring[i], std::nullopt}))
          viewpoint = walk(*between, there);
      }
      if (viewpoint) reach(index, *viewpoint);
    }
  }

  [[nodiscard]] bool is_taken(Vec point) const {
    return std::any_of(scratch_.neighbours.begin(), scratch_.neighbours.end(),
                       [&](std::uint32_t index) { return overlaps(scratch_.discs[index], point); });
  }

  [[nodiscard]] double cost_of(const Disc& disc, Vec point) const {
    const bool passes_through = coming_from_ && overlaps(disc, nearest_on({*coming_from_, point}, disc.centre));
    return distance(point, origin_) + (passes_through ? 2 * ring_radius(disc) : 0);
  }

  /// A place on the disc's ring, near `point`, where the body is clear of the walls.
  std::optional<nav::Place> fitted(const Disc& disc, Vec point) {
    const double radius = wall_radius(crowd_, crowd_.bodies[slot_]);
    for (int round = 0; round < fitting_rounds; ++round) {
      const std::optional<nav::Place> place = walk(disc.viewpoint, {point, std::nullopt});
      if (!place || crowd_.mesh == nullptr || crowd_.mesh_query.fits(*crowd_.mesh, *place, radius)) return place;
      crowd_.mesh_query.flood().for_each_wall_near(*crowd_.mesh, *place, radius, [&](nav::EdgeId wall) {
        const Vec away = point - nearest_on(crowd_.mesh->segment(wall), point);
        point += unit_or(away, {}) * std::max(0.0, radius - length(away));
      });
      point = disc.centre + unit_or(point - disc.centre, {}) * ring_radius(disc);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_in_shut_door(Vec point, float height) const {
    if (crowd_.barriers.empty()) return false;
    const std::span<const std::uint32_t> barriers = crowd_.barriers.near(box_round(point, radius_));
    return std::any_of(barriers.begin(), barriers.end(), [&](std::uint32_t index) {
      const Barrier& barrier = crowd_.barriers[index];
      return barrier.shut && barrier.is_at(height) && distance_squared(barrier.line, point) < radius_ * radius_;
    });
  }

  void try_place(const Disc& disc, Vec point) {
    if (distance(point, origin_) >= best_cost_ || is_taken(point)) return;
    const std::optional<nav::Place> place = fitted(disc, point);
    if (!place) return;
    point = place->position;
    const float height = height_or(crowd_.mesh, *place, wanted_.height);
    if (cost_of(disc, point) >= best_cost_ || is_taken(point) || is_in_shut_door(point, height) ||
        std::max(std::abs(point.x), std::abs(point.y)) > limits::coordinate)
      return;
    best_cost_ = cost_of(disc, point);
    best_ = {*place, height};
  }

  Crowd& crowd_;
  FreePlaceScratch& scratch_;
  Slot slot_;
  Placement wanted_;
  Vec origin_;
  std::optional<Vec> coming_from_;
  Others others_;
  double radius_;
  Vec turn_ = base::direction_at(2 * base::pi / ring_places);
  double largest_radius_ = 0;  // of the listed discs
  double best_cost_ = infinity;
  std::optional<Placement> best_;
};

}  // namespace

std::optional<Placement> find_free_place(Crowd& crowd, Slot slot, const Placement& wanted,
                                         const FreePlaceOptions& options) {
  if (crowd.bodies[slot].is_on_grid()) return find_free_tile(crowd, slot, wanted);
  const bool is_off_the_floor = crowd.mesh != nullptr && !crowd.mesh->is_floor(wanted.place.triangle);
  if (!crowd.avoidance || !crowd.params[slot].is_avoided() || is_off_the_floor) return wanted;
  return FreePlaceSearch(crowd, slot, wanted, options).run();
}

std::optional<Location> find_free_location(Crowd& crowd, Slot slot, const Location& wanted, Vec coming_from) {
  const nav::Place place{
      wanted.ground,
      crowd.mesh != nullptr ? nav::locate(*crowd.mesh, wanted, height_class_of(crowd, crowd.bodies[slot])) : none};
  const float height = wanted.height.value_or(height_or(crowd.mesh, place, crowd.bodies[slot].height));
  const std::optional<Placement> found = find_free_place(crowd, slot, {place, height}, {.coming_from = coming_from});
  if (!found) return std::nullopt;
  return found->place.position == wanted.ground ? wanted : Location{found->place.position, found->height};
}

}  // namespace npc::crowd
