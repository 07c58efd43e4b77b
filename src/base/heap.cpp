#include "base/heap.hpp"

#include "base/hints.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

// AddressSanitizer is told which parts of a slab are in use, or it would miss every fault in a small block.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define NPC_ADDRESS_SANITIZER
#endif
#endif
#if defined(NPC_ADDRESS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(0)
#endif

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace npc::base {
namespace {

thread_local Heap* current_heap = nullptr;

/// Comes before each block.
struct BlockHeader {
  Heap* heap;
};

std::size_t header_bytes(std::size_t alignment) { return std::max(alignment, sizeof(BlockHeader)); }

/// A large crowd reads its arrays at random, and with pages of 4 KB much of that time goes on looking pages up.
void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  // It is only advice, so a refusal does not matter.
  if (std::align(huge_page, huge_page, block, bytes) != nullptr)
    madvise(block, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

// With no resource these call `new` themselves. `std::pmr::new_delete_resource` is in the system's library only from
// macOS 14 and iOS 17, and a program that names it does not start on older ones.
void* allocate_from(std::pmr::memory_resource* resource, std::size_t bytes, std::size_t alignment) {
  if (resource != nullptr) return resource->allocate(bytes, alignment);
  if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(bytes);
  return ::operator new (bytes, std::align_val_t{alignment});
}

void return_to(std::pmr::memory_resource* resource, void* block, std::size_t bytes, std::size_t alignment) {
  if (resource != nullptr) {
    resource->deallocate(block, bytes, alignment);
  } else if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    ::operator delete(block);
  } else {
    ::operator delete (block, std::align_val_t{alignment});
  }
}

}  // namespace

void Heap::SpinLock::lock() {
  while (is_held.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
}

Heap::Heap(std::pmr::memory_resource* resource) : resource_(resource) {}

Heap::~Heap() {
  while (slabs_ != nullptr) {
    ASAN_UNPOISON_MEMORY_REGION(slabs_, slab_bytes);
    return_to(resource_, std::exchange(slabs_, slabs_->next), slab_bytes, grain);
  }
}

void* Heap::take(std::size_t bytes, std::size_t alignment) {
  const std::scoped_lock lock(lock_);
  if (bytes > largest_small || alignment > grain) {
    void* block = allocate_from(resource_, bytes, alignment);
    // The pages of a game's own resource are the game's business.
    if (resource_ == nullptr) ask_for_huge_pages(block, bytes);
    return block;
  }
  const std::size_t grains = (bytes + grain - 1) / grain;
  if (free_[grains] != nullptr) {
    ASAN_UNPOISON_MEMORY_REGION(free_[grains], bytes);
    return std::exchange(free_[grains], free_[grains]->next);
  }
  if (slab_used_ + grains * grain > slab_bytes) {
    slabs_ = new (allocate_from(resource_, slab_bytes, grain)) Link{slabs_};
    slab_used_ = grain;
    ASAN_POISON_MEMORY_REGION(slabs_ + 1, slab_bytes - sizeof(Link));
  }
  void* block = reinterpret_cast<std::byte*>(slabs_) + std::exchange(slab_used_, slab_used_ + grains * grain);
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  return block;
}

void Heap::give_back(void* block, std::size_t bytes, std::size_t alignment) {
  const std::scoped_lock lock(lock_);
  if (bytes > largest_small || alignment > grain) {
    return_to(resource_, block, bytes, alignment);
    return;
  }
  Link*& first = free_[(bytes + grain - 1) / grain];
  first = new (block) Link{first};
  ASAN_POISON_MEMORY_REGION(block, bytes);
}

// A job system may move a fibre to another thread, so the address of the thread's variable must not be kept.
NPC_NEVER_INLINE HeapScope::HeapScope(Heap* heap) : before_(std::exchange(current_heap, heap)) {}
NPC_NEVER_INLINE HeapScope::~HeapScope() { current_heap = before_; }
NPC_NEVER_INLINE Heap* HeapScope::current() { return current_heap; }

void* allocate_block(std::size_t bytes, std::size_t alignment) {
  const std::size_t header = header_bytes(alignment);
  Heap* const heap = HeapScope::current();
  void* start = heap != nullptr ? heap->take(header + bytes, header) : allocate_from(nullptr, header + bytes, header);
  new (start) BlockHeader{heap};
  return static_cast<std::byte*>(start) + header;
}

void free_block(void* block, std::size_t bytes, std::size_t alignment) {
  const std::size_t header = header_bytes(alignment);
  void* start = static_cast<std::byte*>(block) - header;
  if (Heap* const heap = std::launder(static_cast<BlockHeader*>(start))->heap) {
    heap->give_back(start, header + bytes, header);
  } else {
    return_to(nullptr, start, header + bytes, header);
  }
}

}  // namespace npc::base
