#include "behaviour/orders/approach.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/gazes.hpp"

namespace npc::behaviour {
namespace {

// The cosine of the angle within which a body faces something: about a degree.
constexpr double facing_it = 0.9998;

void validate(TaskContext self, const Face& order, base::Validator& valid) {
  if (!order.target && order.direction != Point{0, 0} && is_zero(self.location_of(order.direction).ground) &&
      !valid.allows_outdated())
    valid.fail(ErrorCode::InvalidArgument, "Face has neither a target nor a direction along the ground; give one");
}

Progress on_start(TaskContext self, PlainTask<Face>& /*task*/, Start /*start*/) {
  stop_looking_elsewhere(self.objects(), self.slot(), {});
  self.stand();
  self.tick_soon();
  return running;
}

Progress on_tick(TaskContext self, PlainTask<Face>& task) {
  const crowd::Body& body = self.body();
  Vec wanted = self.location_of(task.order.direction).ground;
  if (task.order.target) {
    const std::optional<base::Location> spot = locate_target(self, task.order.target);
    if (!spot) return failed(Failure::TargetGone);
    wanted = spot->ground - body.position;
  }
  wanted = unit_or(wanted, body.facing);
  // It takes the last step of the turn here, or it would for ever be a step behind a target that moves.
  if (dot(body.facing, wanted) >= std::min(facing_it, Vec(body.max_turn).x)) {
    face(self.crowd(), self.slot(), wanted);
    return succeeded;
  }
  turn_to(self.crowd(), self.slot(), wanted);
  self.tick_soon();
  return running;
}

}  // namespace

// clang-format off
template <> constexpr Traits<PlainTask<Face>> traits<Face>{
    .label = "face", .colour = colours::standing, .is_tied_to_place = false, .validate = validate, .is_sound = nullptr,
    .on_start = on_start, .on_tick = on_tick, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Face>();

}  // namespace npc::behaviour
