#include "support/catch.hpp"
#include "support/stage.hpp"
#include "support/throng.hpp"

#include <npc/thread_pool.hpp>

#include <atomic>
#include <cfenv>
#include <thread>

using namespace npc;

namespace {

constexpr int steps = 180;

std::uint64_t story_with(Jobs jobs) {
  World world = test::throng(std::move(jobs));
  return test::play_throng(world, steps);
}

std::uint64_t serial_story() {
  static const std::uint64_t story = story_with({});
  return story;
}

}  // namespace

TEST_CASE("A crowd has the same state and events on any number of threads") {
  const int threads = GENERATE(2, 5);
  CHECK(story_with(thread_pool(threads)) == serial_story());
}

TEST_CASE("A game's jobs may run tasks in any order, and with any rounding") {
  int tasks = 0;
  const auto backwards = [&](int count, const std::function<void(int)>& task) {
    std::fesetround(FE_UPWARD);
    for (int index = count; index-- > 0; ++tasks) task(index);
  };
  const std::uint64_t story = story_with({backwards, 2});
  std::fesetround(FE_TONEAREST);
  CHECK(story == serial_story());
  CHECK(tasks > steps * 4);
}

TEST_CASE("Jobs can come and go in the middle of a game, and outlast a restore") {
  World world = test::throng();
  World twin = test::throng();
  test::play_throng(world, 20);
  int calls = 0;
  const auto counting = [&](int count, const std::function<void(int)>& task) {
    ++calls;
    for (int index = 0; index < count; ++index) task(index);
  };
  twin.set_jobs({counting, 3}).value();
  twin.restore(world.save()).value();
  CHECK(test::play_throng(twin, 20) == test::play_throng(world, 20));
  CHECK(std::exchange(calls, 0) > 0);
  twin.set_jobs({}).value();
  CHECK(test::play_throng(twin, 20) == test::play_throng(world, 20));
  CHECK(calls == 0);
}

TEST_CASE("Callbacks stay on the thread that steps the world") {
  World world = test::throng(thread_pool(3));
  std::vector<std::thread::id> threads;
  world.on_any([&](const Event&) { threads.push_back(std::this_thread::get_id()); });
  world.run_for(1).value();
  REQUIRE(!threads.empty());
  CHECK(std::count(threads.begin(), threads.end(), std::this_thread::get_id()) == std::ssize(threads));
}

TEST_CASE("A small world does not trouble the game's jobs") {
  test::Stage stage({.jobs = {[](int, const std::function<void(int)>&) { FAIL("it was called"); }, 4}});
  const AgentId walker = stage.spawn_at({0, 0});
  stage.world.order(walker, GoTo{{3, 0}});
  CHECK(stage.run_until(walker, WalkState::Arrived));
}

TEST_CASE("Jobs that make no sense are refused") {
  const auto any = [](int, const std::function<void(int)>&) {};
  CHECK(World::create({.jobs = {any, 0}}).error().code == ErrorCode::InvalidArgument);
  CHECK(World::create({.jobs = {{}, 4}}).error().message.find("parallel_for") != std::string::npos);
  CHECK_FALSE(World::create({.jobs = {any, limits::threads + 1}}));

  test::Stage stage;
  stage.world.on_step([&](const World&) { stage.world.set_jobs({}); });
  stage.step();
  CHECK(stage.take_errors().at(0).code == ErrorCode::WrongState);
}

TEST_CASE("A pool runs each task once, also for two callers at a time") {
  const Jobs pool = thread_pool(3);
  constexpr int rounds = 200;
  std::array<std::atomic<int>, 7> runs{};
  const auto use = [&] {
    for (int round = 0; round < rounds; ++round) {
      pool.parallel_for(static_cast<int>(runs.size()), [&](int index) { ++runs.at(static_cast<std::size_t>(index)); });
      pool.parallel_for(0, [](int) {});
    }
  };
  std::thread other(use);
  use();
  other.join();
  for (const std::atomic<int>& count : runs) CHECK(count == 2 * rounds);
  CHECK_FALSE(thread_pool(0).parallel_for);
}
