// Facing apart from travel.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using test::Stage;

TEST_CASE("A walker whose facing is set in every frame keeps its pace") {
  Stage stage;
  const AgentId id = stage.spawn({});
  const bool is_steered = GENERATE(false, true);
  stage.world.order(id, is_steered ? Order(PlayerControlled{}) : GoTo{{20, 0}});
  if (is_steered) stage.world.steer(id, {1, 0});
  stage.world.set_facing(id, {-1, 0});
  stage.run(5, [&] {
    REQUIRE(stage.agent(id).facing == Vec3{-1, 0, 0});
    stage.world.set_facing(id, {-1, 0});
  });
  CHECK(stage.position(id).x > 6.8);
  stage.run(1);
  CHECK(stage.agent(id).facing == Vec3{1, 0, 0});
}

TEST_CASE("An agent looks at a target while it walks, and sees with that facing") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}, .field_of_view = 0.5F}});
  const AgentId thief = stage.spawn({.position = {3, 4}, .tags = {"thief"}, .name = "Tom"});
  stage.world.order(guard, GoTo{{7, 0}});
  stage.world.look_at(guard, "Tom");
  stage.run(0.5);
  stage.world.restore(stage.world.save(), {.drop_working_state = true}).value();
  stage.run(4, [&] {
    const Agent agent = stage.agent(guard);
    REQUIRE(glm::dot(agent.facing, glm::normalize(stage.agent(thief).position - agent.position)) > 0.999F);
  });
  CHECK(stage.position(guard).x > 6);
  CHECK(stage.count<Seen>(guard) == 1);
  CHECK(stage.count<Lost>(guard) == 0);

  SECTION("until it is told to stop") { stage.world.look_at(guard, {}); }
  SECTION("until the target is removed") { stage.world.remove(thief); }
  SECTION("for as long as it is told") { stage.world.interrupt(guard, LookAt{thief, 0.2F}); }
  stage.run(1);
  CHECK(stage.agent(guard).facing == Vec3{1, 0, 0});
}

TEST_CASE("Looking at nothing known is refused") {
  Stage stage;
  const AgentId id = stage.spawn({});
  CHECK(stage.world.look_at(id, "nobody").error().code == ErrorCode::UnknownId);
  CHECK(stage.world.look_at(id, id).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.take_errors().size() == 2);
}

TEST_CASE("Face and a chase end a look at something else, and set_facing does not") {
  Stage stage;
  const AgentId guard = stage.spawn_at({0, 0});
  const AgentId thief = stage.spawn_at({5, 0});
  stage.world.look_at(guard, {-9, 0});
  stage.world.set_facing(guard, {0, 1});
  stage.run(2);
  CHECK(stage.agent(guard).facing.x < -0.99F);
  stage.world.order(guard, GENERATE(false, true) ? Order(Face{thief}) : Order(Chase{thief}));
  stage.run(4);
  CHECK(stage.agent(guard).facing.x > 0.99F);
}
