// What a realm's snapshot and a party's bytes hold. docs/snapshot-format.md lists their fields.
#pragma once

#include "realm/travellers.hpp"
#include "snapshot/archive.hpp"
#include "snapshot/container.hpp"
#include "snapshot/meaning_tables.hpp"

namespace npc::realm {

using Portals = decltype(objects::Atlas::portals);

struct SavedRealm {
  Ledger ledger;
  Portals portals;
  std::map<std::string, std::string, std::less<>> worlds;  ///< The snapshot of each, by its name.
};

struct Party {
  std::uint64_t ticket = 0;
  std::string from;    ///< A map.
  std::string to;      ///< "map/name".
  std::string portal;  ///< Its name.
  std::int32_t steps_per_second = 0;
  Step left_at = 0;
  std::vector<Traveller> travellers;
};

}  // namespace npc::realm

namespace npc::schema {

// clang-format off
template <> inline constexpr auto table<objects::PortalSide> = record("PortalSide",
    field(1, "map", &objects::PortalSide::map, as::name.required().since(2)),
    field(2, "at", &objects::PortalSide::at, as::in_world.since(2)),
    field(3, "outline", &objects::PortalSide::outline, as::in_world.since(2)));
template <> inline constexpr auto table<objects::PortalData> = record("PortalData",
    field(1, "definition", &objects::PortalData::definition, as::plain.since(2)),
    field(2, "sides", &objects::PortalData::sides, as::plain.since(2)),
    field(3, "doors", &objects::PortalData::doors, as::plain.since(2)));
template <> inline constexpr auto table<realm::PendingDeparture> = [] {
  using T = realm::PendingDeparture;
  return record("PendingDeparture", field(1, "ticket", &T::ticket, as::plain.since(2)),
      field(2, "to", &T::to, as::name.since(2)), field(3, "party", &T::party, as::plain.since(2)),
      field(4, "bytes", &T::bytes, as::plain.since(2)), field(5, "left_from", &T::left_from, as::plain.since(2)));
}();
template <> inline constexpr auto table<realm::Receipt> = record("Receipt",
    field(1, "checksum", &realm::Receipt::checksum, as::plain.since(2)),
    field(2, "party", &realm::Receipt::party, as::plain.since(2)));
template <> inline constexpr auto table<realm::Ledger> = [] {
  using T = realm::Ledger;
  return record("Ledger", field(1, "portals_added", &T::portals_added, as::counter.since(2)),
      field(2, "tickets", &T::tickets, as::counter.since(2)), field(3, "watched", &T::watched, as::plain.since(2)),
      field(4, "coarse_maps", &T::coarse_maps, as::plain.since(2)),
      field(5, "departures", &T::departures, as::plain.since(2)),
      field(6, "receipts", &T::receipts, as::plain.up_to(limits::receipts).since(2)),
      field(7, "removed_maps", &T::removed_maps, as::plain.since(2)));
}();
template <> inline constexpr auto table<realm::SavedRealm> = record("SavedRealm",
    field(1, "ledger", &realm::SavedRealm::ledger, as::plain.since(2)),
    field(2, "portals", &realm::SavedRealm::portals, as::plain.since(2)),
    field(3, "worlds", &realm::SavedRealm::worlds, as::plain.since(2)));
template <> inline constexpr auto table<realm::Traveller> = [] {
  using T = realm::Traveller;
  return record("Traveller", field(1, "guest", &T::guest, as::plain.since(2)),
      field(2, "def", &T::def, as::plain.since(2)), field(3, "facing", &T::facing, as::unit_vector.since(2)),
      field(4, "facts", &T::facts, as::plain.up_to(limits::facts).since(2)),
      field(5, "mind", &T::mind, as::plain.since(2)),
      field(6, "steps_to_tick", &T::steps_to_tick, as::counter.since(2)));
}();
template <> inline constexpr auto table<realm::Party> = [] {
  using T = realm::Party;
  return record("Party", field(1, "ticket", &T::ticket, as::plain.since(2)),
      field(2, "from", &T::from, as::name.since(2)), field(3, "to", &T::to, as::name.since(2)),
      field(4, "portal", &T::portal, as::name.since(2)),
      field(5, "steps_per_second", &T::steps_per_second, as::plain.since(2)),
      field(6, "left_at", &T::left_at, as::counter.since(2)),
      field(7, "travellers", &T::travellers, as::plain.required().since(2)));
}();
// clang-format on

}  // namespace npc::schema

namespace npc::realm {

inline base::Bytes bytes_in(const std::string& text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

template <class T>
std::vector<std::uint8_t> seal(const snapshot::Kind& kind, const T& content) {
  std::vector<std::uint8_t> bytes;
  base::ByteWriter out(bytes);
  put_magic(out, kind);
  const std::size_t part = snapshot::begin_part(out, snapshot::format_version);
  schema::Encoder(out).value(content);
  snapshot::end_part(out, part);
  out.finish();
  return bytes;
}

/// Each record has been checked against its table, unless it complains.
template <class T>
T unseal(const snapshot::Kind& kind, base::Bytes bytes, base::Validator& valid) {
  T content;
  const base::Bytes body = open_only_part(bytes, kind, valid);
  if (valid.failed()) return content;
  const std::string complaint = fmt::format("the {} is corrupt", kind.noun);
  snapshot::Reader reader(body);
  reader.faults = base::Validator(complaint);
  reader.value(kind.noun, content);
  reader.report_faults("its content", valid);
  return content;
}

}  // namespace npc::realm
