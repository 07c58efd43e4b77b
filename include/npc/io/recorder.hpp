// Pictures of where agents went, for a game or a failing test. Part of npc::io.
#pragma once

#include <npc/agent.hpp>
#include <npc/export.hpp>
#include <npc/result.hpp>
#include <npc/world.hpp>

#include <filesystem>
#include <memory>
#include <string>

namespace npc::io {

struct PictureDef {
  std::string title{};             ///< UTF-8. Shown as it is, never read as markup.
  ScreenY screen = ScreenY::Down;  ///< Down suits tile maps, whose first row is at the top.
};

/// Watches one world and never changes it. One that was moved from may only be assigned to or destroyed.
class NPC_IO_API Recorder {
 public:
  Recorder();
  ~Recorder();
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Notes the map and where everybody is. Call it after each update, or less often for coarser trails.
  /// Memory is bounded: on a very long run the oldest parts of the trails are forgotten.
  void record(const World& world);
  /// Text to show beside an agent, in UTF-8.
  void set_label(AgentId agent, std::string label);

  /// The map from above, with each agent at the end of its trail, coloured by behaviour.
  [[nodiscard]] std::string svg(const PictureDef& def = {}) const;
  [[nodiscard]] Result<void> write_svg(const std::filesystem::path& path, const PictureDef& def = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace npc::io
