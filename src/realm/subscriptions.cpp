// The game's callbacks for a whole realm.
#include "realm/realm_state.hpp"

namespace npc {

using base::Validator;

namespace {

// No world's own subscriptions have this tag, unless the game has chosen it.
constexpr std::uint64_t realm_subscription = std::uint64_t{1} << schema::tag_shift;

void subscribe_one(realm::Subscription& subscription, detail::WorldState& world) {
  const std::string& map = world.store.realm.map;
  subscription.numbers[map] = world.dispatcher.subscribe(
      [callback = subscription.callback, map](const Event& event) { (*callback)(map, event); }, {});
}

SubscriptionId refuse_callback(const detail::RealmState& realm, std::string_view call) {
  static_cast<void>(realm.refuse(Validator(call).fail(ErrorCode::InvalidArgument, "the callback is empty")));
  return {};
}

}  // namespace

void realm::subscribe_to(RealmState& realm, WorldState& world) {
  world.dispatcher.subscribe(
      [&realm, map = world.store.realm.map](const Event& event) {
        realm.events.push_back({map, event});
      },
      {});
  for (auto& entry : realm.subscriptions) {
    if (entry.second.callback) subscribe_one(entry.second, world);
  }
}

void realm::deliver_all(RealmState& realm) {
  for (const auto& [map, front] : realm.worlds) {
    if (!map.empty()) state_of(front).dispatcher.deliver(state_of(front).store, front);
  }
  realm.commons().dispatcher.deliver(realm.commons().store, realm.commons_front());
}

SubscriptionId Realm::on_any(std::function<void(std::string_view map, const Event&)> callback) {
  if (!callback) return refuse_callback(*state_, "Realm::on_any");
  const SubscriptionId id{realm_subscription | ++state_->subscriptions_made};
  realm::Subscription& subscription = state_->subscriptions[id.value];
  subscription.callback = std::make_shared<decltype(callback)>(std::move(callback));
  for (detail::WorldState* world : state_->members) subscribe_one(subscription, *world);
  return id;
}

SubscriptionId Realm::on_step(std::function<void(const Realm&)> callback) {
  if (!callback) return refuse_callback(*state_, "Realm::on_step");
  const SubscriptionId id{realm_subscription | ++state_->subscriptions_made};
  state_->subscriptions[id.value].numbers[""] = state_->commons().dispatcher.subscribe(
      {},
      [realm = state_.get(), callback = std::move(callback)](const World& /*commons*/) { callback(*realm->front); });
  return id;
}

Result<void> Realm::off(SubscriptionId subscription) {
  const auto ended = state_->subscriptions.extract(subscription.value);
  if (!ended) {
    return state_->refuse(
        Validator("Realm::off")
            .fail(ErrorCode::UnknownId, fmt::format("the subscription {:#x} is null, has ended, or is not this realm's",
                                                    subscription.value)));
  }
  for (const auto& [map, number] : ended.mapped().numbers)
    realm::state_of(state_->worlds.find(map)->second).dispatcher.unsubscribe(number);
  return {};
}

std::span<const RealmEvent> Realm::events() const { return state_->events; }

}  // namespace npc
