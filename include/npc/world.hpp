// The World: give its agents orders, call `update` each frame, and hear what happened.
#pragma once

#include <npc/agent.hpp>
#include <npc/agent_range.hpp>
#include <npc/custom_rule.hpp>
#include <npc/events.hpp>
#include <npc/export.hpp>
#include <npc/factions.hpp>
#include <npc/jobs.hpp>
#include <npc/links.hpp>
#include <npc/map.hpp>
#include <npc/obstacles.hpp>
#include <npc/orders.hpp>
#include <npc/pathfinder.hpp>
#include <npc/places.hpp>
#include <npc/portals.hpp>
#include <npc/result.hpp>
#include <npc/spots.hpp>
#include <npc/text.hpp>
#include <npc/viewers.hpp>
#include <npc/waiting.hpp>
#include <npc/why.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace npc {

namespace detail {
struct WorldAccess;
struct CheckpointAccess;
struct CheckpointData;
}  // namespace detail

struct WorldDef {
  Map map{};  ///< By default an open plane with z up. `Map::open_plane` makes one with y up.
  std::uint64_t seed = 0;
  int steps_per_second = 60;
  /// Hears of every failed command. By default it prints one line on stderr.
  std::function<void(const Error&)> on_error{};
  float longest_frame = 1;  ///< Seconds: `update` drops the rest of a longer frame.
  bool avoidance = true;    ///< If false, bodies pass through each other and the crowd costs nothing.
  std::uint16_t tag = 0;    ///< Tells this world's ids from another's. 0 draws a new one.
  Jobs jobs{};              ///< By default the world uses only the thread that calls it.
  /// Where the world's agents, objects and working memory come from; null is `new`. It has to outlive the world, which
  /// calls it from one thread at a time.
  std::pmr::memory_resource* memory = nullptr;
};

/// What one call to `World::update` did.
struct Frame {
  int steps = 0;
  double dropped_seconds = 0;  ///< The part of the frame beyond `WorldDef::longest_frame`.
};

/// Counts since the agent was spawned.
struct AgentStats {
  std::uint64_t plans = 0;  ///< Routes planned for it.
};

/// What one step did, for a profiler. They count work, not time, and the next release may count it otherwise.
struct StepCounters {
  std::uint32_t agents = 0;
  std::uint32_t awake = 0;      ///< Those that moved or might have. The others cost next to nothing.
  std::uint32_t decisions = 0;  ///< Agents whose built-in behaviour had something to decide.
  std::uint32_t looks = 0;      ///< Agents that looked round for others to avoid.
  std::uint32_t plans = 0;      ///< Searches for a route that ended, in the step or in commands since the one before.
  std::uint32_t plans_waiting = 0;  ///< Requests that the step's budget left for later.
  std::uint64_t search_work = 0;    ///< Of that budget: roughly, triangles of the map that were crossed.
};

struct RestoreOptions {
  /// Loads a snapshot of a level that has been patched since. Agents and items move out of new walls, and all plan
  /// again.
  bool allow_changed_map = false;
  /// Loads it as a release with another simulation would: orders go on, but routes are planned again.
  bool drop_working_state = false;
  /// Asked for the rule of each custom behaviour that the snapshot uses and the world lacks. With none, that is an
  /// error.
  std::function<CustomRule(const std::string& name)> missing_behaviour{};
};

/// A copy of a world's state in memory, for rollback: many times as quick as a snapshot, but it cannot be stored.
/// Saving into one again reuses its memory.
class NPC_API Checkpoint {
 public:
  Checkpoint();
  ~Checkpoint();
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

 private:
  friend class World;
  friend struct detail::CheckpointAccess;
  std::unique_ptr<detail::CheckpointData> data_;
};

/// Use a world from one thread at a time. One that was moved from may only be assigned to or destroyed.
///
/// A command takes effect at once, so the next query reflects it. A failed command changes nothing, and its error
/// also goes to `WorldDef::on_error`.
class NPC_API World {
 public:
  /// An open plane.
  World();
  [[nodiscard]] static Result<World> create(const WorldDef& def);
  ~World();
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // Time. None of these four may be called from a callback.

  /// Runs the whole fixed steps that fit in `seconds`, and carries the remainder to the next call.
  Result<Frame> update(double seconds);
  Result<void> step();
  /// Runs the nearest whole number of steps, however many.
  Result<void> run_for(double seconds);
  /// Steps until `done` says so, asking before each step. The value is false if the time ran out first.
  Result<bool> run_until(const std::function<bool()>& done, double most_seconds = 60);

  [[nodiscard]] std::uint64_t step_count() const;
  [[nodiscard]] int steps_per_second() const;
  /// Simulated seconds so far.
  [[nodiscard]] double time() const;
  /// Of the latest step; zeros before the first, and after a `restore`. `on_step` can read those of every step.
  [[nodiscard]] StepCounters counters() const;
  /// Replaces `WorldDef::jobs`. Not from a callback.
  Result<void> set_jobs(Jobs jobs);

  // Names. Agents, doors, zones, items, spots, links and obstacles may have one, and several may share it.

  /// The one thing of that kind with that name: `find<AgentId>("Ann")`. It is an error if there are none, or several.
  template <class ThingId>
  [[nodiscard]] Result<ThingId> find(std::string_view name) const {
    const Result<Target> found = find_one(name, ThingId{}, ThingId::type_name);
    if (!found) return found.error();
    return *found->get_if<ThingId>();
  }
  /// Everything with that name, kind by kind, and oldest first.
  [[nodiscard]] std::vector<Target> find_all(std::string_view name) const;
  /// Of the thing with that id. It is empty if the thing has no name, or is not in this world.
  [[nodiscard]] std::string name_of(const Target& thing) const;
  /// Orders that have already looked the old name up keep their target.
  Result<void> set_name(const Target& thing, std::string_view name);
  /// Makes or replaces the place of that name. A thing of the same name comes before it.
  Result<void> set_place(const Place& place);
  Result<void> remove_place(std::string_view name);
  /// By name, in alphabetical order.
  [[nodiscard]] std::vector<Place> places() const;
  /// In a realm: the portals that lead from this map.
  [[nodiscard]] std::vector<Exit> exits() const;

  // Agents.

  Result<AgentId> spawn(const AgentDef& def);
  /// It drops what it holds.
  Result<void> remove(AgentId id);
  /// Moves a group to another world, wholly or not at all, and returns their new ids in the same order. They keep their
  /// settings, inventories and reactions, and those orders that name no place and nothing left behind.
  Result<std::vector<AgentId>> move_to_world(const std::vector<AgentId>& group, World& destination, Point position);

  [[nodiscard]] bool contains(AgentId id) const;
  [[nodiscard]] Result<Agent> agent(AgentId id) const;
  [[nodiscard]] AgentRange agents() const;
  /// Those whose centres are within `distance` across the ground, nearest first. Walls do not count. On a
  /// map from a surface, heights count too if the point has one.
  [[nodiscard]] Result<std::vector<AgentId>> agents_near(Point point, float distance) const;
  // A call that takes a vector replaces what that holds, and reuses its memory. If it fails, the vector is as it was.
  Result<void> agents_near(Point point, float distance, std::vector<AgentId>& found) const;
  /// One agent for each id, in the same order.
  Result<void> read_agents(std::span<const AgentId> ids, std::vector<Agent>& agents) const;
  /// Every agent that may stand, face or move otherwise than before the latest frame that ran a step.
  void read_moved_agents(std::vector<Agent>& agents) const;
  /// The tile that the agent's centre is on. A grid agent's is the one that it stands on or steps to, and of several,
  /// that with the lowest x and y.
  [[nodiscard]] Result<TileIndex> tile_of(AgentId id) const;
  /// Those whose tile this is, or who cover it, oldest first.
  [[nodiscard]] Result<std::vector<AgentId>> agents_on_tile(int x, int y) const;
  [[nodiscard]] WalkState walk_state(AgentId id) const;
  /// Why it is not getting anywhere at this moment, if it is not.
  [[nodiscard]] Result<Waiting> waiting(AgentId id) const;
  /// An order that has ended reads as `Idle`.
  [[nodiscard]] Result<Order> current_order(AgentId id) const;
  /// The innermost step of a routine, a choice or the like. For an order that holds no others, that order.
  [[nodiscard]] Result<Order> current_step(AgentId id) const;
  /// From its outermost order to that step, with the present value of each condition on the way.
  [[nodiscard]] Result<std::vector<Reason>> why(AgentId id) const;
  /// From the agent to the end of its trip: a straight line until it is planned, and empty with no trip.
  [[nodiscard]] Result<std::vector<Vec3>> route(AgentId id) const;
  Result<void> route(AgentId id, std::vector<Vec3>& points) const {
    const Result<std::span<const Point>> found = route_points(id);
    if (!found) return found.error();
    points.clear();
    for (const Point& point : *found) points.emplace_back(point.x, point.y, point.z);
    return {};
  }
  /// Metres along `route`.
  [[nodiscard]] Result<float> remaining_distance(AgentId id) const;
  /// The agent as it is now, in the form that `spawn` takes.
  [[nodiscard]] Result<AgentDef> definition(AgentId id) const;
  /// The same for a door, a zone, an item, a spot, a link or an obstacle: a `DoorDef`, and so on.
  template <class Kind>
  [[nodiscard]] auto definition(Id<Kind> id) const {
    return definition_of(id);
  }
  [[nodiscard]] Result<AgentStats> stats(AgentId id) const;

  // Orders. Repeating a live order, even every frame, changes nothing.

  /// Replaces everything the agent was doing, orders set aside included.
  Result<void> order(AgentId id, const Order& order);
  /// Sets the current order aside. It goes on where it left off when the new one ends, or at `resume`.
  Result<void> interrupt(AgentId id, const Order& order);
  /// Ends the interruption. With nothing set aside it does nothing.
  Result<void> resume(AgentId id);
  /// The same as `interrupt`, under a name that the actors of one cut-scene share.
  Result<void> interrupt(AgentId id, const Order& order, std::string_view name);
  /// Ends every agent's interruption of that name, however much has interrupted it in turn.
  Result<void> end_interruption(std::string_view name);
  /// Carries out the rest of each at once: the actors are put where their trips would end, and their acts are done.
  Result<void> finish_interruption(std::string_view name);
  /// Ends the agent's innermost order of that kind, even one that is set aside, and with no event but `OrderFailed`. A
  /// routine or a rule that it is part of goes on. If the agent has no such order, it does nothing.
  Result<void> finish(AgentId id, Behaviour behaviour, Outcome outcome = Outcome::Succeeded);
  /// Stops dead, at any speed, and drops every order. The player's agent stays the player's, unsteered. A grid agent
  /// finishes its step.
  Result<void> halt(AgentId id);
  /// Edits the agent's patrol, even one set aside. It keeps heading for the same point if that is still listed.
  Result<void> set_waypoints(AgentId id, const std::vector<Waypoint>& waypoints);

  /// For a `PlayerControlled` agent. Holds until the next call. A length under 1 scales the pace, and 0 stops.
  Result<void> steer(AgentId id, Point direction, bool run = false);
  /// Interrupts `to` with `PlayerControlled`, unsteered. `from` takes up what it did before, or stands.
  Result<void> transfer_control(AgentId from, AgentId to);

  /// Ends the agent's talk, for both parties. With no talk it does nothing.
  Result<void> end_talk(AgentId id);
  /// Replaces the list. One that is being carried out runs its course.
  Result<void> set_reactions(AgentId id, const std::vector<Reaction>& reactions);
  /// While it is muted, no reaction fires.
  Result<void> set_muted(AgentId id, bool muted);
  /// Gives a meaning to `Custom{name}`, or a new one.
  Result<void> define_behaviour(std::string_view name, CustomRule rule);
  [[nodiscard]] bool has_behaviour(std::string_view name) const;

  // Facts. The calls that take an agent are about its own, and the others about the world's.

  /// Makes the fact if it is new. One that drifts goes on drifting from this value.
  Result<void> set_fact(std::string_view name, const Value& value);
  Result<void> set_fact(AgentId id, std::string_view name, const Value& value);
  /// Makes or replaces it, drift and bounds included.
  Result<void> define_fact(const Fact& fact);
  Result<void> define_fact(AgentId id, const Fact& fact);
  /// Conditions that still name it read nothing.
  Result<void> remove_fact(std::string_view name);
  Result<void> remove_fact(AgentId id, std::string_view name);
  /// It is an error if there is none of that name.
  [[nodiscard]] Result<Value> fact(std::string_view name) const;
  /// Its own, or else the world's.
  [[nodiscard]] Result<Value> fact(AgentId id, std::string_view name) const;
  /// By name, in alphabetical order.
  [[nodiscard]] std::vector<Fact> facts() const;
  [[nodiscard]] Result<std::vector<Fact>> facts(AgentId id) const;
  /// What a condition or a formula comes to for this agent now.
  [[nodiscard]] Result<Value> evaluate(AgentId id, std::string_view text) const;

  // The clock and factions.

  [[nodiscard]] Clock clock() const;
  /// Schedules and conditions follow it in the next step. Nothing else jumps.
  Result<void> set_clock(const Clock& clock);

  /// An empty name is no faction.
  Result<void> set_faction(AgentId id, std::string_view faction);
  /// Both ways round.
  Result<void> set_relation(std::string_view faction, std::string_view other, Relation relation);
  [[nodiscard]] Relation relation(std::string_view faction, std::string_view other) const;
  /// That of their factions.
  [[nodiscard]] Result<Relation> relation(AgentId id, AgentId other) const;
  /// Those that have been set, each pair once.
  [[nodiscard]] std::vector<Standing> relations() const;

  // Spots.

  Result<SpotId> add_spot(const SpotDef& def);
  /// Its holder and its queue look for another.
  Result<void> remove(SpotId id);
  [[nodiscard]] Result<Spot> spot(SpotId id) const;
  [[nodiscard]] std::vector<Spot> spots() const;
  /// The spot that the agent has got to and occupies, or a null id.
  [[nodiscard]] Result<SpotId> occupied_spot(AgentId id) const;

  // Bodies.

  /// Continuous movement by the game: the route is kept, and a velocity is seen over the next frame's steps.
  /// A body that is `moved_by_host` goes exactly there, at that height; any other, to the nearest place that fits.
  Result<void> set_position(AgentId id, Point position);
  /// `set_position` for each pair in turn. If any would fail, none is moved.
  Result<void> set_positions(std::span<const AgentId> ids, std::span<const Point> positions);
  /// A jump, to the nearest place that fits and is clear of the others. The order is kept and planned afresh.
  Result<void> teleport(AgentId id, Point position);
  /// At once. A walker keeps its pace, and faces that way for a quarter of a second.
  Result<void> set_facing(AgentId id, Point direction);
  /// What the order `LookAt` does, with the agent's own orders left as they are.
  Result<void> look_at(AgentId id, const Target& target, float seconds = -1);
  Result<void> set_speeds(AgentId id, float walk_speed, float run_speed);
  Result<void> set_agility(AgentId id, float acceleration, float turn_rate);
  /// A body that no longer fits moves to the nearest place that does.
  Result<void> set_radius(AgentId id, float radius);
  /// For crouching, which hides and gets under things. It is an error if there is no room to stand up.
  Result<void> set_height(AgentId id, float height);
  Result<void> set_turning_radius(AgentId id, float turning_radius);
  /// One that takes to the grid jumps to the middle of the nearest free tile. Its order goes on.
  Result<void> set_movement(AgentId id, Movement movement, int footprint = 1);
  Result<void> set_moved_by_host(AgentId id, bool moved_by_host);
  Result<void> set_user_data(AgentId id, std::uint64_t user_data);
  Result<void> set_priority(AgentId id, int priority);
  Result<void> set_immovable(AgentId id, bool immovable);
  Result<void> set_avoided(AgentId id, bool avoided);
  Result<void> set_layers(AgentId id, std::uint32_t layers);

  Result<void> set_tags(AgentId id, const std::vector<std::string>& tags);
  Result<void> set_opens_doors(AgentId id, bool opens_doors);

  // Level of detail.

  /// Agents that are far from all of these become coarse. With an empty list, all do. Call it as the viewers move.
  Result<void> set_viewers(const std::vector<Viewer>& viewers);
  /// Puts every agent in full detail again, as in a new world.
  Result<void> remove_viewers();
  Result<void> set_suspended(AgentId id, bool suspended);
  [[nodiscard]] Result<Detail> detail_of(AgentId id) const;

  // Doors and zones. The calls that take an agent act at once, from any distance; the orders walk there first.

  Result<DoorId> add_door(const DoorDef& def);
  Result<void> remove(DoorId id);
  /// The game's own hand, which needs no key and no time. Even so, a door waits for a body in its frame.
  Result<void> set_door_state(DoorId id, DoorState state);
  Result<void> operate_door(AgentId agent, DoorId id, DoorState state = DoorState::Open);
  [[nodiscard]] Result<Door> door(DoorId id) const;
  [[nodiscard]] std::vector<Door> doors() const;

  Result<ZoneId> add_zone(const ZoneDef& def);
  Result<void> remove(ZoneId id);
  [[nodiscard]] Result<Zone> zone(ZoneId id) const;
  [[nodiscard]] std::vector<Zone> zones() const;

  // Obstacles, terrain and links. They are this world's alone, whatever others share its map.

  /// Those whose routes it is on plan again, and a body that is caught under it is eased out.
  Result<ObstacleId> add_obstacle(const ObstacleDef& def);
  /// With no angle, it keeps the one that it has.
  Result<void> move_obstacle(ObstacleId id, Point position, std::optional<float> angle = std::nullopt);
  Result<void> remove(ObstacleId id);
  [[nodiscard]] Result<Obstacle> obstacle(ObstacleId id) const;
  [[nodiscard]] std::vector<Obstacle> obstacles() const;
  /// Blocks or frees a tile of a map that was made from tiles.
  Result<void> set_tile(int x, int y, TileKind kind);
  /// Obstacles do not count.
  [[nodiscard]] Result<TileKind> tile_kind(int x, int y) const;
  /// Row by row.
  [[nodiscard]] std::vector<ChangedTile> changed_tiles() const;
  /// As `Pathfinder::find`, round this world's obstacles and tiles. It knows no doors or links.
  [[nodiscard]] Result<Path> find_path(Point from, Point to, float radius = 0.35F,
                                       const std::vector<TerrainRule>& terrain = {}) const;

  /// Replaces the list.
  Result<void> set_terrain_rules(AgentId id, const std::vector<TerrainRule>& rules);

  Result<LinkId> add_link(const LinkDef& def);
  Result<void> remove(LinkId id);
  [[nodiscard]] Result<Link> link(LinkId id) const;
  [[nodiscard]] std::vector<Link> links() const;
  /// The link that the agent is on its way across, or a null id.
  [[nodiscard]] Result<LinkId> crossing(AgentId id) const;
  /// Sets an agent that stands at a link off across it, whatever its order: for the player's jump button.
  Result<void> cross_link(AgentId agent, LinkId id);
  /// After `LinkStarted`: npc leaves the body alone, and `set_position` puts it anywhere, until `finish_crossing`.
  Result<void> take_over_crossing(AgentId id);
  /// Sets the body down at the far end, from where its order goes on.
  Result<void> finish_crossing(AgentId id);

  // Items. Only these first four, and a `use` that consumes, make or destroy any.

  Result<ItemId> add_item(const ItemDef& def);
  Result<void> remove(ItemId id);
  Result<void> add_to_inventory(AgentId id, const Stack& stack);
  Result<void> remove_from_inventory(AgentId id, const Stack& stack);
  Result<void> set_capacity(AgentId id, int capacity);

  Result<void> take(AgentId agent, ItemId id);
  Result<ItemId> drop(AgentId id, const Stack& stack);
  Result<void> give(AgentId id, AgentId receiver, const Stack& stack);
  Result<void> use(AgentId id, const Use& how);
  Result<void> trade(AgentId id, AgentId partner, const std::vector<Stack>& gives, const std::vector<Stack>& gets);

  [[nodiscard]] Result<Item> item(ItemId id) const;
  /// Those on the ground.
  [[nodiscard]] std::vector<Item> items() const;
  /// By kind, in alphabetical order.
  [[nodiscard]] Result<std::vector<Stack>> inventory(AgentId id) const;
  [[nodiscard]] Result<int> count_held(AgentId id, std::string_view kind) const;

  // Senses.

  Result<void> set_senses(AgentId id, const Senses& senses);
  /// Has the last word on whether a watcher sees an agent that is in its view: cover, crouching, light. It is called
  /// within a step, so it may query the world but not command it. An empty function removes it.
  Result<void> set_sight_test(std::function<bool(const Agent& watcher, const Agent& target)> test);
  /// Takes the place of npc's own rays from eyes to heads and chests, on any map: say whether one is clear. It is
  /// called as a sight test is. An empty function removes it.
  Result<void> set_sight_ray(std::function<bool(Point from, Point to)> is_clear);
  /// Against what stops sight: the map, obstacles and shut doors, but no bodies. A point with no height is at eye
  /// level.
  [[nodiscard]] Result<RayHit> cast_ray(Point from, Point to) const;
  /// Whether nothing stops such a ray.
  [[nodiscard]] Result<bool> is_ray_clear(Point from, Point to) const;
  Result<void> make_noise(const Noise& noise);
  /// Whether the other is in view at this moment, whatever its tags and the time to notice.
  [[nodiscard]] Result<bool> can_see(AgentId id, AgentId other) const;
  /// From 0 to 1: how near the agent is to noticing another that it watches for. It is 1 between `Seen` and `Lost`.
  [[nodiscard]] Result<float> awareness(AgentId id, AgentId other) const;
  /// Where that order would take the agent now: a `Point`, or nothing if no place will do.
  [[nodiscard]] Result<Target> best_place(AgentId id, const Reposition& criteria) const;
  /// For drawing: the outline of its view at the level of its eyes, laid on the floor. A fan from the agent fills it.
  [[nodiscard]] Result<std::vector<Vec3>> sight_cone(AgentId id) const;
  /// Those that it sees or remembers.
  [[nodiscard]] Result<std::vector<Sighting>> sightings(AgentId id) const;
  Result<void> sightings(AgentId id, std::vector<Sighting>& known) const;
  /// For an action button: the nearest agent, item or door in front, or nothing. It has to be within 1 m of the agent's
  /// edge, or over a low wall within `AgentDef::reach`.
  [[nodiscard]] Result<Target> thing_in_front(AgentId id) const;
  /// The same within `reach` metres, whether or not a low wall is between.
  [[nodiscard]] Result<Target> thing_in_front(AgentId id, float reach) const;

  // Events.

  /// Callbacks run on the caller's thread after each step, event by event, in the order they were subscribed.
  /// They may order, spawn, remove and subscribe. If one throws, the rest are called after the next step.
  template <class E>
  SubscriptionId on(std::function<void(const E&)> callback) {
    if (!callback) return on_any({});
    return on_any([callback = std::move(callback)](const Event& event) {
      if (const E* wanted = std::get_if<E>(&event)) callback(*wanted);
    });
  }
  SubscriptionId on_any(std::function<void(const Event&)> callback);
  /// Called after each fixed step, once its events have been delivered. It may do all that other callbacks may.
  SubscriptionId on_step(std::function<void(const World&)> callback);
  Result<void> off(SubscriptionId subscription);
  /// All that the latest `update`, `step`, `run_for` or `run_until` delivered. Valid until the next of those.
  [[nodiscard]] std::span<const Event> events() const;

  // State.

  [[nodiscard]] const Map& map() const;
  /// Everything but the map and the game's own functions. Every later release can restore it.
  /// It may be called from an event callback. From a custom rule or a sight test it is an error, and empty.
  [[nodiscard]] std::vector<std::uint8_t> save() const;
  /// The same in place of what `bytes` holds, whose memory is reused.
  Result<void> save(std::vector<std::uint8_t>& bytes) const;
  /// Becomes the saved world, settings and ids included, and goes on bit for bit as that did. It keeps its
  /// subscriptions, behaviours, sight test, jobs, memory and `on_error`. Other ids are void. Not from a callback.
  Result<void> restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options = {});
  /// For rollback. A checkpoint can be restored any number of times, into any world on the same map.
  Result<void> save(Checkpoint& checkpoint) const;
  Result<void> restore(const Checkpoint& checkpoint);
  /// Bytes of the game's own, which are saved and restored with the world and are no part of `state_hash`. Empty ones
  /// remove the key. Keys that begin with "npc/" are the library's.
  Result<void> attach(std::string_view key, std::string bytes);
  /// Valid until the next `attach` or `restore`. It is empty if the key has nothing.
  [[nodiscard]] std::string_view attachment(std::string_view key) const;
  /// Equal for worlds that had the same calls before the same steps. Its value may change between releases.
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  friend struct detail::WorldAccess;
  [[nodiscard]] Result<Target> find_one(std::string_view name, const Target& kind, std::string_view kind_name) const;
  /// Valid until the next call.
  [[nodiscard]] Result<std::span<const Point>> route_points(AgentId id) const;
  [[nodiscard]] Result<DoorDef> definition_of(DoorId id) const;
  [[nodiscard]] Result<ZoneDef> definition_of(ZoneId id) const;
  [[nodiscard]] Result<ObstacleDef> definition_of(ObstacleId id) const;
  [[nodiscard]] Result<LinkDef> definition_of(LinkId id) const;
  [[nodiscard]] Result<SpotDef> definition_of(SpotId id) const;
  [[nodiscard]] Result<ItemDef> definition_of(ItemId id) const;
  explicit World(std::unique_ptr<detail::WorldState> state);
  std::unique_ptr<detail::WorldState> state_;
};

}  // namespace npc
