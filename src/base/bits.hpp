// A set of small numbers, a bit each, so that 64 can be passed over at once.
#pragma once

#include "base/heap.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace npc::base {

/// Visits the numbers of the bits that are set, lowest first, each with `first` added.
template <class Word, class Visit>
void for_each_bit(Word word, std::uint32_t first, Visit visit) {
  for (; word != 0; word &= word - 1) visit(first + static_cast<std::uint32_t>(std::countr_zero(word)));
}

/// Threads may change it at once if each keeps to words of its own.
class Bits {
 public:
  using Word = std::uint64_t;
  static constexpr std::uint32_t per_word = 64;

  /// New numbers are not in the set.
  void make_room(std::size_t count) { words_.resize((count + per_word - 1) / per_word); }
  void clear() { std::fill(words_.begin(), words_.end(), 0); }

  [[nodiscard]] bool operator[](std::uint32_t index) const { return (words_[index / per_word] & bit(index)) != 0; }
  void set(std::uint32_t index, bool value = true) {
    Word& word = words_[index / per_word];
    word = (word & ~bit(index)) | (value ? bit(index) : 0);
  }

  [[nodiscard]] std::uint32_t words() const { return static_cast<std::uint32_t>(words_.size()); }
  [[nodiscard]] Word word(std::uint32_t index) const { return words_[index]; }
  [[nodiscard]] Word& word(std::uint32_t index) { return words_[index]; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t index = 0; index < words(); ++index) for_each_bit(words_[index], index * per_word, visit);
  }

 private:
  static Word bit(std::uint32_t index) { return Word{1} << (index % per_word); }

  Vector<Word> words_;
};

}  // namespace npc::base
