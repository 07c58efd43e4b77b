// The sections of the meaning. docs/snapshot-format.md describes them, and how to add one.
#include "base/checksum.hpp"
#include "rules/sequence.hpp"
#include "snapshot/archive.hpp"
#include "snapshot/parts.hpp"

#include <fmt/format.h>

namespace npc::snapshot {
namespace {

using crowd::Slot;
using detail::WorldState;

template <class Io>
void transfer_heading(Io& io, Heading& h) {
  io.section("HEAD", [&] {
    io(all_of(h, h.map_hash, h.up, within<range::tag>(h.tag), within<range::step_rate>(h.steps_per_second),
              h.avoidance));
  });
}

template <class Io>
void transfer_roster(Io& io, objects::Roster& roster) {
  io(roster.stored());
  if constexpr (Io::reads) io.require(!io.failed() && roster.recount());
}

template <class Io, class Id, class T>
void transfer_pool(Io& io, objects::Pool<Id, T>& pool) {
  transfer_roster(io, pool.ids());
  pool.things().resize(pool.ids().slots());
  pool.for_each([&](std::uint32_t index) { io(pool[index]); });
}

/// Gives each array its length, and empties the slots that are free.
void lay_out_slots(rules::Cast& cast) {
  crowd::Crowd& crowd = cast.crowd;
  set_slot_count(crowd, cast.roster.slots());
  base::grow_to(cast.roster.slots(), cast.minds, cast.behaviours, cast.decide_at);
  for (base::Bits* bits : crowd.lasting_sets()) bits->clear();
  crowd.grid.note_change();
  for (Slot slot = 0, left = cast.roster.slots() - static_cast<Slot>(cast.roster.population()); left > 0; ++slot) {
    if (cast.roster[slot].alive) continue;
    --left;
    const auto empty = [slot](auto&... arrays) { ((arrays[slot] = {}), ...); };
    empty(crowd.spare_looks, crowd.bodies, crowd.traits, crowd.footings, crowd.trips, crowd.routes, crowd.manners,
          crowd.signals, cast.minds, cast.behaviours);
    cast.decide_at[slot] = rules::never;
  }
  cast.profiles.clear();
  cast.customised.clear();
}

template <class Io>
void transfer_agents(Io& io, rules::Cast& cast) {
  transfer_roster(io, cast.roster);
  if constexpr (Io::reads) {
    if (io.failed()) return;
    lay_out_slots(cast);
  }
  crowd::Crowd& crowd = cast.crowd;
  const Slot slots = cast.roster.slots();
  for (Slot slot = 0; slot < slots; ++slot) {
    if (!cast.roster[slot].alive) continue;
    rules::Mind& mind = cast.minds[slot];
    if constexpr (Io::reads) {
      crowd.traits[slot].present = true;
      crowd.bodies[slot].carried = crowd.bodies[slot].heeds_terrain = false;
    }
    io(crowd.bodies[slot], crowd.traits[slot], crowd.trips[slot], cast.decide_at[slot], mind.random, mind);
    if constexpr (Io::reads) {
      cast.behaviours[slot] = static_cast<Behaviour>(mind.task.index());
      if (mind.agenda.edited() != nullptr) rules::note_behaviour({cast, slot});
    }
  }
}

/// Only those that are not the default.
template <class Io>
void transfer_profiles(Io& io, rules::Cast& cast) {
  const auto has_own = [&](Slot slot) { return cast.roster[slot].alive && cast.profile(slot) != objects::Profile{}; };
  std::uint32_t count = 0;
  for (Slot slot = 0; slot < cast.profiles.size(); ++slot) count += has_own(slot) ? 1U : 0U;
  io(count);
  for (Slot slot = 0; count > 0; --count, ++slot) {
    if constexpr (Io::reads) {
      const Slot least = slot;
      objects::Profile profile;
      io(slot, profile);
      io.require(slot >= least && slot < cast.roster.slots() && cast.roster[slot].alive);
      if (io.failed()) return;
      cast.set_profile(slot, profile);
    } else {
      while (!has_own(slot)) ++slot;
      io(slot, cast.profiles[slot]);
    }
  }
}

template <class Io>
void transfer_doors(Io& io, rules::Cast& cast) {
  crowd::Barriers& barriers = cast.crowd.barriers;
  transfer_pool(io, cast.doors);
  if constexpr (Io::reads) {
    cast.doors_due.clear();
    for (std::uint32_t door = 0; door < barriers.all().size(); ++door) barriers.set(door, {});
  }
  cast.doors.for_each([&](std::uint32_t door) {
    bool shut = !Io::reads && barriers[door].shut;
    io(shut);
    if constexpr (Io::reads) {
      barriers.set(door, {.line = cast.doors[door].line, .present = true, .shut = shut});
      if (cast.doors[door].due != rules::never) cast.doors_due.emplace(cast.doors[door].due, door);
    }
  });
}

/// Tiles are counted row by row, and a level that has been patched may have rows of another length.
template <class Io>
void transfer_tiles(Io& io, rules::Cast& cast) {
  const detail::TileGrid grid = cast.map != nullptr ? cast.map->tiles : detail::TileGrid{};
  std::uint32_t width = grid.width;
  io(width, cast.tiles);
  if constexpr (Io::reads) {
    io.require(width > 0 || cast.tiles.empty());
    if (io.failed() || width == 0) return;
    for (const auto& [tile, kind] : std::exchange(cast.tiles, {})) {
      const std::uint32_t x = tile % width;
      const std::uint32_t y = tile / width;
      if (x < grid.width && y < grid.height) cast.tiles[y * grid.width + x] = kind;
    }
  }
}

template <class Io>
void transfer_simulation(Io& io, WorldState& world) {
  rules::Cast& cast = world.cast;
  io.section("TIME", [&] { io(world.seed, within<range::counter>(cast.crowd.now)); });
  io.section("NAME", [&] {
    io(cast.names.stored());
    if constexpr (Io::reads) io.require(cast.names.reindex());
  });
  io.section("AGNT", [&] { transfer_agents(io, cast); });
  io.section("PROF", [&] { transfer_profiles(io, cast); });
  io.section("HELD", [&] { io(cast.inventories); });
  io.section("SENS", [&] { io(cast.watchers); });
  io.section("REAC", [&] { io(cast.reactions); });
  io.section("DOOR", [&] { transfer_doors(io, cast); });
  io.section("ZONE", [&] {
    transfer_pool(io, cast.zones);
    io(cast.in_zones);
    if constexpr (Io::reads) cast.zone_index_is_stale = true;
  });
  io.section("ITEM", [&] { transfer_pool(io, cast.items); });
  io.section("OBST", [&] { transfer_pool(io, cast.obstacles); });
  io.section("TILE", [&] { transfer_tiles(io, cast); });
  io.section("TERR", [&] { io(cast.crowd.terrain_users); });
  io.section("LINK", [&] {
    transfer_pool(io, cast.links);
    io(cast.crowd.links.carriages);
  });
  io.section("EVNT",
             [&] { io(cast.raised, cast.unanswered, cast.noticed_while_busy, cast.let_through, cast.crowd.reports); });
}

/// What depends on how the game cuts time into frames, and on which callbacks and rules it has.
template <class Io>
void transfer_frame(Io& io, WorldState& world) {
  io.section("FRAM", [&] {
    io(within<range::seconds>(world.longest_frame), within<range::direction>(world.carried_steps),
       within<range::direction>(world.blend), within<range::seconds>(world.frame_seconds),
       within<range::amount>(world.seconds_unstepped));
    const std::span<const Event> due = world.dispatcher.undelivered();
    std::vector<Event> undelivered(due.begin(), due.end());
    io(undelivered, world.events_for_rules);
    if constexpr (Io::reads) {
      world.dispatcher.start_over(undelivered);
      // `update` leaves it a hair below zero at most.
      io.require(world.carried_steps > -1e-6);
    }
  });
}

void complain_of_section(const Reader& in, base::Validator& valid) {
  valid.fail(ErrorCode::BadFile,
             fmt::format("the snapshot is corrupt: its section {} holds what no world can", in.latest_section()));
}

}  // namespace

void write_meaning(WorldState& world, base::ByteWriter& out) {
  Writer io(out);
  Heading heading = heading_of(world);
  transfer_heading(io, heading);
  transfer_simulation(io, world);
  transfer_frame(io, world);
}

Heading read_heading(base::Bytes meaning, base::Validator& valid) {
  Reader io(meaning);
  Heading heading;
  transfer_heading(io, heading);
  if (io.failed()) complain_of_section(io, valid);
  return heading;
}

void read_meaning(WorldState& world, base::Bytes meaning, base::Validator& valid) {
  Reader io(meaning);
  Heading heading;
  transfer_heading(io, heading);
  transfer_simulation(io, world);
  transfer_frame(io, world);
  if (io.failed()) complain_of_section(io, valid);
  if (io.remaining() > 0)
    valid.fail(ErrorCode::BadFile, "the snapshot is corrupt: it has a section that its format lacks");
}

std::uint64_t hash_meaning(WorldState& world) {
  world.unpark_all();
  std::vector<std::uint8_t> bytes;
  base::ByteWriter out(bytes);
  Writer io(out, objects::Roster::without_tag({UINT64_MAX}));
  io(std::int32_t{world.cast.crowd.steps_per_second}, world.cast.crowd.avoidance);
  transfer_simulation(io, world);
  return base::checksum(out.written());
}

}  // namespace npc::snapshot
