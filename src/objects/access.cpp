#include "objects/access.hpp"

namespace npc::objects {
namespace {

/// Returns whether no other door has its key.
bool require_key(ObjectStore& store, std::uint32_t door) {
  store.crowd.barriers.set_state(door, store.doors[door].definition.state);
  return store.crowd.barriers.keys.require(door, store.doors[door].definition.key);
}

/// Returns whether no other link has its tag.
bool require_tag(ObjectStore& store, std::uint32_t link) {
  return store.crowd.links.tags.require(link, store.links[link].definition.tag);
}

void publish_keys(ObjectStore& store, Slot slot) {
  crowd::Permits& keys = store.crowd.barriers.keys;
  if (keys.empty()) return;
  keys.revoke_all(slot);
  const auto inventory = store.inventories.find(slot);
  if (inventory == store.inventories.end()) return;
  for (const Stack& holding : inventory->second) keys.grant(slot, holding.kind);
}

/// Returns whether no other teleport has its tag.
bool add_teleport(ObjectStore& store, std::uint32_t zone) {
  const auto& [def, bottom, top] = store.zones[zone];
  const auto* exit = def.teleport_to.get_if<Point>();
  if (exit == nullptr) return false;
  const Vec centre = base::location_of(def.centre, store.up).ground;
  const bool is_circle = def.area.empty();
  store.crowd.teleports.add(zone,
                            {is_circle ? crowd::Teleport::outline_of_circle(centre, def.radius) : def.area, centre,
                             is_circle ? def.radius : 0, bottom, top, base::location_of(*exit, store.up)});
  return store.crowd.teleports.tags.require(zone, def.tag);
}

void publish_profile(ObjectStore& store, Slot slot) {
  crowd::Crowd& crowd = store.crowd;
  const Profile& profile = store.profile(slot);
  crowd.barriers.set_opens_doors(slot, profile.opens_doors);
  crowd.hand_reaches.erase(slot);
  if (profile.reach != Profile{}.reach) crowd.hand_reaches[slot] = profile.reach;
  for (crowd::Permits* tags : {&crowd.links.tags, &crowd.teleports.tags}) {
    if (tags->empty()) continue;
    tags->revoke_all(slot);
    for (const std::string& tag : profile.tags) tags->grant(slot, tag);
  }
}

void publish_all_keys(ObjectStore& store) {
  for (const auto& entry : store.inventories) publish_keys(store, entry.first);
}

void publish_all_profiles(ObjectStore& store) {
  for (const auto& entry : store.profiles) publish_profile(store, entry.first);
}

}  // namespace

void publish_agent_access(ObjectStore& store, Slot slot) {
  publish_keys(store, slot);
  publish_profile(store, slot);
}

void publish_door_access(ObjectStore& store, std::uint32_t door) {
  if (require_key(store, door)) publish_all_keys(store);
}

void publish_link_access(ObjectStore& store, std::uint32_t link) {
  if (require_tag(store, link)) publish_all_profiles(store);
}

void publish_teleport(ObjectStore& store, std::uint32_t zone) {
  if (add_teleport(store, zone)) publish_all_profiles(store);
}

void rebuild_access(ObjectStore& store) {
  store.crowd.teleports = {};
  store.crowd.hand_reaches.clear();
  store.zones.for_each([&](std::uint32_t zone) { add_teleport(store, zone); });
  store.crowd.barriers.forget_access();
  store.crowd.links.tags = {};
  store.doors.for_each([&](std::uint32_t door) { require_key(store, door); });
  store.links.for_each([&](std::uint32_t link) { require_tag(store, link); });
  publish_all_keys(store);
  publish_all_profiles(store);
}

}  // namespace npc::objects
