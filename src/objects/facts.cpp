#include "objects/facts.hpp"

#include "schema/definitions.hpp"
#include "schema/validate.hpp"

namespace npc::objects {
namespace {

template <class List>
auto place_of_fact(List& facts, std::string_view name) {
  return std::ranges::lower_bound(facts, name, {},
                                  [](const FactData& data) { return std::string_view(data.fact.name); });
}

Facts& edit_facts(ObjectStore& store, Slot owner, std::string_view name) {
  if (owner != none) {
    store.wakeups.note_change(owner, topic::named(name));
    return store.own_facts[owner];
  }
  store.wakeups.note_change_for_all(topic::named(name));
  return store.society.facts;
}

template <class Visit>
void for_each_owning(ObjectStore& store, Slot owner, Visit visit) {
  return owner == none ? for_each_sharing(store, visit) : visit(store);
}

}  // namespace

const Facts& facts_of(const ObjectStore& store, Slot owner) {
  const Facts* facts = owner == none ? &store.society.facts : store.own_facts.find(owner);
  return facts != nullptr ? *facts : base::defaults_of<Facts>();
}

const FactData* find_fact(const Facts& facts, std::string_view name) {
  const auto found = place_of_fact(facts, name);
  return found != facts.end() && found->fact.name == name ? &*found : nullptr;
}

const FactData* fact_known_to(const ObjectStore& store, Slot slot, std::string_view name) {
  const FactData* own = find_fact(facts_of(store, slot), name);
  return own != nullptr ? own : find_fact(store.society.facts, name);
}

double number_of(const ObjectStore& store, const FactData& data) {
  const Fact& fact = data.fact;
  if (fact.value.kind != ValueKind::Number || fact.drift == 0) return fact.value.number;
  const double seconds = static_cast<double>(store.crowd.now - data.since) / store.crowd.steps_per_second;
  return std::clamp(fact.value.number + fact.drift * seconds, fact.lowest, fact.highest);
}

Value value_of(const ObjectStore& store, const FactData& data) {
  Value value = data.fact.value;
  value.number = number_of(store, data);
  return value;
}

std::vector<Fact> list_facts(const ObjectStore& store, Slot owner) {
  std::vector<Fact> facts;
  for (const FactData& data : facts_of(store, owner))
    facts.emplace_back(data.fact).value.number = number_of(store, data);
  return facts;
}

bool has_room_for_fact(const ObjectStore& store, Slot owner, std::string_view name) {
  return facts_of(store, owner).size() < limits::facts || find_fact(facts_of(store, owner), name) != nullptr;
}

void validate_fact(const ObjectStore& store, Slot owner, const Fact& fact, base::Validator& valid) {
  if (!schema::validate(fact, valid)) return;
  if (!has_room_for_fact(store, owner, fact.name)) valid.no_more_than("facts", limits::facts + 1, limits::facts);
}

void define_fact(ObjectStore& store, Slot owner, Fact fact, std::string_view map) {
  if (fact.value.kind == ValueKind::Number)
    fact.value.number = std::clamp(fact.value.number, fact.lowest, fact.highest);
  FactData data{std::move(fact), store.crowd.now};
  if (data.fact.value.target.get_if<Point>() != nullptr) data.map = map.empty() ? store.realm.map : map;
  // A game may well set a fact in every frame.
  const FactData* old = find_fact(facts_of(store, owner), data.fact.name);
  if (old != nullptr && data.fact.drift == 0 && old->fact == data.fact && old->map == data.map) return;
  for_each_owning(store, owner, [&](ObjectStore& each) {
    Facts& facts = edit_facts(each, owner, data.fact.name);
    auto place = place_of_fact(facts, data.fact.name);
    if (place == facts.end() || place->fact.name != data.fact.name) place = facts.emplace(place);
    *place = data;
  });
}

void set_fact(ObjectStore& store, Slot owner, std::string_view name, const Value& value, std::string_view map) {
  const FactData* old = find_fact(facts_of(store, owner), name);
  Fact fact = old != nullptr ? old->fact : Fact{std::string(name)};
  fact.value = value;
  define_fact(store, owner, std::move(fact), map);
}

void remove_fact(ObjectStore& store, Slot owner, std::string_view name) {
  for_each_owning(store, owner, [&](ObjectStore& each) {
    if (find_fact(facts_of(each, owner), name) == nullptr) return;
    Facts& facts = edit_facts(each, owner, name);
    facts.erase(place_of_fact(facts, name));
    if (facts.empty() && owner != none) each.own_facts.erase(owner);
  });
}

double clock_rate(const ObjectStore& store) {
  const ClockData& clock = store.society.clock;
  return clock.paused ? 0 : seconds_in_day / (clock.day_seconds * store.crowd.steps_per_second);
}

double clock_seconds(const ObjectStore& store) {
  const ClockData& clock = store.society.clock;
  if (clock.paused) return clock.seconds;
  // Dividing last keeps round times exact.
  return clock.seconds + static_cast<double>(store.crowd.now - clock.since) * seconds_in_day /
                             (clock.day_seconds * store.crowd.steps_per_second);
}

double seconds_at_hour(double hour) { return std::floor(hour * seconds_in_hour * 1'000 + 0.5) / 1'000; }

Step step_after_gap(const ObjectStore& store, double gap, double rate) {
  constexpr double ages = 1e15;
  if (rate == 0 || (gap != 0 && (gap < 0) != (rate < 0))) return never;
  return store.crowd.now + static_cast<Step>(std::clamp(gap / rate, 1.0, ages));
}

Step step_at_clock(const ObjectStore& store, double seconds) {
  return step_after_gap(store, seconds - clock_seconds(store), clock_rate(store));
}

Clock clock_of(const ObjectStore& store) {
  const double seconds = clock_seconds(store);
  const double days = std::floor(seconds / seconds_in_day);
  // After so many weeks it starts again, which keeps the day within its type.
  constexpr double longest_calendar = 7e8;
  return {(seconds - days * seconds_in_day) / seconds_in_hour,
          static_cast<int>(days - longest_calendar * std::floor(days / longest_calendar)) + 1,
          store.society.clock.day_seconds, store.society.clock.paused};
}

void set_clock(ObjectStore& store, const Clock& clock) {
  if (clock == clock_of(store)) return;
  for_each_sharing(store, [&](ObjectStore& each) {
    each.society.clock = {(clock.day - 1) * seconds_in_day + seconds_at_hour(clock.hour), each.crowd.now,
                          clock.day_seconds, clock.paused};
    each.wakeups.note_change_for_all(topic::clock);
  });
}

}  // namespace npc::objects
