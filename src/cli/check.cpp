#include "cli/check.hpp"

#include <npc/io/scene.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

namespace npc::cli {
namespace {

std::string counted(std::ptrdiff_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

Result<void> check_files(const CheckOptions& options) {
  std::ptrdiff_t all_errors = 0;
  std::ptrdiff_t all_warnings = 0;
  std::vector<std::string> as_json;
  for (const std::string& file : options.files) {
    const std::vector<io::Problem> problems = io::check_scene(file, {.map = options.map});
    const std::ptrdiff_t errors = std::ranges::count(problems, io::Severity::Error, &io::Problem::severity);
    const std::ptrdiff_t warnings = std::ranges::count(problems, io::Severity::Warning, &io::Problem::severity);
    all_errors += errors;
    all_warnings += warnings;
    if (options.json) {
      for (const io::Problem& problem : problems) as_json.push_back(io::to_json(problem));
      continue;
    }
    for (const io::Problem& problem : problems) fmt::print(stderr, "{}\n", io::to_string(problem));
    fmt::print("{}: {}\n", file,
               errors + warnings == 0 ? "ok" : counted(errors, "error") + ", " + counted(warnings, "warning"));
    std::fflush(stdout);
  }
  if (options.json) {
    fmt::print(R"({{"errors":{},"warnings":{},"problems":[{}]}})"
               "\n",
               all_errors, all_warnings, fmt::join(as_json, ","));
  }
  if (all_errors > 0) return Error{ErrorCode::BadFile, "the check failed"};
  if (options.strict && all_warnings > 0) return Error{ErrorCode::BadFile, "the check failed, since it is --strict"};
  return {};
}

}  // namespace npc::cli
