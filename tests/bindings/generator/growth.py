"""What becomes of a change to the C++ API. The generator's folder has to be in PYTHONPATH."""

import copy
import unittest

import write_csharp
import write_godot
import write_web
from headers import read_api
from model import API_FILE, Api, ApiError, Member, from_json
from revisions import carry_on
from write_c import CWriter

DANCE = """
namespace npc {
struct Dance {
  Target partner{};
  float sway = 0.25F;  ///< Metres.
};
Result<void> rehearse(World& world, AgentId id, const Dance& dance, int times = 3);
}
"""


def released() -> Api:
    return from_json(API_FILE.read_text())


def texts_of(api: Api) -> dict[str, str]:
    return CWriter(api).headers() | write_csharp.package(api) | write_godot.package(api) | write_web.package(api)


class Growth(unittest.TestCase):
    def test_a_new_order_field_and_call_reach_every_language(self) -> None:
        api = read_api(DANCE)
        api.types["Order"].members.append(Member("dance", "Dance"))
        api.types["Senses"].members.insert(1, Member("smell", "float", default=2.5))
        carry_on(released(), api)
        self.assertEqual(api.revision, released().revision + 1)
        self.assertEqual([each.name for each in api.types["Senses"].members if each.since == api.revision], ["smell"])
        self.assertTrue(api.types["Dance"].members[1].is_length)
        texts = texts_of(api)
        for file, words in [
                ("defaults.h", "npc_order_dance(void)"), ("defaults.h", "made.sway = 0.25F;"),
                ("functions.h", "npc_world_rehearse(NpcWorld* world, NpcAgentId id, const NpcDance* dance, int times)"),
                ("Types.g.cs", "class Dance : Order"), ("Types.g.cs", "public float Smell = 2.5f;"),
                ("Calls.g.cs", "public void Rehearse(AgentId id, Dance dance, int times = 3)"),
                ("order.gd", "static func dance(partner: Variant = null"), ("agent_3d.gd", "func rehearse("),
                ("agent_2d.gd", "@export var smell: float = 2.5"), ("npc.d.ts", "{ type: 'dance' } & DanceInput"),
                ("table.js", '"symbol":"npc_world_rehearse"')]:
            self.assertTrue(words in texts[file], f"{file} lacks {words}")

    def test_what_c_would_lack_stops_the_generator(self) -> None:
        for declaration, cause in [("void feed(std::pair<int, int> meal);", "no counterpart in C"),
                                   ("template <class T> void feed(T meal);", "is a template"),
                                   ("Polygon tile(TileIndex at);", "is an overload")]:
            with self.assertRaisesRegex(ApiError, cause):
                read_api(f"namespace npc {{ {declaration} }}")

    def test_what_would_break_a_built_program_is_refused(self) -> None:
        changed = [copy.deepcopy(released()) for _ in range(5)]
        changed[0].types["Senses"].members.pop()
        changed[1].types["Gait"].members.insert(0, Member("Crawl"))
        changed[2].types["Point"].members.append(Member("w", "float"))
        changed[3].types["Wait"].members[0].type = "double"
        changed[4].functions[0].parameters.append(Member("more", "int", is_optional=True))
        for api in changed:
            with self.assertRaisesRegex(ApiError, "would break programs"):
                carry_on(released(), api)


if __name__ == "__main__":
    unittest.main()
