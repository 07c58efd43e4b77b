// Orders and what they name, in words for people.
#pragma once

#include <npc/io/event_json.hpp>
#include <npc/orders.hpp>

#include <span>
#include <string>

namespace npc::io {

/// One line, or for a routine one more for each step. A long list is cut short.
std::string order_text(const Order& order, const Namer& namer);
/// "3 x coin, key".
std::string stacks_text(std::span<const Stack> stacks);

}  // namespace npc::io
