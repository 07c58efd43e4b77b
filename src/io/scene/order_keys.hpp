// The keys of each sort of order, but for `waypoints` and `steps`, which may name other orders.
#pragma once

#include "io/scene/fields.hpp"

#include <npc/orders.hpp>

#include <string_view>

namespace npc::io {

/// The order of that index in the variant, with every default.
Order blank_order(std::size_t behaviour);

/// Changes the fields that the table gives.
void read_order_keys(Fields& fields, Order& order);

/// What the order cannot do without and has not got, or nothing. In a reaction, the event supplies a target.
std::string_view lack_of(const Order& order, bool is_reaction, int steps_per_second);

}  // namespace npc::io
