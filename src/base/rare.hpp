#pragma once

#include "base/heap.hpp"

#include <memory>
#include <utility>

namespace npc::base {

/// A value that mostly has its defaults, and then takes only the space of a pointer.
template <class T>
class Rare {
 public:
  Rare() = default;
  ~Rare() { reset(); }
  Rare(const Rare& other) {
    if (other.own_ != nullptr) edit() = *other.own_;
  }
  Rare(Rare&& other) noexcept : own_(std::exchange(other.own_, nullptr)) {}
  Rare& operator=(Rare other) noexcept {
    std::swap(own_, other.own_);
    return *this;
  }

  const T& operator*() const { return own_ != nullptr ? *own_ : defaults; }
  const T* operator->() const { return &**this; }
  /// What this returns lasts until `reset`.
  T& edit() {
    if (own_ == nullptr) own_ = std::construct_at(Allocator<T>().allocate(1));
    return *own_;
  }
  /// Null unless it has been edited. For putting a field back to its default.
  [[nodiscard]] T* edited() { return own_; }
  void reset() {
    if (own_ == nullptr) return;
    std::destroy_at(own_);
    Allocator<T>().deallocate(std::exchange(own_, nullptr), 1);
  }

 private:
  static inline const T defaults{};

  T* own_ = nullptr;
};

}  // namespace npc::base
