// Makes seeded calls to the whole API, good and bad: from outside, from callbacks, from a rule and from a sight test.
// It has two worlds, a town and a house, which differ in their up axis and their step rate.
#pragma once

#include "support/castle.hpp"
#include "support/dice.hpp"

#include <npc/debug_draw.hpp>

#include <map>
#include <string>

namespace npc::test {

class Monkey {
 public:
  /// All that it knows. With the same memory and the same worlds, it goes on to make the same calls.
  struct Memory {
    base::Random random;
    std::array<KnownIds, 2> ids{};
    std::map<std::string, std::int64_t> items_made{};  ///< Less those destroyed, by kind.
  };

  std::array<World, 2> worlds;
  Memory memory;
  /// The first thing that a call did wrong, if any did.
  std::string fault;
  /// How many calls have succeeded, of each kind.
  std::vector<int> successes;
  /// How many calls callbacks have made.
  int calls_from_callbacks = 0;

  explicit Monkey(std::uint64_t seed) : memory{base::Random::stream(seed, 0)} {
    for (std::size_t i = 0; i < worlds.size(); ++i) open(i, seed);
  }
  Monkey(const Monkey&) = delete;
  Monkey(Monkey&&) = delete;
  Monkey& operator=(const Monkey&) = delete;
  Monkey& operator=(Monkey&&) = delete;
  ~Monkey() = default;

  /// Mostly in the town.
  void make_calls() {
    for (std::uint32_t left = dice(0).one_in(3) ? dice(0).below(6) : 0; left > 0; --left)
      act(dice(0).one_in(8) ? 1 : 0);
  }

  /// One step, or a frame that may have none or a few. Then it moves the bodies that are the game's to move.
  void pass_time(std::size_t index) {
    World& world = worlds[index];
    const double seconds = dice(index).below(100) / 40.0 / world.steps_per_second();
    switch (dice(index).below(8)) {
      case 0:
        world.update(seconds);
        break;
      case 1:
        world.run_until([&] { return dice(index).coin(); }, seconds);
        break;
      default:
        // A frame far too long is cut short.
        if (dice(index).one_in(300)) {
          world.update(1e300);
        } else {
          world.step();
        }
    }
    const auto stride = static_cast<float>(1.0 / world.steps_per_second());
    for (const Agent& agent : world.agents()) {
      if (!world.definition(agent.id)->moved_by_host) continue;
      const Vec3 at = agent.position;
      const Vec3 by = agent.desired_velocity;
      world.set_position(agent.id, {at.x + by.x * stride, at.y + by.y * stride, at.z + by.z * stride});
    }
  }

 private:
  static constexpr std::size_t most_agents = 16;
  static constexpr std::size_t most_things = 6;
  static constexpr std::size_t most_obstacles = 4;
  static constexpr std::string_view town = R"(
    ####################
    #......#.....#.....#
    #..##..#..~~.#.....#
    #..##.....~~.#######
    #......#vv.......<.#
    ####.###.####..#...#
    #..........#..#....#
    ####################)";

  static Map map_for(std::uint64_t kind, Up up) {
    if (kind == 0) return up == Up::Y ? Map::open_plane(up) : Map::open_plane(up, 0.8F).value();
    if (kind == 2) return quarry_map(up);
    if (kind == 3) return castle_map(up);
    if (kind == 4) return castle_map_with_occluders(up);
    if (kind == 5) return castle_map_for_three_heights(up);
    if (kind > 1) return Map::from_ascii(town, {.up = up}).value();
    return Map::from_shapes(
               {.floors = {box({0, 0}, {20, 8})},
                .walls = {{{6, -1}, {6.1F, -1}, {8, 3}, {7.9F, 3}},
                          {{8.5F, 4}, {11, 9}, {9, 9}},
                          {{12, 2}, {17, 1}, {15, 5.5F}}},
                .low_walls = {{{2, 3}, {4, 2.5F}, {3, 6}}},
                .up = up,
                .terrain = {{"water", {{9, 0}, {11, 0}, {12, 8}, {11, 8}}}, {"road", box({0, 6}, {20, 7})}},
                .one_way = {{{17, 1}, {20, 4}, {0, 1}}},
                .tile_size = 1})
        .value();
  }

  Dice dice(std::size_t index) { return {memory.random, memory.ids[index], worlds[index].map().up()}; }

  void open(std::size_t index, std::uint64_t seed) {
    base::Random random = base::Random::stream(seed, index + 1);
    constexpr std::array rates{60, 60, 30, 20, 20, 10, 10, 1, 240};
    World& world = worlds[index];
    world = World::create({.map = map_for(random.below(7), (seed + index) % 2 == 0 ? Up::Z : Up::Y),
                           .seed = seed,
                           .steps_per_second = rates[random.below(rates.size())],
                           .on_error = [this](const Error&) { ++errors_; },
                           .avoidance = random.below(6) != 0})
                .value();
    world.set_fact("key", true).value();
    world.define_fact({"coin", 2, -0.25, 0}).value();
    world.define_behaviour("whim", [this, index](RuleContext& rule) { follow_whim(index, rule); });
    world.set_sight_test([this, index](const Agent& watcher, const Agent& target) {
      expect(!worlds[index].remove(target.id), "a sight test removed an agent");
      return worlds[index].can_see(watcher.id, target.id) && (watcher.user_data + target.user_data) % 5 != 0;
    });
    world.on_any([this, index](const Event& event) { hear(index, event); });
    world.on_step([this, index](const World&) {
      if (dice(index).one_in(100)) act_from_callback(index);
    });
  }

  void expect(bool holds, std::string_view complaint) {
    if (!holds && fault.empty()) fault = complaint;
  }

  void hear(std::size_t index, const Event& event) {
    if (const auto* dropped = std::get_if<ItemDropped>(&event)) memory.ids[index].items.push_back(dropped->item);
    if (const auto* started = std::get_if<LinkStarted>(&event); started != nullptr && dice(index).one_in(4))
      worlds[index].take_over_crossing(started->agent);
    if (dice(index).one_in(8)) act_from_callback(index);
  }

  void act_from_callback(std::size_t index) {
    ++calls_from_callbacks;
    act(index);
    if (!dice(index).one_in(20)) return;
    World& world = worlds[index];
    expect(!world.step() && !world.update(1) && !world.restore(world.save()), "a callback changed the time");
    expect(static_cast<bool>(world.off(world.on<Arrived>([](const Arrived&) {}))), "a subscription did not end");
  }

  void follow_whim(std::size_t index, RuleContext& rule) {
    Dice draw = dice(index);
    rule.memory().numbers[draw.below(8)] += rule.random() + static_cast<double>(rule.events().size());
    expect(!rule.is_acting() || !rule.outcome(), "an act that goes on has an outcome");
    if (!draw.one_in(rule.is_acting() ? 30 : 3)) return;
    rule.memory().targets[0] = draw.anything();
    if (draw.one_in(4)) rule.set_fact("coin", rule.fact("key"));
    rule.act(draw.order());
    if (draw.one_in(4)) rule.sleep(draw.amount(1));
    if (draw.one_in(10)) rule.finish();
    if (draw.one_in(10)) rule.fail();
    expect(!worlds[index].halt(rule.agent().id), "a rule gave a command");
  }

  void act(std::size_t index) {
    const World& world = worlds[index];
    Dice draw = dice(index);
    ask_about(world, draw);
    const std::uint64_t before = world.state_hash();
    const int errors_before = errors_;
    const std::vector<Call> calls = calls_on(index, draw);
    // Two in five are among the first four, which give orders.
    const std::size_t chosen = world.agents().size() < 4 ? 4 : draw.below(draw.below(5) < 2 ? 4 : calls.size());
    const bool succeeded = calls[chosen]();
    successes.resize(calls.size());
    successes[chosen] += succeeded ? 1 : 0;
    expect(succeeded || errors_ == errors_before + 1, "a failed call did not go to on_error once");
    expect(succeeded || world.state_hash() == before, "a failed call changed the world");
  }

  void ask_about(const World& world, Dice& draw) {
    const AgentId who = draw.agent();
    const bool there = world.contains(who);
    const auto answers = [&](const auto& result) { return static_cast<bool>(result) == there; };
    expect(answers(world.agent(who)) && answers(world.route(who)) && answers(world.sightings(who)) &&
               answers(world.stats(who)) && answers(world.count_held(who, "key")) && answers(world.thing_in_front(who)),
           "queries disagree on whether an agent exists");
    const Point where = draw.point();
    if (const auto nearby = world.agents_near(where, draw.amount(9))) {
      for (const AgentId other : *nearby) expect(answers(world.can_see(who, other)), "an agent nearby is unknown");
    }
    if (const auto door = world.door(draw.door())) expect(door->openness >= 0 && door->openness <= 1, "a door is ajar");
    if (const auto item = world.item(draw.item())) expect(item->count > 0, "a stack is empty");
    expect(answers(world.waiting(who)) && answers(world.current_step(who)) && answers(world.crossing(who)),
           "queries disagree on an agent");
    expect(answers(world.why(who)) && answers(world.facts(who)) && answers(world.occupied_spot(who)) &&
               answers(world.evaluate(who, "time")),
           "queries disagree on an agent's decisions");
    if (const Result<TileIndex> tile = world.tile_of(who)) {
      const std::vector<AgentId> there_too = world.agents_on_tile(tile->x, tile->y).value();
      expect(std::count(there_too.begin(), there_too.end(), who) == 1, "an agent is not on its own tile");
    }
    const std::string name = draw.name();
    for (const Target& thing : world.find_all(name))
      expect(world.name_of(thing) == name, "a name finds something else");
    const Target thing = draw.thing();
    const std::vector<Target> namesakes = world.find_all(world.name_of(thing));
    expect(world.name_of(thing).empty() || std::count(namesakes.begin(), namesakes.end(), thing) == 1,
           "a thing is not found by its name");
    if (!draw.one_in(8)) return;
    const Point goal = draw.point();
    if (const Result<RayHit> hit = world.cast_ray(where, goal))
      expect(hit->is_stopped != world.is_ray_clear(where, goal).value() && hit->distance >= 0, "rays disagree");
    if (const auto path = world.find_path(where, goal, draw.amount(0.6F))) {
      expect(!path->points.empty() && std::isfinite(path->length), "a path has no end");
      for (const Vec3 point : path->points) {
        const Result<Path> nearest = world.find_path(point, point, 0);
        const Vec3 off = nearest ? nearest->points.front() - point : Vec3{1, 1, 1};
        expect(std::abs(off.x) + std::abs(off.y) + std::abs(off.z) < 0.05F, "a path leaves the floor");
      }
    }
    const std::uint64_t before = world.state_hash();
    static_cast<void>(world.best_place(who, draw.criteria()));
    expect(world.state_hash() == before && answers(world.awareness(who, who)), "a query changed the world, or failed");
    expect(answers(world.sight_cone(who)), "a sight cone is missing");
    for (const ChangedTile& tile : world.changed_tiles())
      expect(world.tile_kind(tile.x, tile.y).value() == tile.kind, "queries disagree on a tile");
    if (draw.one_in(8))
      debug_draw(world, {.line = [this](Vec3 from, Vec3 to, Colour) {
                   expect(std::isfinite(from.x + from.y + from.z + to.x + to.y + to.z),
                          "a line of the debug drawing has no end");
                 }});
  }

  /// Says whether it succeeded.
  struct Call : std::function<bool()> {
    template <class Make>
    Call(const Make& make) : std::function<bool()>([make] { return static_cast<bool>(make()); }) {}
  };

  template <class Id>
  static bool remember(const Result<Id>& made, std::vector<Id>& known) {
    if (made) known.push_back(*made);
    return static_cast<bool>(made);
  }

  bool tally(bool succeeded, std::span<const Stack> stacks, std::int64_t sign) {
    for (const Stack& stack : stacks) memory.items_made[stack.kind] += succeeded ? sign * stack.count : 0;
    return succeeded;
  }

  static Point where_is(const World& world, AgentId id) {
    return world.contains(id) ? Point(world.agent(id)->position) : Point{};
  }

  /// Few do any one thing at a given moment.
  static AgentId one_doing(const World& world, Behaviour behaviour, AgentId otherwise) {
    for (const Agent& agent : world.agents()) {
      if (agent.behaviour == behaviour) return agent.id;
    }
    return otherwise;
  }

  bool move_group(std::size_t from, Dice& draw) {
    const std::vector<AgentId> group = draw.list(4, [&] { return draw.agent(); });
    const auto moved = worlds[from].move_to_world(group, worlds[1 - from], draw.point());
    std::vector<AgentId>& known = memory.ids[1 - from].agents;
    if (moved) known.insert(known.end(), moved->begin(), moved->end());
    return static_cast<bool>(moved);
  }

  /// No call draws twice among its arguments.
  std::vector<Call> calls_on(std::size_t index, Dice& d) {
    World* const w = &worlds[index];
    KnownIds* const ids = &memory.ids[index];
    const AgentId who = d.agent();
    const AgentId other = d.agent();
    const Stack stack = d.stack();
    const float size = d.amount(1);
    const bool flag = d.coin();
    const DoorState state = d.up_to(DoorState::Locked);
    std::vector<Call> calls = calls_on_agents(index, d, who, other, stack, flag);
    for (const std::vector<Call>& more :
         {calls_on_bodies(w, d, who, size, flag), calls_on_objects(w, ids, d, who, other, stack, state, flag),
          calls_on_ground(w, ids, d, who, size, flag), calls_on_society(w, ids, d, who, stack.kind, flag)})
      calls.insert(calls.end(), more.begin(), more.end());
    return calls;
  }

  std::vector<Call> calls_on_agents(std::size_t index, Dice& d, AgentId who, AgentId other, const Stack& stack,
                                    bool flag) {
    World* const w = &worlds[index];
    KnownIds* const ids = &memory.ids[index];
    return {
        [=, &d] { return w->order(who, d.order()); },
        [=, &d] { return w->order(who, d.order()); },
        [=, &d] { return w->interrupt(who, d.order()); },
        [=] {
          const Result<Order> current = w->current_order(who);
          return flag ? w->resume(who) : w->order(who, current ? *current : Idle{});
        },
        [=, &d, this] {
          if (w->agents().size() >= most_agents) return static_cast<bool>(w->remove((*w->agents().begin()).id));
          const AgentDef def = d.agent_def();
          return tally(remember(w->spawn(def), ids->agents), def.inventory, 1);
        },
        [=, &d, this] {
          const AgentDef def{.position = d.point(), .tags = {"key"}, .inventory = {stack}};
          return tally(remember(w->spawn(def), ids->agents), def.inventory, 1);
        },
        [=] {
          // Few lead a formation at any moment.
          if (flag && w->contains(who) && w->contains(other) && who != other) w->order(other, FormUp{who});
          return w->remove(who);
        },
        [=, &d, this] { return move_group(index, d); },
        [=] { return flag ? w->halt(who) : w->end_talk(who); },
        [=, &d] {
          const Behaviour behaviour =
              w->contains(who) && d.coin() ? w->agent(who)->behaviour : d.up_to(Behaviour::FormUp);
          return w->finish(who, behaviour, flag ? Outcome::Succeeded : Outcome::Failed);
        },
        [=, &d] { return w->set_name(d.one_in(10) ? d.anything() : d.thing(), stack.kind); },
        [=, &d] { return w->attach(stack.kind, d.name_or_none()); },
        [=, &d] { return w->set_waypoints(one_doing(*w, Behaviour::Patrol, who), d.waypoints()); },
        [=, &d] { return w->steer(who, d.direction(), flag); },
        [=, &d] {
          // Few are the player's at any moment.
          const Result<void> ordered = w->order(who, PlayerControlled{});
          return ordered ? w->steer(who, d.any_of<Point>({{1, 0}, {0, -1}, {-1, 1}}), flag) : ordered;
        },
        [=] { return w->transfer_control(one_doing(*w, Behaviour::PlayerControlled, who), other); },
        [=, &d] { return w->set_reactions(who, d.reactions()); },
    };
  }

  static std::vector<Call> calls_on_bodies(World* w, Dice& d, AgentId who, float size, bool flag) {
    return {
        [=, &d] { return flag ? w->set_position(who, d.point()) : w->teleport(who, d.point()); },
        [=, &d] {
          const Point there = d.point();
          return w->set_positions(std::array{who, d.agent()},
                                  std::array{Point(Vec3(there.x, there.y, there.z)), Point(Vec3(2, 0, 2))});
        },
        [=, &d] { return w->set_suspended(who, d.one_in(4)); },
        [=] { return w->set_height(who, 2 * size); },
        [=, &d] { return flag ? w->set_turning_radius(who, 3 * size) : w->look_at(who, d.anything(), size); },
        [=, &d] {
          const int footprint = d.footprint();
          return w->set_movement(who, d.movement(), footprint);
        },
        [=, &d] {
          return flag ? w->set_viewers({{d.point(), d.amount(4)}}) : w->remove_viewers();
        },
        [=, &d] { return flag ? w->set_facing(who, d.direction()) : w->set_radius(who, size); },
        [=, &d] {
          return flag ? w->set_speeds(who, d.amount(5), 9 * size) : w->set_agility(who, d.amount(30), 9 * size);
        },
        [=, &d] { return flag ? w->set_moved_by_host(who, d.one_in(4)) : w->set_immovable(who, d.one_in(4)); },
        [=, &d] { return flag ? w->set_avoided(who, !d.one_in(4)) : w->set_layers(who, d.below(4)); },
        [=, &d] { return flag ? w->set_priority(who, d.count()) : w->set_user_data(who, d.below(9)); },
        [=, &d] { return flag ? w->set_tags(who, d.names()) : w->set_senses(who, d.senses()); },
        [=, &d] { return flag ? w->set_opens_doors(who, d.coin()) : w->set_capacity(who, d.coin() ? -1 : d.count()); },
        [=, &d] {
          return w->make_noise({d.point(), d.amount(20), d.name(), flag ? who : AgentId{}});
        },
    };
  }

  std::vector<Call> calls_on_objects(World* w, KnownIds* ids, Dice& d, AgentId who, AgentId other, const Stack& stack,
                                     DoorState state, bool flag) {
    return {
        [=, &d] {
          if (w->doors().size() >= most_things)
            return static_cast<bool>(w->remove(w->doors()[d.below(most_things)].id));
          return remember(w->add_door(d.door_def()), ids->doors);
        },
        [=, &d] { return d.one_in(4) ? w->remove(d.door()) : w->set_door_state(d.door(), state); },
        [=, &d] { return w->operate_door(who, d.door(), state); },
        [=, &d] {
          if (w->zones().size() >= most_things)
            return static_cast<bool>(w->remove(w->zones()[d.below(most_things)].id));
          return d.one_in(4) ? static_cast<bool>(w->remove(d.zone())) : remember(w->add_zone(d.zone_def()), ids->zones);
        },
        [=, &d, this] {
          return tally(remember(w->add_item({stack.kind, stack.count, d.point(), {}, d.below(3)}), ids->items),
                       {&stack, 1}, 1);
        },
        [=, &d, this] {
          const ItemId id = d.item();
          const Result<Item> item = w->item(id);
          const Stack gone = item ? Stack{item->kind, item->count} : Stack{};
          return tally(static_cast<bool>(w->remove(id)), {&gone, 1}, -1);
        },
        [=, this] {
          return tally(static_cast<bool>(w->add_to_inventory(who, stack)), {&stack, 1}, 1);
        },
        [=, this] {
          return tally(static_cast<bool>(w->remove_from_inventory(who, stack)), {&stack, 1}, -1);
        },
        [=, &d] { return w->take(who, d.item()); },
        [=] { return w->drop(who, stack); },
        [=] { return w->give(who, other, stack); },
        [=, &d, this] {
          const Use how = d.use(flag);
          const Stack one{how.kind, how.consumes && !how.kind.empty() ? 1 : 0};
          return tally(static_cast<bool>(w->use(who, how)), {&one, 1}, -1);
        },
        [=, &d] {
          // Stacks drawn at random are seldom held.
          if (flag && w->contains(who)) return w->trade(who, other, w->inventory(who).value(), {});
          return w->trade(who, other, {stack}, d.stacks());
        },
    };
  }

  static std::vector<Call> calls_on_ground(World* w, KnownIds* ids, Dice& d, AgentId who, float size, bool flag) {
    return {
        [=, &d] {
          if (w->obstacles().size() >= most_obstacles)
            return static_cast<bool>(w->remove(w->obstacles()[d.below(most_obstacles)].id));
          return remember(w->add_obstacle(d.obstacle_def()), ids->obstacles);
        },
        [=, &d] {
          const ObstacleId id = d.obstacle();
          return d.one_in(3) ? w->remove(id) : w->move_obstacle(id, flag ? d.point() : where_is(*w, who), 7 * size);
        },
        [=, &d] {
          const std::array at{d.one_in(30) ? d.count() : static_cast<int>(d.below(20)), static_cast<int>(d.below(9))};
          return w->set_tile(at[0], at[1], d.up_to(TileKind::LowWall));
        },
        [=, &d] { return w->set_terrain_rules(who, d.terrain_rules()); },
        [=, &d] {
          if (w->links().size() >= most_things)
            return static_cast<bool>(w->remove(w->links()[d.below(most_things)].id));
          return remember(w->add_link(d.link_def(where_is(*w, who))), ids->links);
        },
        [=, &d] { return d.one_in(3) ? w->remove(d.link()) : w->cross_link(who, d.link()); },
        [=] {
          // Few are on a link at any moment.
          AgentId crosser = who;
          for (const Agent& agent : w->agents())
            crosser = w->crossing(agent.id).value() != LinkId{} ? agent.id : crosser;
          return flag ? w->take_over_crossing(crosser) : w->finish_crossing(crosser);
        },
    };
  }

  static std::vector<Call> calls_on_society(World* w, KnownIds* ids, Dice& d, AgentId who, const std::string& name,
                                            bool flag) {
    return {
        [=, &d] { return flag ? w->set_fact(name, d.value()) : w->set_fact(who, name, d.value()); },
        [=, &d] { return flag ? w->define_fact(d.fact()) : w->define_fact(who, d.fact()); },
        [=, &d] { return d.one_in(8) ? w->remove_fact(name) : w->remove_fact(who, name); },
        [=, &d] { return flag ? w->set_clock(d.clock()) : w->set_muted(who, d.one_in(4)); },
        [=, &d] {
          const Relation relation = d.up_to(Relation::Enemy);
          return flag ? w->set_faction(who, name) : w->set_relation(name, d.name(), relation);
        },
        [=, &d] {
          if (w->spots().size() >= most_things)
            return static_cast<bool>(w->remove(w->spots()[d.below(most_things)].id));
          return d.one_in(6) ? static_cast<bool>(w->remove(d.spot())) : remember(w->add_spot(d.spot_def()), ids->spots);
        },
        [=, &d] {
          return d.one_in(4) ? w->remove_place(name) : w->set_place({name, d.point(), d.polygon()});
        },
        [=, &d] {
          return w->order(who, Occupy{name, d.amount_or_default(2)});
        },
        [=, &d] { return w->interrupt(who, d.order(), name); },
        [=] { return flag ? w->end_interruption(name) : w->finish_interruption(name); },
    };
  }

  int errors_ = 0;
};

}  // namespace npc::test
