// Seeded values for every argument of the API: mostly sensible, and now and then extreme or bad.
//
// The same seed must give the same values with every compiler. So each draw is a statement or a member of a braced
// list, whose order is fixed, unlike that of arguments and operands.
#pragma once

#include "base/random.hpp"

#include <npc/npc.hpp>

#include <cmath>
#include <limits>

namespace npc::test {

/// The ids that a world has issued, whether or not they still name anything.
struct KnownIds {
  std::vector<AgentId> agents{AgentId{}};
  std::vector<DoorId> doors{DoorId{}};
  std::vector<ZoneId> zones{ZoneId{}};
  std::vector<ItemId> items{ItemId{}};
  std::vector<ObstacleId> obstacles{ObstacleId{}};
  std::vector<LinkId> links{LinkId{}};
  std::vector<SpotId> spots{SpotId{}};
};

/// For a map of about 20 by 8 m.
class Dice {
 public:
  Dice(base::Random& random, const KnownIds& ids, Up up) : random_(random), ids_(ids), up_(up) {}

  std::uint32_t below(std::size_t count) { return random_.below(static_cast<std::uint32_t>(count)); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  bool coin() { return one_in(2); }
  template <class T>
  T any_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  float amount(float most) {
    using Float = std::numeric_limits<float>;
    if (one_in(90)) {
      return any_of({Float::quiet_NaN(), Float::infinity(), -Float::infinity(), Float::max(), Float::denorm_min(),
                     -0.0F, -1.0F, -2.0F, 1e-20F, limits::radius, limits::speed, limits::coordinate, limits::seconds});
    }
    return one_in(12) ? 0 : most * static_cast<float>(below(1'001)) / 1'000;
  }
  float amount_or_default(float most) { return coin() ? -1 : amount(most); }
  int count() {
    return one_in(30) ? any_of({0, -1, limits::stack, INT32_MAX, INT32_MIN}) : static_cast<int>(below(3)) + 1;
  }
  template <class Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(one_in(100) ? 200 : below(static_cast<std::size_t>(last) + 1));
  }

  Vec2 ground() {
    const std::array<float, 2> at{amount(20), amount(8)};
    if (one_in(40)) return {-at[0], 4 * at[1]};
    if (one_in(200)) return {limits::coordinate - at[0] / 8, at[1] / 8 - limits::coordinate};
    // The middles of tiles make bodies meet in doorways, and lines pass exactly through corners.
    return one_in(3) ? Vec2{std::floor(at[0]) + 0.5F, std::floor(at[1]) + 0.5F} : Vec2{at[0], at[1]};
  }
  Point point() { return with_any_height(ground()); }
  Point direction() { return with_any_height({amount(2) - 1, amount(2) - 1}); }
  Polygon polygon() {
    if (coin()) return list(5, [&] { return ground(); });
    const Polygon corners{ground(), ground()};
    return box(corners[0], corners[1]);
  }

  AgentId agent() { return recent(ids_.agents, 10); }
  DoorId door() { return recent(ids_.doors, 4); }
  ZoneId zone() { return recent(ids_.zones, 4); }
  ItemId item() { return recent(ids_.items, 5); }
  ObstacleId obstacle() { return recent(ids_.obstacles, 4); }
  LinkId link() { return recent(ids_.links, 4); }
  SpotId spot() { return recent(ids_.spots, 4); }
  Target anything() {
    return any_of<Target>({{}, point(), point(), agent(), agent(), item(), door(), one_in(3) ? thing() : name()});
  }
  Target thing() { return any_of<Target>({agent(), item(), door(), zone(), link(), obstacle(), spot()}); }
  /// In a reaction, half are left for the event's subject.
  Target mostly(Target wanted) {
    if (in_reaction_ && coin()) return {};
    if (one_in(10)) return name();
    return one_in(20) ? anything() : std::move(wanted);
  }

  std::string name() {
    if (one_in(100)) return {"{}%s\0\xff\n", 7};
    return one_in(40) ? "" : any_of({"key", "coin", "a name too long to be kept inside its string"});
  }
  std::string name_or_none() { return coin() ? "" : name(); }
  std::vector<std::string> names() {
    return list(3, [&] { return name(); });
  }
  Stack stack() { return {name(), count()}; }
  std::vector<Stack> stacks() {
    return list(3, [&] { return stack(); });
  }
  std::vector<Waypoint> waypoints() {
    return list(5, [&] { return Waypoint{point(), amount_or_default(1), coin() ? Point{0, 0} : direction()}; });
  }
  Senses senses() {
    return {list(3, [&] { return side(); }), amount(12),    amount(6.3F), amount(0.5F), amount(1), amount(3), amount(2),
            one_in(4) ? count() : 0,         1 + amount(4), amount(1)};
  }
  Movement movement() { return coin() ? Movement::Free : up_to(Movement::Axial); }
  int footprint() { return one_in(8) ? count() : 1; }
  Use use(bool consumes) { return {name_or_none(), anything(), consumes, coin()}; }

  /// The monkey's worlds start with the facts "key" and "coin".
  Value value() { return any_of<Value>({{}, amount(3), count(), coin(), name(), anything()}); }
  Fact fact() { return {name(), coin() ? value() : Value(amount(3)), coin() ? 0 : amount(2) - 1, 0, 3}; }
  std::string formula() {
    if (one_in(60)) return any_of({"key >", "unheard_of", "(((", "hols(key)"});
    return any_of({"key",
                   "coin",
                   "not key",
                   "key > coin",
                   "coin * key - 1",
                   "key % 0.5 < 0.25",
                   "1 / coin",
                   "0.5",
                   "time between 23:00 and 00:02",
                   "day > 1 or monday",
                   "holds(key)",
                   "sees(enemy)",
                   "awareness(key)",
                   "near(coin, 5)",
                   "distance(key)",
                   "inside(key)",
                   "tagged(coin)",
                   "free(key)",
                   "occupies(coin)",
                   "subject(key)",
                   "chance(0.5)",
                   "coin == 'key'"});
  }
  std::string condition_or_none() { return coin() ? "" : formula(); }
  std::string side() { return one_in(4) ? any_of({"ally", "enemy", "neutral"}) : name(); }
  Clock clock() { return {one_in(3) ? amount(24) : amount(0.1F), count(), 1 + amount(2'000), one_in(6)}; }

  Choose choice() {
    const ChooseBy by = up_to(ChooseBy::Chance);
    const auto option = [&] {
      return Option{order(),
                    condition_or_none(),
                    by == ChooseBy::Score ? formula() : "",
                    by == ChooseBy::Chance ? amount(3) : 1,
                    coin() ? 0 : amount(2),
                    one_in(4),
                    name_or_none()};
    };
    std::vector<Option> options = list(3, option);
    options.push_back(option());
    return {options, by, amount(0.5F), up_to(Repeat::Never), 0.1F + amount(2)};
  }
  ScheduleEntry entry() {
    return {amount(0.1F), order(), condition_or_none(), list(2, [&] { return up_to(Weekday::Sunday); }),
            name_or_none()};
  }

  std::vector<Reaction> reactions() {
    in_reaction_ = true;
    auto chosen = list(4, [&] {
      return Reaction{up_to(Trigger::Suspected), order(), one_in(4) ? side() : "", count(), condition_or_none()};
    });
    in_reaction_ = false;
    return chosen;
  }

  Reposition criteria() {
    const auto criterion = [&] { return one_in(3) ? (coin() ? anything() : Target(side())) : Target{}; };
    return {criterion(), criterion(), one_in(4) ? Target(agent()) : Target{},
            criterion(), criterion(), amount(3),
            amount(4),   amount(2),   coin()};
  }

  Order order() {
    switch (static_cast<Behaviour>(below(std::variant_size_v<Order>))) {
      case Behaviour::Idle:
        return coin() ? Order(Idle{}) : GoTo{point()};
      case Behaviour::Wander:
        return Wander{amount(8),
                      up_to(WanderStyle::FourDirections),
                      coin() ? Target{} : point(),
                      one_in(3) ? polygon() : Polygon{},
                      amount(0.3F),
                      0.3F + amount(1),
                      amount(3),
                      coin()};
      case Behaviour::Patrol:
        return Patrol{waypoints(), up_to(PatrolMode::RandomWithRepeats), amount(1), amount(1), coin(), coin()};
      case Behaviour::Follow:
        return Follow{mostly(agent()), amount_or_default(3), coin(), coin(), one_in(3), amount_or_default(8)};
      case Behaviour::PlayerControlled:
        return PlayerControlled{coin() ? 0 : amount(0.2F)};
      case Behaviour::GoTo:
        return GoTo{mostly(anything()), amount(2), coin()};
      case Behaviour::Wait:
        return Wait{amount(1)};
      case Behaviour::Face:
        return Face{coin() ? Target{} : anything(), direction()};
      case Behaviour::Move:
        return Move{direction(), amount(6), coin(), up_to(IfBlocked::Fail)};
      case Behaviour::Say:
        return Say{name(), amount(1)};
      case Behaviour::Emit:
        return Emit{name(), amount_or_default(12)};
      case Behaviour::Take:
        return Take{mostly(item()), coin()};
      case Behaviour::Drop:
        return Drop{name(), count(), anything(), coin()};
      case Behaviour::Give:
        return Give{mostly(agent()), name(), count(), coin()};
      case Behaviour::Use:
        // The keeper counts items between steps, when the event that says what was consumed may be still to come.
        return use(false);
      case Behaviour::Trade:
        return Trade{mostly(agent()), stacks(), stacks(), coin()};
      case Behaviour::OperateDoor:
        return OperateDoor{mostly(door()), up_to(DoorState::Locked), coin()};
      case Behaviour::Talk:
        return Talk{mostly(agent()), amount_or_default(2), amount(6), coin()};
      case Behaviour::Chase:
        return Chase{mostly(one_in(4) ? Target(side()) : agent()),
                     amount(4),
                     amount(1),
                     coin(),
                     amount(2),
                     amount_or_default(9),
                     coin(),
                     coin() ? -1 : count()};
      case Behaviour::Flee:
        return Flee{mostly(anything()), amount(9), coin()};
      case Behaviour::Custom:
        return Custom{one_in(20) ? "unheard of" : "whim", anything(), {amount(1)}};
      case Behaviour::Act:
        return Act{name(), coin() ? Target{} : anything(), name(), amount_or_default(2)};
      case Behaviour::Set:
        return any_of({Set{name(), value()}, Set{name(), {}, formula()}, Set{name(), {}, {}, mostly(anything())}});
      case Behaviour::Occupy:
        return Occupy{mostly(coin() ? Target(name()) : spot()), amount_or_default(2), !one_in(4), coin()};
      case Behaviour::Potter:
        return Potter{amount(8),
                      coin() ? Target{} : point(),
                      one_in(3) ? polygon() : Polygon{},
                      name_or_none(),
                      0.1F + amount(1),
                      1.1F + amount(1),
                      coin()};
      case Behaviour::Meet:
        return Meet{name(), one_in(4) ? count() : 1};
      case Behaviour::Choose:
        return choice();
      case Behaviour::Schedule:
        return Schedule{list(4, [&] { return entry(); })};
      case Behaviour::Until:
        return Until{std::vector(1, order()), condition_or_none(), amount_or_default(2)};
      case Behaviour::LookAt:
        return LookAt{coin() ? Target{} : anything(), amount_or_default(2)};
      case Behaviour::Reposition:
        return criteria();
      case Behaviour::FormUp:
        return FormUp{mostly(agent()), up_to(Formation::Ring), amount(3), amount(2)};
      case Behaviour::Routine:
        break;
    }
    return Routine{list(5, [&] { return order(); }), coin(), up_to(OnFailure::Stop), one_in(6)};
  }

  AgentDef agent_def() {
    return {.position = point(),
            .facing = direction(),
            .radius = amount(0.6F),
            .walk_speed = amount(5),
            .run_speed = amount(20),
            .acceleration = coin() ? instant : amount(20),
            .turn_rate = coin() ? instant : amount(20),
            .moved_by_host = one_in(6),
            .user_data = random_.next(),
            .priority = count(),
            .immovable = one_in(8),
            .avoided = !one_in(8),
            .tags = names(),
            .senses = senses(),
            .reactions = coin() ? reactions() : std::vector<Reaction>{},
            .inventory = stacks(),
            .capacity = one_in(4) ? static_cast<int>(below(8)) : -1,
            .opens_doors = !one_in(5),
            .terrain = terrain_rules(),
            .name = name_or_none(),
            .reach = amount(3),
            .suspended = one_in(20),
            .facts = list(2, [&] { return fact(); }),
            .faction = name_or_none(),
            .muted = one_in(20),
            .movement = movement(),
            .footprint = footprint(),
            .height = amount(2.5F),
            .turning_radius = one_in(4) ? amount(3) : 0};
  }
  SpotDef spot_def() {
    return {point(),        coin() ? Point{0, 0} : direction(), name(),  names(), one_in(4) ? name() : "",
            name_or_none(), coin() ? Point{0, 0} : direction(), below(9)};
  }
  DoorDef door_def() {
    const Vec2 span{amount(6) - 3, amount(6) - 3};
    return {point(),
            coin() ? Point{0, 0} : with_any_height(span),
            up_to(DoorState::Locked),
            name_or_none(),
            amount(1),
            amount_or_default(2),
            0,
            name_or_none()};
  }
  ZoneDef zone_def() {
    return {coin() ? polygon() : Polygon{},
            point(),
            amount(3),
            name_or_none(),
            name_or_none(),
            one_in(5),
            one_in(4) ? mostly(point()) : Target{},
            below(9),
            one_in(4) ? amount(2) : -limits::coordinate,
            one_in(4) ? 2 + amount(2) : limits::coordinate};
  }
  ObstacleDef obstacle_def() {
    const Vec2 half{amount(2), amount(1)};
    Polygon outline = one_in(6) ? polygon() : box({-half.x, -half.y}, half);
    if (coin()) outline.clear();
    return {point(), outline, amount(1.5F), amount(7), amount(2), one_in(4), below(9), name_or_none()};
  }
  /// Half start at a given point, so that agents get to take them.
  LinkDef link_def(Point likely_start) {
    return {coin() ? likely_start : point(),
            point(),
            up_to(LinkKind::Teleport),
            coin(),
            amount_or_default(3),
            amount_or_default(1),
            one_in(4) ? name() : "",
            name_or_none(),
            below(9)};
  }
  std::vector<TerrainRule> terrain_rules() {
    return list(3, [&] {
      return TerrainRule{one_in(20) ? name() : any_of({"water", "mud", "road"}), 0.1F + amount(5),
                         one_in(10) ? 10 : 0.1F + amount(2), one_in(4)};
    });
  }

  /// Fewer than `end` of them.
  template <class Make>
  std::vector<std::invoke_result_t<Make>> list(std::size_t end, Make make) {
    std::vector<std::invoke_result_t<Make>> made;
    for (std::uint32_t left = below(end); left > 0; --left) made.push_back(make());
    return made;
  }

 private:
  Point with_any_height(Vec2 flat) {
    if (coin()) return flat;
    const float height = coin() ? amount(1) : amount(4);
    return up_ == Up::Y ? Point{flat.x, height, flat.y} : Point{flat.x, flat.y, height};
  }

  /// Mostly one of the latest, which are likely to be alive. Now and then it has a wrong bit.
  template <class Kind>
  Id<Kind> recent(const std::vector<Id<Kind>>& ids, std::size_t latest) {
    Id<Kind> id = ids[ids.size() - 1 - below(one_in(10) ? ids.size() : std::min(ids.size(), latest))];
    if (one_in(100)) id.value ^= std::uint64_t{1} << below(64);
    return id;
  }

  base::Random& random_;
  const KnownIds& ids_;
  Up up_;
  bool in_reaction_ = false;
};

}  // namespace npc::test
