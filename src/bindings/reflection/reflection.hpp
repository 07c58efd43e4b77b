// npc's public types and functions as data, so that a binding converts each kind of type once.
// generated.cpp holds the tables.
#pragma once

#include <npc/result.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace npc::bindings {

enum class Kind : std::uint8_t {
  Bool,
  Signed,
  Unsigned,
  Real,
  Text,
  Enum,
  Id,
  Record,
  Variant,
  List,
  Array,
  Optional,
  Map,
  Handle,
  Callback,
};

struct Type;

/// A field, a parameter, an enumerator or an alternative.
struct Member {
  const char* name = "";
  const Type* type = nullptr;  ///< Null for an enumerator, and for the alternative that is nothing.
  std::size_t offset = 0;      ///< Of a field, in the C++ struct.
  std::uint32_t since = 1;     ///< The revision of the C interface that brought it.
  bool is_length = false;      ///< In metres, or in metres for each second.
  bool is_optional = false;    ///< Of a parameter.
  const void* (*get_if)(const void* variant) = nullptr;
  void (*move_into)(void* variant, void* alternative) = nullptr;
};

/// A function of the game's, in whatever language.
class Callee {
 public:
  Callee() = default;
  Callee(const Callee&) = delete;
  Callee& operator=(const Callee&) = delete;
  virtual ~Callee() = default;

  /// The arguments and the result are C++ values. Returns the answer if that is a truth, or else whether it gave one.
  virtual bool call(std::span<const void* const> arguments, void* result) = 0;
};

struct Elements {
  const void* data = nullptr;
  std::size_t count = 0;
};

/// Each is null where the kind has no use for it.
struct Operations {
  void* (*create)() = nullptr;
  void (*destroy)(void* value) = nullptr;
  void (*copy)(void* to, const void* from) = nullptr;             ///< Of a handle that can be a field.
  Elements (*elements)(const void* container) = nullptr;          ///< Of a list, an array or an optional.
  void* (*resize)(void* container, std::size_t count) = nullptr;  ///< The same. It gives the first element.
  void* (*insert)(void* map, const std::string& key) = nullptr;
  void (*bind)(void* function, std::shared_ptr<Callee> callee) = nullptr;
};

struct Type {
  const char* name = "";
  Kind kind = Kind::Record;
  std::size_t size = 0;  ///< In C++.
  Operations operations{};
  std::span<const Member> members{};
  const Type* element = nullptr;  ///< What a container holds, or a callback gives.
  std::size_t count = 0;          ///< Of an array.
};

/// Owns a C++ value of any type.
class Object {
 public:
  Object() = default;
  explicit Object(const Type& type) : Object(type, type.operations.create()) {}
  Object(const Type& type, void* value) : value_(value, type.operations.destroy) {}

  [[nodiscard]] void* get() const { return value_.get(); }

 private:
  std::unique_ptr<void, void (*)(void*)> value_{nullptr, nullptr};
};

/// One call of a function: its arguments, and then its outcome.
struct Call {
  std::span<void* const> arguments;
  const Type* result_type = nullptr;
  Object owned{};        ///< The result. That of an earlier call may be left here, so that its memory is used again.
  void* lent = nullptr;  ///< Or a result that belongs to the first argument.
  std::optional<Error> error{};

  template <class T>
  T& argument(std::size_t index) {
    return *static_cast<T*>(arguments[index]);
  }
  template <class T>
  T& result() {
    if (owned.get() == nullptr) owned = Object(*result_type);
    return *static_cast<T*>(owned.get());
  }
  template <class T>
  bool heed(const Result<T>& outcome) {
    if (!outcome) error = outcome.error();
    return !error;
  }

  template <class Stored, class T>
  void give(T&& value) {
    if constexpr (std::is_assignable_v<Stored&, T>) {
      result<Stored>() = std::forward<T>(value);
    } else {
      auto& list = result<Stored>();
      using Element = typename Stored::value_type;
      list.resize(value.size());
      auto from = value.begin();
      for (Element& element : list) {
        if constexpr (std::is_trivially_destructible_v<Element>) {
          // Made in its place, which spares a copy of every agent.
          new (&element) Element(static_cast<Element>(*from));
        } else {
          element = *from;
        }
        ++from;
      }
    }
  }
  template <class Stored, class T>
  void give(Result<T>&& outcome) {
    if (heed(outcome)) give<Stored>(std::move(*outcome));
  }

  template <class T>
  void adopt(T value) {
    owned = Object(*result_type, new T(std::move(value)));
  }
  template <class T>
  void adopt(Result<T> outcome) {
    if (heed(outcome)) adopt(std::move(*outcome));
  }

  // A world that was lent as const refuses commands itself.
  void lend(const void* object) { lent = const_cast<void*>(object); }
  template <class T>
  requires std::is_class_v<T>
  void lend(const T& object) { lend(&object); }
  template <class T>
  void lend(Result<T*> outcome) {
    if (heed(outcome)) lend(*outcome);
  }
};

struct Function {
  const char* name = "";  ///< As in C.
  std::span<const Member> parameters{};
  Member result{};
  void (*run)(Call& call) = nullptr;
};

std::span<const Type> all_types();
std::span<const Function> all_functions();

/// The type or the member of that name, or null.
template <class Named>
const Named* called(std::span<const Named> all, std::string_view name) {
  const auto found = std::ranges::find_if(all, [&](const Named& each) { return each.name == name; });
  return found != all.end() ? &*found : nullptr;
}

/// Of values inside each other in one argument. Orders nest far less, so a value that goes deeper holds itself.
inline constexpr int deepest_value = 128;
/// In the arguments of one call, less those in lists of mere numbers. A few lists that share their elements could
/// otherwise stand for billions.
inline constexpr std::size_t most_values = 20'000'000;

/// Why an argument cannot be converted. Each level on the way back out puts its name in front.
struct Refusal {
  ErrorCode code = ErrorCode::InvalidArgument;
  std::string cause{};
  std::string path{};

  bool refuse(std::string why, ErrorCode as = ErrorCode::InvalidArgument) {
    code = as;
    cause = std::move(why);
    return false;
  }
  bool within(const std::string& name) {
    // The start of a very long path says enough.
    constexpr std::size_t longest = 200;
    path = (name + (path.empty() || path.starts_with('[') ? "" : ".") + path).substr(0, longest);
    return false;
  }
  bool within(std::size_t index) { return within(fmt::format("[{}]", index)); }
  [[nodiscard]] Error as_error(const std::string& call) const { return {code, call + ": " + path + " " + cause}; }
};

}  // namespace npc::bindings
