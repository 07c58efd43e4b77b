// A scene or a realm, as `run` needs it.
#pragma once

#include "cli/commands.hpp"

#include <npc/io/realm_scene.hpp>
#include <npc/io/recorder.hpp>

#include <variant>

namespace npc::cli {

class Simulation {
 public:
  /// Loads `options.file`.
  explicit Simulation(const Options& options);

  [[nodiscard]] const std::vector<io::Problem>& problems() const;
  Result<void> restore(std::span<const std::uint8_t> bytes);
  [[nodiscard]] std::vector<std::uint8_t> save() const;
  [[nodiscard]] std::uint64_t state_hash() const;
  [[nodiscard]] std::string name_of(const Target& thing) const;

  /// There is at least one, and all are at the same step.
  [[nodiscard]] const std::vector<World*>& worlds() const { return worlds_; }
  /// That of a realm's map, or by default the one that has the most agents.
  [[nodiscard]] World& world(const std::string& map);
  [[nodiscard]] std::size_t population() const;
  /// Returns the step's events. Those of a scene have no map.
  std::span<const RealmEvent> step();
  void record(io::Recorder& recorder) const;

 private:
  void list_worlds();

  std::variant<io::Scene, io::RealmScene> scene_;
  std::vector<World*> worlds_;
  std::vector<RealmEvent> events_;
};

}  // namespace npc::cli
