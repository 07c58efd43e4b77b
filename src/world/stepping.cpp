// The fixed step, and the ways to run it.
#include "world/stepping.hpp"

#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/scheduler.hpp"
#include "crowd/locomotion/detail.hpp"
#include "objects/doors.hpp"
#include "objects/gazes.hpp"
#include "objects/hearing.hpp"
#include "objects/senses.hpp"
#include "objects/spots.hpp"
#include "objects/tile_events.hpp"
#include "objects/zones.hpp"
#include "world/commands.hpp"
#include "world/poses.hpp"

#include <limits>

namespace npc {

using base::Validator;
using crowd::Step;
using detail::RaisedFlag;
using detail::WorldState;

namespace {

// A frame within this share of a whole number of steps is that number. It absorbs the rounding of 1.0f / 60.
constexpr double frame_tolerance = 1e-6;

void touch_zones(behaviour::AgentStore& store) {
  if (store.zones.size() == 0 && store.line_watchers.empty()) return;
  store.crowd.movers.for_each([&](crowd::Slot slot) {
    const crowd::Body& body = store.crowd.bodies[slot];
    if (body.moved_by_host || is_zero(body.velocity)) return;
    if (!cross_zones(store, slot, body.position - base::Vec(body.velocity) * store.crowd.step_seconds)) return;
    world::review_detail({store, slot});
    behaviour::report_body_change({store, slot});
  });
}

void run_steps(WorldState& world, const World& front, const world::FramePlan& plan) {
  for (Step index = 0; index < plan.steps; ++index) {
    open_step(world, plan, index);
    world::simulate_step(world, front);
    world.dispatcher.deliver(world.store, front);
  }
}

void run_frame(WorldState& world, const World& front, const world::FramePlan& plan) {
  open_frame(world, plan);
  const RaisedFlag running(world.running);
  run_steps(world, front, plan);
}

Validator validator_for(const WorldState& world, std::string_view call) {
  return world.validator_for_whole(call, "time can only be advanced");
}

}  // namespace

void world::run_custom_rules(WorldState& world, const World& front) {
  if (world.store.rule_users.empty()) return;
  const RaisedFlag in_rule(world.in_rule);
  behaviour::run_custom_rules(world.store, {front, [&](crowd::Slot slot) { return world.view(slot); },
                                            [&](const Error& error) { return world.refuse(error); }});
}

void world::open_step(WorldState& world, const FramePlan& plan, Step index) {
  crowd::Crowd& crowd = world.store.crowd;
  if (index == 0) {
    world.seen_motion.close_frame(plan.host_seconds);
    world.frames.seconds_unstepped = 0;
    std::swap(crowd.moved, crowd.placed);
    crowd.placed.clear();
  }
  remember_poses(world.store);
  if (index == 0) crowd::begin_frame(crowd, plan.steps);
  world.commit_ground();
  objects::announce_doors(world.store);
  ++crowd.now;
}

void world::simulate_step(WorldState& world, const World& front) {
  behaviour::AgentStore& store = world.store;
  crowd::Crowd& crowd = store.crowd;
  // Sense.
  objects::watch(store);
  objects::spread_noises(store);
  // Decide.
  behaviour::prune_meetings(store);
  behaviour::review_due_conditions(store);
  behaviour::report_opened_ways(store);
  run_custom_rules(world, front);
  const std::uint32_t decisions = behaviour::tick_due_tasks(store);
  objects::review_claims(store);
  behaviour::wait_for_stragglers(store);
  // Plan and move.
  const std::uint64_t search_work = crowd.planner.run(crowd);
  const std::size_t plans_waiting = crowd.planner.waiting() + (crowd.planner.suspended() != nav::none ? 1 : 0);
  crowd::take_strides(crowd);
  objects::cross_zones_in_strides(store);
  crowd::move_bodies(crowd, world.jobs);
  objects::turn_gazes(store);
  // Touch.
  objects::report_tile_steps(store);
  objects::touch_doors(store);
  touch_zones(store);
  world::conclude_crossings(store);
  // Report.
  behaviour::report_trip_ends(store);
  behaviour::react(store);
  world::note_changing_poses(crowd);
  world.counters = {static_cast<std::uint32_t>(store.agent_ids.population()),
                    crowd.stats.awake,
                    decisions,
                    crowd.stats.scans,
                    std::exchange(crowd.plans, 0),
                    static_cast<std::uint32_t>(plans_waiting),
                    search_work};
  close_events(store);
  world.dispatcher.take(store.raised);
}

void world::close_events(behaviour::AgentStore& store) {
  for (Event& event : store.raised) std::visit([&](auto& fields) { fields.step = store.crowd.now; }, event);
  if (!store.custom_rules.empty()) store.events_for_rules = store.raised;
}

world::FramePlan world::plan_frame(WorldState& world, double seconds) {
  const crowd::Crowd& crowd = world.store.crowd;
  const double longest = std::max<double>(world.frames.longest_frame, crowd.step_seconds) * (1 + frame_tolerance);
  const double kept = seconds > longest ? longest / (1 + frame_tolerance) : seconds;
  double steps = kept * crowd.steps_per_second;
  if (const double whole = std::floor(steps + 0.5); std::abs(steps - whole) <= frame_tolerance * whole) steps = whole;
  // The whole steps are counted apart, so that the carried part cannot round them up or down.
  const double fraction = world.frames.carried_steps + (steps - std::floor(steps));
  const double extra = std::floor(fraction + frame_tolerance);
  const auto count = static_cast<int>(std::min<double>(std::floor(steps) + extra, std::numeric_limits<int>::max()));
  world.frames.carried_steps = fraction - extra;
  world.frames.seconds_unstepped += seconds;
  return {static_cast<Step>(count), std::max(world.frames.seconds_unstepped, frame_tolerance * crowd.step_seconds),
          kept, std::max(world.frames.carried_steps, 0.0)};
}

world::FramePlan world::plan_whole_steps(const WorldState& world, Step steps) {
  return {steps, static_cast<double>(steps) * world.store.crowd.step_seconds};
}

void world::open_frame(WorldState& world, const FramePlan& plan) {
  world.dispatcher.forget_delivered();
  world.frames.frame_seconds = plan.frame_seconds;
  world.frames.blend = plan.blend;
}

Result<Frame> World::update(double seconds) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = validator_for(world, "World::update");
  if (valid.range("dt", seconds, 0, std::numeric_limits<double>::max(), "s").failed())
    return world.refuse(valid.error());
  const world::FramePlan plan = world::plan_frame(world, seconds);
  run_frame(world, *this, plan);
  return Frame{static_cast<int>(plan.steps), seconds - plan.frame_seconds};
}

Result<void> World::step() {
  const base::Call entered = state_->enter();
  const Validator valid = validator_for(*state_, "World::step");
  if (valid.failed()) return state_->refuse(valid.error());
  run_frame(*state_, *this, world::plan_whole_steps(*state_, 1));
  return {};
}

Result<void> World::run_for(double seconds) {
  const base::Call entered = state_->enter();
  Validator valid = validator_for(*state_, "World::run_for");
  if (valid.seconds("the time", seconds).failed()) return state_->refuse(valid.error());
  run_frame(*state_, *this, world::plan_whole_steps(*state_, state_->store.crowd.steps_in(seconds)));
  return {};
}

Result<bool> World::run_until(const std::function<bool()>& done, double most_seconds) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = validator_for(world, "World::run_until");
  if (!done) valid.fail(ErrorCode::InvalidArgument, "the condition is empty");
  if (valid.seconds("most_seconds", most_seconds).failed()) return world.refuse(valid.error());
  const world::FramePlan one_step = world::plan_whole_steps(world, 1);
  open_frame(world, one_step);
  const RaisedFlag running(world.running);
  const auto is_done = [&] {
    const base::Call to_the_game;
    return done();
  };
  for (Step left = world.store.crowd.steps_in(most_seconds); !is_done(); --left) {
    if (left == 0) return false;
    run_steps(world, *this, one_step);
  }
  return true;
}

std::uint64_t World::step_count() const { return state_->store.crowd.now; }

int World::steps_per_second() const { return state_->store.crowd.steps_per_second; }

double World::time() const {
  const base::StandardFloatMode float_mode;
  return static_cast<double>(step_count()) / steps_per_second();
}

}  // namespace npc
