// The `check` command.
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "io/json.hpp"

#include <npc/io/scene.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace npc::cli {
namespace {

std::string counted(std::ptrdiff_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void check_files(const Options& options) {
  std::ptrdiff_t all_errors = 0;
  std::ptrdiff_t all_warnings = 0;
  io::Json as_json = io::Json::array();
  for (const std::string& file : options.files) {
    const std::vector<io::Problem> problems = io::check_scene(file, {.map = options.map});
    const std::ptrdiff_t errors = std::ranges::count(problems, io::Severity::Error, &io::Problem::severity);
    const std::ptrdiff_t warnings = std::ranges::count(problems, io::Severity::Warning, &io::Problem::severity);
    all_errors += errors;
    all_warnings += warnings;
    if (options.json) {
      for (const io::Problem& problem : problems) as_json.push_back(io::Json::parse(io::to_json(problem)));
      continue;
    }
    for (const io::Problem& problem : problems) print_problem(problem);
    fmt::print("{}: {}\n", file,
               errors + warnings == 0 ? "ok" : counted(errors, "error") + ", " + counted(warnings, "warning"));
    std::fflush(stdout);
  }
  if (options.json) {
    fmt::print("{}\n", io::json_text({{"errors", all_errors}, {"warnings", all_warnings}, {"problems", as_json}}));
  }
  if (all_errors > 0) fail("the check failed");
  if (options.strict && all_warnings > 0) fail("the check failed, since it is --strict");
}

}  // namespace npc::cli
