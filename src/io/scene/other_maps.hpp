// The names by which one scene of a realm means things in the others. They stay names, for the realm to look up.
#pragma once

#include "io/scene/reader.hpp"

namespace npc::io {

struct OtherMaps {
  struct Names {
    const Directory* directory = nullptr;
    std::set<std::string, std::less<>> spot_words{};  ///< The names and tags of its spots.
  };

  std::map<std::string, Names, std::less<>> maps{};
  std::set<std::string, std::less<>> beyond{};  ///< Those that portals lead out to. Nothing is known of them.
};

/// Whether it is the name of one of the realm's maps, or starts with one and a slash.
bool names_another_map(const Reader& reader, std::string_view name);
/// Whether `names_another_map`, and that map has something of the name, or may have.
bool is_on_another_map(const Reader& reader, std::string_view name);
/// Whether it `names_another_map`, or is that of an agent there and may be aimed at.
bool is_far_target(const Reader& reader, std::string_view name, const Spec& spec);
/// For such a name. `types` are those of the things that the order can aim at.
std::optional<Target> read_far_target(Reader& reader, const Node& name, const ThingTypes& types, const Spec& spec);
/// What to add to the complaint that the scene's own map has no such thing.
std::string advice_on_other_maps(const Reader& reader, std::string_view name, const ThingTypes& types);

}  // namespace npc::io
