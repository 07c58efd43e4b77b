#pragma once

#include <npc/agent.hpp>
#include <npc/export.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace npc {

namespace detail {
struct WorldState;
}  // namespace detail

/// What `World::agents()` returns: each agent, copied as the loop reaches it. Spawning and removing inside the loop
/// is safe. It leaves out those spawned since it was made, and is valid for as long as the world is.
class NPC_API AgentRange {
 public:
  class NPC_API Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Agent;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = const Agent;

    Iterator() = default;
    // Const, so that `for (auto& agent : ...)` compiles and a write to the copy does not.
    reference operator*() const;
    Iterator& operator++();
    Iterator operator++(int);
    bool operator==(const Iterator& other) const { return slot_ == other.slot_; }

   private:
    friend class AgentRange;
    const detail::WorldState* world_ = nullptr;
    std::uint64_t spawned_ = 0;
    std::uint32_t slot_ = UINT32_MAX;
    bool has_standard_floats_ = false;
  };

  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;
  /// How many agents the world had when the range was made.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  friend class World;
  explicit AgentRange(const detail::WorldState& world);

  const detail::WorldState* world_;
  std::uint64_t spawned_;
  std::size_t size_;
};

}  // namespace npc
