// Where a C compiler puts the parts of each type, in the header of one revision. A program gets its structs as its own
// header has them, so they can gain fields anywhere, even inside other structs and arrays.
#pragma once

#include "bindings/reflection/reflection.hpp"

#include <vector>

namespace npc::bindings {

/// Any list or map.
struct CList {
  const void* data = nullptr;
  std::size_t count = 0;
};

/// Any callback.
struct CCallback {
  void (*call)() = nullptr;
  void* user = nullptr;
  void (*retain)(void* user) = nullptr;
  void (*release)(void* user) = nullptr;
};

struct Layout {
  struct Part {
    const Member* member = nullptr;
    const Layout* layout = nullptr;
    std::size_t offset = 0;
  };

  const Type* type = nullptr;
  std::uint32_t revision = 0;
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<Part> parts{};  ///< The members that the revision has.
  const Layout* element = nullptr;
  std::size_t element_offset = 0;  ///< In an optional, or an entry of a map.
  bool is_as_in_cpp = false;       ///< So its bytes can be copied.
  bool has_enums = false;          ///< Which have to be checked on the way in.
};

class Layouts {
 public:
  Layouts(std::span<const Type> types, std::uint32_t revision);
  Layouts(const Layouts&) = delete;
  Layouts& operator=(const Layouts&) = delete;

  [[nodiscard]] const Layout& of(const Type& type) const { return all_[index_of(type)]; }

 private:
  [[nodiscard]] std::size_t index_of(const Type& type) const { return static_cast<std::size_t>(&type - types_.data()); }
  const Layout& measure(const Type& type);
  void measure_record(Layout& record);
  void measure_variant(Layout& variant);

  std::span<const Type> types_;
  std::vector<Layout> all_;
};

constexpr std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace npc::bindings
