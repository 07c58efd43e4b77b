// Brings a running world up to date with its scene file.
#include "io/scene/fingerprint.hpp"
#include "io/scene/manifest.hpp"

namespace npc::io {
namespace {

/// From a thing of the file to the same thing in the manifest.
using Matches = std::map<const Thing*, Thing*>;

/// Things match only if their type and name do. Where that leaves a choice, those that are most alike are paired first,
/// and equals in order. The last pass, which asks for no likeness, is only for things that have a name.
Matches match_things(const SceneFile& file, Directory& manifest, std::set<const Thing*>& matched) {
  constexpr std::uint64_t same = UINT64_MAX;
  constexpr std::array<Fingerprints, 5> passes{
      {{same, same, same, same}, {same, same, 0, 0}, {same, 0, 0, 0}, {0, same, same, same}, {}}};
  Matches matches;
  for (const Fingerprints& mask : passes) {
    const auto key_of = [&](const Thing& thing) {
      const Fingerprints& own = thing.fingerprints;
      return std::tuple(thing.type, thing.is_named, std::string_view(thing.name), own.place & mask.place,
                        own.settings & mask.settings, own.order & mask.order, own.reactions & mask.reactions);
    };
    std::multimap<decltype(key_of(Thing{})), Thing*> waiting;
    for (Thing& thing : manifest.things()) {
      if (!matched.contains(&thing)) waiting.emplace(key_of(thing), &thing);
    }
    for (const Thing& thing : file.directory.things()) {
      if (matches.contains(&thing) || (mask == Fingerprints{} && !thing.is_named)) continue;
      const auto found = waiting.lower_bound(key_of(thing));
      if (found == waiting.end() || found->first != key_of(thing)) continue;
      matched.insert(matches[&thing] = found->second);
      waiting.erase(found);
    }
  }
  return matches;
}

struct Merge {
  const LoadedScene& scene;
  World& world;
  Directory& manifest;
  const SceneFile& file;
  Problems& problems;
  Matches matches{};

  Result<void> run(NewThings new_things) && {
    std::set<const Thing*> matched;
    matches = match_things(file, manifest, matched);
    for (const Thing& thing : manifest.things()) {
      if (matched.contains(&thing) || !exists(thing.handle())) continue;
      problems.note(file.origin, title_of(thing) + " is no longer in the file, and stays as it is");
    }
    for (const Entry& entry : file.entries) {
      for (const Thing* thing : entry.things) {
        if (const auto match = matches.find(thing); match != matches.end()) {
          Fingerprints& known = match->second->fingerprints;
          const bool has_moved = std::exchange(known.place, thing->fingerprints.place) != thing->fingerprints.place;
          if (std::exchange(known.settings, thing->fingerprints.settings) != thing->fingerprints.settings || has_moved)
            problems.note(thing->origin, title_of(*thing) + " has other keys than it had, and stays as it is");

        } else if (new_things == NewThings::Report) {
          problems.warning(thing->origin, title_of(*thing) + " is new, and a reload adds nothing");
        } else if (Result<void> added = add(entry, *thing); !added) {
          return added;
        }
      }
    }
    const Result<bool> has_new_facts = add_society(world, file);
    if (!has_new_facts) return has_new_facts.error();
    for (const Entry& entry : file.entries) {
      if (!std::holds_alternative<AgentDef>(entry.def)) continue;
      Result<void> done = *has_new_facts ? add_facts(entry) : Result<void>();
      if (done) done = renew(entry, entry.reactions, &Fingerprints::reactions, &Merge::set_reactions, "reactions");
      if (done) done = renew(entry, entry.order, &Fingerprints::order, &Merge::order, "orders");
      if (!done) return done;
    }
    return world.attach(manifest_key, write_manifest(manifest));
  }

  /// In a realm, its agents may be on any map. Null if this one is on none.
  [[nodiscard]] World* world_of(AgentId id) const {
    if (scene.realm != nullptr) return scene.realm->world_of(id);
    return world.contains(id) ? &world : nullptr;
  }
  [[nodiscard]] bool exists(const Target& thing) const {
    const auto* agent = thing.get_if<AgentId>();
    return agent != nullptr ? world_of(*agent) != nullptr : thing_in(world, thing).has_value();
  }
  [[nodiscard]] Result<void> order(AgentId id, const Order& given) const {
    return scene.realm != nullptr ? scene.realm->order(id, given, scene.map) : world.order(id, given);
  }
  [[nodiscard]] Result<void> set_reactions(AgentId id, const std::vector<Reaction>& given) const {
    return scene.realm != nullptr ? scene.realm->set_reactions(id, given, scene.map) : world.set_reactions(id, given);
  }

  static std::string title_of(const Thing& thing) {
    return fmt::format("the {} {}", word_for(thing.type), excerpt(thing.label()));
  }

  static Error refusal(const Thing& thing, const Error& error) {
    return {error.code,
            fmt::format("{}:{}: {}: {}", *thing.origin.file, thing.origin.line, title_of(thing), error.message)};
  }

  Result<void> add(const Entry& entry, const Thing& thing) {
    const Result<std::uint64_t> id = add_to_world(world, entry, thing);
    if (!id && id.error().code == ErrorCode::OffMap) {
      problems.warning(thing.origin,
                       title_of(thing) + " is new, but is left out: the save's obstacles or map leave no floor there");
      return {};
    }
    if (!id) return refusal(thing, id.error());

    Thing added = thing;
    added.id = *id;
    added.fingerprints.order = Fingerprint{}.add(Order{}).hash;
    added.fingerprints.reactions = Fingerprint{}.add(std::vector<Reaction>{}).hash;
    matches[&thing] = &manifest.add(std::move(added));
    return {};
  }

  /// Those that its agents lack. The others keep the values that they have come to.
  Result<void> add_facts(const Entry& entry) {
    for (const Thing* thing : entry.things) {
      const auto match = matches.find(thing);
      const AgentId id{match != matches.end() ? match->second->id : 0};
      World* host = world_of(id);
      if (host == nullptr) continue;
      const std::vector<Fact> own = host->facts(id).value();
      for (const Fact& fact : std::get<AgentDef>(entry.def).facts) {
        if (std::ranges::binary_search(own, fact.name, {}, &Fact::name)) continue;
        if (const Result<void> added = host->define_fact(id, fact); !added) return refusal(*thing, added.error());
      }
    }
    return {};
  }

  /// Gives the entry's order or reactions to each of its agents that has had others from the file until now.
  template <class T>
  Result<void> renew(const Entry& entry, T value, std::uint64_t Fingerprints::*print,
                     Result<void> (Merge::*give)(AgentId, const T&) const, std::string_view noun) {
    const Thing* missing = nullptr;
    schema::for_each<Target>(value, [&](Target& target, const Spec&) {
      const Thing* thing = file.directory.find_id(target);
      if (thing == nullptr) return;
      const auto match = matches.find(thing);
      target = match != matches.end() ? match->second->handle() : Target{};
      if (!exists(target)) missing = thing;
    });
    // A label in the manifest never changes, though the same thing's number in the file may.
    const std::uint64_t hash = Fingerprint{[&](const Target& id) { return manifest.label_of(id); }}.add(value).hash;
    for (const Thing* thing : entry.things) {
      const auto match = matches.find(thing);
      if (match == matches.end()) continue;
      Thing& agent = *match->second;
      // One that has gone stays like the rest of its count, or they would be matched out of turn next time.
      if (world_of({agent.id}) == nullptr) agent.fingerprints.*print = hash;
      if (agent.fingerprints.*print == hash) continue;
      if (missing != nullptr) {
        problems.warning(entry.origin, fmt::format("{} keeps its old {}, because {} is not in the running world",
                                                   excerpt(agent.label()), noun, excerpt(missing->label())));
      } else if (const Result<void> given = (this->*give)({agent.id}, value)) {
        agent.fingerprints.*print = hash;
      } else {
        return refusal(*thing, given.error());
      }
    }
    return {};
  }
};

}  // namespace

Result<void> merge_file(const LoadedScene& scene, Directory manifest, const SceneFile& file, NewThings new_things,
                        Problems& problems) {
  return Merge{scene, scene.world(), manifest, file, problems}.run(new_things);
}

}  // namespace npc::io
