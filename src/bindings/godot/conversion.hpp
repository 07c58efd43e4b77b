// What both directions of conversion agree on. docs/godot.md has the table of what becomes what.
#pragma once

#include "bindings/godot/variant.hpp"
#include "bindings/reflection/handles.hpp"
#include "schema/table.hpp"

#include <npc/agent.hpp>

namespace npc::godot {

using bindings::Kind;
using bindings::Member;
using bindings::Object;
using bindings::Type;

/// What an `NpcUnits` says.
struct Units {
  Variant object;
  double per_metre = 1;
  bool is_2d = false;
  Variant nodes;  ///< A dictionary from agents' ids.

  explicit Units(const Variant& units)
      : object(units),
        per_metre(property(units, "per_metre").as<double>(GDEXTENSION_VARIANT_TYPE_FLOAT)),
        is_2d(property(units, "is_2d").truth()),
        nodes(property(units, "nodes")) {}
};

/// -1 and `instant` are marks, not lengths.
inline double scaled(double length, double factor) {
  return length == -1 || length >= instant * 0.99 ? length : length * factor;
}

/// The key of an id: "door" for a DoorId.
inline std::string word_for_id(const Type& type) {
  const std::string_view name = type.name;
  return schema::snake_case(name.substr(0, name.rfind("Id")));
}

inline const char* tag_of(const Type& variant) { return std::string_view(variant.name) == "Order" ? "do" : "event"; }

}  // namespace npc::godot
