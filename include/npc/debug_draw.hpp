// Shows what npc knows, through any renderer that can draw lines, circles and text.
#pragma once

#include <npc/export.hpp>
#include <npc/limits.hpp>
#include <npc/world.hpp>

#include <cstdint>
#include <functional>
#include <string_view>

namespace npc {

/// sRGB. Alpha is not multiplied in.
struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;

  bool operator==(const Colour&) const = default;
};

/// The game's renderer. Positions are its own vectors. Any of the three may be left empty. They may query the world,
/// and commands are refused.
struct DebugDraw {
  std::function<void(const Vec3& from, const Vec3& to, Colour colour)> line{};
  /// An outline that lies flat on the ground.
  std::function<void(const Vec3& centre, float radius, Colour colour)> circle{};
  /// One line of UTF-8, valid during the call.
  std::function<void(const Vec3& position, std::string_view text, Colour colour)> label{};
};

/// What to draw. Any part that a later release adds will be off by default.
struct DebugDrawDef {
  bool walls = true;                   ///< The edges that stop feet and sight.
  bool low_walls = true;               ///< The edges that stop feet only.
  bool objects = true;                 ///< Doors, zones, items and spots, with their names.
  bool bodies = true;                  ///< Each with a line for its facing.
  bool routes = true;                  ///< From each agent to the end of its trip.
  bool sight = true;                   ///< The sight cones of those who watch for something.
  bool states = true;                  ///< A label for each agent: its behaviour, and why it waits.
  AgentId only{};                      ///< If given, no other agent is drawn.
  float lowest = -limits::coordinate;  ///< Metres of height. What lies wholly outside these two is left out.
  float highest = limits::coordinate;  ///< Metres of height.
  bool terrain = true;                 ///< The borders of each kind, with its name.
  bool obstacles = true;               ///< Their outlines, and those of changed tiles.
  bool links = true;                   ///< An arrow for each way across, with its name; portals; one-way edges.
  bool viewers = false;                ///< The range of each.
};

/// Draws the world as it is now. It changes nothing, so a run repeats with it or without.
NPC_API void debug_draw(const World& world, const DebugDraw& draw, const DebugDrawDef& def = {});

// The colours and English words that it uses. They are for people, and may change between releases.

[[nodiscard]] NPC_API Colour debug_colour(Behaviour behaviour);
[[nodiscard]] NPC_API Colour debug_colour(DoorState state);
[[nodiscard]] NPC_API std::string_view debug_text(Behaviour behaviour);
[[nodiscard]] NPC_API std::string_view debug_text(WalkState state);
[[nodiscard]] NPC_API std::string_view debug_text(WaitReason reason);
[[nodiscard]] NPC_API std::string_view debug_text(LinkKind kind);

}  // namespace npc
