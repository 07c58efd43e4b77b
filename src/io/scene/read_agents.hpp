// Reads a scene's agents and their kinds, in the stages of `SceneLoader`.
#pragma once

#include "io/scene/load.hpp"

#include <random>

namespace npc::io {

/// What an agent and a kind of agent can both say.
struct AgentKeys {
  AgentDef def{};
  std::string kind{};
  // These name other agents, so they are read once all are placed.
  const Node* order = nullptr;
  const Node* reactions = nullptr;
};

class AgentReader {
 public:
  AgentReader(Reader& reader, LoadedScene& scene, std::uint64_t seed, const SceneOptions& options)
      : reader_(reader), scene_(scene), options_(options), seeds_(seed) {}

  void place();
  /// One's condition may read a fact that another's order sets, so all are read before any is given.
  void read_orders();
  void settle_mentions();
  void give_orders();

 private:
  struct Kind {
    const Node* node = nullptr;
    enum class State : std::uint8_t { Unread, BeingRead, Read } state = State::Unread;
    AgentKeys keys{};
  };
  struct Placed {
    Entry* entry = nullptr;
    const Node* order = nullptr;
    const Node* reactions = nullptr;
    std::vector<Mention> mentions{};
  };

  AgentKeys read_keys(Fields& fields);
  const AgentKeys& keys_of(Kind& kind);
  AgentKeys inherited_from(const Node& name);
  AgentKeys read_entry(const Node& node, Entry& entry);
  void provide_behaviours(const OrderNotes& notes);
  std::vector<Mention> read_orders(Entry& entry, const Node* order, const Node* reactions);
  void give_orders(const Entry& entry, const Node* order, const Node* reactions);

  Reader& reader_;
  LoadedScene& scene_;
  const SceneOptions& options_;
  std::map<std::string, Kind, std::less<>> kinds_;
  std::vector<Placed> entries_;
  std::vector<Mention> mentioned_by_things_;
  std::mt19937_64 seeds_;
  int depth_ = 0;  ///< Of the kinds that are being read.
  int placed_ = 0;
};

}  // namespace npc::io
