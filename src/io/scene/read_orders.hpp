// Orders and reactions, in all the ways that a scene can write them.
#pragma once

#include "io/scene/reader.hpp"

#include <npc/orders.hpp>
#include <npc/reactions.hpp>

#include <optional>
#include <string>
#include <vector>

namespace npc::io {

/// Somewhere that an order sends its agent, for the check that it can get there.
struct Leg {
  enum class To : std::uint8_t { Point, Offset, Anywhere };
  To to = To::Anywhere;
  Point point{};
  float leeway = 0;  ///< Metres that it may stop short.
  Origin origin{};
};

/// What was noticed in reading, besides the orders themselves.
struct OrderNotes {
  std::vector<Leg> legs{};
  std::vector<std::pair<std::string, Origin>> custom_behaviours{};
};

// Each gives nothing after a fault.

std::optional<Order> read_order(Reader& reader, const Node& node, OrderNotes& notes);
std::optional<std::vector<Reaction>> read_reactions(Reader& reader, const Node& node, OrderNotes& notes);

/// Reports the mistakes in an order that may be nobody's. It may leave its targets to a reaction.
void proofread_named_order(Reader& reader, std::string_view name);

}  // namespace npc::io
