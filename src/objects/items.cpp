#include "objects/items.hpp"

#include "objects/doors.hpp"
#include "objects/salt.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

#include <numeric>

namespace npc::objects {
namespace {

std::span<const Stack> holdings_of(const ObjectStore& store, Slot slot) {
  const auto found = store.inventories.find(slot);
  return found == store.inventories.end() ? std::span<const Stack>() : found->second;
}

Attempt check_change(const ObjectStore& store, Slot slot, std::string_view who, std::span<const Stack> out,
                     std::span<const Stack> in) {
  base::SortedMap<std::string_view, std::int64_t> going = totals_of(out);
  std::int64_t total = total_held(store, slot);
  for (const auto& [kind, count] : going) {
    const int held = count_of(store, slot, kind);
    if (held < count)
      return Refusal{Failure::NotHeld, fmt::format(R"({} holds {} of "{}", and needs {})", who, held, kind, count)};
    total -= count;
  }
  for (const auto& [kind, count] : totals_of(in)) {
    total += count;
    if (count_of(store, slot, kind) - going[kind] + count <= limits::stack) continue;
    return Refusal{Failure::NoRoom,
                   fmt::format(R"({} would hold more of "{}" than the limit of {})", who, kind, limits::stack)};
  }
  const int capacity = store.profile(slot).capacity;
  if (capacity < 0 || total <= capacity) return std::nullopt;
  return Refusal{Failure::NoRoom,
                 fmt::format("{} would hold {} items, and its inventory is full at {}", who, total, capacity)};
}

void apply_change(ObjectStore& store, Slot slot, std::span<const Stack> out, std::span<const Stack> in) {
  if (out.empty() && in.empty()) return;
  store.wakeups.note_change(slot, topic::belongings);
  base::Vector<Stack>& holdings = store.inventories[slot];
  bool may_open_other_doors = false;
  const auto add = [&](const Stack& stack, int sign) {
    auto holding =
        std::find_if(holdings.begin(), holdings.end(), [&](const Stack& held) { return held.kind == stack.kind; });
    if (holding == holdings.end()) holding = holdings.insert(holding, {stack.kind, 0});
    const bool had_none = holding->count == 0;
    holding->count += sign * stack.count;
    if ((had_none || holding->count == 0) && store.crowd.barriers.keys.is_required(stack.kind))
      may_open_other_doors = true;
    if (holding->count == 0) holdings.erase(holding);
  };
  for (const Stack& stack : out) add(stack, -1);
  for (const Stack& stack : in) add(stack, 1);
  if (holdings.empty()) store.inventories.erase(slot);
  if (may_open_other_doors) review_doors(store, slot);
}

Attempt exchange(ObjectStore& store, Slot slot, Slot other, std::span<const Stack> gives, std::span<const Stack> gets) {
  if (Attempt refused = check_change(store, slot, "the agent", gives, gets)) return refused;
  if (Attempt refused = check_change(store, other, "the other agent", gets, gives)) return refused;
  apply_change(store, slot, gives, gets);
  apply_change(store, other, gets, gives);
  return std::nullopt;
}

ItemId put_down(ObjectStore& store, Slot slot, const Stack& stack, Vec where) {
  apply_change(store, slot, {&stack, 1}, {});
  const float height = store.crowd.bodies[slot].height;
  const ItemId item = add_item(store, {stack.kind, stack.count, store.vector_at(slot, where)}, where, height);
  store.raise(
      slot,
      ItemDropped{.item = item, .kind = stack.kind, .count = stack.count, .position = store.vector_at(slot, where)});
  return item;
}

}  // namespace

base::SortedMap<std::string_view, std::int64_t> totals_of(std::span<const Stack> stacks) {
  base::SortedMap<std::string_view, std::int64_t> totals;
  for (const Stack& stack : stacks) totals[stack.kind] += stack.count;
  return totals;
}

int count_of(const ObjectStore& store, Slot slot, std::string_view kind) {
  for (const Stack& holding : holdings_of(store, slot)) {
    if (holding.kind == kind) return holding.count;
  }
  return 0;
}

std::vector<Stack> inventory_of(const ObjectStore& store, Slot slot) {
  const std::span<const Stack> held = holdings_of(store, slot);
  std::vector<Stack> stacks(held.begin(), held.end());
  std::sort(stacks.begin(), stacks.end(), [](const Stack& a, const Stack& b) { return a.kind < b.kind; });
  return stacks;
}

std::int64_t total_held(const ObjectStore& store, Slot slot) {
  const std::span<const Stack> holdings = holdings_of(store, slot);
  return std::accumulate(holdings.begin(), holdings.end(), std::int64_t{0},
                         [](std::int64_t sum, const Stack& held) { return sum + held.count; });
}

bool is_within_reach_of_floor(const nav::Mesh* mesh, nav::Place nearest, Vec point) {
  // The nearest floor is itself a little way off the wall.
  const double depth = distance(nearest.position, point) - crowd::least_wall_radius - nav::lattice_step;
  return depth <= nav::goal_leeway ||
         (depth <= AgentDef{}.reach && mesh != nullptr && is_sight_line(*mesh, nearest, {point, std::nullopt}));
}

ItemId add_item(ObjectStore& store, const ItemDef& def, Vec position, float height) {
  ItemData data{def, position, height};
  data.definition.position = {};
  const std::uint32_t item = store.items.add(std::move(data), salt_for(store, def));
  // Past about the root of their number, looking at these one by one costs more than building the index anew.
  constexpr std::size_t always_unindexed = 32;
  const std::size_t unindexed = store.unindexed_items.size();
  if (unindexed > always_unindexed && unindexed * unindexed > store.items.size()) store.item_index_is_stale = true;
  if (!store.item_index_is_stale) store.unindexed_items.push_back(item);
  return store.items.id_of(item);
}

std::span<const std::uint32_t> items_near(ObjectStore& store, base::Box box) {
  if (std::exchange(store.item_index_is_stale, false)) {
    store.unindexed_items.clear();
    store.item_index.clear();
    store.items.for_each(
        [&](std::uint32_t item) { store.item_index.add(item, box_round(store.items[item].position, 0)); });
    store.item_index.sort();
  }
  store.item_index.find(box, store.found);
  store.found.insert(store.found.end(), store.unindexed_items.begin(), store.unindexed_items.end());
  std::erase_if(store.found, [&](std::uint32_t item) {
    return !store.items.contains(item) || nearest_in(box, store.items[item].position) != store.items[item].position;
  });
  base::sort_unique(store.found);
  return store.found;
}

Item view_item(const ObjectStore& store, std::uint32_t item) {
  const auto& [def, position, height] = store.items[item];
  return {store.items.id_of(item), def.kind, def.count, game_vector(position, height, store.up), def.user_data};
}

Attempt adjust_inventory(ObjectStore& store, Slot slot, std::span<const Stack> out, std::span<const Stack> in) {
  if (Attempt refused = check_change(store, slot, "the agent", out, in)) return refused;
  apply_change(store, slot, out, in);
  return std::nullopt;
}

Attempt take(ObjectStore& store, Slot slot, std::uint32_t item) {
  const ItemDef& def = store.items[item].definition;
  const Stack stack{def.kind, def.count};
  if (Attempt refused = adjust_inventory(store, slot, {}, {&stack, 1})) return refused;
  store.raise(
      slot,
      ItemTaken{
          .item = store.items.id_of(item), .kind = def.kind, .count = def.count, .item_user_data = def.user_data});
  store.items.remove(item);
  return std::nullopt;
}

Attempt drop(ObjectStore& store, Slot slot, const Stack& stack, Vec where, ItemId& dropped) {
  if (Attempt refused = check_change(store, slot, "the agent", {&stack, 1}, {})) return refused;
  if (store.items.size() >= limits::objects) {
    return Refusal{Failure::NoRoom, fmt::format("{} items lie on the ground, which is the limit", store.items.size())};
  }
  dropped = put_down(store, slot, stack, where);
  return std::nullopt;
}

Attempt give(ObjectStore& store, Slot slot, Slot receiver, const Stack& stack) {
  if (Attempt refused = exchange(store, slot, receiver, {&stack, 1}, {})) return refused;
  store.raise(slot, ItemGiven{.receiver = store.agent_ids.id_of(receiver), .kind = stack.kind, .count = stack.count});
  return std::nullopt;
}

Attempt use(ObjectStore& store, Slot slot, const Use& how) {
  const Stack one{how.kind, 1};
  const std::span<const Stack> needed(&one, how.kind.empty() ? 0 : 1);
  if (Attempt refused = check_change(store, slot, "the agent", needed, {})) return refused;
  store.raise(slot, ItemUsed{.kind = how.kind, .target = how.target, .consumed = how.consumes && !needed.empty()});
  // A key that is used on its door unlocks it for good, and opens it.
  const auto* id = how.target.get_if<DoorId>();
  const std::optional<std::uint32_t> door = id != nullptr ? store.doors.index_of(*id) : std::nullopt;
  if (door && !needed.empty() && store.doors[*door].definition.key == how.kind && store.profile(slot).opens_doors) {
    operate_door(store, *door, DoorState::Open, slot);
    store.doors[*door].resting_state = DoorState::Closed;
  }
  if (how.consumes) apply_change(store, slot, needed, {});
  return std::nullopt;
}

Attempt trade(ObjectStore& store, Slot slot, Slot partner, const Trade& terms) {
  if (Attempt refused = exchange(store, slot, partner, terms.gives, terms.gets)) return refused;
  store.raise(slot, Traded{.partner = store.agent_ids.id_of(partner), .gave = terms.gives, .got = terms.gets});
  return std::nullopt;
}

void drop_everything(ObjectStore& store, Slot slot) {
  for (const Stack& stack : inventory_of(store, slot)) put_down(store, slot, stack, store.crowd.bodies[slot].position);
}

}  // namespace npc::objects
