#include "io/scene/society.hpp"

#include "io/scene/fields.hpp"
#include "io/scene/fingerprint.hpp"
#include "io/scene/manifest.hpp"
#include "io/scene/other_maps.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/spelling.hpp"

namespace npc::io {
namespace {

// Fingerprints of what the file said, in hexadecimal. A scene that says nothing of either attaches nothing.
constexpr std::string_view clock_key = "npc/scene/clock";

void read_clock(Reader& reader, const Node& table, SocietyDef& society) {
  Clock clock;
  Fields fields(reader, table, "clock");
  fields.read("start", clock.hour, as::hours);
  fields.leave_out("hour");
  if (fields.read_record(clock).finish()) society.clock = clock;
}

void read_faction(Reader& reader, const Node& table, SocietyDef& society) {
  if (!read_name(reader, Node::of_text(table.key, table.key_origin), "the name of a faction")) return;
  reader.define(Role::Tag, table.key);
  Fields fields(reader, table, "faction");
  for (const auto& [key, relation] : {std::pair("allies", Relation::Ally), {"enemies", Relation::Enemy}}) {
    std::vector<std::string> others;
    const Node* node = fields.read(key, others, as::tag.up_to(limits::list));
    for (const std::string& other : others) {
      const Standing standing{std::min(table.key, other), std::max(table.key, other), relation};
      const auto contradicts = [&](const Standing& known) {
        return known.faction == standing.faction && known.other == standing.other &&
               known.relation != standing.relation;
      };
      if (!reader.spend(society.relations.size() / 8, node->origin)) return;
      if (std::ranges::any_of(society.relations, contradicts))
        reader.fail(node->origin, "{} and {} are both allies and enemies; keep one", excerpt(table.key),
                    excerpt(other));
      society.relations.push_back(standing);
    }
  }
  fields.finish();
}

bool has_fact(std::span<const Fact> sorted, const std::string& name) {
  return std::ranges::binary_search(sorted, name, {}, &Fact::name);
}

void add_fact(std::vector<Fact>& sorted, Fact fact) {
  if (!has_fact(sorted, fact.name) && sorted.size() < limits::facts)
    sorted.insert(std::ranges::lower_bound(sorted, fact.name, {}, &Fact::name), std::move(fact));
}

/// The game may bring it, so it is only an error if it is nearly something that the scene has.
void report_unknown(Reader& reader, const Mention& mention, const Speller& speller, const std::string& complaint) {
  constexpr std::size_t pieces_in_search = 1000;
  if (reader.has_lost_names || !reader.spend(pieces_in_search, mention.origin)) return;
  if (speller.best().empty() || speller.best() == mention.word)
    return reader.problems.warning(mention.origin, complaint);
  reader.problems.error(mention.origin, complaint + speller.advice());
}

void settle_name(Reader& reader, const Mention& mention) {
  const ThingTypes all{ThingType::Agent, ThingType::Door, ThingType::Item,     ThingType::Zone,
                       ThingType::Link,  ThingType::Spot, ThingType::Obstacle, ThingType::Place};
  constexpr std::array roles{Role::Tag, Role::SpotName, Role::Fact};
  if (!reader.directory.find_all(mention.word, all).empty() ||
      std::ranges::any_of(roles, [&](Role role) { return reader.is_defined(role, mention.word); }) ||
      is_on_another_map(reader, mention.word) ||
      (!names_another_map(reader, mention.word) && is_far_target(reader, mention.word, {})) || reader.has_stopped())
    return;
  Speller speller(mention.word);
  for (const Role role : roles) {
    for (const std::string& word : reader.defined_words[role]) speller.consider(word);
  }
  for (const Thing& thing : reader.directory.things()) {
    if (thing.is_named && thing.number <= 1) speller.consider(thing.name);
  }
  report_unknown(reader, mention, speller,
                 fmt::format("nothing in the scene has the name or tag {}", excerpt(mention.word)));
}

void settle_fact(Reader& reader, SocietyDef& society, const Mention& mention, std::span<const Fact> own) {
  if (has_fact(own, mention.word) || has_fact(society.facts, mention.word)) return;
  add_fact(society.facts, {mention.word});
  if (reader.facts_set.contains(mention.word) || reader.has_stopped()) return;
  const bool is_anothers = reader.is_defined(Role::Fact, mention.word);
  Speller speller(mention.word, reader.defined_words[Role::Fact]);
  for (const std::string_view word : {"time", "day", "true", "false"}) speller.consider(word);
  for (const std::string& word : words_of<Weekday>()) speller.consider(word);
  report_unknown(reader, mention, speller,
                 fmt::format("nobody sets the fact {}{}", excerpt(mention.word), is_anothers ? " for this agent" : ""));
}

template <class T>
std::string print_of(const T& value) {
  return fmt::format("{:016x}", Fingerprint{}.add(value).hash);
}

std::string print_of_facts(const SceneFile& file) {
  std::string prints = file.society.facts.empty() ? "" : print_of(file.society.facts);
  if (!file.society.places.empty()) prints += print_of(file.society.places);
  if (!file.society.relations.empty()) prints += print_of(file.society.relations);
  for (const Entry& entry : file.entries) {
    const auto* agent = std::get_if<AgentDef>(&entry.def);
    if (agent != nullptr && !agent->facts.empty()) prints += print_of(agent->facts);
  }
  return prints.empty() ? "" : print_of(prints);
}

/// A clock that runs already keeps its time.
Result<void> add_clock(World& world, const std::optional<Clock>& given) {
  if (!given || world.attachment(clock_key) == print_of(*given)) return {};
  Clock clock = world.attachment(clock_key).empty() ? *given : world.clock();
  clock.day_seconds = given->day_seconds;
  if (Result<void> set = world.set_clock(clock); !set) return set;
  return world.attach(clock_key, print_of(*given));
}

}  // namespace

void read_society(Reader& reader, SceneFile& file) {
  if (const Node* clock = file.scene.find("clock")) read_clock(reader, *clock, file.society);
  if (const Node* facts = file.scene.find("facts")) read_facts(reader, *facts, file.society.facts);
  for (const Node* faction : section(reader, file, "factions")) read_faction(reader, *faction, file.society);
}

void add_to_society(SocietyDef& society, const SocietyDef& more) {
  if (!society.clock) society.clock = more.clock;
  for (const Fact& fact : more.facts) add_fact(society.facts, fact);
  society.relations.insert(society.relations.end(), more.relations.begin(), more.relations.end());
}

std::vector<Mention> settle_mentions(Reader& reader, SceneFile& file, std::span<const Mention> mentions,
                                     std::span<const Fact> own) {
  std::vector<Mention> elsewhere;
  for (const Mention& mention : mentions) {
    if (mention.as == Mention::As::Name) settle_name(reader, mention);
    if (mention.as == Mention::As::Fact) settle_fact(reader, file.society, mention, own);
    // A fact's text may name a place.
    const std::span<const Fact> facts = has_fact(own, mention.word) ? own : std::span<const Fact>(file.society.facts);
    if (mention.as == Mention::As::Elsewhere) elsewhere.push_back(mention);
    if (mention.as == Mention::As::Fact || !has_fact(facts, mention.word)) continue;
    const std::string text = std::ranges::lower_bound(facts, mention.word, {}, &Fact::name)->value.text;
    if (!reader.directory.find_all(text, {ThingType::Place}).empty() || !names_another_map(reader, text)) continue;
    if (is_on_another_map(reader, text)) {
      elsewhere.push_back({Mention::As::Elsewhere, text, mention.origin});
    } else if (!reader.has_lost_names) {
      reader.warn(mention.origin, "the fact {} is {}, and that map has nothing of the name", excerpt(mention.word),
                  excerpt(text));
    }
  }
  return elsewhere;
}

void forget_society(World& world) { static_cast<void>(world.attach(society_key, {})); }

Result<bool> add_society(World& world, const SceneFile& file) {
  if (const Result<void> added = add_clock(world, file.society.clock); !added) return added.error();
  const std::string print = print_of_facts(file);
  if (world.attachment(society_key) == print) return false;
  const std::vector<Fact> facts = world.facts();
  for (const Fact& fact : file.society.facts) {
    const auto known = std::ranges::lower_bound(facts, fact.name, {}, &Fact::name);
    if (known != facts.end() && known->name == fact.name && known->value.kind != ValueKind::Nothing) continue;
    if (const Result<void> added = world.define_fact(fact); !added) return added.error();
  }
  for (const Place& place : file.society.places) {
    if (const Result<void> added = world.set_place(place); !added) return added.error();
  }
  std::set<std::pair<std::string, std::string>> pairs;
  for (const Standing& known : world.relations()) pairs.emplace(known.faction, known.other);
  for (const auto& [faction, other, relation] : file.society.relations) {
    if (pairs.contains({faction, other})) continue;
    if (const Result<void> added = world.set_relation(faction, other, relation); !added) return added.error();
  }
  if (const Result<void> attached = world.attach(society_key, print); !attached) return attached.error();
  return true;
}

}  // namespace npc::io
