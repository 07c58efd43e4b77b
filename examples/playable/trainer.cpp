// Trainer: tile by tile, with a party in single file, ledges to hop down, and a trainer who spots you and walks up.
#include "shell/shell.hpp"

constexpr std::string_view plan = R"(
  TTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
  T.RRRR...*....TT.....**...T..T
  T.RRRR......T.TT..T..***.....T
  T.HDHH..........,,,,,,,,,,,..T
  T..,,,,,,,,,,,,,,....T....,..T
  T.*.........*.....T.......,.*T
  TvvvvvvvvvvTTTvvvvvvvvTTTT,TTT
  T..........T~~~...........,..T
  T..****....~~~~~...****...,..T
  T..*****...~~~~~..******..,..T
  T...***.....~~~....****...,.TT
  T.........................,..T
  TT..,,,,,,,,,,,,,,,,,,,,,,,..T
  T...,....T.......T......RRR..T
  T.T.,..ffff..**.....T...HDH.*T
  T...,........**..........,...T
  TTTT,TTTTTTTTTTTTTTTTTTTTTTTTT)";

namespace {

npc::AgentDef sprite_on(int x, int y, std::uint64_t look) {
  return {.position = npc::Vec2(x, y) + 0.5F,
          .walk_speed = 4,
          .run_speed = 7.5F,
          .user_data = look,
          .movement = npc::Movement::Grid4};
}

}  // namespace

int main(int count, char** arguments) {
  shell::Shell shell(count, arguments,
                     {"Trainer", plan, "Arrows: walk, or tap to turn     Shift: run     F1: debug draw"});
  npc::World world = npc::World::create({.map = shell::map_of(plan), .seed = 2}).value();

  const npc::AgentId player = world.spawn(sprite_on(6, 4, shell::look::hero)).value();
  world.set_tags(player, {"player"});
  world.order(player, npc::PlayerControlled{.turn_seconds = 0.08F});
  int column = 5;
  for (const std::uint64_t look : {std::uint64_t{3}, std::uint64_t{8}, shell::look::dog})
    world.order(world.spawn(sprite_on(column--, 4, look)).value(), npc::Follow{.target = player, .trail = true});

  for (const int x : {18, 22}) {
    const npc::AgentId sheep = world.spawn(sprite_on(x, 8, shell::look::sheep)).value();
    world.set_speeds(sheep, 1.5F, 3);
    world.order(sheep, npc::Wander{.radius = 2.5F});
  }

  // She looks five tiles up the screen. Whoever steps onto them is seen, however fast.
  const npc::AgentId trainer = world.spawn(sprite_on(14, 15, 5)).value();
  world.set_facing(trainer, {0, -1});
  world.set_senses(trainer, {.watches = {"player"}, .notice_seconds = 0, .sight_line = 5});
  bool is_challenged = false;
  world.on<npc::Seen>([&](const npc::Seen&) {
    is_challenged = true;
    world.halt(player);
    world.set_senses(trainer, {});
    world.order(trainer, npc::Routine{.steps = {npc::Say{"!", 0.7F}, npc::Talk{player, 2}}});
    shell.tell("The trainer has spotted you.");
  });
  world.on<npc::TalkStarted>([&](const npc::TalkStarted&) {
    shell.say(trainer, "Four against one? Fine by me!", 2);
    shell.tell("The trainer challenges you.");
  });
  world.on<npc::TalkEnded>([&](const npc::TalkEnded&) { is_challenged = false; });

  const std::vector<std::string_view> rows = shell::rows_of(plan);
  const auto tile_at = [&](npc::TileIndex tile) {
    return rows[static_cast<std::size_t>(tile.y)][static_cast<std::size_t>(tile.x)];
  };
  world.on<npc::Stepped>([&](const npc::Stepped& step) {
    if (step.agent == player && tile_at(step.tile) == '*') shell.tell("Something rustles in the flowers.");
  });
  world.on<npc::Bumped>([&](const npc::Bumped& bump) {
    if (bump.tile.y < static_cast<int>(rows.size()) && tile_at(bump.tile) == 'v')
      shell.tell("The ledge is too high to climb.");
  });

  shell.tell("Hop down a ledge, and take the lower road.");
  while (shell.next_frame()) {
    if (!is_challenged) world.steer(player, shell.direction(), shell.shift_held());
    world.update(shell.frame_seconds());
    shell.draw(world, player);
  }
  return shell.finish();
}
