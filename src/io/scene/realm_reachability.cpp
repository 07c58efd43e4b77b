// The check that each character of a realm can get to the places on other maps that its orders name.
#include "io/scene/read_realm.hpp"

#include <cmath>

namespace npc::io {
namespace {

/// So many take some seconds.
constexpr int most_itineraries = 20'000;

class FarGoalChecker {
 public:
  FarGoalChecker(const LoadedRealm& loaded, Problems& problems) : loaded_(loaded), problems_(problems) {}

  void check(const Entry& entry) {
    for (const Mention& goal : entry.far_goals) {
      const auto cut_off =
          std::ranges::find_if(entry.things, [&](const Thing* agent) { return !can_reach({agent->id}, goal.word); });
      if (cut_off == entry.things.end()) continue;
      problems_.warning(goal.origin, fmt::format("{} is unreachable for {}: no way that it may take leads there",
                                                 excerpt(goal.word), excerpt((*cut_off)->label())));
    }
  }

  [[nodiscard]] bool has_given_up() const { return itineraries_ > most_itineraries; }

 private:
  bool has_way(const std::function<Result<float>()>& measure) {
    if (++itineraries_ > most_itineraries) return true;
    const Result<float> metres = measure();
    return metres && std::isfinite(*metres);
  }

  bool can_enter(AgentId id, const std::string& map) {
    const auto leads_there = [&](const Portal& portal) {
      return std::ranges::any_of(
          std::array{&portal.definition.from, &portal.definition.to}, [&](const std::string* end) {
            return end->starts_with(map + '/') && has_way([&] { return loaded_.realm.walking_distance(id, *end); });
          });
    };
    return loaded_.realm.map_of(id) == map || std::ranges::any_of(loaded_.realm.portals(), leads_there);
  }

  /// An agent may come to it, and of a map in another realm nothing is known.
  bool can_reach(AgentId id, const std::string& name) {
    const std::string map = name.substr(0, name.find('/'));
    const auto scene = loaded_.scenes.find(map);
    if (scene == loaded_.scenes.end()) return true;
    if (map == name) return can_enter(id, map);
    const std::string word = name.substr(map.size() + 1);
    const Directory& names = scene->second.file.directory;
    if (!names.find_all(word, {ThingType::Agent}).empty()) return true;
    std::vector<Point> points;
    for (const Thing* thing :
         names.find_all(word, {ThingType::Place, ThingType::Zone, ThingType::Door, ThingType::Item}))
      points.push_back(thing->region.middle);
    for (const Spot& spot : scene->second.world().spots()) {
      if (spot.definition.name == word || std::ranges::count(spot.definition.tags, word) > 0)
        points.emplace_back(spot.position);
    }
    return std::ranges::any_of(points, [&](const Point& point) {
      return has_way([&] { return loaded_.realm.walking_distance(id, map, point); });
    });
  }

  const LoadedRealm& loaded_;
  Problems& problems_;
  int itineraries_ = 0;
};

}  // namespace

void warn_of_unreachable_goals(LoadedRealm& loaded, Problems& problems) {
  // A portal that is missing for a fault would cut off all that is beyond it.
  if (problems.failed()) return;
  for (const auto& entry : loaded.scenes) {
    World& world = entry.second.world();
    for (const Door& door : world.doors()) world.set_door_state(door.id, DoorState::Open).value();
  }
  FarGoalChecker checker(loaded, problems);
  for (const auto& entry : loaded.scenes) {
    warn_of_unreachable_goals(entry.second, problems);
    for (const Entry& listed : entry.second.file.entries) checker.check(listed);
  }
  if (checker.has_given_up())
    problems.note(loaded.file.origin,
                  fmt::format("only the first {} ways to other maps were checked", most_itineraries));
}

}  // namespace npc::io
