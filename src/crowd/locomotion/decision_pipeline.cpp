// A software prefetch pipeline. The bodies that decide are scattered through the arrays, and each reads a chain of
// dependent memory: its records, its route and grid cells, the cells' entries, and its neighbours' views. Each stage
// prefetches one link of the chain while the bodies ahead decide. Prefetching for many bodies at once would only stall
// the processor.
#include "base/hints.hpp"
#include "base/vectors.hpp"
#include "crowd/locomotion/decision.hpp"

namespace npc::crowd {
namespace {

using base::Bits;

// With this many bodies the grid no longer fits the cache, and is prefetched too.
constexpr std::uint32_t outgrows_the_cache = 4096;

/// Removes from `due` the coasting bodies that skip this scan, and counts their skips down.
Bits::Word scanners_among(Crowd& crowd, std::uint32_t word, Bits::Word due) {
  for (const std::uint32_t bit : SetBits(due & crowd.coasting.word(word))) {
    std::uint8_t& spare = crowd.skippable_scans[word * Bits::per_word + bit];
    const unsigned passes = spare > 0 ? 1 : 0;
    due &= ~(Bits::Word{passes} << bit);
    spare = static_cast<std::uint8_t>(spare - passes);
  }
  return due;
}

class DecisionPipeline {
 public:
  /// A body is decided this many advances after it enters the pipeline.
  static constexpr std::uint32_t length = 4;

  DecisionPipeline(Crowd& crowd, Worker& worker)
      : crowd_(crowd), worker_(worker), is_grid_large_(crowd.grid.size() >= outgrows_the_cache) {
    for (Step bit = 0; bit < Bits::per_word; bit += crowd.scan_period) every_period_ |= Bits::Word{1} << bit;
  }

  /// Whether some of the bodies that were added have yet to enter the first stage.
  [[nodiscard]] bool has_queue() const { return advances_ < count_; }

  /// Adds the bodies of one word of slots that need more than plain coasting. Call only when not `has_queue`.
  void add(std::uint32_t word) {
    const Bits::Word movers = crowd_.movers.word(word);
    const Bits::Word scanners = movers != 0 ? scanners_among(crowd_, word, due_in(word) & movers) : 0;
    const Bits::Word deciders = scanners | (movers & ~crowd_.coasting.word(word));
    const Bits::Word limited = movers & (crowd_.crowded.word(word) | crowd_.near_wall.word(word));
    for (const std::uint32_t bit : SetBits(deciders | limited)) {
      item_at(count_++) = {word * Bits::per_word + bit, (deciders >> bit & 1U) != 0, (scanners >> bit & 1U) != 0,
                           false};
    }
    crowd_.decided.word(word) = deciders;
    crowd_.scanners.word(word) = scanners;
  }

  void advance() {
    // At the start these differences wrap round to large numbers, so the later stages are skipped.
    const std::uint32_t newest = advances_++;
    if (newest < count_) fetch_records(newest);
    if (newest - 1 < count_) fetch_route_and_cells(newest - 1);
    if (newest - 2 < count_) fetch_entries(newest - 2);
    if (newest - 3 < count_) fetch_neighbours(newest - 3);
    if (newest - length < count_) decide_move(newest - length);
  }

 private:
  struct Item {
    Slot slot;
    bool decides;  ///< Otherwise it coasts, but near a wall or another body.
    bool scan_due;
    bool scans;
  };

  /// The slots of one word whose scan is due in this step.
  [[nodiscard]] Bits::Word due_in(std::uint32_t word) const {
    const Step period = crowd_.scan_period;
    const Step first = (crowd_.now + period - Step{word} * Bits::per_word % period) % period;
    return first < Bits::per_word ? every_period_ << first : 0;
  }

  Item& item_at(std::uint32_t place) { return items_[place % items_.size()]; }
  ScanCandidates& candidates_at(std::uint32_t place) { return candidates_[place % candidates_.size()]; }

  NPC_ALWAYS_INLINE void fetch_records(std::uint32_t place) {
    const Slot slot = item_at(place).slot;
    base::prefetch_all(crowd_.bodies[slot], crowd_.views[slot], crowd_.params[slot], crowd_.boundaries[slot],
                       crowd_.avoidance_states[slot]);
    if (item_at(place).decides) base::prefetch_all(crowd_.routes[slot], crowd_.trips[slot]);
  }

  NPC_ALWAYS_INLINE void fetch_route_and_cells(std::uint32_t place) {
    Item& item = item_at(place);
    base::prefetch(crowd_.avoidance_states[item.slot].yielding.edited());
    if (item.decides) {
      const Route& route = crowd_.routes[item.slot];
      base::prefetch(route.bends.block());
      base::prefetch(route.bends.data());
      base::prefetch(route.gates.block());
    }
    if (const LocalBoundary& boundary = crowd_.boundaries[item.slot]; boundary.triangle != none) {
      base::prefetch(&crowd_.mesh->triangles[boundary.triangle]);
      for (const nav::EdgeId wall : boundary.walls)
        base::prefetch(&crowd_.mesh->triangles[wall != none ? nav::triangle_of(wall) : boundary.triangle]);
    }

    const NeighbourView& view = crowd_.views[item.slot];
    item.scans = item.scan_due && view.is_avoided();
    // A body that does not scan still queries the grid for collisions.
    const ScanArea& area = candidates_at(place).area =
        item.scans ? scan_area_of(crowd_, item.slot)
                   : ScanArea{item.slot, view.position, {}, std::max(view.radius, 0.0F) + 2 * most_contact_range};
    if (is_grid_large_) crowd_.grid.prefetch_cells(Vec(area.position) + area.ahead, area.reach);
  }

  NPC_ALWAYS_INLINE void fetch_entries(std::uint32_t place) {
    const ScanArea& area = candidates_at(place).area;
    if (is_grid_large_) crowd_.grid.prefetch_entries(Vec(area.position) + area.ahead, area.reach);
  }

  NPC_ALWAYS_INLINE void fetch_neighbours(std::uint32_t place) {
    if (!item_at(place).scans) return;
    GridResults& found = worker_.candidates[place % worker_.candidates.size()];
    candidates_at(place) = find_candidates(crowd_, found, candidates_at(place).area);
    for (const Slot other : candidates_at(place).found) base::prefetch(&crowd_.views[other]);
  }

  void decide_move(std::uint32_t place) {
    const Item& item = item_at(place);
    if (item.decides) {
      worker_.moves.push_back(
          decide(crowd_, worker_, item.slot, item.scan_due, item.scans ? &candidates_at(place) : nullptr));
    } else if (const std::optional<Move> move = coast_with_limits(crowd_, worker_, item.slot)) {
      worker_.moves.push_back(*move);
      crowd_.decided.set(item.slot);
    }
  }

  Crowd& crowd_;
  Worker& worker_;
  bool is_grid_large_;
  Bits::Word every_period_ = 0;  // bit 0, and then one in each scan period
  std::uint32_t count_ = 0;
  std::uint32_t advances_ = 0;
  std::array<Item, std::bit_ceil(Bits::per_word + length)> items_;
  std::array<ScanCandidates, length> candidates_;
};

}  // namespace

void decide_moves(Crowd& crowd, Worker& worker, std::uint32_t first_word, std::uint32_t end_word) {
  worker.moves.clear();
  worker.bends_passed.clear();
  worker.deferred.clear();
  worker.scans = 0;
  base::reserve(std::size_t{end_word - first_word} * Bits::per_word, worker.moves);
  DecisionPipeline line(crowd, worker);
  for (std::uint32_t word = first_word, idle = 0; idle < DecisionPipeline::length; line.advance()) {
    while (!line.has_queue() && word < end_word) line.add(word++);
    if (!line.has_queue()) ++idle;
  }
}

}  // namespace npc::crowd
