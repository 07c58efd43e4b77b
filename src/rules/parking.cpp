#include "rules/parking.hpp"

#include "base/grow.hpp"
#include "base/prefetch.hpp"
#include "rules/axis_legs.hpp"
#include "rules/cast.hpp"

#include <cstring>

namespace npc::rules {

bool Parking::is_allowed(const Cast& cast) {
  return cast.crowd.mesh == nullptr && cast.doors.size() == 0 && cast.zones.size() == 0 && cast.links.size() == 0 &&
         cast.watchers.empty() && !cast.sight_test && cast.reactions.empty() && cast.custom_rules.empty();
}

void Parking::begin_leg(Slot slot, const crowd::Strides& strides, Step now) {
  Bay& bay = bays_[slot];
  bay.from = strides.from;
  bay.velocity = strides.velocity;
  bay.count = strides.count;
  bay.began = static_cast<std::uint32_t>(now);
  due_[slot] = static_cast<std::uint8_t>(now + strides.count);
}

void Parking::try_to_park(Cast& cast, Slot slot) {
  crowd::Crowd& crowd = cast.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  if (body.drive != crowd::Drive::Line || !crowd.coasting[slot] || cast.roster[slot].is_aimed_at) return;
  const auto* task = cast.minds[slot].task.get_if<WanderTask>();
  if (task == nullptr || !task->order.area.empty()) return;
  const crowd::Strides strides{body.position, body.wish, static_cast<std::uint32_t>(cast.decide_at[slot] - crowd.now)};
  if (strides.position_after(crowd, strides.count) != crowd.routes[slot].end) return;

  if (slot >= bays_.size()) {
    base::grow_to(cast.roster.slots(), bays_, due_);
    parked_.make_room(bays_.size());
  }
  Bay& bay = bays_[slot];
  bay.home = task->home;
  bay.radius = task->order.radius;
  bay.longest_leg = task->order.longest_leg;
  bay.random = cast.minds[slot].random;
  begin_leg(slot, strides, crowd.now);
  cast.decide_at[slot] = never;
  crowd.awake.set(slot, false);
  parked_.set(slot);
  ++size_;
}

/// False, with nothing changed, if its next leg is not one of strides.
bool Parking::turn(const crowd::Crowd& crowd, Slot slot) {
  Bay& bay = bays_[slot];
  const Vec position = bay.strides().position_after(crowd, bay.count);
  const base::Area area(bay.home, bay.radius);
  if (!area.contains(position)) return false;
  const float pace = bay.strides().pace();
  base::Random random = bay.random;
  const std::optional<AxisLeg> leg = pick_leg(random, pace, bay.longest_leg, [&](Vec direction, double most) {
    return room_in(area, position, direction, most);
  });
  const std::optional<crowd::Strides> strides = leg ? strides_for(crowd, position, *leg, pace) : std::nullopt;
  if (!strides) return false;
  bay.random = random;
  begin_leg(slot, *strides, crowd.now);
  return true;
}

std::uint32_t Parking::take_turns(Cast& cast) {
  if (size_ == 0) return 0;
  const Step now = cast.crowd.now;
  std::uint32_t turns = 0;
  // They are found in batches, so that each bay has been fetched by the time that it is read.
  std::array<Slot, 32> batch;
  for (std::size_t next = 0; next < due_.size();) {
    std::size_t count = 0;
    while (count < batch.size() && next < due_.size()) {
      const auto* found = static_cast<const std::uint8_t*>(
          std::memchr(&due_[next], static_cast<std::uint8_t>(now), due_.size() - next));
      const std::size_t slot = found != nullptr ? static_cast<std::size_t>(found - due_.data()) : due_.size();
      next = slot + 1;
      if (!has(static_cast<Slot>(slot))) continue;
      base::prefetch(&bays_[slot]);
      batch[count++] = static_cast<Slot>(slot);
    }
    for (const Slot slot : std::span(batch).first(count)) {
      if (bays_[slot].steps_before(now) != bays_[slot].count) continue;
      if (turn(cast.crowd, slot)) {
        ++turns;
      } else {
        unpark_after(cast, slot, false);
      }
    }
  }
  return turns;
}

void Parking::unpark_after(Cast& cast, Slot slot, bool has_moved_in_this_step) {
  const Bay& bay = bays_[slot];
  const std::uint32_t before = bay.steps_before(cast.crowd.now);
  const Step began = cast.crowd.now - before;
  resume_striding(cast.crowd, slot, bay.strides(), began, before + (has_moved_in_this_step ? 1 : 0));
  cast.minds[slot].random = bay.random;
  cast.decide_at[slot] = began + bay.count;
  parked_.set(slot, false);
  --size_;
}

void Parking::unpark_all(Cast& cast) {
  if (size_ > 0) parked_.for_each([&](Slot slot) { unpark_after(cast, slot, true); });
}

void Parking::pose(const crowd::Crowd& crowd, Slot slot, crowd::Body& body) const {
  bays_[slot].strides().pose(crowd, body, bays_[slot].steps_before(crowd.now) + 1);
}

}  // namespace npc::rules
