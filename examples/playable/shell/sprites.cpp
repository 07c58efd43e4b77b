// A sprite is text: a dot is clear, and each letter is a colour of a palette. Outlines are added when it is drawn.
#include "art.hpp"

#include <array>
#include <map>

namespace shell {
namespace {

// Frames stand side by side. A person faces down, up and right.
constexpr std::string_view person_art = R"(
  ..hhhhhh.. ..hhhhhh.. ..hhhhhh..
  .hhhhhhhh. .hhhhhhhh. .hhhhhhhh.
  .hhhhhhhh. .hhhhhhhh. .hhhhhhhh.
  .hssshssh. .hhhhhhhh. .hhhhssss.
  .ssessess. .hhhhhhhh. .hhhssses.
  .ssessess. .shhhhhhs. .hhssssess
  ..ssssss.. ..ssssss.. ..hsssss..
  ..cccccc.. ..cccccc.. ...cccc...
  .cccccccc. .cccccccc. ..ccddcc..
  .dccccccd. .dccccccd. ..ccddcc..
  .sdddddds. .sdddddds. ..ddssdd..)";

// Standing and two strides from the front, then the same from the side.
constexpr std::string_view legs_art = R"(
  ..tttttt.. ..tttttt.. ..tttttt.. ...tttt... ...tttt... ...ttttt..
  ..tt..tt.. ..tt..bb.. ..bb..tt.. ...tttt... ..tt..tt.. .btt...tb.
  ..bb..bb.. ..bb...... ......bb.. ...bbbbb.. ..bb..bbb. .b.....bb.)";

// Animals face right: two strides, and at rest.
constexpr std::string_view dog_art = R"(
  .........k.k.. .........k.k.. .......k.k....
  w........oooo. .........oooo. .......oooo...
  o........oeoww wo.......oeoww .......oeowwk.
  .ooooooorooowk .ooooooorooowk .......ooowww.
  .ookkkoorww... .ookkkoorww... ......orrr....
  .ooooooow..... .ooooooow..... w...ookoww....
  .oo....oo..... ..oo..oo...... .o.ookkoww....
  w..w..w..w.... ..ww..ww...... ..oooowoww....)";

constexpr std::string_view sheep_art = R"(
  ..www.www..... ..www.www..... ..www.www.....
  .wwwwwwwwwkww. .wwwwwwwwwkww. .wwwwwwwww....
  wwwwgwwwwwkkkk wwwwgwwwwwkkkk wwwwgwwwwww...
  wwwwwwwgwwkwkk wwwwwwwgwwkwkk wwwwwwwgwww...
  wwgwwwwwwwkkkk wwgwwwwwwwkkkk wwgwwwwwwwkww.
  gwwwwgwwwwgkk. gwwwwgwwwwgkk. gwwwwgwwwwkkkk
  .ggggggggg.... .ggggggggg.... .gggggggggkwkk
  .k.k...k.k.... ..kk...kk..... ..k.....k.kkkk
  k...k.k...k... ..kk...kk..... ..k.....k..kk.)";

// Down, up and right.
constexpr std::string_view robot_art = R"(
  .....ll..... .....ll..... .....ll.....
  .....kk..... .....kk..... .....kk.....
  ..wwwwwwww.. ..wwwwwwww.. ..wwwwwwww..
  .wkkkkkkkkw. .wwwwwwwwww. .wwwwwkkkkk.
  .wkllkkllkw. .wwgwgwgwww. .wwgwwkklll.
  .wkkkkkkkkw. .wwgwgwgwww. .wwwwwkkkkk.
  ..gggggggg.. ..gggggggg.. ..gggggggg..
  ....kkkk.... ....kkkk.... ....kkkk....
  gwwwwwwwwwwg gwwwwwwwwwwg ..wwwwwwww..
  gkwoowwwlwkg gkwoooooowkg ..owkggggkk.
  kkwwwwwwwwkk kkwwwwwwwwkk ..wwwwwwww..
  ..gggggggg.. ..gggggggg.. ..gggggggg..
  .kkk....kkk. .kkk....kkk. .kkkkkkkkkk.
  .kgk....kgk. .kgk....kgk. .kgkgkgkgkk.)";

constexpr std::string_view item_art = R"(
  ........ ..wwaa..
  yyy..... .wwaaaa.
  y.yyyyyy waaaaaan
  yyy..y.y .aaaaan.
  ........ ..aaan..
  ........ ...an...)";

using Palette = std::map<char, Colour>;

const Palette common_colours{{'e', dark_ink},      {'b', rgb(0x54382b)}, {'w', rgb(0xf6f3ec)}, {'g', rgb(0xbfc0c8)},
                             {'k', rgb(0x4a4452)}, {'o', rgb(0xd08a45)}, {'r', rgb(0xd83c3c)}, {'y', rgb(0xffd44a)},
                             {'a', rgb(0x55dcf0)}, {'n', rgb(0x2890c8)}};

Palette outfit(std::uint64_t number) {
  constexpr std::array<std::uint32_t, 7> clothes{0xe04646, 0x4a86d8, 0xf0c24a, 0x9a62c8, 0xf2eee2, 0x2fa89a, 0xe88ab0};
  constexpr std::array<std::uint32_t, 5> hair{0x6b3f26, 0x38303c, 0xe8c060, 0xc8c8d0, 0xb8502a};
  constexpr std::array<std::uint32_t, 4> skin{0xf8cfa6, 0xdca676, 0xa87048, 0xf0bc94};
  const std::uint32_t cloth = clothes[number % clothes.size()];
  const std::uint32_t shaded = cloth - ((cloth >> 2U) & 0x3f3f3fU);
  return {{'c', rgb(cloth)},
          {'d', rgb(shaded)},
          {'h', rgb(hair[number % hair.size()])},
          {'s', rgb(skin[number % skin.size()])},
          {'t', rgb(number % 2 == 0 ? 0x3c4a78 : 0x6a5440)}};
}

std::vector<std::string_view> frame_of(std::string_view art, std::size_t frame) {
  std::vector<std::string_view> rows = rows_of(art);
  const std::size_t width = rows[0].find(' ');
  for (std::string_view& row : rows) row = row.substr(frame * (width + 1), width);
  return rows;
}

void draw_sprite(Canvas& canvas, SDL_Point feet, const std::vector<std::string_view>& rows, bool mirrored,
                 Palette palette = {}) {
  palette.insert(common_colours.begin(), common_colours.end());
  const int width = static_cast<int>(rows[0].size());
  const auto for_each_pixel = [&](auto paint) {
    int y = feet.y - static_cast<int>(rows.size());
    for (const std::string_view row : rows) {
      int x = 0;
      for (const char letter : row) {
        if (letter != '.') paint(feet.x - width / 2 + (mirrored ? width - 1 - x : x), y, letter);
        ++x;
      }
      ++y;
    }
  };
  for_each_pixel([&](int x, int y, char /*letter*/) {
    canvas.fill({x - 1, y, 3, 1}, dark_ink);
    canvas.fill({x, y - 1, 1, 3}, dark_ink);
  });
  for_each_pixel([&](int x, int y, char letter) { canvas.fill({x, y, 1, 1}, palette.at(letter)); });
}

void draw_shadow(Canvas& canvas, SDL_Point at) {
  canvas.fill({at.x - 6, at.y - 2, 12, 3}, rgb(0, 45));
  canvas.fill({at.x - 4, at.y - 3, 8, 5}, rgb(0, 30));
}

}  // namespace

void draw_agent(Canvas& canvas, SDL_Point feet, const npc::Agent& agent, npc::SpriteDirection direction,
                double seconds) {
  const bool moves = agent.gait != npc::Gait::Idle;
  const auto beat = static_cast<std::size_t>(seconds * (agent.gait == npc::Gait::Run ? 14 : 7)) + agent.user_data;

  const bool leftwards = direction == npc::SpriteDirection::Left;
  const bool sideways = leftwards || direction == npc::SpriteDirection::Right;
  std::size_t view = direction == npc::SpriteDirection::Up ? 1 : 0;
  if (sideways) view = 2;

  feet.y += 3;
  draw_shadow(canvas, feet);
  if (agent.user_data == look::dog || agent.user_data == look::sheep) {
    const bool rests = !moves && (agent.user_data == look::dog || agent.behaviour == npc::Behaviour::Wander);
    const std::size_t stride = moves ? beat % 2 : 1;
    draw_sprite(canvas, feet, frame_of(agent.user_data == look::dog ? dog_art : sheep_art, rests ? 2 : stride),
                agent.facing.x < 0);
  } else if (agent.user_data == look::robot) {
    if (moves && beat % 2 == 0) --feet.y;
    const Colour lamp = rgb(agent.behaviour == npc::Behaviour::Chase ? 0xff4038 : 0xffd44a);
    draw_sprite(canvas, feet, frame_of(robot_art, view), leftwards, {{'l', lamp}});
  } else {
    constexpr std::array<std::size_t, 4> strides{1, 0, 2, 0};
    std::vector<std::string_view> rows = frame_of(person_art, view);
    for (const std::string_view row : frame_of(legs_art, (sideways ? 3 : 0) + (moves ? strides[beat % 4] : 0)))
      rows.push_back(row);
    draw_sprite(canvas, feet, rows, leftwards, outfit(agent.user_data));
  }
}

void draw_stool(Canvas& canvas, SDL_Point at) {
  canvas.fill({at.x - 6, at.y - 3, 12, 9}, rgb(0x54382b));
  canvas.fill({at.x - 5, at.y - 2, 10, 5}, rgb(0xa87848));
}

void draw_item(Canvas& canvas, SDL_Point at, std::string_view kind) {
  draw_sprite(canvas, {at.x, at.y + 3}, frame_of(item_art, kind == "key" ? 0 : 1), false);
}

}  // namespace shell
