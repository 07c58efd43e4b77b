// A scene's agents: first all are placed, and then each is given its order.
#pragma once

#include "io/scene/reader.hpp"
#include "io/scene/stage.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace npc::io {

struct Casting {
  const std::vector<const Node*>& kinds;
  const std::vector<const Node*>& agents;
  std::uint64_t seed = 0;
  const std::map<std::string, CustomRule>& behaviours;
};

void read_agents(Reader& reader, Stage& stage, const Casting& casting);

}  // namespace npc::io
