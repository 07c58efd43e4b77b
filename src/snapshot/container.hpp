// The frame round the two parts of a snapshot: the meaning, and then the working state.
//
//     "NPCS" | version (4) | length (8) | body | CRC-32C (4) | version (4) | length (8) | body | CRC-32C (4)
#pragma once

#include "base/bytes.hpp"
#include "base/validate.hpp"

namespace npc::snapshot {

/// What some bytes are. Those of a realm have the same frame, with one part.
struct Kind {
  std::string_view magic;
  std::string_view noun;
};
inline constexpr Kind world_snapshot{"NPCS", "snapshot"};
inline constexpr Kind realm_snapshot{"NPCR", "realm's snapshot"};
inline constexpr Kind travelling_party{"NPCT", "party"};

/// Of the meaning. Every earlier format must still be read.
inline constexpr std::uint32_t format_version = 2;
/// Of the working state. Raise it in any release that stores or simulates anything differently.
inline constexpr std::uint32_t simulation_version = 16;

struct Part {
  std::uint32_t version = 0;
  base::Bytes body;
};

struct Parts {
  Part meaning;
  Part working;
};

void put_magic(base::ByteWriter& out, const Kind& kind);
/// Returns what `end_part` needs, once the body has been written.
std::size_t begin_part(base::ByteWriter& out, std::uint32_t version);
void end_part(base::ByteWriter& out, std::size_t start);

/// Complains unless the bytes are a whole and undamaged snapshot of a known format.
Parts open_parts(base::Bytes bytes, base::Validator& valid);
/// The same for a kind that has one part, whose body it returns.
base::Bytes open_only_part(base::Bytes bytes, const Kind& kind, base::Validator& valid);

}  // namespace npc::snapshot
