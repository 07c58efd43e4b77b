// Items on the ground and in inventories. Orders and immediate calls both come here, for the player and the NPCs alike.
// Each act is checked in full before anything moves, so it happens wholly or not at all.
#pragma once

#include "objects/object_store.hpp"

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
int count_of(const ObjectStore& store, Slot slot, std::string_view kind);
/// In alphabetical order.
std::vector<Stack> inventory_of(const ObjectStore& store, Slot slot);
/// Of all kinds together.
std::int64_t total_held(const ObjectStore& store, Slot slot);

/// Whether an item at a point can be taken from the floor that is nearest to it, as from a table or a chest.
bool is_within_reach_of_floor(const nav::Mesh* mesh, nav::Place nearest, Vec point);
/// `position` is where it lies, whatever the definition says.
ItemId add_item(ObjectStore& store, const ItemDef& def, Vec position, float height);
/// The items in a box, on any floor, in ascending order. The list is `store.found`.
std::span<const std::uint32_t> items_near(ObjectStore& store, base::Box box);
Item view_item(const ObjectStore& store, std::uint32_t item);

/// Takes some stacks out of an inventory and puts others in. Nothing moves anywhere: the game makes and destroys.
Attempt adjust_inventory(ObjectStore& store, Slot slot, std::span<const Stack> out, std::span<const Stack> in);

Attempt take(ObjectStore& store, Slot slot, std::uint32_t item);
/// `dropped` is set to the new item.
Attempt drop(ObjectStore& store, Slot slot, const Stack& stack, Vec where, ItemId& dropped);
Attempt give(ObjectStore& store, Slot slot, Slot receiver, const Stack& stack);
Attempt use(ObjectStore& store, Slot slot, const Use& how);
Attempt trade(ObjectStore& store, Slot slot, Slot partner, const Trade& terms);
void drop_everything(ObjectStore& store, Slot slot);

}  // namespace npc::objects
