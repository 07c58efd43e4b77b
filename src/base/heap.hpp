// Where a world's memory comes from.
//
// A world's containers lie many layers deep, so they are not handed an allocator. Each of its calls names its heap for
// the thread instead, and each block remembers the heap that it came from.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <memory_resource>
#include <set>
#include <vector>

namespace npc::base {

/// Takes large blocks straight from a resource. Small ones are cut from slabs and reused, so that routes and orders
/// come and go without a call to it. The resource is called by one thread at a time.
///
/// `std::pmr`'s pools are as quick, but round sizes up further and keep a chunk for each size, so a world takes more
/// memory. They also hide faults in small blocks from AddressSanitizer. docs/performance.md has the comparison.
class Heap {
 public:
  /// Null stands for `new` and `delete`.
  explicit Heap(std::pmr::memory_resource* resource);
  ~Heap();
  Heap(const Heap&) = delete;
  Heap(Heap&&) = delete;
  Heap& operator=(const Heap&) = delete;
  Heap& operator=(Heap&&) = delete;

  void* take(std::size_t bytes, std::size_t alignment);
  void give_back(void* block, std::size_t bytes, std::size_t alignment);

 private:
  static constexpr std::size_t grain = 8;
  static constexpr std::size_t largest_small = 1024;
  static constexpr std::size_t slab_bytes = 16384;

  struct Link {
    Link* next;
  };

  /// It is nearly always held for a few instructions, which is too short to be worth sleeping for.
  struct SpinLock {
    void lock();
    void unlock() { is_held.clear(std::memory_order_release); }
    std::atomic_flag is_held;
  };

  std::pmr::memory_resource* resource_;
  SpinLock lock_;
  std::array<Link*, largest_small / grain + 1> free_{};  // by size in grains
  Link* slabs_ = nullptr;
  std::size_t slab_used_ = slab_bytes;
};

/// For as long as this lives, the thread's `Allocator`s draw on a heap; with null, on `new`. One with null goes round
/// each call to the game's code, which may make things that outlive the world.
class HeapScope {
 public:
  explicit HeapScope(Heap* heap);
  ~HeapScope();
  HeapScope(const HeapScope&) = delete;
  HeapScope(HeapScope&&) = delete;
  HeapScope& operator=(const HeapScope&) = delete;
  HeapScope& operator=(HeapScope&&) = delete;

  static Heap* current();

 private:
  Heap* before_;
};

void* allocate_block(std::size_t bytes, std::size_t alignment);
void free_block(void* block, std::size_t bytes, std::size_t alignment);

template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): `T` may well be a pointer.
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T), alignof(T))); }
  void deallocate(T* block, std::size_t count) { free_block(static_cast<void*>(block), count * sizeof(T), alignof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const Allocator&) const = default;
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;
template <class Key, class Value, class Less = std::less<Key>>
using SortedMap = std::map<Key, Value, Less, Allocator<std::pair<const Key, Value>>>;
template <class Key>
using SortedSet = std::set<Key, std::less<Key>, Allocator<Key>>;

}  // namespace npc::base
