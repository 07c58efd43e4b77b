#include "objects/items.hpp"

#include "objects/doors.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

#include <numeric>

namespace npc::objects {
namespace {

std::span<const Holding> holdings_of(const Setting& setting, Slot slot) {
  const auto found = setting.inventories.find(slot);
  return found == setting.inventories.end() ? std::span<const Holding>() : found->second;
}

Attempt check_change(const Setting& setting, Slot slot, std::string_view who, std::span<const Stack> out,
                     std::span<const Stack> in) {
  base::SortedMap<std::string_view, std::int64_t> going = totals_of(out);
  std::int64_t total = total_held(setting, slot);
  for (const auto& [kind, count] : going) {
    const int held = count_of(setting, slot, setting.names.find(kind));
    if (held < count)
      return Refusal{Failure::NotHeld, fmt::format(R"({} holds {} of "{}", and needs {})", who, held, kind, count)};
    total -= count;
  }
  for (const auto& [kind, count] : totals_of(in)) {
    total += count;
    if (count_of(setting, slot, setting.names.find(kind)) - going[kind] + count <= limits::stack) continue;
    return Refusal{Failure::NoRoom,
                   fmt::format(R"({} would hold more of "{}" than the limit of {})", who, kind, limits::stack)};
  }
  const int capacity = setting.profile(slot).capacity;
  if (capacity < 0 || total <= capacity) return std::nullopt;
  return Refusal{Failure::NoRoom,
                 fmt::format("{} would hold {} items, and its inventory is full at {}", who, total, capacity)};
}

void apply_change(Setting& setting, Slot slot, std::span<const Stack> out, std::span<const Stack> in) {
  if (out.empty() && in.empty()) return;
  base::Vector<Holding>& holdings = setting.inventories[slot];
  bool may_open_other_doors = false;
  const auto add = [&](const Stack& stack, int sign) {
    const Name kind = setting.names.add(stack.kind);
    auto holding =
        std::find_if(holdings.begin(), holdings.end(), [kind](const Holding& held) { return held.kind == kind; });
    if (holding == holdings.end()) holding = holdings.insert(holding, {kind, 0});
    const bool had_none = holding->count == 0;
    holding->count += sign * stack.count;
    if (had_none || holding->count == 0) {
      setting.doors.for_each(
          [&](std::uint32_t door) { may_open_other_doors = may_open_other_doors || setting.doors[door].key == kind; });
    }
    if (holding->count == 0) holdings.erase(holding);
  };
  for (const Stack& stack : out) add(stack, -1);
  for (const Stack& stack : in) add(stack, 1);
  if (holdings.empty()) setting.inventories.erase(slot);
  if (may_open_other_doors) review_doors(setting, slot);
}

Attempt exchange(Setting& setting, Slot slot, Slot other, std::span<const Stack> gives, std::span<const Stack> gets) {
  if (Attempt refused = check_change(setting, slot, "the agent", gives, gets)) return refused;
  if (Attempt refused = check_change(setting, other, "the other agent", gets, gives)) return refused;
  apply_change(setting, slot, gives, gets);
  apply_change(setting, other, gets, gives);
  return std::nullopt;
}

ItemId put_down(Setting& setting, Slot slot, const Stack& stack, Vec where) {
  apply_change(setting, slot, {&stack, 1}, {});
  const ItemId item = setting.items.id_of(
      setting.items.add({setting.names.find(stack.kind), stack.count, where, setting.crowd.bodies[slot].height}));
  setting.raise(
      slot,
      ItemDropped{.item = item, .kind = stack.kind, .count = stack.count, .position = setting.vector_at(slot, where)});
  return item;
}

}  // namespace

base::SortedMap<std::string_view, std::int64_t> totals_of(std::span<const Stack> stacks) {
  base::SortedMap<std::string_view, std::int64_t> totals;
  for (const Stack& stack : stacks) totals[stack.kind] += stack.count;
  return totals;
}

int count_of(const Setting& setting, Slot slot, Name kind) {
  for (const Holding& holding : holdings_of(setting, slot)) {
    if (holding.kind == kind) return holding.count;
  }
  return 0;
}

std::vector<Stack> inventory_of(const Setting& setting, Slot slot) {
  std::vector<Stack> stacks;
  for (const Holding& holding : holdings_of(setting, slot))
    stacks.push_back({setting.names.text(holding.kind), holding.count});
  std::sort(stacks.begin(), stacks.end(), [](const Stack& a, const Stack& b) { return a.kind < b.kind; });
  return stacks;
}

std::int64_t total_held(const Setting& setting, Slot slot) {
  const std::span<const Holding> holdings = holdings_of(setting, slot);
  return std::accumulate(holdings.begin(), holdings.end(), std::int64_t{0},
                         [](std::int64_t sum, const Holding& held) { return sum + held.count; });
}

Attempt adjust_inventory(Setting& setting, Slot slot, std::span<const Stack> out, std::span<const Stack> in) {
  if (Attempt refused = check_change(setting, slot, "the agent", out, in)) return refused;
  apply_change(setting, slot, out, in);
  return std::nullopt;
}

Attempt take(Setting& setting, Slot slot, std::uint32_t item) {
  const Stack stack{setting.names.text(setting.items[item].kind), setting.items[item].count};
  if (Attempt refused = adjust_inventory(setting, slot, {}, {&stack, 1})) return refused;
  setting.raise(slot, ItemTaken{.item = setting.items.id_of(item), .kind = stack.kind, .count = stack.count});
  setting.items.remove(item);
  return std::nullopt;
}

Attempt drop(Setting& setting, Slot slot, const Stack& stack, Vec where, ItemId& dropped) {
  if (Attempt refused = check_change(setting, slot, "the agent", {&stack, 1}, {})) return refused;
  if (setting.items.size() >= limits::objects) {
    return Refusal{Failure::NoRoom,
                   fmt::format("{} items lie on the ground, which is the limit", setting.items.size())};
  }
  dropped = put_down(setting, slot, stack, where);
  return std::nullopt;
}

Attempt give(Setting& setting, Slot slot, Slot receiver, const Stack& stack) {
  if (Attempt refused = exchange(setting, slot, receiver, {&stack, 1}, {})) return refused;
  setting.raise(slot, ItemGiven{.receiver = setting.roster.id_of(receiver), .kind = stack.kind, .count = stack.count});
  return std::nullopt;
}

Attempt use(Setting& setting, Slot slot, const Use& how) {
  const Stack one{how.kind, 1};
  const std::span<const Stack> needed(&one, how.kind.empty() ? 0 : 1);
  if (Attempt refused = check_change(setting, slot, "the agent", needed, {})) return refused;
  setting.raise(slot, ItemUsed{.kind = how.kind, .target = how.target, .consumed = how.consumes && !needed.empty()});
  // A key that is used on its door unlocks it for good, and opens it.
  const auto* id = how.target.get_if<DoorId>();
  const std::optional<std::uint32_t> door = id != nullptr ? setting.doors.index_of(*id) : std::nullopt;
  if (door && !needed.empty() && setting.doors[*door].key == setting.names.find(how.kind) &&
      setting.profile(slot).opens_doors) {
    operate_door(setting, *door, DoorState::Open, slot);
    setting.doors[*door].resting_state = DoorState::Closed;
  }
  if (how.consumes) apply_change(setting, slot, needed, {});
  return std::nullopt;
}

Attempt trade(Setting& setting, Slot slot, Slot partner, const Trade& terms) {
  if (Attempt refused = exchange(setting, slot, partner, terms.gives, terms.gets)) return refused;
  setting.raise(slot, Traded{.partner = setting.roster.id_of(partner), .gave = terms.gives, .got = terms.gets});
  return std::nullopt;
}

void drop_everything(Setting& setting, Slot slot) {
  for (const Stack& stack : inventory_of(setting, slot))
    put_down(setting, slot, stack, setting.crowd.bodies[slot].position);
}

}  // namespace npc::objects
