#pragma once

namespace npc::base {

/// A member that a copy of its owner leaves alone: working memory, a cache, or a function of the game's. A checkpoint
/// is a plain copy of a world's state, so whatever is not marked so is rolled back.
template <class T>
struct NotCopied : T {
  using T::T;
  using T::operator=;

  NotCopied() = default;
  NotCopied(const NotCopied& /*other*/) : T() {}
  NotCopied(NotCopied&& other) noexcept = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): it changes nothing.
  NotCopied& operator=(const NotCopied& /*other*/) { return *this; }
  NotCopied& operator=(NotCopied&& other) noexcept = default;
  ~NotCopied() = default;
};

}  // namespace npc::base
