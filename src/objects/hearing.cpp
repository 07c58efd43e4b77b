#include "objects/senses.hpp"

namespace npc::objects {
namespace {

// Metres of its range that a noise loses at each shut door.
constexpr double door_muffling = 5;

/// Metres that a noise travels to a listener, if the listener hears it. It goes over low walls, and round others.
std::optional<double> way_of_sound(ObjectStore& store, nav::Place source, Slot slot, double noise_range) {
  crowd::Crowd& crowd = store.crowd;
  const double hearing = senses_of(store, slot).hearing;
  const double range = noise_range * hearing;
  const Vec ear = crowd.bodies[slot].position;
  if (hearing == 0 || distance(source.position, ear) > range) return std::nullopt;
  double travelled = 0;
  if (crowd.mesh == nullptr || nav::is_sight_line(*crowd.mesh, source, spot_of(crowd.bodies[slot]))) {
    travelled = distance(source.position, ear) + door_muffling * crowd.barriers.shut_across(crowd.mesh, source, ear);
  } else {
    const std::optional<nav::Place> listener = nearest_valid_place(crowd, slot);
    if (!listener || !scout_path(store, {source, *listener, 0, range})) return std::nullopt;
    // The way turns exactly at jambs, so a door is met at a turn as often as between two.
    base::SortedSet<std::uint32_t> doors;
    for (std::size_t i = 1; i < store.scouted.size(); ++i) {
      const base::Segment leg{store.scouted[i - 1].place.position, store.scouted[i].place.position};
      travelled += distance(leg.from, leg.to);
      for (const std::uint32_t door : crowd.barriers.near(joined(box_round(leg.from, 1), box_round(leg.to, 1)))) {
        if (crowd.barriers[door].shut && closer_than(crowd.barriers[door].line, leg, nav::lattice_step) &&
            crowd.barriers[door].is_on_floor_of(crowd.mesh, store.scouted[i - 1].place, leg.to))
          doors.insert(door);
      }
    }
    travelled += door_muffling * static_cast<double>(doors.size());
  }
  return travelled <= range ? std::optional(travelled) : std::nullopt;
}

/// A knock on a wall comes from the floor beside it.
std::optional<nav::Place> source_of_sound(crowd::Crowd& crowd, const base::Spot& spot, double range) {
  if (crowd.mesh == nullptr) return nav::Place{spot.ground, none};
  return crowd.mesh_query.nearest(*crowd.mesh, snap_to_floor(*crowd.mesh, spot), 0, range);
}

}  // namespace

bool is_within_earshot(ObjectStore& store, Slot listener, Slot other, double range) {
  const base::Spot spot = spot_of(store.crowd.bodies[other]);
  if (distance(spot.ground, store.crowd.bodies[listener].position) > range * senses_of(store, listener).hearing)
    return false;
  const std::optional<nav::Place> source = source_of_sound(store.crowd, spot, range);
  return source && way_of_sound(store, *source, listener, range);
}

void make_noise(ObjectStore& store, const Noise& noise) {
  crowd::Crowd& crowd = store.crowd;
  const base::Spot spot = base::spot_of(noise.position, store.up);
  const std::optional<nav::Place> source = source_of_sound(crowd, spot, noise.range);
  if (!source) return;
  for (Slot slot = 0; slot < store.agent_ids.slots(); ++slot) {
    if (!store.agent_ids[slot].alive || store.agent_ids.id_of(slot) == noise.source) continue;
    const std::optional<double> travelled = way_of_sound(store, *source, slot, noise.range);
    if (!travelled) continue;
    store.raise(
        slot,
        Heard{.name = noise.name,
              .position = store.vector_at({spot.ground, height_or(crowd.mesh, *source, crowd.bodies[slot].height)}),
              .distance = static_cast<float>(*travelled),
              .source = noise.source});
  }
}

}  // namespace npc::objects
