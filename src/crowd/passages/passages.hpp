// Reservations of narrow places. A body gets all the bottlenecks of a passage for its direction or none, as a train
// gets a stretch of single track.
//
// Turns are assigned from scratch each time, from what the bodies want now. So nothing stays reserved by a body that
// was removed, moved or given another order.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"

#include <array>
#include <optional>
#include <span>

namespace npc::crowd {

struct Crowd;

/// The gates of the passage that a body is in or comes to next. Empty if there is none.
std::span<const Gate> next_passage(const Crowd& crowd, Slot slot);

/// The mouth of the passage that this gate belongs to, or null if the route starts within it.
const Gate* mouth_of(const Route& route, const Gate& gate);

/// The gates behind and ahead of a body that is inside a passage.
struct Stretch {
  Gate behind;
  Gate ahead;
};
std::optional<Stretch> stretch_of(const Crowd& crowd, Slot slot);
/// Copies the gate behind the body to a new route that goes on the same way, so that oncoming bodies still see it
/// there.
void keep_stretch(const Stretch& stretch, base::ShortList<Gate>& gates);

/// A body that was jostled less than this many metres into a passage, out of turn, backs out again.
inline constexpr float jostled_in = 3;

class Passages {
 public:
  /// One direction through a bottleneck, in the current round of assignment.
  struct Stream {
    float widest = 0;          // the largest radius that has a turn
    float widest_waiting = 0;  // the largest that was refused one
    std::uint32_t users = 0;
    float crowding = -1;  // the share of the floor beyond it that walkers cover, once that has been measured
    std::int8_t waiting_priority = 0;
  };
  struct Traffic {
    std::uint32_t bottleneck = none;
    std::array<Stream, 2> lanes{};
    std::uint32_t claims = 0;         // granted or not
    std::uint32_t claims_before = 0;  // the total of the previous round
    Step assigned_at = 0;
    Step flowing_since = 0;
    Step moved_at = 0;      // when one with a turn last made progress
    bool reversed = false;  // the direction that had the latest turn
  };

  /// Sets `AvoidanceState::passage_turn` for every body.
  void assign_turns(Crowd& crowd);
  /// How long a body would queue at these gates, were it there now.
  [[nodiscard]] double seconds_of_queues(const Crowd& crowd, Slot slot, std::span<const Gate> gates) const;
  /// What a snapshot holds.
  base::Vector<Traffic>& stored() { return traffic_; }

 private:
  struct Claim {
    std::span<const Gate> gates;
    std::uint64_t order = 0;  // the lower is served first
    Slot slot = 0;
    bool inside = false;
    bool had_turn = false;
    bool stays_inside = false;  // it is going back to a post in the passage
    bool is_two_way = false;    // streams can go both ways at once
  };

  void index_traffic(const Crowd& crowd);
  [[nodiscard]] bool has_traffic(std::uint32_t bottleneck) const;
  void collect_claim(Crowd& crowd, Slot slot);
  void serve(Crowd& crowd, const Claim& claim);
  void warn_of_oncoming(Crowd& crowd, const Claim& claim);
  void weigh_queue(Crowd& crowd, const Claim& claim);
  float crowding_beyond(Crowd& crowd, Slot slot, const Gate& gate, bool reversed);
  bool has_room_beyond(Crowd& crowd, const Claim& claim);
  void record(const Crowd& crowd, const Claim& claim, const Gate& gate, bool granted);
  [[nodiscard]] bool is_stagnant(const Crowd& crowd, const Gate& gate) const;
  Traffic& traffic_at(const Crowd& crowd, const Gate& gate);
  bool is_free(const Crowd& crowd, const Claim& claim, const Gate& gate);

  base::NotCopied<base::Vector<Claim>> claims_;
  base::Vector<Traffic> traffic_;  // at the bottlenecks that have had any lately
  base::NotCopied<base::Vector<std::uint32_t>>
      entry_;  // for each bottleneck: its index in `traffic_`, or anything if it has none
};

}  // namespace npc::crowd
