// Replay pages and pictures of what agents did, for a game or a failing test. Part of npc::io.
#pragma once

#include <npc/agent.hpp>
#include <npc/debug_draw.hpp>
#include <npc/export.hpp>
#include <npc/realm.hpp>
#include <npc/result.hpp>
#include <npc/world.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

namespace npc::io {

struct PictureDef {
  std::string title{};                 ///< UTF-8. Shown as it is, never read as markup.
  ScreenY screen = ScreenY::Down;      ///< Down suits tile maps, whose first row is at the top.
  float lowest = -limits::coordinate;  ///< Metres of height. What lies outside these two is left out; a page starts so.
  float highest = limits::coordinate;  ///< Metres of height.
  std::string map{};  ///< Of a realm: the one that a picture shows, and a page starts at. By default the busiest.
};

struct RecorderDef {
  bool replay = true;                    ///< If false, it keeps only what `svg` needs, which costs far less.
  float seconds_per_frame = 0.1F;        ///< Of the replay. 0 keeps every step that is recorded.
  std::size_t most_bytes = 100'000'000;  ///< Roughly, of the replay in memory. Past it, the older half is forgotten.
};

/// Watches one world or realm, and never changes it. One that was moved from may only be assigned to or destroyed.
class NPC_IO_API Recorder {
 public:
  Recorder();
  explicit Recorder(const RecorderDef& def);
  ~Recorder();
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Records the world now and after each of its steps, until `World::off`. Either may be moved or destroyed first.
  /// Memory is bounded: on a very long run the oldest parts are forgotten.
  SubscriptionId attach(World& world);
  /// Records this moment alone, with the events in `World::events`.
  void record(const World& world);
  /// The same for all the maps of a realm, which share `most_bytes`. The page can follow a character from map to map.
  SubscriptionId attach(Realm& realm);
  void record(const Realm& realm);
  /// What to call a thing, in UTF-8. The page otherwise uses its name in the world.
  void set_label(const Target& thing, std::string label);

  /// One page that plays the recording in a browser, and needs no other file.
  [[nodiscard]] std::string html(const PictureDef& def = {}) const;
  [[nodiscard]] Result<void> write_html(const std::filesystem::path& path, const PictureDef& def = {}) const;

  /// The map from above, with each agent at the end of its trail, coloured by behaviour.
  [[nodiscard]] std::string svg(const PictureDef& def = {}) const;
  [[nodiscard]] Result<void> write_svg(const std::filesystem::path& path, const PictureDef& def = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// A picture of what `debug_draw` shows at this moment, over the map.
[[nodiscard]] NPC_IO_API std::string debug_svg(const World& world, const PictureDef& def = {},
                                               const DebugDrawDef& parts = {});

}  // namespace npc::io
