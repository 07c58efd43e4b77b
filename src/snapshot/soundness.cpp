// A checksum only shows that a snapshot is as it was written, and anybody can write one. The reader has checked each
// record against its table. This checks what the simulation relies on between them.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/items.hpp"
#include "snapshot/parts.hpp"
#include "world/commands.hpp"

#include <fmt/format.h>

#include <set>

namespace npc::snapshot {
namespace {

using base::Validator;
using behaviour::Actor;
using behaviour::Task;
using crowd::Slot;
using nav::none;

// A custom rule at the limit of depth may still act a routine that is nested to the limit, and each may aim at a name.
constexpr std::size_t most_parents = 2 * (2 * limits::routine_depth + 1);

class Inspection {
 public:
  explicit Inspection(behaviour::AgentStore& store) : store_(store) { faults_.allow_outdated(); }

  void run(Validator& valid) {
    store_.agent_ids.for_each([&](Slot slot) { inspect_agent({store_, slot}); });
    inspect_belongings();
    inspect_objects();
    inspect_society();
    inspect_squads();
    if (faults_.failed()) valid.fail(ErrorCode::BadFile, faults_.error().message);
  }

 private:
  void require(bool holds, std::string_view complaint) {
    if (!holds) faults_.fail(ErrorCode::BadFile, complaint);
  }
  [[nodiscard]] bool is_agent(Slot slot) const { return store_.agent_ids.contains(slot); }

  void inspect_task(Actor actor, const Task& task, bool is_parent) {
    require(task->kind().is_container == is_parent, "orders are nested as they cannot be");
    behaviour::validate_in_world(actor, task->order(), faults_);
    if (!task->is_sound(actor))
      require(false, fmt::format("an agent has got to a point in {} that no agent can", to_string(task.behaviour())));
  }

  void inspect_stack(Actor actor, const Task& task, std::span<const Task> parents) {
    require(parents.size() <= most_parents, "orders are nested too deeply");
    inspect_task(actor, task, false);
    for (const Task& parent : parents) inspect_task(actor, parent, true);
  }

  void inspect_agent(Actor actor) {
    const behaviour::Mind& mind = actor.mind();
    inspect_stack(actor, mind.task, mind.agenda->parents);
    for (const behaviour::Suspended& aside : mind.agenda->suspended) inspect_stack(actor, aside.task, aside.parents);
    require(!actor.body().is_on_grid() || (store_.crowd.tiles.size > 0 && !actor.body().moved_by_host),
            "a grid agent has no tiles, or is the game's to move");
    const Slot leader = actor.trip().target.leader;
    require(leader == none || leader < store_.agent_ids.slots(), "a trip leads to an agent that there never was");
  }

  void inspect_belongings() {
    for (const auto& [slot, profile] : store_.profiles) {
      require(is_agent(slot) && std::adjacent_find(profile.tags.begin(), profile.tags.end(), std::greater_equal<>()) ==
                                    profile.tags.end(),
              "tags have no owner, or are out of order");
    }
    for (const auto& [slot, stacks] : store_.inventories) {
      require(is_agent(slot) && !stacks.empty() && objects::totals_of(stacks).size() == stacks.size(),
              "an inventory has no owner, or lists a kind twice");
    }
    for (const auto& entry : store_.watchers) require(is_agent(entry.first), "senses belong to nobody");
    for (const auto& entry : store_.crowd.terrain_users)
      require(is_agent(entry.first), "terrain rules belong to nobody");
    for (const auto& [slot, reactions] : store_.reactions) {
      require(is_agent(slot), "reactions belong to nobody");
      behaviour::validate_reactions({store_, slot}, reactions, faults_);
    }
    const Slot slots = store_.agent_ids.slots();
    for (const crowd::TripReport& report : store_.crowd.reports)
      require(report.slot < slots, "a trip has ended for nobody");
    for (const Slot slot : store_.let_through) require(slot < slots, "a door has opened for nobody");
  }

  void inspect_objects() {
    store_.zones.for_each([&](std::uint32_t zone) { world::validate_zone(store_.zones[zone].definition, faults_); });
    for (const auto& in : store_.in_zones)
      require(is_agent(in.first) && store_.zones.contains(in.second), "a zone or the agent in it is missing");
    store_.obstacles.for_each([&](std::uint32_t obstacle) {
      world::validate_obstacle(store_.obstacles[obstacle].definition, store_.up, faults_);
    });
    for (const auto& entry : store_.news.doors_were)
      require(store_.doors.contains(entry.first), "a door that has changed is missing");
    for (const std::uint32_t door : store_.news.doors_opened)
      require(store_.doors.contains(door), "a door that has opened is missing");
    require(
        std::ranges::is_sorted(store_.crowd.viewers.all, {}, [](const crowd::Viewpoint& it) { return it.position.x; }),
        "the viewers are out of order");
    faults_.no_more_than("links", store_.links.size(), limits::links);
    for (const auto& [slot, crossing] : store_.crowd.links.traversals) {
      require(is_agent(slot) && (crossing.way == none || store_.links.contains(crowd::link_of(crossing.way))),
              "a link or the agent on it is missing");
      require(
          crossing.steps > 0 && crossing.began <= store_.crowd.now && (crossing.way != none || !crossing.taken_over),
          "a crossing is as none can be");
    }
  }

  void inspect_facts(const objects::Facts& facts) {
    const auto name_of = [](const objects::FactData& data) { return std::string_view(data.fact.name); };
    require(std::ranges::adjacent_find(facts, std::greater_equal(), name_of) == facts.end(), "facts are out of order");
  }

  void inspect_society() {
    inspect_facts(store_.society.facts);
    for (const auto& [slot, facts] : store_.own_facts) {
      require(is_agent(slot) && !facts.empty(), "facts belong to nobody");
      inspect_facts(facts);
    }
    require(store_.society.clock.since <= store_.crowd.now, "the clock was set in a step that is yet to come");
    std::set<std::uint32_t> held;
    for (const auto& [slot, claim] : store_.claims.all) {
      require(is_agent(slot) && store_.spots.contains(claim.spot), "a spot or the agent that claims it is missing");
      require(!claim.holds() || held.insert(claim.spot).second, "a spot has two holders");
    }
    for (const auto& entry : store_.claims.perches) require(is_agent(entry.first), "nobody is on the furniture");
    for (const auto& entry : store_.at_portals) require(is_agent(entry.first), "nobody is at a portal");
    for (const auto& entry : store_.players) require(is_agent(entry.first), "the player has nobody");
  }

  void inspect_squads() {
    for (const auto& entry : store_.gazes) require(is_agent(entry.first), "a gaze belongs to nobody");
    for (const auto& entry : store_.formations) require(is_agent(entry.first), "nobody has a place in a formation");
    for (const auto& entry : store_.packs) require(is_agent(entry.first), "nobody has a place in a pack");
    for (const Slot slot : store_.waiting_leaders) require(is_agent(slot), "nobody waits for a straggler");
  }

  behaviour::AgentStore& store_;
  Validator faults_{"the snapshot is corrupt"};
};

}  // namespace

void validate_meaning(detail::WorldState& world, Validator& valid) { Inspection(world.store).run(valid); }

void require_behaviours(const behaviour::AgentStore& saved, const behaviour::AgentStore& running, Validator& valid,
                        const std::function<bool(const std::string&)>& supply) {
  const auto require = [&](const Order& order) {
    for (const std::string& name : missing_behaviours(running, order)) {
      if (supply && supply(name)) continue;
      valid.fail(ErrorCode::WrongState,
                 fmt::format(R"(the snapshot uses a behaviour named "{}"; call define_behaviour first)", name));
    }
  };
  saved.agent_ids.for_each([&](Slot slot) {
    const behaviour::Agenda& agenda = *saved.minds[slot].agenda;
    for (const Task& parent : agenda.parents) require(parent->order());
    for (const behaviour::Suspended& aside : agenda.suspended) {
      for (const Task& parent : aside.parents) require(parent->order());
    }
  });
  for (const auto& entry : saved.reactions) {
    for (const Reaction& reaction : entry.second) require(reaction.order);
  }
}

}  // namespace npc::snapshot
