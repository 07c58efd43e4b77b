#include "support/scene_text.hpp"

#include <algorithm>

using namespace npc;
using namespace npc::test;

namespace {

/// The message has these lines, each known by its start, and no others.
void check_mistakes(std::string_view text, const std::vector<std::string_view>& starts) {
  const std::string message = "\n" + refusal_of(text).message;
  INFO(text << message);
  for (const std::string_view start : starts) check_holds(message, fmt::format("\ns.toml:{}", start));
  CHECK(static_cast<std::size_t>(std::ranges::count(message, '\n')) == starts.size());
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

/// `line` is given the numbers 0 and 1, then 1 and 2, and so on.
std::string chain(fmt::format_string<int, int> line, int length) {
  std::string all;
  for (int i = 0; i < length; ++i) all += fmt::format(line, i + 0, i + 1);
  return all;
}

void check_past_limit(const std::string& text, std::string_view complaint) {
  const Error error = refusal_of(text);
  check_holds(error.message, complaint);
  CHECK(error.code == ErrorCode::LimitExceeded);
}

}  // namespace

TEST_CASE("One pass reports every mistake, with its place and what was expected") {
  check_mistakes(R"(sead = 1
map.ascii = """
....
..?.
"""
places.well = [1, 1]
kinds.sheep = { radius = -1 }
[[agents]]
name = "Zoë"
kind = "shep"
position = "wel"
walk_sped = 2
order = "right 2, wiat 1"
[[agents]]
name = "Zoë"
position = [90, 90]
reactions = [{ on = "sean", order = "flee" }]
[[doors]]
state = 3
)",
                 {R"(1:1: error: unknown key "sead" in scene; did you mean "seed"?)",
                  R"(4:3: error: the map has the symbol "?"; expected ".")",
                  "7:26: error: radius is -1; expected a number of metres from 0 to 8",
                  R"(10:8: error: no kind is called "shep"; did you mean "sheep"?)",
                  R"(11:12: error: no place, zone, door or item is called "wel"; did you mean "well"?)",
                  R"(12:1: error: unknown key "walk_sped" in agent; did you mean "walk_speed"?)",
                  R"(13:19: error: "wiat 1" is not an order; did you mean "wait"?)",
                  R"(15:8: error: the name "Zoë" is taken, at s.toml:8)", "16:12: error: ",
                  R"(17:21: error: on is "sean"; did you mean "seen"?)", "18:1: error: this door has no position",
                  R"(19:9: error: state is 3; expected one of "open", "closed", "locked")"});
}

TEST_CASE("Only the first syntax error is reported, and nothing that may follow from it") {
  check_mistakes("sead = 1\n[[agents]]\nname = Ann\nposition = [1, 2\nradios = 1\n", {"3:8: error: bad value"});
}

TEST_CASE("What names a thing that has a mistake is not blamed too") {
  check_mistakes("places.well = [1]\nagents = [{ position = \"well\", order = \"go to well\" }]", {"1:15: error: "});
  check_mistakes("[plases]\nwell = [1, 1]\n[[agents]]\nposition = \"well\"", {R"(1:2: error: unknown key "plases")"});
  check_mistakes("map = \"gone.map\"\nagents = [{ position = \"well\" }]", {"1:7: error: gone.map"});
}

TEST_CASE("Habits from other formats get a hint") {
  const std::vector<std::pair<std::string_view, std::string_view>> hints{
      {"```toml\nseed = 1\n```", "remove the lines of ```"},
      {"seed: 1", "write = between"},
      {"// note\nseed = 1", "a comment starts with #"},
      {"map = “yard.map”", "straight quotes"},
      {R"(map = "maps\yard.map")", "write / for \\"},
      {"avoidance = True", "lower case"},
      {"longest_frame = 1,5", "decimals take a point"},
      {"walk speed = 1", "a key with spaces or accents goes in quotes"},
      {"places.well = [1, 2\nseed = 1", "a ] may be missing"},
      {"map = { file = 'a.map',\n up = 'y' }", "must end on its line"},
      {"[agents]\nposition = [0, 0]", "double brackets"},
      {"seed = 1\nSEED = 2", "given twice"},
      {"seed = 2024-01-01", "a date"},
      {"longest_frame = nan", "expected a number"},
      {"# caf\xE9\nseed = 1", "save the file as UTF-8"},
      {"version = 2\nnew_key = 1", "this release of npc reads up to 1"},
      {"", "the file is empty"}};
  for (const auto& [text, hint] : hints) check_holds(refusal_of(text).message, hint);
}

TEST_CASE("A tag or a kind of item that is nearly another gets a warning") {
  const io::Scene scene = scene_from(R"(agents = [
  { position = [0, 0], tags = ["thief"] },
  { position = [2, 0], senses.watches = ["theif", "player"] }])");
  CHECK(lines_of(scene.problems()) ==
        "s.toml:3:41: warning: no agent has the tag \"theif\"; did you mean \"thief\"?\n");
}

TEST_CASE("Things that are inside themselves are refused") {
  check_holds(refusal_of("kinds = { a.kind = 'b', b.kind = 'a' }").message, "is a kind of itself");
  check_holds(refusal_of("routines = { a = ['b'], b = 'wait 1, a' }").message, "is inside itself");
  check_holds(refusal_of("map = 's.toml'", {.read_file = reader_of({{"s.toml", "map = 's.toml'"}})}).message,
              "s.toml is not a map");
}

TEST_CASE("A scene past a limit is refused") {
  check_past_limit("seed = 1\n" + std::string(std::size_t{4} << 20U, ' '), "the scene is too large");
  check_past_limit("a = " + std::string(100'000, '['), "nested too deeply");
  check_past_limit(repeated("a.", 8) + "a = 1", "a key has too many parts");
  check_holds(refusal_of(repeated(repeated("a.", 7) + "a = [\n{", 15) + repeated("}]", 15)).message, "unknown key");
  for (const std::string_view part : {"a.", "1 . ", R"("=,\"".)", "'#'.b.", R"('\'.)", "''."}) {
    const std::string key = repeated(part, 50'000) + "a";
    check_past_limit(key + " = 1", "a key has too many parts");
    check_past_limit(" [" + key + "]", "a key has too many parts");
    check_past_limit("a = { b = '''\n#''', " + key + " = 1 }", "a key has too many parts");
  }
  check_holds(refusal_of(repeated("a\u00A0.", 100'000) + "a = 1").message, "no-break space");
  check_past_limit(repeated("[[a]]\nb.c.d.e = 1\n", 100'001), "too many headers and dots");
  check_past_limit("map.ascii = '" + std::string(4'097, '.') + "'", "the limit is 4096");
  check_past_limit("agents = [{ position = [0, 0] }, { count = 100000, position = [0, 0] }]", "the limit is 100000");
  check_past_limit("[kinds]\n" + chain("k{}.kind = 'k{}'\n", 40) + "k40 = {}", "too many kinds");
  check_past_limit("[routines]\n" + chain("r{} = ['r{}']\n", 17) + "r17 = ['wait']", "routines inside each other");
  check_past_limit("routines.long = '" + repeated("up,", 10'001) + "'", "steps in one routine");
  check_past_limit("agents = [{ count = 500, position = [0, 0], order = '" + repeated("up,", 5'000) + "' }]", "pieces");
  check_past_limit(repeated("[[obstacles]]\narea.tile = [0, 0]\n", 1'001), "the limit is 1000");
  check_holds(refusal_of(chain("key{} = {}\n", 1'000)).message, "only the first 200 errors");
}

TEST_CASE("The dots of numbers, sentences and map rows are not taken for those of keys") {
  const std::string map = "map.marks.T = 'trees'\nmap.ascii = '''\n" + repeated("T.", 300) + "\n'''\n";
  const std::string route = "routes.long = [" + repeated("[1.5, 0.5], ", 300) + "]\n";
  const std::string chat = "routines.chat = [" + repeated("{ do = 'say', text = 'Well. Good day.' }, ", 300) + "]";
  const std::string agents = "\nagents = [" + repeated("{ 'position' = [1, 0.5], senses.hearing = 1 }, ", 101) + "]";
  CHECK(scene_from(map + route + chat + agents).world().map().walkable_area() == 600);
}

TEST_CASE("Strings and comments that look like keys past the limits load unchanged") {
  const std::string row = repeated("T.", 300) + "T=";
  const io::Scene scene =
      scene_from("# " + row + "\nmap.marks = { T = 'trees', '=' = 'road' }\nmap.ascii = '''\n" + row +
                 "\n'''\nagents = [{ position = [1, 0.5], tags = ['" + row.substr(0, 40) + "'] }]");
  CHECK(scene.world().map().walkable_area() == 602);
  CHECK(scene.world().definition((*scene.world().agents().begin()).id)->tags == std::vector{row.substr(0, 40)});
  CHECK(scene_from("seed = 1\n#" + repeated("a.b=", 400'001)).problems().empty());
}

TEST_CASE("One line may hold any number of short dotted keys") {
  CHECK(scene_from("kinds = { " + chain("'k{}'.senses.'hearing' = {}, ", 300) + "last = {} }").problems().empty());
}
