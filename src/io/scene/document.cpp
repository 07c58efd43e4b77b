#include "io/scene/document.hpp"

#include "io/text.hpp"

#include <utility>

namespace npc::io {

Origin after(Origin start, std::string_view text) {
  for (const char byte : text) {
    const bool continues_character = (static_cast<std::uint8_t>(byte) & 0xC0U) == 0x80U;
    if (!continues_character) ++start.column;
    if (byte != '\n') continue;
    ++start.line;
    start.column = 1;
  }
  return start;
}

Origin Node::origin_in_text(std::size_t offset) const {
  return text_origin ? after(*text_origin, std::string_view(text).substr(0, offset)) : origin;
}

Node& Node::add(std::string name, Node value) {
  value.key = std::move(name);
  value.key_origin = value.origin;
  return push(std::move(value));
}

const Node* Node::find(std::string_view keyword) const {
  if (type != Type::Table) return nullptr;
  for (const Node& child : children) {
    if (same_keyword(child.key, keyword)) return &child;
  }
  return nullptr;
}

Node* Node::find(std::string_view keyword) { return const_cast<Node*>(std::as_const(*this).find(keyword)); }

}  // namespace npc::io
