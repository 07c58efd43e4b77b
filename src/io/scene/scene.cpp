#include "base/float_mode.hpp"
#include "io/files.hpp"
#include "io/scene/live_scene.hpp"
#include "io/scene/read_realm.hpp"

namespace npc::io {

struct Scene::State : LiveScene {
  SceneOptions options;
  std::vector<Problem> problems{};

  template <class Id>
  Result<Id> find_id(std::string_view name, ThingType type) {
    const Result<const Thing*> found = find(word_for(type), name, {type});
    if (!found) return found.error();
    return Id{(*found)->id};
  }
};

Scene::Scene(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scene::~Scene() = default;
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;

Result<Scene> Scene::load(const std::filesystem::path& path, const SceneOptions& options) {
  const Result<std::string> contents = read_scene_file(generic_name_of(path), options);
  if (!contents) return contents.error();
  return parse(*contents, path, options);
}

Result<Scene> Scene::parse(std::string_view contents, const std::filesystem::path& path, const SceneOptions& options) {
  const base::StandardFloatMode float_mode;
  Problems problems;
  LoadedScene loaded = load_scene({generic_name_of(path), contents}, options, problems);
  if (problems.failed()) return problems.as_error();
  return Scene(std::make_unique<State>(State{{std::move(loaded), options.is_unedited}, options, problems.list()}));
}

World& Scene::world() { return state_->world(); }
const World& Scene::world() const { return state_->world(); }
const std::vector<Problem>& Scene::problems() const { return state_->problems; }

Result<AgentId> Scene::agent(std::string_view name) const { return state_->find_id<AgentId>(name, ThingType::Agent); }

Result<std::vector<AgentId>> Scene::agents(std::string_view name) const {
  std::vector<AgentId> ids;
  for (const Thing* agent : state_->names().find_all(name, {ThingType::Agent})) ids.push_back({agent->id});
  if (ids.empty()) return state_->find("agents", name, {ThingType::Agent}).error();
  return ids;
}

Result<DoorId> Scene::door(std::string_view name) const { return state_->find_id<DoorId>(name, ThingType::Door); }
Result<ZoneId> Scene::zone(std::string_view name) const { return state_->find_id<ZoneId>(name, ThingType::Zone); }
Result<ItemId> Scene::item(std::string_view name) const { return state_->find_id<ItemId>(name, ThingType::Item); }
Result<LinkId> Scene::link(std::string_view name) const { return state_->find_id<LinkId>(name, ThingType::Link); }

Result<ObstacleId> Scene::obstacle(std::string_view name) const {
  return state_->find_id<ObstacleId>(name, ThingType::Obstacle);
}

Result<Point> Scene::place(std::string_view name) const {
  const Result<const Thing*> found = state_->find("place", name, state_->names().place_types(name));
  if (!found) return found.error();
  return (*found)->region.middle;
}

Result<Order> Scene::order(std::string_view text) const { return state_->order("Scene::order", text); }

std::string Scene::name_of(const Target& thing) const { return state_->names().label_of(thing); }

Result<void> Scene::restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options) {
  const base::StandardFloatMode float_mode;
  Checkpoint before;
  if (Result<void> saved = world().save(before); !saved) return saved;
  Problems problems;
  const RestoreOptions lenient = with_stand_ins(options, state_->file.origin, problems);
  if (Result<void> restored = world().restore(bytes, lenient); !restored) return restored;
  // A save of format 1 has no names either.
  const Directory& names = state_->names();
  if (!world().attachment(nameless_key).empty() && world().attach(nameless_key, {})) {
    for (const Thing& thing : names.things()) {
      const std::optional<Thing> live = thing_in(world(), thing.handle());
      if (thing.is_named && live && live->name.empty()) world().set_name(thing.handle(), thing.name);
    }
  }

  const Result<void> merged = state_->merge(state_->file, NewThings::Add, problems);
  if (merged) {
    state_->problems = problems.list();
    return {};
  }
  world().restore(before).value();
  return Error{merged.error().code, "Scene::restore: " + merged.error().message};
}

Result<void> Scene::reload_orders(const std::filesystem::path& path) {
  const Result<std::string> contents = read_scene_file(generic_name_of(path), state_->options);
  if (!contents) return contents.error();
  return reload_orders(*contents, path);
}

Result<void> Scene::reload_orders(std::string_view contents, const std::filesystem::path& path) {
  const base::StandardFloatMode float_mode;
  // The file is first made into a world of its own, so that its mistakes never touch the running one.
  Problems problems;
  LoadedScene fresh = load_scene({generic_name_of(path), contents}, state_->options, problems);
  if (problems.failed()) return problems.as_error();
  const Map& map = fresh.world().map();
  if (map.up() != world().map().up() || fresh.file.steps_per_second != state_->file.steps_per_second) {
    problems.error(fresh.file.origin,
                   "up or steps_per_second has changed, which a reload cannot follow; load the scene afresh");
    return problems.as_error();
  }
  if (map.walkable_area() != world().map().walkable_area()) {
    problems.warning(fresh.file.origin, "the map has changed, and a reload keeps the old one");
  }
  // That world has accepted the same orders. So if a command fails, it is the first, because none is allowed now.
  if (Result<void> merged = state_->merge(fresh.file, NewThings::Report, problems); !merged) return merged;
  state_->problems = problems.list();
  state_->replace_file(std::move(fresh.file));
  return {};
}

std::vector<Problem> check_scene(const std::filesystem::path& path, const SceneOptions& options) {
  const base::StandardFloatMode float_mode;
  const std::string name = generic_name_of(path);
  const Result<std::string> contents = read_scene_file(name, options);
  if (!contents) {
    const std::string& message = contents.error().message;
    return {{Severity::Error, name, 0, 0, message.substr(message.starts_with(name + ": ") ? name.size() + 2 : 0)}};
  }
  Problems problems;
  const SceneSource source{name, *contents, nullptr, true};
  if (is_realm_file(name, *contents)) {
    warn_of_unreachable_goals(*load_realm(source, options, problems), problems);
  } else {
    warn_of_unreachable_goals(load_scene(source, options, problems), problems);
  }
  return problems.list();
}

}  // namespace npc::io
