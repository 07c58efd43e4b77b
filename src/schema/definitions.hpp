// The tables of the definitions from which agents and objects are made.
#pragma once

#include "schema/orders.hpp"

#include <npc/custom_rule.hpp>

namespace npc::schema {

// Slower than this, a body would take hours to start or to turn.
inline constexpr double least_agility = 1e-3;
inline constexpr Spec terrain_cost = as::between(0.01, 100);

inline constexpr Spec body_height = as::between(0, limits::body_height, "metres").since(2);
inline constexpr Spec turning_radius = as::between(0, limits::turning_radius, "metres").since(2);

// clang-format off
template <> inline constexpr auto table<Senses> = record("Senses",
    field(1, "watches", &Senses::watches, as::tag.up_to(limits::list)),
    field(2, "sight_range", &Senses::sight_range, as::metres),
    field(3, "field_of_view", &Senses::field_of_view, as::between(0, 6.3, "radians")),
    field(4, "notice_seconds", &Senses::notice_seconds, as::seconds),
    field(5, "lose_seconds", &Senses::lose_seconds, as::seconds),
    field(6, "memory_seconds", &Senses::memory_seconds, as::seconds),
    field(7, "hearing", &Senses::hearing, as::between(0, 1'000)),
    field(8, "sight_line", &Senses::sight_line, as::between(0, limits::sight_line, "tiles").since(2)),
    field(9, "keenness", &Senses::keenness, as::between(1, 1'000).since(2)),
    field(10, "suspicion", &Senses::suspicion, as::between(0, 1).since(2)));
template <> inline constexpr auto table<Reaction> = record("Reaction",
    field(1, "on", &Reaction::on, as::plain.required()),
    field(2, "order", &Reaction::order, Spec{.awaits_subject = true}.required()),
    field(3, "only", &Reaction::only, as::name),
    field(4, "priority", &Reaction::priority, as::between(-1'000'000, 1'000'000)),
    field(5, "when", &Reaction::when, as::condition.since(2)));
template <> inline constexpr auto table<Fact> = record("Fact",
    field(1, "name", &Fact::name, as::name.required().since(2)),
    field(2, "value", &Fact::value, as::plain.since(2)),
    field(3, "drift", &Fact::drift, as::fact_number.since(2)),
    field(4, "lowest", &Fact::lowest, as::fact_number.since(2)),
    field(5, "highest", &Fact::highest, as::fact_number.upper_bound().since(2)));
template <> inline constexpr auto table<Place> = record("Place",
    field(1, "name", &Place::name, as::name.required().since(2)),
    field(2, "position", &Place::position, as::plain.since(2)),
    field(3, "area", &Place::area, as::plain.up_to(limits::waypoints).since(2)));
template <> inline constexpr auto table<PortalDef> = record("PortalDef",
    field(1, "from", &PortalDef::from, as::name.required().since(2)),
    field(2, "to", &PortalDef::to, as::name.required().since(2)),
    field(3, "two_way", &PortalDef::two_way, as::plain.since(2)),
    field(4, "tag", &PortalDef::tag, as::tag.since(2)),
    field(5, "door", &PortalDef::door, as::name.since(2)),
    field(6, "direction", &PortalDef::direction, as::direction.since(2)),
    field(7, "leads_out", &PortalDef::leads_out, as::plain.since(2)),
    field(8, "beyond", &PortalDef::beyond, as::name.up_to(limits::maps).since(2)),
    field(9, "name", &PortalDef::name, as::name.since(2)));
template <> inline constexpr auto table<Clock> = record("Clock",
    field(1, "hour", &Clock::hour, as::hours.since(2)),
    field(2, "day", &Clock::day, as::between(1, limits::days).since(2)),
    field(3, "day_seconds", &Clock::day_seconds, as::between(1, limits::seconds, "seconds").since(2)),
    field(4, "paused", &Clock::paused, as::plain.since(2)));
template <> inline constexpr auto table<Standing> = record("Standing",
    field(1, "faction", &Standing::faction, as::name.required().since(2)),
    field(2, "other", &Standing::other, as::name.required().since(2)),
    field(3, "relation", &Standing::relation, as::plain.since(2)));
template <> inline constexpr auto table<TerrainRule> = record("TerrainRule",
    field(1, "kind", &TerrainRule::kind, Spec{.role = Role::Terrain}.required()),
    field(2, "cost", &TerrainRule::cost, terrain_cost),
    field(3, "speed", &TerrainRule::speed, as::between(0.05, limits::terrain_speed)),
    field(4, "banned", &TerrainRule::banned));
template <> inline constexpr auto table<RuleMemory> = record("RuleMemory",
    field(1, "numbers", &RuleMemory::numbers, as::unchecked),
    field(2, "targets", &RuleMemory::targets, as::unchecked));
template <> inline constexpr auto table<Noise> = record("Noise",
    field(1, "position", &Noise::position),
    field(2, "range", &Noise::range, as::metres),
    field(3, "name", &Noise::name, as::name),
    field(4, "source", &Noise::source));

template <> inline constexpr auto table<AgentDef> = record("AgentDef",
    field(1, "position", &AgentDef::position),
    field(2, "facing", &AgentDef::facing, as::direction),
    field(3, "radius", &AgentDef::radius, as::body_radius),
    field(4, "walk_speed", &AgentDef::walk_speed, as::speed),
    field(5, "run_speed", &AgentDef::run_speed, as::speed),
    field(6, "acceleration", &AgentDef::acceleration,
          as::between(least_agility, instant, "metres per second squared").or_word("instant", instant)),
    field(7, "turn_rate", &AgentDef::turn_rate,
          as::between(least_agility, instant, "radians per second").or_word("instant", instant)),
    field(8, "moved_by_host", &AgentDef::moved_by_host),
    field(9, "user_data", &AgentDef::user_data),
    field(10, "priority", &AgentDef::priority, as::between(-100, 100)),
    field(11, "immovable", &AgentDef::immovable),
    field(12, "avoided", &AgentDef::avoided),
    field(13, "layers", &AgentDef::layers),
    field(14, "tags", &AgentDef::tags, as::tag.up_to(limits::list)),
    field(15, "senses", &AgentDef::senses),
    field(16, "reactions", &AgentDef::reactions, as::plain.up_to(limits::list)),
    field(17, "inventory", &AgentDef::inventory, as::plain.up_to(limits::list)),
    field(18, "capacity", &AgentDef::capacity, as::between(0, limits::stack).or_word("any")),
    field(19, "opens_doors", &AgentDef::opens_doors),
    field(20, "terrain", &AgentDef::terrain, as::plain.up_to(limits::list)),
    field(21, "name", &AgentDef::name, as::name.since(2)),
    field(22, "reach", &AgentDef::reach, as::metres.since(2)),
    field(23, "suspended", &AgentDef::suspended, as::plain.since(2)),
    field(24, "facts", &AgentDef::facts, as::plain.up_to(limits::facts).since(2)),
    field(25, "faction", &AgentDef::faction, as::name.since(2)),
    field(26, "muted", &AgentDef::muted, as::plain.since(2)),
    field(27, "movement", &AgentDef::movement, as::plain.since(2)),
    field(28, "footprint", &AgentDef::footprint, as::between(1, limits::footprint, "tiles").since(2)),
    field(29, "height", &AgentDef::height, body_height),
    field(30, "turning_radius", &AgentDef::turning_radius, turning_radius));

template <> inline constexpr auto table<Viewer> = record("Viewer",
    field(1, "position", &Viewer::position, as::plain.required().since(2)),
    field(2, "range", &Viewer::range, as::metres.since(2)));
template <> inline constexpr auto table<DoorDef> = record("DoorDef",
    field(1, "position", &DoorDef::position, as::plain.required()),
    field(2, "span", &DoorDef::span, as::direction),
    field(3, "state", &DoorDef::state),
    field(4, "key", &DoorDef::key, as::item_kind),
    field(5, "opening_seconds", &DoorDef::opening_seconds, as::seconds),
    field(6, "closes_after", &DoorDef::closes_after, as::seconds.or_word("never")),
    field(7, "user_data", &DoorDef::user_data),
    field(8, "name", &DoorDef::name, as::name.since(2)),
    field(9, "height", &DoorDef::height, body_height));
template <> inline constexpr auto table<ZoneDef> = record("ZoneDef",
    field(1, "area", &ZoneDef::area, as::plain.up_to(limits::waypoints)),
    field(2, "centre", &ZoneDef::centre),
    field(3, "radius", &ZoneDef::radius, as::metres),
    field(4, "name", &ZoneDef::name, as::name),
    field(5, "tag", &ZoneDef::tag, as::tag),
    field(6, "once", &ZoneDef::once),
    field(7, "teleport_to", &ZoneDef::teleport_to, {.aims = aim::point}),
    field(8, "user_data", &ZoneDef::user_data),
    field(9, "bottom", &ZoneDef::bottom, as::coordinate),
    field(10, "top", &ZoneDef::top, as::coordinate.upper_bound()));
template <> inline constexpr auto table<ItemDef> = record("ItemDef",
    field(1, "kind", &ItemDef::kind, as::item_kind.required()),
    field(2, "count", &ItemDef::count, as::item_count),
    field(3, "position", &ItemDef::position, as::plain.required()),
    field(4, "name", &ItemDef::name, as::name.since(2)),
    field(5, "user_data", &ItemDef::user_data, as::plain.since(2)));
template <> inline constexpr auto table<ObstacleDef> = record("ObstacleDef",
    field(1, "position", &ObstacleDef::position),
    field(2, "outline", &ObstacleDef::outline, as::plain.up_to(limits::list)),
    field(3, "radius", &ObstacleDef::radius, as::metres),
    field(4, "angle", &ObstacleDef::angle, as::between(-1e6, 1e6, "radians")),
    field(5, "height", &ObstacleDef::height, as::metres),
    field(6, "low", &ObstacleDef::low),
    field(7, "user_data", &ObstacleDef::user_data),
    field(8, "name", &ObstacleDef::name, as::name.since(2)));
template <> inline constexpr auto table<LinkDef> = record("LinkDef",
    field(1, "from", &LinkDef::from, as::plain.required()),
    field(2, "to", &LinkDef::to, as::plain.required()),
    field(3, "kind", &LinkDef::kind),
    field(4, "two_way", &LinkDef::two_way),
    field(5, "cost", &LinkDef::cost, as::metres.or_word("default")),
    field(6, "seconds", &LinkDef::seconds, as::seconds.or_word("default")),
    field(7, "tag", &LinkDef::tag, as::tag),
    field(8, "name", &LinkDef::name, as::name),
    field(9, "user_data", &LinkDef::user_data));
template <> inline constexpr auto table<SpotDef> = record("SpotDef",
    field(1, "position", &SpotDef::position, as::plain.required().since(2)),
    field(2, "facing", &SpotDef::facing, as::direction.since(2)),
    field(3, "name", &SpotDef::name, as::name.since(2)),
    field(4, "tags", &SpotDef::tags, as::name.up_to(limits::list).since(2)),
    field(5, "only", &SpotDef::only, as::name.since(2)),
    field(6, "activity", &SpotDef::activity, as::name.since(2)),
    field(7, "queue", &SpotDef::queue, as::direction.since(2)),
    field(8, "user_data", &SpotDef::user_data, as::plain.since(2)));
// clang-format on

}  // namespace npc::schema
