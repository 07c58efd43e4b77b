#include "io/scene/live_scene.hpp"

#include "base/float_mode.hpp"

namespace npc::io {

/// A save of format 1 is given a manifest here, so that it is judged only once. That is no part of `state_hash`.
Result<Directory> LiveScene::read_things() {
  if (const std::string_view bytes = world().attachment(manifest_key); !bytes.empty()) return read_manifest(bytes);
  Result<Directory> inferred = infer_manifest(world(), file, is_unedited_);
  if (inferred && world().attach(manifest_key, write_manifest(*inferred))) world().attach(nameless_key, "1");
  return inferred;
}

/// A manifest has no outlines, and a zone that works once leaves the world.
Region LiveScene::zone_region(const Thing& zone) const {
  if (std::optional<Thing> live = thing_in(world(), zone.handle())) return live->region;
  const Result<const Thing*> listed = file.directory.find_one(zone.label(), {ThingType::Zone});
  return listed && (*listed)->region.middle == zone.region.middle ? (*listed)->region : zone.region;
}

const Directory& LiveScene::names() {
  const base::StandardFloatMode float_mode;
  const auto header = [&] { return world().attachment(manifest_key).substr(0, manifest_header_size); };
  if (header().empty() || header() != manifest_header_ || !fault_.empty()) {
    Result<Directory> read = read_things();
    manifest_header_ = header();
    fault_ = read ? "" : fmt::format(" ({})", read.error().message);
    directory_ = read ? std::move(*read) : Directory();
    for (Thing& thing : directory_.things()) {
      if (thing.type == ThingType::Zone) thing.region = zone_region(thing);
    }
    for (const Thing& thing : file.directory.things()) {
      if (thing.type == ThingType::Place) directory_.add(thing);
    }
  }
  directory_.follow(world());
  return directory_;
}

Result<const Thing*> LiveScene::find(std::string_view call, std::string_view name, const ThingTypes& types) {
  Result<const Thing*> found = names().find_one(name, types);
  if (found) return found;
  return Error{found.error().code, fmt::format("Scene::{}: {}{}", call, found.error().message, fault_)};
}

Result<Order> LiveScene::order(std::string_view call, std::string_view text, const OtherMaps* other_maps) {
  const base::StandardFloatMode float_mode;
  Problems problems;
  Reader reader{problems, names(), file.named_orders, file.origin, world().map().up(), file.tile_size};
  reader.steps_per_second = world().steps_per_second();
  reader.defined_words = file.words;
  reader.realm = other_maps;
  reader.map = map;
  std::optional<Order> order = read_order_text(reader, call, text, false);
  if (!order) return Error{ErrorCode::InvalidArgument, problems.as_error().message + fault_};
  return std::move(*order);
}

Result<void> LiveScene::merge(const SceneFile& newer, NewThings new_things, Problems& noticed) {
  Result<Directory> things = read_things();
  if (!things) return things.error();
  for (const std::string& name : newer.missing_behaviours) {
    if (world().has_behaviour(name)) continue;
    if (Result<void> done = world().define_behaviour(name, stand_in_behaviour); !done) return done;
  }
  return merge_file(*this, std::move(*things), newer, new_things, noticed);
}

void LiveScene::replace_file(SceneFile newer) {
  file = std::move(newer);
  manifest_header_.clear();
}

RestoreOptions with_stand_ins(const RestoreOptions& options, const Origin& file, Problems& problems) {
  RestoreOptions lenient = options;
  if (lenient.missing_behaviour) return lenient;
  lenient.missing_behaviour = [file, &problems](const std::string& name) -> CustomRule {
    problems.warning(
        file, fmt::format("the save uses a behaviour {} that the game has not given; an agent that keeps it stands",
                          excerpt(name)));
    return stand_in_behaviour;
  };
  return lenient;
}

}  // namespace npc::io
