#include "io/scene/directory.hpp"

#include "io/scene/spelling.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npc::io {
namespace {

constexpr std::array every_sort{Sort::Agent, Sort::Door, Sort::Item,    Sort::Place,
                                Sort::Zone,  Sort::Link, Sort::Obstacle};

/// "agent, door or item".
std::string words_for(Sorts sorts) {
  std::string words;
  for (const Sort sort : sorts) {
    if (!words.empty()) words += sort == *std::prev(sorts.end()) ? " or " : ", ";
    words += word_for(sort);
  }
  return words;
}

}  // namespace

std::string_view word_for(Sort sort) {
  constexpr std::array<std::string_view, every_sort.size()> words{"agent", "door", "item",    "place",
                                                                  "zone",  "link", "obstacle"};
  return words[static_cast<std::size_t>(sort)];
}

Target Named::target() const {
  if (sort == Sort::Agent) return AgentId{id};
  if (sort == Sort::Door) return DoorId{id};
  if (sort == Sort::Item) return ItemId{id};
  return region.middle;
}

Named& Directory::add(Named thing, std::string_view name, Naming naming) {
  std::deque<Named>& list = thing.sort == Sort::Place ? places_ : things_;
  Named& added = list.emplace_back(std::move(thing));
  const SortedName key(added.sort, name);
  added.label = name;
  if (naming != Naming::Own || by_name_.contains(key)) {
    int& number = last_number_.try_emplace(key, naming == Naming::Own ? 1 : 0).first->second;
    do {
      added.label = fmt::format("{} {}", name, ++number);
    } while (by_name_.contains({added.sort, added.label}));
    added.is_numbered = true;
    by_name_[{added.sort, added.label}].push_back(&added);
  }
  if (naming != Naming::Unnamed) by_name_[key].push_back(&added);
  return added;
}

std::vector<const Named*> Directory::find_all(std::string_view name, Sorts sorts) const {
  std::vector<const Named*> found;
  for (const Sort sort : every_sort) {
    if (std::ranges::find(sorts, sort) == sorts.end() || (sort == Sort::Zone && !found.empty())) continue;
    const auto entry = by_name_.find({sort, std::string(name)});
    if (entry != by_name_.end()) found.insert(found.end(), entry->second.begin(), entry->second.end());
  }
  return found;
}

Result<const Named*> Directory::find_one(std::string_view name, Sorts sorts) const {
  const std::vector<const Named*> found = find_all(name, sorts);
  if (found.empty()) return not_found(name, sorts);
  if (found.size() == 1) return found.front();
  const Named& last = *found.back();
  if (found.front()->sort != last.sort) {
    return Error{ErrorCode::InvalidArgument,
                 fmt::format("{} is the name of one {} and one {}; rename either", excerpt(name),
                             word_for(found.front()->sort), word_for(last.sort))};
  }
  return Error{ErrorCode::InvalidArgument,
               fmt::format("{} {}s are called {}; name one of them, such as {}", found.size(), word_for(last.sort),
                           excerpt(name), excerpt(last.label))};
}

Error Directory::not_found(std::string_view name, Sorts sorts) const {
  const std::string complaint = fmt::format("no {} is called {}", words_for(sorts), excerpt(name));
  for (const Sort sort : every_sort) {
    if (!by_name_.contains({sort, std::string(name)})) continue;
    return {ErrorCode::UnknownId, fmt::format("{}; that is one of the {}s", complaint, word_for(sort))};
  }
  Speller speller(name);
  for (const Sort sort : sorts) {
    for (auto entry = by_name_.lower_bound({sort, ""}); entry != by_name_.end() && entry->first.first == sort;
         ++entry) {
      // The members of a large group would crowd out every other name.
      const Named& first = *entry->second.front();
      if (!first.is_numbered || first.label != entry->first.second || name.find(' ') != std::string_view::npos) {
        speller.consider(entry->first.second);
      }
    }
  }
  return {ErrorCode::UnknownId, complaint + speller.advice()};
}

const Named* Directory::find_label(Sort sort, std::string_view label) const {
  const auto entry = by_name_.find({sort, std::string(label)});
  return entry != by_name_.end() && entry->second.front()->label == label ? entry->second.front() : nullptr;
}

const Named* Directory::find_target(const Target& target) const {
  auto entry = by_id_.end();
  if (const auto* agent = target.get_if<AgentId>()) entry = by_id_.find({Sort::Agent, agent->value});
  if (const auto* door = target.get_if<DoorId>()) entry = by_id_.find({Sort::Door, door->value});
  if (const auto* item = target.get_if<ItemId>()) entry = by_id_.find({Sort::Item, item->value});
  return entry == by_id_.end() ? nullptr : entry->second;
}

void Directory::set_id(Named& thing, std::uint64_t id) {
  thing.id = id;
  by_id_[{thing.sort, id}] = &thing;
}

void Directory::take_places(const Directory& other) {
  places_ = other.places_;
  std::erase_if(by_name_, [](const auto& entry) { return entry.first.first == Sort::Place; });
  std::map<const Named*, const Named*> copy_of;
  for (std::size_t i = 0; i < places_.size(); ++i) copy_of[&other.places_[i]] = &places_[i];
  for (const auto& [key, things] : other.by_name_) {
    if (key.first != Sort::Place) continue;
    for (const Named* place : things) by_name_[key].push_back(copy_of[place]);
  }
}

}  // namespace npc::io
