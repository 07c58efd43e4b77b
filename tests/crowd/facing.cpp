// How steadily bodies face, judged as a renderer would see it.
#include "support/boxes.hpp"
#include "support/catch.hpp"
#include "support/errands.hpp"
#include "support/rooms.hpp"
#include "support/stage.hpp"

using namespace npc;

namespace {

/// Counts the times that one agent's facing or sprite goes one way and soon back.
class Fidgets {
 public:
  int wobbles = 0;  // turns of 5 degrees that are undone within half a second
  int flips = 0;    // changes of `four_way` that are undone within a fifth of one

  void see(const Agent& agent, double now) {
    constexpr double five_degrees = 0.087;
    const double angle = std::atan2(agent.facing.y, agent.facing.x);
    const double turn = std::remainder(angle - furthest_.value_or(angle), 2 * std::numbers::pi);
    const bool turns_back = turn * side_ <= 0 && std::abs(turn) > five_degrees;
    if (turns_back) {
      wobbles += now - std::exchange(turned_at_, now) < 0.5 ? 1 : 0;
      side_ = turn;
    }
    if (!furthest_ || turn * side_ > 0) furthest_ = angle;

    const SpriteDirection sprite = four_way(agent.facing);
    if (sprite == sprite_) return;
    flips += sprite == sprite_before_ && now - flipped_at_ < 0.2 ? 1 : 0;
    sprite_before_ = std::exchange(sprite_, sprite);
    flipped_at_ = now;
  }

 private:
  std::optional<double> furthest_;  // the angle at which its present turn has got to
  double side_ = 0;
  double turned_at_ = -1;
  std::optional<SpriteDirection> sprite_;
  std::optional<SpriteDirection> sprite_before_;
  double flipped_at_ = -1;
};

}  // namespace

TEST_CASE("Walkers in a crowd do not wobble, flicker or walk backwards") {
  const bool indoors = GENERATE(false, true);
  const bool is_sprite = GENERATE(false, true);
  CAPTURE(indoors, is_sprite);
  constexpr int agents = 30;
  constexpr int seconds = 40;
  const AgentDef body = is_sprite ? AgentDef{.acceleration = instant, .turn_rate = instant} : AgentDef{};
  test::Errands errands(indoors ? test::rooms(33) : test::Boxes{{{0, 0}, {16, 16}}}.map(), {4, 4}, agents, body, 30);
  std::vector<Fidgets> all(agents);
  int walking = 0;
  int backwards = 0;
  while (errands.world.time() < seconds) {
    errands.world.step();
    for (const Agent& agent : errands.world.agents()) {
      all[agent.user_data].see(agent, errands.world.time());
      if (glm::length(agent.velocity) < 0.5F) continue;
      ++walking;
      backwards += glm::dot(agent.velocity, agent.facing) < 0 ? 1 : 0;
    }
  }
  Fidgets total;
  for (const Fidgets& each : all) {
    total.wobbles += each.wobbles;
    total.flips += each.flips;
  }
  constexpr double minutes = agents * seconds / 60.0;
  CHECK(errands.trips > agents);
  CHECK(total.wobbles / minutes < 3);
  CHECK(total.flips / minutes <= 0.5);
  CHECK(backwards < 0.01 * walking);
}

TEST_CASE("Two who meet each pick a side and hold it, and then face their way exactly") {
  const int rate = GENERATE(10, 20, 60);
  const float offset = GENERATE(-0.3F, 0.0F, 0.3F);
  CAPTURE(rate, offset);
  test::Stage stage({.steps_per_second = rate});
  const AgentId ann = stage.spawn_at({-6, 0});
  const AgentId bob = stage.spawn_at({6, offset});
  stage.world.order(ann, GoTo{{12, 0}});
  stage.world.order(bob, GoTo{{-12, offset}});
  int changes_of_side = 0;
  float drift = 0;
  stage.run(9, [&] {
    const float sideways = stage.agent(ann).velocity.y;
    if (std::abs(sideways) > 0.01F && std::exchange(drift, sideways) * sideways < 0) ++changes_of_side;
  });
  // Out, and back towards the goal.
  CHECK(changes_of_side <= 1);
  CHECK(glm::distance(stage.agent(ann).facing, glm::normalize(stage.agent(ann).velocity)) < 1e-4F);
}
