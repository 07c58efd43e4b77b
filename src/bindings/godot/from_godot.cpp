#include "bindings/godot/from_godot.hpp"

#include "bindings/godot/to_godot.hpp"
#include "schema/orders.hpp"

#include <npc/io/order_text.hpp>
#include <npc/io/scene.hpp>

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <list>

namespace npc::godot {
namespace {

/// Of an agent node, or of the parent that it moves. Nil for anything else.
Variant agent_id_of(const Variant& node) {
  return property(node.get(Variant::of_text("metadata/npc_agent")).value_or(node), "agent_id");
}

std::string names_in(const Type& type) {
  std::string names;
  for (const Member& member : type.members) names.append(names.empty() ? "" : ", ").append(member.name);
  return names;
}

class CallableCallee final : public bindings::Callee {
 public:
  CallableCallee(const Type& type, Variant callable, Variant units)
      : type_(type), callable_(std::move(callable)), units_(std::move(units)) {}

  bool call(std::span<const void* const> arguments, void* result) override {
    const Units units(units_);
    std::list<bindings::Loan> loans;
    std::vector<Variant> values;
    for (const Member& parameter : type_.members) {
      const void* argument = arguments[values.size()];
      values.push_back(
          parameter.type->kind == Kind::Handle
              ? wrap(units, *parameter.type, loans.emplace_back(*parameter.type, argument, 0).handle(), false)
              : to_godot(units, *parameter.type, parameter.is_length, argument));
    }
    const std::optional<Variant> answer = callable_.call("call", values);
    if (!answer) {
      report(units, {ErrorCode::InvalidArgument,
                     fmt::format("{} has been freed, or does not take ({})", callable_.text(), names_in(type_))});
    }
    if (!answer || answer->type() == nil) return false;
    if (result == nullptr) return answer->truth();
    FromGodot in(units);
    if (in.read(*type_.element, false, *answer, result)) return true;
    in.refusal.within("its result");
    report(units, in.refusal.as_error(callable_.text()));
    return false;
  }

 private:
  const Type& type_;
  Variant callable_;
  Variant units_;
};

}  // namespace

bool FromGodot::expected(std::string_view wanted, const Variant& found) {
  constexpr std::size_t longest = 60;
  const std::string text = found.text();
  return refusal.refuse(fmt::format("is {}; expected {}", text.size() > longest ? "something else" : text, wanted));
}

std::shared_ptr<bindings::Referent> FromGodot::find_handle(const Type& type, const Variant& from) {
  return find(static_cast<bindings::Handle>(property(from, "_handle").as_integer()), type, refusal);
}

bool FromGodot::read(const Type& type, bool is_length, const Variant& from, void* to) {
  if (depth_ == bindings::deepest_value)
    return refusal.refuse("is nested too deeply, or holds itself", ErrorCode::LimitExceeded);
  if (type.kind == Kind::Variant && ++values_ > bindings::most_values)
    return refusal.refuse("is one value too many for a call", ErrorCode::LimitExceeded);
  ++depth_;
  const bool is_read = read_kind(type, is_length, from, to);
  --depth_;
  return is_read;
}

bool FromGodot::read_kind(const Type& type, bool is_length, const Variant& from, void* to) {
  switch (type.kind) {
    case Kind::Bool:
      *static_cast<bool*>(to) = from.truth();
      return from.type() == GDEXTENSION_VARIANT_TYPE_BOOL || expected("true or false", from);
    case Kind::Text:
      *static_cast<std::string*>(to) = from.text();
      return is_text(from) || expected("text", from);
    case Kind::Enum:
      return read_enumerator(type, from, to);
    case Kind::Id:
      return read_id(type, from, to);
    case Kind::Record:
      return read_record(type, is_length, from, to);
    case Kind::Variant:
      return std::string_view(type.name) == "Target" ? read_target(type, from, to) : read_tagged(type, from, to);
    case Kind::Optional:
      return from.type() == nil || read(*type.element, is_length, from, type.operations.resize(to, 1));
    case Kind::List:
    case Kind::Array:
      return read_list(type, is_length, from, to);
    case Kind::Map:
      return read_map(type, from, to);
    case Kind::Handle: {
      const std::shared_ptr<bindings::Referent> found = find_handle(type, from);
      if (found) type.operations.copy(to, found->object);
      return found != nullptr;
    }
    case Kind::Callback:
      if (from.type() != GDEXTENSION_VARIANT_TYPE_CALLABLE) return from.type() == nil || expected("a Callable", from);
      if (from.truth()) type.operations.bind(to, std::make_shared<CallableCallee>(type, from, units_.object));
      return true;
    default:
      return read_number(type, is_length, from, to);
  }
}

bool FromGodot::read_number(const Type& type, bool is_length, const Variant& from, void* to) {
  if (!is_number(from)) return expected("a number", from);
  const auto number = from.as<double>(GDEXTENSION_VARIANT_TYPE_FLOAT);
  if (type.kind == Kind::Real && type.size == sizeof(float)) {
    *static_cast<float*>(to) = static_cast<float>(scaled(number, is_length ? 1 / units_.per_metre : 1));
  } else if (type.kind == Kind::Real) {
    *static_cast<double*>(to) = number;
  } else {
    // GDScript has no unsigned numbers, so one of 64 bits may be negative.
    const double values = std::exp2(8 * type.size);
    const double lowest = type.kind == Kind::Signed || type.size == sizeof(std::int64_t) ? -values / 2 : 0;
    const bool is_whole = from.type() == GDEXTENSION_VARIANT_TYPE_INT && type.size == sizeof(std::int64_t);
    if (!is_whole && (number != std::floor(number) || number < lowest || number >= lowest + values))
      return expected(fmt::format("a whole number from {:.0f} to {:.0f}", lowest, lowest + values - 1), from);
    const std::int64_t whole = from.as_integer();
    std::memcpy(to, &whole, type.size);
  }
  return true;
}

bool FromGodot::read_enumerator(const Type& type, const Variant& from, void* to) {
  const Member* named = is_text(from) ? called(type.members, from.text()) : nullptr;
  const std::int64_t index = named != nullptr                              ? named - type.members.data()
                             : from.type() == GDEXTENSION_VARIANT_TYPE_INT ? from.as_integer()
                                                                           : -1;
  if (index < 0 || index >= std::ssize(type.members)) return expected("one of " + names_in(type), from);
  *static_cast<std::uint8_t*>(to) = static_cast<std::uint8_t>(index);
  return true;
}

bool FromGodot::read_id(const Type& type, const Variant& from, void* to) {
  const std::string word = word_for_id(type);
  const bool is_node = from.type() == GDEXTENSION_VARIANT_TYPE_OBJECT;
  const Variant number = from.type() == dictionary ? property(from, word.c_str()) : is_node ? agent_id_of(from) : from;
  if (from.type() != nil && number.type() != GDEXTENSION_VARIANT_TYPE_INT)
    return expected("the id of one " + word, from);
  *static_cast<std::int64_t*>(to) = from.type() == nil ? 0 : number.as_integer();
  return true;
}

bool FromGodot::read_vector(std::string_view type, bool is_length, const Variant& from, void* to) {
  const bool has_three = from.type() == vector3 || from.type() == GDEXTENSION_VARIANT_TYPE_VECTOR3I;
  const bool has_two = from.type() == vector2 || from.type() == GDEXTENSION_VARIANT_TYPE_VECTOR2I;
  const bool wants_three = type == "Vec3" && !units_.is_2d;
  if (has_three ? type == "Vec2" : !has_two || wants_three)
    return expected(wants_three || (type == "Point" && !units_.is_2d) ? "a Vector3" : "a Vector2", from);
  const Vec3 vector = (has_three ? from.as<Vec3>(vector3) : Vec3(from.as<Vec2>(vector2), 0)) /
                      static_cast<float>(is_length ? units_.per_metre : 1);
  std::memcpy(to, &vector, type == "Vec2" ? sizeof(Vec2) : sizeof(Vec3));
  if (type == "Point") static_cast<Point*>(to)->has_height = has_three;
  return true;
}

bool FromGodot::read_record(const Type& type, bool is_length, const Variant& from, void* to) {
  const std::string_view name = type.name;
  if (name == "Point" && from.type() == GDEXTENSION_VARIANT_TYPE_OBJECT)
    return read_vector(name, is_length, from.get(Variant::of_text("global_position")).value_or(from), to);
  if (name == "Point" || name == "Vec2" || name == "Vec3") return read_vector(name, is_length, from, to);
  if (name == "Value") return read_value(type, from, *static_cast<Value*>(to));
  if (name == "Waypoint" && from.type() != dictionary)
    return read(*called(type.members, "position")->type, true, from, &static_cast<Waypoint*>(to)->position);
  if (name == "TileIndex" && from.type() == GDEXTENSION_VARIANT_TYPE_VECTOR2I) {
    *static_cast<TileIndex*>(to) = from.as<TileIndex>(from.type());
    return true;
  }
  return read_fields(type, from, to);
}

bool FromGodot::read_fields(const Type& type, const Variant& from, void* to, std::string_view tag) {
  if (from.type() != dictionary) return expected("a Dictionary with " + names_in(type), from);
  const Variant keys = *from.call("keys");
  for (std::int64_t i = 0, count = size_of(keys); i < count; ++i) {
    const Variant key = *keys.get(integer(i));
    const std::string name = key.text();
    const Member* field = called(type.members, name);
    if (field == nullptr && name != tag)
      return refusal.refuse(fmt::format("has no field \"{}\"; it has {}", name, names_in(type)));
    if (field != nullptr &&
        !read(*field->type, field->is_length, *from.get(key), static_cast<char*>(to) + field->offset))
      return refusal.within(name);
  }
  return true;
}

bool FromGodot::read_value(const Type& type, const Variant& from, Value& to) {
  if (is_number(from)) {
    to = from.as<double>(GDEXTENSION_VARIANT_TYPE_FLOAT);
  } else if (from.type() == GDEXTENSION_VARIANT_TYPE_BOOL) {
    to = from.truth();
  } else if (is_text(from)) {
    to = from.text();
  } else if (from.type() != nil) {
    to.kind = ValueKind::Target;
    return read(*called(type.members, "target")->type, false, from, &to.target);
  }
  return true;
}

bool FromGodot::read_alternative(const Member& kind, const Variant& from, void* to, std::string_view tag) {
  const Object held(*kind.type);
  if (!(tag.empty() ? read(*kind.type, kind.is_length, from, held.get())
                    : read_fields(*kind.type, from, held.get(), tag)))
    return false;
  kind.move_into(to, held.get());
  return true;
}

bool FromGodot::read_target(const Type& type, const Variant& from, void* to) {
  if (from.type() == nil) return true;
  if (from.type() == dictionary) {
    for (const Member& kind : type.members.subspan(1)) {
      if (const auto held = from.get(Variant::of_text(kind.name))) return read_alternative(kind, *held, to, {});
    }
    return expected("a point, a node, an id or a name", from);
  }
  const bool is_agent = from.type() == GDEXTENSION_VARIANT_TYPE_INT ||
                        (from.type() == GDEXTENSION_VARIANT_TYPE_OBJECT && agent_id_of(from).type() != nil);
  return read_alternative(*called(type.members, is_agent ? "agent" : is_text(from) ? "name" : "point"), from, to, {});
}

bool FromGodot::read_tagged(const Type& type, const Variant& from, void* to) {
  if (is_text(from) && std::string_view(type.name) == "Order")
    return read_order_text(from.text(), *static_cast<Order*>(to));
  const Variant word = from.type() == dictionary ? property(from, tag_of(type)) : from;
  const Member* kind = from.type() == dictionary ? called(type.members, word.text()) : nullptr;
  if (kind == nullptr)
    return expected(fmt::format("a Dictionary whose \"{}\" is one of {}", tag_of(type), names_in(type)), word);
  return read_alternative(*kind, from, to, tag_of(type));
}

/// A scene knows its routes, and its world knows what the game has added.
bool FromGodot::read_order_text(const std::string& text, Order& to) {
  if (!world) return refusal.refuse("is text, which only a world can read; use its parse_order");
  const World& reader = *static_cast<const World*>(world->object);
  Result<Order> order = io::parse_order(reader, text, agent);
  if (world->lender && std::string_view(world->lender->type->name) == "Scene") {
    Result<Order> scenes = static_cast<const io::Scene*>(world->lender->object)->order(text);
    // The scene's own keep their ids when they have gone, and a node may have taken the name since.
    bool names_the_dead = false;
    if (scenes) {
      schema::for_each<Target>(*scenes, [&](const Target& target, const schema::Spec&) {
        const auto* named = target.get_if<AgentId>();
        names_the_dead = names_the_dead || (named != nullptr && !reader.contains(*named));
      });
    }
    if (!order || (scenes && !names_the_dead)) order = std::move(scenes);
  }
  if (!order) return refusal.refuse("has a mistake: " + order.error().message);
  to = std::move(*order);
  return true;
}

bool FromGodot::read_list(const Type& type, bool is_length, const Variant& from, void* to) {
  if (std::string_view(type.name) == "ByteList" && from.type() == GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY) {
    *static_cast<std::vector<std::uint8_t>*>(to) = from.bytes();
    return true;
  }
  if (from.type() < GDEXTENSION_VARIANT_TYPE_ARRAY) return expected("an array", from);
  const auto count = static_cast<std::size_t>(size_of(from));
  if (type.kind == Kind::Array && count > type.count)
    return expected(fmt::format("up to {} elements", type.count), from);
  auto* first = static_cast<char*>(type.operations.resize(to, count));
  for (std::size_t i = 0; i < count; ++i) {
    const Variant element = from.get(integer(static_cast<std::int64_t>(i))).value_or(Variant());
    if (!read(*type.element, is_length, element, first + i * type.element->size)) return refusal.within(i);
  }
  return true;
}

bool FromGodot::read_map(const Type& type, const Variant& from, void* to) {
  if (from.type() != dictionary) return expected("a Dictionary", from);
  const Variant keys = *from.call("keys");
  for (std::int64_t i = 0, count = size_of(keys); i < count; ++i) {
    const Variant key = *keys.get(integer(i));
    if (!read(*type.element, false, *from.get(key), type.operations.insert(to, key.text())))
      return refusal.within(key.text());
  }
  return true;
}

}  // namespace npc::godot
