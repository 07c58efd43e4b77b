// Orders typed as text: "right 3, wait 2, up 1, say Hello".
#pragma once

#include "io/scene/document.hpp"
#include "io/scene/problems.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace npc::io {

/// The parts between commas, semicolons and line ends, each as a `Text` node that knows where it is in the file.
/// Those marks do not count inside double quotes or brackets.
std::vector<Node> split_steps(const Node& text, Problems& problems);

struct TypedStep {
  std::size_t behaviour = 0;  ///< The index of its sort in `Order`.
  Node keys{};                ///< A table of what the rest of the step says.
};

/// Nothing if the step starts with no verb. A verb with the wrong sort of words after it is reported.
std::optional<TypedStep> parse_step(const Node& step, Problems& problems);

/// Those that are not the names of orders.
std::span<const std::string_view> extra_verbs();

}  // namespace npc::io
