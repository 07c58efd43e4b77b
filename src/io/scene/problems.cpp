#include "io/scene/problems.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace npc::io {
namespace {

/// Of each severity. Nobody reads more, and a file of the wrong sort altogether should be refused quickly.
constexpr std::ptrdiff_t most_problems = 200;

std::string_view word_for(Severity severity) {
  if (severity == Severity::Note) return "note";
  return severity == Severity::Warning ? "warning" : "error";
}

}  // namespace

std::string to_string(const Problem& problem) {
  std::string place = problem.file;
  if (problem.line > 0) place += fmt::format(":{}", problem.line);
  if (problem.line > 0 && problem.column > 0) place += fmt::format(":{}", problem.column);
  return fmt::format("{}: {}: {}", place, word_for(problem.severity), problem.message);
}

std::string to_json(const Problem& problem) {
  return fmt::format(R"({{"severity":"{}","file":{},"line":{},"column":{},"message":{}}})", word_for(problem.severity),
                     json_quoted(problem.file), problem.line, problem.column, json_quoted(problem.message));
}

void Problems::error(const Origin& origin, std::string message, ErrorCode code) {
  if (errors_++ == 0 || code == ErrorCode::LimitExceeded) code_ = code;
  add(Severity::Error, origin, std::move(message));
}

void Problems::warning(const Origin& origin, std::string message) {
  add(Severity::Warning, origin, std::move(message));
}

void Problems::note(const Origin& origin, std::string message) { add(Severity::Note, origin, std::move(message)); }

void Problems::add(Severity severity, const Origin& origin, std::string message) {
  Problem problem{severity, origin.file ? *origin.file : "", origin.line, origin.column, std::move(message)};
  const std::ptrdiff_t alike = std::ranges::count(kept_, severity, &Problem::severity);
  if (alike > most_problems || std::ranges::find(kept_, problem) != kept_.end()) return;
  if (alike == most_problems) {
    problem = {severity, problem.file, 0, 0,
               fmt::format("only the first {} {}s are listed", alike, word_for(severity))};
    is_full_ = is_full_ || severity == Severity::Error;
  }
  kept_.push_back(std::move(problem));
}

std::vector<Problem> Problems::list() const {
  std::vector<Problem> sorted = kept_;
  std::ranges::stable_sort(sorted, {}, [](const Problem& one) { return std::tie(one.file, one.line, one.column); });
  return sorted;
}

Error Problems::as_error() const {
  Error all{code_, ""};
  for (const Problem& problem : list()) {
    if (problem.severity == Severity::Error) all.message += (all.message.empty() ? "" : "\n") + to_string(problem);
  }
  return all;
}

}  // namespace npc::io
