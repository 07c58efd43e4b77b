// Town: twenty people roam while you walk about and talk to them.
#include "shell/shell.hpp"

#include <array>

constexpr std::string_view plan = R"(
  TTT.T..TT..T....TT..T.T~~.TTTT
  T.RRRRR...RRRR..RRRRR..~~...TT
  ..RRRRR.T.RRRR..RRRRR.*~~.RRR.
  .*HHDHH...HDHH**HHDHH..~~.RRR.
  ....,......,......,....~~.HDH*
  ,,,,,,,,,,,,,,,,,,,,,,,__,,,..
  ,,,,,,,,,,,,,,,,,,,,,,,__,,,..
  ..*....,,,,,,,,,,,,....~~..,.T
  T..T...,,,,,~~~,,,,.T..~~~.,..
  ..RRRR.,,,,,~~~,,,,....*~~.,*.
  ..RRRR.,,,,,,,,,,,,.RRR.~~.,..
  .*HDHH.,,,,,,,,,,,,.RRR.~~.,.T
  ...,....*..,,,..*...HDH.~~.,..
  ...,,,,,,,,,,,,,,,,,,,,,__,,..
  T....*.....,,,,,,,,,,,,,__,,.*
  T.fffff..T.,,,..T..**...~~....
  TT.***..TT.,,,.TT.....T.~~.TTT)";

constexpr std::array names{"Ada", "Bram", "Cora", "Dev",  "Elin", "Finn", "Gita", "Hugo", "Ines", "Joss",
                           "Kit", "Lena", "Milo", "Nell", "Omar", "Pia",  "Quin", "Rosa", "Sami", "Tove"};
constexpr std::array gossip{"Fine weather for a stroll!", "They say the pond has no bottom.", "Have you seen my goose?",
                            "Mind the bridge. It creaks.", "I only came out for bread."};

int main(int count, char** arguments) {
  shell::Shell shell(
      count, arguments,
      {"Town", plan, "Arrows: walk     Shift: run     Space: talk, and take your leave     F1: debug draw"});
  const npc::Map map = shell::map_of(plan);
  npc::World world = npc::World::create({.map = map, .seed = 4}).value();

  // Sprites start, stop and turn at once.
  const npc::AgentId player = world
                                  .spawn({.position = {12.5, 12.5},
                                          .walk_speed = 3,
                                          .run_speed = 6,
                                          .acceleration = npc::instant,
                                          .turn_rate = npc::instant,
                                          .user_data = shell::look::hero})
                                  .value();
  world.order(player, npc::PlayerControlled{});

  for (std::uint64_t number = 1; number <= names.size(); ++number) {
    const npc::Vec3 home = map.random_point({.from = {12, 6}, .within = 100, .radius = 0.6F, .seed = number}).value();
    const npc::AgentId person =
        world.spawn({.position = home, .walk_speed = 1.2F, .acceleration = npc::instant, .user_data = number}).value();
    world.order(person,
                npc::Wander{.radius = 7,
                            .style = number % 2 == 0 ? npc::WanderStyle::Spots : npc::WanderStyle::FourDirections});
  }

  // npc stops both and turns them to each other. What is said is the game's.
  const auto name_of = [&](npc::AgentId person) { return std::string(names[world.agent(person)->user_data - 1]); };
  world.on<npc::TalkStarted>([&](const npc::TalkStarted& talk) {
    shell.tell("You are talking to " + name_of(talk.partner) + '.');
    shell.say(talk.partner, gossip[world.agent(talk.partner)->user_data % gossip.size()], 600);
  });
  world.on<npc::TalkEnded>([&](const npc::TalkEnded& talk) {
    shell.tell(name_of(talk.partner) + " walks on.");
    shell.say(talk.partner, "Goodbye!", 1);
  });

  shell.tell("Walk up to somebody and press Space.");
  while (shell.next_frame()) {
    if (world.agent(player)->behaviour == npc::Behaviour::Talk) {
      if (shell.pressed(SDLK_SPACE)) world.resume(player);
    } else {
      world.steer(player, shell.direction(), shell.shift_held());
      const npc::Target ahead = world.thing_in_front(player).value();
      if (shell.pressed(SDLK_SPACE) && ahead) world.interrupt(player, npc::Talk{ahead});
    }
    world.update(shell.frame_seconds());
    shell.draw(world, player);
  }
  return shell.finish();
}
