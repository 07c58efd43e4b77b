#include "io/scene/level.hpp"
#include "support/tiled_files.hpp"

#include <fmt/ranges.h>

using namespace npc;
using namespace npc::test;

namespace {

/// On one line, such as {name=Ann position=[1 2]}.
std::string text_of(const io::Node& node) {
  if (node.type == io::Node::Type::Text) return node.text;
  if (node.type == io::Node::Type::Number) return fmt::format("{:g}", std::round(node.number * 1000) / 1000 + 0.0);
  const bool is_table = node.type == io::Node::Type::Table;
  std::vector<std::string> parts;
  parts.reserve(node.children.size());
  for (const io::Node& child : node.children) parts.push_back((is_table ? child.key + "=" : "") + text_of(child));
  return is_table ? fmt::format("{{{}}}", fmt::join(parts, " ")) : fmt::format("[{}]", fmt::join(parts, " "));
}

/// The objects lie on a collision layer, so this also checks that they make no walls.
std::string things_in(const std::string& map, const io::MapOptions& options = {}, std::vector<std::string> kinds = {}) {
  io::Problems problems;
  const std::optional<io::Level> level = io::read_level({"level.tmx", map, options, std::move(kinds)}, problems);
  if (!level) FAIL(problems.as_error().message);
  CHECK(level->map.walkable_area() == 12 * options.tile_size * options.tile_size);
  return text_of(level->things);
}

std::string things_from(std::string_view objects) { return things_in(tmx(collision_objects(objects))); }

}  // namespace

TEST_CASE("An object's class says what it is, and its shape says where") {
  CHECK(things_from(R"(<object name="Ann" type="Agent" x="16" y="16" width="16" height="16"/>)") ==
        "{agents=[{position=[1.5 1.5] name=Ann}]}");
  CHECK(things_from(R"(<object name="key" class="item" gid="1" x="16" y="16"/>)") ==
        "{items=[{position=[1.5 0.5] name=key}]}");
  CHECK(things_from(R"(<object name="well" class="place" x="8" y="8"><point/></object>)") ==
        "{places={well=[0.5 0.5]}}");
  CHECK(things_from(R"(<object id="7" class="zone" width="16" height="32"/>)") ==
        "{zones=[{area=[[0 0] [1 0] [1 2] [0 2]] name=object_7}]}");
  CHECK(things_from(R"(<object name="z" class="zone" x="8" y="8"/>)") ==
        "{zones=[{centre=[0.5 0.5] radius=0.5 name=z}]}");
  CHECK(things_from(R"(<object name="a" class="route" x="16"><polyline points="0,0 16,16"/></object>
                       <object name="b" class="route"><polygon points="0,0 16,0 0,16"/></object>)") ==
        "{routes={a={waypoints=[[1 0] [2 1]] mode=back_and_forth} b={waypoints=[[0 0] [1 0] [0 1]] mode=loop}}}");
}

TEST_CASE("A door spans its line or the long way through its rectangle, and otherwise finds its own doorway") {
  CHECK(things_from(R"(<object name="d" class="door" width="4" height="32"/>)") ==
        "{doors=[{position=[0.125 1] span=[0 2] name=d}]}");
  CHECK(things_from(R"(<object name="d" class="door"><polyline points="0,0 32,0"/></object>)") ==
        "{doors=[{position=[1 0] span=[2 0] name=d}]}");
  CHECK(things_from(R"(<object name="d" class="door" width="16" height="16"/>)") ==
        "{doors=[{position=[0.5 0.5] name=d}]}");
}

TEST_CASE("Properties become a scene's keys, nested by dots or by class, in XML and JSON alike") {
  const std::string expected =
      "{agents=[{order={wait=2 do=patrol beat} senses={watches=thief} count=3 area=[[0 0] [1 0] [1 1] [0 1]] name=g}]}";
  CHECK(things_from(R"(<object name="g" class="agent" width="16" height="16"><properties>
      <property name="order.wait" type="float" value="2"/><property name="order">patrol beat</property>
      <property name="senses" type="class"><properties><property name="watches" value="thief"/></properties></property>
      <property name="tags" value=""/><property name="count" type="int" value="3"/></properties></object>)") ==
        expected);
  CHECK(
      things_in(tmj(R"({"type":"objectgroup","objects":[{"name":"g","type":"agent","width":16,"height":16,"properties":[
      {"name":"order.wait","type":"float","value":2},{"name":"order","value":"patrol beat"},
      {"name":"senses","type":"class","value":{"watches":"thief"}},{"name":"count","type":"int","value":3}]}]})")) ==
      expected);
}

TEST_CASE("A property that refers to an object gives its name, or its position if it is not a scene's") {
  const std::string things = things_from(R"(<object id="1" name="g" class="agent"><properties>
      <property name="order" type="object" value="2"/><property name="order.target" type="object" value="3"/>
      <property name="unset" type="object" value="0"/></properties></object>
      <object id="2" class="route"><polyline points="0,0 16,0"/></object><object id="3" x="32" y="16"/>)");
  check_holds(things, "{order={do=object_2 target=[2 1]} position");
  check_holds(things, "routes={object_2=");
}

TEST_CASE("An object's properties override its template's, and those its tile's") {
  const Files files{
      {"a.tsx", R"(<tileset><tile id="0" type="item"><properties><property name="kind" value="coin"/>
                        <property name="count" value="1"/><property name="rare" value="no"/></properties></tile></tileset>)"},
      {"a.tx", R"(<template><tileset firstgid="5" source="a.tsx"/><object name="purse" gid="5"><properties>
                        <property name="count" value="2"/><property name="rare" value="maybe"/></properties></object></template>)"}};
  const std::string map = tmx(collision_objects(R"(<object template="a.tx" y="16"><properties>
      <property name="rare" value="yes"/></properties></object>)"));
  CHECK(things_in(map, {.tile_size = 2, .read_file = reader_of(files)}) ==
        "{items=[{kind=coin count=2 rare=yes position=[1 1] name=purse}]}");
}

TEST_CASE("A scene claims a game's own objects by its kinds or the objects option") {
  const std::string map = tmx(collision_objects(R"(<object name="zombie" width="16" height="16"/>
      <object name="medkit" class="health" width="16" height="16"/><object name="light" width="16" height="16"/>)"));
  CHECK(things_in(map, {.objects = {{"Health", "item"}, {"light", "ignore"}}}, {"Zombie"}) ==
        "{agents=[{position=[0.5 0.5] kind=Zombie name=zombie}] items=[{position=[0.5 0.5] kind=Health name=medkit}]}");
  CHECK(wall_area(load_tiled(map)) == 1);
  check_holds(remarks_of(load_tiled(map, {}, {.objects = {{"zombi", "agent"}}})),
              R"(warning: the objects option names "zombi")");
}

TEST_CASE("An object whose shape cannot serve is left out with a warning") {
  check_holds(remarks_of(load_tiled(tmx(collision_objects("<object class='route'/>")))),
              ":2:31: warning: this route is left out");
  check_holds(remarks_of(load_tiled(tmx(collision_objects("<object class='zone' width='9'/>")))),
              "this zone is left out");
}
