#include "io/files.hpp"
#include "io/scene/level.hpp"
#include "io/scene/reachability.hpp"
#include "io/scene/reload.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/stage.hpp"

#include <npc/io/scene.hpp>

#include <fmt/format.h>

namespace npc::io {

struct Scene::State {
  std::unique_ptr<Stage> stage;
  SceneOptions options;
  std::vector<Problem> problems;

  [[nodiscard]] Result<const Named*> find(std::string_view call, std::string_view name, Sorts sorts) const {
    Result<const Named*> found = stage->directory.find_one(name, sorts);
    if (found) return found;
    return Error{found.error().code, fmt::format("{}: {}", call, found.error().message)};
  }

  template <class Id>
  [[nodiscard]] Result<Id> find_id(std::string_view call, std::string_view name, Sort sort) const {
    const Result<const Named*> found = find(call, name, {sort});
    if (!found) return found.error();
    return Id{(*found)->id};
  }
};

namespace {

Result<std::string> read_scene_file(const std::filesystem::path& path, const SceneOptions& options) {
  const std::string name = generic_name_of(path);
  return read_with(options.read_file, name, has_extension(name, "toml") ? scene_limits::bytes : largest_map_file);
}

}  // namespace

Scene::Scene(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scene::~Scene() = default;
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;

Result<Scene> Scene::load(const std::filesystem::path& path, const SceneOptions& options) {
  const Result<std::string> contents = read_scene_file(path, options);
  if (!contents) return contents.error();
  return parse(*contents, path, options);
}

Result<Scene> Scene::parse(std::string_view contents, const std::filesystem::path& path, const SceneOptions& options) {
  Problems problems;
  std::unique_ptr<Stage> stage = stage_scene({generic_name_of(path), contents}, options, problems);
  if (problems.failed()) return problems.as_error();
  return Scene(std::make_unique<State>(State{std::move(stage), options, problems.list()}));
}

World& Scene::world() { return state_->stage->world; }
const World& Scene::world() const { return state_->stage->world; }
const std::vector<Problem>& Scene::problems() const { return state_->problems; }

Result<AgentId> Scene::agent(std::string_view name) const {
  return state_->find_id<AgentId>("Scene::agent", name, Sort::Agent);
}

Result<std::vector<AgentId>> Scene::agents(std::string_view name) const {
  std::vector<AgentId> ids;
  for (const Named* agent : state_->stage->directory.find_all(name, {Sort::Agent})) ids.push_back({agent->id});
  if (ids.empty()) return state_->find("Scene::agents", name, {Sort::Agent}).error();
  return ids;
}

Result<DoorId> Scene::door(std::string_view name) const {
  return state_->find_id<DoorId>("Scene::door", name, Sort::Door);
}

Result<ZoneId> Scene::zone(std::string_view name) const {
  return state_->find_id<ZoneId>("Scene::zone", name, Sort::Zone);
}

Result<ItemId> Scene::item(std::string_view name) const {
  return state_->find_id<ItemId>("Scene::item", name, Sort::Item);
}

Result<LinkId> Scene::link(std::string_view name) const {
  return state_->find_id<LinkId>("Scene::link", name, Sort::Link);
}

Result<ObstacleId> Scene::obstacle(std::string_view name) const {
  return state_->find_id<ObstacleId>("Scene::obstacle", name, Sort::Obstacle);
}

Result<Point> Scene::place(std::string_view name) const {
  const bool is_place = !state_->stage->directory.find_all(name, {Sort::Place, Sort::Zone}).empty();
  const Result<const Named*> found =
      is_place ? state_->find("Scene::place", name, {Sort::Place, Sort::Zone})
               : state_->find("Scene::place", name, {Sort::Place, Sort::Zone, Sort::Door, Sort::Item});
  if (!found) return found.error();
  return (*found)->region.middle;
}

Result<Order> Scene::order(std::string_view text) const {
  const Stage& stage = *state_->stage;
  const Script& script = *stage.script;
  Problems problems;
  Reader reader{problems, stage.directory, script.named_orders, script.file, stage.world.map().up(), script.tile_size};
  reader.steps_per_second = stage.world.steps_per_second();
  Node node = Node::of_text(std::string(text), Origin::of_file("Scene::order").at(1, 1));
  node.text_line = node.text_column = 1;
  OrderNotes unused;
  std::optional<Order> order = read_order(reader, node, unused);
  if (!order) return Error{ErrorCode::InvalidArgument, problems.as_error().message};
  return std::move(*order);
}

std::string Scene::name_of(const Target& thing) const {
  const Named* named = state_->stage->directory.find_target(thing);
  return named != nullptr ? named->label : "";
}

Result<void> Scene::reload_orders(const std::filesystem::path& path) {
  const Result<std::string> contents = read_scene_file(path, state_->options);
  if (!contents) return contents.error();
  return reload_orders(*contents, path);
}

Result<void> Scene::reload_orders(std::string_view contents, const std::filesystem::path& path) {
  // The file is first made into a world of its own, so that its mistakes never touch the running one.
  Problems problems;
  const std::unique_ptr<Stage> fresh = stage_scene({generic_name_of(path), contents}, state_->options, problems);
  if (!problems.failed()) take_orders(*state_->stage, *fresh, problems);
  if (problems.failed()) return problems.as_error();
  state_->problems = problems.list();
  return {};
}

std::vector<Problem> check_scene(const std::filesystem::path& path, const SceneOptions& options) {
  const std::string name = generic_name_of(path);
  const Result<std::string> contents = read_scene_file(path, options);
  if (!contents) {
    const std::string& message = contents.error().message;
    return {{Severity::Error, name, 0, 0, message.substr(message.starts_with(name + ": ") ? name.size() + 2 : 0)}};
  }
  Problems problems;
  warn_of_unreachable_goals(*stage_scene({name, *contents}, options, problems), problems);
  return problems.list();
}

}  // namespace npc::io
