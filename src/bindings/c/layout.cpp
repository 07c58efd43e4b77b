#include "bindings/c/layout.hpp"

#include <algorithm>

namespace npc::bindings {
namespace {

/// On 32-bit x86, a number of 8 bytes is less aligned in a struct than by itself.
struct WideNumberInStruct {
  char before;
  std::uint64_t number;
};

std::size_t append(Layout& whole, std::size_t size, std::size_t alignment) {
  const std::size_t offset = aligned(whole.size, alignment);
  whole.size = offset + size;
  whole.alignment = std::max(whole.alignment, alignment);
  return offset;
}

}  // namespace

Layouts::Layouts(std::span<const Type> types, std::uint32_t revision) : types_(types), all_(types.size()) {
  for (const Type& type : types) {
    Layout& layout = all_[index_of(type)];
    layout = {.type = &type, .revision = revision, .element = type.element != nullptr ? &of(*type.element) : nullptr};
    for (const Member& member : type.members) {
      if (member.since <= revision)
        layout.parts.push_back({&member, member.type != nullptr ? &of(*member.type) : nullptr});
    }
  }
  for (const Type& type : types) measure(type);
  for (Layout& layout : all_) {
    if (layout.type->kind == Kind::Map) layout.element_offset = aligned(sizeof(char*), layout.element->alignment);
  }
}

void Layouts::measure_record(Layout& record) {
  record.is_as_in_cpp = record.parts.size() == record.type->members.size();
  for (Layout::Part& part : record.parts) {
    const Layout& field = measure(*part.member->type);
    part.offset = append(record, field.size, field.alignment);
    record.is_as_in_cpp = record.is_as_in_cpp && field.is_as_in_cpp && part.offset == part.member->offset;
    record.has_enums = record.has_enums || field.has_enums;
  }
  // C has no empty structs.
  if (record.parts.empty()) append(record, 1, 1);
}

void Layouts::measure_variant(Layout& variant) {
  std::size_t size = 0;
  std::size_t alignment = 1;
  for (const Layout::Part& part : variant.parts) {
    if (part.layout == nullptr) continue;
    size = std::max(size, measure(*part.member->type).size);
    alignment = std::max(alignment, part.layout->alignment);
  }
  append(variant, 1, 1);
  const std::size_t offset = append(variant, aligned(size, alignment), alignment);
  for (Layout::Part& part : variant.parts) part.offset = offset;
}

const Layout& Layouts::measure(const Type& type) {
  Layout& layout = all_[index_of(type)];
  if (layout.size != 0) return layout;
  switch (type.kind) {
    case Kind::Bool:
    case Kind::Signed:
    case Kind::Unsigned:
    case Kind::Real:
    case Kind::Enum:
    case Kind::Id:
      append(layout, type.size, std::min(type.size, offsetof(WideNumberInStruct, number)));
      layout.is_as_in_cpp = true;
      layout.has_enums = type.kind == Kind::Enum;
      break;
    case Kind::Text:
    case Kind::Handle:
      append(layout, sizeof(void*), alignof(void*));
      break;
    case Kind::List:
    case Kind::Map:
      append(layout, sizeof(CList), alignof(CList));
      break;
    case Kind::Callback:
      append(layout, sizeof(CCallback), alignof(CCallback));
      break;
    case Kind::Array:
      measure(*type.element);
      append(layout, type.count * layout.element->size, layout.element->alignment);
      layout.is_as_in_cpp = layout.element->is_as_in_cpp;
      layout.has_enums = layout.element->has_enums;
      break;
    case Kind::Optional:
      measure(*type.element);
      append(layout, 1, 1);
      layout.element_offset = append(layout, layout.element->size, layout.element->alignment);
      break;
    case Kind::Record:
      measure_record(layout);
      break;
    case Kind::Variant:
      measure_variant(layout);
      break;
  }
  layout.size = aligned(layout.size, layout.alignment);
  layout.is_as_in_cpp = layout.is_as_in_cpp && layout.size == type.size;
  return layout;
}

}  // namespace npc::bindings
