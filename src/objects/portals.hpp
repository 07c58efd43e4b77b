// Finding things in the other maps of a realm, and the way there. All of it is for a store that is in one.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// Null unless it is one of this realm's.
ObjectStore* store_called(const Atlas& atlas, std::string_view map);
/// Null if the target is not the id of something in the realm.
ObjectStore* store_holding(const Atlas& atlas, const Target& thing);
/// Whether it is the id of something on another map. In a lone world it never is.
bool is_on_another_map(const ObjectStore& store, const Target& thing);
/// Whether it is one of the realm's, or one that a portal leads out to.
bool is_known_map(const Atlas& atlas, std::string_view map);
/// "inn/bar" in its two parts. The first is empty, and the second the whole, unless it starts with a known map.
std::pair<std::string_view, std::string_view> split_map(const ObjectStore& store, std::string_view name);

/// Call after any change to the maps or the portals.
void index_passages(Atlas& atlas);
std::span<const Passage> exits_of(const ObjectStore& store);
/// Whether the agent's tags and keys let it through.
bool admits(const PortalData& portal, const ObjectStore& store, Slot slot);
/// Null unless it leads from this map, and admits the agent.
const Passage* passage_open_to(const ObjectStore& store, Slot slot, PassageId id);

/// Whether a body of this radius has room at a portal's end, or close by with no wall between.
bool has_room_to_land(crowd::Crowd& crowd, const base::Location& end, const crowd::Body& body);

// itineraries.cpp

struct Itinerary {
  PassageId first = 0;  ///< None if the agent can simply walk.
  std::uint32_t portals = 0;
  double cost = 0;  ///< Metres, priced by their terrain.
};

/// The shortest walk to any of the goals on a map, or with none, onto that map. Nothing if the enquiry is left open.
std::optional<Itinerary> plan_itinerary(ObjectStore& store, Slot slot, std::string_view map,
                                        std::span<const base::Location> goals, crowd::Enquiry& enquiry);

}  // namespace npc::objects
