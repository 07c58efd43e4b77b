// Events as sentences. Whatever has no wording here is put into words from its table, so nothing is left out.
#include "io/replay/history.hpp"
#include "io/words.hpp"

#include <fmt/format.h>

namespace npc::io {
namespace {

/// What follows the agent's name.
struct Predicate {
  std::string text;
  int last_field = 0;  ///< The number of the last of the event's fields that the text accounts for.
};

/// The agent, its user data and the step.
constexpr int last_shared_field = 3;

std::string cause_text(Failure reason) {
  switch (reason) {
    case Failure::NoWay:
      return "there is no way there";
    case Failure::TargetGone:
      return "the target has been removed";
    case Failure::WrongTarget:
      return "the order does not take that kind of target";
    case Failure::NotHeld:
      return "the goods are not held";
    case Failure::NoRoom:
      return "there is no room for the goods";
    case Failure::NoKey:
      return "it does not hold the key";
    case Failure::CannotOpenDoors:
      return "it cannot open doors";
    case Failure::Busy:
      return "the other is busy, or no spot is free";
    case Failure::EndlessLoop:
      return "the loop went round in no time";
    case Failure::RuleFailed:
      return "the rule gave up";
    case Failure::UnknownName:
      return "nothing suitable has that name";
    case Failure::GameFailed:
      return "the game said that it failed";
    case Failure::TagsChanged:
      return "the subject has lost the tag that it reacted to";
    case Failure::NoOption:
      return "no option is left";
    case Failure::Deadlock:
      return "the others wait for it at another meeting";
    case Failure::Blocked:
      return "somebody is in the way";
    default:
      return spaced(word_of(reason));
  }
}

/// A verb, and what leads from it to the order's target.
std::pair<std::string, std::string_view> verb_for(Behaviour behaviour) {
  const std::string word = spaced(word_of(behaviour));
  switch (behaviour) {
    case Behaviour::GoTo:
      return {"go", " to "};
    case Behaviour::FormUp:
      return {word, " on "};
    case Behaviour::Give:
      return {word, " to "};
    case Behaviour::Trade:
    case Behaviour::Talk:
      return {word, " with "};
    case Behaviour::Use:
      return {"use an item", " on "};
    case Behaviour::Flee:
      return {word, " from "};
    case Behaviour::OperateDoor:
      return {"operate", " "};
    case Behaviour::Routine:
      return {"carry out its routine", " on "};
    case Behaviour::Custom:
      return {"carry out its custom rule", " on "};
    default:
      return {word, " "};
  }
}

std::string labelled_text(std::string_view lead, const std::string& text) {
  return text.empty() ? text : std::string(lead) + text;
}

class Wording {
 public:
  explicit Wording(const Namer& namer) : namer_(namer) {}

  template <class E>
  Predicate operator()(const E& /*event*/) const {
    return {spaced(schema::snake_case(schema::table<E>.name)), last_shared_field};
  }

  Predicate operator()(const Arrived& e) const { return {"arrives" + labelled_text(" at ", goal(e)) + gap(e), 6}; }
  Predicate operator()(const NoWay& e) const { return {"finds no way" + labelled_text(" to ", goal(e)) + gap(e), 6}; }
  Predicate operator()(const Blocked& e) const {
    return {"is blocked by others" + labelled_text(" on its way to ", goal(e)) + gap(e), 6};
  }
  Predicate operator()(const TargetGone& e) const { return {"stops, as " + name(e.target) + " has been removed", 4}; }

  Predicate operator()(const OrderFailed& e) const {
    const auto [verb, lead] = verb_for(e.behaviour);
    const std::string place = e.routine_step < 0 ? "" : fmt::format(" in step {} of its routine", e.routine_step + 1);
    return {fmt::format("fails to {}{}{}: {}", verb, labelled_text(lead, name(e.target)), place, cause_text(e.reason)),
            7};
  }

  Predicate operator()(const RoutineEnded& e) const {
    return {e.completed ? "comes to the end of its routine" : "stops its routine at a failure", 4};
  }

  Predicate operator()(const Said& e) const { return {"says \"" + e.text + '"', 4}; }
  Predicate operator()(const Emitted& e) const { return {"emits " + e.name, 4}; }

  Predicate operator()(const DoorOpened& e) const {
    return {e.agent ? "opens " + name(e.door) : name(e.door) + " opens", 4};
  }
  Predicate operator()(const DoorClosed& e) const {
    const std::string state = e.locked ? " shut and locked" : " shut and unlocked";
    return {e.agent ? "leaves " + name(e.door) + state : name(e.door) + " is now" + state, 5};
  }

  Predicate operator()(const ZoneEntered& e) const { return {"enters " + name(e.zone, e.name) + at(e.position), 6}; }
  Predicate operator()(const ZoneLeft& e) const { return {"leaves " + name(e.zone, e.name) + at(e.position), 6}; }

  Predicate operator()(const ItemTaken& e) const { return {"takes " + goods(e), 6}; }
  Predicate operator()(const ItemDropped& e) const { return {"drops " + goods(e) + at(e.position), 7}; }
  Predicate operator()(const ItemGiven& e) const { return {"gives " + goods(e) + " to " + name(e.receiver), 6}; }
  Predicate operator()(const ItemUsed& e) const {
    return {(e.consumed ? "uses up " : "uses ") + e.kind + labelled_text(" on ", name(e.target)), 6};
  }
  Predicate operator()(const Traded& e) const {
    return {
        fmt::format("trades with {}: gives {} and gets {}", name(e.partner), stacks_text(e.gave), stacks_text(e.got)),
        6};
  }

  Predicate operator()(const TalkStarted& e) const { return {"starts a talk with " + name(e.partner), 4}; }
  Predicate operator()(const TalkEnded& e) const { return {"ends its talk with " + name(e.partner), 4}; }

  Predicate operator()(const Seen& e) const { return {"sees " + name(e.target) + at(e.position), 5}; }
  Predicate operator()(const Lost& e) const { return {"loses sight of " + name(e.target) + at(e.position), 5}; }
  Predicate operator()(const Suspected& e) const {
    return {"catches a glimpse of " + name(e.target) + at(e.position), 5};
  }
  Predicate operator()(const CaughtUp& e) const { return {"is put down beside " + name(e.target) + at(e.position), 5}; }
  Predicate operator()(const TookLead& e) const { return {"takes the lead from " + name(e.from), 4}; }
  Predicate operator()(const Heard& e) const {
    const std::string source = e.source ? " from " + name(e.source) : "";
    return {"hears " + (e.name.empty() ? "a noise" : e.name) + source + at(e.position) + gap(e), 7};
  }

  Predicate operator()(const Attacked& e) const { return {"attacks " + name(e.target) + gap(e), 5}; }
  Predicate operator()(const ChaseEnded& e) const {
    return {"gives up chasing " + name(e.target) + (e.leashed ? " at the end of its leash" : "") +
                (e.no_way ? ": there is no way there" : ""),
            6};
  }
  Predicate operator()(const Escaped& e) const { return {"escapes" + labelled_text(" from ", name(e.target)), 4}; }

  Predicate operator()(const LinkStarted& e) const {
    return {
        fmt::format("sets off across {} from {} to {}", name(e.link, e.name), name(Point(e.from)), name(Point(e.to))),
        7};
  }
  Predicate operator()(const LinkEnded& e) const {
    return {(e.completed ? "has crossed " : "is taken off ") + name(e.link, e.name), 6};
  }

  Predicate operator()(const ActStarted& e) const {
    const std::string words = e.text.empty() ? "" : ": \"" + e.text + '"';
    return {"starts the act " + e.name + labelled_text(" on ", name(e.target)) + words, 6};
  }

  Predicate operator()(const ActEnded& e) const {
    return {(e.completed ? "finishes the act " : "breaks off the act ") + e.name, 5};
  }
  Predicate operator()(const FactSet& e) const {
    return {fmt::format("sets {}{} to {}", e.is_own ? "its " : "", e.name, fact_value_text(e.value, namer_)), 6};
  }
  Predicate operator()(const Chose& e) const {
    const char* part = e.behaviour == Behaviour::Schedule ? "starts entry" : "chooses option";
    return {fmt::format("{} {}{}", part, e.index + 1, labelled_text(": ", e.name)), 6};
  }
  Predicate operator()(const SpotOccupied& e) const {
    return {"occupies " + name(e.spot) + labelled_text(" to ", e.activity), 5};
  }
  Predicate operator()(const SpotLeft& e) const {
    return {"leaves " + name(e.spot) + labelled_text(" and ceases to ", e.activity), 5};
  }
  Predicate operator()(const ChangedMap& e) const {
    return {fmt::format("comes from {} to {}{}{}", e.from, e.to, labelled_text(" through ", e.portal), at(e.position)),
            7};
  }
  Predicate operator()(const Stepped& e) const { return {"steps onto " + name(e.tile), 4}; }
  Predicate operator()(const Bumped& e) const {
    return {"bumps into " + (name(e.target).empty() ? "a wall" : name(e.target)) + " at " + name(e.tile), 5};
  }

 private:
  static std::string name(TileIndex tile) { return fmt::format("tile ({}, {})", tile.x, tile.y); }
  [[nodiscard]] std::string name(const Target& thing) const { return target_text(thing, namer_); }

  /// With the name that the event gives it, where the page calls it something else.
  [[nodiscard]] std::string name(const Target& thing, const std::string& own) const {
    const std::string known = name(thing);
    return own.empty() || own == known ? known : fmt::format("{} ({})", known, own);
  }

  [[nodiscard]] std::string at(Vec3 position) const { return " at " + name(Point(position)); }

  template <class E>
  [[nodiscard]] std::string goal(const E& e) const {
    return e.waypoint < 0 ? name(e.target) : fmt::format("waypoint {} {}", e.waypoint, name(e.target));
  }

  template <class E>
  static std::string gap(const E& e) {
    const std::string metres = rounded_text(e.distance);
    return metres == "0" ? "" : ", " + metres + " m away";
  }

  template <class E>
  static std::string goods(const E& e) {
    return stacks_text(std::array{Stack{e.kind, e.count}});
  }

  const Namer& namer_;
};

}  // namespace

std::string event_text(const Event& event, const Namer& namer) {
  const Predicate predicate = std::visit(Wording(namer), event);
  const std::string rest = event_fields_text(event, predicate.last_field + 1, namer);
  return rest.empty() ? predicate.text : fmt::format("{} ({})", predicate.text, rest);
}

}  // namespace npc::io
