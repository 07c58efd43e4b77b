#include "io/scene/other_maps.hpp"

#include "io/scene/spelling.hpp"

namespace npc::io {
namespace {

std::pair<std::string_view, std::string_view> split_at_slash(std::string_view name) {
  const std::size_t slash = std::min(name.find('/'), name.size());
  return {name.substr(0, slash), name.substr(std::min(slash + 1, name.size()))};
}

const Thing* agent_on_any_map(const OtherMaps& realm, std::string_view name) {
  for (const auto& entry : realm.maps) {
    const std::vector<const Thing*> found = entry.second.directory->find_all(name, {ThingType::Agent});
    if (!found.empty()) return found.front();
  }
  return nullptr;
}

}  // namespace

bool names_another_map(const Reader& reader, std::string_view name) {
  const std::string_view map = split_at_slash(name).first;
  return reader.realm != nullptr && (reader.realm->maps.contains(map) || reader.realm->beyond.contains(map));
}

bool is_on_another_map(const Reader& reader, std::string_view name) {
  if (!names_another_map(reader, name)) return false;
  const auto [map, word] = split_at_slash(name);
  const auto there = reader.realm->maps.find(map);
  const ThingTypes all{ThingType::Agent, ThingType::Door, ThingType::Item, ThingType::Place, ThingType::Zone};
  return map == name || there == reader.realm->maps.end() || there->second.spot_words.contains(word) ||
         !there->second.directory->find_all(word, all).empty();
}

bool is_far_target(const Reader& reader, std::string_view name, const Spec& spec) {
  if (reader.realm == nullptr || (spec.aims & schema::aim::name) == 0) return false;
  const bool is_bare = name.find('/') == std::string_view::npos;
  if (is_bare && (spec.aims & schema::aim::agent) != 0 && agent_on_any_map(*reader.realm, name) != nullptr) return true;
  return names_another_map(reader, name) && (!is_bare || (spec.aims & schema::aim::point) != 0);
}

std::optional<Target> read_far_target(Reader& reader, const Node& name, const ThingTypes& types, const Spec& spec) {
  const auto [map, word] = split_at_slash(name.text);
  const auto there = reader.realm->maps.find(map);
  const bool takes_spots = (spec.aims & (schema::aim::spot | schema::aim::point)) != 0;
  const Thing* thing = map == name.text ? agent_on_any_map(*reader.realm, map) : nullptr;
  if (map != name.text && there != reader.realm->maps.end() &&
      !(takes_spots && there->second.spot_words.contains(word))) {
    const Result<const Thing*> found =
        there->second.directory->find_one(word, types.empty() ? ThingTypes{ThingType::Spot} : types);
    if (!found && reader.has_lost_names) {
      ++reader.passed_over;
      return std::nullopt;
    }
    if (!found) return reader.fail(name.origin, "on the map {}, {}", excerpt(map), found.error().message);
    thing = *found;
  }
  // The world does not know the number in "sheep 3".
  if (thing != nullptr && thing->type != ThingType::Place && thing->name != (map == name.text ? map : word))
    return thing->handle();
  reader.mentions.push_back({Mention::As::Elsewhere, name.text, name.origin});
  return name.text;
}

std::string advice_on_other_maps(const Reader& reader, std::string_view name, const ThingTypes& types) {
  if (reader.realm == nullptr) return {};
  if (is_on_another_map(reader, name)) return "; only a place of this map will do here";
  for (const auto& [map, names] : reader.realm->maps) {
    if (map != reader.map && !names.directory->find_all(name, types).empty())
      return fmt::format("; for that on another map, write {}", excerpt(fmt::format("{}/{}", map, name)));
  }
  const auto [map, word] = split_at_slash(name);
  if (map == name || names_another_map(reader, name)) return {};
  return fmt::format("; nor has the realm a map called {}{}", excerpt(map), Speller(map, reader.realm->maps).advice());
}

}  // namespace npc::io
