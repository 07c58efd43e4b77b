#include "behaviour/orders/errand.hpp"
#include "crowd/planning/reach.hpp"

namespace npc::behaviour {
namespace {

Progress act(TaskContext self, const Drop& order) {
  const Vec here = self.body().position;
  const Vec wanted = position_of(self.objects(), order.target).value_or(base::Location{here, std::nullopt}).ground;
  ItemId dropped;
  // It may have stopped short of the place at the rim of a crowd.
  const bool is_reached = order.target && is_in_reach(self.crowd(), self.slot(), place_of(self.crowd(), self.slot()));
  const Vec where =
      is_reached ? wanted : here + no_longer_than(wanted - here, self.body().radius + arms_length + nav::lattice_step);
  return result_of(drop(self.objects(), self.slot(), {order.kind, order.count}, where, dropped));
}

}  // namespace

template <>
constexpr auto traits<Drop> = errand_traits<Drop, act>("drop");
template const TaskKind& kind_of<Drop>();

}  // namespace npc::behaviour
