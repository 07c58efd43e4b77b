// What a scene says of its whole world: the clock, facts and factions.
#pragma once

#include "io/scene/reader.hpp"

namespace npc::io {

struct SceneFile;

struct SocietyDef {
  std::optional<Clock> clock{};
  /// Sorted by name. It also has the facts that conditions read and nobody declares, as nothing.
  std::vector<Fact> facts{};
  std::vector<Place> places{};  ///< Those that conditions and facts name.
  std::vector<Standing> relations{};
};

/// Reads `clock`, `facts` and `factions`.
void read_society(Reader& reader, SceneFile& file);
/// Adds what it does not say already.
void add_to_society(SocietyDef& society, const SocietyDef& more);
/// Reports what these mention and nobody has, and adds to the file's facts what they need. `own` are the agent's facts.
/// Returns those that send it to other maps.
std::vector<Mention> settle_mentions(Reader& reader, SceneFile& file, std::span<const Mention> mentions,
                                     std::span<const Fact> own);

/// Gives a world what it lacks of the file's society, unless the file says the same as when it last did.
/// Returns whether it differs.
Result<bool> add_society(World& world, const SceneFile& file);
/// So that the next such call adds what is lacking, whatever the file says.
void forget_society(World& world);

}  // namespace npc::io
