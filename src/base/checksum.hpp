// These find accidental damage, and are no defence against forgery. Stored files hold their values, so neither can
// ever change.
#pragma once

#include "base/bytes.hpp"

namespace npc::base {

/// Also good as a hash.
std::uint64_t checksum(Bytes bytes);

/// Several times as fast, and weaker: two flipped bits can cancel out, if they are near the top of their 64-bit words
/// and within 4 KB.
std::uint64_t quick_checksum(Bytes bytes);

}  // namespace npc::base
