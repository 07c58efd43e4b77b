#include "io/files.hpp"
#include "io/recording.hpp"
#include "io/svg.hpp"

#include <npc/io/recorder.hpp>

#include <glm/geometric.hpp>

#include <algorithm>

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

void forget_oldest(Recording& recording) {
  for (auto entry = recording.tracks.begin(); entry != recording.tracks.end();) {
    Track& track = entry->second;
    if (!track.present && track.trail.points().size() == 1) {
      recording.labels.erase(entry->first);
      entry = recording.tracks.erase(entry);
    } else {
      track.trail.forget_older_half();
      ++entry;
    }
  }
}

}  // namespace

struct Recorder::State {
  Recording recording;
};

Recorder::Recorder() : state_(std::make_unique<State>()) {}
Recorder::~Recorder() = default;
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;

void Recorder::record(const World& world) {
  Recording& recording = state_->recording;
  const double seconds = world.time() - recording.time;
  const Up up = world.map().up();
  recording.time = world.time();
  recording.map = world.map();

  std::size_t points = 0;
  for (auto& [id, track] : recording.tracks) {
    track.present = world.contains(id);
    points += track.trail.points().size();
  }
  if (points > std::max(most_points, 2 * world.agents().size())) forget_oldest(recording);

  for (const Agent& agent : world.agents()) {
    Track& track = recording.tracks[agent.id];
    const Vec2 position = ground_of(agent.position, up);
    if (!track.present || has_jumped(world, agent, track, position, seconds)) {
      track.trail.jump_to(position);
    } else {
      track.trail.walk_to(position);
    }
    track.facing = ground_of(agent.facing, up);
    track.radius = agent.radius;
    track.speed = glm::length(agent.velocity);
    if (agent.behaviour != Behaviour::Idle) track.behaviour = agent.behaviour;
    track.present = true;
  }
}

void Recorder::set_label(AgentId agent, std::string label) { state_->recording.labels[agent] = std::move(label); }

std::string Recorder::svg(const PictureDef& def) const { return draw_svg(state_->recording, def); }

Result<void> Recorder::write_svg(const std::filesystem::path& path, const PictureDef& def) const {
  return write_file(path, svg(def));
}

}  // namespace npc::io
