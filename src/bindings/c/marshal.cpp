#include "bindings/c/marshal.hpp"

#include "bindings/reflection/handles.hpp"

#include <fmt/format.h>

#include <cstring>
#include <list>

namespace npc::bindings {
namespace {

// More than any limit of the library's allows in a list, and so a count that was never set.
constexpr std::size_t longest_list = 1U << 30U;

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof(T));
  return value;
}

template <class T>
void store(std::byte* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof(T));
}

std::string text_at(const std::byte* from) {
  const auto* text = load<const char*>(from);
  return text != nullptr ? text : "";
}

class CCallee final : public Callee {
 public:
  CCallee(const Layout& layout, const CCallback& callback) : layout_(layout), callback_(callback) {
    if (callback_.retain != nullptr) callback_.retain(callback_.user);
  }
  ~CCallee() override {
    if (callback_.release != nullptr) callback_.release(callback_.user);
  }

  bool call(std::span<const void* const> arguments, void* result) override {
    ToC out;
    std::list<Loan> loans;
    std::vector<void*> values;
    for (const Layout::Part& part : layout_.parts) {
      const void* argument = arguments[values.size()];
      std::byte* value = out.allocate(part.layout->size);
      if (part.member->type->kind == Kind::Handle) {
        store(value, loans.emplace_back(*part.member->type, argument, layout_.revision).handle());
      } else {
        out.write(*part.layout, argument, value);
      }
      values.push_back(value);
    }
    std::byte* answer = result != nullptr ? out.allocate(layout_.element->size) : nullptr;
    return call_c(*layout_.type, callback_, values.data(), answer) &&
           (result == nullptr || FromC().read(*layout_.element, answer, result));
  }

 private:
  const Layout& layout_;
  CCallback callback_;
};

}  // namespace

bool FromC::read(const Layout& layout, const void* from, void* to) {
  if (layout.is_as_in_cpp && !layout.has_enums) {
    std::memcpy(to, from, layout.size);
    return true;
  }
  if (depth_ == deepest_value) return refusal.refuse("is nested too deeply, or holds itself", ErrorCode::LimitExceeded);
  if (++values_ > most_values) return refusal.refuse("is one value too many for a call", ErrorCode::LimitExceeded);
  ++depth_;
  const bool is_read = read_kind(layout, static_cast<const std::byte*>(from), to);
  --depth_;
  return is_read;
}

bool FromC::read_kind(const Layout& layout, const std::byte* from, void* to) {
  const Type& type = *layout.type;
  switch (type.kind) {
    case Kind::Enum:
      *static_cast<std::byte*>(to) = *from;
      return load<std::uint8_t>(from) < type.members.size() ||
             refusal.refuse(fmt::format("is {}, which is no {}", load<std::uint8_t>(from), type.name));
    case Kind::Text:
      *static_cast<std::string*>(to) = text_at(from);
      return true;
    case Kind::Record:
      for (const Layout::Part& part : layout.parts) {
        if (!read(*part.layout, from + part.offset, static_cast<std::byte*>(to) + part.member->offset))
          return refusal.within(part.member->name);
      }
      return true;
    case Kind::Variant:
      return read_variant(layout, from, to);
    case Kind::Array:
      return read_elements(layout, from, type.count, to);
    case Kind::Optional:
      return read_elements(layout, from + layout.element_offset, *from == std::byte{0} ? 0 : 1, to);
    case Kind::Handle:
      return read_handle(layout, from, to);
    case Kind::Callback:
      if (const auto callback = load<CCallback>(from); callback.call != nullptr)
        type.operations.bind(to, std::make_shared<CCallee>(layout, callback));
      return true;
    default:
      return read_list(layout, load<CList>(from), to);
  }
}

bool FromC::read_elements(const Layout& container, const std::byte* from, std::size_t count, void* to) {
  const Layout& element = *container.element;
  const bool is_copied = element.is_as_in_cpp && !element.has_enums;
  if (count > (is_copied ? longest_list / element.size : most_values - values_))
    return refusal.refuse(fmt::format("has a count of {}, which is too many", count), ErrorCode::LimitExceeded);
  auto* first = static_cast<std::byte*>(container.type->operations.resize(to, count));
  if (is_copied && count > 0) std::memcpy(first, from, count * element.size);
  for (std::size_t i = 0; !is_copied && i < count; ++i) {
    if (!read(element, from + i * element.size, first + i * element.type->size)) return refusal.within(i);
  }
  return true;
}

bool FromC::read_list(const Layout& layout, CList list, void* to) {
  if (list.data == nullptr && list.count > 0)
    return refusal.refuse(fmt::format("is null, but its count is {}", list.count));
  const auto* from = static_cast<const std::byte*>(list.data);
  if (layout.type->kind == Kind::List) return read_elements(layout, from, list.count, to);
  const std::size_t stride =
      aligned(layout.element_offset + layout.element->size, std::max(alignof(char*), layout.element->alignment));
  for (std::size_t i = 0; i < list.count; ++i, from += stride) {
    if (!read(*layout.element, from + layout.element_offset, layout.type->operations.insert(to, text_at(from))))
      return refusal.within(i);
  }
  return true;
}

bool FromC::read_variant(const Layout& layout, const std::byte* from, void* to) {
  const auto kind = load<std::uint8_t>(from);
  if (kind >= layout.parts.size())
    return refusal.refuse(fmt::format("has the kind {}, which no {} has", kind, layout.type->name));
  const Layout::Part& part = layout.parts[kind];
  if (part.layout == nullptr) return true;
  const Object held(*part.member->type);
  if (!read(*part.layout, from + part.offset, held.get())) return refusal.within(part.member->name);
  part.member->move_into(to, held.get());
  return true;
}

bool FromC::read_handle(const Layout& layout, const std::byte* from, void* to) {
  if (load<Handle>(from) == 0) return true;
  const std::shared_ptr<Referent> found = find(load<Handle>(from), *layout.type, refusal);
  if (found) layout.type->operations.copy(to, found->object);
  return found != nullptr;
}

void ToC::write_elements(const Layout& element, Elements from, std::byte* to) {
  for (std::size_t i = 0; i < from.count; ++i)
    write(element, static_cast<const std::byte*>(from.data) + i * element.type->size, to + i * element.size);
}

void ToC::write(const Layout& layout, const void* from, void* to) {
  const Type& type = *layout.type;
  auto* bytes = static_cast<std::byte*>(to);
  if (layout.is_as_in_cpp) {
    std::memcpy(to, from, layout.size);
  } else if (type.kind == Kind::Text) {
    store(bytes, static_cast<const std::string*>(from)->c_str());
  } else if (type.kind == Kind::Record) {
    for (const Layout::Part& part : layout.parts)
      write(*part.layout, static_cast<const std::byte*>(from) + part.member->offset, bytes + part.offset);
  } else if (type.kind == Kind::Variant) {
    for (std::size_t kind = 0; kind < type.members.size(); ++kind) {
      const void* held = type.members[kind].type != nullptr ? type.members[kind].get_if(from) : nullptr;
      if (held == nullptr) continue;
      store(bytes, static_cast<std::uint8_t>(kind));
      // Of a kind that its header lacks, a program gets the number alone.
      if (kind < layout.parts.size()) write(*layout.parts[kind].layout, held, bytes + layout.parts[kind].offset);
      break;
    }
  } else if (type.kind == Kind::Handle) {
    store(bytes, adopt_copy(type, from, layout.revision));
  } else if (type.kind == Kind::List) {
    const Elements elements = type.operations.elements(from);
    std::byte* block = layout.element->is_as_in_cpp ? nullptr : allocate(elements.count * layout.element->size);
    if (block != nullptr) write_elements(*layout.element, elements, block);
    store(bytes, CList{block != nullptr ? block : elements.data, elements.count});
  } else if (type.kind == Kind::Array || type.kind == Kind::Optional) {
    const Elements elements = type.operations.elements(from);
    if (type.kind == Kind::Optional) store(bytes, elements.count > 0);
    write_elements(*layout.element, elements, bytes + layout.element_offset);
  }
}

}  // namespace npc::bindings
