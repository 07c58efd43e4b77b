#include "bindings/c/entry.hpp"

#include "bindings/c/marshal.hpp"
#include "bindings/reflection/handles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <thread>

namespace npc::bindings {
namespace {

constexpr std::size_t most_parameters = 8;

/// What the latest result of one function points into.
struct Kept {
  Object value;
  ToC converted;
};

/// Threads may share a map, so each has its own.
using Results = std::map<std::pair<const Function*, std::thread::id>, Kept>;

struct ThreadState {
  std::string message;
  Results results;  ///< Of the functions that take no handle.
};

/// It is made anew for a call that comes after the thread's variables have been destroyed, as one from `atexit` does.
ThreadState& thread_state() {
  thread_local ThreadState* state = nullptr;
  struct Cleaner {
    ~Cleaner() { delete std::exchange(state, nullptr); }
  };
  thread_local const Cleaner cleaner;
  if (state == nullptr) state = new ThreadState();
  return *state;
}

struct Shared {
  std::mutex mutex;
  std::array<std::optional<Layouts>, NPC_REVISION> layouts;
};

Shared& shared() {
  // Never destroyed, since a game's globals may call after `main`.
  static Shared* const one = new Shared();
  return *one;
}

const Layouts& layouts_of(std::uint32_t revision) {
  const std::scoped_lock lock(shared().mutex);
  std::optional<Layouts>& layouts = shared().layouts[revision - 1];
  return layouts ? *layouts : layouts.emplace(all_types(), revision);
}

Kept& kept_for(const Function& function, Referent* owner) {
  const std::pair key(&function, std::this_thread::get_id());
  if (owner == nullptr) return thread_state().results[key];
  const std::scoped_lock lock(shared().mutex);
  if (!owner->results) owner->results = std::make_shared<Results>();
  return (*static_cast<Results*>(owner->results.get()))[key];
}

NpcStatus report(const Error& error) {
  thread_state().message = error.message;
  return static_cast<NpcStatus>(error.code) + 1;
}

class CCall {
 public:
  CCall(const Function& function, std::uint32_t revision) : function_(function), revision_(revision) {}

  NpcStatus run(std::span<const void* const> arguments, void* result) {
    if (revision_ > NPC_REVISION) {
      clear(result);
      return report({ErrorCode::NewerFormat,
                     fmt::format("{}: the program was built with revision {} of npc.h, and this library has only {}",
                                 function_.name, revision_, NPC_REVISION)});
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (take(i, arguments[i])) continue;
      in_.refusal.within(function_.parameters[i].name);
      clear(result);
      return report(in_.refusal.as_error(function_.name));
    }
    Call call{values_, function_.result.type};
    const bool has_pointers = call.result_type != nullptr && call.result_type->kind != Kind::Handle &&
                              !layouts().of(*call.result_type).is_as_in_cpp;
    Kept* kept = has_pointers ? &kept_for(function_, referents_[0].get()) : nullptr;
    if (kept != nullptr) std::swap(call.owned, kept->value);
    clear(result);
    function_.run(call);
    if (!call.error && result != nullptr && call.result_type != nullptr) give(call, kept, result);
    if (kept != nullptr) std::swap(call.owned, kept->value);
    return call.error ? report(*call.error) : NPC_OK;
  }

 private:
  /// Without a live handle the revision is unknown. No struct was ever smaller than in the first.
  const Layouts& layouts() {
    if (layouts_ == nullptr) layouts_ = &layouts_of(std::clamp<std::uint32_t>(revision_, 1, NPC_REVISION));
    return *layouts_;
  }

  bool take(std::size_t index, const void* argument) {
    const Member& parameter = function_.parameters[index];
    if (parameter.type->kind == Kind::Handle) {
      Handle handle = 0;
      std::memcpy(&handle, argument, sizeof(handle));
      referents_[index] = find(handle, *parameter.type, in_.refusal);
      if (!referents_[index]) return false;
      if (revision_ == revision_of_handle) revision_ = referents_[index]->revision;
      values_[index] = referents_[index]->object;
      return true;
    }
    copies_[index] = Object(*parameter.type);
    values_[index] = copies_[index].get();
    if (argument != nullptr) return in_.read(layouts().of(*parameter.type), argument, values_[index]);
    return parameter.is_optional || parameter.type->kind == Kind::Callback || in_.refusal.refuse("is null");
  }

  void clear(void* result) {
    if (result != nullptr && function_.result.type != nullptr)
      std::memset(result, 0, layouts().of(*function_.result.type).size);
  }

  void give(Call& call, Kept* kept, void* result) {
    const Type& type = *call.result_type;
    if (type.kind == Kind::Handle) {
      const Handle handle = call.owned.get() != nullptr ? adopt(type, std::move(call.owned), revision_)
                                                        : lend(type, call.lent, referents_[0]);
      std::memcpy(result, &handle, sizeof(handle));
    } else if (kept == nullptr) {
      std::memcpy(result, call.owned.get(), type.size);
    } else {
      kept->converted.clear();
      kept->converted.write(layouts().of(type), call.owned.get(), result);
    }
  }

  const Function& function_;
  std::uint32_t revision_;
  const Layouts* layouts_ = nullptr;
  FromC in_;
  std::array<std::shared_ptr<Referent>, most_parameters> referents_;
  std::array<Object, most_parameters> copies_;
  std::array<void*, most_parameters> values_{};
};

/// npc throws nothing itself, but the standard library does when memory or threads run out.
template <class Act>
NpcStatus without_exceptions([[maybe_unused]] const char* call, const Act& act) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    return act();
  } catch (const std::exception& exception) {
    thread_state().message = fmt::format("{}: {}", call, exception.what());
  } catch (...) {
    thread_state().message = fmt::format("{}: a callback has thrown an exception", call);
  }
  return NPC_ERROR_EXCEPTION;
#else
  return act();
#endif
}

}  // namespace

NpcStatus call_from_c(std::size_t function, std::uint32_t revision, std::span<const void* const> arguments,
                      void* result) noexcept {
  const Function& called = all_functions()[function];
  return without_exceptions(called.name, [&] { return CCall(called, revision).run(arguments, result); });
}

NpcStatus destroy_from_c(const char* call, std::size_t type, const void* handle) noexcept {
  return without_exceptions(call, [&]() -> NpcStatus {
    Refusal refusal{.path = "the handle"};
    return destroy(reinterpret_cast<Handle>(handle), all_types()[type], refusal) ? NPC_OK
                                                                                 : report(refusal.as_error(call));
  });
}

}  // namespace npc::bindings

const char* npc_error_message() { return npc::bindings::thread_state().message.c_str(); }

std::uint32_t npc_library_revision() { return NPC_REVISION; }
