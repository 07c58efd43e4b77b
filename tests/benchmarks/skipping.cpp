// Eight hours of a realm by stepping, unwatched, and in one skip.
//
//     benchmark-skipping [MAPS]      by default 50, with 20 characters for each
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <chrono>

namespace {

using namespace npc;

constexpr int maps_in_district = 10;
constexpr int people_per_map = 20;

/// A square with a block of houses every 16 m.
Map streets() {
  ShapeMapDef def{.floors = {box({0, 0}, {64, 64})}};
  for (int block = 0; block < 16; ++block) {
    const Vec2 low(4 + 16 * (block % 4), 4 + 16 * (block / 4));
    def.walls.push_back(box(low, low + 8.0F));
  }
  return Map::from_shapes(def).value();
}

void add_house(Realm& realm, const std::string& name, const Map& map) {
  World& house = *realm.add_map(name, {.map = map}).value();
  house.set_place({"door", {8, 0.5}});
  house.set_place({"hall", {8, 4}, box({1, 1}, {15, 6})});
  for (int bed = 0; bed < 24; ++bed)
    house.add_spot({.position = {1 + 2 * (bed % 8), 9 + 3 * (bed / 8)}, .name = fmt::format("bed {}", bed)}).value();
}

/// Districts in a row, each of a map of streets and nine houses. Most work in the streets and sleep in beds of their
/// own. One in twenty patrols all night.
Realm make_realm(int maps, const Clock& clock) {
  Realm realm;
  realm.set_clock(clock);
  const Map outdoors = streets();
  const Map indoors =
      Map::from_shapes({.floors = {box({0, 0}, {16, 17})}, .walls = {box({3, 6.5}, {13, 7.5})}}).value();
  for (int district = 0; district < maps / maps_in_district; ++district) {
    const std::string name = fmt::format("streets {}", district);
    World& world = *realm.add_map(name, {.map = outdoors}).value();
    world.set_place({"west", {0.5, 32}});
    world.set_place({"east", {63.5, 32}});
    if (district > 0) realm.add_portal({fmt::format("streets {}/east", district - 1), name + "/west"}).value();
    for (int house = 0; house < maps_in_district - 1; ++house) {
      const std::string home = fmt::format("house {} {}", district, house);
      add_house(realm, home, indoors);
      const int row = house / 3;
      world.set_place({home, {8 + 16 * (house % 3), 12.5 + 16 * row}});
      realm.add_portal({fmt::format("{}/{}", name, home), home + "/door"}).value();
    }
    for (int person = 0; person < maps_in_district * people_per_map; ++person) {
      const auto anywhere = [&](int n) {
        return outdoors.random_point({.from = {1, 1}, .seed = static_cast<std::uint64_t>(4 * person + n)}).value();
      };
      const std::string home = fmt::format("house {} {}", district, person % (maps_in_district - 1));
      const Schedule day{
          {{.at = 6, .order = Wander{.radius = 8, .home = anywhere(0)}},
           {.at = 19, .order = Potter{.home = home + "/hall"}},
           {.at = 22, .order = Occupy{fmt::format("{}/bed {}", home, person / (maps_in_district - 1))}}}};
      const AgentId id =
          world.spawn({.position = anywhere(0), .facts = {{.name = "hunger", .value = 0, .drift = 0.001}}}).value();
      world.order(id, person % 20 == 0 ? Order(Patrol{{anywhere(1), anywhere(2), anywhere(3)}}) : Order(day)).value();
    }
  }
  realm.run_for(clock.day_seconds / 12);
  return realm;
}

template <class Run>
double milliseconds_of(Run run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void measure(int maps, double hour, double day_seconds) {
  const double eight_hours = day_seconds / 3;
  Realm realm = make_realm(maps, {.hour = hour - 2, .day_seconds = day_seconds});
  RealmCheckpoint start;
  realm.save(start).value();
  const double stepped = milliseconds_of([&] { realm.run_for(eight_hours); });
  realm.restore(start).value();
  realm.watch_only({});
  const double unwatched = milliseconds_of([&] { realm.run_for(eight_hours); });
  realm.restore(start).value();
  const double skipped = milliseconds_of([&] { realm.skip(eight_hours); });
  fmt::print("{:3} min  {:4}  {:5.0f} ms  {:5.0f} ms {:3.0f}%  {:5.1f} ms {:.2f}%\n", day_seconds / 60, hour, stepped,
             unwatched, 100 * unwatched / stepped, skipped, 100 * skipped / stepped);
}

}  // namespace

int main(int count, char** arguments) {
  const auto maps = static_cast<int>(count > 1 ? std::strtol(arguments[1], nullptr, 10) : 50);
  fmt::print("{} characters on {} maps\nday      from   stepped      unwatched         skipped\n",
             maps * people_per_map, maps);
  for (const double day_seconds : {Clock{}.day_seconds, 3 * Clock{}.day_seconds}) {
    for (const double hour : {5.5, 15.5, 21.5}) measure(maps, hour, day_seconds);
  }
}
