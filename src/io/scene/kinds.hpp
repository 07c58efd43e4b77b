// What an agent and a kind of agent can both say.
#pragma once

#include "io/scene/fields.hpp"
#include "io/scene/reader.hpp"

#include <npc/agent.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

struct Traits {
  AgentDef def{};
  std::string kind{};
  // These name other agents, so they are read once all are placed.
  const Node* order = nullptr;
  const Node* reactions = nullptr;
};

/// What a copy of it counts towards `scene_limits::pieces`.
std::size_t pieces_in(const AgentDef& def);

class Kinds {
 public:
  /// Reads them all, used or not.
  Kinds(Reader& reader, const std::vector<const Node*>& entries);

  /// Those of the table's `kind`, with its own keys laid over them.
  Traits read_traits(Fields& fields);
  [[nodiscard]] std::vector<const Traits*> all() const;

 private:
  struct Kind {
    const Node* node = nullptr;
    enum class State : std::uint8_t { Unread, BeingRead, Read } state = State::Unread;
    Traits traits{};
  };
  const Traits& traits_of(Kind& kind);
  Traits inherited_from(const Node& name);

  Reader& reader_;
  std::map<std::string, Kind, std::less<>> kinds_;
  int depth_ = 0;
};

}  // namespace npc::io
