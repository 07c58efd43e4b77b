#include "objects/names.hpp"

#include <algorithm>

namespace npc::objects {

Name Names::add(std::string_view text) {
  const auto [entry, is_new] = by_text_.emplace(text, static_cast<Name>(texts_.size()));
  if (is_new) texts_.emplace_back(text);
  return entry->second;
}

Name Names::find(std::string_view text) const {
  const auto entry = by_text_.find(text);
  return entry == by_text_.end() ? empty : entry->second;
}

TagSet Names::add_tags(std::span<const std::string> tags) {
  if (tags.empty()) return no_tags;
  std::vector<Name> set;
  for (const std::string& tag : tags) set.push_back(add(tag));
  std::sort(set.begin(), set.end());
  set.erase(std::unique(set.begin(), set.end()), set.end());
  const auto [entry, is_new] = by_set_.emplace(set, static_cast<TagSet>(sets_.size()));
  if (is_new) sets_.push_back(set);
  return entry->second;
}

std::vector<std::string> Names::texts(TagSet tags) const {
  std::vector<std::string> found;
  for (const Name tag : sets_[tags]) found.push_back(texts_[tag]);
  std::sort(found.begin(), found.end());
  return found;
}

bool Names::has(TagSet tags, Name tag) const { return std::binary_search(sets_[tags].begin(), sets_[tags].end(), tag); }

bool Names::overlap(TagSet a, TagSet b) const {
  return std::any_of(sets_[a].begin(), sets_[a].end(), [&](Name tag) { return has(b, tag); });
}

bool Names::reindex() {
  by_text_.clear();
  by_set_.clear();
  for (const std::string& text : texts_) {
    if (!by_text_.emplace(text, static_cast<Name>(by_text_.size())).second) return false;
  }
  for (const std::vector<Name>& set : sets_) {
    const bool ascends = std::adjacent_find(set.begin(), set.end(), std::greater_equal<>()) == set.end();
    if (!ascends || (!set.empty() && (set.front() == empty || !is_name(set.back())))) return false;
    if (!by_set_.emplace(set, static_cast<TagSet>(by_set_.size())).second) return false;
  }
  return !texts_.empty() && texts_[empty].empty() && !sets_.empty() && sets_[no_tags].empty();
}

}  // namespace npc::objects
