// The World's calls about names.
#include "objects/portals.hpp"
#include "objects/things.hpp"
#include "schema/definitions.hpp"
#include "world/world_state.hpp"

namespace npc {

std::vector<Target> World::find_all(std::string_view name) const {
  return find_named(state_->store, std::string(name));
}

Result<Target> World::find_one(std::string_view name, const Target& kind, std::string_view kind_name) const {
  std::vector<Target> found = find_all(name);
  std::erase_if(found,
                [&](const Target& thing) { return schema::alternative_of(thing) != schema::alternative_of(kind); });
  if (found.size() == 1) return found.front();
  const std::string call = fmt::format("World::find<{}>", kind_name);
  base::Validator valid(call);
  if (found.empty()) valid.fail(ErrorCode::UnknownId, fmt::format(R"(none is called "{}")", name));
  valid.fail(ErrorCode::InvalidArgument, fmt::format(R"({} are called "{}"; use find_all)", found.size(), name));
  return valid.error();
}

std::string World::name_of(const Target& thing) const { return objects::name_of(state_->store, thing); }

Result<void> World::set_name(const Target& thing, std::string_view name) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator("World::set_name");
  if (const char* fault = fault_of(state_->store, thing))
    valid.fail(ErrorCode::UnknownId, fmt::format("{} {}", to_string(thing), fault));
  if (!thing || schema::suits(thing, schema::aim::point | schema::aim::name))
    valid.fail(ErrorCode::InvalidArgument, fmt::format("the thing is {}; it must be an id", to_string(thing)));
  if (valid.failed()) return state_->refuse(valid.error());
  objects::set_name(state_->store, thing, name);
  return {};
}

Result<void> World::set_place(const Place& place) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator("World::set_place");
  objects::ObjectStore& store = state_->store;
  if (schema::validate(place, valid) && !store.places.contains(place.name))
    valid.no_more_than("places", store.places.size() + 1, limits::objects);
  if (valid.failed()) return state_->refuse(valid.error());
  store.places[place.name] = place;
  store.wakeups.note_change_for_all(objects::topic::named(place.name));
  return {};
}

Result<void> World::remove_place(std::string_view name) {
  const base::Call entered = state_->enter();
  base::Validator valid = state_->validator("World::remove_place");
  if (!state_->store.places.contains(name))
    valid.fail(ErrorCode::UnknownId, fmt::format(R"(no place is called "{}")", name));
  if (valid.failed()) return state_->refuse(valid.error());
  state_->store.places.erase(std::string(name));
  return {};
}

std::vector<Place> World::places() const {
  std::vector<Place> all;
  all.reserve(state_->store.places.size());
  for (const auto& entry : state_->store.places) all.push_back(entry.second);
  return all;
}

std::vector<Exit> World::exits() const {
  std::vector<Exit> all;
  for (const objects::Passage& passage : exits_of(state_->store)) {
    const objects::PortalSide& side = passage.entrance();
    all.push_back({{passage.id / 2},
                   passage.exit().map,
                   {.area = side.outline,
                    .centre = state_->store.vector_at(side.at),
                    .radius = side.outline.empty() ? objects::PortalSide::radius : 0}});
  }
  return all;
}

}  // namespace npc
