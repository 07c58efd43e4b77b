#pragma once

#include "base/checksum.hpp"
#include "objects/object_store.hpp"
#include "schema/definitions.hpp"
#include "schema/encoding.hpp"

namespace npc::objects {

/// For `IdPool::add`: a hash of what is added, and when.
template <class Def>
std::uint64_t salt_for(ObjectStore& store, const Def& def) {
  base::ByteWriter out(store.salt_bytes);
  schema::Encoder encoder(out, schema::Encoder::For::Hash);
  encoder.value(store.crowd.now);
  encoder.value(def);
  return base::checksum(out.written());
}

}  // namespace npc::objects
