// Objects of one kind, each with an id like an agent's, and a `definition` that holds its name.
#pragma once

#include "base/heap.hpp"
#include "objects/id_pool.hpp"

#include <utility>

namespace npc::objects {

template <class Id, class T>
class Pool {
 public:
  explicit Pool(std::uint16_t tag) : ids_(tag) {}

  std::uint32_t add(T thing, std::uint64_t salt) {
    const std::uint32_t index = ids_.add(salt);
    ids_.rename(index, {}, thing.definition.name);
    if (index == things_.size()) things_.emplace_back();
    things_[index] = std::move(thing);
    return index;
  }
  void remove(std::uint32_t index) {
    ids_.rename(index, things_[index].definition.name, {});
    ids_.remove(index);
    things_[index] = {};
  }

  [[nodiscard]] Id id_of(std::uint32_t index) const { return {ids_.id_of(index).value}; }
  [[nodiscard]] std::optional<std::uint32_t> index_of(Id id) const { return ids_.slot_of({id.value}); }
  [[nodiscard]] const char* fault_of(Id id) const { return ids_.fault_of({id.value}); }
  [[nodiscard]] bool contains(std::uint32_t index) const { return ids_.contains(index); }
  [[nodiscard]] std::size_t size() const { return ids_.population(); }
  /// The index that `add` will give.
  [[nodiscard]] std::uint32_t next_index() const { return ids_.next_slot(); }
  [[nodiscard]] T& operator[](std::uint32_t index) { return things_[index]; }
  [[nodiscard]] const T& operator[](std::uint32_t index) const { return things_[index]; }

  template <class Visit>
  void for_each(Visit visit) const {
    ids_.for_each(visit);
  }

  [[nodiscard]] const IdPool& ids() const { return ids_; }
  /// For snapshots, which keep the two the same length.
  IdPool& ids() { return ids_; }
  base::Vector<T>& things() { return things_; }

 private:
  IdPool ids_;
  base::Vector<T> things_;
};

}  // namespace npc::objects
