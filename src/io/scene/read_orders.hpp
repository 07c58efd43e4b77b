// Orders and reactions, in all the ways that a scene can write them.
#pragma once

#include "io/scene/problems.hpp"
#include "io/scene/reader.hpp"
#include "io/words.hpp"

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

// After a fault each gives nothing.

std::optional<Order> read_order(Reader& reader, const Node& node, OrderNotes& notes);
/// One that a game gives to `call`: steps, or a table or a list in TOML.
std::optional<Order> read_order_text(Reader& reader, std::string_view call, std::string_view text,
                                     bool may_lack_target);
/// It may leave its target to the event.
std::optional<Order> read_reaction_order(Reader& reader, const Node& node, OrderNotes& notes);
std::vector<Reaction> read_reactions(Reader& reader, const Node& node, OrderNotes& notes);

// What `check` says of orders, in dead_steps.cpp. The origins are those of the steps, options or entries.

void warn_of_dead_steps(Reader& reader, const Routine& routine, std::span<const Origin> origins);
void warn_of_dead_steps(Reader& reader, const Choose& choice, std::span<const Origin> origins);
void warn_of_dead_steps(Reader& reader, const Schedule& schedule, std::span<const Origin> origins);

/// Reports the mistakes in an order that may be nobody's. It may leave its targets to a reaction.
void proofread_named_order(Reader& reader, std::string_view name);

// Orders typed as text: "right 3, wait 2, up 1, say Hello".

/// The parts between commas, semicolons and line ends, each as a `Text` node that knows where it is in the file.
/// Those marks do not count inside double quotes or brackets.
std::vector<Node> split_steps(const Node& text, Problems& problems);

struct TypedStep {
  Order order{};  ///< With its defaults.
  Node keys{};    ///< A table of what the rest of the step says.
};

/// A step that ends in "for 30" or "until raining", less those words; and they as a table of keys.
std::optional<std::pair<Node, Node>> split_limits(const Node& step);
/// Nothing if the step starts with no verb. A verb with the wrong sort of words after it is reported.
std::optional<TypedStep> parse_step(const Node& step, Problems& problems);

/// The name of each order, and then the short verbs, each with the order that it stands for.
const std::vector<std::pair<std::string, Behaviour>>& verbs();
/// Whether no routine may have this name. An order that came after the first release yields to a routine instead.
bool is_reserved(std::string_view name);

}  // namespace npc::io
