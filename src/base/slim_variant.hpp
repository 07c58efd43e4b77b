#pragma once

#include "base/heap.hpp"

#include <array>
#include <memory>
#include <type_traits>
#include <utility>
#include <variant>

namespace npc::base {

/// A variant that keeps each kind of more than `Room` bytes on the heap, so that the common small ones do not pay for
/// the rare large ones. It is always one of them: by default, and once moved from, the first.
template <std::size_t Room, class... Kind>
class SlimVariant {
  template <class T>
  class Boxed {
   public:
    Boxed(T value) : value_(std::construct_at(Allocator<T>().allocate(1), std::move(value))) {}
    ~Boxed() {
      if (value_ == nullptr) return;
      std::destroy_at(value_);
      Allocator<T>().deallocate(value_, 1);
    }
    Boxed(const Boxed& other) : Boxed(*other.value_) {}
    Boxed(Boxed&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
    Boxed& operator=(Boxed other) noexcept {
      std::swap(value_, other.value_);
      return *this;
    }
    T& operator*() { return *value_; }
    const T& operator*() const { return *value_; }

   private:
    T* value_;
  };

  template <class T>
  using Stored = std::conditional_t<(sizeof(T) > Room), Boxed<T>, T>;

  template <class T>
  static auto& unboxed(T& stored) {
    if constexpr (requires { *stored; }) {
      return *stored;
    } else {
      return stored;
    }
  }

 public:
  static constexpr std::size_t kinds = sizeof...(Kind);

  SlimVariant() = default;
  template <class T>
  requires(std::is_same_v<T, Kind> || ...) SlimVariant(T value)
      : content_(std::in_place_type<Stored<T>>, std::move(value)) {}
  ~SlimVariant() = default;
  SlimVariant(const SlimVariant& other) = default;
  SlimVariant(SlimVariant&& other) noexcept : content_(std::exchange(other.content_, {})) {}
  SlimVariant& operator=(const SlimVariant& other) = default;
  SlimVariant& operator=(SlimVariant&& other) noexcept {
    content_ = std::exchange(other.content_, {});
    return *this;
  }

  /// That kind, with its defaults.
  static SlimVariant of_kind(std::size_t index) {
    static constexpr std::array<SlimVariant (*)(), kinds> makers{[] { return SlimVariant(Kind{}); }...};
    return makers[index]();
  }

  [[nodiscard]] std::size_t index() const { return content_.index(); }
  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Stored<T>>(content_);
  }
  template <class T>
  [[nodiscard]] T* get_if() {
    return is<T>() ? &unboxed(*std::get_if<Stored<T>>(&content_)) : nullptr;
  }
  template <class T>
  [[nodiscard]] const T* get_if() const {
    return is<T>() ? &unboxed(*std::get_if<Stored<T>>(&content_)) : nullptr;
  }

  template <class Visit>
  decltype(auto) visit(Visit&& visit) {
    return std::visit([&](auto& stored) { return visit(unboxed(stored)); }, content_);
  }
  template <class Visit>
  decltype(auto) visit(Visit&& visit) const {
    return std::visit([&](auto& stored) { return visit(unboxed(stored)); }, content_);
  }

 private:
  std::variant<Stored<Kind>...> content_;
};

}  // namespace npc::base
