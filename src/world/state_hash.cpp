// The hash covers what agents are and do. It leaves out the world's tag, the carried part of a frame, and whatever
// is only remembered to save work.
#include "objects/items.hpp"
#include "world/order_hash.hpp"
#include "world/world_state.hpp"

namespace npc {
namespace {

using base::Hasher;

void add_objects(Hasher& hash, const rules::Cast& cast) {
  cast.doors.for_each([&](std::uint32_t index) {
    const objects::DoorData& door = cast.doors[index];
    hash.add(index, door.line.from, door.line.to, door.state, door.resting_state, cast.names.text(door.key),
             door.opening_seconds, door.closes_after, door.due, door.user_data, cast.crowd.barriers[index].shut);
  });
  cast.zones.for_each([&](std::uint32_t index) {
    const ZoneDef& zone = cast.zones[index].definition;
    hash.add(index, zone.radius, zone.name, zone.tag, zone.once, zone.user_data);
    for (const Vec2& corner : zone.area) hash.add(corner.x, corner.y);
    world::add(hash, zone.centre);
    world::add(hash, zone.teleport_to);
  });
  for (const auto& in : cast.in_zones) hash.add(in.first, in.second);
  cast.items.for_each([&](std::uint32_t index) {
    const objects::ItemData& item = cast.items[index];
    hash.add(index, cast.names.text(item.kind), item.count, item.position);
  });
  for (const auto& entry : cast.inventories) {
    for (const Stack& stack : inventory_of(cast, entry.first)) hash.add(entry.first, stack.kind, stack.count);
  }
}

void add_senses(Hasher& hash, const rules::Cast& cast) {
  for (const auto& entry : cast.watchers) {
    const Senses& senses = entry.second.senses;
    hash.add(entry.first, senses.sight_range, senses.field_of_view, senses.notice_seconds, senses.lose_seconds,
             senses.memory_seconds, senses.hearing);
    for (const std::string& tag : senses.watches) hash.add(tag);
    for (const objects::Contact& contact : entry.second.contacts) {
      hash.add(objects::Roster::without_tag(contact.agent), contact.position, contact.in_view_at, contact.exposure,
               contact.in_sight);
    }
  }
  for (const auto& entry : cast.reactions) {
    for (const Reaction& reaction : entry.second) {
      hash.add(entry.first, reaction.on, reaction.only, reaction.priority);
      world::add(hash, reaction.order);
    }
  }
}

void add_body(Hasher& hash, const crowd::Crowd& crowd, crowd::Slot slot) {
  const crowd::Body& body = crowd.bodies[slot];
  hash.add(body.position, body.height, body.velocity, body.wish, body.facing, body.look, body.radius, body.pace,
           body.acceleration, body.drive, body.moved_by_host);
  const crowd::Traits& traits = crowd.traits[slot];
  hash.add(traits.walk_speed, traits.run_speed, traits.turn_rate, traits.layers, traits.priority, traits.immovable,
           traits.avoided);
  const crowd::Trip& trip = crowd.trips[slot];
  hash.add(trip.errand.goal.ground, trip.errand.stop_within, trip.errand.leader, trip.state, trip.serial, trip.plans,
           trip.wants_plan);
  const crowd::Manners& manners = crowd.manners[slot];
  hash.add(manners.turn, manners.stalled, manners.fruitless, manners.has_post);
  if (manners.has_post) hash.add(manners.post);
}

}  // namespace

std::uint64_t World::state_hash() const {
  const rules::Cast& cast = state_->cast;
  Hasher hash;
  hash.add(state_->seed, cast.crowd.now, cast.crowd.steps_per_second, cast.roster.spawned(), cast.raised.size());
  for (crowd::Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    const objects::Roster::Entry& entry = cast.roster[slot];
    hash.add(entry.alive, entry.generation);
    if (!entry.alive) continue;
    const rules::Mind& mind = cast.minds[slot];
    hash.add(entry.user_data, mind.random.state, cast.decide_at[slot], mind.set_aside.size());
    world::add(hash, mind.task, mind.frames);
    const objects::Profile& profile = cast.profiles[slot];
    hash.add(mind.reaction_priority, profile.capacity, profile.opens_doors);
    for (const std::string& tag : cast.names.texts(profile.tags)) hash.add(tag);
    for (const rules::SetAside& aside : mind.set_aside) {
      world::add(hash, aside.task, aside.frames);
      hash.add(aside.steps_to_wait, aside.reaction_priority);
    }
    add_body(hash, cast.crowd, slot);
  }
  add_objects(hash, cast);
  add_senses(hash, cast);
  return hash.value();
}

}  // namespace npc
