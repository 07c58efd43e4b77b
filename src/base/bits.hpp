// A bit set that grows, and whose loops skip 64 absent numbers at a time.
#pragma once

#include "base/heap.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace npc::base {

/// A range of the numbers of a word's bits that are set, lowest first, each with `first` added. It is its own iterator.
template <class Word>
class SetBits {
 public:
  explicit SetBits(Word word, std::uint32_t first = 0) : rest_(word), first_(first) {}

  [[nodiscard]] SetBits begin() const { return *this; }
  [[nodiscard]] SetBits end() const { return SetBits(0); }
  std::uint32_t operator*() const { return first_ + static_cast<std::uint32_t>(std::countr_zero(rest_)); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator==(const SetBits& other) const { return rest_ == other.rest_; }

 private:
  Word rest_;
  std::uint32_t first_;
};

/// Threads may change it at once if each keeps to words of its own.
class Bits {
 public:
  using Word = std::uint64_t;
  static constexpr std::uint32_t per_word = 64;

  /// New numbers are not in the set.
  void make_room(std::size_t count) { words_.resize((count + per_word - 1) / per_word); }
  void clear() { std::fill(words_.begin(), words_.end(), 0); }

  /// With every number that it has room for.
  void fill() { std::fill(words_.begin(), words_.end(), ~Word{0}); }
  [[nodiscard]] bool empty() const {
    return std::all_of(words_.begin(), words_.end(), [](Word word) { return word == 0; });
  }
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
    for (std::uint32_t index = 0; index < words(); ++index) {
      for (const std::uint32_t number : SetBits(words_[index], index * per_word)) visit(number);
    }
  }

 private:
  static Word bit(std::uint32_t index) { return Word{1} << (index % per_word); }

  Vector<Word> words_;
};

}  // namespace npc::base
