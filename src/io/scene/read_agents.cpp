#include "io/scene/read_agents.hpp"

#include "io/scene/kinds.hpp"
#include "io/scene/places.hpp"
#include "io/scene/read_objects.hpp"
#include "io/scene/scatter.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <random>

namespace npc::io {
namespace {

/// One entry of `agents`.
struct AgentEntry {
  Traits traits{};
  const Node* name = nullptr;
  int count = 1;
  bool is_counted = false;
  const Node* where = nullptr;
  std::optional<Region> region{};
};

class AgentReader {
 public:
  AgentReader(Reader& reader, Stage& stage, const Casting& casting)
      : reader_(reader), stage_(stage), casting_(casting), kinds_(reader, casting.kinds), seeds_(casting.seed) {}

  void read() && {
    std::vector<Traits> traits;
    for (const Node* node : casting_.agents) {
      if (!reader_.spend(scene_limits::pieces_in_thing, node->origin)) return;
      AgentEntry entry = read_entry(*node);
      stage_.parts.push_back(place(entry, *node));
      traits.push_back({.order = entry.traits.order, .reactions = entry.traits.reactions});
    }
    for (std::size_t i = 0; i < traits.size(); ++i) direct(stage_.parts[i], traits[i]);
    for (const Traits* kind : kinds_.all()) {
      Part nobodys;
      direct(nobodys, *kind);
    }
  }

 private:
  AgentEntry read_entry(const Node& node) {
    AgentEntry entry;
    Fields fields(reader_, node, "agent");
    std::string name;
    entry.name = fields.name("name", name);
    if (entry.name != nullptr && name.empty()) {
      reader_.has_lost_names = true;
      entry.name = nullptr;
    }
    Point position;
    const std::size_t faults = reader_.faults();
    entry.where = fields.point("position", position);
    if (entry.where != nullptr && reader_.faults() == faults) entry.region = Region{position};
    if (const Node* area = fields.take({"area", "where"})) {
      entry.where = area;
      entry.region = read_region(reader_, *area, "area");
    }
    entry.is_counted = fields.whole("count", entry.count, {0, scene_limits::agents}) != nullptr;
    entry.traits = kinds_.read_traits(fields);
    fields.require_one_of({"position", "area"});
    fields.finish();
    return entry;
  }

  std::vector<Point> positions_for(const AgentEntry& entry) {
    const std::uint64_t seed = seeds_();
    if (!entry.region || entry.count == 0) return {};
    if (entry.count == 1 && entry.region->outline.empty()) return {entry.region->middle};
    if (!stage_.has_ground) return {};
    return scatter(
        reader_, stage_.world,
        {*entry.region, entry.count, entry.traits.def.radius, seed, entry.where->origin, entry.traits.def.terrain});
  }

  Part place(AgentEntry& entry, const Node& node) {
    Part part{.origin = node.origin};
    std::string_view name = entry.traits.kind.empty() ? word_for(Sort::Agent) : entry.traits.kind;
    if (entry.name != nullptr) name = entry.name->text;
    placed_ += entry.count;
    if (placed_ > scene_limits::agents) {
      reader_.stop(node.origin, fmt::format("that makes {} agents; the limit is {}", placed_, scene_limits::agents));
    }
    const std::size_t pieces_each = 1 + pieces_in(entry.traits.def) + name.size() / scene_limits::bytes_in_piece;
    if (!reader_.spend(static_cast<std::size_t>(entry.count) * pieces_each, node.origin)) return part;

    const Named unplaced{Sort::Agent, node.origin, {}, 0, true};
    Directory::Naming naming =
        entry.name != nullptr ? naming_for(reader_, unplaced, name, *entry.name) : Directory::Naming::Unnamed;
    if (naming == Directory::Naming::Own && entry.is_counted) naming = Directory::Naming::Group;
    const std::vector<Point> positions = positions_for(entry);
    for (std::size_t i = 0; i < static_cast<std::size_t>(entry.count); ++i) {
      Named& agent = stage_.directory.add(unplaced, name, naming);
      if (i >= positions.size()) continue;
      entry.traits.def.position = agent.region.middle = positions[i];
      if (const Result<AgentId> id = stage_.world.spawn(entry.traits.def)) {
        stage_.directory.set_id(agent, id->value);
        agent.is_broken = false;
        part.players.push_back(&agent);
      } else {
        reader_.refused(id.error().code == ErrorCode::OffMap ? entry.where->origin : node.origin, id.error());
      }
    }
    return part;
  }

  void provide_behaviours(const OrderNotes& notes) {
    for (const auto& [name, origin] : notes.custom_behaviours) {
      if (casting_.behaviours.contains(name) || !stage_.stand_in_behaviours.insert(name).second) continue;
      Speller speller(name);
      for (const auto& given : casting_.behaviours) speller.consider(given.first);
      reader_.problems.warning(origin, fmt::format("the game has given no behaviour called {}, so its agents stand{}",
                                                   excerpt(name), speller.advice()));
      stage_.world.define_behaviour(name, stand_in_behaviour);
    }
  }

  void direct(Part& part, const Traits& traits) {
    const std::size_t pieces_before = reader_.pieces;
    OrderNotes notes;
    if (traits.order != nullptr) part.order = read_order(reader_, *traits.order, notes).value_or(Idle{});
    if (traits.reactions != nullptr) {
      part.reactions = read_reactions(reader_, *traits.reactions, notes).value_or(std::vector<Reaction>{});
    }
    provide_behaviours(notes);
    part.legs = std::move(notes.legs);
    if (part.players.empty()) return;
    if (!reader_.spend((part.players.size() - 1) * (reader_.pieces - pieces_before), part.origin)) return;
    for (const Named* player : part.players) {
      if (traits.reactions != nullptr) {
        const Result<void> set = stage_.world.set_reactions({player->id}, part.reactions);
        if (!set) reader_.refused(traits.reactions->origin, set.error());
      }
      if (traits.order != nullptr) {
        const Result<void> given = stage_.world.order({player->id}, part.order);
        if (!given) reader_.refused(traits.order->origin, given.error());
      }
    }
  }

  Reader& reader_;
  Stage& stage_;
  const Casting& casting_;
  Kinds kinds_;
  std::mt19937_64 seeds_;
  int placed_ = 0;
};

}  // namespace

void read_agents(Reader& reader, Stage& stage, const Casting& casting) { AgentReader(reader, stage, casting).read(); }

}  // namespace npc::io
