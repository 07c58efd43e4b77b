// Making a world, its errors and its subscriptions.
#include "nav/map_data.hpp"
#include "objects/doors.hpp"
#include "objects/links.hpp"
#include "world/world_state.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cstdio>

namespace npc {

using base::Validator;
using detail::WorldState;

namespace {

constexpr unsigned subscription_tag_shift = 48;

std::atomic<std::uint64_t> tags_drawn{0};

void validate_jobs(const Jobs& jobs, Validator& valid) {
  valid.range("Jobs::threads", jobs.threads, 1, limits::threads, "threads");
  if (jobs.threads > 1 && !jobs.parallel_for)
    valid.fail(
        ErrorCode::InvalidArgument,
        fmt::format("Jobs::threads is {}, but parallel_for is empty; set both, or use npc::thread_pool", jobs.threads));
}

std::uint16_t draw_tag() { return static_cast<std::uint16_t>(tags_drawn++ % UINT16_MAX + 1); }

}  // namespace

void world::claim_tag(std::uint16_t tag) {
  std::uint64_t drawn = tags_drawn;
  while (drawn < tag && !tags_drawn.compare_exchange_weak(drawn, tag)) continue;
}

std::unique_ptr<WorldState> world::make_state(const WorldDef& def, std::shared_ptr<base::Heap> heap) {
  if (!heap) heap = std::make_shared<base::Heap>(def.memory);
  const base::Call entered(heap.get());
  rules::Cast cast(crowd::Crowd(detail::MapAccess::mesh(def.map), def.steps_per_second, def.avoidance),
                   def.tag != 0 ? def.tag : draw_tag(), def.map.up());
  auto state = std::make_unique<WorldState>(
      WorldState{heap, def.map, std::move(cast), def.seed, def.longest_frame, def.on_error, def.jobs});
  state->cast.crowd.barriers.lets_through = [&setting = state->cast](crowd::Slot slot, std::uint32_t door) {
    return objects::lets_through(setting, slot, door);
  };
  state->cast.crowd.links.admits = [&setting = state->cast](crowd::Slot slot, std::uint32_t link) {
    return objects::link_admits(setting, slot, link);
  };
  state->cast.map = detail::MapAccess::data(def.map);
  state->subscription_tag = std::uint64_t{state->cast.roster.tag()} << subscription_tag_shift;
  return state;
}

Error WorldState::refuse(const Error& error) {
  // A command that fails inside `on_error` must not call it again.
  if (!on_error || reporting_error) {
    static_cast<void>(std::fprintf(stderr, "npc: %s\n", error.message.c_str()));
    return error;
  }
  const RaisedFlag flag(reporting_error);
  const base::Call to_the_game;
  on_error(error);
  return error;
}

void WorldState::unpark_all() {
  if (cast.parking.size() == 0) return;
  const base::Call entered = enter_lightly();
  cast.parking.unpark_all(cast);
}

Validator WorldState::validator(std::string_view call) const {
  Validator valid(call);
  if (in_rule)
    valid.fail(ErrorCode::WrongState,
               "it was called from a custom rule or a sight test; use RuleContext::act, or an event callback");
  return valid;
}

std::optional<crowd::Slot> WorldState::find(AgentId id, Validator& valid, std::string_view name) {
  const std::optional<crowd::Slot> slot = cast.roster.slot_of(id);
  if (!slot) valid.fail(ErrorCode::UnknownId, fmt::format("{} {:#x} {}", name, id.value, cast.roster.fault_of(id)));
  if (slot) cast.parking.unpark(cast, *slot);
  return slot;
}

World::World() : state_(world::make_state({})) {}
World::World(std::unique_ptr<WorldState> state) : state_(std::move(state)) {}
World::~World() = default;
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;

Result<World> World::create(const WorldDef& def) {
  const base::StandardFloatMode float_mode;
  Validator valid("World::create");
  valid.range("steps_per_second", def.steps_per_second, 1, limits::steps_per_second, "steps")
      .seconds("longest_frame", def.longest_frame);
  validate_jobs(def.jobs, valid);
  if (valid.failed()) return valid.error();
  return World(world::make_state(def));
}

Result<void> World::set_jobs(Jobs jobs) {
  const base::Call entered;
  Validator valid("World::set_jobs");
  if (state_->is_calling_back())
    valid.fail(ErrorCode::WrongState, "it was called from a callback; jobs can only be changed from outside one");
  validate_jobs(jobs, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  state_->jobs = std::move(jobs);
  return {};
}

StepCounters World::counters() const { return state_->counters; }

const Map& World::map() const { return state_->map; }

SubscriptionId World::on_any(std::function<void(const Event&)> callback) {
  if (!callback) {
    state_->refuse(Validator("World::on_any").fail(ErrorCode::InvalidArgument, "the callback is empty").error());
    return {};
  }
  return {state_->subscription_tag | state_->dispatcher.subscribe(std::move(callback))};
}

SubscriptionId World::on_step(std::function<void(const World&)> callback) {
  if (!callback) {
    state_->refuse(Validator("World::on_step").fail(ErrorCode::InvalidArgument, "the callback is empty").error());
    return {};
  }
  return {state_->subscription_tag | state_->dispatcher.subscribe({}, std::move(callback))};
}

Result<void> World::off(SubscriptionId subscription) {
  if (state_->dispatcher.unsubscribe(subscription.value ^ state_->subscription_tag)) return {};
  return state_->refuse(Validator("World::off")
                            .fail(ErrorCode::UnknownId,
                                  fmt::format("the subscription {:#x} is null, has ended, or belongs to another world",
                                              subscription.value))
                            .error());
}

std::span<const Event> World::events() const { return state_->dispatcher.delivered(); }

}  // namespace npc
