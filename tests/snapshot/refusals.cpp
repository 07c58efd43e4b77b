#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/forgery.hpp"
#include "support/innards.hpp"
#include "support/market_town.hpp"
#include "support/rooms.hpp"

using namespace npc;
using test::forged;
using test::Snapshot;

namespace {

World quiet_town() {
  return test::market_town(Up::Z, {.on_error = [](const Error&) {}});
}

Snapshot busy_snapshot() {
  World world = quiet_town();
  test::run_market_town(world, 500);
  return world.save();
}

/// Requires that the world is untouched.
Error refusal_of(World& world, std::span<const std::uint8_t> bytes, const RestoreOptions& options = {}) {
  const Snapshot before = world.save();
  const Result<void> result = world.restore(bytes, options);
  REQUIRE_FALSE(result);
  REQUIRE(world.save() == before);
  return result.error();
}

bool says(const Error& error, ErrorCode code, std::string_view words) {
  UNSCOPED_INFO(error.message);
  return error.code == code && error.message.find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("A snapshot that is cut short anywhere is refused as truncated") {
  const Snapshot bytes = busy_snapshot();
  World world = quiet_town();
  for (std::size_t size = 0; size < bytes.size(); size += size < 40 || size + 40 > bytes.size() ? 1U : 17U)
    REQUIRE(says(refusal_of(world, std::span(bytes).first(size)), ErrorCode::BadFile, "truncated"));
}

TEST_CASE("A snapshot with a wrong bit in any byte is refused") {
  Snapshot bytes = busy_snapshot();
  World world = quiet_town();
  const Snapshot before = world.save();
  std::size_t accepted = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto bit = static_cast<std::uint8_t>(1U << i % 8);
    bytes[i] ^= bit;
    accepted += world.restore(bytes) ? 1U : 0U;
    bytes[i] ^= bit;
  }
  CHECK(accepted == 0);
  CHECK(world.save() == before);
  bytes[bytes.size() / 4] ^= 1U;
  CHECK(says(refusal_of(world, bytes), ErrorCode::BadFile, "corrupt"));
}

TEST_CASE("A snapshot with the top bits of two bytes flipped is refused, however far apart they are") {
  Snapshot bytes = busy_snapshot();
  World world = quiet_town();
  for (const std::size_t apart : {8U, 128U, 1'024U, 4'096U}) {
    for (std::size_t i = 7; i + apart < bytes.size(); i += 56) {
      for (const std::size_t at : {i, i + apart}) bytes[at] ^= 0x80U;
      REQUIRE_FALSE(world.restore(bytes));
      for (const std::size_t at : {i, i + apart}) bytes[at] ^= 0x80U;
    }
  }
}

TEST_CASE("Each refusal names its cause") {
  Snapshot bytes = busy_snapshot();
  World world = quiet_town();
  CHECK(says(refusal_of(world, Snapshot(100, 'x')), ErrorCode::BadFile, "not a snapshot"));
  CHECK(says(refusal_of(world, forged(bytes, 4, snapshot::format_version + 1)), ErrorCode::NewerFormat, "newer"));
  const auto refusal_after = [&](void (*edit)(behaviour::AgentStore&)) {
    return refusal_of(world, test::edited_snapshot(world, [&](detail::WorldState& state) { edit(state.store); }));
  };
  CHECK(says(refusal_after([](auto& store) { change_course(store.crowd, 0).body.radius = 9; }), ErrorCode::BadFile,
             "Body::radius is 9"));
  CHECK(says(refusal_after([](auto& store) { store.agent_ids[0].generation = 0; }), ErrorCode::BadFile, "its meaning"));
  CHECK(says(refusal_after([](auto& store) { store.let_through.push_back(99); }), ErrorCode::BadFile, "for nobody"));

  const auto world_on = [](Map map) {
    return World::create({.map = std::move(map), .on_error = [](const Error&) {}}).value();
  };
  World elsewhere = world_on(Map::from_ascii("...").value());
  CHECK(says(refusal_of(elsewhere, bytes), ErrorCode::WrongMap, "allow_changed_map"));
  World on_its_side = world_on(test::market_town_map(Up::Y));
  CHECK(says(refusal_of(on_its_side, bytes, {.allow_changed_map = true}), ErrorCode::WrongMap, "axis"));
  World untaught = world_on(test::market_town_map());
  CHECK(says(refusal_of(untaught, bytes), ErrorCode::WrongState, R"("hawk"; call define_behaviour)"));

  bytes.push_back(0);
  CHECK(says(refusal_of(world, bytes), ErrorCode::BadFile, "follow its end"));
}

TEST_CASE("A forged snapshot is either refused or safe to step") {
  World world = quiet_town();
  const Snapshot original = busy_snapshot();
  base::Random random;
  int accepted = 0;
  for (int trial = 0; trial < 1'500; ++trial) {
    const std::size_t offset = random.below(static_cast<std::uint32_t>(original.size()));
    const auto value = static_cast<std::uint8_t>(trial % 2 == 0 ? random.below(5) : random.below(256));
    CAPTURE(offset, value);
    if (!world.restore(forged(original, offset, value), {.drop_working_state = trial % 5 == 0})) continue;
    ++accepted;
    test::run_market_town(world, 8);
    const auto is_finite = [](const Agent& agent) { return std::isfinite(agent.position.x + agent.position.y); };
    REQUIRE(std::all_of(world.agents().begin(), world.agents().end(), is_finite));
  }
  CHECK(accepted > 500);
  CHECK(accepted < 1'400);
}

TEST_CASE("So is one with a forged search under way") {
  World world = World::create({.map = test::rooms(385), .on_error = [](const Error&) {}}).value();
  world.add_door({.position = {8.5, 3.5}, .state = DoorState::Locked}).value();
  world.add_link({.from = {4, 4}, .to = {12, 12}}).value();
  for (int i = 0; i < 40; ++i)
    world.order(world.spawn({.position = {2 + i % 5, 2 + i / 10}}).value(), GoTo{{380, 380}});
  REQUIRE(world.run_until([&] { return test::innards_of(world)->store.crowd.planner.suspended() != nav::none; }, 1)
              .value());
  const Snapshot original = world.save();
  // The search is stored after the bodies, and begins with the place that it starts from.
  const base::Vec start =
      std::get<0>(test::innards_of(world)->store.crowd.planner.long_search().stored_search()).from.position;
  const Snapshot marker = schema::encode(start);
  const auto search = std::find_end(original.begin(), original.end(), marker.begin(), marker.end()) - original.begin();
  int accepted = 0;
  for (auto offset = static_cast<std::size_t>(search) - 4; offset < static_cast<std::size_t>(search) + 110; ++offset) {
    CAPTURE(offset);
    if (!world.restore(forged(original, offset, static_cast<std::uint8_t>(original.at(offset) ^ 1U << offset % 3))))
      continue;
    ++accepted;
    REQUIRE(world.step());
  }
  CHECK(accepted > 30);
}
