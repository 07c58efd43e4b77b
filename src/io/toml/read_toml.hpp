#pragma once

#include "io/scene/document.hpp"
#include "io/scene/problems.hpp"

#include <optional>
#include <string_view>

namespace npc::io {

/// A value with a syntax error is reported and becomes a `Broken` node, so that the rest can still be read.
/// Gives nothing if the file is beyond that.
std::optional<Node> read_toml(std::string_view bytes, const Origin& file, Problems& problems);

}  // namespace npc::io
