#include "view.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shell {
namespace {

constexpr int caption_height = 2 * line_height + 8;
constexpr Colour paper = rgb(0xfffaf0);
constexpr Colour gold = rgb(0xffd44a);

/// npc works in metres, and a tile is one metre.
SDL_Point pixel_of(npc::Vec2 metres) {
  return {static_cast<int>(std::lround(metres.x * tile_pixels)), static_cast<int>(std::lround(metres.y * tile_pixels))};
}

SDL_Point size_of(std::string_view plan) { return pixel_of({rows_of(plan)[0].size(), rows_of(plan).size()}); }

void draw_zone(Canvas& canvas, const npc::ZoneDef& zone, double seconds) {
  if (zone.tag.empty() || zone.area.size() != 4) return;
  const SDL_Point low = pixel_of(zone.area[0]);
  const SDL_Point high = pixel_of(zone.area[2]);
  const auto glow = static_cast<std::uint8_t>(90 + 30 * std::sin(4 * seconds));
  for (const int inset : {0, 2, 5})
    canvas.fill({low.x + inset, low.y + inset, high.x - low.x - 2 * inset, high.y - low.y - 2 * inset},
                rgb(0x50f0c8, glow));
}

void draw_sight(Canvas& canvas, const npc::World& world, const npc::Agent& agent) {
  if (world.definition(agent.id)->senses.watches.empty()) return;
  std::vector<SDL_Point> outline;
  for (const npc::Vec3 corner : world.sight_cone(agent.id).value()) outline.push_back(pixel_of(corner));
  canvas.fan(pixel_of(agent.position), outline,
             rgb(agent.behaviour == npc::Behaviour::Chase ? 0xff4038 : 0xffe070, 80));
}

}  // namespace

View::View(std::string_view plan, std::string_view help)
    : size_(size_of(plan)), room_(size_), help_(help), screen_(room_.x, room_.y + caption_height) {
  set_plan(plan);
}

void View::set_plan(std::string_view plan) {
  size_ = size_of(plan);
  backdrop_ = std::make_unique<Canvas>(size_.x, size_.y);
  canvas_ = std::make_unique<Canvas>(size_.x, size_.y);
  draw_tiles(*backdrop_, plan);
}

void View::show_canvas() {
  const int times = std::clamp(std::min(room_.x / size_.x, room_.y / size_.y), 1, 2);
  SDL_Rect place{(room_.x - times * size_.x) / 2, (room_.y - times * size_.y) / 2, times * size_.x, times * size_.y};
  SDL_BlitScaled(canvas_->surface(), nullptr, screen_.surface(), &place);
}

void View::draw_door(const npc::Door& door) {
  const SDL_Point hinge = pixel_of(door.from);
  const SDL_Point edge = pixel_of(door.to + (door.from - door.to) * (0.85F * door.openness));
  const int half = hinge.y == edge.y ? 5 : 2;
  const SDL_Point spread = hinge.y == edge.y ? SDL_Point{0, half} : SDL_Point{half, 0};
  const SDL_Rect leaf{std::min(hinge.x, edge.x) - spread.x, std::min(hinge.y, edge.y) - spread.y,
                      std::abs(hinge.x - edge.x) + 2 * spread.x, std::abs(hinge.y - edge.y) + 2 * spread.y};
  canvas_->fill(leaf, rgb(0x4a3226));
  canvas_->fill({leaf.x + 1, leaf.y + 1, leaf.w - 2, leaf.h - 2}, rgb(0x96603a));
  if (door.state != npc::DoorState::Locked) return;
  canvas_->fill({leaf.x + leaf.w / 2 - 2, leaf.y + leaf.h / 2 - 2, 4, 5}, gold);
  canvas_->fill({leaf.x + leaf.w / 2 - 1, leaf.y + leaf.h / 2 - 1, 2, 2}, dark_ink);
}

void View::draw_bubble(SDL_Point feet, std::string_view text, bool below) {
  const int width = text_width(text) + 5;
  const SDL_Rect box{std::max(2, std::min(feet.x - width / 2, size_.x - width - 2)),
                     std::clamp(below ? feet.y + 9 : feet.y - 28, 2, size_.y - 13), width, 11};
  canvas_->fill({box.x - 1, box.y, box.w + 2, box.h}, dark_ink);
  canvas_->fill({box.x, box.y - 1, box.w, box.h + 2}, dark_ink);
  canvas_->fill(box, paper);
  for (int row = 0; row < 3; ++row) {
    const int y = below ? box.y - 1 - row : box.y + box.h + row;
    canvas_->fill({feet.x - 3 + row, y, 6 - 2 * row, 1}, dark_ink);
    if (row < 2) canvas_->fill({feet.x - 2 + row, y, 4 - 2 * row, 1}, paper);
  }
  write(*canvas_, {box.x + 3, box.y + 2}, text, dark_ink);
}

void View::draw_sky(const Sky& sky, double seconds) {
  constexpr double deepest_night = 120;
  canvas_->fill({0, 0, size_.x, size_.y}, rgb(0x101840, static_cast<std::uint8_t>(deepest_night * sky.darkness)));
  const auto fallen = static_cast<int>(std::fmod(seconds, 1000) * 200);
  for (int drop = 0; sky.rains && drop < 300; ++drop)
    canvas_->fill({drop * 97 % size_.x, (drop * drop * 31 + fallen) % (size_.y - 5), 1, 5}, rgb(0xd8ecff, 170));
}

void View::draw(const npc::World& world, npc::AgentId player, std::string_view news, const Sky& sky) {
  canvas_->copy(*backdrop_);
  for (const npc::Zone& zone : world.zones()) draw_zone(*canvas_, zone.definition, world.time());
  for (const npc::Agent& agent : world.agents()) draw_sight(*canvas_, world, agent);
  for (const npc::Door& door : world.doors()) draw_door(door);
  for (const npc::Item& item : world.items()) draw_item(*canvas_, pixel_of(item.position), item.kind);
  const std::vector<npc::Spot> spots = world.spots();
  for (const npc::Spot& spot : spots) {
    if (spot.definition.activity == "sit") draw_stool(*canvas_, pixel_of(spot.position));
  }

  // Those lower on the screen stand in front.
  std::vector<npc::Agent> agents(world.agents().begin(), world.agents().end());
  std::erase_if(agents, [](const npc::Agent& agent) { return agent.radius == 0; });
  std::sort(agents.begin(), agents.end(),
            [](const npc::Agent& a, const npc::Agent& b) { return a.draw_position.y < b.draw_position.y; });
  std::erase_if(directions_, [&](const auto& entry) { return !world.contains(entry.first); });
  for (const npc::Agent& agent : agents) {
    // All that a sprite needs from npc: where it is, which way it faces, and its gait.
    npc::SpriteDirection& direction = directions_.try_emplace(agent.id, npc::four_way(agent.facing)).first->second;
    direction = npc::four_way(agent.draw_facing, direction);
    draw_agent(*canvas_, pixel_of(agent.draw_position), agent, direction, world.time());
  }
  for (const npc::Spot& spot : spots) {
    // A game would play an animation for each activity.
    const SDL_Point at = pixel_of(spot.position);
    if (spot.is_occupied && spot.definition.activity == "sleep") {
      canvas_->fill({at.x - 6, at.y - 2, 12, 9}, rgb(0x5878a8));
      write(*canvas_, {at.x + 6, at.y - 17}, "z", paper);
    }
  }
  draw_sky(sky, world.time());

  const SDL_Point marked = pixel_of(world.agent(player)->draw_position);
  for (int row = 0; row < 4; ++row) canvas_->fill({marked.x - 4 + row, marked.y - 18 + row, 8 - 2 * row, 1}, dark_ink);
  for (int row = 0; row < 2; ++row) canvas_->fill({marked.x - 2 + row, marked.y - 17 + row, 4 - 2 * row, 1}, gold);

  std::erase_if(bubbles_,
                [&](const auto& entry) { return entry.second.until <= world.time() || !world.contains(entry.first); });
  for (const auto& [id, bubble] : bubbles_) {
    const SDL_Point feet = pixel_of(world.agent(id)->draw_position);
    const bool would_hide_player =
        marked.y < feet.y && marked.y > feet.y - 2 * tile_pixels && std::abs(marked.x - feet.x) < 3 * tile_pixels;
    draw_bubble(feet, bubble.text, would_hide_player);
  }

  screen_.fill({0, 0, room_.x, room_.y + caption_height}, dark_ink);
  show_canvas();
  write(screen_, {6, room_.y + 4}, news, paper);
  write(screen_, {room_.x - text_width(sky.caption) - 6, room_.y + 4}, sky.caption, gold);
  write(screen_, {6, room_.y + 6 + line_height}, help_, rgb(0xa49cb4));
}

void View::draw_debug(const npc::World& world) {
  canvas_->fill({0, 0, size_.x, size_.y}, rgb(0xffffff, 170));
  npc::DebugDraw draw;
  draw.line = [&](npc::Vec3 from, npc::Vec3 to, Colour colour) { canvas_->line(pixel_of(from), pixel_of(to), colour); };
  draw.circle = [&](npc::Vec3 centre, float radius, Colour colour) {
    constexpr float turn = std::numbers::pi_v<float> / 6;
    const auto rim = [&](int i) {
      const float angle = turn * static_cast<float>(i);
      return centre + radius * npc::Vec3(std::cos(angle), std::sin(angle), 0);
    };
    for (int i = 0; i < 12; ++i) draw.line(rim(i), rim(i + 1), colour);
  };
  draw.label = [&](npc::Vec3 at, std::string_view text, Colour /*colour*/) {
    write(*canvas_, {pixel_of(at).x - text_width(text) / 2, pixel_of(at).y + 7}, text, dark_ink);
  };
  npc::debug_draw(world, draw);
  show_canvas();
}

}  // namespace shell
