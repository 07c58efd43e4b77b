#include "base/float_mode.hpp"
#include "io/files.hpp"
#include "io/scene/read_realm.hpp"

#include <npc/io/realm_scene.hpp>

namespace npc::io {
namespace {

/// Attached to every map just before a restore, so those that still have it were not in the save.
constexpr std::string_view unrestored_key = "npc/realm/unrestored";

/// Those that the game has not removed.
std::vector<LiveScene*> scenes_in(LoadedRealm& loaded) {
  std::vector<LiveScene*> scenes;
  for (auto& entry : loaded.scenes) {
    if (entry.second.has_world()) scenes.push_back(&entry.second);
  }
  return scenes;
}

Result<void> merge_files(LoadedRealm& loaded, const std::vector<LiveScene*>& fresh, Problems& problems) {
  // The save's facts have replaced those that a new map brought.
  for (const LiveScene* scene : fresh) forget_society(scene->world());
  for (LiveScene* scene : scenes_in(loaded)) {
    if (Result<void> merged = scene->merge(scene->file, NewThings::Add, problems); !merged) return merged;
  }
  merge_portals(loaded, problems);
  if (problems.failed()) return problems.as_error();
  return {};
}

}  // namespace

struct RealmScene::State {
  std::unique_ptr<LoadedRealm> loaded;
  std::vector<Problem> problems;
};

RealmScene::RealmScene(std::unique_ptr<State> state) : state_(std::move(state)) {}
RealmScene::~RealmScene() = default;
RealmScene::RealmScene(RealmScene&& other) noexcept = default;
RealmScene& RealmScene::operator=(RealmScene&& other) noexcept = default;

Result<RealmScene> RealmScene::load(const std::filesystem::path& path, const SceneOptions& options) {
  const Result<std::string> contents = read_scene_file(generic_name_of(path), options);
  if (!contents) return contents.error();
  return parse(*contents, path, options);
}

Result<RealmScene> RealmScene::parse(std::string_view contents, const std::filesystem::path& path,
                                     const SceneOptions& options) {
  const base::StandardFloatMode float_mode;
  Problems problems;
  std::unique_ptr<LoadedRealm> loaded = load_realm({generic_name_of(path), contents}, options, problems);
  if (problems.failed()) return problems.as_error();
  return RealmScene(std::make_unique<State>(State{std::move(loaded), problems.list()}));
}

bool RealmScene::is_realm(const std::filesystem::path& path, const SceneOptions& options) {
  const std::string name = generic_name_of(path);
  // Only these are read, since anything else may be a pipe, or large.
  if (!has_extension(name, "toml")) return has_extension(name, "world");
  const Result<std::string> contents = read_scene_file(name, options);
  return contents && is_realm_file(name, *contents);
}

Realm& RealmScene::realm() { return state_->loaded->realm; }
const Realm& RealmScene::realm() const { return state_->loaded->realm; }
const std::vector<Problem>& RealmScene::problems() const { return state_->problems; }

Result<AgentId> RealmScene::agent(std::string_view name) const {
  std::set<AgentId> found;
  for (LiveScene* scene : scenes_in(*state_->loaded)) {
    const std::string_view word = name.starts_with(scene->map + '/') ? name.substr(scene->map.size() + 1) : name;
    for (const Thing* thing : scene->names().find_all(word, {ThingType::Agent})) found.insert({thing->id});
  }
  if (found.size() == 1) return *found.begin();
  if (found.empty())
    return Error{ErrorCode::UnknownId, fmt::format("RealmScene::agent: no agent is called {}", excerpt(name))};
  return Error{ErrorCode::InvalidArgument,
               fmt::format(R"(RealmScene::agent: {} agents are called {}; add a map or a number, as in "farm/sheep 3")",
                           found.size(), excerpt(name))};
}

Result<Order> RealmScene::order(std::string_view text, std::string_view map) const {
  OtherMaps names = state_->loaded->names;
  LiveScene* own = nullptr;
  for (LiveScene* scene : scenes_in(*state_->loaded)) {
    names.maps[scene->map].directory = &scene->names();
    if (scene->map == map) own = scene;
  }
  if (own == nullptr)
    return Error{ErrorCode::UnknownId, fmt::format("RealmScene::order: the files have no map called {}", excerpt(map))};
  return own->order("RealmScene::order", text, &names);
}

std::string RealmScene::name_of(const Target& thing) const {
  const std::vector<LiveScene*> scenes = scenes_in(*state_->loaded);
  // The scene that lists it knows its number, and the world that it is in only its name.
  const auto home =
      std::ranges::find_if(scenes, [&](LiveScene* scene) { return scene->names().find_id(thing) != nullptr; });
  if (home != scenes.end()) return (*home)->names().label_of(thing);
  for (const std::string& map : realm().maps()) {
    if (std::string name = realm().world(map)->name_of(thing); !name.empty()) return name;
  }
  return {};
}

Result<void> RealmScene::restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options) {
  const base::StandardFloatMode float_mode;
  LoadedRealm& loaded = *state_->loaded;
  const Result<std::vector<std::uint8_t>> before = realm().save();
  if (!before) return before.error();
  Problems problems;
  for (const LiveScene* scene : scenes_in(loaded)) scene->world().attach(unrestored_key, "1").value();
  Result<void> done = realm().restore(bytes, with_stand_ins(options, loaded.file.origin, problems));
  std::vector<LiveScene*> fresh = scenes_in(loaded);
  std::erase_if(fresh, [](const LiveScene* scene) { return scene->world().attachment(unrestored_key).empty(); });
  for (const LiveScene* scene : fresh) scene->world().attach(unrestored_key, {}).value();
  if (!done) return done;

  *loaded.is_silent = true;
  done = merge_files(loaded, fresh, problems);
  // That fails only if the save has also removed a map.
  if (!done) static_cast<void>(realm().restore(*before));
  *loaded.is_silent = false;
  if (!done) return Error{done.error().code, "RealmScene::restore: " + done.error().message};
  state_->problems = problems.list();
  return {};
}

}  // namespace npc::io
