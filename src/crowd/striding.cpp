#include "crowd/striding.hpp"

namespace npc::crowd {

void Strides::pose(const Crowd& crowd, Body& body, std::uint32_t taken) const {
  body.position = position_after(crowd, taken);
  body.wish = velocity;
  if (taken > 0) body.velocity = velocity;
  body.facing = body.look = Vec(velocity) / pace();
}

bool can_stride(const Crowd& crowd, Slot slot, float pace) {
  const Body& body = crowd.bodies[slot];
  const bool is_nimble = body.acceleration * crowd.step_seconds >= pace && body.most_turn.x < -1;
  return is_nimble && exact_metres(pace * crowd.step_seconds) > 0 && !body.moved_by_host && !body.carried &&
         !crowd.collides(slot) && crowd.mesh == nullptr && crowd.barriers.empty();
}

void start_striding(Crowd& crowd, Slot slot, const Strides& strides) {
  Body& body = crowd.bodies[slot];
  body.position = strides.position_after(crowd, 0);
  const float pace = strides.pace();
  const Vec direction = Vec(strides.velocity) / pace;
  walk_line(crowd, slot, direction, dot(stride_at(crowd, strides.velocity), direction) * strides.count, pace);
  strides.pose(crowd, body, 0);
  crowd.manners[slot].dodging = false;
  Signal& signal = crowd.signals[slot];
  signal.velocity = signal.intent = strides.velocity;
  signal.heading = direction;
  for (base::Bits* set : {&crowd.coasting, &crowd.gateless, &crowd.gliding}) set->set(slot);
  crowd.careful.set(slot, false);
  crowd.spare_looks[slot] = static_cast<std::uint8_t>(strides.count / crowd.think_period + 1);
}

void resume_striding(Crowd& crowd, Slot slot, const Strides& strides, Step began, std::uint32_t taken) {
  start_striding(crowd, slot, strides);
  strides.pose(crowd, crowd.bodies[slot], taken);
  const Step period = crowd.think_period;
  const Step since_its_turn = (began - 1 + period - slot % period) % period;
  crowd.spare_looks[slot] -= static_cast<std::uint8_t>((since_its_turn + taken) / period);
}

}  // namespace npc::crowd
