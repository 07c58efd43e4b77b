// The tables of the private records in a snapshot's meaning. Those of tasks are in their orders' files.
#pragma once

#include "schema/base_types.hpp"
#include "schema/definitions.hpp"
#include "schema/events.hpp"
#include "snapshot/parts.hpp"

namespace npc::schema {

namespace as {
inline constexpr Spec pace = between(0, 1.01 * limits::speed);
/// Terrain can multiply a pace by ten.
inline constexpr Spec velocity = between(-40.0 * limits::speed, 40.0 * limits::speed);
inline constexpr Spec agility = between(1e-4, 2e30);
}  // namespace as

// clang-format off
template <> inline constexpr auto table<snapshot::Heading> = record("Heading",
    field(1, "map_hash", &snapshot::Heading::map_hash),
    field(2, "up", &snapshot::Heading::up),
    field(3, "tag", &snapshot::Heading::tag, as::between(1, UINT16_MAX)),
    field(4, "steps_per_second", &snapshot::Heading::steps_per_second, as::between(1, limits::steps_per_second)),
    field(5, "avoidance", &snapshot::Heading::avoidance),
    field(6, "tile_size", &snapshot::Heading::tile_size, as::metres.since(2)));
template <> inline constexpr auto table<detail::FrameClock> = record("FrameClock",
    field(1, "longest_frame", &detail::FrameClock::longest_frame, as::seconds),
    field(2, "carried_steps", &detail::FrameClock::carried_steps, as::between(-1e-6, 2)),
    field(3, "blend", &detail::FrameClock::blend, as::unit_vector),
    field(4, "frame_seconds", &detail::FrameClock::frame_seconds, as::between(0, 2.0 * limits::seconds)),
    field(5, "seconds_unstepped", &detail::FrameClock::seconds_unstepped, as::amount));

template <> inline constexpr auto table<crowd::Body> = [] {
  using T = crowd::Body;
  return record("Body", field(1, "position", &T::position, as::in_world),
      field(2, "velocity", &T::velocity, as::ordinary), field(3, "next_velocity", &T::next_velocity, as::velocity),
      field(4, "facing", &T::facing, as::unit_vector), field(5, "acceleration", &T::acceleration, as::agility),
      field(6, "pace", &T::pace, as::pace), field(7, "radius", &T::radius, as::body_radius),
      field(8, "look", &T::look, as::unit_vector), field(9, "height", &T::height, as::in_world),
      field(10, "drive", &T::drive, as::enumerator(crowd::Drive::Line)), field(11, "moved_by_host", &T::moved_by_host),
      field(12, "movement", &T::movement, as::plain.since(2)),
      field(13, "footprint", &T::footprint, as::between(1, limits::footprint).since(2)),
      field(14, "given_height", &T::given_height, as::in_world.since(2)), field(15, "stature", &T::stature, body_height))
      .besides(&T::max_turn, &T::progress, &T::speed_factor, &T::climb, &T::in_traversal, &T::uses_terrain,
               &T::terrain);
}();
template <> inline constexpr auto table<crowd::BodyParams> = [] {
  using T = crowd::BodyParams;
  return record("BodyParams", field(1, "walk_speed", &T::walk_speed, as::pace),
      field(2, "run_speed", &T::run_speed, as::pace), field(3, "turn_rate", &T::turn_rate, as::agility),
      field(4, "layers", &T::layers), field(5, "priority", &T::priority), field(6, "immovable", &T::immovable),
      field(7, "avoided", &T::avoided), field(8, "suspended", &T::suspended, as::plain.since(2)),
      field(9, "turning_radius", &T::turning_radius, turning_radius))
      .besides(&T::present, &T::seat);
}();
template <> inline constexpr auto table<crowd::MoveTarget> = record("MoveTarget",
    field(1, "goal", &crowd::MoveTarget::goal), field(2, "stop_within", &crowd::MoveTarget::stop_within, as::amount),
    field(3, "leader", &crowd::MoveTarget::leader));
template <> inline constexpr auto table<crowd::TripOptions> = record("TripOptions",
    field(1, "passes_through", &crowd::TripOptions::passes_through),
    field(2, "all_or_nothing", &crowd::TripOptions::all_or_nothing),
    field(3, "over_low_wall", &crowd::TripOptions::over_low_wall, as::enumerator(crowd::OverLowWall::ByHand).since(2)),
    field(4, "to_post", &crowd::TripOptions::to_post, as::plain.since(2)),
    field(5, "short_detours_only", &crowd::TripOptions::short_detours_only, as::plain.since(2)),
    field(6, "opens_doors", &crowd::TripOptions::opens_doors, as::plain.since(2)));
template <> inline constexpr auto table<crowd::Trip> = [] {
  using T = crowd::Trip;
  return record("Trip", field(1, "target", &T::target), field(2, "plans", &T::plans), field(3, "options", &T::options),
      field(4, "state", &T::state), field(5, "stopped_by_barrier", &T::stopped_by_barrier),
      field(6, "is_out_of_reach", &T::is_out_of_reach, as::plain.since(2)))
      .besides(&T::serial, &T::planned_at, &T::remaining, &T::wants_plan, &T::queued, &T::avoid_blockers,
               &T::goal_has_moved, &T::thrown);
}();
template <> inline constexpr auto table<crowd::TripReport> = record("TripReport",
    field(1, "slot", &crowd::TripReport::slot), field(2, "outcome", &crowd::TripReport::outcome));
template <> inline constexpr auto table<crowd::TerrainUser> = record("TerrainUser",
    field(1, "rules", &crowd::TerrainUser::rules, as::plain.up_to(limits::list).required()))
    .besides(&crowd::TerrainUser::table);
template <> inline constexpr auto table<crowd::Traversal> = [] {
  using T = crowd::Traversal;
  return record("Traversal", field(1, "way", &T::way), field(2, "from", &T::from, as::in_world),
      field(3, "to", &T::to, as::in_world), field(4, "kind", &T::kind), field(5, "began", &T::began, as::counter),
      field(6, "steps", &T::steps, as::counter), field(7, "taken_over", &T::taken_over));
}();

template <> inline constexpr auto table<crowd::Viewpoint> = record("Viewpoint",
    field(1, "position", &crowd::Viewpoint::position, as::in_world.since(2)),
    field(2, "range", &crowd::Viewpoint::range, as::metres.since(2)));

template <> inline constexpr auto table<crowd::Viewers> = record("Viewers",
    field(1, "are_set", &crowd::Viewers::are_set, as::plain.since(2)),
    field(2, "all", &crowd::Viewers::all, as::plain.up_to(limits::viewers).since(2)))
    .besides(&crowd::Viewers::longest_range, &crowd::Viewers::unsearched);

template <> inline constexpr auto table<objects::SpreadingNoise> = [] {
  using T = objects::SpreadingNoise;
  return record("SpreadingNoise", field(1, "from", &T::from, as::in_world.since(2)),
      field(2, "range", &T::range, as::metres.since(2)), field(3, "name", &T::name, as::name.since(2)),
      field(4, "source", &T::source, as::plain.since(2)), field(5, "listeners", &T::listeners, as::plain.since(2)),
      field(6, "due", &T::due, as::counter.since(2)));
}();

template <> inline constexpr auto table<objects::News> = record("News",
    field(1, "a_way_may_have_opened", &objects::News::a_way_may_have_opened, as::plain.since(2)),
    field(2, "doors_were", &objects::News::doors_were, as::plain.since(2)),
    field(3, "doors_opened", &objects::News::doors_opened, as::plain.since(2)),
    field(4, "retry_at", &objects::News::retry_at, as::counter.since(2)));

template <> inline constexpr auto table<objects::IdPool::Entry> = [] {
  using T = objects::IdPool::Entry;
  return record("Entry", field(1, "user_data", &T::user_data), field(2, "born", &T::born),
      field(3, "generation", &T::generation, {.is_part_of_id = true}), field(4, "alive", &T::alive))
      .besides(&T::ever_targeted, &T::is_guest);
}();
template <> inline constexpr auto table<objects::IdPool::Guest> = record("Guest",
    field(1, "id", &objects::IdPool::Guest::id, as::plain.since(2)),
    field(2, "luck", &objects::IdPool::Guest::luck, as::plain.since(2)));
template <> inline constexpr auto table<objects::IdPool::Stored> = record("IdPool",
    field(1, "added", &objects::IdPool::Stored::added), field(2, "entries", &objects::IdPool::Stored::entries),
    field(3, "free", &objects::IdPool::Stored::free),
    field(4, "guests", &objects::IdPool::Stored::guests, as::plain.since(2)));
template <> inline constexpr auto table<objects::Profile> = [] {
  using T = objects::Profile;
  return record("Profile", field(1, "tags", &T::tags, as::tag), field(2, "capacity", &T::capacity),
      field(3, "opens_doors", &T::opens_doors), field(4, "name", &T::name, as::name.since(2)),
      field(5, "reach", &T::reach, as::metres.since(2)), field(6, "faction", &T::faction, as::name.since(2)),
      field(7, "muted", &T::muted, as::plain.since(2)));
}();
template <> inline constexpr auto table<objects::Retry> = record("Retry",
    field(1, "range", &objects::Retry::range, as::metres.since(2)),
    field(2, "leash", &objects::Retry::leash, as::metres.since(2)),
    field(3, "way", &objects::Retry::way, as::enumerator(objects::Retry::Way::Straight).since(2)),
    field(4, "at", &objects::Retry::at, as::plain.since(2)));
template <> inline constexpr auto table<objects::Contact> = [] {
  using T = objects::Contact;
  return record("Contact", field(1, "agent", &T::agent), field(2, "position", &T::position),
      field(3, "in_view_at", &T::in_view_at), field(4, "exposure", &T::exposure), field(5, "in_view", &T::in_view),
      field(6, "in_sight", &T::in_sight), field(7, "remembered", &T::remembered),
      field(8, "answered", &T::answered, as::plain.since(2)), field(9, "retry", &T::retry, as::plain.since(2)),
      field(10, "retry_if_attacked", &T::retry_if_attacked, as::plain.since(2)),
      field(11, "is_suspected", &T::is_suspected, as::plain.since(2)));
}();
template <> inline constexpr auto table<objects::Watcher> = record("Watcher",
    field(1, "senses", &objects::Watcher::senses), field(2, "least_cosine", &objects::Watcher::least_cosine),
    field(3, "focus", &objects::Watcher::focus), field(4, "contacts", &objects::Watcher::contacts));
template <> inline constexpr auto table<objects::Gaze> = record("Gaze",
    field(1, "target", &objects::Gaze::target, as::plain.since(2)),
    field(2, "until", &objects::Gaze::until, as::plain.since(2)),
    field(3, "facing", &objects::Gaze::facing, as::unit_vector.since(2)),
    field(4, "before", &objects::Gaze::before, as::unit_vector.since(2)));
template <> inline constexpr auto table<objects::FormationMember> = record("FormationMember",
    field(1, "centre", &objects::FormationMember::centre, as::plain.since(2)),
    field(2, "rank", &objects::FormationMember::rank, as::between(0, limits::agents).since(2)),
    field(3, "awaited_until", &objects::FormationMember::awaited_until, as::plain.since(2)));
template <> inline constexpr auto table<objects::PackMember> = [] {
  using T = objects::PackMember;
  return record("PackMember", field(1, "centre", &T::centre, as::plain.since(2)),
      field(2, "ring", &T::ring, as::enumerator(T::Ring::Waiting).since(2)),
      field(3, "waits_since", &T::waits_since, as::plain.since(2)),
      field(4, "turn_ends", &T::turn_ends, as::plain.since(2)));
}();
template <> inline constexpr auto table<objects::DoorData> = [] {
  using T = objects::DoorData;
  return record("DoorData", field(1, "definition", &T::definition), field(2, "line", &T::line, as::in_world),
      field(3, "height", &T::height, as::in_world), field(4, "resting_state", &T::resting_state),
      field(5, "changed_at", &T::changed_at), field(6, "due", &T::due), field(7, "operated_by", &T::operated_by));
}();
template <> inline constexpr auto table<objects::ZoneData> = record("ZoneData",
    field(1, "definition", &objects::ZoneData::definition), field(2, "bottom", &objects::ZoneData::bottom),
    field(3, "top", &objects::ZoneData::top));
template <> inline constexpr auto table<objects::ItemData> = record("ItemData",
    field(1, "definition", &objects::ItemData::definition),
    field(2, "position", &objects::ItemData::position, as::in_world),
    field(3, "height", &objects::ItemData::height, as::in_world));
template <> inline constexpr auto table<objects::LinkData> = record("LinkData",
    field(1, "definition", &objects::LinkData::definition));
template <> inline constexpr auto table<objects::ObstacleData> = record("ObstacleData",
    field(1, "definition", &objects::ObstacleData::definition));
template <> inline constexpr auto table<objects::FactData> = record("FactData",
    field(1, "fact", &objects::FactData::fact, as::plain.since(2)),
    field(2, "since", &objects::FactData::since, as::counter.since(2)),
    field(3, "map", &objects::FactData::map, as::name.since(2)));
template <> inline constexpr auto table<objects::ClockData> = [] {
  using T = objects::ClockData;
  return record("ClockData", field(1, "seconds", &T::seconds, as::amount.since(2)),
      field(2, "since", &T::since, as::counter.since(2)),
      field(3, "day_seconds", &T::day_seconds, as::between(1, limits::seconds).since(2)),
      field(4, "paused", &T::paused, as::plain.since(2)));
}();
template <> inline constexpr auto table<objects::Society> = record("Society",
    field(1, "facts", &objects::Society::facts, as::plain.up_to(limits::facts).since(2)),
    field(2, "clock", &objects::Society::clock, as::plain.since(2)),
    field(3, "relations", &objects::Society::relations, as::plain.since(2)));
template <> inline constexpr auto table<objects::SpotData> = [] {
  using T = objects::SpotData;
  return record("SpotData", field(1, "definition", &T::definition, as::plain.since(2)),
      field(2, "location", &T::location, as::in_world.since(2)), field(3, "line", &T::line, as::in_world.since(2)))
      .besides(&T::holder, &T::queue);
}();
template <> inline constexpr auto table<objects::PlayerTrace> = record("PlayerTrace",
    field(1, "seen_at", &objects::PlayerTrace::seen_at, as::in_world.since(2)),
    field(2, "came_to", &objects::PlayerTrace::came_to, as::in_world.since(2)),
    field(3, "grace", &objects::PlayerTrace::grace, as::amount.since(2)));
template <> inline constexpr auto table<objects::Claim> = [] {
  using T = objects::Claim;
  return record("Claim", field(1, "wanted", &T::wanted, as::target(aim::spot).since(2)),
      field(2, "spot", &T::spot, as::plain.since(2)),
      field(3, "stage", &T::stage, as::enumerator(T::Stage::Seated).since(2)),
      field(4, "serial", &T::serial, as::counter.since(2)), field(5, "ticket", &T::ticket, as::counter.since(2)),
      field(6, "entry", &T::entry, as::in_world.since(2)),
      field(7, "is_set_aside", &T::is_set_aside, as::plain.since(2)));
}();
template <> inline constexpr auto table<objects::Perch> = record("Perch",
    field(1, "on", &objects::Perch::on, as::in_world.since(2)),
    field(2, "since", &objects::Perch::since, as::counter.since(2)),
    field(3, "is_leaving", &objects::Perch::is_leaving, as::plain.since(2)));

template <> inline constexpr auto table<behaviour::Cause> = [] {
  using T = behaviour::Cause;
  return record("Cause", field(1, "trigger", &T::trigger, as::plain.since(2)),
      field(2, "subject", &T::subject, as::plain.since(2)), field(3, "only", &T::only, as::plain.since(2)),
      field(4, "is_watched", &T::is_watched, as::plain.since(2)),
      field(5, "when", &T::when, as::condition.since(2)), field(6, "name", &T::name, as::name.since(2)),
      field(7, "map", &T::map, as::name.since(2)));
}();
template <> inline constexpr auto table<behaviour::Post> = [] {
  using T = behaviour::Post;
  return record("Post", field(1, "spot", &T::spot, as::in_world.since(2)),
      field(2, "facing", &T::facing, as::unit_vector.since(2)), field(3, "stood", &T::stood, as::plain.since(2)),
      field(4, "holds_leash", &T::holds_leash, as::plain.since(2)));
}();
template <> inline constexpr auto table<behaviour::WayBack> = record("WayBack",
    field(1, "post", &behaviour::WayBack::post, as::plain.since(2)),
    field(2, "from", &behaviour::WayBack::from, as::in_world.since(2)),
    field(3, "owes_walk", &behaviour::WayBack::owes_walk, as::plain.since(2)));
template <> inline constexpr auto table<behaviour::Patience> = record("Patience",
    field(1, "spent", &behaviour::Patience::spent, as::amount.since(2)),
    field(2, "least_gap", &behaviour::Patience::least_gap, as::amount.since(2)));
template <> inline constexpr auto table<behaviour::Suspended> = [] {
  using T = behaviour::Suspended;
  return record("Suspended", field(1, "task", &T::task), field(2, "parents", &T::parents),
      field(3, "steps_to_tick", &T::steps_to_tick), field(4, "reaction_priority", &T::reaction_priority),
      field(5, "cause", &T::cause, as::plain.since(2)), field(6, "post", &T::post, as::plain.since(2)),
      field(7, "has_said_no_way", &T::has_said_no_way, as::plain.since(2)),
      field(8, "since", &T::since, as::counter.since(2)));
}();
template <> inline constexpr auto table<behaviour::Agenda> = [] {
  using T = behaviour::Agenda;
  return record("Agenda", field(1, "parents", &T::parents),
      field(2, "suspended", &T::suspended, as::plain.up_to(limits::interruptions)),
      field(3, "reaction_priority", &T::reaction_priority), field(4, "cause", &T::cause, as::plain.since(2)),
      field(5, "patience", &T::patience, as::plain.since(2)), field(6, "way_back", &T::way_back, as::plain.since(2)),
      field(7, "next_attack", &T::next_attack, as::plain.since(2)),
      field(8, "ignores_failures_until", &T::ignores_failures_until, as::plain.since(2)),
      field(9, "ignores_arrivals_until", &T::ignores_arrivals_until, as::plain.since(2)),
      field(10, "cooldowns", &T::cooldowns, as::plain.since(2)),
      field(11, "spent_reactions", &T::spent_reactions, as::plain.since(2)),
      field(12, "jumps", &T::jumps, as::plain.since(2)),
      field(13, "reactions_map", &T::reactions_map, as::name.since(2)));
}();
template <> inline constexpr auto table<behaviour::Mind> = record("Mind",
    field(1, "random", &behaviour::Mind::random), field(2, "task", &behaviour::Mind::task),
    field(3, "agenda", &behaviour::Mind::agenda));
// clang-format on

}  // namespace npc::schema
