#include "io/scene/reader.hpp"

#include "io/scene/other_maps.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"

#include <algorithm>
#include <iterator>

namespace npc::io {
namespace {

std::string description_of(const Node& node) {
  switch (node.type) {
    case Node::Type::Table:
      return "a table";
    case Node::Type::Array:
      return node.children.empty() ? "an empty list" : fmt::format("a list of {}", node.children.size());
    case Node::Type::Number:
      return node.whole ? fmt::format("{}", *node.whole) : fmt::format("{}", node.number);
    case Node::Type::Boolean:
      return node.truth ? "true" : "false";
    default:
      return excerpt(node.text);
  }
}

/// Others may have the same name, unless it is a reference.
Result<const Thing*> thing_meant_by(const Node& name, const ThingTypes& types, const Directory& directory) {
  if (!name.referent) return directory.find_one(name.text, types);
  std::vector<const Thing*> found;
  for (const ThingType type : types) {
    std::ranges::copy_if(directory.find_all(name.text, {type}), std::back_inserter(found),
                         [&](const Thing* one) { return one->origin == *name.referent; });
  }
  if (found.size() == 1) return found.front();
  Result<const Thing*> by_name = directory.find_one(name.text, types);
  if (!by_name) return by_name;
  return Error{ErrorCode::InvalidArgument,
               fmt::format("this refers to the {} on line {}; expected one of the {}s", excerpt(name.text),
                           name.referent->line, word_for((*by_name)->type))};
}

}  // namespace

bool Reader::has_stopped() const { return pieces > scene_limits::pieces || problems.is_full(); }

bool Reader::spend(std::size_t more, const Origin& origin) {
  if (has_stopped()) {
    ++passed_over;
    return false;
  }
  pieces += more;
  if (pieces <= scene_limits::pieces) return true;
  stop(origin, "with its counts and routines written out, the scene has too many pieces", scene_limits::pieces);
  return false;
}

void Reader::stop(const Origin& origin, std::string_view what, std::size_t limit) {
  problems.exceed(origin, what, limit);
  pieces = scene_limits::pieces + 1;
}

void Reader::taken_name(const Origin& origin, std::string_view name, const Origin& first) {
  fail(origin, "the name {} is taken, at {}:{}; expected a new one", excerpt(name), *first.file, first.line);
}

std::nullopt_t Reader::expected(const Node& node, std::string_view what, std::string_view wanted) {
  if (node.type != Node::Type::Broken)
    return fail(node.origin, "{} is {}; expected {}{}", what, description_of(node), wanted,
                node.whole ? advice_on_enum(node) : "");
  ++passed_over;
  return std::nullopt;
}

std::string_view Reader::advice_on_enum(const Node& node) const {
  // Typed text knows where it starts, and a map's property does not.
  if (!is_from_map(node) || node.text_origin || (!node.whole && !number_in(node.text))) return {};
  return "; if this is an enum that Tiled saves as a number, have it saved as a string in the Custom Types Editor";
}

void Reader::refused(const Origin& origin, const Error& error) {
  // The name of the call means nothing to whoever wrote the file.
  const std::size_t call_end = error.message.find(": ");
  const bool names_call = call_end != std::string::npos && error.message.find("::") < call_end;
  problems.error(origin, error.message.substr(names_call ? call_end + 2 : 0),
                 error.code == ErrorCode::LimitExceeded ? error.code : ErrorCode::BadFile);
}

const Thing* Reader::look_up(const Node& name, const ThingTypes& types) {
  if (!spend(1 + name.text.size() / scene_limits::bytes_in_piece, name.origin)) return nullptr;
  if (has_lost_names && directory.find_all(name.text, types).empty()) {
    ++passed_over;
    return nullptr;
  }
  const Result<const Thing*> found = thing_meant_by(name, types, directory);
  if (found && !(*found)->is_broken) return *found;
  if (found) {
    ++passed_over;
  } else {
    // Searching for a suggestion is slow, and one mistake in a routine may be read for every agent.
    constexpr std::size_t pieces_in_search = 1000;
    problems.error(name.origin, found.error().message + advice_on_other_maps(*this, name.text, types));
    spend(pieces_in_search, name.origin);
  }
  return nullptr;
}

void Reader::use(Role role, const std::string& word, const Origin& origin) {
  constexpr std::size_t most_words_checked = 500;
  if (role == Role::Plain || word.empty()) return;
  if (used_words.size() < most_words_checked) used_words.try_emplace({role, word}, origin);
}

void Reader::warn_of_misspelt_words() {
  const std::map<Role, std::string_view> complaints{{Role::Tag, "no agent has the tag"},
                                                    {Role::ItemKind, "no item is of the kind"},
                                                    {Role::Name, "no zone is called"},
                                                    {Role::EventName, "nobody emits"},
                                                    {Role::SpotName, "no spot has the name or tag"},
                                                    {Role::Terrain, "the map has no terrain called"}};
  for (const auto& [use, origin] : used_words) {
    const auto& defined = defined_words[use.first];
    if (defined.contains(use.second)) continue;
    const Speller speller(use.second, defined);
    if (!speller.best().empty())
      warn(origin, "{} {}{}", complaints.at(use.first), excerpt(use.second), speller.advice());
  }
}

}  // namespace npc::io
