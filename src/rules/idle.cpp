#include "rules/rule.hpp"

namespace npc::rules {

Ending take_up(Actor actor, IdleTask& /*task*/) {
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return Ending::GoesOn;
}

Ending take_up(Actor actor, PauseTask& /*task*/) {
  if (actor.body().drive != crowd::Drive::Stand) stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return Ending::GoesOn;
}

}  // namespace npc::rules
