#include "bindings/godot/variant.hpp"

#include <algorithm>

namespace npc::godot {
namespace {

struct Engine {
  GDExtensionInterfaceVariantNewCopy variant_new_copy;
  GDExtensionInterfaceVariantDestroy variant_destroy;
  GDExtensionInterfaceVariantConstruct variant_construct;
  GDExtensionInterfaceVariantGetType variant_get_type;
  GDExtensionInterfaceVariantGet variant_get;
  GDExtensionInterfaceVariantSet variant_set;
  GDExtensionInterfaceVariantCall variant_call;
  GDExtensionInterfaceVariantBooleanize variant_booleanize;
  GDExtensionInterfaceVariantStringify variant_stringify;
  GDExtensionInterfaceVariantGetPtrDestructor variant_get_ptr_destructor;
  GDExtensionInterfaceGetVariantFromTypeConstructor get_variant_from_type_constructor;
  GDExtensionInterfaceGetVariantToTypeConstructor get_variant_to_type_constructor;
  GDExtensionInterfaceStringNewWithUtf8Chars string_new_with_utf8_chars;
  GDExtensionInterfaceStringNameNewWithUtf8Chars string_name_new_with_utf8_chars;
  GDExtensionInterfaceStringToUtf8Chars string_to_utf8_chars;
  GDExtensionInterfaceGetVariantGetInternalPtrFunc variant_get_ptr_internal_getter;
  GDExtensionInterfacePackedByteArrayOperatorIndex packed_byte_array_operator_index;
  GDExtensionInterfacePackedByteArrayOperatorIndexConst packed_byte_array_operator_index_const;
};

Engine engine{};

constexpr GDExtensionVariantType byte_array = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;

}  // namespace

void connect_to_engine(GDExtensionInterfaceGetProcAddress find) {
#define NPC_FIND(name) engine.name = reinterpret_cast<decltype(engine.name)>(find(#name))
  NPC_FIND(variant_new_copy);
  NPC_FIND(variant_destroy);
  NPC_FIND(variant_construct);
  NPC_FIND(variant_get_type);
  NPC_FIND(variant_get);
  NPC_FIND(variant_set);
  NPC_FIND(variant_call);
  NPC_FIND(variant_booleanize);
  NPC_FIND(variant_stringify);
  NPC_FIND(variant_get_ptr_destructor);
  NPC_FIND(get_variant_from_type_constructor);
  NPC_FIND(get_variant_to_type_constructor);
  NPC_FIND(string_new_with_utf8_chars);
  NPC_FIND(string_name_new_with_utf8_chars);
  NPC_FIND(string_to_utf8_chars);
  NPC_FIND(variant_get_ptr_internal_getter);
  NPC_FIND(packed_byte_array_operator_index);
  NPC_FIND(packed_byte_array_operator_index_const);
#undef NPC_FIND
}

EngineText::EngineText(GDExtensionVariantType type, const std::string& text) : type_(type) {
  const bool is_name = type == GDEXTENSION_VARIANT_TYPE_STRING_NAME;
  (is_name ? engine.string_name_new_with_utf8_chars : engine.string_new_with_utf8_chars)(get(), text.c_str());
}

EngineText::~EngineText() { engine.variant_get_ptr_destructor(type_)(get()); }

Variant::~Variant() { engine.variant_destroy(&bytes_); }

Variant Variant::copy_of(GDExtensionConstVariantPtr variant) {
  Variant made;
  engine.variant_new_copy(&made.bytes_, variant);
  return made;
}

Variant Variant::of_content(GDExtensionVariantType type, void* content) {
  Variant made;
  engine.get_variant_from_type_constructor(type)(&made.bytes_, content);
  return made;
}

Variant Variant::of_text(const std::string& text) {
  return of_content(GDEXTENSION_VARIANT_TYPE_STRING, EngineText(GDEXTENSION_VARIANT_TYPE_STRING, text).get());
}

Variant Variant::of_type(GDExtensionVariantType type) {
  Variant made;
  GDExtensionCallError error{};
  engine.variant_construct(type, &made.bytes_, nullptr, 0, &error);
  return made;
}

Variant Variant::of_bytes(std::span<const std::uint8_t> bytes) {
  Variant made = of_type(byte_array);
  if (bytes.empty()) return made;
  made.call("resize", std::array{integer(static_cast<std::int64_t>(bytes.size()))});
  void* array = engine.variant_get_ptr_internal_getter(byte_array)(&made.bytes_);
  std::ranges::copy(bytes, engine.packed_byte_array_operator_index(array, 0));
  return made;
}

GDExtensionVariantType Variant::type() const { return engine.variant_get_type(&bytes_); }

void Variant::copy_content(GDExtensionVariantType type, void* content) const {
  Variant converted;
  GDExtensionCallError error{};
  const GDExtensionConstVariantPtr self = &bytes_;
  if (type != this->type()) engine.variant_construct(type, &converted.bytes_, &self, 1, &error);
  if (error.error == GDEXTENSION_CALL_OK)
    engine.get_variant_to_type_constructor(type)(content, type == this->type() ? &bytes_ : &converted.bytes_);
}

std::string Variant::text() const {
  EngineText held(GDEXTENSION_VARIANT_TYPE_STRING, "");
  engine.variant_stringify(&bytes_, held.get());
  std::string utf8(static_cast<std::size_t>(engine.string_to_utf8_chars(held.get(), nullptr, 0)), ' ');
  engine.string_to_utf8_chars(held.get(), utf8.data(), std::ssize(utf8));
  return utf8;
}

std::vector<std::uint8_t> Variant::bytes() const {
  const std::int64_t count = type() == byte_array ? size_of(*this) : 0;
  if (count == 0) return {};
  const std::uint8_t* first =
      engine.packed_byte_array_operator_index_const(engine.variant_get_ptr_internal_getter(byte_array)(&bytes_), 0);
  return {first, first + count};
}

bool Variant::truth() const { return engine.variant_booleanize(&bytes_) != 0; }

std::optional<Variant> Variant::get(const Variant& key) const {
  Variant value;
  GDExtensionBool is_valid = 0;
  engine.variant_get(&bytes_, &key.bytes_, &value.bytes_, &is_valid);
  return is_valid != 0 ? std::optional(std::move(value)) : std::nullopt;
}

void Variant::set(const Variant& key, const Variant& value) {
  GDExtensionBool is_valid = 0;
  engine.variant_set(&bytes_, &key.bytes_, &value.bytes_, &is_valid);
}

std::optional<Variant> Variant::call(const char* method, std::span<const Variant> arguments) const {
  std::vector<GDExtensionConstVariantPtr> addresses;
  for (const Variant& argument : arguments) addresses.push_back(&argument.bytes_);
  Variant result;
  GDExtensionCallError error{};
  engine.variant_call(&bytes_, EngineText(GDEXTENSION_VARIANT_TYPE_STRING_NAME, method).get(), addresses.data(),
                      std::ssize(addresses), &result.bytes_, &error);
  return error.error == GDEXTENSION_CALL_OK ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace npc::godot
