// Conditions. A world takes just those that parse and name known facts, and each comes to a sound value.
#include "fuzz/use_map.hpp"

#include <npc/npc.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const ParsedCondition parsed = parse_condition(text);
  fuzz::require(parsed.offset <= size, "a mistake lies in the text");

  World world = World::create({.steps_per_second = 10, .on_error = [](const Error&) {}}).value();
  world.add_spot({.position = {2, 0}, .name = "b"}).value();
  const std::vector<Fact> facts{{"a", 0, 0.5, 0, 1}, {"b", "text"}, {"c", Point{1, 1}}, {"d", 1e15, -1e15}};
  const AgentId id = world.spawn({.tags = {"a"}, .inventory = {{"a"}}, .facts = facts}).value();
  const bool is_known = std::ranges::all_of(parsed.words, [&](const ConditionWord& word) {
    return !word.reading.empty() || std::ranges::count(facts, word.word, &Fact::name) == 1;
  });
  if (text.empty()) return 0;
  const Result<Value> value = world.evaluate(id, text);
  fuzz::require(static_cast<bool>(value) == (parsed.mistake.empty() && is_known), "a world agrees with the parser");
  if (!value) return 0;
  fuzz::require(std::abs(value->number) <= limits::number, "a number is in range");
  const Option store{.order = Routine{{Set{.name = "a", .formula = text}, Wait{0.3F}}}, .when = text, .score = text};
  world.order(id, Choose{{store, {.order = Occupy{"b"}, .score = "a"}}, ChooseBy::Score}).value();
  world.run_for(2).value();
  world.restore(world.save()).value();
  return 0;
}
