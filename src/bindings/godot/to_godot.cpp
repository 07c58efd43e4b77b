#include "bindings/godot/to_godot.hpp"

#include <cstring>

namespace npc::godot {
namespace {

Variant number_to_godot(const Type& type, double factor, const void* from) {
  if (type.kind == Kind::Real && type.size == sizeof(float))
    return real(scaled(*static_cast<const float*>(from), factor));
  if (type.kind == Kind::Real) return real(*static_cast<const double*>(from));
  if (type.kind == Kind::Signed) return integer(*static_cast<const int*>(from));
  std::int64_t whole = 0;
  std::memcpy(&whole, from, type.size);
  return type.kind == Kind::Bool ? truth(whole != 0) : integer(whole);
}

Variant id_to_godot(const Units& units, const Type& type, const void* from) {
  const Variant number = integer(*static_cast<const std::int64_t*>(from));
  if (!number.truth()) return {};
  if (std::string_view(type.name) == "AgentId") return units.nodes.get(number).value_or(number);
  Variant tagged = Variant::of_type(dictionary);
  tagged.set(Variant::of_text(word_for_id(type)), number);
  return tagged;
}

Variant value_to_godot(const Units& units, const Type& type, const Value& value) {
  if (value.kind == ValueKind::Number) return real(value.number);
  if (value.kind == ValueKind::Truth) return truth(value.truth());
  if (value.kind == ValueKind::Text) return Variant::of_text(value.text);
  Variant target = to_godot(units, *called(type.members, "target")->type, false, &value.target);
  if (!is_text(target)) return target;
  Variant named = Variant::of_type(dictionary);
  named.set(Variant::of_text("name"), target);
  return named;
}

Variant record_to_godot(const Units& units, const Type& type, float factor, const void* from) {
  const std::string_view name = type.name;
  if (name == "Vec2") return Variant::of(vector2, *static_cast<const Vec2*>(from) * factor);
  if (name == "Vec3" || name == "Point") {
    Vec3 vector;
    std::memcpy(&vector, from, sizeof(vector));
    const bool is_flat = units.is_2d || (name == "Point" && !static_cast<const Point*>(from)->has_height);
    return Variant::of(is_flat ? vector2 : vector3, vector * factor);
  }
  if (name == "TileIndex") return Variant::of(GDEXTENSION_VARIANT_TYPE_VECTOR2I, *static_cast<const TileIndex*>(from));
  if (name == "Value") return value_to_godot(units, type, *static_cast<const Value*>(from));
  if (name == "Colour") {
    const auto share = [from](std::size_t i) {
      return static_cast<float>(static_cast<const std::uint8_t*>(from)[i]) / 255;
    };
    return Variant::of(GDEXTENSION_VARIANT_TYPE_COLOR, std::array{share(0), share(1), share(2), share(3)});
  }
  Variant fields = Variant::of_type(dictionary);
  for (const Member& field : type.members) {
    fields.set(Variant::of_text(field.name),
               to_godot(units, *field.type, field.is_length, static_cast<const char*>(from) + field.offset));
  }
  return fields;
}

Variant variant_to_godot(const Units& units, const Type& type, const void* from) {
  for (const Member& kind : type.members) {
    const void* held = kind.type != nullptr ? kind.get_if(from) : nullptr;
    if (held == nullptr) continue;
    Variant value = to_godot(units, *kind.type, kind.is_length, held);
    if (std::string_view(type.name) != "Target") value.set(Variant::of_text(tag_of(type)), Variant::of_text(kind.name));
    return value;
  }
  return {};
}

Variant list_to_godot(const Units& units, const Type& type, bool is_length, const void* from) {
  const auto [data, count] = type.operations.elements(from);
  if (type.kind == Kind::Optional) return count > 0 ? to_godot(units, *type.element, is_length, data) : Variant();
  if (std::string_view(type.name) == "ByteList")
    return Variant::of_bytes({static_cast<const std::uint8_t*>(data), count});
  Variant list = Variant::of_type(GDEXTENSION_VARIANT_TYPE_ARRAY);
  if (count > 0) list.call("resize", std::array{integer(static_cast<std::int64_t>(count))});
  for (std::size_t i = 0; i < count; ++i) {
    list.set(integer(static_cast<std::int64_t>(i)),
             to_godot(units, *type.element, is_length, static_cast<const char*>(data) + i * type.element->size));
  }
  return list;
}

}  // namespace

Variant wrap(const Units& units, const Type& type, bindings::Handle handle, bool is_owned) {
  if (handle == 0) return {};
  const std::array arguments{Variant::of_text(type.name), integer(static_cast<std::int64_t>(handle)), truth(is_owned)};
  return units.object.call("_wrap", arguments).value_or(Variant());
}

void report(const Units& units, const Error& error) {
  units.object.call("_report", std::array{integer(static_cast<int>(error.code)), Variant::of_text(error.message)});
}

Variant to_godot(const Units& units, const Type& type, bool is_length, const void* from) {
  const double factor = is_length ? units.per_metre : 1;
  switch (type.kind) {
    case Kind::Text:
      return Variant::of_text(*static_cast<const std::string*>(from));
    case Kind::Id:
      return id_to_godot(units, type, from);
    case Kind::Record:
      return record_to_godot(units, type, static_cast<float>(factor), from);
    case Kind::Variant:
      return variant_to_godot(units, type, from);
    case Kind::List:
    case Kind::Array:
    case Kind::Optional:
      return list_to_godot(units, type, is_length, from);
    case Kind::Handle:
      return wrap(units, type, adopt_copy(type, from, 0), true);
    case Kind::Map:
    case Kind::Callback:
      return {};
    default:
      return number_to_godot(type, factor, from);
  }
}

}  // namespace npc::godot
