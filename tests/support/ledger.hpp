#pragma once

#include <cstddef>
#include <memory_resource>

namespace npc::test {

/// A memory resource that keeps count.
class Ledger : public std::pmr::memory_resource {
 public:
  std::size_t bytes = 0;  ///< That are out now.
  std::size_t allocations = 0;

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    bytes += size;
    ++allocations;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    bytes -= size;
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace npc::test
