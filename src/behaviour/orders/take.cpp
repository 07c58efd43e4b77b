#include "behaviour/orders/errand.hpp"

namespace npc::behaviour {
namespace {

Progress act(TaskContext self, const Take& order) {
  return result_of(take(self.objects(), self.slot(), index_in(self.objects().items, order.target)));
}

}  // namespace

template <>
constexpr auto traits<Take> = errand_traits<Take, act>("take");
template const TaskKind& kind_of<Take>();

}  // namespace npc::behaviour
