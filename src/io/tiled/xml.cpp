#include "io/tiled/element.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>

namespace npc::io::tiled {
namespace {

/// `buffer` is what pugixml parsed in place, so a name's address tells where it is in the file.
bool copy_element(pugi::xml_node node, const char* buffer, LineCounter& lines, std::size_t depth, Element& element,
                  Problems& problems) {
  element.name = node.name();
  element.origin = lines.at(static_cast<std::size_t>(node.name() - buffer) - 1);
  if (depth > most_nesting) {
    report_too_deep(element.origin, problems);
    return false;
  }
  for (const pugi::xml_attribute attribute : node.attributes()) {
    element.attributes.push_back(
        {attribute.name(), attribute.value(), lines.at(static_cast<std::size_t>(attribute.name() - buffer))});
  }
  const bool holds_cells = element.is("data") || element.is("chunk");
  for (const pugi::xml_node child : node.children()) {
    if (child.type() != pugi::node_element) {
      element.text += child.value();
    } else if (holds_cells && std::string_view(child.name()) == "tile") {
      // As CSV, which takes a hundredth of the memory.
      element.text.append(child.attribute("gid").as_string("0")) += ',';
    } else if (!copy_element(child, buffer, lines, depth + 1, element.children.emplace_back(), problems)) {
      return false;
    }
  }
  return true;
}

/// At most how many elements and attributes there are, known before any memory is spent on them.
std::size_t count_markup(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '<') + std::ranges::count(text, '='));
}

}  // namespace

std::optional<Element> parse_xml(std::string_view text, const Origin& file, std::size_t& values_left,
                                 Problems& problems) {
  const std::size_t values = count_markup(text);
  if (values > values_left) {
    report_too_many_values(file, problems);
    return std::nullopt;
  }
  values_left -= values;

  std::string buffer(text);
  LineCounter lines(text, file);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer_inplace(buffer.data(), buffer.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const auto offset = static_cast<std::size_t>(parsed.offset);
    problems.error(lines.at(offset), fmt::format("this is not sound XML: {}{}", parsed.description(),
                                                 offset + 1 >= text.size() ? "; is the file cut short?" : ""));
    return std::nullopt;
  }
  Element root;
  if (!copy_element(document.document_element(), buffer.data(), lines, 1, root, problems)) return std::nullopt;
  return root;
}

}  // namespace npc::io::tiled
