#pragma once

#include <memory>

namespace npc::base {

/// A value that copies of its owner share until one of them changes it (copy-on-write).
template <class T>
class Shared {
 public:
  [[nodiscard]] const T* operator->() const { return value_.get(); }
  T& edit() {
    if (value_.use_count() > 1) value_ = std::make_shared<T>(*value_);
    return *value_;
  }

 private:
  std::shared_ptr<T> value_ = std::make_shared<T>();
};

}  // namespace npc::base
