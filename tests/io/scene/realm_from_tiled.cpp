// Tiled objects as portals, and Tiled worlds.
#include "support/realm_files.hpp"

#include <fmt/format.h>

using namespace npc;
using Catch::Contains;

namespace {

/// Four tiles of 16 pixels each way. `walls` has a 1 for each.
std::string tiled_field(std::string_view walls, std::string_view objects = {}) {
  return fmt::format(R"(<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1"/>
<layer name="collision" width="4" height="4"><data encoding="csv">{}</data></layer>
<objectgroup name="things">{}</objectgroup></map>)",
                     walls, objects);
}

std::string portal_object(std::string_view name, std::string_view to) {
  return fmt::format(R"(<object id="1" name="{}" class="portal" x="16" y="16" width="16" height="16">
<properties><property name="to" value="{}"/></properties></object>)",
                     name, to);
}

constexpr std::string_view open_field = "0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0";

}  // namespace

TEST_CASE("A Tiled object of the class portal is one") {
  test::FilesInMemory files{{"r.toml", "[maps]\ntown = 'town.tmx'\ninn = 'inn.tmx'\n"},
                            {"town.tmx", tiled_field(open_field, portal_object("inn door", "inn/exit"))},
                            {"inn.tmx", tiled_field(open_field, portal_object("exit", "town/inn door"))}};
  io::RealmScene scene = test::realm_from(files);
  Realm& realm = scene.realm();
  REQUIRE(realm.portals().size() == 2);
  for (const Portal& portal : realm.portals()) CHECK(!portal.definition.two_way);
  const AgentId player = realm.world("town")->spawn({.position = {3.5, 1.5}}).value();
  realm.order(player, PlayerControlled{});
  realm.world("town")->steer(player, {-1, 0});
  realm.run_for(2);
  CHECK(realm.map_of(player) == "inn");

  files["inn.tmx"] = tiled_field(open_field, portal_object("exit", "town/gate"));
  CHECK_THAT(test::verdict_on(files), Contains("inn.tmx:5:") && Contains(R"(to is "town/gate")"));
}

TEST_CASE("The maps of a Tiled world join where there is floor on both sides of an edge") {
  test::FilesInMemory files{
      {"w/land.world",
       R"({"maps": [{"fileName": "west.tmx", "x": 0, "y": 0}, {"fileName": "east.tmx", "x": 64, "y": 16},
                                    {"fileName": "far.tmx", "x": 640, "y": 0}], "type": "world"})"},
      {"w/west.tmx", tiled_field("0,0,0,0, 0,0,0,1, 0,0,0,0, 0,0,0,0")},
      {"w/east.tmx", tiled_field(open_field)},
      {"w/far.tmx", tiled_field(open_field)}};
  io::RealmScene scene = test::realm_from(files, "w/land.world");
  Realm& realm = scene.realm();
  CHECK(realm.maps() == std::vector<std::string>{"east", "far", "west"});
  CHECK(realm.portals().size() == 1);
  const AgentId player = realm.world("west")->spawn({.position = {1.5, 3.5}}).value();
  realm.order(player, PlayerControlled{});
  realm.world("west")->steer(player, {1, 0});
  realm.run_for(2);
  CHECK(realm.world("east")->agent(player).value().position.y == Approx(2.5));

  // A scene takes the place of the map that has its name.
  files["r.toml"] = "[maps]\nland = 'w/land.world'\nwest = 'west.toml'\n";
  files["west.toml"] =
      "map = 'w/west.tmx'\n[[agents]]\nname = 'Ann'\nposition = [1, 1]\norder = 'go to east, go to far'\n";
  CHECK_THAT(test::verdict_on(files), Contains(R"("far" is unreachable)") && !Contains(R"("east" is)"));
  files["w/land.world"] = R"({"patterns": [{"regexp": "map-(\\d+).tmx"}]})";
  CHECK_THAT(test::verdict_on(files), Contains("patterns"));
}
