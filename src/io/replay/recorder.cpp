#include "base/float_mode.hpp"
#include "io/files.hpp"
#include "io/replay/history.hpp"
#include "io/replay/recording.hpp"

#include <npc/io/recorder.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace npc::io {
namespace {

/// Of all trails together: a picture of some 15 MB, which a browser still opens.
constexpr std::size_t most_points = 1'000'000;

/// Whether the agent is farther from where it was than it could have walked, or been pushed.
bool has_jumped(const World& world, const Agent& agent, const Track& track, Vec2 position, double seconds) {
  const double metres = glm::distance(position, track.trail.points().back().position) - 2 * agent.radius;
  if (metres <= seconds * std::max(track.speed, glm::length(agent.velocity))) return false;
  const AgentDef def = world.definition(agent.id).value();
  return metres > seconds * std::max(def.walk_speed, def.run_speed);
}

void forget_oldest(Recording& recording, std::map<AgentId, std::string>* labels) {
  for (auto entry = recording.tracks.begin(); entry != recording.tracks.end();) {
    Track& track = entry->second;
    if (!track.present && track.trail.points().size() == 1) {
      if (labels != nullptr) labels->erase(entry->first);
      entry = recording.tracks.erase(entry);
    } else {
      track.trail.forget_older_half();
      ++entry;
    }
  }
}

/// `labels` lose those of agents that are long gone.
void extend_trails(Recording& recording, const World& world, std::map<AgentId, std::string>* labels) {
  const double seconds = world.time() - recording.time;
  const Up up = world.map().up();
  recording.time = world.time();
  recording.map = world.map();

  std::size_t points = 0;
  for (auto& [id, track] : recording.tracks) {
    track.present = world.contains(id);
    points += track.trail.points().size();
  }
  if (points > std::max(most_points, 2 * world.agents().size())) forget_oldest(recording, labels);

  for (const Agent& agent : world.agents()) {
    Track& track = recording.tracks[agent.id];
    const Vec2 position = ground_of(agent.position, up);
    if (!track.present || has_jumped(world, agent, track, position, seconds)) {
      track.trail.jump_to(position, height_of(agent.position, up));
    } else {
      track.trail.walk_to(position, height_of(agent.position, up));
    }
    track.facing = ground_of(agent.facing, up);
    track.radius = agent.radius;
    track.speed = glm::length(agent.velocity);
    if (agent.behaviour != Behaviour::Idle) track.behaviour = agent.behaviour;
    track.present = true;
  }
}

}  // namespace

struct Recorder::State {
  /// What it has seen of one world.
  struct Watched {
    Recording recording{};
    History history{};
    std::optional<std::uint64_t> latest_frame{};  ///< Its step.
  };

  RecorderDef def;
  std::map<std::string, Watched> maps{};  ///< A lone world has no name.
  std::map<AgentId, std::string> agent_labels{};
  std::map<ObjectKey, std::string> object_labels{};

  void record(const World& world, const std::string& map, std::size_t most_bytes);
  void record(const Realm& realm);
  [[nodiscard]] std::string map_to_show(const PictureDef& picture) const;
};

Recorder::Recorder() : Recorder(RecorderDef{}) {}
Recorder::Recorder(const RecorderDef& def) : state_(std::make_shared<State>(State{def})) {}
Recorder::~Recorder() = default;
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;

SubscriptionId Recorder::attach(World& world) {
  record(world);
  return world.on_step([watcher = std::weak_ptr(state_)](const World& stepped) {
    if (const std::shared_ptr<State> state = watcher.lock()) state->record(stepped, {}, state->def.most_bytes);
  });
}

SubscriptionId Recorder::attach(Realm& realm) {
  record(realm);
  return realm.on_step([watcher = std::weak_ptr(state_)](const Realm& stepped) {
    if (const std::shared_ptr<State> state = watcher.lock()) state->record(stepped);
  });
}

void Recorder::record(const World& world) { state_->record(world, {}, state_->def.most_bytes); }
void Recorder::record(const Realm& realm) { state_->record(realm); }

void Recorder::State::record(const Realm& realm) {
  const std::vector<std::string> names = realm.maps();
  for (const std::string& map : names) record(*realm.world(map), map, def.most_bytes / names.size());
}

void Recorder::State::record(const World& world, const std::string& map, std::size_t most_bytes) {
  const base::StandardFloatMode float_mode;
  auto& [recording, history, latest_frame] = maps[map];
  // One that has left a map of a realm may well be on another.
  extend_trails(recording, world, map.empty() ? &agent_labels : nullptr);
  if (def.replay) note_events(history, world);

  // The same step is taken again, since commands may have changed it; so is an earlier one, after a restore.
  const std::uint64_t step = world.step_count();
  const double steps_apart = std::round(static_cast<double>(def.seconds_per_frame) * world.steps_per_second());
  if (latest_frame && step > *latest_frame && static_cast<double>(step - *latest_frame) < steps_apart) return;
  latest_frame = step;
  recording.shapes = debug_shapes_of(world, only({&DebugDrawDef::objects, &DebugDrawDef::links}));
  recording.obstacles = world.obstacles();
  recording.tiles = world.changed_tiles();
  if (!def.replay) return;
  take_frame(history, world);
  keep_within(history, most_bytes);
}

std::string Recorder::State::map_to_show(const PictureDef& picture) const {
  if (maps.empty() || maps.contains(picture.map)) return picture.map;
  return std::ranges::max_element(maps, {}, [](const auto& map) { return map.second.recording.tracks.size(); })->first;
}

void Recorder::set_label(const Target& thing, std::string label) {
  if (const auto* agent = thing.get_if<AgentId>()) {
    state_->agent_labels[*agent] = std::move(label);
  } else if (const std::optional<ObjectKey> key = object_key(thing)) {
    state_->object_labels[*key] = std::move(label);
  }
}

std::string Recorder::svg(const PictureDef& def) const {
  const base::StandardFloatMode float_mode;
  const auto shown = state_->maps.find(state_->map_to_show(def));
  return draw_svg(shown != state_->maps.end() ? shown->second.recording : Recording{}, state_->agent_labels, def);
}

Result<void> Recorder::write_svg(const std::filesystem::path& path, const PictureDef& def) const {
  return write_file(path, svg(def));
}

std::string Recorder::html(const PictureDef& def) const {
  const base::StandardFloatMode float_mode;
  const History nothing;
  std::map<std::string, const History*> histories;
  for (const auto& [map, watched] : state_->maps) histories[map] = &watched.history;
  if (histories.empty()) histories[{}] = &nothing;
  PictureDef picture = def;
  picture.map = state_->map_to_show(def);
  return make_page(histories, {state_->agent_labels, state_->object_labels}, picture);
}

Result<void> Recorder::write_html(const std::filesystem::path& path, const PictureDef& def) const {
  return write_file(path, html(def));
}

std::string debug_svg(const World& world, const PictureDef& def, const DebugDrawDef& parts) {
  const base::StandardFloatMode float_mode;
  const Recording now{.map = world.map(),
                      .shapes = debug_shapes_of(world, parts),
                      .obstacles = world.obstacles(),
                      .tiles = world.changed_tiles()};
  return draw_svg(now, {},
                  {def.title, def.screen, std::max(def.lowest, parts.lowest), std::min(def.highest, parts.highest)});
}

}  // namespace npc::io
