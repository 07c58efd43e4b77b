#include "io/scene/fields.hpp"
#include "io/scene/scene_limits.hpp"

#include <algorithm>

namespace npc::io {
namespace {

void read_terrain_rule(Reader& reader, const Node& node, TerrainRule& rule) {
  if (node.type == Node::Type::Table) {
    Fields fields(reader, node, "terrain_rule");
    fields.leave_out("kind");
    fields.read_record(rule).finish();
  } else if (same_keyword(node.text, "banned")) {
    rule.banned = true;
  } else if (node.type != Node::Type::Number && !number_in(node.text)) {
    reader.expected(node, excerpt(rule.kind), R"(a cost, "banned", or a table such as { cost = 5, speed = 0.5 })");
  } else if (const auto cost =
                 read_number(reader, node, "the cost of " + excerpt(rule.kind), schema::terrain_cost.range)) {
    rule.cost = static_cast<float>(*cost);
    rule.banned = false;
  }
}

}  // namespace

std::vector<TerrainPatch> read_terrain_patches(Reader& reader, const Node& list) {
  std::vector<TerrainPatch> patches;
  for (const Node& node : read_list(reader, list, "the map's terrain", limits::list)) {
    TerrainPatch patch;
    Fields fields(reader, node, "patch");
    fields.read("kind", patch.kind, as::name.required());
    std::optional<Region> region = read_region_keys(fields);
    fields.read("bottom", patch.bottom, as::coordinate);
    fields.read("top", patch.top, as::coordinate);
    fields.require({"kind"});
    if (!fields.finish() || !region) continue;
    patch.area = std::move(region->outline);
    if (reader.spend(patch.area.size() * scene_limits::pieces_in_thing, node.origin))
      patches.push_back(std::move(patch));
  }
  return patches;
}

std::vector<TerrainRule> read_terrain_rules(Reader& reader, const Node& table, std::string_view what,
                                            std::vector<TerrainRule> rules) {
  for (const Node& entry : read_entries(reader, table, what)) {
    if (!reader.spend(1 + rules.size() / scene_limits::bytes_in_piece, entry.origin)) break;
    auto rule = std::ranges::find(rules, entry.key, &TerrainRule::kind);
    if (rule == rules.end()) rule = rules.insert(rule, TerrainRule{entry.key});
    read_terrain_rule(reader, entry, *rule);
    reader.use(Role::Terrain, entry.key, entry.key_origin);
  }
  return rules;
}

void define_terrain_words(Reader& reader, const Map& map) {
  const auto is_terrain = [](const auto& use) { return use.first.first == Role::Terrain; };
  if (std::ranges::none_of(reader.used_words, is_terrain)) return;
  for (const MapTriangle& triangle : map.triangles()) {
    if (!triangle.terrain.empty()) reader.define(Role::Terrain, triangle.terrain);
  }
}

}  // namespace npc::io
