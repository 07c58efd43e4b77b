// Making a world, its errors and its subscriptions.
#include "nav/map_data.hpp"
#include "objects/portals.hpp"
#include "world/commands.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <cstdio>

namespace npc {

using base::Validator;
using detail::WorldState;

namespace {

void validate_jobs(const Jobs& jobs, Validator& valid) {
  valid.range("Jobs::threads", jobs.threads, 1, limits::threads, "threads");
  if (jobs.threads > 1 && !jobs.parallel_for)
    valid.fail(
        ErrorCode::InvalidArgument,
        fmt::format("Jobs::threads is {}, but parallel_for is empty; set both, or use npc::thread_pool", jobs.threads));
}

/// A bit for each tag that a restore has brought into this process.
std::array<std::atomic<std::uint64_t>, 1'024> claimed_tags{};

/// Tags count up from a start that differs from process to process, so that a world is unlikely to share one with a
/// save. Small ones are left to games that choose their own, and to older saves.
std::uint16_t draw_tag() {
  constexpr std::uint64_t least = 1'024;
  static std::atomic<std::uint64_t> next{
      base::scrambled(static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count())) / 2};
  std::uint64_t tag = 0;
  for (std::uint64_t tries = least; tries <= UINT16_MAX; ++tries) {
    tag = least + next++ % (UINT16_MAX + 1 - least);
    if ((claimed_tags[tag / 64] >> tag % 64 & 1U) == 0) break;
  }
  return static_cast<std::uint16_t>(tag);
}

SubscriptionId subscribe(WorldState& world, std::string_view call, world::Dispatcher::Callback for_events,
                         world::Dispatcher::StepCallback for_steps) {
  if (for_events || for_steps)
    return {world.subscription_tag | world.dispatcher.subscribe(std::move(for_events), std::move(for_steps))};
  world.refuse(Validator(call).fail(ErrorCode::InvalidArgument, "the callback is empty").error());
  return {};
}

}  // namespace

void world::validate_world(const WorldDef& def, Validator& valid) {
  valid.range("steps_per_second", def.steps_per_second, 1, limits::steps_per_second, "steps")
      .seconds("longest_frame", def.longest_frame);
  validate_jobs(def.jobs, valid);
}

void world::claim_tag(std::uint16_t tag) { claimed_tags[tag / 64U] |= std::uint64_t{1} << tag % 64U; }

std::unique_ptr<WorldState> world::make_state(const WorldDef& def, std::shared_ptr<base::Heap> heap) {
  if (!heap) heap = std::make_shared<base::Heap>(def.memory);
  const base::Call entered(heap.get());
  behaviour::AgentStore store(crowd::Crowd(detail::MapAccess::mesh(def.map), def.steps_per_second, def.avoidance),
                              def.tag != 0 ? def.tag : draw_tag(), def.map.up());
  auto state = std::make_unique<WorldState>(
      WorldState{{heap}, {std::move(store), def.seed, {def.longest_frame}}, def.map, def.on_error, def.jobs});
  state->store.luck = def.seed;
  read_map(state->store.crowd, def.map);
  state->store.map = detail::MapAccess::data(def.map);
  state->subscription_tag = std::uint64_t{state->store.agent_ids.tag()} << schema::tag_shift;
  return state;
}

void* WorldState::operator new(std::size_t bytes) { return base::allocate_block(bytes, alignof(WorldState)); }

void WorldState::operator delete(void* block) { base::free_block(block, sizeof(WorldState), alignof(WorldState)); }

void WorldState::operator delete(WorldState* state, std::destroying_delete_t /*tag*/) {
  const std::shared_ptr<base::Heap> its_heap = state->heap;
  state->~WorldState();
  operator delete(state);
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

Validator WorldState::validator(std::string_view call) const {
  Validator valid(call);
  if (in_rule)
    valid.fail(
        ErrorCode::WrongState,
        "it was called from a custom rule, a sight test or debug drawing; use RuleContext::act, or an event callback");
  return valid;
}

Validator WorldState::validator_outside_callbacks(std::string_view call, std::string_view only) const {
  Validator valid(call);
  if (running || reporting_error || in_rule)
    valid.fail(ErrorCode::WrongState, fmt::format("it was called from a callback; {} from outside one", only));
  return valid;
}

Validator WorldState::validator_for_whole(std::string_view call, std::string_view only) const {
  Validator valid = validator_outside_callbacks(call, only);
  if (store.realm.atlas != nullptr)
    valid.fail(ErrorCode::WrongState,
               fmt::format(R"(the world is the map "{}" of a realm; {} by the realm)", store.realm.map, only));
  return valid;
}

std::optional<crowd::Slot> WorldState::find(AgentId id, Validator& valid, std::string_view name) {
  const std::optional<crowd::Slot> slot = store.agent_ids.slot_of(id);
  if (slot) return slot;
  const objects::ObjectStore* host = store.realm.atlas != nullptr ? store_holding(*store.realm.atlas, id) : nullptr;
  const std::string fault =
      host != nullptr ? fmt::format(R"(is of one that is on the map "{}"; see Realm::world_of)", host->realm.map)
                      : store.agent_ids.fault_of(id);
  valid.fail(ErrorCode::UnknownId, fmt::format("{} {:#x} {}", name, id.value, fault));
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
  world::validate_world(def, valid);
  if (valid.failed()) return valid.error();
  World made(world::make_state(def));
  world::add_links_of_map(*made.state_);
  return made;
}

Result<void> World::set_jobs(Jobs jobs) {
  const base::Call entered;
  Validator valid = state_->validator_outside_callbacks("World::set_jobs", "jobs can only be changed");
  validate_jobs(jobs, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  state_->jobs = std::move(jobs);
  return {};
}

Result<void> World::define_behaviour(std::string_view name, CustomRule rule) {
  Validator valid = state_->validator("World::define_behaviour");
  if (!rule) valid.fail(ErrorCode::InvalidArgument, "the rule is empty");
  if (valid.named("the name", name).failed()) return state_->refuse(valid.error());
  for_each_sharing(state_->store, [&](objects::ObjectStore& each) {
    static_cast<behaviour::AgentStore&>(each).custom_rules[std::string(name)] = rule;
  });
  return {};
}

bool World::has_behaviour(std::string_view name) const { return state_->store.custom_rules.contains(name); }

StepCounters World::counters() const { return state_->counters; }

const Map& World::map() const { return state_->map; }

SubscriptionId World::on_any(std::function<void(const Event&)> callback) {
  return subscribe(*state_, "World::on_any", std::move(callback), {});
}

SubscriptionId World::on_step(std::function<void(const World&)> callback) {
  return subscribe(*state_, "World::on_step", {}, std::move(callback));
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
