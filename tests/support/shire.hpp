// Small realms for tests.
#pragma once

#include "support/catch.hpp"

#include <npc/npc.hpp>

#include <glm/geometric.hpp>

namespace npc::test {

/// A realm that keeps its events and errors, and fails the test on an error that nobody has taken.
class Shire {
 public:
  explicit Shire(int steps_per_second = 30)
      : realm(Realm::create({.steps_per_second = steps_per_second,
                             .on_error = [this](const Error& error) { errors.push_back(error.message); }})
                  .value()) {
    realm.on_any([this](std::string_view map, const Event& event) { log.push_back({std::string(map), event}); });
  }
  ~Shire() {
    CAPTURE(errors);
    CHECK(errors.empty());
  }
  Shire(const Shire&) = delete;
  Shire(Shire&&) = delete;
  Shire& operator=(const Shire&) = delete;
  Shire& operator=(Shire&&) = delete;

  /// Tiles of 1 m, in which `#` is a wall. Each letter is a place of that name.
  World& add(std::string_view name, const std::vector<std::string_view>& rows) {
    TileMapDef def{.width = static_cast<int>(rows.front().size()), .height = static_cast<int>(rows.size())};
    std::vector<Place> places;
    for (std::size_t y = 0; y < rows.size(); ++y) {
      for (std::size_t x = 0; x < rows[y].size(); ++x) {
        def.blocked.push_back(rows[y][x] == '#' ? 1 : 0);
        if (rows[y][x] != '#' && rows[y][x] != '.') places.push_back({{rows[y][x]}, Vec2(x, y) + 0.5F});
      }
    }
    World& world = *realm.add_map(name, {.map = Map::from_tiles(def).value()}).value();
    for (const Place& place : places) world.set_place(place).value();
    return world;
  }
  PortalId join(const std::string& from, const std::string& to) { return realm.add_portal({from, to}).value(); }

  /// A town, whose places A and B lead into an inn and a cave. The inn has a cellar beyond its place C.
  void add_town() {
    add("town", {"A..........B", "............", "....s.......", "............", "..........w."});
    add("inn", {"A.......", "........", "......b.", "C......."});
    add("cellar", {"C....", "....k"});
    add("cave", {"B.......", ".......d"});
    join("town/A", "inn/A");
    join("town/B", "cave/B");
    join("inn/C", "cellar/C");
  }

  [[nodiscard]] World& world(std::string_view map) { return *realm.world(map); }
  [[nodiscard]] Vec2 at(std::string_view place) const {
    const std::size_t slash = place.find('/');
    const std::vector<Place> places = realm.world(place.substr(0, slash))->places();
    const Point point = std::ranges::find(places, place.substr(slash + 1), &Place::name)->position;
    return {point.x, point.y};
  }
  AgentId spawn(std::string_view place, AgentDef def = {}) {
    def.position = at(place);
    return world(place.substr(0, place.find('/'))).spawn(def).value();
  }
  [[nodiscard]] Agent agent(AgentId id) const { return realm.world_of(id)->agent(id).value(); }
  [[nodiscard]] bool is_at(AgentId id, std::string_view place, float within = 0.2F) const {
    return realm.map_of(id) == place.substr(0, place.find('/')) &&
           glm::distance(Vec2(agent(id).position), at(place)) < within;
  }

  [[nodiscard]] bool run_until(const std::function<bool()>& done, double most_seconds = 90) {
    for (const double end = realm.time() + most_seconds; !done(); realm.step().value()) {
      if (realm.time() >= end) return false;
    }
    return true;
  }
  [[nodiscard]] bool gets_to(AgentId id, std::string_view place, float within = 0.2F) {
    return run_until([&] { return is_at(id, place, within); });
  }

  template <class E>
  [[nodiscard]] std::vector<E> events(AgentId id = {}) const {
    std::vector<E> found;
    for (const RealmEvent& one : log) {
      if (const E* wanted = std::get_if<E>(&one.event); wanted != nullptr && (!id || wanted->agent == id))
        found.push_back(*wanted);
    }
    return found;
  }
  /// The maps that it has come to, with a space after each.
  [[nodiscard]] std::string trail_of(AgentId id) const {
    std::string trail;
    for (const ChangedMap& change : events<ChangedMap>(id)) trail += change.to + ' ';
    return trail;
  }
  /// Whether the call was refused with these words, and the game's handler told.
  template <class T>
  [[nodiscard]] bool is_refused(const Result<T>& result, std::string_view words) {
    UNSCOPED_INFO((result ? "it was accepted" : result.error().message));
    return !std::exchange(errors, {}).empty() && !result && result.error().message.find(words) != std::string::npos;
  }

  std::vector<RealmEvent> log;
  std::vector<std::string> errors;
  Realm realm;
};

}  // namespace npc::test
