#include "snapshot/parts.hpp"

#include <map>

namespace npc::snapshot {
namespace {

constexpr std::size_t spots_in_sample = 48;
// An island with less than this share of the spots that the best one has is a pocket.
constexpr double least_share = 0.125;
// Metres round a spot that are sampled if the snapshot has no sample for it.
constexpr double local_reach = 8;

template <class Wanted>
std::vector<base::Location> sample_floor(const nav::Mesh& mesh, base::Box bounds, nav::HeightClass height_class,
                                         Wanted is_wanted) {
  constexpr std::size_t most_tries = 10 * spots_in_sample;
  std::vector<base::Location> spots;
  base::Random random;
  for (std::size_t tries = 0; tries < most_tries && spots.size() < spots_in_sample; ++tries) {
    const base::Vec point{random.between(bounds.low.x, bounds.high.x), random.between(bounds.low.y, bounds.high.y)};
    for_each_floor_at(mesh, point, height_class, [&](nav::Place place) {
      if (is_wanted(place.triangle)) spots.push_back({point, height_at(mesh, place)});
    });
  }
  spots.resize(std::min(spots.size(), spots_in_sample));
  return spots;
}

}  // namespace

std::vector<FloorSample> sample_floors(const objects::ObjectStore& store) {
  std::vector<FloorSample> samples;
  if (store.map == nullptr) return samples;
  const nav::Mesh& mesh = *store.crowd.mesh;
  std::map<nav::Island, std::size_t> sampled;
  store.agent_ids.for_each([&](crowd::Slot slot) {
    const nav::TriangleId triangle = place_of(store.crowd, slot).triangle;
    if (!mesh.is_floor(triangle)) return;
    const float width = nav::width_for(wall_radius(store.crowd, store.crowd.bodies[slot]));
    const nav::Island island = island_of(mesh, triangle, width);
    const auto [entry, is_new] = sampled.try_emplace(island, samples.size());
    const auto is_on_it = [&](nav::TriangleId floor) { return island_of(mesh, floor, width) == island; };
    if (is_new)
      samples.push_back(
          {sample_floor(mesh, mesh.regions.island_bounds(island), mesh.class_of(triangle), is_on_it), {}});
    samples[entry->second].agents.push_back(slot);
  });
  return samples;
}

std::optional<nav::Place> resettle(crowd::Crowd& crowd, const base::Location& spot, nav::BodySize size,
                                   std::span<const base::Location> sample) {
  const nav::Mesh& mesh = *crowd.mesh;
  const double radius = size.radius;
  std::vector<base::Location> local;
  if (sample.empty())
    sample = local = sample_floor(mesh, box_round(spot.ground, local_reach), size.height_class,
                                  [](nav::TriangleId) { return true; });

  struct Share {
    nav::Island island = 0;
    nav::TriangleId triangle = nav::none;
    double spots = 0;
  };
  std::vector<Share> shares;
  double most = 0;
  for (const base::Location& before : sample) {
    const nav::TriangleId triangle = nav::locate(mesh, before, size.height_class);
    if (!mesh.is_floor(triangle)) continue;
    const nav::Island island = island_of(mesh, triangle, nav::width_for(radius));
    auto share = std::find_if(shares.begin(), shares.end(), [&](const Share& known) { return known.island == island; });
    if (share == shares.end()) share = shares.insert(share, {island, triangle});
    most = std::max(most, ++share->spots);
  }

  std::optional<nav::Place> best;
  const auto gap = [&](nav::Place place) {
    return crowd::length_of_way(spot, {place.position, height_at(mesh, place)});
  };
  for (const Share& share : shares) {
    if (share.spots < least_share * most) continue;
    const std::optional<nav::Place> place =
        crowd.mesh_query.nearest(mesh, spot, radius, base::infinity, share.triangle);
    if (place && (!best || gap(*place) < gap(*best))) best = place;
  }
  return best ? best : crowd.mesh_query.nearest(mesh, spot, size, base::infinity);
}

}  // namespace npc::snapshot
