// An array that anybody may read, but that can be written only through `change_course` (crowd.hpp) or `unguarded`
// (unguarded.hpp). It holds the records that a coasting body depends on.
#pragma once

#include "base/heap.hpp"

namespace npc::crowd {

template <class Record>
class Guarded {
 public:
  [[nodiscard]] const Record& operator[](std::size_t slot) const { return records_[slot]; }
  [[nodiscard]] std::size_t size() const { return records_.size(); }
  [[nodiscard]] const base::Vector<Record>& all() const { return records_; }

 private:
  friend struct BodyRecords;
  template <class Any>
  friend base::Vector<Any>& unguarded(Guarded<Any>& array);

  base::Vector<Record> records_;
};

}  // namespace npc::crowd
