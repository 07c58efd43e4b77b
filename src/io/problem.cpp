#include "io/json.hpp"
#include "io/scene/problems.hpp"

#include <fmt/format.h>

namespace npc::io {

std::string to_string(const Problem& problem) {
  std::string place = problem.file;
  if (problem.line > 0) place += fmt::format(":{}", problem.line);
  if (problem.line > 0 && problem.column > 0) place += fmt::format(":{}", problem.column);
  return fmt::format("{}: {}: {}", place, word_for(problem.severity), problem.message);
}

std::string to_json(const Problem& problem) {
  return json_text({{"severity", word_for(problem.severity)},
                    {"file", problem.file},
                    {"line", problem.line},
                    {"column", problem.column},
                    {"message", problem.message}});
}

}  // namespace npc::io
