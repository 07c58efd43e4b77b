// Values from C++ to GDScript.
#pragma once

#include "bindings/godot/conversion.hpp"

namespace npc::godot {

Variant to_godot(const Units& units, const Type& type, bool is_length, const void* from);
/// An object of the class for that type. Null for a null handle.
Variant wrap(const Units& units, const Type& type, bindings::Handle handle, bool is_owned);
/// Shows it in Godot's debugger.
void report(const Units& units, const Error& error);

}  // namespace npc::godot
