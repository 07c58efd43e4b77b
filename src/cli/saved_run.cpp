#include "cli/saved_run.hpp"

#include "cli/whole_file.hpp"

#include <fmt/format.h>

namespace npc::cli {

Result<void> load_run(World& world, const std::string& file) {
  constexpr std::size_t largest_save = std::size_t{1} << 31U;  // Bytes.
  const Result<std::vector<std::uint8_t>> bytes = read_whole(file, "save", largest_save);
  if (!bytes) return bytes.error();
  const auto restored = world.restore(*bytes);
  if (!restored) return Error{restored.error().code, fmt::format("{}: {}", file, restored.error().message)};
  return {};
}

Result<void> save_run(const World& world, const std::string& file) { return replace_file(file, "save", world.save()); }

Result<void> try_saving(const std::string& file) { return try_replacing(file, "save"); }

}  // namespace npc::cli
