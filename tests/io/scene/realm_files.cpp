// Realm files.
#include "support/realm_files.hpp"
#include "support/spot_ledger.hpp"

using namespace npc;
using Catch::Contains;

namespace {

test::FilesInMemory town_and_inn() {
  return {{"r.toml",
           "[maps]\ntown = 'town.toml'\ninn = 'inn.toml'\n[[portals]]\nfrom = 'town/inn door'\nto = 'inn/entrance'\n"},
          {"town.toml", R"([places]
"inn door" = [3, 0]
well = [-3, 0]
[[agents]]
name = "Ann"
position = [0, 0]
order = ["go to inn/bar", "take inn/mug", { do = "give Bob", kind = "mug" }, { do = "go to well", until = "closed" }]
)"},
          {"inn.toml", R"([facts]
closed = false
[places]
entrance = [0, 0]
bar = [4, 0]
[[items]]
kind = "mug"
position = [4, 2]
[[agents]]
name = "Bob"
position = [6, 0]
)"}};
}

test::FilesInMemory changed(test::FilesInMemory files, const std::string& file, std::string_view from,
                            std::string_view to) {
  files.at(file).replace(files.at(file).find(from), from.size(), to);
  return files;
}

/// The entry of somebody's schedule, its map, and any spot at which it stays for hours.
struct Doing {
  std::string entry;
  std::string where;
  bool is_settled = false;
};

std::map<std::string, Doing> census_of(const io::RealmScene& scene) {
  std::map<std::string, Doing> census;
  for (const std::string& map : scene.realm().maps()) {
    const World& world = *scene.realm().world(map);
    CHECK(test::fault_in_claims(world).empty());
    for (const Agent& agent : world.agents()) {
      Doing& doing = census[scene.name_of(agent.id)];
      // One that another has stopped for a chat is at no entry.
      const Reason outermost = world.why(agent.id)->front();
      if (outermost.behaviour == Behaviour::Schedule) doing.entry = outermost.name;
      doing.where = map;
      for (const Spot& spot : world.spots()) {
        const bool stays =
            spot.definition.name != "chair" && spot.definition.name != "bench" && spot.definition.name != "counter";
        if (spot.holder == agent.id && spot.is_occupied && stays) doing.where += '/' + spot.definition.name;
      }
      // At lunch, at the shop and in the evening, who is where depends on turns and on chance.
      doing.is_settled = world.walk_state(agent.id) != WalkState::OnWay && doing.entry != "lunch" &&
                         doing.entry != "shopping" && doing.entry != "evening";
    }
  }
  return census;
}

}  // namespace

TEST_CASE("The scenes of a realm name each other's things and facts") {
  CHECK(test::verdict_on(town_and_inn()).empty());
  io::RealmScene scene = test::realm_from(town_and_inn());
  Realm& realm = scene.realm();
  const AgentId ann = scene.agent("town/Ann").value();
  realm.run_for(40);
  CHECK(realm.world("inn")->count_held(scene.agent("Bob").value(), "mug").value() == 1);
  CHECK(realm.world("town")->agent(ann)->position.x == Approx(-3));
  realm.order(ann, scene.order("go to bar", "inn").value(), "inn").value();
  realm.run_for(20);
  CHECK(realm.map_of(ann) == "inn");
  CHECK(scene.name_of(ann) == "Ann");
}

TEST_CASE("A mistake in a realm's files is named where it is") {
  const auto verdict = [](const std::string& file, std::string_view from, std::string_view to) {
    return test::verdict_on(changed(town_and_inn(), file, from, to));
  };
  CHECK_THAT(verdict("r.toml", "inn/entrance", "inn/entrence"),
             Contains("r.toml:6:6: error") && Contains(R"(did you mean "entrance")"));
  CHECK_THAT(verdict("r.toml", "inn/entrance", "pub/entrance"),
             Contains(R"(error: the realm has no map called "pub")"));
  CHECK_THAT(verdict("r.toml", "inn.toml", "pub.toml"),
             Contains("r.toml:3:7: error: pub.toml") && !Contains("town.toml"));
  CHECK_THAT(verdict("r.toml", "inn.toml", "r.toml"), Contains("include each other: r.toml, r.toml"));
  CHECK_THAT(verdict("town.toml", "inn/bar", "inn/baar"),
             Contains("town.toml:7:") && Contains(R"(did you mean "bar")"));
  CHECK_THAT(verdict("town.toml", "inn/bar", "bar"), Contains(R"(write "inn/bar")"));
  CHECK_THAT(verdict("town.toml", "inn/bar", "imn/bar"), Contains(R"(did you mean "inn")"));
  CHECK_THAT(verdict("r.toml", "from", "tag = 'guest'\nfrom"),
             Contains(R"(warning: "inn/bar" is unreachable for "Ann")"));
  CHECK_THAT(verdict("inn.toml", "[facts]", "map.floors = [[[-1, -1], [2, 3]], [[3, -1], [7, 3]]]\n[facts]"),
             Contains(R"("inn/bar" is unreachable)"));
  CHECK_THAT(io::Scene::load("r.toml", test::reading(town_and_inn())).error().message, Contains("RealmScene"));

  test::FilesInMemory files = changed(town_and_inn(), "r.toml", "inn = 'inn.toml'", "east = 'east/all.toml'");
  files["east/all.toml"] = "[maps]\ninn = '../inn.toml'\n";
  CHECK(test::verdict_on(files).empty());
  files["east/all.toml"] += "west = '../r.toml'\n";
  CHECK_THAT(test::verdict_on(files), Contains("include each other: r.toml, east/all.toml, r.toml"));
}

TEST_CASE("A realm's save goes on exactly, and opens after maps and characters were added to its files") {
  io::RealmScene first = test::realm_from(town_and_inn());
  first.realm().run_for(4);
  const AgentId ann = first.agent("Ann").value();
  REQUIRE(first.realm().map_of(ann) == "inn");
  const std::vector<std::uint8_t> save = first.realm().save().value();
  io::RealmScene same = test::realm_from(town_and_inn());
  same.restore(save).value();
  CHECK(same.problems().empty());
  CHECK(same.realm().save().value() == save);

  test::FilesInMemory files =
      changed(town_and_inn(), "r.toml", "[[portals]]",
              "attic = 'attic.toml'\n[[portals]]\nfrom = 'inn/hatch'\nto = 'attic/top'\n[[portals]]");
  files["attic.toml"] =
      "facts.dusty = true\nplaces.top = [0, 0]\n[[agents]]\nname = 'Ghost'\nposition = [2, 2]\norder = 'go to "
      "town/well'\n";
  files["inn.toml"] +=
      "[[doors]]\nname = 'hatch'\nposition = [0, 5]\nspan = [1, 0]\n[[agents]]\nname = 'Cat'\nposition = [1, 1]\norder "
      "= 'go to attic'\n";
  files = changed(files, "town.toml", "go to inn/bar", "go to (0, 9), wait 99");
  io::RealmScene later = test::realm_from(files);
  later.restore(save).value();
  Realm& realm = later.realm();
  CHECK(realm.time() == 4);
  CHECK(realm.portals().size() == 2);
  CHECK(realm.fact("dusty")->truth());
  CHECK(later.agent("Ann").value() == ann);
  realm.run_for(30);
  CHECK(realm.map_of(later.agent("Ghost").value()) == "town");
  CHECK(realm.map_of(later.agent("Cat").value()) == "attic");
  CHECK(realm.world("town")->agent(ann)->position.y == Approx(9));
}

TEST_CASE("A new portal to a map that a save had removed is left out") {
  io::RealmScene earlier = test::realm_from(town_and_inn());
  earlier.realm().remove_map("inn").value();
  io::RealmScene later = test::realm_from(
      changed(town_and_inn(), "r.toml", "[[portals]]", "[[portals]]\nfrom = 'town/well'\nto = 'inn/bar'\n[[portals]]"));
  later.restore(earlier.realm().save().value()).value();
  CHECK(later.realm().maps() == std::vector<std::string>{"town"});
  CHECK(later.realm().portals().empty());
}

TEST_CASE("25 villagers on 8 maps keep the same hours by stepping, unwatched and by skips") {
  const auto load = [] { return io::RealmScene::load(NPC_SOURCE_FOLDER "/examples/scenes/village.toml").value(); };
  std::array scenes{load(), load(), load()};
  Realm& stepped = scenes[0].realm();
  REQUIRE(stepped.maps().size() == 8);
  scenes[1].realm().watch_only({});
  int mishaps = 0;
  int meals = 0;
  for (io::RealmScene& scene : scenes) scene.realm().on<NoWay>([&](std::string_view, const NoWay&) { ++mishaps; });
  stepped.on<FactSet>([&](std::string_view, const FactSet& set) { meals += set.name == "hunger" ? 1 : 0; });

  int compared = 0;
  // Each hour's end is a minute before the next hour's entries begin.
  for (int hour = 6; hour < 30; ++hour) {
    CAPTURE(hour);
    const double seconds = hour == 6 ? 59 : 60;
    stepped.run_for(seconds);
    scenes[1].realm().run_for(seconds);
    scenes[2].realm().skip(seconds);
    const std::map<std::string, Doing> truth = census_of(scenes[0]);
    const auto count_in = [&](std::string_view where) {
      return std::ranges::count_if(truth, [&](const auto& one) { return one.second.where.ends_with(where); });
    };
    if (hour == 7) CHECK(count_in("anvil") + count_in("bank") + count_in("till") + count_in("tap") == 8);
    if (hour == 15) CHECK(count_in("outdoors") < 4);
    if (hour == 24) CHECK(count_in("bed") == 24);
    for (const std::size_t other : {1U, 2U}) {
      for (const auto& [name, doing] : census_of(scenes[other])) {
        INFO(name << (other == 1 ? ", unwatched" : ", by skips"));
        if (doing.entry.empty() || truth.at(name).entry.empty()) continue;
        CHECK(doing.entry == truth.at(name).entry);
        if (!doing.is_settled || !truth.at(name).is_settled) continue;
        CHECK(doing.where == truth.at(name).where);
        ++compared;
      }
    }
  }
  CHECK(compared > 600);
  CHECK(meals > 10);
  CHECK(mishaps == 0);
}
