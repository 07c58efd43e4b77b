// Skipping time. Orders are carried out as ever, so what they do to goods, doors, spots and facts needs no second
// mechanism. But a map is only looked at when something is due there, on a beat of a second, and trips are flights.
#include "behaviour/runtime/reactions.hpp"
#include "objects/doors.hpp"
#include "objects/hearing.hpp"
#include "objects/senses.hpp"
#include "objects/spots.hpp"
#include "realm/flights.hpp"
#include "realm/skip_log.hpp"
#include "world/commands.hpp"
#include "world/stepping.hpp"

namespace npc {
namespace realm {
namespace {

using objects::never;

// What an order puts off to the next step is done in one of so many steps after the beat, and not a beat later.
constexpr Step steps_after_beat = 2;

/// With nobody looking, neither would ever end.
void end_chase_or_flight(Actor actor) {
  const behaviour::Task& task = actor.mind().task;
  const Behaviour behaviour = task.behaviour();
  if (behaviour != Behaviour::Chase && behaviour != Behaviour::Flee) return;
  const Target target = task->target();
  if (behaviour == Behaviour::Flee) actor.store.raise(actor.slot, Escaped{.target = target});
  if (const auto* quarry = target.get_if<AgentId>(); quarry != nullptr && behaviour == Behaviour::Chase)
    actor.store.raise(actor.slot, ChaseEnded{.target = *quarry});
  end_at(actor, actor.agenda().parents.size(), behaviour::succeeded);
}

/// One map's part in a skip.
class MapInSkip {
 public:
  MapInSkip(WorldState& world, const World& front) : world_(&world), front_(&front), flights_(world) {}

  /// When it next has something to do, besides what `polls` tells of.
  [[nodiscard]] Step next_due() const {
    const behaviour::AgentStore& store = world_->store;
    const bool has_news = !store.raised.empty() || !store.unanswered.empty() || !store.let_through.empty() ||
                          !store.crowd.reports.empty();
    return has_news ? 0 : std::min(due_, store.wakeups.soonest());
  }
  /// Whether it has something to do in every step.
  [[nodiscard]] bool polls() const { return polls_; }

  /// Call after `advance`, once those at its portals have gone through.
  void look_ahead() {
    behaviour::AgentStore& store = world_->store;
    // That brings `soonest` up to date.
    store.wakeups.list_due(store.crowd.now, store.to_review);
    reads_positions_ =
        !store.rule_users.empty() || store.wakeups.soonest() <= store.crowd.now + store.crowd.scan_period;
    polls_ = !store.rule_users.empty() || !store.noises.empty() || !store.emitted.empty();
    due_ = flights_.next_end();
    if (!store.doors_due.empty()) due_ = std::min(due_, store.doors_due.begin()->first);
    if (store.news.retry_at != 0) due_ = std::min(due_, store.news.retry_at);
    for (const Step tick : store.next_ticks) {
      polls_ = polls_ || tick == 0;
      due_ = std::min(due_, tick == 0 ? never : tick);
    }
  }

  void begin() {
    earlier_events_ = world_->store.raised.size();
    close_eyes(world_->store);
    release_leaders(world_->store);
    crowd::Crowd& crowd = world_->store.crowd;
    crowd.movers.clear();
    for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
      if (crowd.striding[slot]) wake(crowd, slot);
    }
    flights_.launch();
  }

  /// As `world::simulate_step`.
  void advance(SkipLog& log) {
    behaviour::AgentStore& store = world_->store;
    flights_.advance(reads_positions_);
    report_trip_ends(store);
    spread_noises(store);
    review_due_conditions(store);
    report_opened_ways(store);
    world::run_custom_rules(*world_, *front_);
    for (Slot slot = 0; slot < store.next_ticks.size(); ++slot) {
      if (store.next_ticks[slot] > store.crowd.now || store.crowd.suspended[slot]) continue;
      end_chase_or_flight({store, slot});
      if (const crowd::Body& body = store.crowd.bodies[slot]; body.drive == crowd::Drive::Stand && !is_zero(body.look))
        face(store.crowd, slot, body.look);
    }
    tick_due_tasks(store);
    review_claims(store);
    touch_doors(store);
    react(store);
    if (!store.built.is_current() || !store.news.doors_were.empty()) flights_.forget_courses();
    world_->commit_ground();
    announce_doors(store);
    flights_.launch();
    world::conclude_crossings(store);
    store.crowd.budget = {};
    take_events(log);
  }

  void end(SkipLog& log) {
    flights_.advance(true);
    report_trip_ends(world_->store);
    flights_.launch();
    flights_.land();
    world_->store.crowd.budget = {};
    take_events(log);
  }

 private:
  void take_events(SkipLog& log) {
    world::close_events(world_->store);
    for (Event& event : world_->store.raised) {
      if (const auto* change = std::get_if<ChangedMap>(&event)) {
        if (const std::optional<Slot> slot = world_->store.agent_ids.slot_of(change->agent))
          flights_.note_arrival(*slot);
      }
      if (earlier_events_ > 0) {
        --earlier_events_;
        log.keep(*world_, std::move(event));
      } else {
        log.add(*world_, std::move(event));
      }
    }
    world_->store.raised.clear();
  }

  WorldState* world_;
  const World* front_;
  Flights flights_;
  Step due_ = 0;
  bool polls_ = false;
  bool reads_positions_ =
      true;  // it has rules, or conditions that are judged again and again, as those of nearness are
  std::size_t earlier_events_ = 0;  // that were raised before the skip, and have not been taken
};

class Skip {
 public:
  Skip(RealmState& realm, Step steps)
      : realm_(realm),
        first_(realm.commons().store.crowd.now + 1),
        last_(first_ + steps - 1),
        beat_(realm.commons().store.crowd.steps_in(1)) {
    realm.atlas.skips_until = last_;
    maps_.reserve(realm.members.size());
    for (WorldState* world : realm.members) maps_.emplace_back(*world, realm.front_of(world->store));
  }
  /// Also if a custom rule throws.
  ~Skip() {  // NOLINT(bugprone-exception-escape): no event is ever valueless
    end();
    realm_.atlas.just_left.clear();
  }
  Skip(const Skip&) = delete;
  Skip(Skip&&) = delete;
  Skip& operator=(const Skip&) = delete;
  Skip& operator=(Skip&&) = delete;

  void run() {
    for (MapInSkip& map : maps_) map.begin();
    std::vector<MapInSkip*> advanced;
    for (Step now = first_;; now = next_step(now)) {
      for (const auto& entry : realm_.atlas.maps) entry.second->crowd.now = now;
      const bool is_beat = (now - first_) % beat_ == 0;
      advanced.clear();
      for (MapInSkip& map : maps_) {
        if (map.next_due() <= now || (is_beat && map.polls()) || now == last_)
          advanced.emplace_back(&map)->advance(log_);
      }
      if (now == last_) break;
      cross_portals(realm_);
      for (MapInSkip* map : advanced) map->look_ahead();
    }
    end();
    for (const PendingDeparture& departure : realm_.ledger.departures)
      realm_.atlas.just_left.insert(departure.party.begin(), departure.party.end());
    // In the order in which they happened, whatever their maps.
    for (const SkipLog::Entry& entry : log_.entries()) entry.world->dispatcher.deliver_next(entry.world->store);
  }

 private:
  [[nodiscard]] Step next_step(Step now) const {
    bool polls = false;
    Step due = never;
    for (const MapInSkip& map : maps_) {
      due = std::min(due, map.next_due());
      polls = polls || map.polls();
    }
    if (due <= now + 1 && (now - first_) % beat_ < steps_after_beat) return now + 1;
    due = std::clamp(polls ? 0 : due, now + 1, last_);
    return std::min(last_, first_ + (due - first_ + beat_ - 1) / beat_ * beat_);
  }

  void end() {
    if (std::exchange(realm_.atlas.skips_until, 0) == 0) return;
    for (MapInSkip& map : maps_) map.end(log_);
    for (SkipLog::Entry& entry : log_.entries()) entry.world->dispatcher.take(std::move(entry.event));
  }

  RealmState& realm_;
  Step first_;
  Step last_;
  Step beat_;
  std::vector<MapInSkip> maps_;
  SkipLog log_;
};

Result<void> skip_time(RealmState& realm, const Realm& front, base::Validator& valid, double seconds) {
  if (valid.seconds("the time", seconds).failed()) return realm.refuse(valid);
  const Step steps = realm.commons().store.crowd.steps_in(seconds);
  const world::FramePlan plan = world::plan_whole_steps(realm.commons(), 1);
  realm.events.clear();
  for (const auto& entry : realm.worlds) open_frame(state_of(entry.second), plan);
  if (steps == 0) return {};
  const Running running(realm, front);
  Skip skip(realm, steps);
  for (const auto& entry : realm.worlds) open_step(state_of(entry.second), plan, 0);
  skip.run();
  deliver_all(realm);
  return {};
}

}  // namespace
}  // namespace realm

Result<void> Realm::skip(double seconds) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator_outside_callbacks("Realm::skip", "time can only be advanced");
  return realm::skip_time(*state_, *this, valid, seconds);
}

Result<void> Realm::skip_hours(double hours) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator_outside_callbacks("Realm::skip_hours", "time can only be advanced");
  const objects::ClockData& clock = state_->commons().store.society.clock;
  const double hour = clock.day_seconds / 24;
  if (clock.paused) valid.fail(ErrorCode::WrongState, "the clock is paused; use skip, or set_clock");
  valid.range("hours", hours, 0, limits::seconds / hour, "hours");
  return realm::skip_time(*state_, *this, valid, std::min<double>(hours * hour, limits::seconds));
}

}  // namespace npc
