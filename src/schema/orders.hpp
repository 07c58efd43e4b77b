// The table of each order.
#pragma once

#include "schema/values.hpp"

#include <algorithm>

namespace npc::schema {

// clang-format off
template <> inline constexpr auto table<Idle> = alternative(Behaviour::Idle, "Idle");
template <> inline constexpr auto table<Wander> = alternative(Behaviour::Wander, "Wander",
    field(1, "radius", &Wander::radius, as::metres),
    field(2, "style", &Wander::style),
    field(3, "home", &Wander::home, {.aims = aim::point | aim::name}),
    field(4, "area", &Wander::area, as::plain.up_to(limits::waypoints).main()),
    field(5, "shortest_pause", &Wander::shortest_pause, as::seconds),
    field(6, "longest_pause", &Wander::longest_pause, as::seconds.upper_bound()),
    field(7, "longest_leg", &Wander::longest_leg, as::seconds),
    field(8, "run", &Wander::run));
template <> inline constexpr auto table<Patrol> = alternative(Behaviour::Patrol, "Patrol",
    field(1, "waypoints", &Patrol::waypoints, as::plain.up_to(limits::waypoints).required().main()),
    field(2, "mode", &Patrol::mode),
    field(3, "wait", &Patrol::wait, as::seconds),
    field(4, "stop_within", &Patrol::stop_within, as::metres),
    field(5, "face_next_leg", &Patrol::face_next_leg),
    field(6, "run", &Patrol::run));
template <> inline constexpr auto table<Follow> = alternative(Behaviour::Follow, "Follow",
    field(1, "target", &Follow::target, as::target(aim::agent)),
    field(2, "distance", &Follow::distance, as::metres.or_word("default")),
    field(3, "run", &Follow::run),
    field(4, "match_pace", &Follow::match_pace),
    field(5, "trail", &Follow::trail, as::plain.since(2)),
    field(6, "teleport_beyond", &Follow::teleport_beyond, as::metres.or_word("never").since(2)));
template <> inline constexpr auto table<PlayerControlled> = alternative(Behaviour::PlayerControlled, "PlayerControlled",
    field(1, "turn_seconds", &PlayerControlled::turn_seconds, as::seconds.since(2)));
template <> inline constexpr auto table<GoTo> = alternative(Behaviour::GoTo, "GoTo",
    field(1, "target", &GoTo::target, as::target(aim::anything)),
    field(2, "stop_within", &GoTo::stop_within, as::metres),
    field(3, "run", &GoTo::run));
template <> inline constexpr auto table<Wait> = alternative(Behaviour::Wait, "Wait",
    field(1, "seconds", &Wait::seconds, as::duration.main()));
template <> inline constexpr auto table<Face> = alternative(Behaviour::Face, "Face",
    field(1, "target", &Face::target, as::plain.alternative().or_subject().main()),
    field(2, "direction", &Face::direction, as::direction.alternative()));
template <> inline constexpr auto table<Move> = alternative(Behaviour::Move, "Move",
    field(1, "direction", &Move::direction, as::direction),
    field(2, "distance", &Move::distance, as::metres),
    field(3, "run", &Move::run),
    field(4, "if_blocked", &Move::if_blocked, as::plain.since(2)));
template <> inline constexpr auto table<Say> = alternative(Behaviour::Say, "Say",
    field(1, "text", &Say::text, as::plain.main()),
    field(2, "seconds", &Say::seconds, as::duration));
template <> inline constexpr auto table<Emit> = alternative(Behaviour::Emit, "Emit",
    field(1, "name", &Emit::name, Spec{.role = Role::EventName}.required().main()),
    field(2, "range", &Emit::range, as::metres.or_word("everywhere").since(2)));
template <> inline constexpr auto table<Take> = alternative(Behaviour::Take, "Take",
    field(1, "target", &Take::target, as::target(aim::item)),
    field(2, "run", &Take::run));
template <> inline constexpr auto table<Drop> = alternative(Behaviour::Drop, "Drop",
    field(1, "kind", &Drop::kind, as::item_kind.required().main()),
    field(2, "count", &Drop::count, as::item_count),
    field(3, "target", &Drop::target),
    field(4, "run", &Drop::run));
template <> inline constexpr auto table<Give> = alternative(Behaviour::Give, "Give",
    field(1, "target", &Give::target, as::target(aim::agent)),
    field(2, "kind", &Give::kind, as::item_kind.required()),
    field(3, "count", &Give::count, as::item_count),
    field(4, "run", &Give::run));
template <> inline constexpr auto table<Use> = alternative(Behaviour::Use, "Use",
    field(1, "kind", &Use::kind, as::item_kind.alternative().main()),
    field(2, "target", &Use::target, as::plain.alternative()),
    field(3, "consumes", &Use::consumes),
    field(4, "run", &Use::run));
template <> inline constexpr auto table<Trade> = alternative(Behaviour::Trade, "Trade",
    field(1, "target", &Trade::target, as::target(aim::agent)),
    field(2, "gives", &Trade::gives, as::plain.up_to(limits::list)),
    field(3, "gets", &Trade::gets, as::plain.up_to(limits::list)),
    field(4, "run", &Trade::run));
template <> inline constexpr auto table<OperateDoor> = alternative(Behaviour::OperateDoor, "OperateDoor",
    field(1, "target", &OperateDoor::target, as::target(aim::door)),
    field(2, "state", &OperateDoor::state),
    field(3, "run", &OperateDoor::run));
template <> inline constexpr auto table<Talk> = alternative(Behaviour::Talk, "Talk",
    field(1, "target", &Talk::target, as::target(aim::agent)),
    field(2, "seconds", &Talk::seconds, as::seconds.or_word("until_ended")),
    field(3, "distance", &Talk::distance, as::metres),
    field(4, "run", &Talk::run));
template <> inline constexpr auto table<Chase> = alternative(Behaviour::Chase, "Chase",
    field(1, "target", &Chase::target, as::target(aim::agent).or_group()),
    field(2, "attack_range", &Chase::attack_range, as::metres),
    field(3, "cooldown", &Chase::cooldown, as::seconds),
    field(4, "shoots", &Chase::shoots),
    field(5, "search_seconds", &Chase::search_seconds, as::seconds),
    field(6, "leash", &Chase::leash, as::metres.or_word("none")),
    field(7, "run", &Chase::run),
    field(8, "most_attackers", &Chase::most_attackers, as::between(1, limits::agents).or_word("any").since(2)));
template <> inline constexpr auto table<Flee> = alternative(Behaviour::Flee, "Flee",
    field(1, "target", &Flee::target, as::target(aim::anything).or_group()),
    field(2, "distance", &Flee::distance, as::metres),
    field(3, "run", &Flee::run));
template <> inline constexpr auto table<Custom> = alternative(Behaviour::Custom, "Custom",
    field(1, "name", &Custom::name, as::name.required().main()),
    field(2, "target", &Custom::target, as::plain.or_subject()),
    field(3, "parameters", &Custom::parameters, as::finite));
template <> inline constexpr auto table<Routine> = alternative(Behaviour::Routine, "Routine",
    field(1, "steps", &Routine::steps, as::plain.up_to(limits::routine_steps).required()),
    field(2, "loop", &Routine::loop),
    field(3, "on_failure", &Routine::on_failure),
    field(4, "muted", &Routine::muted, as::plain.since(2)));
template <> inline constexpr auto table<Act> = alternative(Behaviour::Act, "Act",
    field(1, "name", &Act::name, as::name.required().main().since(2)),
    field(2, "target", &Act::target, as::plain.or_subject().since(2)),
    field(3, "text", &Act::text, as::plain.since(2)),
    field(4, "seconds", &Act::seconds, as::duration.or_word("until_finished").since(2)));
template <> inline constexpr auto table<Set> = alternative(Behaviour::Set, "Set",
    field(1, "name", &Set::name, Spec{.role = Role::Fact}.required().main().since(2)),
    field(2, "value", &Set::value, as::plain.alternative().since(2)),
    field(3, "formula", &Set::formula, as::condition.alternative().since(2)),
    field(4, "target", &Set::target, as::plain.alternative().or_subject().since(2)));
template <> inline constexpr auto table<Occupy> = alternative(Behaviour::Occupy, "Occupy",
    field(1, "target", &Occupy::target, as::target(aim::spot).with(&Spec::keeps_name, true).since(2)),
    field(2, "seconds", &Occupy::seconds, as::seconds.or_word("until_ended").since(2)),
    field(3, "waits", &Occupy::waits, as::plain.since(2)),
    field(4, "run", &Occupy::run, as::plain.since(2)));
template <> inline constexpr auto table<Potter> = alternative(Behaviour::Potter, "Potter",
    field(1, "radius", &Potter::radius, as::metres.since(2)),
    field(2, "home", &Potter::home, Spec{.aims = aim::point | aim::name}.since(2)),
    field(3, "area", &Potter::area, as::plain.up_to(limits::waypoints).main().since(2)),
    field(4, "spots", &Potter::spots, Spec{.role = Role::SpotName}.since(2)),
    field(5, "shortest_stay", &Potter::shortest_stay, as::between(0.1, limits::seconds, "seconds").since(2)),
    field(6, "longest_stay", &Potter::longest_stay, as::seconds.upper_bound().since(2)),
    field(7, "chats", &Potter::chats, as::plain.since(2)));
template <> inline constexpr auto table<Meet> = alternative(Behaviour::Meet, "Meet",
    field(1, "name", &Meet::name, as::name.required().main().since(2)),
    field(2, "actors", &Meet::actors, as::between(1, limits::agents).since(2)));
template <> inline constexpr auto table<LookAt> = alternative(Behaviour::LookAt, "LookAt",
    field(1, "target", &LookAt::target, as::plain.or_subject().or_group().main().since(2)),
    field(2, "seconds", &LookAt::seconds, as::seconds.or_word("until_ended").since(2)));
inline constexpr Spec criterion = as::plain.alternative().or_group().with(&Spec::keeps_name, true).since(2);
template <> inline constexpr auto table<Reposition> = alternative(Behaviour::Reposition, "Reposition",
    field(1, "hidden_from", &Reposition::hidden_from, criterion.or_subject().main()),
    field(2, "in_sight_of", &Reposition::in_sight_of, criterion),
    field(3, "behind", &Reposition::behind, criterion.with(&Spec::aims, aim::agent | aim::name)),
    field(4, "close_to", &Reposition::close_to, criterion),
    field(5, "away_from", &Reposition::away_from, criterion),
    field(6, "distance", &Reposition::distance, as::metres.since(2)),
    field(7, "within", &Reposition::within, as::between(0, limits::place_search, "metres").since(2)),
    field(8, "spacing", &Reposition::spacing, as::between(0, limits::place_search, "metres").since(2)),
    field(9, "run", &Reposition::run, as::plain.since(2)));
template <> inline constexpr auto table<FormUp> = alternative(Behaviour::FormUp, "FormUp",
    field(1, "target", &FormUp::target, as::target(aim::agent).since(2)),
    field(2, "formation", &FormUp::formation, as::plain.since(2)),
    field(3, "spacing", &FormUp::spacing, as::between(0, limits::place_search, "metres").since(2)),
    field(4, "wait_seconds", &FormUp::wait_seconds, as::seconds.since(2)));
template <> inline constexpr auto table<Option> = record("Option",
    field(1, "order", &Option::order, as::plain.required().since(2)),
    field(2, "when", &Option::when, as::condition.since(2)),
    field(3, "score", &Option::score, as::condition.since(2)),
    field(4, "weight", &Option::weight, as::between(0, 1e9).since(2)),
    field(5, "cooldown", &Option::cooldown, as::seconds.since(2)),
    field(6, "sticks", &Option::sticks, as::plain.since(2)),
    field(7, "name", &Option::name, as::name.since(2)));
template <> inline constexpr auto table<Choose> = alternative(Behaviour::Choose, "Choose",
    field(1, "options", &Choose::options, as::plain.up_to(limits::list).required().since(2)),
    field(2, "by", &Choose::by, as::plain.since(2)),
    field(3, "margin", &Choose::margin, as::amount.since(2)),
    field(4, "repeat", &Choose::repeat, as::plain.since(2)),
    field(5, "retry_after", &Choose::retry_after, as::between(0.1, limits::seconds, "seconds").since(2)));
template <> inline constexpr auto table<ScheduleEntry> = record("ScheduleEntry",
    field(1, "at", &ScheduleEntry::at, as::hours.required().since(2)),
    field(2, "order", &ScheduleEntry::order, as::plain.required().since(2)),
    field(3, "when", &ScheduleEntry::when, as::condition.since(2)),
    field(4, "days", &ScheduleEntry::days, as::plain.up_to(7).since(2)),
    field(5, "name", &ScheduleEntry::name, as::name.since(2)));
template <> inline constexpr auto table<Schedule> = alternative(Behaviour::Schedule, "Schedule",
    field(1, "entries", &Schedule::entries, as::plain.up_to(limits::list).required().since(2)));
template <> inline constexpr auto table<Until> = alternative(Behaviour::Until, "Until",
    field(1, "order", &Until::order, as::plain.up_to(1).required().since(2)),
    field(2, "condition", &Until::condition, as::condition.since(2)),
    field(3, "seconds", &Until::seconds, as::seconds.or_word("none").since(2)));
// clang-format on

/// Two orders with one number would leave a gap, which does not compile.
template <>
inline constexpr auto table<Behaviour> = [] {
  EnumTable<std::variant_size_v<Order>> made{"Behaviour", {}};
  for_each_alternative<Order>([&]<class T>(std::type_identity<T>) { made.names.at(table<T>.number) = table<T>.name; });
  return made;
}();
static_assert([] {
  bool is_whole = true;
  for (const std::string_view order_name : table<Behaviour>.names) is_whole = is_whole && !order_name.empty();
  return is_whole;
}());

inline Behaviour behaviour_of(const Order& given) { return static_cast<Behaviour>(number_of(given)); }

/// Whether an order is sure to be over in the step in which it starts.
inline bool takes_no_time(const Order& given, int steps_per_second) {
  const auto is_instant = [&](const Order& inner) { return takes_no_time(inner, steps_per_second); };
  if (const auto* routine = std::get_if<Routine>(&given)) return std::ranges::all_of(routine->steps, is_instant);
  if (const auto* limited = std::get_if<Until>(&given)) return std::ranges::all_of(limited->order, is_instant);
  bool is_over = std::holds_alternative<Emit>(given) || std::holds_alternative<Set>(given) ||
                 std::holds_alternative<LookAt>(given);
  const auto note_duration = [&]<class T>(const FieldInfo& info, const T& seconds) {
    if constexpr (std::same_as<T, float>) {
      if (info.spec.is_duration) is_over = seconds >= 0 && double{seconds} * steps_per_second < 0.5;
    }
  };
  std::visit([&](const auto& held) { for_each_field(held, note_duration); }, given);
  return is_over;
}

/// Calls `visit` with each order that lies directly inside this one, such as a routine's steps.
template <class AnOrder, class Visit>
void for_each_child(AnOrder& given, const Visit& visit) {
  std::visit([&](auto& held) { schema::for_each<Order>(held, [&](auto& child, const Spec&) { visit(child); }); },
             given);
}

/// Whether an order, or any inside it, is of this kind and passes a test.
template <class O, class Test>
bool has_order(const Order& given, const Test& test) {
  bool has_one = std::holds_alternative<O>(given) && test(*std::get_if<O>(&given));
  for_each_child(given, [&](const Order& child) { has_one = has_one || has_order<O>(child, test); });
  return has_one;
}

/// Calls `visit(target, spec, has_alternative)` for each of an order's own targets, but not for those of its children.
/// `has_alternative` says that another field has been set in its place.
template <class AnOrder, class Visit>
void for_each_own_target(AnOrder& given, const Visit& visit) {
  const auto visit_fields = [&](auto& held) {
    for_each_field(held, [&]<class T>(const FieldInfo& info, T& member) {
      if constexpr (std::same_as<std::remove_const_t<T>, Target>) {
        bool has_alternative = false;
        for_each_field(held, [&](const FieldInfo& other, const auto& value) {
          has_alternative =
              has_alternative || (other.spec.is_alternative && other.number != info.number && is_set(value));
        });
        visit(member, info.spec, has_alternative);
      }
    });
  };
  std::visit(visit_fields, given);
}

}  // namespace npc::schema
