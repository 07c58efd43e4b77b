#include "io/scene/problems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace npc::io {
namespace {

/// Of each severity. Nobody reads more, and a file of the wrong sort altogether should be refused quickly.
constexpr std::ptrdiff_t most_problems = 200;

}  // namespace

std::nullopt_t Problems::error(const Origin& origin, std::string message, ErrorCode code) {
  if (errors_++ == 0 || code == ErrorCode::LimitExceeded) code_ = code;
  add(Severity::Error, origin, std::move(message));
  return std::nullopt;
}

std::nullopt_t Problems::exceed(const Origin& origin, std::string_view what, std::size_t limit) {
  return error(origin, fmt::format("{}; the limit is {}", what, limit), ErrorCode::LimitExceeded);
}

void Problems::add(Severity severity, const Origin& origin, std::string message) {
  Problem problem{severity, origin.file ? *origin.file : "", origin.line, origin.column, std::move(message)};
  if (origin.file == discounted_.file && origin.line == discounted_.line && origin.column > discounted_.column)
    problem.column -= discounted_.column;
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
