// Rollback. A checkpoint is a plain copy of the `Simulation`, but for the mesh, which is too large to copy.
#include "crowd/planning/mesh_names.hpp"
#include "objects/obstacles.hpp"
#include "snapshot/parts.hpp"

namespace npc {

struct detail::CheckpointData {
  Simulation simulation;
  Map map{};
  snapshot::Heading heading{};
  std::vector<Event> undelivered{};
  std::vector<std::string> rule_names{};
  bool has_own_mesh = false;  ///< Otherwise its ids are those of the map's mesh.
  std::vector<std::uint64_t> mesh_names{};
};

struct detail::CheckpointAccess {
  static const CheckpointData* data(const Checkpoint& checkpoint) { return checkpoint.data_.get(); }
};

namespace {

/// Gives the world the obstacles and tiles of another. If that fails, it is as it was.
bool adopt_ground(behaviour::AgentStore& store, const objects::ObjectStore& wanted, std::vector<std::uint64_t>& names) {
  objects::end_preview(store);
  list_mesh_names(store.crowd, names);
  if (objects::rebuild_ground(store, wanted)) return true;
  static_cast<void>(objects::rebuild_ground(store, store) && apply_mesh_names(store.crowd, names));
  return false;
}

}  // namespace

Checkpoint::Checkpoint() = default;
Checkpoint::~Checkpoint() = default;
Checkpoint::Checkpoint(Checkpoint&& other) noexcept = default;
Checkpoint& Checkpoint::operator=(Checkpoint&& other) noexcept = default;

Result<void> World::save(Checkpoint& checkpoint) const {
  // With no heap, since a checkpoint may outlive the world.
  const base::Call entered;
  detail::WorldState& world = *state_;
  const base::Validator valid = world.validator("World::save");
  if (valid.failed()) return world.refuse(valid.error());
  if (world.store.preview.is_shown) {
    const base::Call in_world = world.enter();
    objects::end_preview(world.store);
  }
  if (checkpoint.data_) {
    checkpoint.data_->simulation = world;
  } else {
    checkpoint.data_ = std::make_unique<detail::CheckpointData>(detail::CheckpointData{world});
  }
  detail::CheckpointData& saved = *checkpoint.data_;
  saved.map = world.map;
  saved.heading = snapshot::heading_of(world);
  saved.undelivered.assign(world.dispatcher.undelivered().begin(), world.dispatcher.undelivered().end());
  saved.rule_names.clear();
  for (const auto& rule : world.store.custom_rules) saved.rule_names.push_back(rule.first);
  saved.has_own_mesh = world.store.mesh_builder != nullptr;
  if (saved.has_own_mesh) list_mesh_names(world.store.crowd, saved.mesh_names);
  return {};
}

void snapshot::validate_checkpoint(detail::WorldState& world, const Checkpoint& checkpoint, base::Validator& valid) {
  const detail::CheckpointData* saved = detail::CheckpointAccess::data(checkpoint);
  if (saved == nullptr) valid.fail(ErrorCode::InvalidArgument, "the checkpoint is empty; save into it first");
  if (saved == nullptr || valid.failed()) return;
  require_same_map(saved->heading, world, {}, valid);
  // Going through every order takes longer than the copy, and is needless if the world has all the rules of the saved
  // one.
  const auto is_defined = [&](const std::string& name) { return world.store.custom_rules.contains(name); };
  if (!std::ranges::all_of(saved->rule_names, is_defined))
    require_behaviours(saved->simulation.store, world.store, valid);
}

void snapshot::restore_checkpoint(detail::WorldState& world, const Checkpoint& checkpoint, base::Validator& valid) {
  behaviour::AgentStore& store = world.store;
  const detail::CheckpointData& saved = *detail::CheckpointAccess::data(checkpoint);
  const bool remaps = saved.has_own_mesh || store.mesh_builder != nullptr;
  if (remaps && !adopt_ground(store, saved.simulation.store, world.mesh_names)) return complain_of_ground(valid);

  const detail::MapData* map = store.map;
  const nav::Mesh* mesh = store.crowd.mesh;
  static_cast<detail::Simulation&>(world) = saved.simulation;
  if (remaps && !saved.has_own_mesh) list_mesh_names(store.crowd, world.mesh_names);
  store.map = map;
  store.crowd.mesh = mesh;
  read_map(store.crowd, world.map);
  // The chunks are those of the same obstacles, so every name is there.
  if (remaps)
    static_cast<void>(apply_mesh_names(store.crowd, saved.has_own_mesh ? saved.mesh_names : world.mesh_names));
  forget_working_memory(store.crowd);
  world.dispatcher.start_over(saved.undelivered);
  world.counters = {};
  world::claim_tag(saved.heading.tag);
}

Result<void> World::restore(const Checkpoint& checkpoint) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator_for_whole("World::restore", "a world can only be restored");
  snapshot::validate_checkpoint(*state_, checkpoint, valid);
  if (!valid.failed()) snapshot::restore_checkpoint(*state_, checkpoint, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  return {};
}

}  // namespace npc
