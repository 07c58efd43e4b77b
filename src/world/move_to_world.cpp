// From map to map.
#include "base/trig.hpp"
#include "rules/reactions.hpp"
#include "rules/sequence.hpp"
#include "rules/targets.hpp"
#include "world/population.hpp"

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
  std::vector<rules::SetAside> orders;  // the current one last
};

/// Whether an order means the same in another world: it names no place, and nothing but the group.
bool travels(const Order& order, const Group& group) {
  bool portable = true;
  rules::for_each_target(order, [&](const Target& target, bool) {
    const auto* agent = target.get_if<AgentId>();
    portable = portable && (!target || (agent != nullptr && group.contains(*agent)));
  });
  if (const auto* wander = std::get_if<Wander>(&order)) return !wander->home && wander->area.empty();
  if (const auto* routine = std::get_if<Routine>(&order)) {
    return std::all_of(routine->steps.begin(), routine->steps.end(),
                       [&](const Order& step) { return travels(step, group); });
  }
  return portable && !std::holds_alternative<Patrol>(order) && !std::holds_alternative<Move>(order);
}

Order order_of(const rules::SetAside& aside) {
  return aside.frames.empty() ? rules::order_of(aside.task) : rules::order_of(aside.frames.front());
}

void require_behaviours(const Order& order, const rules::Cast& destination, Validator& valid) {
  const std::string* name = missing_behaviour(destination, order);
  if (name == nullptr) return;
  valid.fail(ErrorCode::InvalidArgument,
             fmt::format(R"(the destination has no behaviour named "{}"; call define_behaviour on it first)", *name));
}

/// The first lands on the spot, and the others on a spiral round it, on the same side of every wall.
world::Placement place_in_group(WorldState& world, const Traveller& traveller, const Point& position, std::size_t index,
                                Validator& valid) {
  constexpr double golden_angle = 2.399963229728653;
  crowd::Body body;
  body.radius = traveller.def.radius;
  world::Placement placement = world::find_placement(world, body, position, true, valid);
  if (valid.failed() || index == 0) return placement;
  const double turns = static_cast<double>(index) * golden_angle / (2 * base::pi);
  const Vec direction = base::direction_at((turns - std::floor(turns) - 0.5) * 2 * base::pi);
  double metres = 2.2 * body.radius * std::sqrt(static_cast<double>(index));
  crowd::Crowd& crowd = world.cast.crowd;
  if (crowd.mesh != nullptr)
    metres = crowd.fitter.room_ahead(*crowd.mesh, placement.place, direction, wall_radius(body), metres);
  const Vec spot = nearest_in(base::box_round({}, limits::coordinate), placement.place.position + direction * metres);
  if (crowd.barriers.shut_across(crowd.mesh, placement.place, spot + direction * body.radius) > 0) return placement;
  placement.place = {spot,
                     crowd.mesh != nullptr ? nav::locate_from(*crowd.mesh, placement.place.triangle, spot) : nav::none};
  placement.height = height_or(crowd.mesh, placement.place, placement.height);
  return placement;
}

std::vector<rules::SetAside> orders_that_travel(const rules::Mind& mind, const Group& group) {
  std::vector<rules::SetAside> orders(mind.agenda->set_aside.begin(), mind.agenda->set_aside.end());
  orders.push_back({mind.task, mind.agenda->frames, 0, mind.agenda->reaction_priority});
  std::erase_if(orders, [&](const rules::SetAside& aside) {
    const auto* talk = aside.task.get_if<rules::TalkTask>();
    const bool has_talked = aside.frames.empty() && talk != nullptr && talk->phase != rules::TalkTask::Phase::WalkingUp;
    return has_talked || !travels(order_of(aside), group);
  });
  return orders;
}

/// Each order starts afresh, but for the player's steering and a custom rule's memory.
template <class Rename>
void give_orders_again(rules::Actor actor, const std::vector<rules::SetAside>& orders, Rename rename) {
  for (const rules::SetAside& aside : orders) {
    Order order = order_of(aside);
    rules::for_each_target(order, [&](Target& target, bool) { rename(target); });
    if (&aside != orders.data()) rules::set_order_aside(actor);
    if (aside.reaction_priority != rules::not_a_reaction)
      actor.mind().agenda.edit().reaction_priority = aside.reaction_priority;
    rules::start(actor, order);

    auto* player = actor.mind().task.get_if<rules::PlayerTask>();
    if (const auto* was = aside.task.get_if<rules::PlayerTask>(); was != nullptr && player != nullptr) {
      *player = *was;
      refit(actor);
    }
    const auto* was = aside.frames.empty() ? nullptr : std::get_if<rules::CustomFrame>(aside.frames.data());
    if (was == nullptr) continue;
    RuleMemory& memory = std::get_if<rules::CustomFrame>(actor.mind().agenda.edit().frames.data())->memory;
    memory = was->memory;
    for (Target& target : memory.targets) rename(target);
  }
}

/// What was left behind gets a null id, since its old one could name something else if the worlds share a tag.
Target after_the_move(const Target& target, const Group& places, const std::vector<AgentId>& new_ids) {
  if (const auto* agent = target.get_if<AgentId>())
    return places.contains(*agent) ? new_ids[places.at(*agent)] : AgentId{};
  if (target.get_if<ItemId>() != nullptr) return ItemId{};
  if (target.get_if<DoorId>() != nullptr) return DoorId{};
  return target;
}

}  // namespace

Result<std::vector<AgentId>> World::move_to_world(const std::vector<AgentId>& group, World& destination,
                                                  Point position) {
  const base::Call entered = state_->enter();
  WorldState& from = *state_;
  WorldState& to = *destination.state_;
  Validator valid = from.validator("World::move_to_world");
  if (&from == &to) valid.fail(ErrorCode::InvalidArgument, "the destination is this world; use teleport");
  if (to.in_rule)
    valid.fail(ErrorCode::WrongState, "the destination is in the middle of a custom rule or a sight test");
  valid.position("position", position)
      .no_more_than("agents in the destination", to.cast.roster.population() + group.size(), limits::agents);
  Group places;
  std::vector<Traveller> travellers;
  for (const AgentId id : group) {
    const std::optional<Slot> slot = from.find(id, valid);
    if (!places.emplace(id, places.size()).second)
      valid.fail(ErrorCode::InvalidArgument, "the group lists an agent twice");
    if (!slot || valid.failed()) return from.refuse(valid.error());
    travellers.push_back({*slot, definition(id).value(), from.cast.crowd.bodies[*slot].facing, {}, {}});
  }
  for (std::size_t i = 0; i < travellers.size() && !valid.failed(); ++i) {
    Traveller& traveller = travellers[i];
    traveller.orders = orders_that_travel(from.cast.minds[traveller.slot], places);
    // The destination keeps the working memory of this search, and may outlive this world.
    const base::Call visiting = to.enter();
    traveller.placement = place_in_group(to, traveller, position, i, valid);
    for (const rules::SetAside& aside : traveller.orders) require_behaviours(order_of(aside), to.cast, valid);
    for (const Reaction& reaction : traveller.def.reactions) require_behaviours(reaction.order, to.cast, valid);
  }
  if (valid.failed()) return from.refuse(valid.error());

  std::vector<AgentId> ids;
  std::vector<Slot> slots;
  for (const Traveller& traveller : travellers) world::remove_agent(from, traveller.slot);
  const base::Call arriving = to.enter();
  for (const Traveller& traveller : travellers) {
    slots.push_back(world::add_agent(to, traveller.def, traveller.placement, traveller.facing));
    ids.push_back(to.cast.roster.id_of(slots.back()));
    // The orders that travel are not checked again.
    if (group.size() > 1) to.cast.keep_unparked(slots.back());
  }
  const auto rename = [&](Target& target) { target = after_the_move(target, places, ids); };
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    const rules::Actor actor{to.cast, slots[i]};
    for (Reaction& reaction : travellers[i].def.reactions)
      rules::for_each_target(reaction.order, [&](Target& target, bool) { rename(target); });
    rules::set_reactions(actor, travellers[i].def.reactions);
    give_orders_again(actor, travellers[i].orders, rename);
  }
  return ids;
}

}  // namespace npc
