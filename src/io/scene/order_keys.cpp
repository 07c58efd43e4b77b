#include "io/scene/order_keys.hpp"

#include "io/keywords.hpp"
#include "io/scene/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <type_traits>

namespace npc::io {
namespace {

using ranges::metres;
using ranges::seconds;

void any_target(Fields& fields, Target& target) {
  fields.target("target", target, {Sort::Agent, Sort::Door, Sort::Item, Sort::Place, Sort::Zone});
}

void item_kind(Fields& fields, std::string& kind) {
  if (const Node* node = fields.name("kind", kind)) fields.reader().use(Vocabulary::ItemKind, kind, node->origin);
}

void goods(Fields& fields, std::string_view key, std::vector<Stack>& stacks) {
  const Node* node = fields.stacks(key, stacks);
  if (node == nullptr) return;
  for (const Stack& stack : stacks) fields.reader().use(Vocabulary::ItemKind, stack.kind, node->origin);
}

void read_keys(Fields& /*fields*/, Idle& /*order*/) {}
void read_keys(Fields& /*fields*/, PlayerControlled& /*order*/) {}

void read_keys(Fields& fields, Wander& order) {
  Reader& reader = fields.reader();
  fields.number("radius", order.radius, metres);
  fields.word("style", order.style, keywords::wander_styles);
  fields.target("home", order.home, {Sort::Place, Sort::Zone});
  if (const Node* node = fields.take({"area", "where"})) {
    // A mere point is a home, so that "wander well" reads as it should.
    const Region region = read_region(reader, *node, "area").value_or(Region{});
    order.area = region.outline;
    if (region.outline.empty()) order.home = region.middle;
  }
  const Node* shortest = fields.number("shortest_pause", order.shortest_pause, seconds);
  const Node* longest = fields.number("longest_pause", order.longest_pause, seconds);
  if (order.longest_pause < order.shortest_pause && (shortest != nullptr || longest != nullptr)) {
    reader.problems.error(
        (longest != nullptr ? longest : shortest)->origin,
        fmt::format("longest_pause is {} and shortest_pause is {}; expected the longest to be no less",
                    order.longest_pause, order.shortest_pause));
  }
  fields.number("longest_leg", order.longest_leg, seconds);
}

void read_keys(Fields& fields, Patrol& order) {
  fields.word("mode", order.mode, keywords::patrol_modes);
  fields.number("wait", order.wait, seconds);
  fields.number("stop_within", order.stop_within, metres);
  fields.boolean("face_next_leg", order.face_next_leg);
}

void read_keys(Fields& fields, Follow& order) {
  fields.target("target", order.target, {Sort::Agent});
  fields.number("distance", order.distance, metres.or_word("default"));
  fields.boolean("match_pace", order.match_pace);
}

void read_keys(Fields& fields, GoTo& order) {
  any_target(fields, order.target);
  fields.number("stop_within", order.stop_within, metres);
}

void read_keys(Fields& fields, Wait& order) { fields.number("seconds", order.seconds, seconds); }

void read_keys(Fields& fields, Face& order) {
  any_target(fields, order.target);
  fields.direction("direction", order.direction);
}

void read_keys(Fields& fields, Move& order) {
  fields.direction("direction", order.direction);
  fields.number("distance", order.distance, metres);
}

void read_keys(Fields& fields, Say& order) {
  fields.text("text", order.text);
  fields.number("seconds", order.seconds, seconds);
}

void read_keys(Fields& fields, Emit& order) {
  if (fields.name("name", order.name) != nullptr) fields.reader().define(Vocabulary::EventName, order.name);
}

void read_keys(Fields& fields, Take& order) { fields.target("target", order.target, {Sort::Item}); }

void read_keys(Fields& fields, Drop& order) {
  item_kind(fields, order.kind);
  fields.whole("count", order.count, ranges::count);
  any_target(fields, order.target);
}

void read_keys(Fields& fields, Give& order) {
  fields.target("target", order.target, {Sort::Agent});
  item_kind(fields, order.kind);
  fields.whole("count", order.count, ranges::count);
}

void read_keys(Fields& fields, Use& order) {
  item_kind(fields, order.kind);
  any_target(fields, order.target);
  fields.boolean("consumes", order.consumes);
}

void read_keys(Fields& fields, Trade& order) {
  fields.target("target", order.target, {Sort::Agent});
  goods(fields, "gives", order.gives);
  goods(fields, "gets", order.gets);
}

void read_keys(Fields& fields, OperateDoor& order) {
  fields.target("target", order.target, {Sort::Door});
  fields.word("state", order.state, keywords::door_states);
}

void read_keys(Fields& fields, Talk& order) {
  fields.target("target", order.target, {Sort::Agent});
  fields.number("seconds", order.seconds, seconds.or_word("until_ended"));
  fields.number("distance", order.distance, metres);
}

void read_keys(Fields& fields, Chase& order) {
  fields.target("target", order.target, {Sort::Agent});
  fields.number("attack_range", order.attack_range, metres);
  fields.number("cooldown", order.cooldown, seconds);
  fields.boolean("shoots", order.shoots);
  fields.number("search_seconds", order.search_seconds, seconds);
  fields.number("leash", order.leash, metres.or_word("none"));
}

void read_keys(Fields& fields, Flee& order) {
  any_target(fields, order.target);
  fields.number("distance", order.distance, metres);
}

void read_keys(Fields& fields, Custom& order) {
  constexpr double largest = std::numeric_limits<float>::max();
  fields.name("name", order.name);
  any_target(fields, order.target);
  const Node* list = fields.take({"parameters", "parameters"});
  if (list == nullptr) return;
  std::size_t index = 0;
  for (const Node& node : read_list(fields.reader(), *list, "parameters", order.parameters.size())) {
    const std::optional<double> value = read_number(fields.reader(), node, "a parameter", {-largest, largest});
    order.parameters[index++] = static_cast<float>(value.value_or(0));
  }
}

void read_keys(Fields& fields, Routine& order) {
  fields.boolean("loop", order.loop);
  fields.word("on_failure", order.on_failure, keywords::on_failure);
}

template <class T, class... Candidates>
constexpr bool is_among = (std::is_same_v<T, Candidates> || ...);

template <class T>
std::string_view lack_in(const T& order, bool is_reaction) {
  if constexpr (is_among<T, Follow, GoTo, Take, Give, Trade, OperateDoor, Talk, Chase, Flee>) {
    if (!order.target && !is_reaction) return "target";
  }
  if constexpr (is_among<T, Drop, Give>) {
    if (order.kind.empty()) return "kind";
  } else if constexpr (is_among<T, Emit, Custom>) {
    if (order.name.empty()) return "name";
  } else if constexpr (is_among<T, Use>) {
    if (order.kind.empty() && !order.target) return "kind or target";
  } else if constexpr (is_among<T, Face>) {
    if (order.direction == Point(0, 0) && !order.target && !is_reaction) return "target or direction";
  } else if constexpr (is_among<T, Patrol>) {
    if (order.waypoints.empty()) return "waypoints";
  } else if constexpr (is_among<T, Routine>) {
    if (order.steps.empty()) return "steps";
  }
  return {};
}

/// As the world judges it, which sees only those orders that somebody is given.
bool takes_no_time(const Order& order, int steps_per_second) {
  const auto rounds_to_nothing = [&](double time) { return time * steps_per_second < 0.5; };
  if (const auto* wait = std::get_if<Wait>(&order)) return rounds_to_nothing(wait->seconds);
  if (const auto* say = std::get_if<Say>(&order)) return rounds_to_nothing(say->seconds);
  const auto* routine = std::get_if<Routine>(&order);
  if (routine == nullptr) return std::holds_alternative<Emit>(order);
  return std::ranges::all_of(routine->steps, [&](const Order& step) { return takes_no_time(step, steps_per_second); });
}

template <std::size_t Index = 0>
Order order_of_index(std::size_t behaviour) {
  if constexpr (Index + 1 < std::variant_size_v<Order>) {
    if (behaviour != Index) return order_of_index<Index + 1>(behaviour);
  }
  return Order(std::in_place_index<Index>);
}

}  // namespace

Order blank_order(std::size_t behaviour) { return order_of_index(behaviour); }

void read_order_keys(Fields& fields, Order& order) {
  std::visit(
      [&](auto& given) {
        read_keys(fields, given);
        if constexpr (requires { given.run; }) fields.boolean("run", given.run);
      },
      order);
}

std::string_view lack_of(const Order& order, bool is_reaction, int steps_per_second) {
  const auto* routine = std::get_if<Routine>(&order);
  if (routine != nullptr && routine->loop && !routine->steps.empty() && takes_no_time(order, steps_per_second)) {
    return "step that takes any time, and it loops; add a wait";
  }
  return std::visit([&](const auto& given) { return lack_in(given, is_reaction); }, order);
}

}  // namespace npc::io
