#include "rules/rule.hpp"

namespace npc::rules {

void refit(Actor actor, PlayerTask& task) {
  const Vec direction = unit_or(task.steering, {});
  const double pace = is_zero(direction) ? 0 : length(task.steering) * actor.cast.pace(actor.slot, task.run);
  steer(actor.crowd(), actor.slot, direction, static_cast<float>(pace));
}

Ending take_up(Actor actor, PlayerTask& task) {
  refit(actor, task);
  return Ending::GoesOn;
}

}  // namespace npc::rules
