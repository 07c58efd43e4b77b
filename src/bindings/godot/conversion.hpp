// Values from GDScript to C++, and back. docs/godot.md has the table of what becomes what.
#pragma once

#include "bindings/godot/variant.hpp"
#include "bindings/reflection/handles.hpp"

#include <npc/orders.hpp>

namespace npc::godot {

using bindings::Member;
using bindings::Type;

/// What an `NpcUnits` says.
struct Units {
  Variant object;
  double per_metre = 1;
  bool is_2d = false;
  Variant nodes;  ///< A dictionary from agents' ids.

  explicit Units(const Variant& units);
};

class FromGodot {
 public:
  bindings::Refusal refusal;
  /// Of the call, for orders that are given as text.
  std::shared_ptr<bindings::Referent> world;
  AgentId agent;

  explicit FromGodot(const Units& units) : units_(units) {}

  /// `to` has its defaults.
  bool read(const Type& type, bool is_length, const Variant& from, void* to);
  std::shared_ptr<bindings::Referent> find_handle(const Type& type, const Variant& from);

 private:
  bool expected(std::string_view wanted, const Variant& found);
  bool read_kind(const Type& type, bool is_length, const Variant& from, void* to);
  bool read_number(const Type& type, bool is_length, const Variant& from, void* to);
  bool read_enumerator(const Type& type, const Variant& from, void* to);
  bool read_id(const Type& type, const Variant& from, void* to);
  bool read_vector(std::string_view type, bool is_length, const Variant& from, void* to);
  bool read_record(const Type& type, bool is_length, const Variant& from, void* to);
  bool read_fields(const Type& type, const Variant& from, void* to, std::string_view tag = {});
  bool read_value(const Type& type, const Variant& from, Value& to);
  bool read_alternative(const Member& kind, const Variant& from, void* to, std::string_view tag);
  bool read_target(const Type& type, const Variant& from, void* to);
  bool read_tagged(const Type& type, const Variant& from, void* to);
  bool read_order_text(const std::string& text, Order& to);
  bool read_list(const Type& type, bool is_length, const Variant& from, void* to);
  bool read_map(const Type& type, const Variant& from, void* to);

  const Units& units_;
  int depth_ = 0;
  std::size_t values_ = 0;
};

Variant to_godot(const Units& units, const Type& type, bool is_length, const void* from);
/// An object of the class for that type. Null for a null handle.
Variant wrap(const Units& units, const Type& type, bindings::Handle handle, bool is_owned);
/// Shows it in Godot's debugger.
void report(const Units& units, const Error& error);

}  // namespace npc::godot
