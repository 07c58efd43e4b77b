// The guides of a world's coarse searches, one for each table of terrain costs that is in much use.
//
// A guide costs as much as a few dozen long searches without one. So it is built bit by bit within the planner's
// budget, and only as fast as searches go without it (the ski-rental rule). What the simulation depends on is how much
// has been paid for each. The guides themselves are a cache, which is brought up to that amount when it is asked.
#pragma once

#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "nav/search/guide.hpp"

#include <memory>

namespace npc::crowd {

struct Crowd;

class Guides {
 public:
  struct Account {
    std::vector<float> costs;
    std::uint64_t links = 0;  ///< The hash of those that the guide knows.
    std::uint64_t paid = 0;
    std::uint64_t owed = 0;
    std::uint64_t used_at = 0;  ///< A step.
  };

  /// The guide for these costs if that has been paid for, which counts as a use. Otherwise the one that is the most
  /// like it, or null.
  std::shared_ptr<const nav::Guide> find(const Crowd& crowd, std::span<const float> costs);
  /// Only the one for these costs, and without counting as a use.
  std::shared_ptr<const nav::Guide> peek(const Crowd& crowd, std::span<const float> costs);
  /// Call when a search has done this much work without a guide for its costs.
  void note_unguided(const Crowd& crowd, std::span<const float> costs, std::uint64_t work);
  /// Builds on those that are owed work. Returns how much of the allowance that took.
  std::uint64_t build(const Crowd& crowd, std::uint64_t allowance);
  [[nodiscard]] bool are_owed_work() const {
    return std::ranges::any_of(accounts_, [](const Account& account) { return account.owed > 0; });
  }

  /// What a snapshot holds.
  base::Vector<Account>& stored() { return accounts_; }

 private:
  struct Cached {
    std::uint64_t links = 0;
    std::shared_ptr<nav::Guide> guide;
  };

  base::Vector<Account>::iterator account_for(const Crowd& crowd, std::span<const float> costs);
  std::shared_ptr<nav::Guide> guide_of(const Crowd& crowd, const Account& account);

  base::Vector<Account> accounts_;  // the latest used comes last
  base::NotCopied<base::Vector<Cached>> cache_;
};

}  // namespace npc::crowd
