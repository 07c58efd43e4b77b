#include "rules/rule.hpp"

namespace npc::rules {

Ending take_up(Actor actor, IdleTask& /*task*/) {
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return Ending::GoesOn;
}

}  // namespace npc::rules
