// Finds a misspelt fact when an order is given, rather than leave its condition false for ever.
#include "base/spelling.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "objects/facts.hpp"

#include <fmt/format.h>

namespace npc::behaviour {
namespace {

class FactCheck {
 public:
  FactCheck(TaskContext self, std::span<const Fact> own, base::Validator& valid) : self_(self), valid_(valid) {
    for (const Fact& fact : own) promised_.insert(fact.name);
  }

  void note_sets_in(const Order& order) {
    schema::has_order<Set>(order, [this](const Set& set) {
      promised_.insert(set.name);
      return false;
    });
  }

  void check(const Order& order) {
    const auto* choice = std::get_if<Choose>(&order);
    for (const Option& option : choice != nullptr ? std::span(choice->options) : std::span<const Option>()) {
      check_text(option.when);
      check_text(option.score);
    }
    if (const auto* schedule = std::get_if<Schedule>(&order)) {
      for (const ScheduleEntry& entry : schedule->entries) check_text(entry.when);
    }
    if (const auto* limited = std::get_if<Until>(&order)) check_text(limited->condition);
    if (const auto* set = std::get_if<Set>(&order)) check_text(set->formula);
    schema::for_each_child(order, [this](const Order& child) { check(child); });
  }

  void check_text(std::string_view text) {
    if (text.empty() || valid_.failed()) return;
    for (const schema::Condition::Node& node : parse_once(actor_of(self_).store, text).nodes) {
      if (node.op != schema::Condition::Op::Fact || promised_.contains(node.word) ||
          fact_known_to(self_.objects(), self_.slot(), node.word) != nullptr)
        continue;
      const std::string mistake = fmt::format(R"(no fact is called "{}"{})", node.word, advice_on(node.word));
      valid_.fail(ErrorCode::UnknownId, "a condition " + schema::mistake_text(text, node.offset, mistake));
      return;
    }
  }

 private:
  [[nodiscard]] std::string advice_on(const std::string& name) const {
    base::NearestWord nearest(name);
    for (const std::string_view word : promised_) nearest.consider(word);
    for (const Slot owner : {self_.slot(), none}) {
      for (const objects::FactData& data : facts_of(self_.objects(), owner)) nearest.consider(data.fact.name);
    }
    for (const std::string_view word : schema::bare_words) nearest.consider(word);
    return nearest.best().empty() ? "; call set_fact first, or put text in quotes"
                                  : schema::suggestion_of(nearest.best());
  }

  TaskContext self_;
  base::Validator& valid_;
  base::SortedSet<std::string_view> promised_;
};

}  // namespace

void require_facts(TaskContext self, const Order& order, std::span<const Fact> own, base::Validator& valid) {
  const Behaviour behaviour = schema::behaviour_of(order);
  if (valid.failed() || (!kind_of(behaviour).is_container && behaviour != Behaviour::Set)) return;
  FactCheck facts(self, own, valid);
  facts.note_sets_in(order);
  facts.check(order);
}

void require_facts(TaskContext self, std::span<const Reaction> reactions, std::span<const Fact> own,
                   base::Validator& valid) {
  if (valid.failed() || reactions.empty()) return;
  FactCheck facts(self, own, valid);
  for (const Reaction& reaction : reactions) facts.note_sets_in(reaction.order);
  for (const Reaction& reaction : reactions) {
    facts.check_text(reaction.when);
    facts.check(reaction.order);
  }
}

void require_facts(TaskContext self, std::string_view text, base::Validator& valid) {
  FactCheck(self, {}, valid).check_text(text);
}

}  // namespace npc::behaviour
