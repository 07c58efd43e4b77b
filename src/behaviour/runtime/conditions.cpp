#include "behaviour/runtime/conditions.hpp"

#include "behaviour/runtime/named_targets.hpp"
#include "objects/factions.hpp"
#include "objects/facts.hpp"
#include "objects/items.hpp"
#include "objects/portals.hpp"
#include "objects/senses.hpp"
#include "objects/spots.hpp"
#include "objects/things.hpp"

namespace npc::behaviour {
namespace {

using Op = schema::Condition::Op;
namespace topic = objects::topic;

// Metres within which `distance` looks for one of a group. Looking further would cost a pass over the whole crowd.
constexpr double furthest_of_group = 30;

Term truth_term(bool truth) { return {ValueKind::Truth, truth ? 1.0 : 0.0}; }

Term number_term(double number, double slope = 0) {
  const auto bounded = [](double value) { return std::clamp(value, -limits::number, limits::number); };
  // Adding zero turns -0 into 0.
  return {ValueKind::Number, bounded(number) + 0.0, bounded(slope)};
}

bool is_numeric(const Term& term) { return term.kind <= ValueKind::Truth; }

bool is_inside(TaskContext self, std::string_view word) {
  const objects::ObjectStore& store = self.objects();
  const std::string_view name = name_meant(self, word);
  for (auto in = store.in_zones.lower_bound({self.slot(), 0}); in != store.in_zones.end() && in->first == self.slot();
       ++in) {
    if (store.zones[in->second].definition.name == name) return true;
  }
  const Polygon& area = area_called(self, word);
  return name == store.realm.map || (!area.empty() && base::Area(area).contains(self.body().position));
}

}  // namespace

Roll roll_each_second(TaskContext self, std::uint64_t salt, Step from) {
  const auto second = static_cast<Step>(self.crowd().steps_per_second);
  const Step began = self.crowd().now - (self.crowd().now - from) % second;
  return {base::scrambled(salt) + began, began + second};
}

void Judge::poll() {
  const crowd::Crowd& crowd = self_.crowd();
  // Rounded down, so that it is never more than a tenth of a second.
  const Step period = std::max<Step>(1, static_cast<Step>(crowd.steps_per_second) / 10);
  note(crowd.now + period - (crowd.now + self_.slot()) % period);
}

double Judge::lead(const Term& a, const Term& b) {
  note(step_after_gap(self_.objects(), b.number - a.number, a.slope - b.slope));
  return a.number - b.number;
}

bool Judge::is_true(const Term& term) {
  if (is_numeric(term)) return lead(term, {}) != 0;
  if (term.target == nullptr) return !term.text.empty();
  // Nothing says when a thing is removed.
  const bool is_there = *term.target && fault_of(self_.objects(), *term.target) == nullptr;
  if (is_there) poll();
  return is_there;
}

Term Judge::read_fact(const std::string& name) {
  outlook_.reads |= topic::named(name);
  const objects::FactData* data = fact_known_to(self_.objects(), self_.slot(), name);
  if (data == nullptr) return {};
  const Fact& fact = data->fact;
  Term term{fact.value.kind, number_of(self_.objects(), *data), 0, fact.value.text};
  if (term.kind == ValueKind::Target) term.target = &fact.value.target;
  const double bound = fact.drift > 0 ? fact.highest : fact.lowest;
  if (term.kind != ValueKind::Number || fact.drift == 0 || term.number == bound) return term;
  term.slope = fact.drift * self_.crowd().step_seconds;
  note(step_after_gap(self_.objects(), bound - term.number, term.slope));
  return term;
}

Term Judge::read_clock(const Node& node) {
  const objects::ObjectStore& store = self_.objects();
  const Clock clock = clock_of(store);
  const double hours_in_step = clock_rate(store) / objects::seconds_in_hour;
  outlook_.reads |= topic::clock;
  note(step_after_gap(store, 24 - clock.hour, hours_in_step));
  if (node.op == Op::Time) return number_term(clock.hour, hours_in_step);
  return node.op == Op::Day ? number_term(clock.day) : truth_term(static_cast<int>(clock.weekday()) == node.number);
}

/// Those that it watches for count from when it has noticed them, and any others while they are in its view.
int Judge::count_seen(const std::string& word) {
  objects::ObjectStore& store = self_.objects();
  const Slot slot = self_.slot();
  outlook_.reads |= topic::sightings;
  poll();
  int count = 0;
  for (const objects::Contact& contact : contacts_of(store, slot)) {
    const Slot other = store.agent_ids.slot_of(contact.agent).value_or(none);
    if (contact.in_sight && other != none && answers_to(store, slot, other, word)) ++count;
  }
  const Senses& senses = senses_of(store, slot);
  if (std::ranges::count(senses.watches, word) > 0) return count;
  // The game's sight test may ask for another list meanwhile.
  base::ShortList<Slot> unwatched;
  for (const Slot other : bodies_near(store.crowd, self_.body().position, senses.sight_range)) {
    if (other != slot && answers_to(store, slot, other, word) && !watches_for(store, slot, other))
      unwatched.push_back(other);
  }
  std::sort(unwatched.begin(), unwatched.end());
  for (const Slot other : unwatched) {
    const objects::Contact* contact = contact_with(store, slot, store.agent_ids.id_of(other));
    if ((contact == nullptr || !contact->in_sight) && is_in_view(store, slot, other)) ++count;
  }
  return count;
}

double Judge::highest_awareness(const std::string& word) {
  objects::ObjectStore& store = self_.objects();
  poll();
  float highest = 0;
  for (const objects::Contact& contact : contacts_of(store, self_.slot())) {
    const Slot other = store.agent_ids.slot_of(contact.agent).value_or(none);
    if (other != none && answers_to(store, self_.slot(), other, word))
      highest = std::max(highest, awareness_of(senses_of(store, self_.slot()), contact));
  }
  return highest;
}

/// In a straight line. It is more than `most` if there is no such thing within that.
double Judge::distance_to(const std::string& word, double most) {
  poll();
  if (is_inside(self_, word)) return 0;
  const Target nearest = look_up(self_, word, schema::as::plain.or_group(), {.most = most});
  const std::optional<base::Location> there = position_of(self_.objects(), nearest);
  return there ? crowd::length_of_way(location_of(self_.body()), *there) : limits::number;
}

Term Judge::read_agent(const Node& node) {
  objects::ObjectStore& store = self_.objects();
  const Slot slot = self_.slot();
  if (node.op == Op::Subject) {
    const std::optional<Slot> other = store.agent_ids.slot_of(subject_);
    return truth_term(other && answers_to(store, slot, *other, node.word));
  }
  outlook_.reads |= topic::belongings;
  if (node.op == Op::Holds) return number_term(count_of(store, slot, node.word));
  if (node.op == Op::Tagged)
    return truth_term(store.profile(slot).has_tag(node.word) || store.profile(slot).faction == node.word);
  const auto [map, word] = split_map(store, node.word);
  if (!store.realm.is_here(map)) {
    // Nothing says when another map's spots change.
    poll();
    const objects::ObjectStore* there = store_called(*store.realm.atlas, map);
    return truth_term(node.op == Op::Free && there != nullptr &&
                      may_use_any(store, slot, spots_called(*there, word).free));
  }
  const objects::Claim* claim = store.claims.all.find(slot);
  const bool has_one =
      claim != nullptr && claim->holds() && objects::is_called(store.spots[claim->spot].definition, word);
  if (node.op == Op::Occupies) return truth_term(has_one && claim->stage == objects::Claim::Stage::Seated);
  // The one that it holds counts as free, or an option that claims the last would rule itself out.
  outlook_.reads |= topic::named(word);
  return truth_term(has_one || may_use_any(store, slot, spots_called(store, word).free));
}

Term Judge::arithmetic(const Node& node) {
  const Term a = evaluate(node.left);
  const Term b = evaluate(node.right);
  if (node.op == Op::Add) return number_term(a.number + b.number, a.slope + b.slope);
  if (node.op == Op::Subtract) return number_term(a.number - b.number, a.slope - b.slope);
  if (node.op == Op::Multiply) {
    if (a.slope != 0 && b.slope != 0) poll();
    return number_term(a.number * b.number, a.slope * b.number + a.number * b.slope);
  }
  if (b.slope != 0 || (node.op == Op::Remainder && a.slope != 0)) poll();
  if (b.number == 0) return number_term(0);
  if (node.op == Op::Divide) return number_term(a.number / b.number, a.slope / b.number);
  return number_term(a.number - b.number * std::floor(a.number / b.number));
}

bool Judge::compare(const Node& node) {
  const Term b = evaluate(node.right);
  const Node& left = tree_->nodes[node.left];
  // There is no need to look further than what it is compared with.
  const Term a = left.op == Op::Distance
                     ? number_term(distance_to(left.word, std::clamp(b.number + 1, 0.0, base::longest_distance)))
                     : evaluate(node.left);
  if (!is_numeric(a) || !is_numeric(b)) {
    const bool are_equal = a.kind == b.kind && a.text == b.text && (a.target == nullptr || *a.target == *b.target);
    return node.op == (are_equal ? Op::Equal : Op::Unequal);
  }
  const double ahead = lead(a, b);
  if (ahead == 0) return node.op == Op::Equal || node.op == Op::AtMost || node.op == Op::AtLeast;
  return node.op == Op::Unequal || node.op == (ahead < 0 ? Op::Less : Op::Greater) ||
         node.op == (ahead < 0 ? Op::AtMost : Op::AtLeast);
}

bool Judge::is_between(const Node& node) {
  const Term value = evaluate(node.left);
  const Term low = evaluate(node.right);
  const Term high = evaluate(node.third);
  const bool is_past_low = lead(value, low) >= 0;
  const bool is_before_high = lead(value, high) < 0;
  const bool wraps = lead(low, high) > 0;
  return is_numeric(value) && (wraps ? is_past_low || is_before_high : is_past_low && is_before_high);
}

Term Judge::evaluate(schema::Condition::Index index) {
  const Node& node = tree_->nodes[index];
  switch (node.op) {
    case Op::Number:
      return number_term(node.number);
    case Op::Truth:
      return truth_term(node.number != 0);
    case Op::Text:
      return {.kind = ValueKind::Text, .text = node.word};
    case Op::Fact:
      return read_fact(node.word);
    case Op::Time:
    case Op::Day:
    case Op::Weekday:
      return read_clock(node);
    case Op::Sees:
      return number_term(count_seen(node.word));
    case Op::Awareness:
      return number_term(highest_awareness(node.word));
    case Op::Near: {
      const double most = std::clamp(evaluate(node.left).number, 0.0, base::longest_distance);
      return truth_term(distance_to(node.word, most) <= most);
    }
    case Op::Distance:
      return number_term(distance_to(node.word, furthest_of_group));
    case Op::Inside:
      poll();
      return truth_term(is_inside(self_, node.word));
    case Op::Chance: {
      note(roll_.stands_until);
      const AgentStore& store = actor_of(self_).store;
      base::Random dice = base::Random::stream(base::scrambled(roll_.salt) + index, luck_of(store, self_.slot()));
      return truth_term(lead(number_term(dice.between(0, 1)), evaluate(node.left)) < 0);
    }
    case Op::Not:
      return truth_term(!test(node.left));
    case Op::And:
      return truth_term(test(node.left) && test(node.right));
    case Op::Or:
      return truth_term(test(node.left) || test(node.right));
    case Op::Between:
      return truth_term(is_between(node));
    default:
      if (node.op < Op::Not) return read_agent(node);
      return node.op < Op::Equal ? arithmetic(node) : truth_term(compare(node));
  }
}

Term Judge::term(std::string_view formula, Roll roll) {
  if (formula.empty()) return {};
  tree_ = &parse_once(actor_of(self_).store, formula);
  roll_ = roll;
  return evaluate(static_cast<schema::Condition::Index>(tree_->nodes.size() - 1));
}

bool Judge::holds(std::string_view condition, Roll roll) { return condition.empty() || is_true(term(condition, roll)); }

Value Judge::value(std::string_view formula, Roll roll) {
  const Term result = term(formula, roll);
  Value value;
  value.kind = result.kind;
  value.number = result.number;
  value.text = result.text;
  if (result.target != nullptr) value.target = *result.target;
  return value;
}

const schema::Condition& parse_once(AgentStore& store, std::string_view text) {
  auto found = store.parsed_conditions.find(text);
  if (found == store.parsed_conditions.end())
    found = store.parsed_conditions.try_emplace(std::string(text), text).first;
  return found->second;
}

void prune_parsed_conditions(AgentStore& store) {
  constexpr std::size_t always_kept = 4'096;
  constexpr std::size_t kept_for_each_agent = 8;
  if (store.parsed_conditions.size() > always_kept + kept_for_each_agent * store.agent_ids.population())
    store.parsed_conditions.clear();
}

}  // namespace npc::behaviour
