#include "bindings/reflection/handles.hpp"

#include <npc/realm.hpp>

#include <fmt/format.h>

#include <mutex>
#include <unordered_map>

namespace npc::bindings {
namespace {

/// Objects are destroyed outside the lock, since that may call the game, which may call us.
using Ended = std::vector<std::shared_ptr<Referent>>;

struct Registry {
  std::mutex mutex;
  std::unordered_map<Handle, std::shared_ptr<Referent>> live;
  Handle last = 0;

  Handle add(Referent referent) {
    // Only 32-bit numbers can come round again.
    do {
      ++last;
    } while (last == 0 || live.contains(last));
    live[last] = std::make_shared<Referent>(std::move(referent));
    return last;
  }

  void end(Handle handle, Ended& ended) {
    auto entry = live.extract(handle);
    if (entry.empty()) return;
    for (const auto& loan : entry.mapped()->loans) end(loan.second, ended);
    ended.push_back(std::move(entry.mapped()));
  }
};

Registry& registry() {
  // Never destroyed, since a game's globals may call after `main`.
  static Registry* const one = new Registry();
  return *one;
}

void end_handle(Handle handle) {
  Ended ended;
  const std::scoped_lock lock(registry().mutex);
  registry().end(handle, ended);
}

/// A realm's world goes with its map, which a restore can remove too.
bool is_live(const Referent& referent) {
  return referent.map.empty() || static_cast<Realm*>(referent.lender->object)->world(referent.map) == referent.object;
}

std::string map_of(const Referent& lender, const void* object) {
  if (std::string_view(lender.type->name) != "Realm") return {};
  const auto* realm = static_cast<const Realm*>(lender.object);
  for (const std::string& map : realm->maps()) {
    if (realm->world(map) == object) return map;
  }
  return {};
}

}  // namespace

Handle adopt(const Type& type, Object object, std::uint32_t revision) {
  const std::scoped_lock lock(registry().mutex);
  const Handle handle = registry().add({&type, object.get(), revision});
  registry().live[handle]->owned = std::move(object);
  return handle;
}

Handle adopt_copy(const Type& type, const void* object, std::uint32_t revision) {
  Object copy(type);
  type.operations.copy(copy.get(), object);
  return adopt(type, std::move(copy), revision);
}

Handle lend(const Type& type, void* object, const std::shared_ptr<Referent>& lender) {
  if (object == nullptr) return 0;
  Ended ended;
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  Handle& handle = lender->loans[object];
  if (const auto known = all.live.find(handle); known != all.live.end() && is_live(*known->second)) return handle;
  all.end(handle, ended);
  return handle = all.add({&type, object, lender->revision, lender, {}, map_of(*lender, object)});
}

std::shared_ptr<Referent> find(Handle handle, const Type& type, Refusal& refusal) {
  std::shared_ptr<Referent> found;
  {
    const std::scoped_lock lock(registry().mutex);
    if (const auto entry = registry().live.find(handle); entry != registry().live.end()) found = entry->second;
  }
  if (found && found->type == &type && is_live(*found)) return found;
  const std::string fault = handle == 0                     ? "null"
                            : found && found->type != &type ? fmt::format("a {}", found->type->name)
                                                            : "no longer there";
  refusal.refuse(fmt::format("is {}; expected a live {}", fault, type.name), ErrorCode::UnknownId);
  return nullptr;
}

bool destroy(Handle handle, const Type& type, Refusal& refusal) {
  const std::shared_ptr<Referent> found = find(handle, type, refusal);
  if (!found) return false;
  if (found->owned.get() == nullptr)
    return refusal.refuse("is only lent, and ends with its owner", ErrorCode::WrongState);
  end_handle(handle);
  return true;
}

Loan::Loan(const Type& type, const void* object, std::uint32_t revision) {
  const std::scoped_lock lock(registry().mutex);
  handle_ = registry().add({.type = &type, .object = const_cast<void*>(object), .revision = revision});
}

Loan::~Loan() { end_handle(handle_); }

}  // namespace npc::bindings
