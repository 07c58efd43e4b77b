#include "crowd/planning/place_flood.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/locomotion/movement.hpp"

namespace npc::crowd {
namespace {

// For each point that is reached, with the lines that are tried from it.
constexpr std::uint64_t work_per_point = 10;

class Flooder {
 public:
  Flooder(Crowd& crowd, Slot slot, const PlaceFlood& flood) : crowd_(crowd), slot_(slot), flood_(flood) {
    if (crowd.mesh == nullptr || !flood.takes_links) return;
    links_ =
        crowd.links.connections_for(*crowd.mesh, crowd.links.tags.held_by(slot), size_of(crowd, crowd.bodies[slot]));
    for (std::uint32_t index = 0; links_ != nullptr && index < links_->all().size(); ++index) {
      if (distance((*links_)[index].from.position, flood.start.position) <= flood.within) near_links_.push_back(index);
    }
  }

  std::uint64_t run(const std::function<bool(const Placement&, double)>& visit) {
    offer(flood_.start, 0);
    std::uint64_t work = 0;
    while (!open_.empty()) {
      const auto [metres, index] = *open_.begin();
      open_.erase(open_.begin());
      const nav::Place place = places_[index];
      if (metres > least_[key_of(place)]) continue;
      work += work_per_point;
      const float height = height_or(crowd_.mesh, place, flood_.start_height);
      if (is_in_teleport(crowd_, slot_, {place.position, height})) continue;
      if (!visit({place, height}, metres)) break;
      spread_from(place, metres);
      take_links(place, metres);
    }
    return work;
  }

 private:
  /// A chunk has only one floor at each point.
  using Key = std::tuple<std::int32_t, std::int32_t, nav::ChunkId>;

  [[nodiscard]] Key key_of(nav::Place place) const {
    const Vec steps = (place.position - flood_.start.position) / flood_.spacing;
    return {static_cast<std::int32_t>(std::floor(steps.x + 0.5)), static_cast<std::int32_t>(std::floor(steps.y + 0.5)),
            place.triangle != none ? crowd_.mesh->triangles[place.triangle].chunk : 0};
  }

  void offer(nav::Place place, double metres) {
    if (metres > flood_.within) return;
    const auto [known, is_new] = least_.try_emplace(key_of(place), metres);
    if (!is_new && known->second <= metres) return;
    known->second = metres;
    open_.emplace(metres, static_cast<std::uint32_t>(places_.size()));
    places_.push_back(place);
  }

  [[nodiscard]] std::optional<nav::Place> walk(nav::Place from, const Location& to) const {
    const nav::TriangleId end = crowd_.mesh != nullptr ? walk_straight(crowd_, slot_, from, to) : none;
    const std::array<nav::Bend, 2> line{{{from.position, 0}, {to.ground, 0}}};
    if ((crowd_.mesh != nullptr && end == none) ||
        std::max(std::abs(to.ground.x), std::abs(to.ground.y)) > limits::coordinate ||
        crowd_.barriers.first_stop(crowd_.mesh, crowd_.bodies[slot_], slot_, from.triangle, line))
      return std::nullopt;
    return nav::Place{to.ground, end};
  }

  void spread_from(nav::Place from, double metres) {
    const auto [x, y, chunk] = key_of(from);
    for (const auto& [right, up] :
         std::array<std::pair<int, int>, 8>{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}}) {
      const Vec to =
          flood_.start.position + Vec{static_cast<double>(x + right), static_cast<double>(y + up)} * flood_.spacing;
      const double further = metres + distance(from.position, to);
      const auto known = least_.find({x + right, y + up, chunk});
      if (further > flood_.within || (known != least_.end() && known->second <= further)) continue;
      if (const std::optional<nav::Place> there = walk(from, {to, std::nullopt})) offer(*there, further);
    }
  }

  void take_links(nav::Place from, double metres) {
    for (const std::uint32_t index : near_links_) {
      const nav::OffMeshConnection& link = (*links_)[index];
      const double gap = distance(from.position, link.from.position);
      if (gap <= flood_.spacing && walk(from, {link.from.position, height_at(*crowd_.mesh, link.from)}))
        offer(link.to, metres + gap + link.cost);
    }
  }

  Crowd& crowd_;
  Slot slot_;
  PlaceFlood flood_;
  std::shared_ptr<const nav::Connections> links_;
  base::Vector<std::uint32_t> near_links_;
  base::Vector<nav::Place> places_;
  base::SortedMap<Key, double> least_;
  base::SortedSet<std::pair<double, std::uint32_t>> open_;
};

}  // namespace

std::uint64_t flood_places(Crowd& crowd, Slot slot, const PlaceFlood& flood,
                           const std::function<bool(const Placement&, double)>& visit) {
  return Flooder(crowd, slot, flood).run(visit);
}

std::optional<Location> room_near(Crowd& crowd, Slot slot, const Placement& place, double reach) {
  const Body& body = crowd.bodies[slot];
  const Location wanted{standing_point(crowd, body, place.place.position), place.height};
  if (crowd.mesh == nullptr) return wanted;
  const double radius = wall_radius(crowd, body);
  std::optional<nav::Place> room = place_along(*crowd.mesh, place.place, wanted.ground);
  if (!crowd.mesh_query.fits(*crowd.mesh, *room, radius))
    room = body.is_on_grid() ? std::nullopt
                             : crowd.mesh_query.nearest(*crowd.mesh, wanted, radius, reach, place.place.triangle);
  if (!room || is_banned(crowd, slot, *room)) return std::nullopt;
  const Location found{room->position, height_or(crowd.mesh, *room, place.height)};
  return is_walkable_line(*crowd.mesh, place.place, found) ? std::optional(found) : std::nullopt;
}

}  // namespace npc::crowd
