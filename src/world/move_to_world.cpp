// From map to map.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "objects/facts.hpp"
#include "world/commands.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

#include <map>

namespace npc {

using base::Validator;
using base::Vec;
using crowd::Slot;
using detail::WorldState;

namespace {

/// For each of the group, its place in the list.
using Group = std::map<AgentId, std::size_t>;

struct Traveller {
  Slot slot = 0;
  AgentDef def;
  Vec facing;
  world::Placement placement;
  std::vector<behaviour::Suspended> orders;  // the current one last
  double cooldown = 0;                       // seconds left
  std::vector<std::pair<std::uint64_t, double>> option_cooldowns{};
  std::vector<std::uint32_t> spent_reactions{};
};

/// Whether an order means the same in another world: it has no place in it, and no id but the group's.
bool travels(const Order& order, const Group& group) {
  bool is_portable = !behaviour::kind_of(schema::behaviour_of(order)).is_tied_to_place;
  schema::for_each<Polygon>(order, [&](const Polygon& area, const schema::Spec&) { is_portable &= area.empty(); });
  schema::for_each_own_target(order, [&](const Target& target, const schema::Spec&, bool) {
    const auto* agent = target.get_if<AgentId>();
    is_portable &= !target || target.get_if<std::string>() != nullptr || (agent != nullptr && group.contains(*agent));
  });
  if (const auto* set = std::get_if<Set>(&order)) is_portable &= !set->value.target;
  schema::for_each_child(order, [&](const Order& child) { is_portable &= travels(child, group); });
  return is_portable;
}

Order order_of(const behaviour::Suspended& aside) { return order_as_given(aside.task, aside.parents); }

void require_behaviours(const Order& order, const behaviour::AgentStore& destination, Validator& valid) {
  for (const std::string& name : missing_behaviours(destination, order))
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format(R"(the destination has no behaviour named "{}"; call define_behaviour on it first)", name));
}

std::vector<behaviour::Suspended> orders_that_travel(const behaviour::Mind& mind, const Group& group) {
  std::vector<behaviour::Suspended> orders(mind.agenda->suspended.begin(), mind.agenda->suspended.end());
  orders.push_back({mind.task, mind.agenda->parents, 0, mind.agenda->reaction_priority, mind.agenda->cause});
  std::erase_if(orders, [&](behaviour::Suspended& aside) {
    const bool is_over = aside.parents.empty() && aside.task.is(behaviour::pause_kind());
    const Order order = order_of(aside);
    return is_over || (std::holds_alternative<Talk>(order) && has_talked(aside.task)) || !travels(order, group);
  });
  return orders;
}

/// Each order starts afresh, but for the player's steering and a custom rule's memory.
template <class Translate>
void give_orders_again(behaviour::Actor actor, std::vector<behaviour::Suspended>& orders, const Translate& translate) {
  for (behaviour::Suspended& aside : orders) {
    Order order = order_of(aside);
    schema::for_each<Target>(order, translate);
    Target subject = aside.cause.subject;
    translate(subject, {});
    aside.cause.subject = subject.get_if<AgentId>() != nullptr ? *subject.get_if<AgentId>() : AgentId{};
    // A reaction is reviewed even if the agent has since been left with none.
    const bool is_reaction = aside.reaction_priority != behaviour::not_a_reaction;
    if (is_reaction) actor.store.reactions.try_emplace(actor.slot);
    if (&aside != orders.data()) {
      interrupt(actor, order, aside.reaction_priority, aside.cause);
    } else {
      if (is_reaction || !aside.cause.name.empty()) {
        actor.mind().agenda.edit().reaction_priority = aside.reaction_priority;
        actor.mind().agenda.edit().cause = aside.cause;
      }
      replace_from(actor, 0, order);
    }
    carry_steering(aside.task, actor);
    if (RuleMemory* memory = carry_rule_memory(aside.parents, actor))
      schema::for_each<Target>(memory->targets, translate);
  }
}

/// As seconds left, since the two worlds count their steps apart.
void pack_cooldowns(behaviour::Actor actor, Traveller& traveller) {
  traveller.cooldown =
      std::min<double>(behaviour::seconds_until(actor.crowd(), actor.agenda().next_attack), limits::seconds);
  for (const auto& [key, until] : actor.agenda().cooldowns) {
    if (until > actor.crowd().now)
      traveller.option_cooldowns.emplace_back(key, behaviour::seconds_until(actor.crowd(), until));
  }
  traveller.spent_reactions.assign(actor.agenda().spent_reactions.begin(), actor.agenda().spent_reactions.end());
}

void unpack_cooldowns(behaviour::Actor actor, const Traveller& traveller) {
  if (traveller.cooldown > 0)
    behaviour::TaskContext(actor).set_next_attack(actor.crowd().now + actor.crowd().steps_in(traveller.cooldown));
  for (const auto& [key, seconds] : traveller.option_cooldowns)
    actor.mind().agenda.edit().cooldowns.push_back({key, actor.crowd().now + actor.crowd().steps_in(seconds)});
  for (const std::uint32_t spent : traveller.spent_reactions)
    actor.mind().agenda.edit().spent_reactions.push_back(spent);
}

/// What was left behind gets a null id, since its old one could name something else if the worlds share a tag.
Target after_the_move(const Target& target, const Group& places, const std::vector<AgentId>& new_ids) {
  if (const auto* agent = target.get_if<AgentId>(); agent != nullptr && places.contains(*agent))
    return new_ids[places.at(*agent)];
  return target.visit([&]<class T>(const T& /*held*/) {
    if constexpr (schema::IsId<T>) {
      return Target(T{});
    } else {
      return target;
    }
  });
}

}  // namespace

Result<std::vector<AgentId>> World::move_to_world(const std::vector<AgentId>& group, World& destination,
                                                  Point position) {
  const base::Call entered = state_->enter();
  WorldState& from = *state_;
  WorldState& to = *destination.state_;
  Validator valid = from.validator_on_ground("World::move_to_world");
  if (!to.in_rule) to.prepare_ground(detail::WorldState::Ground::Current);
  if (&from == &to) valid.fail(ErrorCode::InvalidArgument, "the destination is this world; use teleport");
  if (to.in_rule)
    valid.fail(ErrorCode::WrongState, "the destination is in the middle of a custom rule, a sight test or drawing");
  valid.position("position", position)
      .no_more_than("agents in the destination", to.store.agent_ids.population() + group.size(), limits::agents);
  Group places;
  std::vector<Traveller> travellers;
  for (const AgentId id : group) {
    const std::optional<Slot> slot = from.find(id, valid);
    if (!places.emplace(id, places.size()).second)
      valid.fail(ErrorCode::InvalidArgument, "the group lists an agent twice");
    if (!slot || valid.failed()) return from.refuse(valid.error());
    travellers.push_back({*slot, definition(id).value(), from.store.crowd.bodies[*slot].facing, {}, {}});
  }
  for (std::size_t i = 0; i < travellers.size() && !valid.failed(); ++i) {
    Traveller& traveller = travellers[i];
    traveller.orders = orders_that_travel(from.store.minds[traveller.slot], places);
    // The destination keeps the working memory of this search, and may outlive this world.
    const base::Call visiting = to.enter();
    traveller.placement = world::find_placement(to, world::body_of(traveller.def), position, true, valid);
    for (const behaviour::Suspended& aside : traveller.orders) {
      require_behaviours(order_of(aside), to.store, valid);
      behaviour::require_facts({to.store, nav::none}, order_of(aside), traveller.def.facts, valid);
    }
    behaviour::require_facts({to.store, nav::none}, traveller.def.reactions, traveller.def.facts, valid);
    for (const Reaction& reaction : traveller.def.reactions) require_behaviours(reaction.order, to.store, valid);
  }
  if (valid.failed()) return from.refuse(valid.error());

  from.commit_ground();
  std::vector<AgentId> ids;
  std::vector<Slot> slots;
  for (Traveller& traveller : travellers) {
    const behaviour::Actor actor{from.store, traveller.slot};
    pass_on_lead(actor);
    actor.mind().task->on_suspend(actor);
    pack_cooldowns(actor, traveller);
    world::remove_agent(from, traveller.slot);
  }
  const base::Call arriving = to.enter();
  to.commit_ground();
  for (const Traveller& traveller : travellers) {
    slots.push_back(
        world::add_agent(to, traveller.def, traveller.placement, traveller.facing, world::IfTaken::LandBeside));
    ids.push_back(to.store.agent_ids.id_of(slots.back()));
  }
  const auto translate = [&](Target& target, const schema::Spec&) { target = after_the_move(target, places, ids); };
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    const behaviour::Actor actor{to.store, slots[i]};
    for (Reaction& reaction : travellers[i].def.reactions) schema::for_each<Target>(reaction.order, translate);
    behaviour::set_reactions(actor, travellers[i].def.reactions);
    for (Fact& fact : travellers[i].def.facts) {
      translate(fact.value.target, {});
      objects::define_fact(to.store, slots[i], fact);
    }
    unpack_cooldowns(actor, travellers[i]);
    give_orders_again(actor, travellers[i].orders, translate);
  }
  return ids;
}

}  // namespace npc
