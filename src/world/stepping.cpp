// The fixed step, and the ways to run it.
#include "objects/doors.hpp"
#include "objects/senses.hpp"
#include "objects/zones.hpp"
#include "rules/reactions.hpp"
#include "world/custom_rules.hpp"
#include "world/ground_commands.hpp"

#include <limits>

namespace npc {

using base::Validator;
using crowd::Step;
using detail::RaisedFlag;
using detail::WorldState;

namespace {

// A frame within this share of a whole number of steps is that number. It absorbs the rounding of 1.0f / 60.
constexpr double frame_tolerance = 1e-6;

void touch_zones(rules::Cast& cast) {
  if (cast.zones.size() == 0) return;
  cast.crowd.movers.for_each([&](crowd::Slot slot) {
    const crowd::Body& body = cast.crowd.bodies[slot];
    if (body.moved_by_host || is_zero(body.velocity)) return;
    if (cross_zones(cast, slot, body.position - base::Vec(body.velocity) * cast.crowd.step_seconds))
      rules::refit({cast, slot});
  });
}

void run_step(WorldState& world, const World& front) {
  rules::Cast& cast = world.cast;
  crowd::Crowd& crowd = cast.crowd;
  if (!rules::Parking::is_allowed(cast)) cast.parking.unpark_all(cast);
  ++crowd.now;
  // Sense.
  objects::watch(cast);
  // Decide.
  rules::heed_opened_ways(cast);
  world::run_custom_rules(world, front);
  const std::uint32_t decisions = rules::decide_all(cast);
  // Plan and move.
  const std::uint64_t work_before = crowd.planner.work(crowd);
  crowd.planner.run(crowd);
  const std::uint64_t search_work = crowd.planner.work(crowd) - work_before;
  const std::size_t plans_waiting = crowd.planner.waiting().size() + (crowd.planner.suspended() != nav::none ? 1 : 0);
  crowd::move_bodies(crowd, world.jobs);
  // Touch.
  objects::touch_doors(cast);
  touch_zones(cast);
  world::conclude_crossings(cast);
  // Report.
  rules::conclude_trips(cast);
  rules::react(cast);
  world.counters = {static_cast<std::uint32_t>(cast.roster.population()),
                    crowd.tally.awake + cast.parking.size(),
                    decisions,
                    crowd.tally.looks,
                    std::exchange(crowd.plans, 0),
                    static_cast<std::uint32_t>(plans_waiting),
                    search_work};
  for (Event& event : cast.raised) std::visit([&](auto& fields) { fields.step = crowd.now; }, event);
  if (!cast.custom_rules.empty()) world.events_for_rules = cast.raised;
  world.dispatcher.deliver(cast.raised, cast.roster, front);
}

/// `seconds` is the time that the game had for its own moves since the steps before.
void run_steps(WorldState& world, const World& front, Step steps, double seconds) {
  if (steps == 0) return;
  crowd::begin_frame(world.cast.crowd, steps);
  world.seen_motion.close_frame(seconds);
  world.seconds_unstepped = 0;
  for (Step step = 0; step < steps; ++step) run_step(world, front);
}

void run_whole_steps(WorldState& world, const World& front, Step steps) {
  run_steps(world, front, steps, static_cast<double>(steps) * world.cast.crowd.step_seconds);
}

/// Opens a call that advances time, which lasts as long as the flag that it returns.
RaisedFlag open_frame(WorldState& world, double frame_seconds = 0, double blend = 1) {
  world.dispatcher.forget_delivered();
  world.frame_seconds = frame_seconds;
  world.blend = blend;
  return RaisedFlag(world.running);
}

Validator validator_for(const WorldState& world, std::string_view call) {
  Validator valid(call);
  if (world.is_calling_back())
    valid.fail(ErrorCode::WrongState, "it was called from a callback; time can only be advanced from outside one");
  return valid;
}

}  // namespace

Result<Frame> World::update(double seconds) {
  const base::Call entered = state_->enter_lightly();
  WorldState& world = *state_;
  Validator valid = validator_for(world, "World::update");
  if (valid.range("dt", seconds, 0, std::numeric_limits<double>::max(), "s").failed())
    return world.refuse(valid.error());

  const crowd::Crowd& crowd = world.cast.crowd;
  const double longest = std::max<double>(world.longest_frame, crowd.step_seconds) * (1 + frame_tolerance);
  const double kept = seconds > longest ? longest / (1 + frame_tolerance) : seconds;
  double steps = kept * crowd.steps_per_second;
  if (const double whole = std::floor(steps + 0.5); std::abs(steps - whole) <= frame_tolerance * whole) steps = whole;
  // The whole steps are counted apart, so that the carried part cannot round them up or down.
  const double fraction = world.carried_steps + (steps - std::floor(steps));
  const double extra = std::floor(fraction + frame_tolerance);
  const auto count = static_cast<int>(std::min<double>(std::floor(steps) + extra, std::numeric_limits<int>::max()));
  world.carried_steps = fraction - extra;
  world.seconds_unstepped += seconds;
  const RaisedFlag running = open_frame(world, kept, std::max(world.carried_steps, 0.0));
  run_steps(world, *this, static_cast<Step>(count),
            std::max(world.seconds_unstepped, frame_tolerance * crowd.step_seconds));
  return Frame{count, seconds - kept};
}

Result<void> World::step() {
  const base::Call entered = state_->enter_lightly();
  const Validator valid = validator_for(*state_, "World::step");
  if (valid.failed()) return state_->refuse(valid.error());
  const RaisedFlag running = open_frame(*state_);
  run_whole_steps(*state_, *this, 1);
  return {};
}

Result<void> World::run_for(double seconds) {
  const base::Call entered = state_->enter_lightly();
  Validator valid = validator_for(*state_, "World::run_for");
  if (valid.seconds("the time", seconds).failed()) return state_->refuse(valid.error());
  const RaisedFlag running = open_frame(*state_);
  run_whole_steps(*state_, *this, state_->cast.crowd.steps_in(seconds));
  return {};
}

Result<bool> World::run_until(const std::function<bool()>& done, double most_seconds) {
  const base::Call entered = state_->enter_lightly();
  WorldState& world = *state_;
  Validator valid = validator_for(world, "World::run_until");
  if (!done) valid.fail(ErrorCode::InvalidArgument, "the condition is empty");
  if (valid.seconds("most_seconds", most_seconds).failed()) return world.refuse(valid.error());
  const RaisedFlag running = open_frame(world);
  const auto is_done = [&] {
    const base::Call to_the_game;
    return done();
  };
  for (Step left = world.cast.crowd.steps_in(most_seconds); !is_done(); --left) {
    if (left == 0) return false;
    run_whole_steps(world, *this, 1);
  }
  return true;
}

std::uint64_t World::step_count() const { return state_->cast.crowd.now; }

int World::steps_per_second() const { return state_->cast.crowd.steps_per_second; }

double World::time() const {
  const base::StandardFloatMode float_mode;
  return static_cast<double>(step_count()) / steps_per_second();
}

}  // namespace npc
