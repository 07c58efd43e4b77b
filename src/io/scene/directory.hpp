// The things and places of a scene, by name and by id.
#pragma once

#include "io/scene/document.hpp"
#include "io/scene/region.hpp"

#include <npc/world.hpp>

#include <deque>
#include <map>

namespace npc::io {

/// The values are stored in manifests.
enum class ThingType : std::uint8_t { Agent, Door, Item, Place, Zone, Link, Obstacle, Spot };
using ThingTypes = std::vector<ThingType>;

std::string_view word_for(ThingType type);

/// Hashes of what the file says of a thing, by which it is known again in an edited file.
struct Fingerprints {
  std::uint64_t place = 0;
  std::uint64_t settings = 0;
  std::uint64_t order = 0;
  std::uint64_t reactions = 0;

  auto operator<=>(const Fingerprints&) const = default;
};

struct Thing {
  ThingType type = ThingType::Place;
  Origin origin{};
  Region region{};
  bool is_broken = false;    ///< Its fault has been reported, so those who name it are not blamed too.
  std::string name{};        ///< Others may share it: "sheep".
  bool is_named = true;      ///< If not, `name` only says what it is, and finds nothing.
  std::uint32_t number = 0;  ///< Among those of its name, or 0.
  std::uint64_t id = 0;      ///< The value of its id, unless it is a place.
  Point start{};             ///< Where the world put it.
  Fingerprints fingerprints{};

  /// No other of its type has it: "sheep 3".
  [[nodiscard]] std::string label() const;
  /// Its id. A place has none.
  [[nodiscard]] Target handle() const;
  /// What an order aims at: the id of an agent, a door, an item or a spot, and otherwise the middle.
  [[nodiscard]] Target target() const {
    return type < ThingType::Place || type == ThingType::Spot ? handle() : region.middle;
  }
};

/// The thing with that id as the world has it now, if it is there.
std::optional<Thing> thing_in(const World& world, const Target& id);

/// It points into itself, so it can be moved but not copied.
class Directory {
 public:
  Directory() = default;
  Directory(Directory&&) noexcept = default;
  Directory& operator=(Directory&&) = default;

  /// It gets the next free number if it asks for one, or if its label is taken. The reference stays valid.
  Thing& add(Thing thing, bool is_numbered = false);
  void set_id(Thing& thing, std::uint64_t id);
  /// From now on lookups follow the names that the game gives in this world too. What they found there before is void.
  void follow(const World& world);

  /// A zone yields to anything else of its name. The game's things come after the scene's.
  [[nodiscard]] std::vector<const Thing*> find_all(std::string_view name, const ThingTypes& types) const;
  /// The error says what the name is instead, or suggests another.
  [[nodiscard]] Result<const Thing*> find_one(std::string_view name, const ThingTypes& types) const;
  /// Where a name stands for a point: a place or a zone, and failing those a door, an item or a spot too.
  [[nodiscard]] ThingTypes place_types(std::string_view name) const;
  [[nodiscard]] const Thing* find_id(const Target& id) const;
  /// Or the name that the game has given it since. Empty if there is neither.
  [[nodiscard]] std::string label_of(const Target& id) const;

  /// In the order in which they were added.
  [[nodiscard]] const std::deque<Thing>& things() const { return things_; }
  [[nodiscard]] std::deque<Thing>& things() { return things_; }

 private:
  using TypedName = std::pair<ThingType, std::string>;
  using TypedId = std::pair<ThingType, std::uint64_t>;
  [[nodiscard]] bool was_renamed(const Thing& thing) const;
  void add_matches(ThingType type, std::string_view name, std::vector<const Thing*>& found) const;
  [[nodiscard]] Error not_found(std::string_view name, const ThingTypes& types) const;

  std::deque<Thing> things_;
  std::map<TypedName, std::vector<const Thing*>> by_name_;
  std::map<TypedName, std::uint32_t> last_number_;
  std::map<TypedId, const Thing*> by_id_;
  const World* world_ = nullptr;
  mutable std::map<TypedId, Thing> games_things_;
};

}  // namespace npc::io
