// Values from GDScript to C++.
#pragma once

#include "bindings/godot/conversion.hpp"

namespace npc::godot {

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

}  // namespace npc::godot
