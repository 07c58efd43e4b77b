// Events as text, for logs and tools. Part of npc::io.
#pragma once

#include <npc/events.hpp>
#include <npc/export.hpp>
#include <npc/target.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace npc::io {

/// What to call the thing with an id, of any kind. For an empty name, its id is written in hex.
using Namer = std::function<std::string(const Target& thing)>;

/// The struct's name in snake case: `door_opened`.
[[nodiscard]] NPC_IO_API std::string_view event_name(const Event& event);

/// One JSON object on one line: `step`, `event`, `agent`, and then the struct's own fields under their own names.
[[nodiscard]] NPC_IO_API std::string to_json(const Event& event, const Namer& namer = {});
/// The same, with `map` after `event`.
[[nodiscard]] NPC_IO_API std::string to_json(std::string_view map, const Event& event, const Namer& namer = {});

}  // namespace npc::io
