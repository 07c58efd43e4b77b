#include "io/scene/read_orders.hpp"

#include "io/scene/fields.hpp"
#include "io/scene/other_maps.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"

#include <algorithm>
#include <cmath>

namespace npc::io {
namespace {

/// Metres. An agent reaches a door or an item from about this far.
constexpr float arms_length = 1;

/// Less any `for` and `until`.
template <class AnOrder>
AnOrder& core_of(AnOrder& order) {
  AnOrder* core = &order;
  while (auto* limited = std::get_if<Until>(core)) core = &limited->order.front();
  return *core;
}

std::string verb_of(const Order& order) { return word_of(schema::behaviour_of(core_of(order))); }

template <class... T>
bool is_one_of(const Order& order) {
  return (std::holds_alternative<T>(order) || ...);
}

void take_at_a_run(Order& order) {
  std::visit(
      [](auto& given) {
        if constexpr (requires { given.run; }) given.run = true;
      },
      order);
  schema::for_each_child(order, [](Order& step) { take_at_a_run(step); });
}

/// What the order cannot do without and has not got, or nothing. In a reaction, the event supplies a target.
std::string lack_of(const Order& whole, bool is_reaction, int steps_per_second) {
  const Order& order = core_of(whole);
  const auto* routine = std::get_if<Routine>(&order);
  if (routine != nullptr && routine->loop && !routine->steps.empty() &&
      schema::takes_no_time(order, steps_per_second)) {
    return "step that takes any time, and it loops; add a wait";
  }
  std::string required;
  std::string alternatives;
  bool has_alternative = false;
  const auto note_lack = [&]<class T>(const schema::FieldInfo& info, const T& member) {
    const bool is_given = [&] {
      if constexpr (schema::List<T>) return !member.empty();
      return schema::is_set(member) || (is_reaction && info.spec.takes_subject);
    }();

    if (info.spec.is_required && !is_given && required.empty()) required = info.name;
    if (!info.spec.is_alternative) return;
    alternatives.append(alternatives.empty() ? "" : " or ").append(info.name);
    has_alternative = has_alternative || is_given;
  };
  std::visit([&](const auto& held) { schema::for_each_field(held, note_lack); }, order);
  return required.empty() && !has_alternative ? alternatives : required;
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
    if (const std::string lack = lack_of(*order, is_reaction_, reader_.steps_per_second); !lack.empty())
      return reader_.fail(node.origin, "this {} has no {}", verb_of(*order), lack);
    take_notes(core_of(*order), node.origin);
    if (std::holds_alternative<Until>(*order) && !is_reaction_) notes_.legs.emplace_back();
    return order;
  }

  std::optional<Order> read_named(std::string_view name, const Origin& mention) {
    const NamedOrder& named = reader_.named_orders.find(name)->second;
    if (named.is_shared) return reader_.fail(mention, "several routes are called {}; rename one", excerpt(name));
    if (std::ranges::find(open_names_, &named) != open_names_.end())
      return reader_.fail(mention, "{} is inside itself; to repeat it, use loop", excerpt(name));
    if (open_names_.size() == scene_limits::nesting)
      return exceed(mention, "names inside each other", open_names_.size());
    open_names_.push_back(&named);
    const std::size_t faults = reader_.faults();
    const Node& node = *named.node;
    Order order = named.is_route && node.type != Node::Type::Text ? Order(Patrol{}) : Order(Routine{});
    if (!named.is_route && node.find("do") != nullptr) {
      order = begin(node).value_or(Idle{});
    } else if (node.type == Node::Type::Table) {
      lay_over(order, node, named.is_route ? "route" : "named_routine", false);
    } else if (auto* patrol = std::get_if<Patrol>(&order)) {
      read_list_of(node, *patrol);
    } else {
      read_list_of(node, std::get<Routine>(order));
    }
    open_names_.pop_back();
    if (const std::string lack = lack_of(order, true, reader_.steps_per_second);
        !lack.empty() && reader_.faults() == faults) {
      return reader_.fail(node.origin, "{} has no {}", excerpt(name), lack);
    }
    return order;
  }

 private:
  std::nullopt_t exceed(const Origin& origin, std::string_view what, std::size_t limit) {
    if (!std::exchange(has_exceeded_, true)) reader_.problems.exceed(origin, fmt::format("too many {}", what), limit);
    return std::nullopt;
  }

  std::optional<Order> begin(const Node& node) {
    if (!reader_.spend(scene_limits::pieces_in_order, node.origin)) return std::nullopt;
    if (node.type == Node::Type::Text) return begin_from_text(node);
    if (node.type == Node::Type::Array) {
      Routine routine;
      read_list_of(node, routine);
      return routine;
    }
    if (node.type != Node::Type::Table)
      return reader_.expected(node, "an order",
                              R"(text such as "wander", a table such as { do = "wander" }, or a list)");
    const Node* verb = node.find("do");
    if (verb == nullptr)
      return reader_.fail(node.origin, R"(this order does not say what to do; expected a key such as do = "wander")");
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
    return !is_reserved(text) || (same_keyword(text, "patrol") && named->second.is_route);
  }

  std::optional<Order> begin_step(const Node& step) {
    if (names_an_order(step.text)) return read_named(step.text, step.origin);
    if (const std::optional<std::pair<Node, Node>> limited = split_limits(step); limited && !ends_in_own_words(step)) {
      std::optional<Order> order = begin_step(limited->first);
      if (order) lay_over(*order, limited->second, verb_of(*order), true);
      return order;
    }
    std::optional<TypedStep> typed = parse_step(step, reader_.problems);
    if (!typed) return unknown_step(step);
    Order order = typed->order;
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

  /// Whether a "for" or an "until" in a step is part of what it says or names.
  [[nodiscard]] bool ends_in_own_words(const Node& step) const {
    Problems ignored;
    const std::optional<TypedStep> typed = parse_step(step, ignored);
    const ThingTypes named{ThingType::Agent, ThingType::Door, ThingType::Item, ThingType::Place, ThingType::Zone};
    const auto is_name = [&](const Node& words) {
      return reader_.named_orders.contains(words.text) || !reader_.directory.find_all(words.text, named).empty();
    };
    return typed && (is_one_of<Say, Emit, Custom, Set, Drop, Use>(typed->order) ||
                     std::ranges::any_of(typed->keys.children, is_name));
  }

  [[nodiscard]] bool is_typed_route(std::string_view name) const {
    const auto named = reader_.named_orders.find(name);
    return named != reader_.named_orders.end() && named->second.is_route &&
           named->second.node->type == Node::Type::Text;
  }

  std::nullopt_t unknown_step(const Node& step) {
    const std::string_view word = std::string_view(step.text).substr(0, step.text.find_first_of(" \t"));
    const Speller by_name(step.text, reader_.named_orders);
    Speller by_verb(word, verbs());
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
    advice += reader_.advice_on_enum(step);
    reader_.spend(reader_.named_orders.size(), step.origin);
    return reader_.fail(step.origin, "{} is not an order{}", excerpt(step.text), advice);
  }

  void lay_over(Order& order, const Node& table, std::string name, bool has_verb) {
    Fields fields(reader_, table, std::move(name));
    Until limited;
    if (has_verb) {
      fields.take({"do", "verb"});
      fields.read("for", limited.seconds, as::seconds);
      fields.read("until", limited.condition, as::condition);
    }
    std::visit([&](auto& given) { this->read_keys(fields, given); }, core_of(order));
    fields.finish();
    if (limited.seconds < 0 && limited.condition.empty()) return;
    limited.order.push_back(std::move(order));
    order = std::move(limited);
  }

  /// `core_of` never gives one.
  static void read_keys(Fields& /*fields*/, Until& /*limited*/) {}

  template <class T>
  void read_keys(Fields& fields, T& order) {
    if constexpr (requires { this->read_list_of(Node{}, order); }) {
      fields.read_record(order, [&]<class Element>(const schema::FieldInfo& info, std::vector<Element>& /*list*/) {
        const Node* node = fields.take({info.name, std::same_as<Element, Vec2> ? "where" : info.name, info.spec});
        if (node != nullptr) this->read_list_of(*node, order);
      });
    } else {
      fields.read_record(order);
    }
  }

  /// A mere point is a home, so that "wander well" reads as it should. So is a fact, or a place on another map.
  template <class Roaming>
  requires std::same_as<Roaming, Wander> || std::same_as<Roaming, Potter>
  void read_list_of(const Node& area, Roaming& order) {
    const ThingTypes types = reader_.directory.place_types(area.text);
    const bool is_for_the_world = reader_.is_defined(Role::Fact, area.text) || names_another_map(reader_, area.text);
    if (is_for_the_world && reader_.directory.find_all(area.text, types).empty()) {
      order.home =
          read_target(reader_, area, "area", {.aims = schema::aim::point | schema::aim::name}).value_or(Target{});
      return;
    }
    const Region region = read_region(reader_, area, "area").value_or(Region{});
    order.area = region.outline;
    if (order.area.empty()) order.home = region.middle;
  }

  /// The other keys come first, since they say how the options are to be judged.
  void read_keys(Fields& fields, Choose& choice) {
    const Node* list = fields.take({"options", "options", as::plain.up_to(limits::list).required()});
    fields.read_record(choice, [](const schema::FieldInfo&, std::vector<Option>& /*taken*/) {});
    if (list != nullptr) read_branches(*list, choice, choice.options, "options", "option");
  }

  void read_list_of(const Node& node, Schedule& schedule) {
    read_branches(node, schedule, schedule.entries, "entries", "entry");
  }

  /// An option that is only an order needs no table round it.
  template <class Container, class Branch>
  void read_branches(const Node& list, Container& container, std::vector<Branch>& branches, std::string_view key,
                     const char* noun) {
    const std::size_t faults = reader_.faults();
    std::vector<Origin> origins;
    branches.clear();
    for (const Node& node : read_list(reader_, list, key, limits::list)) {
      Branch& branch = branches.emplace_back();
      origins.push_back(node.origin);
      // It may start from anywhere.
      if (!is_reaction_) notes_.legs.emplace_back();
      if (std::same_as<Branch, Option> && node.type != Node::Type::Table) {
        branch.order = read_inner(node).value_or(Idle{});
        continue;
      }
      Fields fields(reader_, node, noun);
      fields.read_record(branch, [&](const schema::FieldInfo& info, Order& order) {
        if (const Node* given = fields.take({info.name, "inner_order", info.spec}))
          order = read_inner(*given).value_or(Idle{});
      });
      fields.finish();
    }
    if (reader_.is_checking && reader_.faults() == faults) warn_of_dead_steps(reader_, container, origins);
  }

  std::optional<Order> read_inner(const Node& step) {
    if (depth_ == limits::routine_depth) exceed(step.origin, "routines inside each other", limits::routine_depth);
    if (++steps_ > limits::routine_steps) exceed(step.origin, "steps in one routine", limits::routine_steps);
    if (has_exceeded_ || reader_.has_stopped()) {
      ++reader_.passed_over;
      return std::nullopt;
    }
    ++depth_;
    std::optional<Order> order = read(step);
    --depth_;
    return order;
  }

  /// A route brings its settings with it.
  void read_route(const Node& name, Patrol& patrol) {
    const auto named = reader_.named_orders.find(name.text);
    if (named != reader_.named_orders.end() && named->second.is_route && !is_typed_route(name.text)) {
      if (std::optional<Order> route = read_named(name.text, name.origin)) patrol = std::get<Patrol>(std::move(*route));
    } else if (named != reader_.named_orders.end()) {
      reader_.fail(name.origin, "{} has steps, not waypoints; give its name alone as the order", excerpt(name.text));
    } else if (reader_.has_lost_names) {
      ++reader_.passed_over;
    } else if (reader_.spend(reader_.named_orders.size(), name.origin)) {
      Speller speller(name.text);
      for (const auto& entry : reader_.named_orders) {
        if (entry.second.is_route) speller.consider(entry.first);
      }
      reader_.fail(name.origin, "no route is called {}{}", excerpt(name.text), speller.advice());
    }
  }

  void read_list_of(const Node& node, Patrol& patrol) {
    if (node.type == Node::Type::Text) return read_route(node, patrol);
    patrol.waypoints.clear();
    waypoint_origins_.clear();
    for (const Node& element : read_list(reader_, node, "waypoints", limits::waypoints)) {
      Waypoint& waypoint = patrol.waypoints.emplace_back();
      waypoint_origins_.push_back(element.origin);
      if (element.type == Node::Type::Table && element.find("tile") == nullptr) {
        Fields(reader_, element, "waypoint").read_record(waypoint).finish();
      } else {
        waypoint.position = read_point(reader_, element, "a waypoint").value_or(Point{});
      }
    }
  }

  void read_list_of(const Node& node, Routine& routine) {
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
    std::vector<Origin> origins;
    for (const Node& step : steps) {
      std::optional<Order> order = read_inner(step);
      if (has_exceeded_ || reader_.has_stopped()) break;
      if (!order) continue;
      routine.steps.push_back(std::move(*order));
      origins.push_back(step.origin);
    }
    if (reader_.is_checking) warn_of_dead_steps(reader_, routine, origins);
  }

  void take_notes(const Order& order, const Origin& origin) {
    if (const auto* custom = std::get_if<Custom>(&order)) notes_.custom_behaviours.emplace_back(custom->name, origin);
    if (const auto* set = std::get_if<Set>(&order); set != nullptr && set->value.text.starts_with(set->name + ' '))
      reader_.warn(origin, "this sets {} to text; for a formula, write = before it", excerpt(set->name));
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
    } else if (is_one_of<GoTo, Take, Drop, Use, OperateDoor>(order)) {
      const auto* go_to = std::get_if<GoTo>(&order);
      schema::for_each<Target>(order, [&](const Target& target, const Spec&) {
        if (target) note_trip(target, go_to != nullptr ? go_to->stop_within : arms_length, origin);
      });
    } else if (!is_one_of<Idle, PlayerControlled, Wait, Face, Say, Emit, Set, Meet, LookAt, Routine>(order)) {
      // Any other order may leave its agent anywhere, and need not reach its target.
      legs.emplace_back();
    }
  }

  void note_trip(const Target& target, float leeway, const Origin& origin) {
    std::vector<Leg>& legs = notes_.legs;
    const Thing* thing = reader_.directory.find_id(target);
    if (const auto* point = target.get_if<Point>()) legs.push_back({Leg::To::Point, *point, leeway, origin});
    if (thing != nullptr && thing->type != ThingType::Agent) {
      legs.push_back({Leg::To::Point, thing->region.middle, std::max(leeway, arms_length), origin});
    }
    if (thing != nullptr || leeway > 0) legs.emplace_back();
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

}  // namespace

std::optional<Order> read_order(Reader& reader, const Node& node, OrderNotes& notes) {
  return OrderReader(reader, notes, false).read(node);
}

std::optional<Order> read_reaction_order(Reader& reader, const Node& node, OrderNotes& notes) {
  return OrderReader(reader, notes, true).read(node);
}

void proofread_named_order(Reader& reader, std::string_view name) {
  const NamedOrder& named = reader.named_orders.find(name)->second;
  OrderNotes unused;
  if (!named.is_shared) OrderReader(reader, unused, true).read_named(name, named.node->key_origin);
}

}  // namespace npc::io
