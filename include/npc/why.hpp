// Why an agent is doing what it does.
#pragma once

#include <npc/facts.hpp>
#include <npc/orders.hpp>

#include <string>
#include <vector>

namespace npc {

/// One thing that bears on a decision, as it is now.
struct Consideration {
  int index = -1;  ///< Of the option or entry that it belongs to, or -1.
  std::string
      text{};  ///< A condition or a score as it was written, or "for", "cooldown" or "failed" with the seconds left.
  Value value{};

  bool operator==(const Consideration&) const = default;
};

/// One link in the chain from an agent's outermost order to the step under way.
struct Reason {
  Behaviour behaviour = Behaviour::Idle;
  int index = -1;       ///< Of the entry, option or step that it is carrying out, or -1.
  std::string name{};   ///< Of that entry or option; for an entry with none, its time.
  std::string cause{};  ///< For the first link, if it is an interruption: its name, or the trigger of its reaction.
  std::vector<Consideration> considerations{};

  bool operator==(const Reason&) const = default;
};

}  // namespace npc
