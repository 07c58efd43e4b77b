// The one native class, NpcNative. The add-on's scripts are all that calls it.
#include "bindings/godot/from_godot.hpp"
#include "bindings/godot/to_godot.hpp"

#include <npc/world.hpp>

#include <cstring>

namespace npc::godot {
namespace {

using bindings::Referent;
using Arguments = std::span<const Variant>;

const Type* type_called(std::string_view name) { return called(bindings::all_types(), name); }

/// What a call gives when it fails, so that a script's types hold.
Variant failure_of(const Units& units, const Type* result) {
  if (result == nullptr) return truth(false);
  if (result->kind == Kind::Handle) return {};
  const Variant usual = to_godot(units, *result, false, Object(*result).get());
  return usual.type() == GDEXTENSION_VARIANT_TYPE_DICTIONARY ? Variant::of_type(usual.type()) : usual;
}

/// invoke(number, units, arguments...)
Variant invoke(Arguments given) {
  const auto number = static_cast<std::size_t>(given[0].as_integer());
  if (number >= bindings::all_functions().size()) return {};
  const bindings::Function& function = bindings::all_functions()[number];
  if (given.size() != 2 + function.parameters.size()) return {};
  const Units units(given[1]);
  const Type* result = function.result.type;
  FromGodot in(units);
  std::vector<std::shared_ptr<Referent>> referents;
  std::vector<Object> copies;
  std::vector<void*> values;
  for (const Member& parameter : function.parameters) {
    const Variant& argument = given[2 + values.size()];
    const std::string_view type = parameter.type->name;
    bool is_read = false;
    if (parameter.type->kind == Kind::Handle) {
      is_read = referents.emplace_back(in.find_handle(*parameter.type, argument)) != nullptr;
      values.push_back(is_read ? referents.back()->object : nullptr);
      if (values.size() == 1 && type == "World") in.world = referents.back();
    } else {
      values.push_back(copies.emplace_back(*parameter.type).get());
      is_read = in.read(*parameter.type, parameter.is_length, argument, values.back());
      if (values.size() == 2 && type == "AgentId") in.agent = *static_cast<const AgentId*>(values.back());
    }
    if (is_read) continue;
    in.refusal.within(parameter.name);
    report(units, in.refusal.as_error(function.name + std::strlen("npc_")));
    return failure_of(units, result);
  }

  bindings::Call call{values, result};
  function.run(call);
  if (call.error) {
    report(units, *call.error);
    return failure_of(units, result);
  }
  if (result == nullptr) return truth(true);
  if (result->kind != Kind::Handle) return to_godot(units, *result, function.result.is_length, call.owned.get());
  if (call.owned.get() != nullptr) return wrap(units, *result, adopt(*result, std::move(call.owned), 0), true);
  return wrap(units, *result, lend(*result, call.lent, referents.front()), false);
}

/// destroy(type, handle)
Variant destroy(Arguments given) {
  bindings::Refusal ignored;
  if (const Type* type = type_called(given[0].text()))
    bindings::destroy(static_cast<bindings::Handle>(given[1].as_integer()), *type, ignored);
  return {};
}

/// column(world's handle, field): the bytes of one field of every agent, in metres.
Variant column(Arguments given) {
  bindings::Refusal ignored;
  const auto world = find(static_cast<bindings::Handle>(given[0].as_integer()), *type_called("World"), ignored);
  const Member* field = called(type_called("Agent")->members, given[1].text());
  if (!world || field == nullptr) return Variant::of_bytes({});
  std::vector<std::uint8_t> bytes;
  for (const Agent& agent : static_cast<const World*>(world->object)->agents()) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(&agent) + field->offset;
    bytes.insert(bytes.end(), first, first + field->type->size);
  }
  return Variant::of_bytes(bytes);
}

template <Variant (*Method)(Arguments)>
void call_method(void* /*user*/, GDExtensionClassInstancePtr /*instance*/, const GDExtensionConstVariantPtr* arguments,
                 GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
  constexpr int fewest = 2;
  *error = {count < fewest ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_OK, 0, fewest};
  std::vector<Variant> given;
  given.reserve(static_cast<std::size_t>(count));
  for (GDExtensionInt i = 0; i < count; ++i) given.push_back(Variant::copy_of(arguments[i]));
  if (count >= fewest) Method(given).move_to(result);
}

struct Host {
  GDExtensionInterfaceGetProcAddress find = nullptr;
  GDExtensionClassLibraryPtr library = nullptr;

  template <class Function>
  Function function(const char* name) const {
    return reinterpret_cast<Function>(find(name));
  }
};

Host host;

EngineText name_of(const char* name) { return {GDEXTENSION_VARIANT_TYPE_STRING_NAME, name}; }

void add_method(const char* name, GDExtensionClassMethodCall call) {
  EngineText method_name = name_of(name);
  EngineText no_name = name_of("");
  EngineText no_hint(GDEXTENSION_VARIANT_TYPE_STRING, "");
  constexpr std::uint32_t nil_is_variant = 1U << 17U;  // PROPERTY_USAGE_NIL_IS_VARIANT
  GDExtensionPropertyInfo result{
      GDEXTENSION_VARIANT_TYPE_NIL, no_name.get(), no_name.get(), 0, no_hint.get(), nil_is_variant};
  GDExtensionClassMethodInfo method{};
  method.name = method_name.get();
  method.call_func = call;
  method.method_flags =
      GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_STATIC | GDEXTENSION_METHOD_FLAG_VARARG;
  method.has_return_value = 1;
  method.return_value_info = &result;
  host.function<GDExtensionInterfaceClassdbRegisterExtensionClassMethod>("classdb_register_extension_class_method")(
      host.library, name_of("NpcNative").get(), &method);
}

void add_class(void* /*user*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  GDExtensionClassCreationInfo5 info{};
  info.is_abstract = 1;
  info.is_exposed = 1;
  host.function<GDExtensionInterfaceClassdbRegisterExtensionClass5>("classdb_register_extension_class5")(
      host.library, name_of("NpcNative").get(), name_of("Object").get(), &info);
  add_method("invoke", call_method<invoke>);
  add_method("destroy", call_method<destroy>);
  add_method("column", call_method<column>);
}

void remove_class(void* /*user*/, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  host.function<GDExtensionInterfaceClassdbUnregisterExtensionClass>("classdb_unregister_extension_class")(
      host.library, name_of("NpcNative").get());
}

}  // namespace
}  // namespace npc::godot

#ifdef _WIN32
#define NPC_GODOT_EXPORT __declspec(dllexport)
#else
#define NPC_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" NPC_GODOT_EXPORT GDExtensionBool npc_godot_start(GDExtensionInterfaceGetProcAddress find,
                                                            GDExtensionClassLibraryPtr library,
                                                            GDExtensionInitialization* start) {
  using namespace npc::godot;
  connect_to_engine(find);
  host = {find, library};
  *start = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, add_class, remove_class};
  return 1;
}
