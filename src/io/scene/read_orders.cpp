#include "io/scene/read_orders.hpp"

#include "io/keywords.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/order_keys.hpp"
#include "io/scene/places.hpp"
#include "io/scene/route_text.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npc::io {
namespace {

/// Metres. An agent reaches a door or an item from about this far.
constexpr float arms_length = 1;

std::string_view verb_of(const Order& order) { return keywords::behaviours[order.index()]; }

const Target* target_of(const Order& order) {
  return std::visit(
      [](const auto& given) -> const Target* {
        if constexpr (requires { given.target; }) return &given.target;
        return nullptr;
      },
      order);
}

void take_at_a_run(Order& order) {
  std::visit(
      [](auto& given) {
        if constexpr (requires { given.run; }) given.run = true;
        if constexpr (requires { given.steps; }) {
          for (Order& step : given.steps) take_at_a_run(step);
        }
      },
      order);
}

/// Reads one order, with all that is inside it. An order is begun from text or a name, has keys laid over it, and is
/// only then checked for what it lacks.
class OrderReader {
 public:
  OrderReader(Reader& reader, OrderNotes& notes, bool is_reaction)
      : reader_(reader), notes_(notes), is_reaction_(is_reaction) {}

  std::optional<Order> read(const Node& node) {
    const std::size_t faults = reader_.faults();
    std::optional<Order> order = begin(node);
    if (!order || reader_.faults() != faults) return std::nullopt;
    if (const std::string_view lack = lack_of(*order, is_reaction_, reader_.steps_per_second); !lack.empty()) {
      reader_.problems.error(node.origin, fmt::format("this {} has no {}", verb_of(*order), lack));
      return std::nullopt;
    }
    take_notes(*order, node.origin);
    return order;
  }

  std::optional<Order> read_named(std::string_view name, const Origin& mention) {
    const NamedOrder& named = reader_.named_orders.find(name)->second;
    if (named.is_shared) return fail(mention, fmt::format("several routes are called {}; rename one", excerpt(name)));
    if (std::ranges::find(open_names_, &named) != open_names_.end()) {
      return fail(mention, fmt::format("{} is inside itself; to repeat it, use loop", excerpt(name)));
    }
    if (open_names_.size() == scene_limits::nesting)
      return exceed(mention, "names inside each other", open_names_.size());
    open_names_.push_back(&named);
    const std::size_t faults = reader_.faults();
    const Node& node = *named.node;
    Order order = named.is_route && node.type != Node::Type::Text ? Order(Patrol{}) : Order(Routine{});
    if (node.type == Node::Type::Table) {
      lay_over(order, node, named.is_route ? "route" : "named_routine", false);
    } else if (auto* patrol = std::get_if<Patrol>(&order)) {
      read_waypoints(node, *patrol);
    } else {
      read_steps(node, std::get<Routine>(order));
    }
    open_names_.pop_back();
    if (const std::string_view lack = lack_of(order, true, reader_.steps_per_second);
        !lack.empty() && reader_.faults() == faults) {
      return fail(node.origin, fmt::format("{} has no {}", excerpt(name), lack));
    }
    return order;
  }

 private:
  std::nullopt_t fail(const Origin& origin, std::string complaint) {
    reader_.problems.error(origin, std::move(complaint));
    return std::nullopt;
  }

  std::nullopt_t exceed(const Origin& origin, std::string_view what, std::size_t limit) {
    if (!std::exchange(has_exceeded_, true)) {
      reader_.problems.error(origin, fmt::format("too many {}; the limit is {}", what, limit),
                             ErrorCode::LimitExceeded);
    }
    return std::nullopt;
  }

  std::optional<Order> begin(const Node& node) {
    if (!reader_.spend(scene_limits::pieces_in_order, node.origin)) return std::nullopt;
    if (node.type == Node::Type::Text) return begin_from_text(node);
    if (node.type == Node::Type::Array) {
      Routine routine;
      read_steps(node, routine);
      return routine;
    }
    if (node.type != Node::Type::Table) {
      reader_.expected(node, "an order", R"(text such as "wander", a table such as { do = "wander" }, or a list)");
      return std::nullopt;
    }
    const Node* verb = node.find("do");
    if (verb == nullptr)
      return fail(node.origin, R"(this order does not say what to do; expected a key such as do = "wander")");
    if (!read_name(reader_, *verb, "do")) return std::nullopt;
    std::optional<Order> order = begin_from_text(*verb);
    if (order) lay_over(*order, node, verb_of(*order), true);
    return order;
  }

  std::optional<Order> begin_from_text(const Node& text) {
    if (!reader_.spend(text.text.size() / scene_limits::bytes_in_piece, text.origin)) return std::nullopt;
    if (names_an_order(text.text)) return read_named(text.text, text.origin);
    const std::size_t faults = reader_.faults();
    const std::vector<Node> steps = split_steps(text, reader_.problems);
    if (steps.size() == 1) return begin_step(steps.front());
    if (steps.empty() && reader_.faults() == faults) reader_.expected(text, "an order", R"(text such as "wander")");
    Routine routine;
    add_steps(steps, routine);
    return routine;
  }

  /// A verb keeps its meaning. But a map's one route is often called "patrol".
  [[nodiscard]] bool names_an_order(std::string_view text) const {
    const auto named = reader_.named_orders.find(text);
    if (named == reader_.named_orders.end()) return false;
    const auto is_text = [&](std::string_view verb) { return same_keyword(text, verb); };
    return std::ranges::none_of(keywords::behaviours, is_text) || (is_text("patrol") && named->second.is_route);
  }

  std::optional<Order> begin_step(const Node& step) {
    if (names_an_order(step.text)) return read_named(step.text, step.origin);
    std::optional<TypedStep> typed = parse_step(step, reader_.problems);
    if (!typed) return unknown_step(step);
    Order order = blank_order(typed->behaviour);
    // A route typed as text is a routine, and to patrol it is to go round and round.
    if (const Node* route = typed->keys.find("waypoints"); route != nullptr && is_typed_route(route->text)) {
      std::optional<Order> routine = read_named(route->text, route->origin);
      if (routine) std::get<Routine>(*routine).loop = true;
      if (routine && typed->keys.find("run") != nullptr) take_at_a_run(*routine);
      return routine;
    }
    lay_over(order, typed->keys, verb_of(order), true);
    return order;
  }

  [[nodiscard]] bool is_typed_route(std::string_view name) const {
    const auto named = reader_.named_orders.find(name);
    return named != reader_.named_orders.end() && named->second.is_route &&
           named->second.node->type == Node::Type::Text;
  }

  std::nullopt_t unknown_step(const Node& step) {
    const std::string_view word = std::string_view(step.text).substr(0, step.text.find_first_of(" \t"));
    Speller by_name(step.text);
    for (const auto& entry : reader_.named_orders) by_name.consider(entry.first);
    Speller by_verb = speller_among(word, keywords::behaviours);
    for (const std::string_view verb : extra_verbs()) by_verb.consider(verb);
    by_verb.consider("loop");
    if (by_name.best().empty() && by_verb.best().empty() && reader_.has_lost_names) {
      ++reader_.passed_over;
      return std::nullopt;
    }
    std::string advice =
        R"(; expected a step such as "wait 2", or the name of a route or routine. Words with a comma go in double quotes)";
    if (!by_verb.best().empty()) advice = by_verb.advice();
    if (!by_name.best().empty()) advice = by_name.advice();
    if (same_keyword(step.text, "loop")) advice = "; loop comes last, after the steps that it repeats";
    if (number_in(word)) advice = "; decimals take a point, and a position goes in brackets, as in (3, 4)";
    reader_.spend(reader_.named_orders.size(), step.origin);
    return fail(step.origin, fmt::format("{} is not an order{}", excerpt(step.text), advice));
  }

  void lay_over(Order& order, const Node& table, std::string_view sort, bool has_verb) {
    Fields fields(reader_, table, sort);
    if (has_verb) fields.take({"do", "verb"});
    if (auto* patrol = std::get_if<Patrol>(&order)) {
      if (const Node* node = fields.take({"waypoints", "waypoints"})) read_waypoints(*node, *patrol);
    } else if (auto* routine = std::get_if<Routine>(&order)) {
      if (const Node* node = fields.take({"steps", "steps"})) read_steps(*node, *routine);
    }
    read_order_keys(fields, order);
    fields.finish();
  }

  /// A route brings its settings with it.
  void read_route(const Node& name, Patrol& patrol) {
    const auto named = reader_.named_orders.find(name.text);
    if (named != reader_.named_orders.end() && named->second.is_route && !is_typed_route(name.text)) {
      if (std::optional<Order> route = read_named(name.text, name.origin)) patrol = std::get<Patrol>(std::move(*route));
    } else if (named != reader_.named_orders.end()) {
      fail(name.origin,
           fmt::format("{} has steps, not waypoints; give its name alone as the order", excerpt(name.text)));
    } else if (reader_.has_lost_names) {
      ++reader_.passed_over;
    } else if (reader_.spend(reader_.named_orders.size(), name.origin)) {
      Speller speller(name.text);
      for (const auto& entry : reader_.named_orders) {
        if (entry.second.is_route) speller.consider(entry.first);
      }
      fail(name.origin, fmt::format("no route is called {}{}", excerpt(name.text), speller.advice()));
    }
  }

  void read_waypoints(const Node& node, Patrol& patrol) {
    if (node.type == Node::Type::Text) return read_route(node, patrol);
    patrol.waypoints.clear();
    waypoint_origins_.clear();
    for (const Node& element : read_list(reader_, node, "waypoints", limits::waypoints)) {
      Waypoint& waypoint = patrol.waypoints.emplace_back();
      waypoint_origins_.push_back(element.origin);
      if (element.type == Node::Type::Table && element.find("tile") == nullptr) {
        Fields fields(reader_, element, "waypoint");
        fields.point("position", waypoint.position);
        fields.number("wait", waypoint.wait, ranges::seconds.or_word("default"));
        fields.require("position");
        fields.finish();
      } else {
        waypoint.position = read_point(reader_, element, "a waypoint").value_or(Point{});
      }
    }
  }

  void read_steps(const Node& node, Routine& routine) {
    routine.steps.clear();
    if (node.type != Node::Type::Text)
      return add_steps(read_list(reader_, node, "steps", limits::routine_steps), routine);
    if (read_text(reader_, node, "steps")) add_steps(split_steps(node, reader_.problems), routine);
  }

  void add_steps(std::span<const Node> steps, Routine& routine) {
    if (steps.size() > 1 && same_keyword(steps.back().text, "loop")) {
      routine.loop = true;
      steps = steps.first(steps.size() - 1);
    }
    ++depth_;
    for (const Node& step : steps) {
      if (depth_ > limits::routine_depth) exceed(step.origin, "routines inside each other", limits::routine_depth);
      if (++steps_ > limits::routine_steps) exceed(step.origin, "steps in one routine", limits::routine_steps);
      if (has_exceeded_ || reader_.has_stopped()) {
        ++reader_.passed_over;
        break;
      }
      if (std::optional<Order> order = read(step)) routine.steps.push_back(std::move(*order));
    }
    --depth_;
  }

  void take_notes(const Order& order, const Origin& origin) {
    if (const auto* custom = std::get_if<Custom>(&order)) notes_.custom_behaviours.emplace_back(custom->name, origin);
    if (is_reaction_) return;
    std::vector<Leg>& legs = notes_.legs;
    if (const auto* patrol = std::get_if<Patrol>(&order)) {
      for (std::size_t i = 0; i < patrol->waypoints.size(); ++i) {
        legs.push_back({Leg::To::Point, patrol->waypoints[i].position, patrol->stop_within, waypoint_origins_[i]});
      }
    } else if (const auto* move = std::get_if<Move>(&order)) {
      const Vec2 way = ground_of(move->direction, reader_.up);
      const double scale = move->distance / std::hypot(double{way.x}, double{way.y});
      legs.push_back({Leg::To::Offset, {way.x * scale, way.y * scale}, 0, origin});
    } else if (std::holds_alternative<Wander>(order) || std::holds_alternative<Flee>(order) ||
               std::holds_alternative<Custom>(order)) {
      legs.emplace_back();
    } else if (const Target* target = target_of(order);
               target != nullptr && *target && !std::holds_alternative<Face>(order)) {
      const auto* go_to = std::get_if<GoTo>(&order);
      const float leeway = go_to != nullptr ? go_to->stop_within : arms_length;
      const Named* thing = reader_.directory.find_target(*target);
      if (const auto* point = target->get_if<Point>()) legs.push_back({Leg::To::Point, *point, leeway, origin});
      if (thing != nullptr && thing->sort != Sort::Agent) {
        legs.push_back({Leg::To::Point, thing->region.middle, std::max(leeway, arms_length), origin});
      }
      if (thing != nullptr || leeway > 0) legs.emplace_back();
    }
  }

  Reader& reader_;
  OrderNotes& notes_;
  bool is_reaction_;
  std::vector<const NamedOrder*> open_names_;
  std::vector<Origin> waypoint_origins_;  ///< Of the latest patrol.
  std::size_t depth_ = 0;
  std::size_t steps_ = 0;
  bool has_exceeded_ = false;
};

std::optional<Vocabulary> vocabulary_of(Trigger trigger) {
  switch (trigger) {
    case Trigger::Seen:
    case Trigger::Lost:
    case Trigger::Attacked:
    case Trigger::Traded:
    case Trigger::TalkStarted:
    case Trigger::TalkEnded:
      return Vocabulary::Tag;
    case Trigger::ZoneEntered:
    case Trigger::ZoneLeft:
      return Vocabulary::ZoneName;
    case Trigger::ItemTaken:
    case Trigger::ItemGiven:
      return Vocabulary::ItemKind;
    case Trigger::Emitted:
      return Vocabulary::EventName;
    default:
      return std::nullopt;
  }
}

Reaction read_reaction(Reader& reader, const Node& node, OrderNotes& notes) {
  Reaction reaction;
  Fields fields(reader, node, "reaction");
  fields.word("on", reaction.on, keywords::triggers);
  if (const Node* order = fields.take({"order", "order"})) {
    reaction.order = OrderReader(reader, notes, true).read(*order).value_or(Idle{});
  }
  const Node* only = fields.name("only", reaction.only);
  fields.whole("priority", reaction.priority, {-1'000'000, 1'000'000});
  fields.require("on");
  fields.require("order");
  const bool is_sound = fields.finish();
  const std::optional<Vocabulary> vocabulary = vocabulary_of(reaction.on);
  if (is_sound && only != nullptr && vocabulary) reader.use(*vocabulary, reaction.only, only->origin);
  return reaction;
}

}  // namespace

std::optional<Order> read_order(Reader& reader, const Node& node, OrderNotes& notes) {
  return OrderReader(reader, notes, false).read(node);
}

std::optional<std::vector<Reaction>> read_reactions(Reader& reader, const Node& node, OrderNotes& notes) {
  const std::size_t faults = reader.faults();
  std::vector<Reaction> reactions;
  const bool is_single = node.type == Node::Type::Table;
  for (const Node& element : is_single ? std::span(&node, 1) : read_list(reader, node, "reactions", limits::list)) {
    reactions.push_back(read_reaction(reader, element, notes));
  }
  if (reader.faults() != faults) return std::nullopt;
  return reactions;
}

void proofread_named_order(Reader& reader, std::string_view name) {
  const NamedOrder& named = reader.named_orders.find(name)->second;
  OrderNotes unused;
  if (!named.is_shared) OrderReader(reader, unused, true).read_named(name, named.node->key_origin);
}

}  // namespace npc::io
