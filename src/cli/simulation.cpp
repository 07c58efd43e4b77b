#include "cli/simulation.hpp"

#include <fmt/ranges.h>

namespace npc::cli {
namespace {

/// Fixed, so that ids and saves are the same in every run.
constexpr std::uint16_t world_tag = 1;

template <class Loaded>
Loaded load_file(const Options& options) {
  // Every error is printed by `main`; the default handler would print it twice.
  Result<Loaded> scene = Loaded::load(options.file, {.seed = options.seed,
                                                     .on_error = [](const Error& /*error*/) {},
                                                     .tag = world_tag,
                                                     .map = options.map,
                                                     .is_unedited = options.is_unedited});
  // Each mistake starts a line, where an editor can find it.
  if (!scene && scene.error().message.find(": error: ") != std::string::npos)
    fail("{} does not load:\n{}", options.file, scene.error().message);
  return or_fail(std::move(scene));
}

std::variant<io::Scene, io::RealmScene> load_either(const Options& options) {
  if (io::RealmScene::is_realm(options.file)) return load_file<io::RealmScene>(options);
  return load_file<io::Scene>(options);
}

const World& whole_of(const io::Scene& scene) { return scene.world(); }
const Realm& whole_of(const io::RealmScene& scene) { return scene.realm(); }

}  // namespace

Simulation::Simulation(const Options& options) : scene_(load_either(options)) { list_worlds(); }

void Simulation::list_worlds() {
  worlds_.clear();
  if (auto* scene = std::get_if<io::Scene>(&scene_)) return worlds_.push_back(&scene->world());
  Realm& realm = std::get<io::RealmScene>(scene_).realm();
  for (const std::string& map : realm.maps()) worlds_.push_back(realm.world(map));
  if (worlds_.empty()) fail("the realm has no maps left");
}

const std::vector<io::Problem>& Simulation::problems() const {
  return *std::visit([](const auto& scene) { return &scene.problems(); }, scene_);
}

Result<void> Simulation::restore(std::span<const std::uint8_t> bytes) {
  Result<void> restored = std::visit([&](auto& scene) { return scene.restore(bytes); }, scene_);
  list_worlds();
  return restored;
}

std::vector<std::uint8_t> Simulation::save() const {
  const auto* scene = std::get_if<io::Scene>(&scene_);
  return scene != nullptr ? scene->world().save() : or_fail(std::get<io::RealmScene>(scene_).realm().save());
}

std::uint64_t Simulation::state_hash() const {
  return std::visit([](const auto& scene) { return whole_of(scene).state_hash(); }, scene_);
}

std::string Simulation::name_of(const Target& thing) const {
  return std::visit([&](const auto& scene) { return scene.name_of(thing); }, scene_);
}

World& Simulation::world(const std::string& map) {
  if (map.empty())
    return **std::ranges::max_element(worlds_, {}, [](const World* one) { return one->agents().size(); });
  auto* scene = std::get_if<io::RealmScene>(&scene_);
  if (scene == nullptr) fail("--map is for a realm, and this is one scene");
  World* world = scene->realm().world(map);
  if (world == nullptr) fail(R"(--map is "{}"; the realm has {})", map, fmt::join(scene->realm().maps(), ", "));
  return *world;
}

std::size_t Simulation::population() const {
  std::size_t count = 0;
  for (const World* world : worlds_) count += world->agents().size();
  return count;
}

std::span<const RealmEvent> Simulation::step() {
  if (auto* scene = std::get_if<io::RealmScene>(&scene_)) {
    scene->realm().step().value();
    return scene->realm().events();
  }
  worlds_.front()->step().value();
  events_.clear();
  for (const Event& event : worlds_.front()->events()) events_.push_back({{}, event});
  return events_;
}

void Simulation::record(io::Recorder& recorder) const {
  std::visit([&](const auto& scene) { recorder.record(whole_of(scene)); }, scene_);
}

}  // namespace npc::cli
