#include "support/scene_text.hpp"

using namespace npc;
using namespace npc::test;

namespace {

constexpr std::string_view clean = R"(seed = 2
[map]
ascii = '''
....
.#..
'''
[[agents]]
name = "Zoë"
position = [3.0, 1.0]
walk_speed = 2.0
order = { do = "go_to", target = [0.5, 1.5] }
)";

std::uint64_t outcome_of(std::string_view text) {
  io::Scene scene = scene_from(text);
  scene.world().run_for(1);
  CHECK(scene.agent("Zoë"));
  return scene.world().state_hash();
}

std::string replaced(std::string_view text, std::string_view old, std::string_view fresh) {
  REQUIRE(text.find(old) != std::string_view::npos);
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(old, at)) != std::string::npos; at += fresh.size()) {
    result.replace(at, old.size(), fresh);
  }
  return result;
}

std::string as_utf16(std::string_view text, bool is_big_endian) {
  std::string bytes;
  for (const char letter : replaced(text, "ë", "\xEB")) {
    bytes += is_big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  }
  return bytes;
}

}  // namespace

TEST_CASE("A scene loads the same however it was saved or typed") {
  const std::uint64_t expected = outcome_of(clean);
  const std::string crlf = replaced(clean, "\n", "\r\n");
  for (const std::string& text :
       {"\xEF\xBB\xBF" + crlf, replaced(clean, "\n", "\r"), "\xFF\xFE" + as_utf16(crlf, false),
        "\xFE\xFF" + as_utf16(clean, true), replaced(clean, "\n", "  \n"), replaced(clean, "\n", "\n\t"),
        replaced(clean, ".0", ""), replaced(clean, "seed = 2", "Seed = 2.0"),
        replaced(clean, "walk_speed", "WalkSpeed"), replaced(clean, "[[agents]]", "[[AGENTS]]"),
        replaced(clean, "go_to", "Go To"), replaced(clean, "[3.0, 1.0]", "\"3, 1\"")}) {
    INFO(text);
    CHECK(outcome_of(text) == expected);
  }
  CHECK(outcome_of(replaced(clean, "2.0", "2.1")) != expected);
}

TEST_CASE("A character outside the basic plane survives UTF-16") {
  const std::string text = "\xFF\xFE" + as_utf16("agents = [{ position = [0, 0], name = 'ë", false) +
                           std::string("\x3D\xD8\x11\xDC") + as_utf16("ë' }]", false);
  CHECK(scene_from(text).agent("ë\U0001F411ë"));
}

TEST_CASE("Text in any other encoding is refused at its first fault, with how to save it") {
  using namespace std::string_literals;
  const std::string start = "\xFF\xFE" + as_utf16("\n# ë", false);
  const std::vector<std::pair<std::string, std::string>> places{{replaced(clean, "ë", "\xEB"), "8:11"},  // Latin-1
                                                                {as_utf16(clean, false), "1:2"},         // no mark
                                                                {as_utf16(clean, true), "1:1"},
                                                                {"\xFF\xFE\0\0#\0\0\0"s, "1:1"},  // UTF-32
                                                                {"\0\0\xFE\xFF\0\0\0#"s, "1:1"},
                                                                {start + "#", "2:4"},         // half a unit
                                                                {start + "\x3D\xD8", "2:4"},  // half a pair
                                                                {start + "\x3D\xD8#\0"s, "2:4"},
                                                                {start + "\x3D\xD8\x11\xDC\x11\xDC", "2:5"}};
  for (const auto& [text, place] : places) {
    CHECK(refusal_of(text).message == "s.toml:" + place + ": error: this is not UTF-8 text; save the file as UTF-8");
  }
}

TEST_CASE("Lines and columns count characters, however the file was saved") {
  constexpr std::string_view wrong = "\nagents = [{ name = \"Zoë\", position = 5 }]";
  for (const std::string& text :
       {std::string(wrong), replaced(wrong, "\n", "\r\n"), "\xFF\xFE" + as_utf16(wrong, false)}) {
    check_holds(refusal_of(text).message, "s.toml:2:38: error: position is 5");
  }
}

TEST_CASE("A backslash that TOML took for an escape still names the file") {
  const io::SceneOptions options{.read_file = reader_of({{"maps/town.map", "width 2\nheight 1\nmap\n.."}})};
  CHECK(scene_from(R"(map = "maps\town.map")", options).world().map().walkable_area() == 2);
}
