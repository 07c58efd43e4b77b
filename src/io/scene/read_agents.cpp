#include "io/scene/read_agents.hpp"

#include "io/scene/fields.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"

namespace npc::io {
namespace {

/// What a copy of it counts towards `scene_limits::pieces`.
std::size_t pieces_in(const AgentDef& def) {
  std::size_t pieces = 0;
  schema::for_each<std::string>(
      def, [&](const std::string& text, const Spec&) { pieces += 1 + text.size() / scene_limits::bytes_in_piece; });
  return pieces;
}

}  // namespace

void AgentReader::place() {
  const Nodes kinds = section(reader_, scene_.file, "kinds");
  for (const Node* node : kinds) kinds_[node->key].node = node;
  for (const Node* node : kinds) keys_of(kinds_[node->key]);
  for (const Node* node : section(reader_, scene_.file, "agents", limits::objects)) {
    if (reader_.has_stopped()) return;
    Entry& entry = scene_.file.entries.emplace_back(Entry{.origin = node->origin});
    const AgentKeys keys = read_entry(*node, entry);
    entries_.push_back({&entry, keys.order, keys.reactions});
  }
}

void AgentReader::read_orders() {
  mentioned_by_things_ = std::exchange(reader_.mentions, {});
  for (Placed& placed : entries_) placed.mentions = read_orders(*placed.entry, placed.order, placed.reactions);
  // A kind that nobody has may have mistakes too.
  for (const auto& kind : kinds_) {
    Entry unused;
    read_orders(unused, kind.second.keys.order, kind.second.keys.reactions);
  }
}

void AgentReader::settle_mentions() {
  io::settle_mentions(reader_, scene_.file, mentioned_by_things_, {});
  for (const Placed& placed : entries_) {
    placed.entry->far_goals =
        io::settle_mentions(reader_, scene_.file, placed.mentions, std::get<AgentDef>(placed.entry->def).facts);
  }
}

void AgentReader::give_orders() {
  for (const Placed& placed : entries_) give_orders(*placed.entry, placed.order, placed.reactions);
}

/// Those of the table's `kind`, with its own laid over them.
AgentKeys AgentReader::read_keys(Fields& fields) {
  AgentKeys keys;
  if (const Node* kind = fields.take({"kind", "name"})) keys = inherited_from(*kind);
  if (const Node* order = fields.take({"order", "order"})) keys.order = order;
  fields.read_record(keys.def, [&](const schema::FieldInfo& info, std::vector<Reaction>& /*later*/) {
    if (const Node* reactions = fields.take({info.name, "reactions", info.spec})) keys.reactions = reactions;
  });
  fields.finish();
  add_games_keys(reader_, fields.games_keys(), "", keys.def.facts);
  if (!keys.def.faction.empty()) {
    for (const std::string_view word : {std::string_view(keys.def.faction), {"ally"}, {"neutral"}, {"enemy"}})
      reader_.define(Role::Tag, word);
  }
  for (const std::string& tag : keys.def.tags) reader_.define(Role::Tag, tag);
  for (const Stack& stack : keys.def.inventory) reader_.define(Role::ItemKind, stack.kind);
  return keys;
}

const AgentKeys& AgentReader::keys_of(Kind& kind) {
  if (kind.state != Kind::State::Unread || !reader_.spend(scene_limits::pieces_in_thing, kind.node->origin)) {
    return kind.keys;
  }
  kind.state = Kind::State::BeingRead;
  ++depth_;
  Fields fields(reader_, *kind.node, "kind");
  fields.leave_out("name");
  fields.leave_out("position");
  kind.keys = read_keys(fields);
  kind.keys.kind = kind.node->key;
  --depth_;
  kind.state = Kind::State::Read;
  return kind.keys;
}

AgentKeys AgentReader::inherited_from(const Node& name) {
  if (!read_name(reader_, name, "kind")) return {};
  const auto found = kinds_.find(name.text);
  if (found == kinds_.end()) {
    if (reader_.has_lost_names || !reader_.spend(kinds_.size(), name.origin)) return {};
    reader_.fail(name.origin, "no kind is called {}{}", excerpt(name.text), Speller(name.text, kinds_).advice());
  } else if (found->second.state == Kind::State::BeingRead) {
    reader_.fail(name.origin, "{} is a kind of itself", excerpt(name.text));
  } else if (depth_ > scene_limits::nesting) {
    reader_.problems.exceed(name.origin, "too many kinds of each other", scene_limits::nesting);
  } else if (const AgentKeys& keys = keys_of(found->second); reader_.spend(pieces_in(keys.def), name.origin)) {
    return keys;
  }
  return {};
}

/// Reads one element of `agents`, and spawns those that it asks for.
AgentKeys AgentReader::read_entry(const Node& node, Entry& entry) {
  Fields fields(reader_, node, "agent");
  std::string name;
  const Node* name_node = fields.read("name", name, as::name);
  reader_.has_lost_names = reader_.has_lost_names || (name_node != nullptr && name.empty());
  Point position;
  const Node* where = fields.read("position", position);
  std::optional<Region> region;
  if (where != nullptr && fields.is_placeable()) region = Region{position};
  if (const Node* area = fields.take({"area", "where"})) {
    where = area;
    region = read_region(reader_, *area, "area");
  }
  int count = 1;
  const bool is_counted = fields.read("count", count, as::between(0, scene_limits::agents)) != nullptr;
  fields.require_one_of({"position", "area"});
  AgentKeys keys = read_keys(fields);

  const Region spot{region ? region->middle : Point{}};
  Thing agent{ThingType::Agent, node.origin, spot, true, keys.kind, false};
  if (keys.kind.empty()) agent.name = word_for(ThingType::Agent);
  if (!name.empty()) claim_name(reader_, agent, name, *name_node);
  keys.def.name = name;
  keys.def.position = agent.region.middle;
  entry.def = keys.def;
  placed_ += count;
  if (placed_ > scene_limits::agents) {
    reader_.stop(node.origin, fmt::format("that makes {} agents", placed_), scene_limits::agents);
  }
  const std::size_t pieces_each = pieces_in(keys.def) + keys.kind.size() / scene_limits::bytes_in_piece;
  if (!reader_.spend(static_cast<std::size_t>(count) * pieces_each, node.origin)) return keys;

  const std::uint64_t seed = seeds_();
  std::vector<Point> starts;
  if (region && count == 1 && region->outline.empty()) {
    starts = {region->middle};
  } else if (region && count > 0 && scene_.has_ground) {
    starts = scatter(reader_, scene_.world(), {*region, count, keys.def.radius, seed, where->origin, keys.def.terrain});
  }
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    Thing& added = scene_.file.directory.add(agent, is_counted || !agent.is_named);
    if (i >= starts.size()) continue;
    added.start = starts[i];
    add_thing(reader_, scene_, entry, added, where->origin);
  }
  return keys;
}

void AgentReader::provide_behaviours(const OrderNotes& notes) {
  for (const auto& [name, origin] : notes.custom_behaviours) {
    if (options_.behaviours.contains(name) || !scene_.file.missing_behaviours.insert(name).second) continue;
    reader_.warn(origin, "the game has given no behaviour called {}, so its agents stand{}", excerpt(name),
                 Speller(name, options_.behaviours).advice());
    scene_.world().define_behaviour(name, stand_in_behaviour);
  }
}

std::vector<Mention> AgentReader::read_orders(Entry& entry, const Node* order, const Node* reactions) {
  const std::size_t pieces_before = reader_.pieces;
  OrderNotes notes;
  if (order != nullptr) entry.order = read_order(reader_, *order, notes).value_or(Idle{});
  if (reactions != nullptr) entry.reactions = read_reactions(reader_, *reactions, notes);
  provide_behaviours(notes);
  entry.legs = std::move(notes.legs);
  if (!entry.things.empty()) reader_.spend((entry.things.size() - 1) * (reader_.pieces - pieces_before), entry.origin);
  return std::exchange(reader_.mentions, {});
}

void AgentReader::give_orders(const Entry& entry, const Node* order, const Node* reactions) {
  if (reader_.has_stopped()) return;
  const auto report = [&](const Node& node, const Result<void>& done) {
    if (!done) reader_.refused(node.origin, done.error());
  };
  for (const Thing* agent : entry.things) {
    if (reactions != nullptr) report(*reactions, scene_.world().set_reactions({agent->id}, entry.reactions));
    if (order != nullptr) report(*order, scene_.world().order({agent->id}, entry.order));
  }
}

}  // namespace npc::io
