#include "io/scene/directory.hpp"

#include "io/scene/spelling.hpp"
#include "io/text.hpp"
#include "schema/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npc::io {
namespace {

constexpr std::array every_type{ThingType::Agent, ThingType::Door, ThingType::Item,     ThingType::Place,
                                ThingType::Zone,  ThingType::Link, ThingType::Obstacle, ThingType::Spot};

/// "agent, door or item".
std::string words_for(const ThingTypes& types) {
  std::string words;
  for (const ThingType type : types) {
    if (!words.empty()) words += type == types.back() ? " or " : ", ";
    words += word_for(type);
  }
  return words;
}

Target handle_of(ThingType type, std::uint64_t id) {
  const std::array<Target, every_type.size()> handles{AgentId{id}, DoorId{id}, ItemId{id},     Target{},
                                                      ZoneId{id},  LinkId{id}, ObstacleId{id}, SpotId{id}};
  return handles[static_cast<std::size_t>(type)];
}

std::pair<ThingType, std::uint64_t> typed_id(const Target& handle) {
  const std::uint64_t id = handle.visit([]<class T>(const T& held) -> std::uint64_t {
    if constexpr (schema::IsId<T>) return held.value;
    return 0;
  });
  for (const ThingType type : every_type) {
    if (handle_of(type, id) == handle) return {type, id};
  }
  return {ThingType::Place, id};
}

template <class Def>
Region region_of(const Def& def, Up /*up*/) {
  return {def.position};
}
Region region_of(const LinkDef& def, Up /*up*/) { return {def.from}; }
Region region_of(const ZoneDef& def, Up up) {
  return def.area.empty() ? circle_region(def.centre, def.radius, up)
                          : polygon_region(def.area, height_of(def.centre, up), up);
}

}  // namespace

std::string_view word_for(ThingType type) {
  constexpr std::array<std::string_view, every_type.size()> words{"agent", "door", "item",     "place",
                                                                  "zone",  "link", "obstacle", "spot"};
  return words[static_cast<std::size_t>(type)];
}

std::string Thing::label() const { return number == 0 ? name : fmt::format("{} {}", name, number); }
Target Thing::handle() const { return handle_of(type, id); }

std::optional<Thing> thing_in(const World& world, const Target& id) {
  return id.visit([&]<class T>(const T& held) -> std::optional<Thing> {
    if constexpr (schema::IsId<T>) {
      if (const auto def = world.definition(held)) {
        Thing thing;
        thing.type = typed_id(id).first;
        thing.region = region_of(*def, world.map().up());
        thing.name = def->name;

        thing.id = held.value;
        thing.start = thing.region.middle;
        // Only a door's jambs are the same in a save of any format.
        if constexpr (std::same_as<T, DoorId>) thing.start = world.door(held)->from;
        return thing;
      }
    }
    return std::nullopt;
  });
}

Thing& Directory::add(Thing thing, bool is_numbered) {
  Thing& added = things_.emplace_back(std::move(thing));
  const TypedName key(added.type, added.name);
  if (is_numbered || by_name_.contains({added.type, added.label()})) {
    std::uint32_t& number = last_number_.try_emplace(key, is_numbered ? 0 : 1).first->second;
    do {
      added.number = ++number;
    } while (by_name_.contains({added.type, added.label()}));
  }
  if (added.number != 0) by_name_[{added.type, added.label()}].push_back(&added);
  // The first of a name had no need of a number until now.
  if (const auto first = by_name_.find(key);
      added.number > 1 && first != by_name_.end() && first->second[0]->number == 0)
    by_name_.try_emplace({added.type, added.name + " 1"}, 1, first->second[0]);
  if (added.is_named) by_name_[key].push_back(&added);
  if (added.id != 0) set_id(added, added.id);
  return added;
}

void Directory::set_id(Thing& thing, std::uint64_t id) {
  thing.id = id;
  by_id_[{thing.type, id}] = &thing;
}

void Directory::follow(const World& world) {
  world_ = &world;
  games_things_.clear();
}

bool Directory::was_renamed(const Thing& thing) const {
  const std::string name = world_ != nullptr ? world_->name_of(thing.handle()) : "";
  return !name.empty() && (name != thing.name || !thing.is_named);
}

void Directory::add_matches(ThingType type, std::string_view name, std::vector<const Thing*>& found) const {
  if (const auto entry = by_name_.find({type, std::string(name)}); entry != by_name_.end()) {
    std::ranges::copy_if(entry->second, std::back_inserter(found),
                         [&](const Thing* one) { return !was_renamed(*one); });
  }
  if (world_ == nullptr) return;
  for (const Target& id : world_->find_all(name)) {
    const Thing* known = find_id(id);
    if (typed_id(id).first != type || (known != nullptr && !was_renamed(*known))) continue;
    if (std::optional<Thing> live = thing_in(*world_, id)) found.push_back(&(games_things_[typed_id(id)] = *live));
  }
}

std::vector<const Thing*> Directory::find_all(std::string_view name, const ThingTypes& types) const {
  std::vector<const Thing*> found;
  for (const ThingType type : every_type) {
    if (std::ranges::count(types, type) > 0 && (type != ThingType::Zone || found.empty()))
      add_matches(type, name, found);
  }
  return found;
}

Result<const Thing*> Directory::find_one(std::string_view name, const ThingTypes& types) const {
  std::vector<const Thing*> found = find_all(name, types);
  if (found.empty()) return not_found(name, types);
  // What the game adds never takes a name from the scene's own, nor makes it ambiguous.
  const auto is_games = [&](const Thing* one) { return one->id != 0 && find_id(one->handle()) != one; };
  if (world_ != nullptr && !std::ranges::all_of(found, is_games)) std::erase_if(found, is_games);
  if (found.size() == 1) return found.front();
  const Thing& last = *found.back();
  if (found.front()->type != last.type) {
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("{} is the name of one {} and one {}; rename either", excerpt(name),
                             word_for(found.front()->type), word_for(last.type))};
  }
  return Error{ErrorCode::InvalidArgument,
               fmt::format("{} {}s are called {}{}", found.size(), word_for(last.type), excerpt(name),
                           last.number == 0 ? "" : "; name one of them, such as " + excerpt(last.label()))};
}

ThingTypes Directory::place_types(std::string_view name) const {
  ThingTypes types{ThingType::Place, ThingType::Zone};
  if (find_all(name, types).empty()) types.insert(types.end(), {ThingType::Door, ThingType::Item});
  if (find_all(name, types).empty() && !find_all(name, {ThingType::Spot}).empty()) types.push_back(ThingType::Spot);
  return types;
}

Error Directory::not_found(std::string_view name, const ThingTypes& types) const {
  const std::string complaint = fmt::format("no {} is called {}", words_for(types), excerpt(name));
  for (const ThingType type : every_type) {
    if (find_all(name, {type}).empty()) continue;
    return {ErrorCode::UnknownId, fmt::format("{}; that is one of the {}s", complaint, word_for(type))};
  }
  Speller speller(name);
  for (const ThingType type : types) {
    for (auto entry = by_name_.lower_bound({type, ""}); entry != by_name_.end() && entry->first.first == type;
         ++entry) {
      // The members of a large group would crowd out every other name.
      const bool is_member = entry->second.front()->name != entry->first.second;
      if (entry->first.second != name && (!is_member || name.find(' ') != std::string_view::npos)) {
        speller.consider(entry->first.second);
      }
    }
  }
  return {ErrorCode::UnknownId, complaint + speller.advice()};
}

const Thing* Directory::find_id(const Target& id) const {
  const auto entry = by_id_.find(typed_id(id));
  return entry == by_id_.end() ? nullptr : entry->second;
}

std::string Directory::label_of(const Target& id) const {
  const Thing* thing = find_id(id);
  if (thing != nullptr && !was_renamed(*thing)) return thing->label();
  return world_ != nullptr ? world_->name_of(id) : "";
}

}  // namespace npc::io
