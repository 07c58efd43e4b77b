#include "behaviour/orders/errand.hpp"

namespace npc::behaviour {
namespace {

Progress act(TaskContext self, const Use& order) { return result_of(use(self.objects(), self.slot(), order)); }

}  // namespace

template <>
constexpr auto traits<Use> = errand_traits<Use, act>("use");
template const TaskKind& kind_of<Use>();

}  // namespace npc::behaviour
