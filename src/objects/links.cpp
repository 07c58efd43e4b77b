#include "objects/links.hpp"

#include "crowd/planning/mesh_change.hpp"
#include "objects/access.hpp"
#include "objects/salt.hpp"
#include "objects/senses.hpp"
#include "objects/zones.hpp"

namespace npc::objects {
namespace {

// Metres' worth. A teleport that cost nothing would be taken there and back for no gain.
constexpr float teleport_cost = 1;
constexpr float least_link_cost = 0.01F;

bool is_bound_for(const crowd::Crowd& crowd, Slot slot, std::uint32_t link) {
  const auto approach = crowd.links.approaches.find(slot);
  return approach != crowd.links.approaches.end() && crowd::link_of(approach->second.way) == link &&
         !crowd.bodies[slot].in_traversal;
}

void give_up_link(crowd::Crowd& crowd, Slot slot) {
  crowd.links.approaches.erase(slot);
  crowd::Route& route = change_course(crowd, slot).route;
  if (std::exchange(route.to_link, false)) route.ready = false;
  replan(crowd, slot);
}

void offer_link(crowd::Crowd& crowd, Slot slot, std::uint32_t link) {
  if (!crowd.links.admits(slot, link)) return;
  offer_shortcut(crowd, slot, shortcut_by_link(crowd, link, 0));
  if (crowd.links[link].two_way) offer_shortcut(crowd, slot, shortcut_by_link(crowd, link, 1));
}

}  // namespace

crowd::LinkEnds ends_of(const LinkDef& def, Up up) {
  const base::Location from = base::location_of(def.from, up);
  const base::Location to = base::location_of(def.to, up);
  const auto length = static_cast<float>(crowd::length_of_way(from, to));
  const float usual_cost = def.kind == LinkKind::Teleport ? teleport_cost : length;
  return {{from, to},  std::max(def.cost < 0 ? usual_cost : def.cost, least_link_cost),
          def.seconds, def.kind,
          def.two_way, true};
}

LinkId add_link(ObjectStore& store, const LinkDef& def) {
  store.crowd.planner.restart_search(store.crowd);
  const std::uint32_t link = store.links.add({def}, salt_for(store, def));
  store.crowd.links.set(link, ends_of(def, store.up));
  publish_link_access(store, link);
  store.news.a_way_may_have_opened = true;
  for (const auto& watcher : store.watchers) relax_retries(store, watcher.first);
  store.agent_ids.for_each([&](Slot slot) { offer_link(store.crowd, slot, link); });
  return store.links.id_of(link);
}

void remove_link(ObjectStore& store, std::uint32_t link) {
  crowd::Crowd& crowd = store.crowd;
  crowd.planner.restart_search(crowd);
  // Their crossing ends now, as far as the game is told, and they are carried on like those who are eased out.
  for (auto& [slot, traversal] : crowd.links.traversals) {
    if (traversal.way == none || crowd::link_of(traversal.way) != link) continue;
    crowd.links.reports.push_back(
        {slot, std::exchange(traversal.way, none), crowd::LinkReport::What::BrokenOff, traversal.from, traversal.to});
    traversal.taken_over = false;
  }
  report_crossings(store);
  crowd.links.set(link, {});
  crowd.links.tags.require(link, {});
  store.links.remove(link);
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (is_bound_for(crowd, slot, link)) give_up_link(crowd, slot);
  }
}

void review_links(ObjectStore& store, Slot slot) {
  crowd::Crowd& crowd = store.crowd;
  const base::Vector<std::string> for_links = crowd.links.tags.held_by(slot);
  const base::Vector<std::string> for_teleports = crowd.teleports.tags.held_by(slot);
  publish_agent_access(store, slot);
  if (crowd.teleports.tags.held_by(slot) != for_teleports) review_teleports(store, slot);
  if (crowd.links.empty()) return;
  if (crowd.links.tags.held_by(slot) != for_links) {
    store.links.for_each([&](std::uint32_t link) {
      if (crowd.links.tags.asks_for_one(link)) offer_link(crowd, slot, link);
    });
  }
  if (crowd.planner.suspended() == slot) crowd.planner.request(crowd, slot);
  const auto approach = crowd.links.approaches.find(slot);
  if (approach != crowd.links.approaches.end() && !crowd.bodies[slot].in_traversal &&
      !crowd.links.admits(slot, crowd::link_of(approach->second.way)))
    give_up_link(crowd, slot);
  retry_if_way_opened(crowd, slot);
  store.let_through.push_back(slot);
}

std::span<const Slot> report_crossings(ObjectStore& store) {
  using What = crowd::LinkReport::What;
  store.landed.clear();

  for (const crowd::LinkReport& report : store.crowd.links.reports) {
    if (report.what == What::Ended || report.what == What::EasedOut) store.landed.push_back(report.slot);
    if (report.what == What::EasedOut) continue;
    const LinkDef& def = store.links[crowd::link_of(report.way)].definition;
    const LinkId id = store.links.id_of(crowd::link_of(report.way));
    if (report.what == What::Started) {
      store.raise(report.slot, LinkStarted{.link = id,
                                           .name = def.name,
                                           .from = store.vector_at(report.from),
                                           .to = store.vector_at(report.to),
                                           .link_user_data = def.user_data});
    } else {
      store.raise(
          report.slot,
          LinkEnded{
              .link = id, .name = def.name, .completed = report.what == What::Ended, .link_user_data = def.user_data});
    }
  }
  store.crowd.links.reports.clear();
  for (const Slot slot : store.landed) appear_in_zones(store, slot);
  return store.landed;
}

}  // namespace npc::objects
