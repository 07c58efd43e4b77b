#include "io/scene/fields.hpp"
#include "io/scene/read_orders.hpp"

#include <algorithm>

namespace npc::io {
namespace {

/// What a reaction's `only` is compared with.
Role role_of_only(Trigger on) {
  using T = Trigger;
  if (on == T::ZoneEntered || on == T::ZoneLeft) return Role::Name;
  if (on == T::ItemTaken || on == T::ItemGiven) return Role::ItemKind;
  if (on == T::Emitted) return Role::EventName;
  constexpr std::array about_agents{T::Seen,        T::Lost,      T::Attacked,     T::Traded,
                                    T::TalkStarted, T::TalkEnded, T::AllyAttacked, T::Suspected};
  return std::ranges::count(about_agents, on) > 0 ? Role::Tag : Role::Plain;
}

Reaction read_reaction(Reader& reader, const Node& node, OrderNotes& notes) {
  Reaction reaction;
  Fields fields(reader, node, "reaction");
  reaction.on = Trigger::Condition;
  fields.read("on", reaction.on);
  fields.require({"on", "when"});
  fields.read_record(reaction, [&](const schema::FieldInfo& info, Order& order) {
    const Node* given = fields.take({info.name, "reaction_order", info.spec});
    if (given != nullptr) order = read_reaction_order(reader, *given, notes).value_or(Idle{});
  });
  const Node* only = node.find("only");
  if (!fields.finish()) return reaction;
  if (reaction.on == Trigger::Condition && reaction.when.empty()) reader.fail(node.origin, "this reaction has no when");
  if (only != nullptr) reader.use(role_of_only(reaction.on), reaction.only, only->origin);
  return reaction;
}

}  // namespace

std::vector<Reaction> read_reactions(Reader& reader, const Node& node, OrderNotes& notes) {
  const std::size_t faults = reader.faults();
  std::vector<Reaction> reactions;
  const bool is_single = node.type == Node::Type::Table;
  for (const Node& element : is_single ? std::span(&node, 1) : read_list(reader, node, "reactions", limits::list)) {
    reactions.push_back(read_reaction(reader, element, notes));
  }
  if (reader.faults() != faults) return {};
  return reactions;
}

}  // namespace npc::io
