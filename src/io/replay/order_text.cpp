#include "io/replay/order_text.hpp"

#include <npc/debug_draw.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace npc::io {
namespace {

constexpr std::size_t most_order_lines = 40;
constexpr std::size_t most_waypoints_named = 8;

std::string point_text(const Point& point) {
  const auto rounded = [](double metres) { return std::round(metres * 100) / 100; };
  if (!point.has_height) return fmt::format("({}, {})", rounded(point.x), rounded(point.y));
  return fmt::format("({}, {}, {})", rounded(point.x), rounded(point.y), rounded(point.z));
}

/// Appends `value` in its pattern, if `shown`.
template <class T>
void add_if(std::string& text, bool shown, fmt::format_string<const T&> pattern, const T& value) {
  if (shown) text += fmt::format(pattern, value);
}

// What each order says besides its behaviour, target and pace.

template <class Plain>
void add_details(std::string& /*text*/, const Plain& /*order*/) {}

void add_details(std::string& text, const Wander& order) {
  text += order.area.empty() ? fmt::format(" within {:g} m", order.radius) : " in an area";
  if (const auto* home = order.home.get_if<Point>(); home != nullptr && order.area.empty())
    text += " of " + point_text(*home);
  if (order.style == WanderStyle::FourDirections) text += ", in four directions";
}

void add_details(std::string& text, const Patrol& order) {
  constexpr std::array modes{"in a loop", "back and forth", "once", "at random", "at random, with repeats"};
  const std::size_t named = std::min(order.waypoints.size(), most_waypoints_named);
  for (std::size_t i = 0; i < named; ++i) text += ' ' + point_text(order.waypoints[i].position);
  add_if(text, named < order.waypoints.size(), " and {} more", order.waypoints.size() - named);
  if (const auto mode = static_cast<std::size_t>(order.mode); mode < modes.size())
    text += fmt::format(", {}", modes[mode]);
  add_if(text, order.wait > 0, ", waiting {:g} s", order.wait);
}

void add_details(std::string& text, const Follow& order) {
  add_if(text, order.distance >= 0, " at {:g} m", order.distance);
  if (order.match_pace) text += ", matching its pace";
}

void add_details(std::string& text, const GoTo& order) {
  add_if(text, order.stop_within > 0, ", to within {:g} m", order.stop_within);
}
void add_details(std::string& text, const Wait& order) { text += fmt::format(" {:g} s", order.seconds); }
void add_details(std::string& text, const Face& order) {
  add_if(text, !order.target, " along {}", point_text(order.direction));
}
void add_details(std::string& text, const Move& order) {
  text += fmt::format(" {:g} m along {}", order.distance, point_text(order.direction));
}
void add_details(std::string& text, const Say& order) { text += fmt::format(R"( "{}")", order.text); }
void add_details(std::string& text, const Emit& order) { text += ' ' + order.name; }
void add_details(std::string& text, const Drop& order) { text += fmt::format(": {} x {}", order.count, order.kind); }
void add_details(std::string& text, const Give& order) { text += fmt::format(": {} x {}", order.count, order.kind); }
void add_details(std::string& text, const Use& order) { add_if(text, !order.kind.empty(), ": {}", order.kind); }
void add_details(std::string& text, const Trade& order) {
  text += fmt::format(": {} for {}", stacks_text(order.gives), stacks_text(order.gets));
}
void add_details(std::string& text, const Talk& order) {
  add_if(text, order.seconds >= 0, " for {:g} s", order.seconds);
}
void add_details(std::string& text, const Flee& order) { text += fmt::format(", to {:g} m away", order.distance); }
void add_details(std::string& text, const Custom& order) { text += ": " + order.name; }

void add_details(std::string& text, const OperateDoor& order) {
  if (order.state == DoorState::Open) {
    text += ": open it";
  } else {
    text += order.state == DoorState::Locked ? ": lock it" : ": close it";
  }
}

void add_details(std::string& text, const Chase& order) {
  text += fmt::format(", {} within {:g} m", order.shoots ? "shooting" : "striking", order.attack_range);
  add_if(text, order.leash >= 0, ", on a leash of {:g} m", order.leash);
}

void add_details(std::string& text, const Routine& order) {
  text += fmt::format(" of {} {}{}", order.steps.size(), order.steps.size() == 1 ? "step" : "steps",
                      order.loop ? ", in a loop" : "");
}

void add_lines(std::vector<std::string>& lines, const Order& order, std::size_t depth, const Namer& namer) {
  if (lines.size() > most_order_lines) return;
  std::string text(2 * depth, ' ');
  text += debug_text(static_cast<Behaviour>(order.index()));
  const auto add_fields = [&](const auto& fields) {
    if constexpr (requires { fields.target; }) {
      const auto* point = fields.target.template get_if<Point>();
      if (fields.target) text += ' ' + (point != nullptr ? point_text(*point) : namer(fields.target));
    }
    add_details(text, fields);
    if constexpr (requires { fields.run; }) text += fields.run ? ", running" : "";
  };
  std::visit(add_fields, order);
  lines.push_back(lines.size() < most_order_lines ? text : "and more");
  if (const auto* routine = std::get_if<Routine>(&order)) {
    for (const Order& step : routine->steps) add_lines(lines, step, depth + 1, namer);
  }
}

}  // namespace

std::string order_text(const Order& order, const Namer& namer) {
  std::vector<std::string> lines;
  add_lines(lines, order, 0, namer);
  std::string text;
  for (const std::string& line : lines) text.append(text.empty() ? "" : "\n").append(line);
  return text;
}

std::string stacks_text(std::span<const Stack> stacks) {
  std::string text;
  for (const Stack& stack : stacks) {
    if (!text.empty()) text += ", ";
    text += stack.count == 1 ? stack.kind : fmt::format("{} x {}", stack.count, stack.kind);
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace npc::io
