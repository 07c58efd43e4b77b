// A game's globals may call npc before its statics are initialised, and after they would have been destroyed. So each
// is made on first use, and never destroyed.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace npc::base {

/// The type of a function's static variable whose value has a destructor.
template <class T>
class NoDestructor {
 public:
  NoDestructor() { new (bytes_.data()) T{}; }
  explicit NoDestructor(T value) { new (bytes_.data()) T(std::move(value)); }

  const T& operator*() const { return *std::launder(reinterpret_cast<const T*>(bytes_.data())); }

 private:
  alignas(T) std::array<std::byte, sizeof(T)> bytes_{};
};

/// The one `T{}` that all share.
template <class T>
const T& defaults_of() {
  // A plain constant needs no test for first use.
  if constexpr (std::is_trivially_destructible_v<T>) {
    static const T defaults{};
    return defaults;
  } else {
    static const NoDestructor<T> defaults;
    return *defaults;
  }
}

}  // namespace npc::base
