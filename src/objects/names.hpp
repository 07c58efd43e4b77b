// Tags and item kinds go by name outside, and by number inside.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace npc::objects {

using Name = std::uint32_t;
/// A set of tags. Agents mostly share a few sets, so each is stored once.
using TagSet = std::uint32_t;

class Names {
 public:
  /// Also what `find` gives for a name that has never been used.
  static constexpr Name empty = 0;
  static constexpr TagSet no_tags = 0;

  Name add(std::string_view text);
  [[nodiscard]] Name find(std::string_view text) const;
  [[nodiscard]] const std::string& text(Name name) const { return texts_[name]; }

  TagSet add_tags(std::span<const std::string> tags);
  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> texts(TagSet tags) const;
  [[nodiscard]] bool has(TagSet tags, Name tag) const;
  [[nodiscard]] bool overlap(TagSet a, TagSet b) const;

  [[nodiscard]] bool is_name(Name name) const { return name < texts_.size(); }
  [[nodiscard]] bool is_tag_set(TagSet tags) const { return tags < sets_.size(); }
  /// What a snapshot holds.
  auto stored() { return std::tie(texts_, sets_); }
  /// Call after filling that in. False if it makes no sense.
  [[nodiscard]] bool reindex();

 private:
  std::vector<std::string> texts_{""};
  std::map<std::string, Name, std::less<>> by_text_{{"", empty}};
  std::vector<std::vector<Name>> sets_{{}};
  std::map<std::vector<Name>, TagSet> by_set_{{{}, no_tags}};
};

}  // namespace npc::objects
