// The tables of the working state. Change them freely, and raise `simulation_version`. A member that holds an id in the
// mesh is left to crowd/planning/mesh_names.hpp.
#pragma once

#include "snapshot/meaning_tables.hpp"

namespace npc::schema {

namespace as {
inline constexpr Spec width = between(0, 4.0 * limits::radius);
inline constexpr Spec tile_index = between(-(1 << 25), 1 << 25);
inline constexpr Spec tile_direction = between(0, nav::no_direction);
}  // namespace as

// clang-format off
template <> inline constexpr auto table<nav::Place> = record("Place",
    field(1, "position", &nav::Place::position)).besides(&nav::Place::triangle);
template <> inline constexpr auto table<nav::Disc> = record("Disc",
    field(1, "place", &nav::Disc::place), field(2, "radius", &nav::Disc::radius, as::width));
template <> inline constexpr auto table<nav::ClosedLine> = record("ClosedLine",
    field(1, "line", &nav::ClosedLine::line), field(2, "height", &nav::ClosedLine::height));
template <> inline constexpr auto table<nav::SearchRequest> = [] {
  using T = nav::SearchRequest;
  return record("SearchRequest", field(1, "from", &T::from), field(2, "to", &T::to),
      field(3, "width", &T::width, as::width), field(4, "is_weighted", &T::is_weighted),
      field(5, "detour_share", &T::detour_share, as::between(0, 1)))
      .besides(&T::longest, &T::reuses_paths, &T::is_nearly_straight);
}();
template <> inline constexpr auto table<crowd::ExitTrial> = [] {
  using T = crowd::ExitTrial;
  return record("ExitTrial", field(1, "teleport", &T::teleport), field(2, "must_gain", &T::must_gain),
      field(3, "has_room", &T::has_room), field(4, "leads_on", &T::leads_on));
}();
template <> inline constexpr auto table<crowd::Way> = record("Way", field(1, "end", &crowd::Way::end),
    field(2, "before_end", &crowd::Way::before_end), field(3, "cost", &crowd::Way::cost, as::amount));
template <> inline constexpr auto table<crowd::WayQuestion> = [] {
  using T = crowd::WayQuestion;
  return record("WayQuestion", field(1, "from", &T::from), field(2, "to", &T::to),
      field(3, "radius", &T::radius, as::between(crowd::least_wall_radius, limits::radius)),
      field(4, "most", &T::most, as::between(-base::infinity, base::infinity)),
      field(5, "terrain_costs", &T::terrain_costs, as::between(0.005, base::infinity)),
      field(6, "link_tags", &T::link_tags), field(7, "barred", &T::barred), field(8, "posts", &T::posts),
      field(9, "height_class", &T::height_class));
}();
template <> inline constexpr auto table<crowd::LongWays::Entry> = [] {
  using T = crowd::LongWays::Entry;
  return record("Entry", field(1, "question", &T::question), field(2, "has_answer", &T::has_answer),
      field(3, "ticket", &T::ticket), field(4, "asked_at", &T::asked_at, as::counter), field(5, "way", &T::way));
}();
template <> inline constexpr auto table<crowd::LocalBoundary> = [] {
  using T = crowd::LocalBoundary;
  return record("LocalBoundary", field(1, "anchor", &T::anchor), field(2, "known_radius", &T::known_radius, as::amount),
      field(3, "free_radius", &T::free_radius, as::amount), field(4, "facet", &T::facet))
      .besides(&T::triangle, &T::walls);
}();
template <> inline constexpr auto table<crowd::RouteBend> = [] {
  using T = crowd::RouteBend;
  return record("RouteBend", field(1, "centre", &T::centre), field(2, "out", &T::out, as::unit_vector),
      field(3, "offset", &T::offset, as::between(-as::width.range.high, as::width.range.high)),
      field(4, "beyond", &T::beyond, as::amount), field(5, "signed_room", &T::signed_room));
}();
template <> inline constexpr auto table<crowd::Gate> = [] {
  using T = crowd::Gate;
  return record("Gate", field(1, "beyond", &T::beyond), field(2, "position", &T::position),
      field(3, "reversed", &T::reversed), field(4, "role", &T::role, as::enumerator(T::Role::DeadEnd)))
      .besides(&T::bottleneck);
}();
template <> inline constexpr auto table<crowd::Route> = [] {
  using T = crowd::Route;
  return record("Route", field(1, "bends", &T::bends), field(2, "gates", &T::gates), field(3, "end", &T::end),
      field(4, "end_height", &T::end_height, as::in_world), field(5, "ready", &T::ready),
      field(6, "reaches_goal", &T::reaches_goal), field(7, "to_link", &T::to_link),
      field(8, "ending", &T::ending, as::enumerator(crowd::Ending::ByTeleport)),
      field(9, "has_head_start", &T::has_head_start));
}();
template <> inline constexpr auto table<crowd::AwaitedBlocker> = record("AwaitedBlocker",
    field(1, "slot", &crowd::AwaitedBlocker::slot), field(2, "position", &crowd::AwaitedBlocker::position));
template <> inline constexpr auto table<crowd::SearchBudget> = [] {
  using T = crowd::SearchBudget;
  return record("SearchBudget", field(1, "debt", &T::debt, as::counter),
      field(2, "side_work", &T::side_work, as::counter), field(3, "first_refused", &T::first_refused),
      field(4, "first_refused_now", &T::first_refused_now));
}();

template <> inline constexpr auto table<crowd::Guides::Account> = [] {
  using T = crowd::Guides::Account;
  return record("Account", field(1, "costs", &T::costs, as::between(0.005, base::infinity)), field(2, "links", &T::links),
      field(3, "paid", &T::paid, as::counter), field(4, "owed", &T::owed, as::counter),
      field(5, "used_at", &T::used_at, as::counter));
}();

template <> inline constexpr auto table<objects::BuiltGround> = record("BuiltGround",
    field(1, "obstacles", &objects::BuiltGround::obstacles), field(2, "tiles", &objects::BuiltGround::tiles));

template <> inline constexpr auto table<crowd::Shunned> = [] {
  using T = crowd::Shunned;
  return record("Shunned", field(1, "from", &T::from), field(2, "to", &T::to),
      field(3, "height", &T::height, as::in_world), field(4, "worth", &T::worth, as::amount));
}();
template <> inline constexpr auto table<crowd::YieldState> = [] {
  using T = crowd::YieldState;
  return record("YieldState", field(1, "post", &T::post), field(2, "post_height", &T::post_height, as::in_world),
      field(3, "post_facing", &T::post_facing, as::unit_vector), field(4, "spacing", &T::spacing, as::unit_vector),
      field(5, "escape", &T::escape), field(6, "cornered", &T::cornered), field(7, "promotion", &T::promotion),
      field(8, "ticket", &T::ticket),
      field(10, "next_detour", &T::next_detour), field(11, "returns", &T::returns),
      field(13, "circling", &T::circling, as::unit_vector),
      field(15, "packed", &T::packed), field(16, "behind_waiter", &T::behind_waiter),
      field(17, "has_post", &T::has_post), field(18, "is_parting", &T::is_parting, as::plain.since(2)),
      field(19, "held_at", &T::held_at, as::plain.since(2)),
      field(20, "held_seconds", &T::held_seconds, as::plain.since(2)),
      field(21, "shunned", &T::shunned, as::plain.since(2)),
      field(30, "knot_role", &T::knot_role, as::enumerator(crowd::KnotRole::Stuck).since(2)))
      .besides(&T::passage);
}();
template <> inline constexpr auto table<crowd::AvoidanceState> = [] {
  using T = crowd::AvoidanceState;
  return record("AvoidanceState", field(1, "yielding", &T::yielding), field(2, "dodge", &T::dodge, as::velocity),
      field(3, "inherited_rank", &T::inherited_rank), field(4, "deficit", &T::deficit),
      field(5, "recent_deficit", &T::recent_deficit),
      field(6, "no_progress_seconds", &T::no_progress_seconds, as::amount),
      field(7, "stalled_seconds", &T::stalled_seconds, as::amount), field(8, "squeezed_seconds", &T::squeezed_seconds),
      field(9, "frozen_seconds", &T::frozen_seconds), field(10, "calm_seconds", &T::calm_seconds),
      field(11, "passage_turn", &T::passage_turn, as::enumerator(crowd::RightOfWay::Player)),
      field(12, "walled_in", &T::walled_in), field(13, "dodging", &T::dodging), field(14, "strayed", &T::strayed),
      field(15, "turns_gently", &T::turns_gently, as::plain.since(2)),
      field(16, "turned_left", &T::turned_left, as::plain.since(2)),
      field(17, "turned_at", &T::turned_at, as::plain.since(2)),
      field(18, "lost_seconds", &T::lost_seconds, as::amount.since(2)));
}();
template <> inline constexpr auto table<crowd::NeighbourView> = [] {
  using T = crowd::NeighbourView;
  return record("NeighbourView", field(1, "velocity", &T::velocity, as::ordinary),
      field(2, "intent", &T::intent, as::ordinary), field(3, "heading", &T::heading, as::unit_vector),
      field(4, "remaining", &T::remaining, as::between(0, base::infinity)),
      field(5, "queue_distance", &T::queue_distance), field(6, "queue", &T::queue), field(7, "rank", &T::rank),
      field(8, "leader", &T::leader),
      field(9, "right_of_way", &T::right_of_way, as::enumerator(crowd::RightOfWay::Player)),
      field(10, "priority", &T::priority), field(11, "unyielding", &T::unyielding), field(12, "outcome", &T::outcome))
      .besides(&T::position, &T::radius);
}();
template <> inline constexpr auto table<crowd::KnotWatch> = [] {
  using T = crowd::KnotWatch;
  return record("KnotWatch", field(1, "goal", &T::goal), field(2, "place", &T::place),
      field(3, "least_remaining", &T::least_remaining), field(4, "seconds", &T::seconds), field(5, "since", &T::since),
      field(6, "next_look", &T::next_look), field(7, "next_search", &T::next_search), field(8, "scene", &T::scene),
      field(9, "gains", &T::gains), field(10, "level", &T::level, as::between(0, crowd::roadmap_levels - 1)),
      field(11, "dropped_plans", &T::dropped_plans), field(12, "failures", &T::failures));
}();
template <> inline constexpr auto table<crowd::PlanPoint> = [] {
  using T = crowd::PlanPoint;
  return record("PlanPoint", field(1, "position", &T::position, as::in_world),
      field(2, "height", &T::height, as::in_world), field(3, "leg", &T::leg), field(4, "is_goal", &T::is_goal));
}();
template <> inline constexpr auto table<crowd::KnotMember> = [] {
  using T = crowd::KnotMember;
  return record("KnotMember", field(1, "knot", &T::knot), field(2, "since", &T::since), field(3, "points", &T::points),
      field(4, "next", &T::next), field(5, "cleared", &T::cleared), field(6, "awaited", &T::awaited),
      field(7, "goal", &T::goal), field(8, "stalled_seconds", &T::stalled_seconds, as::amount),
      field(9, "had_trip", &T::had_trip), field(10, "is_seed", &T::is_seed), field(11, "is_served", &T::is_served),
      field(12, "walks_on", &T::walks_on), field(13, "may_go_early", &T::may_go_early));
}();
template <> inline constexpr auto table<nav::Tile> = record("Tile",
    field(1, "x", &nav::Tile::x, as::tile_index), field(2, "y", &nav::Tile::y, as::tile_index));
template <> inline constexpr auto table<crowd::TileSteering> = [] {
  using T = crowd::TileSteering;
  return record("TileSteering", field(1, "held", &T::held, as::tile_direction),
      field(2, "first", &T::first, as::tile_direction), field(3, "pressed", &T::pressed, as::tile_direction),
      field(4, "has_bumped", &T::has_bumped), field(5, "pressed_pace", &T::pressed_pace, as::pace),
      field(6, "turn_seconds", &T::turn_seconds, as::seconds), field(7, "turns_until", &T::turns_until));
}();
template <> inline constexpr auto table<crowd::TileWalker> = [] {
  using T = crowd::TileWalker;
  return record("TileWalker", field(1, "tile", &T::tile), field(2, "velocity", &T::velocity, as::velocity),
      field(3, "steps", &T::steps, as::between(1, UINT32_MAX - 1)), field(4, "direction", &T::direction, as::tile_direction),
      field(5, "free_steps", &T::free_steps), field(6, "shoves", &T::shoves), field(7, "steps_left", &T::steps_left),
      field(8, "carry", &T::carry, as::unit_vector), field(9, "turn_wait", &T::turn_wait, as::amount),
      field(10, "next_try", &T::next_try), field(11, "made_way_for", &T::made_way_for),
      field(12, "made_way_at", &T::made_way_at, as::counter), field(13, "escape", &T::escape),
      field(14, "steering", &T::steering));
}();
template <> inline constexpr auto table<nav::TileShape> = record("TileShape",
    field(1, "tile_size", &nav::TileShape::tile_size), field(2, "footprint", &nav::TileShape::footprint),
    field(3, "radius", &nav::TileShape::radius));
template <> inline constexpr auto table<nav::Reach> = record("Reach",
    field(1, "distance", &nav::Reach::distance, as::amount), field(2, "depth", &nav::Reach::depth, as::amount));
template <> inline constexpr auto table<crowd::TileJump> = record("TileJump",
    field(1, "from", &crowd::TileJump::from), field(2, "to", &crowd::TileJump::to),
    field(3, "cost", &crowd::TileJump::cost, as::metres), field(4, "name", &crowd::TileJump::name));
template <> inline constexpr auto table<crowd::TileSquare> = record("TileSquare",
    field(1, "tile", &crowd::TileSquare::tile),
    field(2, "side", &crowd::TileSquare::side, as::between(1, limits::footprint)));
template <> inline constexpr auto table<crowd::TileSearch::Point> = record("TilePoint",
    field(1, "tile", &crowd::TileSearch::Point::tile), field(2, "link", &crowd::TileSearch::Point::link),
    field(3, "teleport", &crowd::TileSearch::Point::teleport));
template <> inline constexpr auto table<crowd::TileRequest> = [] {
  using T = crowd::TileRequest;
  return record("TileRequest", field(1, "shape", &T::shape), field(2, "directions", &T::directions),
      field(3, "from", &T::from), field(4, "heading", &T::heading, as::between(0, nav::no_direction - 1)),
      field(5, "to", &T::to), field(6, "goal", &T::goal), field(7, "reach", &T::reach),
      field(8, "costs", &T::costs, as::between(0.005, base::infinity)), field(9, "links", &T::links),
      field(10, "teleports", &T::teleports), field(11, "doors", &T::doors), field(12, "bodies", &T::bodies));
}();
template <> inline constexpr auto table<crowd::Files::Membership> = record("Membership",
    field(1, "leader", &crowd::Files::Membership::leader), field(2, "ticket", &crowd::Files::Membership::ticket));
template <> inline constexpr auto table<crowd::LinkApproach> = [] {
  using T = crowd::LinkApproach;
  return record("LinkApproach", field(1, "way", &T::way), field(2, "landing", &T::landing, as::in_world),
      field(3, "onward", &T::onward), field(4, "ticket", &T::ticket), field(5, "waits", &T::waits));
}();
template <> inline constexpr auto table<crowd::HostMove> = record("HostMove",
    field(1, "slot", &crowd::HostMove::slot), field(2, "by", &crowd::HostMove::by));
template <> inline constexpr auto table<crowd::HostPace> = [] {
  using T = crowd::HostPace;
  return record("HostPace", field(1, "direction", &T::direction, as::unit_vector),
      field(2, "speed", &T::speed, as::amount), field(3, "surplus", &T::surplus, as::ordinary),
      field(4, "age", &T::age, as::amount), field(5, "interval", &T::interval, as::amount),
      field(6, "pause", &T::pause, as::amount), field(7, "last_pause", &T::last_pause, as::amount));
}();
template <> inline constexpr auto table<crowd::Pose> = [] {
  using T = crowd::Pose;
  return record("Pose", field(1, "facing", &T::facing, as::unit_vector), field(2, "hold", &T::hold),
      field(3, "gait", &T::gait), field(4, "has_sped_up", &T::has_sped_up));
}();
template <> inline constexpr auto table<crowd::Barrier> = record("Barrier",
    field(1, "line", &crowd::Barrier::line), field(2, "free_ends", &crowd::Barrier::free_ends),
    field(3, "height", &crowd::Barrier::height)).besides(&crowd::Barrier::present, &crowd::Barrier::shut);
template <> inline constexpr auto table<crowd::Passages::Traffic> = [] {
  using T = crowd::Passages::Traffic;
  return record("Traffic", field(1, "claims", &T::claims), field(2, "assigned_at", &T::assigned_at),
      field(3, "flowing_since", &T::flowing_since), field(4, "moved_at", &T::moved_at),
      field(5, "reversed", &T::reversed)).besides(&T::bottleneck, &T::lanes, &T::claims_before);
}();
template <> inline constexpr auto table<world::SeenMotion::Entry> = [] {
  using T = world::SeenMotion::Entry;
  return record("SeenMotion", field(1, "moved", &T::moved, as::ordinary),
      field(2, "velocity", &T::velocity, as::ordinary), field(3, "listed", &T::listed),
      field(4, "risen", &T::risen, as::ordinary), field(5, "rise_speed", &T::rise_speed, as::ordinary));
}();
// clang-format on

}  // namespace npc::schema
