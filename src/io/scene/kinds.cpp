#include "io/scene/kinds.hpp"

#include "io/scene/read_terrain.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace npc::io {
namespace {

void read_senses(Reader& reader, const Node& node, Senses& senses) {
  Fields fields(reader, node, "senses");
  if (const Node* watches = fields.names("watches", senses.watches)) {
    for (const std::string& tag : senses.watches) reader.use(Vocabulary::Tag, tag, watches->origin);
  }
  fields.number("sight_range", senses.sight_range, ranges::metres);
  fields.number("field_of_view", senses.field_of_view, {0, 6.3, "radians"});
  fields.number("notice_seconds", senses.notice_seconds, ranges::seconds);
  fields.number("lose_seconds", senses.lose_seconds, ranges::seconds);
  fields.number("memory_seconds", senses.memory_seconds, ranges::seconds);
  fields.number("hearing", senses.hearing, {0, 1'000});
  fields.finish();
}

void read_definition(Fields& fields, AgentDef& def) {
  constexpr Range speed{0, limits::speed, "metres per second"};
  Reader& reader = fields.reader();
  fields.direction("facing", def.facing);
  fields.number("radius", def.radius, {0, limits::radius, "metres"});
  fields.number("walk_speed", def.walk_speed, speed);
  fields.number("run_speed", def.run_speed, speed);
  fields.number("acceleration", def.acceleration, {0.001, 1e6, "metres per second squared", "instant", instant});
  fields.number("turn_rate", def.turn_rate, {0.001, 1e6, "radians per second", "instant", instant});
  fields.boolean("moved_by_host", def.moved_by_host);
  fields.whole("user_data", def.user_data, ranges::any_bits);
  fields.whole("priority", def.priority, {-100, 100});
  fields.boolean("immovable", def.immovable);
  fields.boolean("avoided", def.avoided);
  fields.whole("layers", def.layers, {0, UINT32_MAX});
  if (fields.names("tags", def.tags) != nullptr) {
    for (const std::string& tag : def.tags) reader.define(Vocabulary::Tag, tag);
  }
  if (const Node* senses = fields.take({"senses", "senses"})) read_senses(reader, *senses, def.senses);
  if (fields.stacks("inventory", def.inventory) != nullptr) {
    for (const Stack& stack : def.inventory) reader.define(Vocabulary::ItemKind, stack.kind);
  }
  fields.whole("capacity", def.capacity, {0, limits::stack, "", "any", -1});
  fields.boolean("opens_doors", def.opens_doors);
  if (const Node* terrain = fields.take({"terrain", "terrain_rules"}))
    read_terrain_rules(reader, *terrain, def.terrain);
}

}  // namespace

std::size_t pieces_in(const AgentDef& def) {
  std::size_t pieces = 0;
  for (const std::string& tag : def.tags) pieces += 1 + tag.size() / scene_limits::bytes_in_piece;
  for (const std::string& tag : def.senses.watches) pieces += 1 + tag.size() / scene_limits::bytes_in_piece;
  for (const Stack& stack : def.inventory) pieces += 1 + stack.kind.size() / scene_limits::bytes_in_piece;
  for (const TerrainRule& rule : def.terrain) pieces += 1 + rule.kind.size() / scene_limits::bytes_in_piece;
  return pieces;
}

Kinds::Kinds(Reader& reader, const std::vector<const Node*>& entries) : reader_(reader) {
  for (const Node* entry : entries) kinds_[entry->key].node = entry;
  for (const Node* entry : entries) traits_of(kinds_[entry->key]);
}

Traits Kinds::read_traits(Fields& fields) {
  Traits traits;
  if (const Node* kind = fields.take({"kind", "name"})) traits = inherited_from(*kind);
  read_definition(fields, traits.def);
  if (const Node* order = fields.take({"order", "order"})) traits.order = order;
  if (const Node* reactions = fields.take({"reactions", "reactions"})) traits.reactions = reactions;
  return traits;
}

std::vector<const Traits*> Kinds::all() const {
  std::vector<const Traits*> list;
  list.reserve(kinds_.size());
  for (const auto& entry : kinds_) list.push_back(&entry.second.traits);
  return list;
}

const Traits& Kinds::traits_of(Kind& kind) {
  if (kind.state != Kind::State::Unread || !reader_.spend(scene_limits::pieces_in_thing, kind.node->origin)) {
    return kind.traits;
  }
  kind.state = Kind::State::BeingRead;
  ++depth_;
  Fields fields(reader_, *kind.node, "kind");
  kind.traits = read_traits(fields);
  kind.traits.kind = kind.node->key;
  fields.finish();
  --depth_;
  kind.state = Kind::State::Read;
  return kind.traits;
}

Traits Kinds::inherited_from(const Node& name) {
  if (!read_name(reader_, name, "kind")) return {};
  const auto found = kinds_.find(name.text);
  if (found == kinds_.end()) {
    if (reader_.has_lost_names || !reader_.spend(kinds_.size(), name.origin)) return {};
    Speller speller(name.text);
    for (const auto& entry : kinds_) speller.consider(entry.first);
    reader_.problems.error(name.origin, fmt::format("no kind is called {}{}", excerpt(name.text), speller.advice()));
  } else if (found->second.state == Kind::State::BeingRead) {
    reader_.problems.error(name.origin, fmt::format("{} is a kind of itself", excerpt(name.text)));
  } else if (depth_ > scene_limits::nesting) {
    reader_.problems.error(name.origin,
                           fmt::format("too many kinds of each other; the limit is {}", scene_limits::nesting),
                           ErrorCode::LimitExceeded);
  } else if (const Traits& traits = traits_of(found->second); reader_.spend(pieces_in(traits.def), name.origin)) {
    return traits;
  }
  return {};
}

}  // namespace npc::io
