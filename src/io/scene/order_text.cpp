#include <npc/io/order_text.hpp>

#include "base/float_mode.hpp"
#include "io/files.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/scene_limits.hpp"

namespace npc::io {
namespace {

std::optional<Node> read_toml_value(Reader& reader, [[maybe_unused]] std::string_view text, const Origin& origin) {
#ifdef NPC_HAS_TOML
  if (text.size() > scene_limits::bytes)
    return reader.problems.exceed(origin, "the order is too long", scene_limits::bytes);
  // TOML has no value without a key.
  constexpr std::string_view key = "order=";
  const std::string_view blank_lines = text.substr(0, text.rfind('\n', text.find_first_of("{[")) + 1);
  reader.problems.discount(after(origin, blank_lines), key.size());
  std::optional<Node> table =
      read_toml(fmt::format("{}{}{}", blank_lines, key, text.substr(blank_lines.size())), origin, reader.problems);
  if (table && table->children.size() > 1) return reader.fail(table->children[1].origin, "more follows the order");
  return table ? std::optional(std::move(table->children.front())) : std::nullopt;
#else
  return reader.fail(origin, "this build of npc reads no tables, because toml++ was not found");
#endif
}

}  // namespace

std::optional<Order> read_order_text(Reader& reader, std::string_view call, std::string_view text,
                                     bool may_lack_target) {
  const Origin origin = Origin::of_file(call).at(1, 1);
  reader.scene_file = origin;
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  std::optional<Node> node = Node::of_text(std::string(text), origin);
  node->text_origin = origin;
  if (first != std::string_view::npos && (text[first] == '{' || text[first] == '['))
    node = read_toml_value(reader, text, origin);
  OrderNotes unused;
  if (!node) return std::nullopt;
  return may_lack_target ? read_reaction_order(reader, *node, unused) : read_order(reader, *node, unused);
}

Result<Order> parse_order(const World& world, std::string_view text, AgentId id) {
  const base::StandardFloatMode float_mode;
  Directory names;
  for (const Place& place : world.places()) names.add({.region = {place.position, place.area}, .name = place.name});
  names.follow(world);
  Problems problems;
  const NamedOrders no_routes;
  Reader reader{problems, names, no_routes};
  reader.up = world.map().up();
  if (world.map().tile_size() > 0) reader.tile_size = world.map().tile_size();
  reader.steps_per_second = world.steps_per_second();
  reader.takes_any_tag = true;
  for (const Fact& fact : world.facts()) reader.define(Role::Fact, fact.name);
  if (const Result<std::vector<Fact>> own = world.facts(id)) {
    for (const Fact& fact : *own) reader.define(Role::Fact, fact.name);
  }
  std::optional<Order> order = read_order_text(reader, "order", text, true);
  if (!order) return Error{ErrorCode::InvalidArgument, problems.as_error().message};
  return std::move(*order);
}

Result<void> order_text(World& world, AgentId id, std::string_view text) {
  const Result<Order> order = parse_order(world, text, id);
  return order ? world.order(id, *order) : order.error();
}

}  // namespace npc::io
