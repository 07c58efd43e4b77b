#include "objects/gazes.hpp"

#include "crowd/locomotion/facing.hpp"
#include "objects/things.hpp"

namespace npc::objects {
namespace {

// Seconds. This bridges the frames of any game that renews a gaze in each.
constexpr double moment = 0.25;

Step end_of_moment(const crowd::Crowd& crowd) { return crowd.now + 1 + crowd.steps_in(moment); }

Gaze& gaze_of(ObjectStore& store, Slot slot) {
  if (Gaze* known = store.gazes.find(slot)) return *known;
  const Vec facing = store.crowd.bodies[slot].facing;
  return store.gazes[slot] = {.facing = facing, .before = facing};
}

/// False once it is one with the body's facing again.
bool turn_gaze(ObjectStore& store, Slot slot, Gaze& gaze) {
  const crowd::Body& body = store.crowd.bodies[slot];
  const std::optional<base::Location> aim = position_of(store, gaze.target);
  if (gaze.until <= store.crowd.now || (gaze.target && !aim)) gaze = {.facing = gaze.facing, .before = gaze.before};
  const Vec held = aim ? unit_or(aim->ground - body.position, gaze.facing) : Vec(gaze.facing);
  const Vec earlier = std::exchange(gaze.before, gaze.facing);
  gaze.facing = crowd::turned_towards(gaze.facing, gaze.until != 0 ? held : Vec(body.facing), body.max_turn);
  if (Vec(gaze.facing) != Vec(gaze.before) || earlier != Vec(gaze.before)) store.crowd.moved.set(slot);
  return gaze.until != 0 || Vec(gaze.facing) != Vec(body.facing);
}

}  // namespace

void look_at(ObjectStore& store, Slot slot, const Target& target, double seconds) {
  if (!target && store.gazes.find(slot) == nullptr) return;
  Gaze& gaze = gaze_of(store, slot);
  gaze.target = target;
  gaze.until = seconds < 0 ? never : store.crowd.now + 1 + store.crowd.steps_in(seconds);
  if (!target) gaze.until = 0;
}

void glance_at(ObjectStore& store, Slot slot, const Target& target) {
  Gaze& gaze = gaze_of(store, slot);
  if (gaze.until != 0 && gaze.target != target) return;
  gaze.target = target;
  gaze.until = std::max(gaze.until, end_of_moment(store.crowd));
}

void stop_looking_elsewhere(ObjectStore& store, Slot slot, const Target& target) {
  const Gaze* gaze = store.gazes.find(slot);
  if (gaze != nullptr && gaze->target && gaze->target != target) look_at(store, slot, {}, 0);
}

void set_facing(ObjectStore& store, Slot slot, Vec direction) {
  crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  if (Gaze* gaze = store.gazes.find(slot); gaze != nullptr && gaze->target) {
    gaze->facing = gaze->before = direction;
    crowd.placed.set(slot);
  } else if (body.drive == crowd::Drive::Stand || (body.drive == crowd::Drive::Steer && is_zero(body.look))) {
    store.gazes.erase(slot);
    face(crowd, slot, direction);
    crowd.poses[slot].facing = body.facing;
  } else {
    store.gazes[slot] = {.until = end_of_moment(crowd), .facing = direction, .before = direction};
    crowd.placed.set(slot);
  }
}

void turn_gazes(ObjectStore& store) {
  for (auto entry = store.gazes.lower_bound(0); entry != store.gazes.end();) {
    auto& [slot, gaze] = *entry++;
    if (!store.crowd.suspended[slot] && !turn_gaze(store, slot, gaze)) store.gazes.erase(Slot{slot});
  }
}

}  // namespace npc::objects
