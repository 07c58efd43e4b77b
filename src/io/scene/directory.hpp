// The names in a scene, and what each stands for.
#pragma once

#include "io/scene/document.hpp"
#include "io/scene/region.hpp"

#include <npc/ids.hpp>
#include <npc/result.hpp>
#include <npc/target.hpp>

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace npc::io {

enum class Sort : std::uint8_t { Agent, Door, Item, Place, Zone, Link, Obstacle };
using Sorts = std::initializer_list<Sort>;

std::string_view word_for(Sort sort);

struct Named {
  Sort sort = Sort::Place;
  Origin origin{};
  Region region{};
  std::uint64_t id = 0;    ///< The value of its id, unless it is a place.
  bool is_broken = false;  ///< Its fault has been reported, so those who name it are not blamed too.
  std::string label{};     ///< A name that no other of its sort has: "sheep 3".
  bool is_numbered = false;

  /// Its id, or else its middle.
  [[nodiscard]] Target target() const;
};

class Directory {
 public:
  enum class Naming : std::uint8_t {
    Own,      ///< It goes by the name. If others do too, it is numbered as well.
    Group,    ///< It goes by the name, and is numbered.
    Unnamed,  ///< The name only says what it is, so it goes by that and a number.
  };

  /// The reference lasts as long as the directory.
  Named& add(Named thing, std::string_view name, Naming naming);

  /// A zone yields to anything else of its name.
  [[nodiscard]] std::vector<const Named*> find_all(std::string_view name, Sorts sorts) const;
  /// The error says what the name is instead, or suggests another.
  [[nodiscard]] Result<const Named*> find_one(std::string_view name, Sorts sorts) const;
  [[nodiscard]] const Named* find_label(Sort sort, std::string_view label) const;
  [[nodiscard]] const Named* find_target(const Target& target) const;

  void set_id(Named& thing, std::uint64_t id);
  /// Takes the other's places in place of its own.
  void take_places(const Directory& other);
  /// All but the places.
  [[nodiscard]] const std::deque<Named>& things() const { return things_; }

 private:
  using SortedName = std::pair<Sort, std::string>;
  [[nodiscard]] Error not_found(std::string_view name, Sorts sorts) const;

  std::deque<Named> things_;
  std::deque<Named> places_;
  std::map<SortedName, std::vector<const Named*>> by_name_;
  std::map<SortedName, int> last_number_;
  std::map<std::pair<Sort, std::uint64_t>, const Named*> by_id_;
};

}  // namespace npc::io
