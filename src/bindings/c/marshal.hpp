// Values from C to C++, and back.
#pragma once

#include "bindings/c/layout.hpp"

namespace npc::bindings {

/// Calls the function in a callback of that type with these C values. It is in generated.cpp.
bool call_c(const Type& type, const CCallback& callback, void* const* arguments, void* result);

/// Copies what a program gives, so nothing of the program's has to outlast the call.
class FromC {
 public:
  Refusal refusal;

  /// `to` has its defaults, and keeps those of the fields that the program's header lacks.
  bool read(const Layout& layout, const void* from, void* to);

 private:
  bool read_kind(const Layout& layout, const std::byte* from, void* to);
  bool read_elements(const Layout& container, const std::byte* from, std::size_t count, void* to);
  bool read_list(const Layout& layout, CList list, void* to);
  bool read_variant(const Layout& layout, const std::byte* from, void* to);
  bool read_handle(const Layout& layout, const std::byte* from, void* to);

  int depth_ = 0;
  std::size_t values_ = 0;
};

/// What it writes points into the C++ value and into this, and is valid as long as both are unchanged.
class ToC {
 public:
  void write(const Layout& layout, const void* from, void* to);
  /// Zeroed.
  std::byte* allocate(std::size_t bytes) { return blocks_.emplace_back(bytes).data(); }
  void clear() { blocks_.clear(); }

 private:
  void write_elements(const Layout& element, Elements from, std::byte* to);

  std::vector<std::vector<std::byte>> blocks_;
};

}  // namespace npc::bindings
