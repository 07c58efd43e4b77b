// Spots, and who holds and waits for which. A spot that is let go of goes straight to the first who waits for it, so
// nobody can slip in. An agent whose claim changes under it is put on `let_through`.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

// spots.cpp

std::uint32_t add_spot(ObjectStore& store, const SpotDef& def, const base::Location& location);
void remove_spot(ObjectStore& store, std::uint32_t spot);
/// Adds a spot to the groups of its name and tags, or takes it out of them.
void list_spot(ObjectStore& store, std::uint32_t spot);
void unlist_spot(ObjectStore& store, std::uint32_t spot);
void set_holder(ObjectStore& store, std::uint32_t spot, Slot holder);
/// Empty if no spot has that name or tag.
const SpotGroup& spots_called(const ObjectStore& store, std::string_view word);
/// Those that may be in a box, in ascending order. The list is `store.found`.
std::span<const std::uint32_t> spots_near(ObjectStore& store, base::Box box);

bool is_called(const SpotDef& spot, std::string_view word);
bool may_use(const ObjectStore& store, Slot slot, std::uint32_t spot);
bool may_use_any(const ObjectStore& store, Slot slot, const SpotsByUser& spots);
/// To a side of the spot that nobody is rooted on, unless `even_if_taken`.
std::optional<crowd::Way> way_to_spot(ObjectStore& store, Slot slot, std::uint32_t spot, crowd::Enquiry& enquiry,
                                      bool even_if_taken = false, double most = base::infinity);

struct FoundSpot {
  std::uint32_t spot = none;
  base::Location entry;
};
enum class Looking : bool { ForFreeSpot, ForQueue };
/// Of the wanted spots that the agent may use and can get to, the one that is the shortest walk. The answer
/// means nothing if the enquiry is left open.
std::optional<FoundSpot> find_spot(ObjectStore& store, Slot slot, const Target& wanted, Looking looking,
                                   crowd::Enquiry& enquiry);

// claims.cpp

/// Gives the agent a new claim, in place of any that it has, and returns its serial. At `Walking` the spot must be
/// free.
std::uint64_t make_claim(ObjectStore& store, Slot slot, const Target& wanted, const FoundSpot& found,
                         Claim::Stage stage);
void join_queue(ObjectStore& store, Slot slot);
void take_seat(ObjectStore& store, Slot slot);
/// It holds on to the spot, and is on its way there again.
void leave_seat(ObjectStore& store, Slot slot);
/// It does nothing for an agent that has none.
void release_claim(ObjectStore& store, Slot slot);
/// Gives a free spot to the first who waits for it and can get there, if anybody does.
void offer_spot(ObjectStore& store, std::uint32_t spot);
/// A claim lasts through an interruption for as long as its agent stays where it is.
void set_claim_aside(ObjectStore& store, Slot slot, bool is_set_aside);
/// Whether a seated agent has been moved off its spot.
bool is_off_seat(const ObjectStore& store, Slot slot);
/// Call in each step, before bodies move.
void review_claims(ObjectStore& store);
/// Works out all that follows from the spots and the claims, for a store that has been read from a snapshot.
void index_claims(ObjectStore& store);
/// How far an agent is drawn from its body towards its perch, from 0 to 1, `behind` steps ago.
double share_perched(const ObjectStore& store, const Perch& perch, double behind);

// spot_queues.cpp

/// Those who merely stand within `reach` of where this holder is to be, as the last one may.
base::ShortList<Slot> loiterers_at(const ObjectStore& store, Slot slot, double reach);
/// Has those who are right there step off for good, where there is room beside it.
void clear_spot_for(ObjectStore& store, Slot slot);
/// The shortest walk, of a few, to where an agent is well clear of a spot's entry and others have room to pass it.
std::optional<base::Location> place_in_the_open(ObjectStore& store, Slot slot, const base::Location& entry);
/// Where an agent that waits is to stand, and where the one before it stands.
std::pair<base::Location, base::Location> place_in_queue(ObjectStore& store, Slot slot);

}  // namespace npc::objects
