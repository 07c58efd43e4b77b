// A heist in a hall with a balcony, crates and a ladder, with no window. The guards are moved by the game's own
// physics, which lags behind what npc asks for. Writes its replay page to heist.html, or to the file that is named.
#include <npc/bake.hpp>
#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <iostream>
#include <map>

namespace {

constexpr float frame_seconds = 1.0F / 50;

/// With y up: a hall of 30 x 20 m, and a balcony 3 m high along its east side, with the vault's wall on it.
npc::Map hall() {
  npc::bake::Level level{.up = npc::Up::Y};
  level.boxes = {{{0, -1, 0}, {30, 0, 20}},    {{22, 0, 0}, {30, 3, 20}},      {{25, 3, 3}, {25.4, 6, 13}},
                 {{5, 0, 13}, {7, 1.3, 15}},   {{11, 0, 13.5}, {13, 1.3, 15}}, {{16, 0, 12.5}, {17.5, 2.2, 15}},
                 {{12, 0, 0}, {12.4, 3, 6.4}}, {{12, 0, 7.6}, {12.4, 3, 10}}};
  return npc::bake::to_map(level, {.voxel_size = 0.2F, .max_drop = 3.2F}).value();
}

/// Each body takes a sixth of a second to get up to the velocity that it is asked for.
class Physics {
 public:
  void move_guards(npc::World& world) {
    for (const npc::Agent& agent : world.agents()) {
      if (!velocities_.contains(agent.id)) continue;
      npc::Vec3& velocity = velocities_[agent.id];
      velocity += (agent.desired_velocity - velocity) * (6 * frame_seconds);
      npc::Vec3 position = agent.position + velocity * frame_seconds;
      // Off a ladder, gravity and the walls have their say.
      if (!world.crossing(agent.id).value()) {
        velocity.y = 0;
        position = world.map().nearest_point(position, agent.radius - 0.05F).value();
      }
      world.set_position(agent.id, position);
    }
  }

  npc::AgentId add(npc::AgentId id) { return velocities_.try_emplace(id, 0, 0, 0).first->first; }

 private:
  std::map<npc::AgentId, npc::Vec3> velocities_;
};

npc::AgentDef guard(const char* name, npc::Vec3 position) {
  const npc::Chase chase{.target = "thief", .search_seconds = 8, .most_attackers = 1};
  return {
      .position = position,
      .facing = {-1, 0, 0},
      .run_speed = 3,
      .moved_by_host = true,
      .tags = {"guard"},
      .senses = {.watches = {"thief"}, .sight_range = 14, .notice_seconds = 3, .keenness = 5},
      .reactions = {{.on = npc::Trigger::Suspected, .order = npc::LookAt{.seconds = 2}},
                    {.on = npc::Trigger::Seen, .order = npc::Routine{{npc::Emit{"alarm", 40}, chase}}, .priority = 1},
                    {.on = npc::Trigger::Emitted, .order = chase, .only = "alarm", .priority = 1}},
      .name = name};
}

}  // namespace

int main(int count, char** arguments) {
  npc::World world = npc::World::create({.map = hall(), .seed = 1}).value();
  npc::io::Recorder recorder;
  recorder.attach(world);
  world.add_link(
      {.from = {21.4, 0, 17}, .to = {22.6, 3, 17}, .kind = npc::LinkKind::Ladder, .two_way = true, .name = "ladder"});
  world.add_item({.kind = "crown", .position = {28, 3, 6}, .name = "crown"});

  Physics physics;
  const npc::AgentId captain = physics.add(world.spawn(guard("captain", {18, 0, 7})).value());
  world.order(captain, npc::Patrol{.waypoints = {{3, 0, 7}, {19, 0, 7}}, .wait = 1});
  for (const auto& [name, z] : {std::pair{"left guard", 5.5F}, {"right guard", 8.5F}})
    world.order(physics.add(world.spawn(guard(name, {19, 0, z})).value()), npc::FormUp{captain});

  // The thief keeps low behind the crates until the patrol has gone by, and then has to stand up to climb.
  const npc::AgentId thief =
      world.spawn({.position = {9, 0, 18}, .tags = {"thief"}, .name = "thief", .height = 1}).value();
  world.order(
      thief, npc::Routine{{npc::Reposition{.hidden_from = "guard"}, npc::Wait{5}, npc::GoTo{{20.5, 0, 17}},
                           npc::Emit{"stands up"}, npc::Take{"crown"}, npc::Wait{1}, npc::GoTo{.target = {2, 0, 18}}}});
  world.on<npc::Emitted>([&](const npc::Emitted& event) {
    if (event.agent == thief) world.set_height(thief, 1.8F);
  });

  int guards_up_ladder = 0;
  int blows = 0;
  world.on<npc::LinkEnded>(
      [&](const npc::LinkEnded& event) { guards_up_ladder += event.agent != thief && event.name == "ladder" ? 1 : 0; });
  world.on<npc::Attacked>([&](const npc::Attacked& /*event*/) { ++blows; });
  while (world.time() < 90 && blows < 8) {
    world.update(frame_seconds);
    physics.move_guards(world);
  }

  const std::filesystem::path page = count > 1 ? arguments[1] : "heist.html";
  if (const npc::Result<void> written = recorder.write_html(page, {.title = "The heist"}); !written) {
    std::cerr << written.error().message << '\n';
    return 1;
  }
  std::cout << "Open the replay in a browser: " << page.string() << '\n';
  return world.count_held(thief, "crown").value() == 1 && guards_up_ladder > 0 && blows == 8 ? 0 : 1;
}
