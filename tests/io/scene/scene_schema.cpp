// The JSON Schema and the manual list the keys that the reader takes.
#include "io/files.hpp"
#include "io/keywords.hpp"
#include "io/scene/stage.hpp"
#include "support/scene_text.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

using namespace npc;
using nlohmann::json;

namespace {

std::string from_docs(const char* name) {
  return io::read_file(io::path_of(NPC_SOURCE_FOLDER) / "docs" / name, 1'000'000).value();
}

/// The reader asks each table for all its keys, even an empty one.
io::KeyCatalogue keys_of_every_table() {
  std::string text = R"(
map = { ascii = ".", legend = {}, terrain = [{}] }
places.a = {}
routes.b = { waypoints = [{}] }
kinds.c = { senses = {}, terrain.mud = {}, inventory = [{}], reactions = [{}] }
agents = [{}]
doors = [{}]
zones = [{}]
items = [{}]
links = [{}]
obstacles = [{}]
routines.d.steps = [)";
  for (const std::string_view verb : io::keywords::behaviours) text += fmt::format("{{ do = '{}' }},", verb);
  text += ']';
  io::KeyCatalogue catalogue;
  io::Problems problems;
  io::stage_scene({"s.toml", text, &catalogue}, {}, problems);
  return catalogue;
}

void check_key(const io::Key& key, const json& property) {
  INFO(key.name << ": " << property.dump());
  if (key.form == "number" || key.form == "whole") {
    const json& number = property.contains("anyOf") ? property.at("anyOf").at(0) : property;
    CHECK(number.value("type", "") == (key.form == "whole" ? "integer" : "number"));
    CHECK(static_cast<float>(number.at("minimum").get<double>()) == static_cast<float>(key.range.low));
    CHECK(static_cast<float>(number.at("maximum").get<double>()) == static_cast<float>(key.range.high));
    if (!key.range.word.empty())
      CHECK(property.at("anyOf").at(1).at("enum").at(0).get<std::string>() == key.range.word);
  } else if (key.form == "word") {
    CHECK(property.at("enum").get<std::vector<std::string>>() ==
          std::vector<std::string>(key.words.begin(), key.words.end()));
  } else if (key.form == "boolean") {
    CHECK(property.value("type", "") == "boolean");
  } else if (key.form != key.name) {
    test::check_holds(property.dump(), fmt::format(R"("#/definitions/{}")", key.form));
  }
}

}  // namespace

TEST_CASE("The schema has the reader's tables, keys, ranges and words, and no others") {
  const json schema = json::parse(from_docs("scene.schema.json"));
  const io::KeyCatalogue catalogue = keys_of_every_table();
  for (const auto& [sort, keys] : catalogue) {
    INFO(sort);
    const json& properties = (sort == "scene" ? schema : schema.at("definitions").at(sort)).at("properties");
    CHECK(properties.size() == keys.size());
    for (const io::Key& key : keys) check_key(key, properties.at(std::string(key.name)));
  }
  for (const auto& definition : schema.at("definitions").items()) {
    INFO(definition.key());
    const bool is_table = definition.value().value("additionalProperties", json()).is_boolean();
    CHECK(is_table == catalogue.contains(definition.key()));
  }
}

TEST_CASE("The manual names every key and every word") {
  const std::string page = from_docs("scenes.md");
  std::set<std::string_view> missing;
  const auto look_for = [&](std::string_view word) {
    if (page.find(fmt::format("`{}`", word)) == std::string::npos) missing.insert(word);
  };
  for (const auto& table : keys_of_every_table()) {
    for (const io::Key& key : table.second) {
      look_for(key.name);
      for (const std::string_view word : key.words) look_for(word);
    }
  }
  INFO(fmt::format("{}", fmt::join(missing, " ")));
  CHECK(missing.empty());
}
