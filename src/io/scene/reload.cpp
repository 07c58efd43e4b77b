#include "io/scene/reload.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <map>

namespace npc::io {
namespace {

template <class Visit>
void visit_targets(Order& order, const Visit& visit) {
  std::visit(
      [&](auto& given) {
        if constexpr (requires { given.target; }) visit(given.target);
        if constexpr (requires { given.steps; }) {
          for (Order& step : given.steps) visit_targets(step, visit);
        }
      },
      order);
}

bool exists_in(const World& world, const Named& thing) {
  if (thing.sort == Sort::Door) return static_cast<bool>(world.door({thing.id}));
  if (thing.sort == Sort::Item) return static_cast<bool>(world.item({thing.id}));
  return world.contains({thing.id});
}

/// Works out every change first, and only then makes them.
class Reload {
 public:
  Reload(Stage& running, Stage& fresh, Problems& problems) : running_(running), fresh_(fresh), problems_(problems) {
    for (const Part& part : running.parts) {
      for (const Named* player : part.players) old_part_[player] = &part;
    }
  }

  void run() && {
    const World& world = running_.world;
    if (fresh_.world.map().up() != world.map().up() || fresh_.world.steps_per_second() != world.steps_per_second()) {
      problems_.error(fresh_.script->file,
                      "up or steps_per_second has changed, which a reload cannot follow; load the scene afresh");
      return;
    }
    if (fresh_.world.map().walkable_area() != world.map().walkable_area()) {
      problems_.warning(fresh_.script->file, "the map has changed, and a reload keeps the old one");
    }
    for (const Named& thing : fresh_.directory.things()) {
      if (running_.directory.find_label(thing.sort, thing.label) != nullptr) continue;
      problems_.warning(thing.origin, fmt::format("the {} {} is new, and a reload adds nothing", word_for(thing.sort),
                                                  excerpt(thing.label)));
    }
    for (Part& part : fresh_.parts) plan(part);
    if (const Result<void> done = commit(); !done)
      problems_.error(fresh_.script->file, done.error().message, done.error().code);
  }

 private:
  struct Change {
    AgentId agent{};
    std::size_t part = 0;
    bool of_order = false;
    bool of_reactions = false;
  };

  /// Swaps the fresh world's ids for the running one's, and gives the name of a thing that is not there.
  std::string_view translate(Order& order) const {
    std::string_view missing;
    visit_targets(order, [&](Target& target) {
      const Named* thing = fresh_.directory.find_target(target);
      if (thing == nullptr) return;
      const Named* same = running_.directory.find_label(thing->sort, thing->label);
      target = same != nullptr ? same->target() : Target{};
      if (same == nullptr || !exists_in(running_.world, *same)) missing = thing->label;
    });
    return missing;
  }

  void plan(Part& part) {
    const std::string_view order_lacks = translate(part.order);
    std::string_view reactions_lack;
    for (Reaction& reaction : part.reactions) {
      if (const std::string_view missing = translate(reaction.order); !missing.empty()) reactions_lack = missing;
    }
    const std::vector<const Named*> players = std::exchange(part.players, {});
    for (const Named* player : players) {
      const Named* same = running_.directory.find_label(Sort::Agent, player->label);
      if (same == nullptr || !running_.world.contains({same->id})) continue;
      const Part& old = *old_part_.at(same);
      const Change change{{same->id}, parts_.size(), part.order != old.order, part.reactions != old.reactions};
      const std::string_view missing = change.of_order && !order_lacks.empty()
                                           ? order_lacks
                                           : (change.of_reactions ? reactions_lack : std::string_view{});
      if (missing.empty()) {
        part.players.push_back(same);
        changes_.push_back(change);
        old_part_.erase(same);
      } else {
        problems_.warning(part.origin, fmt::format("{} keeps its old orders, because {} is not in the running world",
                                                   excerpt(player->label), excerpt(missing)));
      }
    }
    parts_.push_back(std::move(part));
  }

  /// The fresh world has accepted the same orders. So if a command fails, it is the first, because none is allowed now.
  Result<void> commit() {
    World& world = running_.world;
    for (const std::string& name : fresh_.stand_in_behaviours) {
      if (running_.stand_in_behaviours.contains(name)) continue;
      if (Result<void> done = world.define_behaviour(name, stand_in_behaviour); !done) return done;
      running_.stand_in_behaviours.insert(name);
    }
    for (const Change& change : changes_) {
      const Part& part = parts_[change.part];
      Result<void> done = change.of_reactions ? world.set_reactions(change.agent, part.reactions) : Result<void>{};
      if (done && change.of_order) done = world.order(change.agent, part.order);
      if (!done) return done;
    }
    // Those that were left alone are compared with their old orders next time.
    for (Part& part : running_.parts) {
      std::erase_if(part.players, [&](const Named* player) { return !old_part_.contains(player); });
      if (!part.players.empty()) parts_.push_back(std::move(part));
    }
    running_.parts = std::move(parts_);
    running_.script = std::move(fresh_.script);
    running_.directory.take_places(fresh_.directory);
    return {};
  }

  Stage& running_;
  Stage& fresh_;
  Problems& problems_;
  std::map<const Named*, const Part*> old_part_;  ///< Of each agent that has not been given a new one.
  std::vector<Part> parts_;
  std::vector<Change> changes_;
};

}  // namespace

void take_orders(Stage& running, Stage& fresh, Problems& problems) { Reload(running, fresh, problems).run(); }

}  // namespace npc::io
