// Spots, and the claims that agents have on them, as plain data.
#pragma once

#include "objects/slot_map.hpp"
#include "objects/wakeups.hpp"

#include <npc/spots.hpp>

namespace npc::objects {

struct SpotData {
  SpotDef definition;
  base::Location location;
  /// Where its holder stands, and then each place of its queue. It is laid out as the queue grows.
  base::Vector<base::Location> line{};
  // These follow from the claims.
  crowd::Slot holder = nav::none;
  base::Vector<crowd::Slot> queue{};
};

/// An agent has one at most.
struct Claim {
  enum class Stage : std::uint8_t {
    Approaching,  ///< The spot's queue.
    Queued,
    Walking,  ///< It holds the spot, from here on.
    Seated,
  };

  Target wanted;  ///< A spot, or a name or tag. Any such spot will do for one that waits.
  std::uint32_t spot = nav::none;
  Stage stage = Stage::Approaching;
  std::uint64_t serial = 0;  ///< By which its task knows it.
  std::uint64_t ticket = 0;  ///< Rises with the time at which it came to its stage.
  base::Location entry{};    ///< Where it stands to use the spot.
  bool is_set_aside = false;

  [[nodiscard]] bool holds() const { return stage >= Stage::Walking; }
};

/// An agent is drawn on the furniture, or on its way up or down.
struct Perch {
  base::Location on;
  crowd::Step since = 0;
  bool is_leaving = false;
};

/// By `SpotDef::only`, so that nobody has to look through the others' own. None is empty.
using SpotsByUser = base::SortedMap<std::string, base::SortedSet<std::uint32_t>, std::less<>>;

/// The spots that have one name or tag.
struct SpotGroup {
  SpotsByUser all;
  SpotsByUser free;
};

struct SpotClaims {
  SlotMap<Claim> all;
  SlotMap<Perch> perches;
  std::uint64_t serial = 0;  ///< The latest number given to a claim or a ticket.

  // These follow from the spots and the rest.
  base::SortedMap<std::string, SpotGroup, std::less<>> groups;
  /// In the order of their turns: whether each is still approaching, its ticket and its slot.
  base::SortedSet<std::tuple<bool, std::uint64_t, crowd::Slot>> waiters;
  base::SortedSet<crowd::Slot> set_aside;
  base::SortedSet<crowd::Slot> climbing;  ///< Those whose perches may not be at rest.
};

}  // namespace npc::objects
