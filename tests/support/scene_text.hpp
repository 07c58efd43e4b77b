// Scenes written in a test, and what loading them says.
#pragma once

#include "support/tiled_files.hpp"

#include <npc/io/scene.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace npc::test {

inline io::Scene scene_from(std::string_view text, const io::SceneOptions& options = {}) {
  Result<io::Scene> scene = io::Scene::parse(text, "s.toml", options);
  if (!scene) FAIL(scene.error().message);
  return std::move(*scene);
}

inline Error refusal_of(std::string_view text, const io::SceneOptions& options = {}) {
  const Result<io::Scene> scene = io::Scene::parse(text, "s.toml", options);
  if (scene) FAIL("it loaded:\n" << text.substr(0, 500));
  return scene.error();
}

/// A line for each.
inline std::string lines_of(const std::vector<io::Problem>& problems) {
  std::string text;
  for (const io::Problem& problem : problems) text += io::to_string(problem) + "\n";
  return text;
}

inline Order order_of(const io::Scene& scene, std::string_view agent) {
  return scene.world().current_order(scene.agent(agent).value()).value();
}

inline AgentDef definition_of(const io::Scene& scene, std::string_view agent) {
  return scene.world().definition(scene.agent(agent).value()).value();
}

inline bool stands_near(const io::Scene& scene, std::string_view agent, double x, double y) {
  const Vec3 position = scene.world().agent(scene.agent(agent).value()).value().position;
  return std::hypot(position.x - x, position.y - y) < 0.05;
}

}  // namespace npc::test
