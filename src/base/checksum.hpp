// These find accidental damage, and are no defence against forgery. Stored files hold their values, so none can ever
// change.
#pragma once

#include "base/bytes.hpp"

namespace npc::base {

/// CRC-32C (Castagnoli), as in RFC 3720. It always finds an odd number of flipped bits, any damage within 32 bits in a
/// row, and two flipped bits in less than 255 MiB. It misses about one in 2^32 of other damage.
std::uint32_t crc32c(Bytes bytes);

/// A 64-bit hash, which is also the checksum of a map file of format 1.
std::uint64_t checksum(Bytes bytes);

/// Only to verify snapshots of format 1. Two flipped bits can cancel out in it.
std::uint64_t quick_checksum(Bytes bytes);

}  // namespace npc::base
