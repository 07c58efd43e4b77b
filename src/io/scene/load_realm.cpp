// Takes the scenes of a realm through the stages of loading together, so that each may name what the others have.
#include "io/scene/fingerprint.hpp"
#include "io/scene/read_realm.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"

#include <list>

namespace npc::io {
namespace {

/// The fingerprint of each portal that the files had, in 16 hexadecimal digits.
constexpr std::string_view portals_key = "npc/realm/portals";
constexpr std::size_t print_size = 16;

std::string print_of_portal(const PortalDef& def) { return fmt::format("{:016x}", Fingerprint{}.add(def).hash); }

/// At the key that the message begins with, if any.
void report_refusal(const PortalEntry& portal, const Error& error, Problems& problems) {
  const std::string message = error.message.substr(error.message.find(": ") + 2);
  Origin origin = portal.origin;
  for (const auto& [key, at] : portal.origins) {
    if (message.starts_with(fmt::format("{} is", key))) origin = at;
  }
  problems.error(origin, message, error.code == ErrorCode::LimitExceeded ? error.code : ErrorCode::BadFile);
}

bool needs_removed_map(const PortalDef& portal, const LoadedRealm& loaded) {
  return std::ranges::any_of(std::array{&portal.from, &portal.to, &portal.door}, [&](const std::string* name) {
    const std::string map = name->substr(0, name->find('/'));
    return loaded.scenes.contains(map) && loaded.realm.world(map) == nullptr;
  });
}

class RealmLoader {
 public:
  RealmLoader(LoadedRealm& loaded, SceneOptions options, Problems& problems)
      : loaded_(loaded), options_(std::move(options)), problems_(problems) {
    options_.tag = 0;
    if (!options_.seed) options_.seed = loaded.file.seed;
  }

  void run(bool is_checking) {
    place_things(is_checking);
    read_portals();
    share_society();
    share_words();
    for (SceneLoader& loader : loaders_) loader.read_orders();
    share_words();
    for (SceneLoader& loader : loaders_) loader.add_society();
    if (loaded_.file.is_whole) merge_portals(loaded_, problems_);
    for (SceneLoader& loader : loaders_) loader.give_orders();
  }

 private:
  void place_things(bool is_checking) {
    std::size_t pieces = 0;
    for (const auto& [name, entry] : loaded_.file.maps) {
      if (pieces > scene_limits::pieces || problems_.is_full()) break;
      const Result<std::string> bytes = read_scene_file(entry.path, options_);
      if (!bytes) {
        problems_.error(entry.origin, bytes.error().message, bytes.error().code);
        continue;
      }
      LiveScene& scene = loaded_.scenes[name];
      scene.realm = &loaded_.realm;
      scene.map = name;
      Reader& reader = loaders_.emplace_back(scene, options_, problems_).reader();
      reader.realm = &loaded_.names;
      // The limit is on all of them together.
      reader.pieces = pieces;
      if (loaders_.back().place_things({entry.path, *bytes, nullptr, is_checking}, {})) {
        loaded_.names.maps[name] = {&scene.file.directory, reader.defined_words[Role::SpotName]};
        loaded_.file.is_whole = loaded_.file.is_whole && !reader.has_lost_names;
        pieces = reader.pieces;
      } else {
        loaders_.pop_back();
      }
    }
    loaded_.file.is_whole = loaded_.file.is_whole && loaders_.size() == loaded_.file.maps.size();
    for (SceneLoader& loader : loaders_) loader.reader().has_lost_names = !loaded_.file.is_whole;
  }

  LiveScene& scene_of(SceneLoader& loader) { return loaded_.scenes.find(loader.reader().map)->second; }

  void read_portals() {
    std::vector<PortalEntry>& portals = loaded_.file.portals;
    std::map<std::pair<std::string, std::string>, std::size_t> objects;  // by their ends
    for (SceneLoader& loader : loaders_) {
      SceneFile& file = scene_of(loader).file;
      const Node* listed = file.level.find("portals");
      for (std::size_t i = 0; listed != nullptr && i < listed->children.size(); ++i) {
        std::optional<PortalEntry> portal = read_portal(loader.reader(), listed->children[i], loader.reader().map);
        if (!portal) continue;
        // Of two objects that lead to each other, each has its own rules for its own way.
        if (const auto other = objects.find({portal->def.to, portal->def.from}); other != objects.end())
          portal->def.two_way = portals[other->second].def.two_way = false;
        objects[{portal->def.from, portal->def.to}] = portals.size();
        portals.push_back(std::move(*portal));
      }
    }
    for (const std::vector<PlacedMap>& maps : loaded_.file.tiled_worlds) join_edges(loaded_, maps, problems_);
    for (const PortalEntry& portal : portals) {
      if (!portal.def.leads_out) continue;
      loaded_.names.beyond.insert(portal.def.to.substr(0, portal.def.to.find('/')));
      loaded_.names.beyond.insert(portal.def.beyond.begin(), portal.def.beyond.end());
    }
  }

  /// What the realm's file says comes first. Every scene gets the same clock, so none sets it back when it is merged.
  void share_society() {
    SocietyDef shared = loaded_.file.society;
    for (SceneLoader& loader : loaders_) {
      if (!shared.clock) shared.clock = scene_of(loader).file.society.clock;
    }
    for (SceneLoader& loader : loaders_) {
      SocietyDef& own = scene_of(loader).file.society;
      SocietyDef whole = shared;
      add_to_society(whole, own);
      whole.places = std::move(own.places);
      own = std::move(whole);
    }
  }

  void share_words() {
    WordsByRole& words = loaded_.file.words;
    for (SceneLoader& loader : loaders_) {
      const Reader& reader = loader.reader();
      for (const auto& [role, own] : reader.defined_words) words[role].insert(own.begin(), own.end());
      facts_.insert(reader.facts_set.begin(), reader.facts_set.end());
      for (const Fact& fact : scene_of(loader).file.society.facts) facts_.insert(fact.name);
    }
    for (SceneLoader& loader : loaders_) {
      loader.reader().defined_words = words;
      loader.reader().facts_set = facts_;
    }
  }

  LoadedRealm& loaded_;
  SceneOptions options_;
  Problems& problems_;
  std::list<SceneLoader> loaders_;
  std::set<std::string, std::less<>> facts_;  // of the realm, that some file declares or sets
};

}  // namespace

std::unique_ptr<LoadedRealm> load_realm(const SceneSource& source, const SceneOptions& options, Problems& problems) {
  auto loaded = std::make_unique<LoadedRealm>();
  loaded->file = read_realm_file(source, options, problems);
  RealmDef def = loaded->file.def;
  def.on_error = silent_while(loaded->is_silent, options);
  loaded->realm = Realm::create(def).value();
  for (const auto& [name, rule] : options.behaviours) {
    if (const Result<void> defined = loaded->realm.define_behaviour(name, rule); !defined)
      problems.error(loaded->file.origin, "SceneOptions::behaviours: " + defined.error().message, defined.error().code);
  }
  RealmLoader(*loaded, options, problems).run(source.is_checking);
  *loaded->is_silent = false;
  return loaded;
}

void merge_portals(LoadedRealm& loaded, Problems& problems) {
  Realm& realm = loaded.realm;
  std::set<std::string> before;
  for (std::string_view prints = realm.attachment(portals_key); prints.size() >= print_size;
       prints.remove_prefix(print_size))
    before.emplace(prints.substr(0, print_size));
  std::set<std::string> now;
  for (const PortalEntry& portal : loaded.file.portals) now.insert(print_of_portal(portal.def));
  // One that a restore has kept for a new map is made again, since its doors may be new too.
  for (const Portal& portal : realm.portals()) {
    const std::string print = print_of_portal(portal.definition);
    if (before.contains(print) != now.contains(print)) realm.remove(portal.id).value();
  }
  for (const PortalEntry& portal : loaded.file.portals) {
    if (before.contains(print_of_portal(portal.def)) || needs_removed_map(portal.def, loaded)) continue;
    if (const Result<PortalId> added = realm.add_portal(portal.def); !added)
      report_refusal(portal, added.error(), problems);
  }
  std::string prints;
  for (const std::string& print : now) prints += print;
  realm.attach(portals_key, std::move(prints)).value();
}

}  // namespace npc::io
