// How files spell the library's enumerators. Each list is in the order of its enum or variant.
#pragma once

#include <npc/events.hpp>
#include <npc/orders.hpp>
#include <npc/reactions.hpp>

#include <array>
#include <string_view>

namespace npc::io::keywords {

inline constexpr auto behaviours =
    std::to_array<std::string_view>({"idle",   "wander",       "patrol", "follow", "player_controlled",
                                     "go_to",  "wait",         "face",   "move",   "say",
                                     "emit",   "take",         "drop",   "give",   "use",
                                     "trade",  "operate_door", "talk",   "chase",  "flee",
                                     "custom", "routine"});
static_assert(behaviours.size() == std::variant_size_v<Order>);

inline constexpr auto events = std::to_array<std::string_view>(
    {"arrived",    "no_way",      "blocked",     "target_gone",  "order_failed", "routine_ended", "said",
     "emitted",    "door_opened", "door_closed", "zone_entered", "zone_left",    "item_taken",    "item_dropped",
     "item_given", "item_used",   "traded",      "talk_started", "talk_ended",   "seen",          "lost",
     "heard",      "attacked",    "chase_ended", "escaped",      "link_started", "link_ended"});
static_assert(events.size() == std::variant_size_v<Event>);

inline constexpr auto failures =
    std::to_array<std::string_view>({"no_way", "target_gone", "wrong_target", "not_held", "no_room", "no_key",
                                     "cannot_open_doors", "busy", "endless_loop", "rule_failed"});

inline constexpr auto triggers = std::to_array<std::string_view>(
    {"seen", "lost", "heard", "attacked", "emitted", "arrived", "no_way", "blocked", "target_gone", "order_failed",
     "zone_entered", "zone_left", "door_opened", "item_taken", "item_given", "traded", "talk_started", "talk_ended"});

inline constexpr auto wander_styles = std::to_array<std::string_view>({"spots", "four_directions"});
inline constexpr auto patrol_modes =
    std::to_array<std::string_view>({"loop", "back_and_forth", "once", "random", "random_with_repeats"});
inline constexpr auto on_failure = std::to_array<std::string_view>({"skip", "stop"});
inline constexpr auto door_states = std::to_array<std::string_view>({"open", "closed", "locked"});
inline constexpr auto link_kinds = std::to_array<std::string_view>({"jump", "ladder", "teleport"});
inline constexpr auto up_axes = std::to_array<std::string_view>({"z", "y"});

}  // namespace npc::io::keywords
