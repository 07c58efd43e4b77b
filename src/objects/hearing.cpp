#include "objects/senses.hpp"

namespace npc::objects {
namespace {

// Metres of its range that a noise loses at each shut door.
constexpr double door_muffling = 5;

/// Metres that a noise travels to a listener, if that is within `range`. It goes over low walls, and round others.
std::optional<double> way_of_sound(ObjectStore& store, nav::Place source, Slot slot, double range) {
  crowd::Crowd& crowd = store.crowd;
  const Vec ear = crowd.bodies[slot].position;
  if (distance(source.position, ear) > range) return std::nullopt;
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

}  // namespace

void make_noise(ObjectStore& store, const Noise& noise) {
  crowd::Crowd& crowd = store.crowd;
  const base::Spot spot = base::spot_of(noise.position, store.up);
  nav::Place source{spot.ground, none};
  if (crowd.mesh != nullptr) {
    // A knock on a wall comes from the floor beside it.
    const std::optional<nav::Place> on_floor =
        crowd.mesh_query.nearest(*crowd.mesh, snap_to_floor(*crowd.mesh, spot), 0, noise.range);
    if (!on_floor) return;
    source = *on_floor;
  }
  for (Slot slot = 0; slot < store.agent_ids.slots(); ++slot) {
    if (!store.agent_ids[slot].alive || store.agent_ids.id_of(slot) == noise.source) continue;
    const double hearing = senses_of(store, slot).hearing;
    const std::optional<double> travelled =
        hearing > 0 ? way_of_sound(store, source, slot, noise.range * hearing) : std::nullopt;
    if (!travelled) continue;
    store.raise(
        slot,
        Heard{.name = noise.name,
              .position = store.vector_at({spot.ground, height_or(crowd.mesh, source, crowd.bodies[slot].height)}),
              .distance = static_cast<float>(*travelled),
              .source = noise.source});
  }
}

}  // namespace npc::objects
