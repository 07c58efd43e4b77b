// Random orders and reactions on random maps. Nobody may stand in silence, and every reaction has to let go.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/seeds.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

// Seconds for which an agent may stay in one place and raise nothing. A body that others hold up says so after 45.
constexpr double longest_silence = 50;
// The same during a reaction, which does not wait for a way to open.
constexpr double longest_silent_reaction = 15;
// Seconds from the last thing that could set a reaction off until all are back at their own orders, and have finished
// those that end or have said why not.
constexpr double time_to_settle = 90;

constexpr int fields_across = 3;
constexpr int fields_down = 2;
constexpr int field_size = 7;  // Tiles, with the line that parts it from the next.

/// Fields parted by walls, fences and water, with gaps, doors, links and teleports between some of them.
class Countryside {
 public:
  explicit Countryside(std::uint64_t seed) : random_(base::Random::stream(seed, 0)), stage(lay_out(seed)) {
    for (const Vec2 doorway : doorways_) {
      const auto state = static_cast<DoorState>(below(3));
      doors.push_back(stage.world.add_door({.position = doorway, .state = state, .key = "key"}).value());
    }
    for (std::uint32_t left = below(3); left > 0; --left)
      REQUIRE(stage.world.add_link({point(), point(), static_cast<LinkKind>(below(3)), below(2) == 0}));
    for (std::uint32_t left = below(3); left > 0; --left)
      REQUIRE(stage.world.add_zone({.centre = point(), .radius = 0.5F, .teleport_to = point()}));
  }

  std::uint32_t below(std::size_t count) { return random_.below(static_cast<std::uint32_t>(count)); }
  template <class T>
  T any_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  /// The middle of a tile of dry floor.
  Vec2 point() {
    const auto along = [&](std::size_t fields) {
      const std::uint32_t field = below(fields);
      return static_cast<float>(field * field_size + below(field_size - 1)) + 1.5F;
    };
    return Vec2{along(fields_across), along(fields_down)};
  }

  /// One that ends by itself. With no target, it is for a reaction to fill in.
  Order finite_order(const Target& agent, const Target& anything, bool may_nest = true) {
    switch (below(may_nest ? 11 : 10)) {
      case 0:
        return GoTo{anything, static_cast<float>(below(3))};
      case 1:
        return GoTo{point()};
      case 2:
        return Talk{agent, 2};
      case 3:
        return Give{agent, "coin"};
      case 4:
        return Drop{"coin", 1, point()};
      case 5:
        return Face{anything};
      case 6:
        return Move{point() - Vec2{10, 7}, 4};
      case 7:
        return Patrol{{point(), point()}, PatrolMode::Once};
      case 8:
        return doors.empty() ? Order(Wait{2}) : OperateDoor{any_of(doors), static_cast<DoorState>(below(2))};
      case 9:
        return Emit{"help", 8};
      default:
        return Routine{{finite_order(agent, anything, false), finite_order(agent, anything, false)}};
    }
  }

  Reaction reaction() {
    const auto trigger = any_of<Trigger>(
        {Trigger::Seen, Trigger::Seen, Trigger::Seen, Trigger::Heard, Trigger::Heard, Trigger::Attacked});
    const Chase chase{.attack_range = any_of<float>({1, 5}), .shoots = below(2) == 0, .leash = any_of<float>({-1, 5})};
    const Order finite = finite_order({}, {});
    const auto order = any_of<Order>({finite, finite, Flee{}, trigger == Trigger::Heard ? finite : chase});
    return {trigger, order, trigger == Trigger::Heard ? "" : "wanted", static_cast<int>(below(2))};
  }

 private:
  WorldDef lay_out(std::uint64_t seed) {
    std::vector<std::string> rows(fields_down * field_size + 1, std::string(fields_across * field_size + 1, '#'));
    for (std::size_t y = 0; y + 1 < rows.size(); y += field_size) {
      for (std::size_t x = 0; x + 1 < rows[0].size(); x += field_size) {
        for (std::size_t row = 1; row < field_size; ++row)
          rows[y + row].replace(x + 1, field_size - 1, field_size - 1, '.');
        if (x > 0) part(rows, {x, y}, {0, 1});
        if (y > 0) part(rows, {x, y}, {1, 0});
      }
    }
    std::string art;
    for (const std::string& row : rows) art += row + '\n';
    return {.map = Map::from_ascii(art, {.terrain = {{"water", "w"}}}).value(), .seed = seed, .steps_per_second = 20};
  }

  void part(std::vector<std::string>& rows, glm::ivec2 corner, glm::ivec2 along) {
    const auto tile = [&](int i) -> char& {
      const glm::uvec2 at(corner + i * along);
      return rows[at.y][at.x];
    };
    const char line = any_of<char>({'#', '~', '~', 'w'});
    for (int i = 1; i < field_size; ++i) tile(i) = line;
    if (line == 'w' || below(3) == 0) return;
    const int gap = 2 + static_cast<int>(below(field_size - 3));
    tile(gap) = '.';
    if (below(2) == 0) doorways_.push_back(Vec2(corner + gap * along) + 0.5F);
  }

  base::Random random_;
  std::vector<Vec2> doorways_;

 public:
  Stage stage;
  std::vector<DoorId> doors;
};

struct Villager {
  AgentId id;
  Order own{};
  bool own_order_ends = false;
  bool has_said_why = false;  ///< It has raised `NoWay` or `Blocked` at some time.
  bool was_at_own_order = true;
  Vec2 stands_at{};
  double stands_since = 0;  ///< Or when it last raised an event, or left or took up its own order.
};

std::vector<Villager> populate(Countryside& land) {
  std::vector<Villager> people(7);
  for (Villager& person : people) {
    person.id = land.stage.spawn({.position = land.point(),
                                  .tags = {"person"},
                                  .senses = {.watches = {"person"}, .field_of_view = land.any_of<float>({2.1F, 6.3F})},
                                  .reactions = {land.reaction(), land.reaction()},
                                  .inventory = {{"coin", 3}, {land.below(3) == 0 ? "key" : "bread", 1}},
                                  .terrain = {{.kind = "water", .banned = land.below(3) != 0}}});
  }
  for (std::size_t i = 0; i < people.size(); ++i) {
    const AgentId other = people[(i + 1 + land.below(people.size() - 1)) % people.size()].id;
    // In a routine, so that it cannot be taken for a reaction's order.
    const Order errand = Routine{{Say{"Off I go"}, land.finite_order(other, land.point())}};
    people[i].own = land.any_of<Order>({errand, errand, GoTo{land.point(), 0, true}, Wander{}, Follow{other},
                                        Patrol{{land.point(), land.point(), land.point()}}, Idle{}});
    people[i].own_order_ends =
        std::holds_alternative<Routine>(people[i].own) || std::holds_alternative<GoTo>(people[i].own);
    REQUIRE(land.stage.world.order(people[i].id, people[i].own));
  }
  return people;
}

bool is_at_own_order(const World& world, const Villager& person) {
  const Order now = world.current_order(person.id).value();
  return now == person.own || (person.own_order_ends && now == Order(Idle{}));
}

/// Whether standing is what its own order asks for, or it has said why it cannot go on.
bool may_stand(const World& world, const Villager& person) {
  const WalkState state = world.walk_state(person.id);
  if (state == WalkState::NoWay || state == WalkState::Blocked) return person.has_said_why;
  const WaitReason reason = world.waiting(person.id)->reason;
  return reason == WaitReason::NoOrder || reason == WaitReason::CloseEnough || reason == WaitReason::Waypoint;
}

/// What it only sees or hears says nothing of its orders.
bool is_news_of(AgentId id, const Event& event) {
  if (const auto* talk = std::get_if<TalkStarted>(&event); talk != nullptr && talk->partner == id) return true;
  if (const auto* attack = std::get_if<Attacked>(&event); attack != nullptr && attack->target == id) return true;
  return std::visit([&](const auto& held) { return held.agent == id; }, event) &&
         !std::holds_alternative<Seen>(event) && !std::holds_alternative<Lost>(event) &&
         !std::holds_alternative<Heard>(event);
}

/// Runs for a second.
void watch_over(Stage& stage, std::vector<Villager>& people) {
  stage.log.clear();
  stage.run(1);
  for (Villager& person : people) {
    // A long ladder takes one climber at a time, and a queue for it is not stuck while they come and go.
    const bool queue_moves = stage.world.waiting(person.id)->reason == WaitReason::Link && stage.count<LinkEnded>() > 0;
    const bool has_news = queue_moves || std::any_of(stage.log.begin(), stage.log.end(),
                                                     [&](const Event& event) { return is_news_of(person.id, event); });
    person.has_said_why = person.has_said_why || stage.count<NoWay>(person.id) + stage.count<Blocked>(person.id) > 0;
    const bool is_at_own = is_at_own_order(stage.world, person);
    if (std::exchange(person.was_at_own_order, is_at_own) != is_at_own || has_news ||
        stage.distance(person.id, person.stands_at) > 1) {
      person.stands_at = stage.position(person.id);
      person.stands_since = stage.world.time();
    }
    const double silence = stage.world.time() - person.stands_since;
    if (silence < longest_silent_reaction) continue;
    CAPTURE(stage.world.time(), person.id, person.stands_at.x, person.stands_at.y,
            stage.world.current_order(person.id).value(), stage.world.waiting(person.id)->reason);
    const bool is_held_up = stage.state(person.id) == WalkState::OnWay && silence < longest_silence;
    REQUIRE((is_held_up || (is_at_own && may_stand(stage.world, person))));
  }
}

void stir_up(Countryside& land, const std::vector<Villager>& people) {
  World& world = land.stage.world;
  const AgentId somebody = land.any_of(people).id;
  const std::uint32_t choice = land.below(8);
  if (choice == 0) world.make_noise({land.point(), 15});
  if (choice == 1) world.set_tags(somebody, {"person"});
  if (choice == 2 || choice == 3) world.set_tags(somebody, {"person", "wanted"});
  if (choice == 4) world.teleport(somebody, land.point());
  if (choice == 5 && !land.doors.empty()) {
    const DoorId door = land.any_of(land.doors);
    world.set_door_state(door, static_cast<DoorState>(land.below(3)));
  }
}

}  // namespace

TEST_CASE("Every agent finishes, resumes or says why not, whatever its orders and reactions") {
  // In seed 182, the prey jostles its chaser in a gap. In 236, one circles another who stands in its way at a door.
  const std::uint64_t seed = GENERATE(from_range(test::seeds_to_try(10)), 182, 236);
  CAPTURE(seed);
  Countryside land(seed);
  World& world = land.stage.world;
  std::vector<Villager> people = populate(land);
  for (int second = 0; second < 50; ++second) {
    if (second < 25) stir_up(land, people);
    watch_over(land.stage, people);
  }

  for (const Villager& person : people) world.set_tags(person.id, {"person"});
  const auto has_settled = [&](const Villager& person) {
    const bool is_over = world.current_order(person.id).value() == Order(Idle{});
    return is_at_own_order(world, person) && (!person.own_order_ends || is_over || may_stand(world, person));
  };
  const double calm_began = world.time();
  while (world.time() - calm_began < time_to_settle && !std::all_of(people.begin(), people.end(), has_settled))
    watch_over(land.stage, people);
  for (const Villager& person : people) {
    CAPTURE(person.id, person.own, world.current_order(person.id).value(), world.walk_state(person.id));
    CHECK(has_settled(person));
  }
}

TEST_CASE("Nobody in a pack with one target hangs either") {
  // In seed 15, shooters are jostled so that they would face away.
  const std::uint64_t seed = GENERATE(from_range(test::seeds_to_try(7)), 15);
  CAPTURE(seed);
  Countryside land(seed);
  World& world = land.stage.world;
  const AgentId target = land.stage.spawn({.position = land.point(), .immovable = land.below(2) == 0});
  const Order chase = Chase{
      .target = target, .attack_range = land.any_of<float>({1, 2}), .shoots = land.below(3) == 0, .search_seconds = 3};
  const Order errand = land.any_of<Order>({GoTo{target}, Follow{target}, Talk{target, 2}, Give{target, "coin"}});
  std::vector<Villager> pack(14);
  for (Villager& member : pack) {
    member.id = land.stage.spawn({.position = land.point(), .senses = {.sight_range = 30}, .inventory = {{"coin", 1}}});
    member.own = land.below(4) < seed % 5 ? errand : chase;
    member.own_order_ends = true;
    REQUIRE(world.order(member.id, member.own));
  }
  for (int second = 0; second < 70; ++second) {
    if (second == 15) world.order(target, GoTo{land.point()});
    watch_over(land.stage, pack);
    // Close enough, for a chaser, is to be attacking.
    for (const Villager& member : pack) {
      if (world.agent(member.id)->behaviour == Behaviour::Chase && world.time() - member.stands_since > 5)
        REQUIRE(world.waiting(member.id)->reason != WaitReason::CloseEnough);
    }
  }
}
