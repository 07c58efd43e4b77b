#include "behaviour/orders/errand.hpp"
#include "objects/doors.hpp"

namespace npc::behaviour {
namespace {

Progress act(TaskContext self, const OperateDoor& order) {
  const std::uint32_t door = index_in(self.objects().doors, order.target);
  if (const std::optional<Failure> reason = refusal(self.objects(), self.slot(), door, order.state))
    return failed(*reason);
  operate_door(self.objects(), door, order.state, self.slot());
  return succeeded;
}

}  // namespace

template <>
constexpr auto traits<OperateDoor> = errand_traits<OperateDoor, act>("operate door");
template const TaskKind& kind_of<OperateDoor>();

}  // namespace npc::behaviour
