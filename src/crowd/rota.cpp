// Those with something to decide are scattered through the arrays, and what each reads is a chain: its records, then
// its route and its cells of the grid, their entries, and its neighbours' signals. So bodies pass down a line, and each
// stage asks for the memory that the next will read. That comes while the bodies in front decide. Asking for many
// bodies' memory in one go would only make the processor wait for it.
#include "crowd/rota.hpp"

#include "base/grow.hpp"
#include "base/prefetch.hpp"
#include "crowd/deciding.hpp"

namespace npc::crowd {
namespace {

using base::Bits;

// Bodies from which the grid itself has to be fetched ahead.
constexpr std::uint32_t outgrows_the_cache = 4096;

/// Tells whose turn it is to look round, for one word of slots after another.
class Rota {
 public:
  Rota(const Crowd& crowd, std::uint32_t first_word) : period_(static_cast<std::uint32_t>(crowd.think_period)) {
    for (std::uint32_t bit = 0; bit < Bits::per_word; bit += period_) pattern_ |= Bits::Word{1} << bit;
    first_ = static_cast<std::uint32_t>((crowd.now + period_ - first_word * Bits::per_word % period_) % period_);
    slip_ = period_ - Bits::per_word % period_;
  }

  Bits::Word next() {
    const Bits::Word word = first_ < Bits::per_word ? pattern_ << first_ : 0;
    first_ += slip_;
    if (first_ >= period_) first_ -= period_;
    return word;
  }

 private:
  std::uint32_t period_;
  Bits::Word pattern_ = 0;
  std::uint32_t first_ = 0;  // the lowest bit of the next word whose turn it is
  std::uint32_t slip_ = 0;
};

/// Of those whose turn it is, the bodies that do not let it pass.
Bits::Word thinkers_among(Crowd& crowd, std::uint32_t word, Bits::Word due) {
  base::for_each_bit(due & crowd.coasting.word(word), 0, [&](std::uint32_t bit) {
    std::uint8_t& spare = crowd.spare_looks[word * Bits::per_word + bit];
    const unsigned passes = spare > 0 ? 1 : 0;
    due &= ~(Bits::Word{passes} << bit);
    spare = static_cast<std::uint8_t>(spare - passes);
  });
  return due;
}

class DecidingLine {
 public:
  /// Places from the first stage to the last.
  static constexpr std::uint32_t length = 4;

  DecidingLine(Crowd& crowd, Worker& worker)
      : crowd_(crowd), worker_(worker), is_grid_large_(crowd.grid.size() >= outgrows_the_cache) {}

  /// Whether some have yet to reach the first stage.
  [[nodiscard]] bool has_queue() const { return advances_ < count_; }

  /// Adds those of a word who do more than coast. Call only while there is no queue.
  void add(std::uint32_t word, Bits::Word due) {
    const Bits::Word movers = crowd_.movers.word(word);
    const Bits::Word thinkers = thinkers_among(crowd_, word, due & movers);
    const Bits::Word deciders = thinkers | (movers & ~crowd_.coasting.word(word));
    const Bits::Word wary = movers & (crowd_.crowded.word(word) | crowd_.careful.word(word));
    base::for_each_bit(deciders | wary, 0, [&](std::uint32_t bit) {
      duty_at(count_++) = {word * Bits::per_word + bit, (deciders >> bit & 1U) != 0, (thinkers >> bit & 1U) != 0,
                           false};
    });
    crowd_.decided.word(word) = deciders;
    crowd_.thinkers.word(word) = thinkers;
  }

  void advance() {
    // A place before the first wraps round to one far past the last.
    const std::uint32_t newest = advances_++;
    if (newest < count_) fetch_records(newest);
    if (newest - 1 < count_) fetch_ground(newest - 1);
    if (newest - 2 < count_) fetch_entries(newest - 2);
    if (newest - 3 < count_) fetch_neighbours(newest - 3);
    if (newest - length < count_) decide_move(newest - length);
  }

 private:
  struct Duty {
    Slot slot;
    bool decides;  ///< Otherwise it coasts, but near something.
    bool thinks;
    bool looks;
  };

  Duty& duty_at(std::uint32_t place) { return duties_[place % duties_.size()]; }
  Glance& glance_at(std::uint32_t place) { return glances_[place % glances_.size()]; }

  NPC_ALWAYS_INLINE void fetch_records(std::uint32_t place) {
    const Slot slot = duty_at(place).slot;
    base::prefetch_all(crowd_.bodies[slot], crowd_.signals[slot], crowd_.traits[slot], crowd_.footings[slot],
                       crowd_.manners[slot]);
    if (duty_at(place).decides) base::prefetch_all(crowd_.routes[slot], crowd_.trips[slot]);
  }

  NPC_ALWAYS_INLINE void fetch_ground(std::uint32_t place) {
    Duty& duty = duty_at(place);
    base::prefetch(crowd_.manners[duty.slot].dealings.edited());
    if (duty.decides) {
      const Route& route = crowd_.routes[duty.slot];
      base::prefetch(route.bends.block());
      base::prefetch(route.bends.data());
      base::prefetch(route.gates.block());
    }
    if (const Footing& footing = crowd_.footings[duty.slot]; footing.triangle != none) {
      base::prefetch(&crowd_.mesh->triangles[footing.triangle]);
      for (const nav::EdgeId wall : footing.walls)
        base::prefetch(&crowd_.mesh->triangles[wall != none ? nav::triangle_of(wall) : footing.triangle]);
    }

    const Signal& signal = crowd_.signals[duty.slot];
    duty.looks = duty.thinks && signal.is_shown();
    // One that does not look round still asks the grid whom it might touch.
    const Eye& eye = glance_at(place).eye =
        duty.looks ? eye_of(crowd_, duty.slot)
                   : Eye{duty.slot, signal.position, {}, std::max(signal.radius, 0.0F) + 2 * most_elbow_room};
    if (is_grid_large_) crowd_.grid.prefetch_cells(Vec(eye.position) + eye.ahead, eye.reach);
  }

  NPC_ALWAYS_INLINE void fetch_entries(std::uint32_t place) {
    const Eye& eye = glance_at(place).eye;
    if (is_grid_large_) crowd_.grid.prefetch_entries(Vec(eye.position) + eye.ahead, eye.reach);
  }

  NPC_ALWAYS_INLINE void fetch_neighbours(std::uint32_t place) {
    if (!duty_at(place).looks) return;
    Found& found = worker_.glimpsed[place % worker_.glimpsed.size()];
    glance_at(place) = glance_round(crowd_, found, glance_at(place).eye);
    for (const Slot other : glance_at(place).found) base::prefetch(&crowd_.signals[other]);
  }

  void decide_move(std::uint32_t place) {
    const Duty& duty = duty_at(place);
    if (duty.decides) {
      worker_.moves.push_back(
          decide(crowd_, worker_, duty.slot, duty.thinks, duty.looks ? &glance_at(place) : nullptr));
    } else if (const std::optional<Move> move = coast_with_care(crowd_, worker_, duty.slot)) {
      worker_.moves.push_back(*move);
      crowd_.decided.set(duty.slot);
    }
  }

  Crowd& crowd_;
  Worker& worker_;
  bool is_grid_large_;
  std::uint32_t count_ = 0;
  std::uint32_t advances_ = 0;
  std::array<Duty, std::bit_ceil(Bits::per_word + length)> duties_;
  std::array<Glance, length> glances_;
};

}  // namespace

void decide_moves(Crowd& crowd, Worker& worker, std::uint32_t first_word, std::uint32_t end_word) {
  worker.moves.clear();
  worker.bends_passed.clear();
  worker.aftermaths.clear();
  worker.looks = 0;
  base::reserve(std::size_t{end_word - first_word} * Bits::per_word, worker.moves);
  Rota rota(crowd, first_word);
  DecidingLine line(crowd, worker);
  for (std::uint32_t word = first_word, idle = 0; idle < DecidingLine::length; line.advance()) {
    while (!line.has_queue() && word < end_word) line.add(word++, rota.next());
    if (!line.has_queue()) ++idle;
  }
}

}  // namespace npc::crowd
