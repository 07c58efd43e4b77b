#include "base/float_mode.hpp"
#include "io/files.hpp"
#include "io/scene/manifest.hpp"
#include "io/scene/scene_limits.hpp"

namespace npc::io {

struct Scene::State : LoadedScene {
  SceneOptions options;
  std::vector<Problem> problems{};

  // What the world's manifest said when it was last read.
  Directory directory{};
  std::string manifest_header{};
  std::string fault{};

  /// A save of format 1 is given a manifest here, so that it is judged only once. That is no part of `state_hash`.
  Result<Directory> read_things() {
    if (const std::string_view bytes = world.attachment(manifest_key); !bytes.empty()) return read_manifest(bytes);
    Result<Directory> inferred = infer_manifest(world, file, options.is_unedited);
    if (inferred && world.attach(manifest_key, write_manifest(*inferred))) world.attach(nameless_key, "1");
    return inferred;
  }

  /// The things of the world as it is now, whatever has been restored into it, and the file's places.
  const Directory& names() {
    const base::StandardFloatMode float_mode;
    const auto header = [&] { return world.attachment(manifest_key).substr(0, manifest_header_size); };
    if (header().empty() || header() != manifest_header || !fault.empty()) {
      Result<Directory> read = read_things();
      manifest_header = header();
      fault = read ? "" : fmt::format(" ({})", read.error().message);
      directory = read ? std::move(*read) : Directory();
      for (Thing& thing : directory.things()) {
        if (thing.type == ThingType::Zone) thing.region = zone_region(thing);
      }
      for (const Thing& thing : file.directory.things()) {
        if (thing.type == ThingType::Place) directory.add(thing);
      }
    }
    directory.follow(world);
    return directory;
  }

  /// A manifest has no outlines, and a zone that works once leaves the world.
  [[nodiscard]] Region zone_region(const Thing& zone) const {
    if (std::optional<Thing> live = thing_in(world, zone.handle())) return live->region;
    const Result<const Thing*> listed = file.directory.find_one(zone.label(), {ThingType::Zone});
    return listed && (*listed)->region.middle == zone.region.middle ? (*listed)->region : zone.region;
  }

  Result<const Thing*> find(std::string_view call, std::string_view name, const ThingTypes& types) {
    Result<const Thing*> found = names().find_one(name, types);
    if (found) return found;
    return Error{found.error().code, fmt::format("Scene::{}: {}{}", call, found.error().message, fault)};
  }

  template <class Id>
  Result<Id> find_id(std::string_view name, ThingType type) {
    const Result<const Thing*> found = find(word_for(type), name, {type});
    if (!found) return found.error();
    return Id{(*found)->id};
  }

  Result<void> merge(const SceneFile& newer, NewThings new_things, Problems& noticed) {
    Result<Directory> things = read_things();
    if (!things) return things.error();
    for (const std::string& name : newer.missing_behaviours) {
      if (world.has_behaviour(name)) continue;
      if (Result<void> done = world.define_behaviour(name, stand_in_behaviour); !done) return done;
    }
    Result<void> done = merge_file(world, std::move(*things), newer, new_things, noticed);
    if (done) problems = noticed.list();
    return done;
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
  const base::StandardFloatMode float_mode;
  Problems problems;
  LoadedScene loaded = load_scene({generic_name_of(path), contents}, options, problems);
  if (problems.failed()) return problems.as_error();
  return Scene(std::make_unique<State>(State{std::move(loaded), options, problems.list()}));
}

World& Scene::world() { return state_->world; }
const World& Scene::world() const { return state_->world; }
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

Result<Order> Scene::order(std::string_view text) const {
  const base::StandardFloatMode float_mode;
  const SceneFile& file = state_->file;
  Problems problems;
  Reader reader{problems, state_->names(), file.named_orders, file.origin, world().map().up(), file.tile_size};
  reader.steps_per_second = world().steps_per_second();
  reader.defined_words = file.words;
  Node node = Node::of_text(std::string(text), Origin::of_file("Scene::order").at(1, 1));
  node.text_origin = node.origin;
  OrderNotes unused;
  std::optional<Order> order = read_order(reader, node, unused);
  if (!order) return Error{ErrorCode::InvalidArgument, problems.as_error().message + state_->fault};
  return std::move(*order);
}

std::string Scene::name_of(const Target& thing) const { return state_->names().label_of(thing); }

Result<void> Scene::restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options) {
  const base::StandardFloatMode float_mode;
  Checkpoint before;
  if (Result<void> saved = world().save(before); !saved) return saved;
  Problems problems;
  RestoreOptions lenient = options;
  lenient.missing_behaviour = [&](const std::string& name) -> CustomRule {
    if (options.missing_behaviour) return options.missing_behaviour(name);
    problems.warning(
        state_->file.origin,
        fmt::format("the save uses a behaviour {} that the game has not given; an agent that keeps it stands",
                    excerpt(name)));
    return stand_in_behaviour;
  };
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
  if (merged) return {};
  world().restore(before).value();
  return Error{merged.error().code, "Scene::restore: " + merged.error().message};
}

Result<void> Scene::reload_orders(const std::filesystem::path& path) {
  const Result<std::string> contents = read_scene_file(path, state_->options);
  if (!contents) return contents.error();
  return reload_orders(*contents, path);
}

Result<void> Scene::reload_orders(std::string_view contents, const std::filesystem::path& path) {
  const base::StandardFloatMode float_mode;
  // The file is first made into a world of its own, so that its mistakes never touch the running one.
  Problems problems;
  LoadedScene fresh = load_scene({generic_name_of(path), contents}, state_->options, problems);
  const Map& map = fresh.world.map();
  if (!problems.failed() &&
      (map.up() != world().map().up() || fresh.file.steps_per_second != state_->file.steps_per_second)) {
    problems.error(fresh.file.origin,
                   "up or steps_per_second has changed, which a reload cannot follow; load the scene afresh");
  }
  if (problems.failed()) return problems.as_error();
  if (map.walkable_area() != world().map().walkable_area()) {
    problems.warning(fresh.file.origin, "the map has changed, and a reload keeps the old one");
  }
  // That world has accepted the same orders. So if a command fails, it is the first, because none is allowed now.
  if (Result<void> merged = state_->merge(fresh.file, NewThings::Report, problems); !merged) return merged;
  state_->file = std::move(fresh.file);
  state_->manifest_header.clear();
  return {};
}

std::vector<Problem> check_scene(const std::filesystem::path& path, const SceneOptions& options) {
  const base::StandardFloatMode float_mode;
  const std::string name = generic_name_of(path);
  const Result<std::string> contents = read_scene_file(path, options);
  if (!contents) {
    const std::string& message = contents.error().message;
    return {{Severity::Error, name, 0, 0, message.substr(message.starts_with(name + ": ") ? name.size() + 2 : 0)}};
  }
  Problems problems;
  warn_of_unreachable_goals(load_scene({name, *contents, nullptr, true}, options, problems), problems);
  return problems.list();
}

}  // namespace npc::io
