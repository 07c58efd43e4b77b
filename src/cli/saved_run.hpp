// The files of `--save` and `--load`.
#pragma once

#include <npc/result.hpp>
#include <npc/world.hpp>

#include <string>

namespace npc::cli {

Result<void> load_run(World& world, const std::string& file);

/// An old file is replaced only once the new one is whole.
Result<void> save_run(const World& world, const std::string& file);
/// Finds out before a long run whether `save_run` could write there, and leaves nothing behind.
Result<void> try_saving(const std::string& file);

}  // namespace npc::cli
