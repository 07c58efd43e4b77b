// Reading and setting facts, and the clock. Where a call takes a slot, `none` stands for the world.
#pragma once

#include "base/validate.hpp"
#include "objects/object_store.hpp"

namespace npc::objects {

const Facts& facts_of(const ObjectStore& store, Slot owner);
const FactData* find_fact(const Facts& facts, std::string_view name);
/// The agent's own, or else the world's, or null.
const FactData* fact_known_to(const ObjectStore& store, Slot slot, std::string_view name);
/// With the drift up to now.
double number_of(const ObjectStore& store, const FactData& data);
Value value_of(const ObjectStore& store, const FactData& data);
/// Each with its value as it is now.
std::vector<Fact> list_facts(const ObjectStore& store, Slot owner);

/// Whether the owner has that fact, or fewer than the limit.
bool has_room_for_fact(const ObjectStore& store, Slot owner, std::string_view name);
/// Complains unless the owner could be given this.
void validate_fact(const ObjectStore& store, Slot owner, const Fact& fact, base::Validator& valid);
/// `map` is that of a value which is a point, if it is not this one.
void define_fact(ObjectStore& store, Slot owner, Fact fact, std::string_view map = {});
/// It keeps its drift and its bounds.
void set_fact(ObjectStore& store, Slot owner, std::string_view name, const Value& value, std::string_view map = {});
void remove_fact(ObjectStore& store, Slot owner, std::string_view name);

/// What the clock's face gains in a step.
double clock_rate(const ObjectStore& store);
/// On the clock's face, since day 1 began.
double clock_seconds(const ObjectStore& store);
/// To the nearest millisecond, so that 06:10 is the same moment however it was worked out.
double seconds_at_hour(double hour);
/// The first step after this one in which `clock_seconds` may have come to that. It errs on the early side.
Step step_at_clock(const ObjectStore& store, double seconds);
/// The same for a quantity that has this far to go at this rate for each step. `never` if it is going the other way.
Step step_after_gap(const ObjectStore& store, double gap, double rate);
Clock clock_of(const ObjectStore& store);
void set_clock(ObjectStore& store, const Clock& clock);

}  // namespace npc::objects
