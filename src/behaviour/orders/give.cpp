#include "behaviour/orders/errand.hpp"

namespace npc::behaviour {
namespace {

Progress act(TaskContext self, const Give& order) {
  return result_of(give(self.objects(), self.slot(), slot_of(self, order.target), {order.kind, order.count}));
}

}  // namespace

template <>
constexpr auto traits<Give> = errand_traits<Give, act>("give");
template const TaskKind& kind_of<Give>();

}  // namespace npc::behaviour
