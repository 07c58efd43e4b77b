#include "io/scene/level.hpp"
#include "support/scene_text.hpp"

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

std::string json_objects(std::string_view objects) {
  return tmj(fmt::format(R"({{"type":"objectgroup","objects":[{}]}})", objects));
}

/// Ann, with these properties, and then the other objects.
std::string xml_with_ann(std::string_view properties, std::string_view others = "") {
  return tmx(fmt::format(R"(<objectgroup><object id="1" name="Ann" type="agent" x="8" y="8"><properties>{}</properties>
      </object>{}</objectgroup>)",
                         properties, others));
}

std::string json_with_ann(std::string_view properties, std::string_view others = "") {
  return json_objects(
      fmt::format(R"({{"id":1,"name":"Ann","type":"agent","x":8,"y":8,"properties":[{}]}}{})", properties, others));
}

Result<io::Scene> try_tiled_scene(const std::string& map) { return io::Scene::parse(map, "level.tmx"); }

io::Scene tiled_scene(const std::string& map) {
  Result<io::Scene> scene = try_tiled_scene(map);
  if (!scene) FAIL(scene.error().message);
  return std::move(*scene);
}

std::string tiled_scene_refusal(const std::string& map) {
  const Result<io::Scene> scene = try_tiled_scene(map);
  REQUIRE_FALSE(scene);
  return scene.error().message;
}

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

TEST_CASE("A blank property takes away what an object would inherit") {
  const Files files{{"a.tx", R"(<template><object type="agent"><properties><property name="order" value="wander"/>
      <property name="tags" value="guard"/><property name="senses.sight_range" value="3"/>
      <property name="radius" value="0.4"/></properties></object></template>)"}};
  const std::string map =
      tmx(collision_objects(R"(<object name="a" template="a.tx"><properties><property name="tags" value=""/>
      <property name="order" type="object" value="0"/><property name="senses.sight_range"/></properties></object>)"));
  CHECK(things_in(map, {.read_file = reader_of(files)}) == "{agents=[{radius=0.4 position=[0 0] name=a}]}");
}

TEST_CASE("An object that swaps its template's tile has the new tile's class") {
  const std::string tileset = R"(<tileset><tile id="0" type="item"/><tile id="1" type="door"/></tileset>)";
  const Files files{{"a.tx", "<template>" + tileset + R"(<object name="d" gid="1"/></template>)"}};
  CHECK(things_in(tmx(tileset + collision_objects(R"(<object template="a.tx" name="" gid="2" y="16"/>)")),
                  {.read_file = reader_of(files)}) == "{doors=[{position=[0.5 0.5] name=d}]}");
}

TEST_CASE("Classes and lists read alike in XML and JSON") {
  const auto check_both = [](std::string_view xml, std::string_view json, std::string_view keys) {
    const std::string expected = fmt::format("{{agents=[{{{}position=[0.5 0.5] name=Ann}}]}}", keys);
    CHECK(things_in(xml_with_ann(xml, R"(<object id="2" x="32" y="16"/>)")) == expected);
    CHECK(things_in(json_with_ann(json, R"(,{"id":2,"x":32,"y":16})")) == expected);
  };
  const auto in_order = [](std::string_view members) {
    return fmt::format(R"(<property name="order" type="class"><properties>{}</properties></property>)", members);
  };
  check_both(R"(<property name="order" type="class"/>)", R"({"name":"order","type":"class","value":{}})", "");
  check_both(in_order(R"(<property name="target" type="object" value="0"/><property name="more" type="class"/>)"),
             R"({"name":"order","type":"class","value":{"target":0,"more":{}}})", "");
  check_both(
      in_order(R"(<property name="target" type="object" value="2"/><property name="wait" type="int" value="2"/>)"),
      R"({"name":"order","type":"class","value":{"target":2,"wait":2}})", "order={target=[2 1] wait=2} ");
  check_both(R"(<property name="tags" type="list"><item value="a"/><item value="b"/></property>)",
             R"({"name":"tags","type":"list","value":[{"type":"string","value":"a"},{"type":"string","value":"b"}]})",
             "tags=[a b] ");
  for (const char* items : {R"({"type":"object","value":2},{"type":"string","value":"well"})", R"(2,"well")"}) {
    check_both(
        in_order(
            R"(<property name="waypoints" type="list"><item type="object" value="2"/><item value="well"/></property>)"),
        fmt::format(R"({{"name":"order","type":"class","value":{{"waypoints":[{}]}}}})", items),
        "order={waypoints=[[2 1] well]} ");
  }
  check_both(
      in_order(R"(<property name="data" type="list"><item type="class"><properties><property name="do" value="wait"/>
                         </properties></item></property>)"),
      R"({"name":"order","type":"class","value":{"data":[{"type":"class","value":{"do":"wait"}}]}})",
      "order={data=[{do=wait}]} ");
}

TEST_CASE("A reference means that one object, whoever shares its name") {
  const std::string others =
      R"(<object id="2" name="x" type="item" x="24" y="8"/><object id="3" name="x" type="item" x="40" y="8"/>
      <object id="4" name="x" type="place" x="8" y="24"/><object id="5" name="x" type="place" x="24" y="24"/>
      <object id="6" name="wait" type="route" y="40"><polyline points="8,0 24,0"/></object>
      <object id="7" name="wait" type="route" y="40"><polyline points="40,0 56,0"/></object>)";
  const auto map_with = [&](std::string_view verb, std::string_view key, int id) {
    return xml_with_ann(
        fmt::format(R"(<property name="order" value="{}"/><property name="{}" type="object" value="{}"/>)", verb, key,
                    id),
        others);
  };
  for (const int id : {2, 3}) {
    const io::Scene scene = tiled_scene(map_with("take", "order.target", id));
    const ItemId item = *std::get<Take>(order_of(scene, "Ann")).target.get_if<ItemId>();
    CHECK(scene.world().definition(item)->position.x == static_cast<float>(id) - 0.5F);
    CHECK(std::get<Wander>(order_of(tiled_scene(map_with("wander", "order.home", id)), "Ann")).home ==
          Point(id - 0.5, 0.5));
  }
  CHECK(std::get<GoTo>(order_of(tiled_scene(map_with("go_to", "order.target", 5)), "Ann")).target ==
        Target(Point(1.5, 1.5)));
  for (const char* key : {"order", "order.waypoints"}) {
    CHECK(std::get<Patrol>(order_of(tiled_scene(map_with("patrol", key, 7)), "Ann")).waypoints.at(0).position.x ==
          2.5F);
  }
  CHECK_FALSE(try_tiled_scene(map_with("take", "order.target", 4)));

  const io::Scene scene = tiled_scene(json_with_ann(
      R"({"name":"order","type":"class","value":{"do":"follow","target":3}})",
      R"(,{"id":2,"name":"b","type":"agent","x":24,"y":8},{"id":3,"name":"b","type":"agent","x":56,"y":8})"));
  CHECK(std::get<Follow>(order_of(scene, "Ann")).target == Target(scene.agent("b 2").value()));
}

TEST_CASE("An object that is left out is named, and a misspelt class gets a warning") {
  const std::string remarks = remarks_of(load_tiled(tmx(R"(<objectgroup><object type="agnet"/><object type="Dorr"/>
      <object type="lamp"/><object type="lamp"/><object name="start"/><object/></objectgroup>)")));
  check_holds(remarks,
              R"(:2:14: warning: objects of the class "agnet" are not part of the scene; did you mean "agent"?)");
  check_holds(remarks, R"(did you mean "door"?)");
  check_holds(remarks, R"(neither walls nor part of the scene: 1 unnamed, 1 "Dorr", 1 "agnet", 2 "lamp", 1 "start")");
  CHECK(remarks.find(R"(class "lamp")") == std::string::npos);
  CHECK(things_in(tmx(R"(<objectgroup class="ignore"><object type="agent"/></objectgroup>)")) == "{}");
}

TEST_CASE("A JSON object's measure that is no number is refused") {
  for (const char* key : {"x", "y", "width", "height", "rotation"}) {
    check_holds(tiled_scene_refusal(json_objects(fmt::format(R"({{"type":"door","{}":null}})", key))),
                fmt::format(R"({} is "null"; expected a number)", key));
  }
  check_holds(tiled_scene_refusal(json_objects(R"({"type":"door","x":[8]})")), R"(x is "[...]")");
  CHECK(things_in(json_with_ann(R"({"name":"own","type":"class","value":{"x":null}})", R"(,{"name":null})")) ==
        "{agents=[{position=[0.5 0.5] name=Ann}]}");
}

TEST_CASE("An enum that is saved as a number is refused with the cure") {
  for (const char* key : {"order", "order.do", "kind", "tags", "facing"}) {
    check_holds(tiled_scene_refusal(
                    xml_with_ann(fmt::format(R"(<property name="{}" type="int" propertytype="E" value="1"/>)", key))),
                "have it saved as a string");
  }
  for (const char* members : {R"("do":1)", R"("do":"patrol","waypoints":[1],"mode":1)"}) {
    check_holds(
        tiled_scene_refusal(json_with_ann(fmt::format(R"({{"name":"order","type":"class","value":{{{}}}}})", members))),
        "have it saved as a string");
  }
  CHECK(try_tiled_scene(xml_with_ann(R"(<property name="mood" type="int" propertytype="E" value="1"/>)")));
}
