// The scene reader, for the scripts beside this file.
//   npc-scene-reader keys   prints the keys of every table, and the verbs, as JSON.
//   npc-scene-reader judge  reads a JSON list of scenes, and prints a list of the errors in each.
#include "io/json.hpp"
#include "io/scene/load.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/values.hpp"

#include <iostream>

namespace {

using namespace npc;
using io::Json;

/// The reader asks each table for all its keys, even an empty one.
io::KeyCatalogue keys_of_every_table() {
  std::string text = R"(
map = { ascii = ".", legend = {}, terrain = [{}], one_way = [{}] }
places.a = {}
routes.b = { waypoints = [{}] }
kinds.c = { senses = {}, terrain.mud = {}, inventory = [{}], reactions = [{}] }
agents = [{}]
doors = [{}]
zones = [{}]
items = [{}]
links = [{}]
obstacles = [{}]
viewers = [{}]
spots = [{}]
clock = {}
facts.e = {}
factions.f = {}
routines.d.steps = [{ do = 'choose', options = [{}] }, { do = 'schedule', entries = [{}] },)";
  for (const auto& [verb, behaviour] : io::verbs()) text += "{ do = '" + io::word_of(behaviour) + "' },";
  text += ']';
  io::KeyCatalogue catalogue;
  io::Problems problems;
  io::load_scene({"s.toml", text, &catalogue}, {}, problems);
  return catalogue;
}

Json list_of(io::Words words) { return std::vector(words.begin(), words.end()); }

Json key_json(const io::Key& key) {
  const schema::Spec& spec = key.spec;
  return {{"name", key.name},
          {"form", key.form},
          {"words", list_of(key.words)},
          {"low", spec.range.low},
          {"high", spec.range.high},
          {"unit", spec.range.unit},
          {"word", spec.range.word},
          {"value", spec.range.value},
          {"most", spec.most == SIZE_MAX ? Json() : Json(spec.most)},
          {"required", spec.is_required},
          {"alternative", spec.is_alternative},
          {"main", spec.is_main},
          {"takes_subject", spec.takes_subject}};
}

Json keys_json() {
  Json all{{"directions", list_of(io::direction_words())},
           {"coordinate", key_json({{}, "number", io::as::coordinate})}};
  for (const auto& [name, table] : keys_of_every_table()) {
    Json made{{"keys", Json::array()}, {"rules", Json::array()}};
    for (const io::Key& key : table.keys) made["keys"].push_back(key_json(key));
    for (const io::KeyRule& rule : table.rules) {
      made["rules"].push_back(
          {{"at_most_one", rule.type == io::KeyRule::AtMostOne}, {"keys", rule.keys}, {"when", rule.when}});
    }
    all["tables"][name] = made;
  }
  all["reserved"] = Json::array();
  for (const auto& [verb, behaviour] : io::verbs()) {
    all["verbs"][io::word_of(behaviour)].push_back(verb);
    if (io::is_reserved(verb)) all["reserved"].push_back(verb);
  }
  return all;
}

Json errors_in(const std::string& text) {
  io::Problems problems;
  io::load_scene({"s.toml", text}, {}, problems);
  Json errors = Json::array();
  for (const io::Problem& problem : problems.list()) {
    if (problem.severity == io::Severity::Error) errors.push_back(problem.message);
  }
  return errors;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): ending the program is a failure like any other.
int main(int count, char** arguments) {
  const std::string_view mode = count == 2 ? arguments[1] : "";
  if (mode == "keys") {
    std::cout << io::json_text(keys_json());
  } else if (mode == "judge") {
    Json verdicts = Json::array();
    for (const Json& text : Json::parse(std::cin)) verdicts.push_back(errors_in(text.get<std::string>()));
    std::cout << io::json_text(verdicts);
  } else {
    std::cerr << "usage: npc-scene-reader keys|judge\n";
    return 2;
  }
}
