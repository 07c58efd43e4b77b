// Godot's values, through its C interface.
#pragma once

#include <gdextension_interface.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npc::godot {

/// Call it before all else.
void connect_to_engine(GDExtensionInterfaceGetProcAddress find);

/// A String or a StringName, as Godot's functions take them.
class EngineText {
 public:
  EngineText(GDExtensionVariantType type, const std::string& text);
  ~EngineText();
  EngineText(const EngineText&) = delete;
  EngineText& operator=(const EngineText&) = delete;

  [[nodiscard]] void* get() { return static_cast<void*>(&content_); }

 private:
  GDExtensionVariantType type_;
  void* content_ = nullptr;
};

/// For a Godot that was built with floats of single precision, as the usual one is.
class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other) : Variant(copy_of(&other)) {}
  Variant(Variant&& other) noexcept { std::swap(bytes_, other.bytes_); }
  Variant& operator=(Variant other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Variant();

  static Variant copy_of(GDExtensionConstVariantPtr variant);
  /// From a bool, an int64_t, a double, or the array of numbers that a vector or a colour is.
  template <class Plain>
  static Variant of(GDExtensionVariantType type, Plain value) {
    return of_content(type, &value);
  }
  static Variant of_text(const std::string& text);
  static Variant of_bytes(std::span<const std::uint8_t> bytes);
  /// An empty one.
  static Variant of_type(GDExtensionVariantType type);

  [[nodiscard]] GDExtensionVariantType type() const;
  /// Godot converts, if the type is not its own.
  template <class Plain>
  [[nodiscard]] Plain as(GDExtensionVariantType type) const {
    Plain value{};
    copy_content(type, &value);
    return value;
  }
  [[nodiscard]] std::int64_t as_integer() const { return as<std::int64_t>(GDEXTENSION_VARIANT_TYPE_INT); }
  /// As `str` gives it.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::uint8_t> bytes() const;
  [[nodiscard]] bool truth() const;

  /// An element, the value of a key, or a property. Nothing if there is no such.
  [[nodiscard]] std::optional<Variant> get(const Variant& key) const;
  void set(const Variant& key, const Variant& value);
  /// Nothing if there is no such method, or it does not take these.
  std::optional<Variant> call(const char* method, std::span<const Variant> arguments = {}) const;
  void move_to(GDExtensionVariantPtr variant) { std::swap(bytes_, static_cast<Variant*>(variant)->bytes_); }

 private:
  static Variant of_content(GDExtensionVariantType type, void* content);
  void copy_content(GDExtensionVariantType type, void* content) const;

  // Zeros are nil. Godot's functions do not keep to const.
  mutable std::array<std::uint64_t, 3> bytes_{};
};

inline constexpr GDExtensionVariantType nil = GDEXTENSION_VARIANT_TYPE_NIL;
inline constexpr GDExtensionVariantType dictionary = GDEXTENSION_VARIANT_TYPE_DICTIONARY;
inline constexpr GDExtensionVariantType vector2 = GDEXTENSION_VARIANT_TYPE_VECTOR2;
inline constexpr GDExtensionVariantType vector3 = GDEXTENSION_VARIANT_TYPE_VECTOR3;

inline Variant integer(std::int64_t value) { return Variant::of(GDEXTENSION_VARIANT_TYPE_INT, value); }
inline Variant real(double value) { return Variant::of(GDEXTENSION_VARIANT_TYPE_FLOAT, value); }
inline Variant truth(bool value) { return Variant::of(GDEXTENSION_VARIANT_TYPE_BOOL, value); }
inline Variant property(const Variant& object, const char* name) {
  return object.get(Variant::of_text(name)).value_or(Variant());
}
inline std::int64_t size_of(const Variant& container) { return container.call("size")->as_integer(); }

inline bool is_text(const Variant& value) {
  return value.type() == GDEXTENSION_VARIANT_TYPE_STRING || value.type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME;
}
inline bool is_number(const Variant& value) {
  return value.type() == GDEXTENSION_VARIANT_TYPE_INT || value.type() == GDEXTENSION_VARIANT_TYPE_FLOAT;
}

}  // namespace npc::godot
