// The meaning of a world is one record, whose fields docs/snapshot-format.md lists.
#include "base/checksum.hpp"
#include "base/vectors.hpp"
#include "crowd/unguarded.hpp"
#include "objects/senses.hpp"
#include "snapshot/archive.hpp"
#include "snapshot/meaning_tables.hpp"

namespace npc::snapshot {
namespace {

using crowd::Slot;
using detail::WorldState;

/// A record of the ids, and of a list with what each live slot holds. `make_room` is called before that is read.
template <class Io, class MakeRoom, class Transfer>
void transfer_slots(Io& io, std::uint8_t number, objects::IdPool& ids, MakeRoom make_room, Transfer transfer) {
  if (!io.has(number)) return;
  io.record([&] {
    io.field(1, "ids", ids.stored());
    if constexpr (Io::reads) {
      io.require(!io.failed() && ids.recount());
      if (io.failed()) return;
      make_room();
    }
    std::uint64_t count = ids.population();
    io.field(2, "count", count);
    if constexpr (Io::reads) io.require(count == ids.population());
    ids.for_each(transfer);
  });
}

template <class Io, class Id, class T>
void transfer_pool(Io& io, std::uint8_t number, objects::Pool<Id, T>& pool) {
  transfer_slots(
      io, number, pool.ids(), [&] { pool.things().resize(pool.ids().slots()); },
      [&](std::uint32_t index) { io.value(schema::table<T>.name, pool[index]); });
}

template <class Io>
void transfer_agents(Io& io, std::uint8_t number, behaviour::AgentStore& store) {
  crowd::Crowd& crowd = store.crowd;
  const auto make_room = [&] {
    set_slot_count(crowd, store.agent_ids.slots());
    base::grow_to(store.agent_ids.slots(), store.minds, store.behaviours);
    store.next_ticks.resize(store.agent_ids.slots(), behaviour::never);
  };
  transfer_slots(io, number, store.agent_ids, make_room, [&](Slot slot) {
    io.record([&] {
      io.field(1, "body", unguarded(crowd.bodies)[slot]);
      io.field(2, "params", unguarded(crowd.params)[slot]);
      io.field(3, "trip", unguarded(crowd.trips)[slot]);
      io.field(4, "next_tick", store.next_ticks[slot]);
      io.field(5, "mind", store.minds[slot]);
    });
  });
}

template <class Io>
void transfer_shut_doors(Io& io, std::uint8_t number, behaviour::AgentStore& store) {
  std::vector<std::uint32_t> shut;
  if constexpr (!Io::reads) {
    store.doors.for_each([&](std::uint32_t door) {
      if (store.crowd.barriers[door].shut) shut.push_back(door);
    });
  }
  io.field(number, "shut_doors", shut);
  if constexpr (Io::reads) {
    if (io.failed()) return;
    store.doors.for_each([&](std::uint32_t door) {
      const bool is_shut = std::binary_search(shut.begin(), shut.end(), door);
      store.crowd.barriers.set(door, {.line = store.doors[door].line, .present = true, .shut = is_shut});
    });
  }
}

/// Tiles are counted row by row, and a level that has been patched may have rows of another length.
template <class Io>
void transfer_tiles(Io& io, std::uint8_t number, behaviour::AgentStore& store) {
  const detail::TileGrid grid = store.map != nullptr ? store.map->tiles : detail::TileGrid{};
  std::uint32_t width = grid.width;
  if (!io.has(number)) return;
  io.record([&] {
    io.field(1, "width", width);
    io.field(2, "tiles", store.tiles);
  });
  if constexpr (Io::reads) {
    io.require(width > 0 || store.tiles.empty());
    if (io.failed() || width == 0) return;
    for (const auto& [tile, kind] : std::exchange(store.tiles, {})) {
      const std::uint32_t x = tile % width;
      const std::uint32_t y = tile / width;
      if (x < grid.width && y < grid.height) store.tiles[y * grid.width + x] = kind;
    }
  }
}

/// Format 1 lists the watchers, each with whom it saw, that were too busy to react. Now the contact says so.
void read_waiting_sightings(Reader& io, std::uint8_t number, behaviour::AgentStore& store) {
  std::vector<std::pair<AgentId, AgentId>> sightings;
  io.field(number, "noticed_while_busy", sightings);
  if (io.failed()) return;
  for (const auto& [watcher, seen] : sightings) {
    objects::Contact* contact = contact_with(store, store.agent_ids.slot_of(watcher).value_or(nav::none), seen);
    if (contact != nullptr) contact->answered = nav::none;
  }
}

/// All that `state_hash` covers.
template <class Io>
void transfer_simulation(Io& io, WorldState& world) {
  behaviour::AgentStore& store = world.store;
  io.field(1, "seed", world.seed);
  io.field(2, "step", store.crowd.now, as::counter);
  transfer_agents(io, 3, store);
  io.field(4, "profiles", store.profiles.stored());
  io.field(5, "inventories", store.inventories);
  io.field(6, "watchers", store.watchers.stored());
  io.field(7, "reactions", store.reactions);
  transfer_pool(io, 8, store.doors);
  transfer_shut_doors(io, 9, store);
  transfer_pool(io, 10, store.zones);
  io.field(11, "in_zones", store.in_zones);
  transfer_pool(io, 12, store.items);
  transfer_pool(io, 13, store.obstacles);
  transfer_tiles(io, 14, store);
  io.field(15, "terrain_users", store.crowd.terrain_users);
  transfer_pool(io, 16, store.links);
  io.field(17, "traversals", store.crowd.links.traversals);
  io.field(18, "raised", store.raised, as::ordinary);
  io.field(19, "unanswered", store.unanswered, as::ordinary);
  if constexpr (Io::reads) read_waiting_sightings(io, 20, store);
  io.field(21, "let_through", store.let_through);
  io.field(22, "trip_reports", store.crowd.reports);
  io.field(23, "news", store.news);
  io.field(24, "noises", store.noises);
  io.field(25, "emitted", store.emitted);
  io.field(26, "viewers", store.crowd.viewers);
  io.field(27, "society", store.society);
  io.field(28, "own_facts", store.own_facts.stored());
  transfer_pool(io, 29, store.spots);
  io.field(30, "claims", store.claims.all.stored());
  io.field(31, "perches", store.claims.perches.stored());
  io.field(32, "claim_serial", store.claims.serial, as::counter);
  io.field(33, "places", store.places);
  io.field(34, "at_portals", store.at_portals);
  io.field(35, "players", store.players);
  io.field(36, "gazes", store.gazes.stored());
  io.field(37, "formations", store.formations.stored());
  io.field(38, "waiting_leaders", store.waiting_leaders);
  io.field(39, "packs", store.packs.stored());
}

template <class Io>
void transfer_world(Io& io, WorldState& world, Heading heading, std::vector<FloorSample>& samples) {
  std::vector<Event> undelivered(world.dispatcher.undelivered().begin(), world.dispatcher.undelivered().end());
  std::vector<std::pair<std::string, std::string>> attachments;
  for (const auto& [key, bytes] : world.attachments) attachments.emplace_back(key, *bytes);
  io.record([&] {
    io.field(1, "heading", heading);
    if (io.has(2)) io.record([&] { transfer_simulation(io, world); });
    // These depend on how the game cuts time into frames, and on which callbacks and rules it has.
    io.field(3, "frames", world.frames);
    io.field(4, "undelivered", undelivered, as::ordinary);
    io.field(5, "events_for_rules", world.store.events_for_rules, as::ordinary);
    io.field(6, "attachments", attachments);
    io.field(7, "floor_samples", samples);
  });
  if constexpr (Io::reads) {
    world.dispatcher.start_over(undelivered);
    for (auto& [key, bytes] : attachments)
      world.attachments[key] = std::make_shared<const std::string>(std::move(bytes));
  }
}

}  // namespace

void write_meaning(WorldState& world, base::ByteWriter& out) {
  Writer io(out);
  std::vector<FloorSample> samples = sample_floors(world.store);
  transfer_world(io, world, heading_of(world), samples);
}

Heading read_heading(base::Bytes meaning, base::Validator& valid) {
  Reader io(meaning);
  Heading heading;
  io.require(io.has(1));
  io.value("heading", heading);
  if (io.failed()) io.report_faults("its heading", valid);
  return heading;
}

std::vector<FloorSample> read_meaning(WorldState& world, base::Bytes meaning, base::Validator& valid) {
  Reader io(meaning);
  std::vector<FloorSample> samples;
  transfer_world(io, world, {}, samples);
  io.report_faults("its meaning", valid);
  return samples;
}

std::uint64_t hash_meaning(WorldState& world) {
  std::vector<std::uint8_t> bytes;
  base::ByteWriter out(bytes);
  Writer io(out, schema::Encoder::For::Hash);
  io.value("steps_per_second", world.store.crowd.steps_per_second);
  io.value("avoidance", world.store.crowd.avoidance);
  transfer_simulation(io, world);
  return base::checksum(out.written());
}

}  // namespace npc::snapshot
