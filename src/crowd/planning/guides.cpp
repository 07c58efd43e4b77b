#include "crowd/planning/guides.hpp"

#include "crowd/crowd.hpp"

namespace npc::crowd {
namespace {

constexpr std::size_t most_guides = 8;
// Seconds for which a guide must have lain unused to be given up. Tables that ousted each other would all go without.
constexpr double least_disuse = 10;
// A search that takes less work than this would gain little from a guide.
constexpr std::uint64_t least_work_to_guide = 1'500;
// Those who wait will probably want the same guide, and up to this many of them pay in advance.
constexpr std::size_t most_prepaying = 200;

/// 0 if a guide for the one table is of no use for the other. Scaling weakens it everywhere, and ground that it
/// underrates only there, so that just breaks ties.
double likeness_of(std::span<const float> lent, std::span<const float> wanted) {
  constexpr double tie_break = 0.1;
  return nav::Guide::scale_between(lent, wanted) * (1 + tie_break * nav::Guide::scale_between(wanted, lent));
}

bool is_of_use(const Crowd& crowd, const Guides::Account& account) {
  return crowd.mesh != nullptr && account.links == crowd.links.hash() && nav::Guide::suits(*crowd.mesh) &&
         (account.costs.empty() || account.costs.size() == crowd.mesh->layout->terrain_kinds.size());
}

}  // namespace

base::Vector<Guides::Account>::iterator Guides::account_for(const Crowd& crowd, std::span<const float> costs) {
  return std::ranges::find_if(accounts_, [&](const Account& account) {
    return account.links == crowd.links.hash() && std::ranges::equal(account.costs, costs);
  });
}

/// Built as far as it has been paid for, or further.
std::shared_ptr<nav::Guide> Guides::guide_of(const Crowd& crowd, const Account& account) {
  const auto is_for = [](const Cached& cached, const Account& owner) {
    return cached.links == owner.links && cached.guide->is_for(owner.costs);
  };
  auto cached = std::ranges::find_if(cache_, [&](const Cached& each) { return is_for(each, account); });
  if (cached == cache_.end()) {
    std::erase_if(cache_, [&](const Cached& each) {
      return std::ranges::none_of(accounts_, [&](const Account& owner) { return is_for(each, owner); });
    });
    const nav::Mesh& map = crowd.mesh->original();
    cached = cache_.insert(cache_.end(),
                           {account.links, std::allocate_shared<nav::Guide>(base::Allocator<nav::Guide>(), map,
                                                                            account.costs, crowd.links.on_map(map))});
  }
  cached->guide->build(account.paid);
  return cached->guide;
}

std::shared_ptr<const nav::Guide> Guides::peek(const Crowd& crowd, std::span<const float> costs) {
  const auto account = account_for(crowd, costs);
  if (account == accounts_.end() || !is_of_use(crowd, *account)) return nullptr;
  std::shared_ptr<const nav::Guide> guide = guide_of(crowd, *account);
  if (!guide->is_finished() || guide->work() > account->paid) guide.reset();
  return guide;
}

std::shared_ptr<const nav::Guide> Guides::find(const Crowd& crowd, std::span<const float> costs) {
  if (const auto account = account_for(crowd, costs); account != accounts_.end()) {
    account->used_at = crowd.now;
    std::rotate(account, account + 1, accounts_.end());
  }
  std::shared_ptr<const nav::Guide> best = peek(crowd, costs);
  if (best) return best;
  double best_likeness = 0;
  for (const Account& account : accounts_) {
    const double likeness = likeness_of(account.costs, costs);
    if (likeness <= best_likeness) continue;
    if (std::shared_ptr<const nav::Guide> guide = peek(crowd, account.costs)) {
      best = std::move(guide);
      best_likeness = likeness;
    }
  }
  return best;
}

void Guides::note_unguided(const Crowd& crowd, std::span<const float> costs, std::uint64_t work) {
  if (work < least_work_to_guide || crowd.mesh == nullptr || !nav::Guide::suits(*crowd.mesh)) return;
  auto account = account_for(crowd, costs);
  if (account == accounts_.end()) {
    std::erase_if(accounts_, [&](const Account& each) { return each.links != crowd.links.hash(); });
    if (accounts_.size() == most_guides) {
      // A suspended search may be using one, and would not find it again after a restore.
      if (crowd.planner.suspended() != none || crowd.planner.long_ways.is_searching()) return;
      if (crowd.now - accounts_.front().used_at < crowd.steps_in(least_disuse)) return;
      accounts_.erase(accounts_.begin());
    }
    account = accounts_.insert(accounts_.end(), {{costs.begin(), costs.end()}, crowd.links.hash()});
    account->used_at = crowd.now;
  }
  account->owed += work * (1 + std::min(crowd.planner.waiting(), most_prepaying) / accounts_.size());
}

std::uint64_t Guides::build(const Crowd& crowd, std::uint64_t allowance) {
  std::uint64_t spent = 0;
  for (Account& account : accounts_) {
    if (!is_of_use(crowd, account)) account.owed = 0;
    if (account.owed == 0 || spent == allowance) continue;
    const std::uint64_t before = account.paid;
    const std::uint64_t instalment = std::min(account.owed, allowance - spent);
    account.paid += instalment;
    account.owed -= instalment;
    if (const std::shared_ptr<const nav::Guide> guide = guide_of(crowd, account);
        guide->is_finished() && guide->work() <= account.paid) {
      account.paid = std::max(before, guide->work());
      account.owed = 0;
    }
    spent += account.paid - before;
  }
  return spent;
}

}  // namespace npc::crowd
