// Going through portals. Others do so only on purpose, on a journey. The player does by walking into one.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "objects/doors.hpp"
#include "realm/travellers.hpp"

namespace npc::realm {
namespace {

using base::Vec;
using objects::Passage;

// Metres. A longer move of the player's is a jump, which passes no portal on its way.
constexpr double longest_stride = 2;
// The cosine of the widest angle to an edge's direction at which the player crosses it: 70 degrees.
constexpr double edge_cosine = 0.34;

/// Zero unless it is at the edge of a map.
Vec direction_of(const Passage& passage, Up up) {
  const Vec given = unit_or(base::location_of(passage.portal->definition.direction, up).ground, {});
  return passage.id % 2 == 0 ? given : -given;
}

bool walks_into(Actor player, const objects::PlayerTrace& trace, const Passage& passage) {
  const Vec before = trace.seen_at;
  const crowd::Body& body = player.body();
  const Vec heading = body.drive == crowd::Drive::Steer && body.pace > 0 ? Vec(body.look) : body.position - before;
  const objects::PortalSide& side = passage.entrance();
  if (is_zero(heading) || !player.crowd().is_one_floor(body.height - side.at.height.value_or(body.height),
                                                       distance(body.position, side.at.ground)))
    return false;
  const base::Area area = side.area();
  if (const Vec direction = direction_of(passage, player.store.up); !is_zero(direction))
    return area.contains(body.position) && dot(unit_or(heading, {}), direction) > edge_cosine;
  if (trace.grace > 0 && area.contains(trace.came_to)) return false;
  const bool has_jumped = distance(before, body.position) > longest_stride;
  return !area.contains(before) && area.touches({has_jumped ? body.position : before, body.position});
}

void watch_players(behaviour::AgentStore& store) {
  std::erase_if(store.players, [&](const auto& entry) { return !is_players(Actor{store, entry.first}); });
  for (auto& [slot, trace] : store.players) {
    const Actor player{store, slot};
    const bool is_steered = player.mind().task.is(behaviour::kind_of(Behaviour::PlayerControlled));
    // One that a portal does not admit has yet to enter it, for as long as it stands there.
    bool is_kept_out = false;
    for (const Passage& passage : exits_of(store)) {
      if (is_steered && walks_into(player, trace, passage) && admits(*passage.portal, store, slot))
        store.at_portals.try_emplace(slot, passage.id);
      is_kept_out = is_kept_out || (passage.entrance().area().contains(player.body().position) &&
                                    !admits(*passage.portal, store, slot));
    }
    trace.grace = std::max(0.0, trace.grace - distance(trace.seen_at, player.body().position));
    if (!is_kept_out) trace.seen_at = player.body().position;
  }
}

void open_gates(const objects::PortalData& portal, Actor actor) {
  for (const DoorId door : portal.doors) {
    if (const std::optional<std::uint32_t> index = actor.store.doors.index_of(door))
      open_at_once(actor.store, *index, actor.slot);
  }
}

/// At an edge it keeps its place along that, if there is room there.
std::optional<world::Placement> landing_for(Actor actor, const Passage& passage, WorldState& to) {
  const Vec along = left_of(direction_of(passage, actor.store.up));
  const base::Location& exit = passage.exit().at;
  for (const Vec offset : {along * dot(along, actor.body().position - passage.entrance().at.ground), Vec{}}) {
    base::Validator valid("");
    const world::Placement placement = landing_at(to, actor.body(), {exit.ground + offset, exit.height}, valid);
    if (!valid.failed()) return placement;
  }
  return std::nullopt;
}

void go_through(RealmState& realm, Actor actor, const Passage& passage) {
  if (passage.leads_to == nullptr) {
    open_gates(*passage.portal, actor);
    return depart(realm, actor, passage);
  }
  WorldState& to = realm.world_of(*passage.leads_to);
  to.commit_ground();
  const std::optional<world::Placement> landing = landing_for(actor, passage, to);
  if (actor.body().is_on_grid() && to.store.crowd.tiles.size == 0) {
    base::Validator valid("Realm::step");
    valid.fail(
        ErrorCode::WrongMap,
        fmt::format(R"(a grid agent has come to a portal to "{}", but that map has no tiles)", to.store.realm.map));
    static_cast<void>(realm.refuse(valid));
  }
  if (!landing) return turn_back(actor);
  open_gates(*passage.portal, actor);
  open_gates(*passage.portal, carry(realm, actor, to, *landing, passage.portal));
}

}  // namespace

void cross_portals(RealmState& realm) {
  bool has_players = false;
  for (WorldState* world : realm.members) {
    behaviour::AgentStore& store = world->store;
    has_players = has_players || !store.players.empty();
    if (!store.players.empty() && realm.atlas.skips_until == 0) watch_players(store);
    if (!store.at_portals.empty()) world->commit_ground();
    while (!store.at_portals.empty()) {
      const auto ready = store.at_portals.extract(store.at_portals.begin());
      const Passage* passage = passage_open_to(store, ready.key(), ready.mapped());
      const Actor actor{store, ready.key()};
      if (passage != nullptr && !store.crowd.suspended[actor.slot] && still_has_to_cross(actor))
        go_through(realm, actor, *passage);
    }
  }
  if (has_players) review_watching(realm);
}

}  // namespace npc::realm
