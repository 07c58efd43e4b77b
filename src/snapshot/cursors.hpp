// Copying between fields and a run of stored bytes, for which the caller has found room.
#pragma once

#include "base/bytes.hpp"
#include "snapshot/mesh_names.hpp"

#include <npc/ids.hpp>

#include <optional>

namespace npc::snapshot {

class WriteCursor {
 public:
  /// Only the bits of ids that are in `id_mask` are written.
  WriteCursor(std::uint8_t* to, const nav::Mesh* mesh, std::uint64_t id_mask)
      : next_(to), mesh_(mesh), id_mask_(id_mask) {}

  void bytes(const void* fields, std::size_t count) { std::memcpy(std::exchange(next_, next_ + count), fields, count); }
  template <class T>
  void number(T value) {
    base::store_little_endian(std::exchange(next_, next_ + sizeof value), value);
  }
  void id(std::uint64_t value) { number(value & id_mask_); }
  template <MeshPart Part>
  void in_mesh(InMesh<Part> field) {
    number(lasting_name<Part>(mesh_, field.id));
  }
  template <class T>
  void optional(const std::optional<T>& value) {
    number<std::uint8_t>(value.has_value() ? 1 : 0);
    number<T>(value.value_or(0));
  }

 private:
  std::uint8_t* next_;
  const nav::Mesh* mesh_;
  std::uint64_t id_mask_;
};

/// For bytes whose numbers have been found to be in range.
class ReadCursor {
 public:
  bool fits_the_mesh = true;

  ReadCursor(const std::uint8_t* from, const nav::Mesh* mesh) : next_(from), mesh_(mesh) {}

  void bytes(void* fields, std::size_t count) { std::memcpy(fields, std::exchange(next_, next_ + count), count); }
  template <class T>
  void number(T& value) {
    value = get<T>();
  }
  void id(std::uint64_t& value) { number(value); }
  template <MeshPart Part>
  void in_mesh(InMesh<Part> field) {
    const std::optional<std::uint32_t> id = id_named<Part>(mesh_, get<std::uint64_t>());
    if (!id) fits_the_mesh = false;
    field.id = id.value_or(nav::none);
  }
  template <class T>
  void optional(std::optional<T>& value) {
    const bool present = get<std::uint8_t>() != 0;
    const T number = get<T>();
    value = present ? std::optional(number) : std::nullopt;
  }

 private:
  template <class T>
  T get() {
    return base::load_little_endian<T>(std::exchange(next_, next_ + sizeof(T)));
  }

  const std::uint8_t* next_;
  const nav::Mesh* mesh_;
};

}  // namespace npc::snapshot
