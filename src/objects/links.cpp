#include "objects/links.hpp"

#include "crowd/upheaval.hpp"
#include "objects/zones.hpp"

namespace npc::objects {
namespace {

// Metres' worth. A teleport that cost nothing would be taken there and back for no gain.
constexpr float teleport_cost = 1;
constexpr float least_link_cost = 0.01F;

bool is_bound_for(const crowd::Crowd& crowd, Slot slot, std::uint32_t link) {
  const auto approach = crowd.links.approaches.find(slot);
  return approach != crowd.links.approaches.end() && crowd::link_of(approach->second.way) == link &&
         !crowd.bodies[slot].carried;
}

void give_up_link(crowd::Crowd& crowd, Slot slot) {
  crowd.links.approaches.erase(slot);
  if (std::exchange(crowd.routes[slot].to_link, false)) crowd.routes[slot].ready = false;
  plan_afresh(crowd, slot);
}

}  // namespace

crowd::LinkEnds ends_of(const LinkDef& def, Up up) {
  const base::Spot from = base::spot_of(def.from, up);
  const base::Spot to = base::spot_of(def.to, up);
  const auto length = static_cast<float>(crowd::length_of_way(from, to));
  const float usual_cost = def.kind == LinkKind::Teleport ? teleport_cost : length;
  return {{from, to},  std::max(def.cost < 0 ? usual_cost : def.cost, least_link_cost),
          def.seconds, def.kind,
          def.two_way, true};
}

LinkId add_link(Setting& setting, const LinkDef& def) {
  setting.crowd.planner.finish_search(setting.crowd);
  const std::uint32_t link = setting.links.add({def, setting.names.add(def.tag)});
  setting.crowd.links.set(link, ends_of(def, setting.up));
  setting.a_way_may_have_opened = true;
  return setting.links.id_of(link);
}

void remove_link(Setting& setting, std::uint32_t link) {
  crowd::Crowd& crowd = setting.crowd;
  crowd.planner.finish_search(crowd);
  // Their crossing ends now, as far as the game is told, and they are carried on like those who are eased out.
  for (auto& [slot, carriage] : crowd.links.carriages) {
    if (carriage.way == none || crowd::link_of(carriage.way) != link) continue;
    crowd.links.reports.push_back(
        {slot, std::exchange(carriage.way, none), crowd::LinkReport::What::BrokenOff, carriage.from, carriage.to});
    carriage.taken_over = false;
  }
  report_crossings(setting);
  crowd.links.set(link, {});
  setting.links.remove(link);
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (is_bound_for(crowd, slot, link)) give_up_link(crowd, slot);
  }
}

bool link_admits(const Setting& setting, Slot slot, std::uint32_t link) {
  const Name tag = setting.links[link].tag;
  return tag == Names::empty || setting.names.has(setting.profile(slot).tags, tag);
}

void review_links(Setting& setting, Slot slot) {
  crowd::Crowd& crowd = setting.crowd;
  if (crowd.links.empty()) return;
  if (crowd.planner.suspended() == slot) crowd.planner.request(crowd, slot);
  const auto approach = crowd.links.approaches.find(slot);
  if (approach != crowd.links.approaches.end() && !crowd.bodies[slot].carried &&
      !link_admits(setting, slot, crowd::link_of(approach->second.way)))
    give_up_link(crowd, slot);
  retry_if_way_opened(crowd, slot);
  setting.let_through.push_back(slot);
}

std::span<const Slot> report_crossings(Setting& setting) {
  using What = crowd::LinkReport::What;
  setting.landed.clear();

  for (const crowd::LinkReport& report : setting.crowd.links.reports) {
    if (report.what == What::Ended || report.what == What::EasedOut) setting.landed.push_back(report.slot);
    if (report.what == What::EasedOut) continue;
    const LinkDef& def = setting.links[crowd::link_of(report.way)].definition;
    const LinkId id = setting.links.id_of(crowd::link_of(report.way));
    if (report.what == What::Started) {
      setting.raise(report.slot, LinkStarted{.link = id,
                                             .name = def.name,
                                             .from = setting.vector_at(report.from),
                                             .to = setting.vector_at(report.to),
                                             .link_user_data = def.user_data});
    } else {
      setting.raise(
          report.slot,
          LinkEnded{
              .link = id, .name = def.name, .completed = report.what == What::Ended, .link_user_data = def.user_data});
    }
  }
  setting.crowd.links.reports.clear();
  for (const Slot slot : setting.landed) appear_in_zones(setting, slot);
  return setting.landed;
}

}  // namespace npc::objects
