// Items on the ground and in inventories. Orders and immediate calls both come here, for the player and the NPCs alike.
// Each act is checked in full before anything moves, so it happens wholly or not at all.
#pragma once

#include "objects/setting.hpp"

#include <span>
#include <string>

namespace npc::objects {

/// Why an act did not happen.
struct Refusal {
  Failure reason = Failure::NotHeld;
  std::string complaint;
};
using Attempt = std::optional<Refusal>;

/// By kind, since a list may name one several times.
base::SortedMap<std::string_view, std::int64_t> totals_of(std::span<const Stack> stacks);
int count_of(const Setting& setting, Slot slot, Name kind);
/// In alphabetical order.
std::vector<Stack> inventory_of(const Setting& setting, Slot slot);
/// Of all kinds together.
std::int64_t total_held(const Setting& setting, Slot slot);

/// Takes some stacks out of an inventory and puts others in. Nothing moves anywhere: the game makes and destroys.
Attempt adjust_inventory(Setting& setting, Slot slot, std::span<const Stack> out, std::span<const Stack> in);

Attempt take(Setting& setting, Slot slot, std::uint32_t item);
/// `dropped` is set to the new item.
Attempt drop(Setting& setting, Slot slot, const Stack& stack, Vec where, ItemId& dropped);
Attempt give(Setting& setting, Slot slot, Slot receiver, const Stack& stack);
Attempt use(Setting& setting, Slot slot, const Use& how);
Attempt trade(Setting& setting, Slot slot, Slot partner, const Trade& terms);
void drop_everything(Setting& setting, Slot slot);

}  // namespace npc::objects
