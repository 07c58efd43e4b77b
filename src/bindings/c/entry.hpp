// What every function of the C interface does.
#pragma once

#include "bindings/reflection/reflection.hpp"

#include <npc/npc.h>

#include <initializer_list>

namespace npc::bindings {

/// For a function whose first argument is a handle, which knows the revision.
inline constexpr std::uint32_t revision_of_handle = 0;

template <class T>
const void* untyped(const T* address) {
  return static_cast<const void*>(address);
}

/// Each argument is the address of its C value. A null one stands for the default, if there is any.
NpcStatus call_from_c(std::size_t function, std::uint32_t revision, std::span<const void* const> arguments,
                      void* result) noexcept;
inline NpcStatus call_from_c(std::size_t function, std::uint32_t revision, std::initializer_list<const void*> arguments,
                             void* result) noexcept {
  return call_from_c(function, revision, std::span(arguments), result);
}
NpcStatus destroy_from_c(const char* call, std::size_t type, const void* handle) noexcept;

}  // namespace npc::bindings
