// Numbers that stand for C++ objects in other languages. None is used twice, so a stale one is known as that.
#pragma once

#include "bindings/reflection/reflection.hpp"

#include <map>

namespace npc::bindings {

/// 0 is null.
using Handle = std::uintptr_t;

/// What a handle stands for. A call holds on to it, so the object outlasts a call from which it is destroyed.
struct Referent {
  const Type* type = nullptr;
  void* object = nullptr;
  std::uint32_t revision = 0;  ///< Of the C header with which it was made.
  std::shared_ptr<Referent> lender{};
  Object owned{};     ///< Empty if it is lent.
  std::string map{};  ///< Of a world that a realm has lent.
  std::map<void*, Handle> loans{};
  std::shared_ptr<void> results{};  ///< For the binding to keep with it.
};

// Any thread may call these.

Handle adopt(const Type& type, Object object, std::uint32_t revision);
/// For a handle that is a field.
Handle adopt_copy(const Type& type, const void* object, std::uint32_t revision);
/// The same object gets the same handle each time, which ends with the lender's. A null object gets none.
Handle lend(const Type& type, void* object, const std::shared_ptr<Referent>& lender);
/// Null, with the cause in `refusal`, unless the handle is live and of that type.
std::shared_ptr<Referent> find(Handle handle, const Type& type, Refusal& refusal);
/// Ends a handle from `adopt`, and all that it has lent.
bool destroy(Handle handle, const Type& type, Refusal& refusal);

/// A handle for the length of a callback.
class Loan {
 public:
  Loan(const Type& type, const void* object, std::uint32_t revision);
  ~Loan();
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  [[nodiscard]] Handle handle() const { return handle_; }

 private:
  Handle handle_;
};

}  // namespace npc::bindings
