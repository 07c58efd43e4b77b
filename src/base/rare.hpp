#pragma once

#include "base/heap.hpp"
#include "base/no_destructor.hpp"

#include <memory>

namespace npc::base {

/// A value that mostly has its defaults, and then takes only the space of a pointer.
template <class T>
class Rare {
 public:
  Rare() = default;
  ~Rare() = default;
  Rare(const Rare& other) { *this = other; }
  Rare(Rare&& other) noexcept = default;
  Rare& operator=(const Rare& other) {
    if (other.own_ == nullptr) reset();
    if (other.own_ != nullptr && &other != this) edit() = *other.own_;
    return *this;
  }
  Rare& operator=(Rare&& other) noexcept = default;

  const T& operator*() const { return own_ != nullptr ? *own_ : defaults_of<T>(); }
  const T* operator->() const { return &**this; }
  [[nodiscard]] bool has_been_edited() const { return own_ != nullptr; }
  /// What this returns lasts until `reset`.
  T& edit() {
    if (own_ == nullptr) own_.reset(std::construct_at(Allocator<T>().allocate(1)));
    return *own_;
  }
  /// Null unless it has been edited. For putting a field back to its default.
  [[nodiscard]] T* edited() { return own_.get(); }
  void reset() { own_.reset(); }

 private:
  struct Deleter {
    void operator()(T* value) const {
      std::destroy_at(value);
      Allocator<T>().deallocate(value, 1);
    }
  };

  std::unique_ptr<T, Deleter> own_;
};

}  // namespace npc::base
