// A checksum only shows that a snapshot is as it was written, and anybody can write one. The reader has checked each
// number on its own. This checks what the rules rely on between them.
#include "rules/reactions.hpp"
#include "rules/sequence.hpp"
#include "snapshot/parts.hpp"
#include "world/ground_commands.hpp"
#include "world/population.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc::snapshot {
namespace {

using base::Validator;
using crowd::Slot;
using nav::none;
using rules::Actor;
using rules::TalkTask;

// A custom rule at the limit of depth may still act a routine that is nested to the limit.
constexpr std::size_t most_frames = 2 * limits::routine_depth + 1;

class Inspection {
 public:
  Inspection(rules::Cast& cast, const rules::Cast& behaviours) : cast_(cast), behaviours_(behaviours) {
    faults_.allow_outdated();
  }

  void run(Validator& valid) {
    const Slot slots = cast_.roster.slots();
    for (Slot slot = 0; slot < slots && !faults_.failed(); ++slot) {
      if (cast_.roster[slot].alive) inspect_agent({cast_, slot});
    }
    inspect_objects();
    inspect_zones();
    inspect_senses();
    inspect_ground();
    if (faults_.failed()) {
      valid.fail(ErrorCode::BadFile, faults_.error().message);
    } else if (missing_) {
      valid.fail(ErrorCode::WrongState,
                 fmt::format(R"(the snapshot uses a behaviour named "{}"; call define_behaviour first)", *missing_));
    }
  }

 private:
  void require(bool holds, std::string_view complaint) {
    if (!holds) faults_.fail(ErrorCode::BadFile, complaint);
  }
  [[nodiscard]] bool is_agent(Slot slot) const { return slot < cast_.roster.slots() && cast_.roster[slot].alive; }
  [[nodiscard]] bool is_kind(objects::Name name) const {
    return name != objects::Names::empty && cast_.names.is_name(name);
  }

  void note_behaviours(const Order& order) {
    if (const std::string* name = missing_behaviour(behaviours_, order)) missing_ = *name;
  }

  void inspect_progress(Actor /*actor*/, const rules::PatrolTask& task, bool /*current*/) {
    const std::size_t count = task.order.waypoints.size();
    const base::Vector<std::uint32_t>& skipped = task.skipped;
    require(task.next < count + (task.order.mode == PatrolMode::Once ? 1 : 0) &&
                (task.last_reached == none || task.last_reached < count) &&
                std::adjacent_find(skipped.begin(), skipped.end(), std::greater_equal<>()) == skipped.end() &&
                (skipped.empty() || skipped.back() < count),
            "a patrol has got to a waypoint that it lacks");
  }

  void inspect_progress(Actor /*actor*/, const rules::PlayerTask& task, bool /*current*/) {
    require(length(task.steering) < 1.001, "a player steers faster than it can go");
  }

  void inspect_progress(Actor actor, const TalkTask& task, bool current) {
    if (task.phase != TalkTask::Phase::Talking || faults_.failed()) return;
    const std::optional<Slot> partner = cast_.roster.slot_of(*task.order.target.get_if<AgentId>());
    const auto* theirs = partner ? cast_.minds[*partner].task.get_if<TalkTask>() : nullptr;
    require(current && theirs != nullptr && theirs->phase == task.phase &&
                theirs->order.target == Target(cast_.roster.id_of(actor.slot)),
            "a talk has only one side");
  }

  void inspect_frame(Actor actor, const rules::Frame& frame) {
    const Order order = rules::order_of(frame);
    validate_order(actor, order, faults_);
    if (const auto* routine = std::get_if<rules::RoutineFrame>(&frame))
      require(routine->next <= routine->order.steps.size(), "a routine has got to a step that it lacks");
    note_behaviours(order);
  }

  void inspect_task(Slot slot, const rules::Task& task, bool current) {
    const auto inspect = [this, slot, current](const auto& given) {
      [[maybe_unused]] const Actor actor{cast_, slot};
      if constexpr (requires { validate(actor, given.order, faults_); }) validate(actor, given.order, faults_);
      if constexpr (requires { this->inspect_progress(actor, given, current); })
        inspect_progress(actor, given, current);
    };
    task.visit(inspect);
  }

  void inspect_frames(Actor actor, const rules::Task& task, std::span<const rules::Frame> frames) {
    require(frames.size() <= most_frames && (!frames.empty() || !task.is<rules::PauseTask>()),
            "orders are nested as they cannot be");
    for (const rules::Frame& frame : frames) inspect_frame(actor, frame);
  }

  NPC_NEVER_INLINE void inspect_agenda(Actor actor, const rules::Mind& mind) {
    inspect_frames(actor, mind.task, mind.agenda->frames);
    require(mind.agenda->set_aside.size() <= limits::interruptions, "an agent has too many orders set aside");
    for (const rules::SetAside& aside : mind.agenda->set_aside) {
      inspect_task(actor.slot, aside.task, false);
      inspect_frames(actor, aside.task, aside.frames);
    }
  }

  void inspect_agent(Actor actor) {
    const rules::Mind& mind = actor.mind();
    inspect_task(actor.slot, mind.task, true);
    if (!mind.agenda->is_empty() || mind.task.is<rules::PauseTask>()) inspect_agenda(actor, mind);
    const Slot leader = actor.trip().errand.leader;
    require(leader == none || leader < cast_.roster.slots(), "a trip leads to an agent that there never was");
    if (leader < cast_.roster.slots()) cast_.roster[leader].is_aimed_at = true;
  }

  void inspect_objects() {
    for (const objects::Profile& profile : cast_.profiles)
      require(cast_.names.is_tag_set(profile.tags), "an agent has tags that are not listed");
    std::vector<objects::Name> kinds;
    for (const auto& entry : cast_.inventories) {
      kinds.clear();
      for (const objects::Holding& holding : entry.second) kinds.push_back(holding.kind);
      std::sort(kinds.begin(), kinds.end());
      require(is_agent(entry.first) && !kinds.empty() && is_kind(kinds.front()) && is_kind(kinds.back()) &&
                  std::adjacent_find(kinds.begin(), kinds.end()) == kinds.end(),
              "an inventory has no owner, or lists its kinds wrongly");
    }
    cast_.items.for_each([&](std::uint32_t item) { require(is_kind(cast_.items[item].kind), "an item has no kind"); });
    cast_.doors.for_each([&](std::uint32_t door) {
      require(cast_.names.is_name(cast_.doors[door].key), "a door has a key that is not listed");
    });
    for (const crowd::TripReport& report : cast_.crowd.reports)
      require(report.slot < cast_.roster.slots(), "a trip has ended for nobody");
    for (const Slot slot : cast_.let_through) require(slot < cast_.roster.slots(), "a door has opened for nobody");
  }

  void inspect_zones() {
    cast_.zones.for_each([&](std::uint32_t zone) {
      world::validate_zone(cast_.zones[zone].definition, faults_);
      require(cast_.names.is_name(cast_.zones[zone].tag), "a zone has a tag that is not listed");
    });
    for (const auto& in : cast_.in_zones) {
      require(is_agent(in.first) && cast_.zones.contains(in.second), "a zone or the agent in it is missing");
    }
  }

  void inspect_senses() {
    for (const auto& entry : cast_.watchers) {
      require(is_agent(entry.first) && cast_.names.is_tag_set(entry.second.watches), "senses belong to nobody");
      world::validate_senses(entry.second.senses, faults_);
    }
    for (const auto& entry : cast_.reactions) {
      require(is_agent(entry.first), "reactions belong to nobody");
      if (faults_.failed()) return;
      rules::validate_reactions({cast_, entry.first}, entry.second, faults_);
      for (const Reaction& reaction : entry.second) note_behaviours(reaction.order);
    }
  }

  void inspect_ground() {
    cast_.obstacles.for_each(
        [&](std::uint32_t obstacle) { world::validate_obstacle(cast_.obstacles[obstacle], cast_.up, faults_); });
    faults_.no_more_than("links", cast_.links.size(), limits::links);
    cast_.links.for_each([&](std::uint32_t link) {
      world::validate_link(cast_.links[link].definition, faults_);
      require(cast_.names.is_name(cast_.links[link].tag), "a link has a tag that is not listed");
    });
    for (const auto& [slot, carriage] : cast_.crowd.links.carriages) {
      require(is_agent(slot) && (carriage.way == none || cast_.links.contains(crowd::link_of(carriage.way))),
              "a link or the agent on it is missing");
      require(carriage.steps > 0 && carriage.began <= cast_.crowd.now && (carriage.way != none || !carriage.taken_over),
              "a crossing is as none can be");
    }
    for (const auto& [slot, user] : cast_.crowd.terrain_users) {
      require(is_agent(slot) && !user.rules.empty(), "terrain rules belong to nobody");
      nav::validate_terrain_rules(user.rules, faults_);
    }
  }

  rules::Cast& cast_;
  const rules::Cast& behaviours_;
  Validator faults_{"the snapshot is corrupt"};
  std::optional<std::string> missing_;
};

}  // namespace

void validate_meaning(detail::WorldState& world, const rules::Cast& behaviours, Validator& valid) {
  Inspection(world.cast, behaviours).run(valid);
}

}  // namespace npc::snapshot
