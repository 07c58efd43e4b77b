// Errors are values. A failed call changes nothing.
#pragma once

#include <npc/export.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace npc {

/// Open: later releases add codes.
enum class ErrorCode : std::uint8_t {
  InvalidArgument,  ///< NaN, infinite, out of range, empty or of the wrong size.
  UnknownId,        ///< Null, stale, or from another world.
  OffMap,           ///< No floor near that position has room for the body.
  LimitExceeded,    ///< Past one of the figures in limits.hpp.
  WrongState,       ///< The call is not possible now, such as `update` from a callback.
  NotHeld,          ///< An agent lacks an item, such as a key.
  NoRoom,           ///< An inventory is full.
  BadFile,          ///< A file cannot be read or written, or is not what it should be.
  NewerFormat,      ///< The bytes were saved by a later release.
  WrongMap,         ///< The snapshot was saved on another map.
};

struct Error {
  ErrorCode code = ErrorCode::InvalidArgument;
  std::string message{};  ///< Names the call, the value and what would be right.
};

namespace detail {
[[noreturn]] NPC_API void abort_with(const Error& error);
[[noreturn]] NPC_API void abort_for_missing_error();
}  // namespace detail

/// A value or an error. Asking for the one that is not there prints the message and aborts.
template <class T>
class Result {
 public:
  Result(const T& value) : content_(std::in_place_index<0>, value) {}
  Result(T&& value) : content_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : content_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return content_.index() == 0; }

  [[nodiscard]] const Error& error() const {
    const Error* error = std::get_if<1>(&content_);
    if (error == nullptr) detail::abort_for_missing_error();
    return *error;
  }

  T& value() & { return value_of(*this); }
  [[nodiscard]] const T& value() const& { return value_of(*this); }
  T value() && { return std::move(value_of(*this)); }

  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value_of(*this)); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  template <class Self>
  static auto& value_of(Self& self) {
    auto* value = std::get_if<0>(&self.content_);
    if (value == nullptr) detail::abort_with(self.error());
    return *value;
  }

  std::variant<T, Error> content_;
};

template <>
class Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_.has_value(); }

  [[nodiscard]] const Error& error() const {
    if (!error_) detail::abort_for_missing_error();
    return *error_;
  }

  void value() const {
    if (error_) detail::abort_with(*error_);
  }
  void operator*() const { value(); }

 private:
  std::optional<Error> error_;
};

}  // namespace npc
