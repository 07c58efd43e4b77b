// A server's day: 1,000 agents make trips while others come and go, doors are locked and obstacles move.
// It fails if memory grows or trips fall off.
//
//     benchmark-soak [HOURS [STEPS_PER_SECOND [LONGEST_REST_SECONDS]]]
#include "base/random.hpp"

#include <npc/npc.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <new>
#include <numeric>
#include <span>

namespace {

std::size_t heap_bytes = 0;

// Each block keeps its size and its true start just ahead of what the caller gets.
struct BlockHeader {
  void* start = nullptr;
  std::size_t size = 0;
};

void* allocate(std::size_t size, std::size_t alignment) {
  std::size_t room = size + alignment;
  void* start = std::malloc(sizeof(BlockHeader) + room);  // NOLINT(*-no-malloc)
  if (start == nullptr) std::abort();
  void* block = static_cast<BlockHeader*>(start) + 1;
  std::align(alignment, size, block, room);
  static_cast<BlockHeader*>(block)[-1] = {start, size};
  heap_bytes += size;
  return block;
}

void release(void* block) {
  if (block == nullptr) return;
  const BlockHeader header = static_cast<BlockHeader*>(block)[-1];
  heap_bytes -= header.size;
  std::free(header.start);  // NOLINT(*-no-malloc)
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t to) { return allocate(size, static_cast<std::size_t>(to)); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*to*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*to*/) noexcept { release(block); }

namespace {

using namespace npc;

constexpr int room_side = 16;  // metres
constexpr int rooms_along = 10;
constexpr int side = room_side * rooms_along;
// Residents stay all day, so that any who got stuck would show. Visitors are replaced, one a second.
constexpr std::size_t resident_count = 700;
constexpr std::size_t visitor_count = 300;
constexpr std::size_t obstacle_count = 40;
// The last quarter of the run against the second, by when buffers have grown to their work.
constexpr double most_growth = 1.03;
constexpr double least_trips = 0.98;
constexpr double longest_minutes_without_a_trip = 15;

/// Each wall has a doorway 2 m wide in its middle.
Map rooms() {
  TileMapDef def{.width = side, .height = side};
  const auto is_wall = [](int across, int along) {
    return across % room_side == room_side - 1 && along % room_side / 2 != room_side / 4;
  };
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) def.blocked.push_back(is_wall(x, y) || is_wall(y, x) ? 1 : 0);
  }
  return Map::from_tiles(def).value();
}

class Server {
 public:
  std::uint64_t trips = 0;

  Server(int steps_per_second, float longest_rest)
      : world_(World::create({.map = rooms(), .steps_per_second = steps_per_second}).value()),
        longest_rest_(longest_rest) {
    world_.on<Arrived>([this](const Arrived& event) {
      if (event.user_data == 0) return;
      ++trips;
      arrived_at_[event.user_data - 1] = world_.time();
    });
    world_.on<RoutineEnded>([this](const RoutineEnded& event) {
      if (event.user_data != 0) send_on(event.agent);
    });
    for (int x = 0; x + 1 < rooms_along; ++x) {
      for (int y = x % 2; y < rooms_along; y += 2) add_door({room_side * (x + 1) - 0.5, room_side * y + 9});
    }
    while (residents_.size() < resident_count) {
      const Point position = anywhere();
      residents_.push_back(world_.spawn({.position = position, .user_data = residents_.size() + 1}).value());
      send_on(residents_.back());
    }
    while (visitors_.size() < visitor_count) admit_visitor();
    while (obstacles_.size() < obstacle_count) add_obstacle();
  }

  void run_second(int second) {
    world_.run_for(1).value();
    world_.remove(visitors_.front()).value();
    visitors_.pop_front();
    admit_visitor();
    if (second % 20 == 0) change_doors();
    if (second % 20 == 5) world_.move_obstacle(obstacles_[random_.below(obstacle_count)], anywhere()).value();
    if (second % 20 == 15) {
      world_.remove(obstacles_.front()).value();
      obstacles_.pop_front();
      add_obstacle();
    }
  }

  [[nodiscard]] double longest_wait_minutes() const {
    return (world_.time() - *std::min_element(arrived_at_.begin(), arrived_at_.end())) / 60;
  }
  [[nodiscard]] std::size_t snapshot_bytes() const { return world_.save().size(); }

 private:
  Point near(Point from, float within) {
    return world_.map().random_point({.from = from, .within = within, .seed = random_.next()}).value();
  }
  /// Not in a doorway, nor far from a floor with room.
  Point anywhere() {
    const auto coordinate = [this] {
      const std::uint32_t room = random_.below(rooms_along);
      return room * room_side + 2 + random_.below(1'100) / 100.0;
    };
    return {coordinate(), coordinate()};
  }
  void send_on(AgentId id) {
    const Wait rest{static_cast<float>(random_.between(0, longest_rest_))};
    world_.order(id, Routine{{rest, GoTo{near(world_.agent(id)->position, 30), 0.5F}}}).value();
  }

  void admit_visitor() {
    const Point position = anywhere();
    const AgentId id = world_.spawn({.position = position, .tags = {"visitor"}}).value();
    const std::array<Order, 4> orders{Wander{.longest_pause = 1 + longest_rest_ / 2},
                                      Patrol{{position, near(position, 20)}, {}, longest_rest_ / 2},
                                      Follow{residents_[random_.below(resident_count)], 3},
                                      Routine{{GoTo{near(position, 20)}, Say{"Anybody home?"}, Wait{30}}}};
    world_.order(id, orders[random_.below(orders.size())]).value();
    visitors_.push_back(id);
  }

  void add_door(Point position) {
    doors_.push_back(world_.add_door({.position = position, .closes_after = 3}).value());
  }

  /// The door that was locked is replaced by a new one, and the next is locked.
  void change_doors() {
    const Door old = world_.door(doors_.front()).value();
    world_.remove(old.id).value();
    doors_.pop_front();
    add_door({(old.from.x + old.to.x) / 2, (old.from.y + old.to.y) / 2});
    world_.set_door_state(doors_.front(), DoorState::Locked).value();
  }

  void add_obstacle() {
    ObstacleDef def{.position = anywhere(), .radius = 0.5F, .angle = static_cast<float>(random_.below(6))};
    if (random_.below(2) == 0) def.outline = box({-1, -0.4F}, {1, 0.4F});
    obstacles_.push_back(world_.add_obstacle(def).value());
  }

  World world_;
  float longest_rest_;
  base::Random random_;
  std::vector<AgentId> residents_;
  std::vector<double> arrived_at_ = std::vector<double>(resident_count);
  std::deque<AgentId> visitors_;
  std::deque<DoorId> doors_;
  std::deque<ObstacleId> obstacles_;
};

/// The mean of the last quarter over that of the second.
double drift_of(std::span<const double> hourly) {
  const std::size_t quarter = hourly.size() / 4;
  const auto sum = [](std::span<const double> part) { return std::accumulate(part.begin(), part.end(), 0.0); };
  return sum(hourly.last(quarter)) / sum(hourly.subspan(quarter, quarter));
}

}  // namespace

int main(int count, char** words) {
  const long hours = count > 1 ? std::strtol(words[1], nullptr, 10) : 24;
  const long rate = count > 2 ? std::strtol(words[2], nullptr, 10) : 10;
  const long rest = count > 3 ? std::strtol(words[3], nullptr, 10) : 240;
  if (hours < 4 || rate < 1 || rate > limits::steps_per_second || rest < 0 || rest > 600) {
    fmt::print(stderr,
               "usage: benchmark-soak [HOURS (4 or more) [STEPS_PER_SECOND [LONGEST_REST_SECONDS (0 to 600)]]]\n");
    return 2;
  }
  Server server(static_cast<int>(rate), static_cast<float>(rest));
  std::vector<double> trips;
  std::vector<double> memory;
  double longest_wait = 0;
  fmt::print("hour   trips  heap kB  snapshot kB  longest without a trip\n");
  for (long hour = 1; hour <= hours; ++hour) {
    for (int second = 0; second < 3'600; ++second) server.run_second(second);
    trips.push_back(static_cast<double>(std::exchange(server.trips, 0)));
    memory.push_back(static_cast<double>(heap_bytes) / 1'000);
    longest_wait = std::max(longest_wait, server.longest_wait_minutes());
    fmt::print("{:4} {:7.0f} {:8.0f} {:12} {:8.1f} min\n", hour, trips.back(), memory.back(),
               server.snapshot_bytes() / 1'000, server.longest_wait_minutes());
    static_cast<void>(std::fflush(stdout));
  }
  fmt::print("last quarter against the second: trips {:.3f}, heap {:.3f}\n", drift_of(trips), drift_of(memory));
  const bool is_steady = drift_of(trips) >= least_trips && drift_of(memory) <= most_growth;
  return is_steady && longest_wait <= longest_minutes_without_a_trip ? 0 : 1;
}
