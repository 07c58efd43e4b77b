// The monkey test. `npc-tests "[long-monkey]"` runs many more seeds, from NPC_FIRST_SEED on.
#include "base/axes.hpp"
#include "support/catch.hpp"
#include "support/innards.hpp"
#include "support/monkey.hpp"
#include "support/seeds.hpp"
#include "support/spot_ledger.hpp"

#include <glm/geometric.hpp>

#include <set>
#include <span>

using namespace npc;
using test::Monkey;

namespace {

using Counts = std::map<std::string, std::int64_t>;

base::Vec ground_of(const World& world, Vec3 vector) { return base::location_of(vector, world.map().up()).ground; }

bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// Whether a body is rightly off the floor: it is on a link, is being eased out of an obstacle, or has room nowhere.
bool may_be_off_the_floor(const World& world, AgentId id) {
  const auto state = test::innards_of(world);
  crowd::Crowd& crowd = state->store.crowd;
  const crowd::Body& body = crowd.bodies[state->store.agent_ids.slot_of(id).value()];
  // Bodies start to leave a new obstacle in the next step.
  if (!detail::WorldAccess::state(world).store.built.is_current()) return true;
  return body.in_traversal ||
         !crowd.mesh_query.nearest(*crowd.mesh, location_of(body), size_of(crowd, body), base::infinity);
}

/// Public queries know only the floors for the usual height.
bool fits_other_floors(const World& world, AgentId id) {
  const auto state = test::innards_of(world);
  crowd::Crowd& crowd = state->store.crowd;
  const crowd::Body& body = crowd.bodies[state->store.agent_ids.slot_of(id).value()];
  const nav::BodySize size{std::max(0.0, wall_radius(crowd, body) - 0.008), height_class_of(crowd, body)};
  const std::optional<nav::Place> room = crowd.mesh_query.nearest(*crowd.mesh, location_of(body), size, 0.004);
  return size.height_class != 0 && room && std::abs(height_at(*crowd.mesh, *room) - body.height) < 0.02F;
}

bool walks_back_to_post(const World& world, AgentId id) {
  const behaviour::AgentStore& store = detail::WorldAccess::state(world).store;
  const crowd::Slot slot = store.agent_ids.slot_of(id).value();
  const std::optional<behaviour::WayBack>& back = store.minds[slot].agenda->way_back;
  return store.crowd.trips[slot].options.to_post && back && back->owes_walk;
}

/// What is wrong with an agent, if anything.
std::string_view fault_of(const World& world, const Agent& agent) {
  for (const Vec3 vector : {agent.position, agent.draw_position, agent.velocity, agent.desired_velocity}) {
    if (!is_finite(vector)) return "a vector is not finite";
  }
  if (std::abs(glm::length(agent.facing) - 1) > 1e-4) return "the facing is not a unit vector";
  if (!(std::abs(glm::length(agent.draw_facing) - 1) <= 1e-4)) return "the drawn facing is not a unit vector";
  if (!std::isfinite(world.remaining_distance(agent.id).value())) return "the route has no end";
  if (world.current_order(agent.id)->index() != static_cast<std::size_t>(agent.behaviour))
    return "the order is another";
  if (agent.behaviour == Behaviour::Idle && agent.walk_state == WalkState::OnWay &&
      !walks_back_to_post(world, agent.id))
    return "it is idle and on its way";
  if (world.definition(agent.id)->moved_by_host) return {};
  // A path starts at the nearest place that has room.
  const Result<Path> path = world.find_path(agent.position, agent.position, std::max(0.0F, agent.radius - 0.008F));
  const Vec3 offset = path ? path->points.front() - agent.position : Vec3{1, 1, 1};
  const bool fits = length(ground_of(world, offset)) < 0.004 && glm::length(offset) < 0.02F;
  const bool is_sound = fits || may_be_off_the_floor(world, agent.id) || fits_other_floors(world, agent.id);
  return is_sound ? "" : "the body is off the map or in a wall";
}

/// Follows what the worlds do, and requires what must always hold.
class Keeper {
 public:
  explicit Keeper(Monkey& monkey) : monkey_(monkey) {}

  std::set<std::size_t> kinds_of_event;
  std::set<Behaviour> behaviours;

  void pass_time(std::size_t index) {
    const World& world = monkey_.worlds[index];
    std::vector<Agent> before(world.agents().begin(), world.agents().end());
    // One that is being carried may be set down in this step.
    const behaviour::AgentStore& store = detail::WorldAccess::state(world).store;
    std::erase_if(before, [&](const Agent& agent) {
      return store.crowd.bodies[store.agent_ids.slot_of(agent.id).value()].in_traversal;
    });
    const std::vector<Door> doors = world.doors();
    const int calls_before = monkey_.calls_from_callbacks;
    const std::uint64_t step_before = world.step_count();
    monkey_.pass_time(index);
    bool jumped = monkey_.calls_from_callbacks != calls_before || world.step_count() != step_before + 1;
    for (const Event& event : world.events()) {
      kinds_of_event.insert(event.index());
      jumped = jumped || std::holds_alternative<ZoneEntered>(event) || std::holds_alternative<DoorOpened>(event) ||
               std::holds_alternative<LinkEnded>(event) || std::holds_alternative<CaughtUp>(event);
      follow_zones(index, event);
    }
    if (const std::string_view fault = test::fault_in_claims(world); !fault.empty()) FAIL(fault);
    if (!jumped) require_doors_held(world, before, doors);
    for (const Agent& agent : world.agents()) {
      behaviours.insert(agent.behaviour);
      if (const std::string_view fault = fault_of(world, agent); !fault.empty())
        FAIL(fault << ", at " << agent.position.x << ", " << agent.position.y << ", " << agent.position.z
                   << " with radius " << agent.radius);
    }
  }

  void require_items_conserved() {
    Counts missing = monkey_.memory.items_made;
    for (const World& world : monkey_.worlds) {
      for (const Item& item : world.items()) missing[item.kind] -= item.count;
      for (const Agent& agent : world.agents()) {
        for (const Stack& stack : world.inventory(agent.id).value()) missing[stack.kind] -= stack.count;
      }
    }
    std::erase_if(missing, [](const auto& entry) { return entry.second == 0; });
    if (!missing.empty()) FAIL(missing.begin()->second << " of " << missing.begin()->first << " are missing");
  }

 private:
  void follow_zones(std::size_t index, const Event& event) {
    if (const auto* entered = std::get_if<ZoneEntered>(&event)) {
      if (!inside_[index].emplace(entered->agent, entered->zone).second) FAIL("an agent entered a zone twice");
    } else if (const auto* left = std::get_if<ZoneLeft>(&event)) {
      if (inside_[index].erase({left->agent, left->zone}) == 0) FAIL("an agent left a zone that it was not in");
    }
  }

  /// Links pass doors by, and so may a body that an obstacle has left no other way out.
  static void require_doors_held(const World& world, std::span<const Agent> before, std::span<const Door> doors) {
    for (const Door& door : doors) {
      if (door.openness > 0 || world.door(door.id)->openness > 0) continue;
      const base::Segment line{ground_of(world, door.from), ground_of(world, door.to)};
      for (const Agent& was : before) {
        const base::Segment way{ground_of(world, was.position), ground_of(world, world.agent(was.id)->position)};
        const bool was_clear = distance_squared(line, way.from) > 1e-5;
        const float above = base::location_of(was.position - door.from, world.map().up()).height.value_or(0);
        if (was_clear && crosses(line, way) && std::abs(above) < 0.5F && !world.definition(was.id)->moved_by_host &&
            !may_be_off_the_floor(world, was.id))
          FAIL("a body went through a door");
      }
    }
  }

  Monkey& monkey_;
  std::array<std::set<std::pair<AgentId, ZoneId>>, 2> inside_;
};

void restore_or_fail(World& world, std::span<const std::uint8_t> bytes, const RestoreOptions& options = {}) {
  if (const Result<void> restored = world.restore(bytes, options); !restored) FAIL(restored.error().message);
}

/// Loads a world onto another map as if its level had been patched, unless that has no room or no tiles for somebody.
void move_house(const World& world, std::uint64_t seed) {
  Monkey host(seed);
  World& moved = host.worlds[host.worlds[0].map().up() == world.map().up() ? 0 : 1];
  const Result<void> restored = moved.restore(world.save(), {.allow_changed_map = true});
  const bool lacks_tiles = !restored && restored.error().code == ErrorCode::WrongMap && moved.map().tile_size() == 0;
  if (!restored && restored.error().code != ErrorCode::OffMap && !lacks_tiles) FAIL(restored.error().message);
  for (int step = 0; step < 20; ++step) {
    moved.step();
    for (const Agent& agent : moved.agents()) {
      if (const std::string_view fault = fault_of(moved, agent); !fault.empty()) FAIL("on another map, " << fault);
    }
  }
  restore_or_fail(moved, moved.save());
}

/// In each round a twin is restored from the monkey's worlds, by a snapshot or a checkpoint, and must then do just as
/// they do.
void play(Monkey& monkey, Keeper& keeper, std::uint64_t seed, int rounds) {
  auto twin = std::make_unique<Monkey>(seed);
  Checkpoint checkpoint;
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(seed, round);
    if (round % 50 == 0) twin = std::make_unique<Monkey>(seed);
    monkey.make_calls();
    twin->memory = monkey.memory;
    for (std::size_t i = 0; i < 2; ++i) {
      World& world = monkey.worlds[i];
      if (seed % 4 == 0 && round % 97 == 0) restore_or_fail(world, world.save(), {.drop_working_state = true});
      if (round % 3 == 0) {
        restore_or_fail(twin->worlds[i], world.save());
      } else if (!world.save(checkpoint) || !twin->worlds[i].restore(checkpoint)) {
        FAIL("a checkpoint was refused");
      }
      if (twin->worlds[i].state_hash() != world.state_hash()) FAIL("the twin has another hash");
    }
    for (std::size_t i = 0; i < 2; ++i) {
      keeper.pass_time(i);
      twin->pass_time(i);
      if (!std::ranges::equal(twin->worlds[i].events(), monkey.worlds[i].events())) FAIL("the twin had other events");
      if (twin->worlds[i].save() != monkey.worlds[i].save()) FAIL("the twin came to another state");
    }
    keeper.require_items_conserved();
    if (round % 200 == 199) move_house(monkey.worlds[0], seed + static_cast<std::uint64_t>(round));
    if (!monkey.fault.empty()) FAIL(monkey.fault);
  }
}

void play_seeds(std::span<const std::uint64_t> seeds) {
  std::set<std::size_t> kinds_of_event;
  std::set<Behaviour> behaviours;
  std::vector<int> successes;
  for (const std::uint64_t seed : seeds) {
    Monkey monkey(seed);
    Keeper keeper(monkey);
    play(monkey, keeper, seed, 1'000);
    kinds_of_event.merge(keeper.kinds_of_event);
    behaviours.merge(keeper.behaviours);
    successes.resize(monkey.successes.size());
    for (std::size_t i = 0; i < successes.size(); ++i) successes[i] += monkey.successes[i];
  }
  // It would prove little if the calls were all refused. `Emit` and `Set` are over before they can be seen.
  // `ChangedMap` needs a realm, which has random calls of its own.
  CHECK(kinds_of_event.size() == std::variant_size_v<Event> - 1);
  CHECK(behaviours.size() == std::variant_size_v<Order> - 3);
  CAPTURE(successes);
  CHECK(std::count(successes.begin(), successes.end(), 0) == 0);
}

}  // namespace

TEST_CASE("Random calls keep bodies sound and items whole, and a restored twin does just the same") {
  play_seeds(test::seeds_to_try(12, 1));
}

TEST_CASE("So do many more random calls", "[.long-monkey]") {
  play_seeds(GENERATE(chunk(20, from_range(test::seeds_to_try(500, 100)))));
}
