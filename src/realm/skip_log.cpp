#include "realm/skip_log.hpp"

#include "schema/events.hpp"

namespace npc::realm {
namespace {

enum class Rule : std::uint8_t {
  Keep,
  Drop,
  Latest,  ///< It replaces any earlier one on its topic. So does the start of something that lasts.
  Ends,    ///< It cancels out with the start on its topic, if that was in the skip.
};

template <class E, class... Any>
constexpr bool is_one_of = (std::same_as<E, Any> || ...);

template <class E>
constexpr Rule rule_for() {
  if (is_one_of<E, ItemTaken, ItemDropped, ItemGiven, ItemUsed, Traded, FactSet, Emitted, Lost>) return Rule::Keep;
  if (is_one_of<E, Said, Heard, Attacked>) return Rule::Drop;
  return is_one_of<E, ZoneLeft, SpotLeft, ActEnded, TalkEnded, LinkEnded> ? Rule::Ends : Rule::Latest;
}

/// Events that share a topic have the number of one of them.
template <class E>
constexpr std::uint64_t kind_of_topic() {
  if (is_one_of<E, NoWay, Blocked>) return schema::table<Arrived>.number;
  if (is_one_of<E, DoorClosed>) return schema::table<DoorOpened>.number;
  if (is_one_of<E, ZoneLeft>) return schema::table<ZoneEntered>.number;
  if (is_one_of<E, SpotLeft>) return schema::table<SpotOccupied>.number;
  if (is_one_of<E, ActEnded>) return schema::table<ActStarted>.number;
  if (is_one_of<E, TalkEnded>) return schema::table<TalkStarted>.number;
  return is_one_of<E, LinkEnded> ? schema::table<LinkStarted>.number : schema::table<E>.number;
}

template <class E>
std::array<std::uint64_t, 3> topic_of(const E& event) {
  std::array<std::uint64_t, 3> topic{kind_of_topic<E>(), event.agent.value, 0};
  if constexpr (is_one_of<E, DoorOpened, DoorClosed>) topic = {topic[0], 0, event.door.value};
  if constexpr (is_one_of<E, ZoneEntered, ZoneLeft>) topic[2] = event.zone.value;
  if constexpr (is_one_of<E, Chose>) topic[2] = static_cast<std::uint64_t>(event.behaviour);
  return topic;
}

}  // namespace

bool SkipLog::drop(const Topic& topic) {
  const auto found = latest_.find(topic);
  if (found == latest_.end()) return false;
  entries_.erase(found->second);
  latest_.erase(found);
  return true;
}

void SkipLog::replace(const Topic& topic, WorldState& world, Event event) {
  const auto [found, is_new] = latest_.try_emplace(topic);
  if (is_new) {
    found->second = entries_.insert(entries_.end(), {&world, std::move(event)});
    return;
  }
  *found->second = {&world, std::move(event)};
  entries_.splice(entries_.end(), entries_, found->second);
}

void SkipLog::add_change_of_map(WorldState& world, ChangedMap change) {
  const Topic topic = topic_of(change);
  if (const auto earlier = latest_.find(topic); earlier != latest_.end())
    change.from = std::get_if<ChangedMap>(&earlier->second->event)->from;
  if (change.from == change.to) {
    drop(topic);
  } else {
    replace(topic, world, std::move(change));
  }
}

void SkipLog::add(WorldState& world, Event event) {
  if (auto* change = std::get_if<ChangedMap>(&event)) return add_change_of_map(world, std::move(*change));
  const auto [rule, topic] =
      std::visit([]<class E>(const E& held) { return std::pair(rule_for<E>(), topic_of(held)); }, event);
  if (rule == Rule::Latest) {
    replace(topic, world, std::move(event));
  } else if (rule == Rule::Keep || (rule == Rule::Ends && !drop(topic))) {
    keep(world, std::move(event));
  }
}

}  // namespace npc::realm
