#include "behaviour/orders/errand.hpp"

namespace npc::behaviour {
namespace {

Progress act(TaskContext self, const Trade& order) {
  return result_of(trade(self.objects(), self.slot(), slot_of(self, order.target), order));
}

}  // namespace

template <>
constexpr auto traits<Trade> = errand_traits<Trade, act>("trade");
template const TaskKind& kind_of<Trade>();

}  // namespace npc::behaviour
