#pragma once

#include "base/heap.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

namespace npc::base {

/// A vector in the space of one pointer, for the lists that every agent has and that are mostly short or empty.
template <class T>
class ShortList {
 public:
  using value_type = T;

  constexpr ShortList() = default;
  ~ShortList() {
    clear();
    if (head_ != nullptr) free_block(head_, bytes_for(head_->capacity), alignof(Head));
  }
  ShortList(const ShortList& other) {
    for (const T& value : other) push_back(value);
  }
  ShortList(ShortList&& other) noexcept : head_(std::exchange(other.head_, nullptr)) {}
  ShortList& operator=(const ShortList& other) {
    if (&other == this) return *this;
    if (size() != other.size()) resize(other.size());
    std::copy(other.begin(), other.end(), begin());
    return *this;
  }
  ShortList& operator=(ShortList&& other) noexcept {
    ShortList taken(std::move(other));
    std::swap(head_, taken.head_);
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return head_ != nullptr ? head_->size : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] T* data() { return head_ != nullptr ? reinterpret_cast<T*>(head_ + 1) : nullptr; }
  [[nodiscard]] const T* data() const { return head_ != nullptr ? reinterpret_cast<const T*>(head_ + 1) : nullptr; }
  /// Where its size is kept, for prefetching.
  [[nodiscard]] const void* block() const { return head_; }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] T* end() { return data() + size(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  [[nodiscard]] T& operator[](std::size_t index) { return data()[index]; }
  [[nodiscard]] const T& operator[](std::size_t index) const { return data()[index]; }
  [[nodiscard]] T& front() { return *data(); }
  [[nodiscard]] const T& front() const { return *data(); }
  [[nodiscard]] T& back() { return *(end() - 1); }
  [[nodiscard]] const T& back() const { return *(end() - 1); }

  T& push_back(T value) {
    if (size() == capacity()) reallocate(size() + size() / 2 + 1);
    T* const added = std::construct_at(end(), std::move(value));
    ++head_->size;
    return *added;
  }
  T& emplace_back() { return push_back({}); }
  void pop_back() { erase(end() - 1, end()); }
  void clear() { erase(begin(), end()); }
  void erase(T* first, T* last) {
    if (first == last) return;
    const auto count = static_cast<std::uint32_t>(last - first);
    std::destroy(std::move(last, end(), first), end());
    head_->size -= count;
  }
  void resize(std::size_t count) {
    if (count < size()) erase(begin() + count, end());
    if (count > capacity()) reallocate(count);
    while (size() < count) emplace_back();
  }

 private:
  struct alignas(std::uint64_t) Head {
    std::uint32_t size;
    std::uint32_t capacity;
  };

  [[nodiscard]] std::size_t capacity() const { return head_ != nullptr ? head_->capacity : 0; }
  static std::size_t bytes_for(std::size_t count) {
    static_assert(alignof(T) <= alignof(Head));
    return sizeof(Head) + count * sizeof(T);
  }

  void reallocate(std::size_t capacity) {
    ShortList other;
    other.head_ =
        new (allocate_block(bytes_for(capacity), alignof(Head))) Head{0, static_cast<std::uint32_t>(capacity)};
    std::uninitialized_move(begin(), end(), other.begin());
    other.head_->size = static_cast<std::uint32_t>(size());
    std::swap(head_, other.head_);
  }

  Head* head_ = nullptr;
};

}  // namespace npc::base
