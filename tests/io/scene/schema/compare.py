"""The schema accepts just what the reader does: compare.py READER SOURCE_FOLDER [SCENES [SEED]]

Each scene is a sound one in which one table has been changed. There is one for each key of each table with each of a
list of values, and as many again with keys respelt, dropped and added at random. SCENES says how many of them to try.
"""

import json
import pathlib
import random
import re
import sys
import tomllib
from collections.abc import Callable, Iterator, Sequence

import jsonschema
from scene_reader import Key, catalogue_of, errors_in

Toml = dict[str, object]
Put = Callable[[Toml], Toml]  # Makes a scene that holds a table.

root = pathlib.Path(sys.argv[2])
wanted = int(sys.argv[3]) if len(sys.argv) > 3 else 1500
draw = random.Random(int(sys.argv[4]) if len(sys.argv) > 4 else 1)
schema = json.loads((root / "docs/scene.schema.json").read_text(encoding="utf-8"))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

samples = [file.read_text(encoding="utf-8") for file in root.glob("examples/scenes/**/*.toml")]
samples += [file.read_text(encoding="utf-8") for file in root.glob("tests/io/scene/format-1/*.toml")]
for page in root.glob("docs/*.md"):
    blocks = re.findall(r"```toml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    samples += [block for block in blocks if not block.startswith("# wrong")]
samples = [text for text in samples if "maps" not in tomllib.loads(text)]  # those are realms
assert len(samples) >= 7, "the samples were not found"
for text in samples:
    validator.validate(tomllib.loads(text))

BOX = [[0, 0], [4, 4]]
CIRCLE: Toml = {"centre": [2, 2], "radius": 1}
# What the names in VALUES stand for. A scene gets only those that it mentions.
NAMED: dict[str, Toml] = {
    "pen": {"places": {"pen": BOX}},
    "Bo": {"agents": [{"name": "Bo", "position": [9, 9]}]},
    "gate": {"doors": [{"name": "gate", "position": [8, 8], "span": [1, 0]}]},
    "gem": {"items": [{"name": "gem", "position": [6, 6]}]},
    "beat": {"routes": {"beat": [[1, 1], [2, 2]]}},
    "chores": {"routines": {"chores": "wait 1, say Hi"}},
    "seat": {"spots": [{"name": "seat", "position": [7, 7]}]},
    "hen": {"kinds": {"hen": {}}},
}
VALUES: list[object] = [
    *[True, False, "true", "False", "T_rue", "yes", "", " ", ",", *NAMED, "x", "banned", "Banned", "left", "NORTH"],
    *[0, 1, 2, 2.0, 0.5, -1, -1.5, 1e40],
    *["0", "-0", "2", " 2 ", "+2", "2.", ".5", "2.50", "-1", "-1.0", "2 m", "1-", "2e0"],
    *["90 degrees", "90deg", "-90°", "360.9 degrees", "361 degrees", "0.01 deg", "degrees", "90 Degrees"],
    *[[], [1], [1, 2], [1.5, 2], [0, 0], [0, 0, 0], ["0", "0.0"], [1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4, 5], ["1", "2"]],
    *[[1, 10001], [1, "-10000"], ["1", "pen"], [1, True]],
    *["1, 2", "(1 2 3)", "1.5 2", "0, 0", "1, 10000.1", [""], ["a", "b"]],
    *[BOX, [[0, 0]], [[0, 0], [4, 0], [0, 4]], [[0, 0], 4], ["0 0", "4 4"], [BOX]],
    *[[CIRCLE], [{"tile": [1, 1]}], [[1, 2, 3, 4]]],
    *[{}, CIRCLE, {"centre": [2, 2]}, {"area": BOX}, {"area": [1, 1]}, {"tile": [1]}, [{}], [{"position": [1, 1]}]],
    *[{"coin": 2}, {"coin": 0}, {"coin": "2"}, {"coin": 1.5}],
    *["2 coin, key", "key, coin 0", "1.5 coin", "coin 2 ", "2 coin 0"],
    *[["coin 2", {"kind": "key"}], ["-1 coin"], {"a": "b"}, {"ab": "b"}, {"a": ""}, {"mud": "banned"}, {"mud": 101}],
    *["wander", "follow", "Go To", "give", "use", "face", "wait 1, wait 2"],
    *[["wait", ["idle"]], ["wait", []], ["wait", "loop"]],
    *[{"do": "wander"}, {"do": "chase"}, {"do": ""}, {"do": 1}, {"do": ["wait"]}, [{"do": "take"}]],
    {"on": "seen", "order": "flee"},
    *["06:30", "24:00", "24:01", "6:5", "day > 1", "friday", "Monday, sunday", "wander for 3", "follow until true"],
    *[[{"order": "wait"}], [{"at": 6, "order": "wait"}], {"a": {"drift": 1}}, {"a": {"allies": "b"}}],
]


def respelt(word: str) -> str:
    return draw.choice([word.upper(), word.title().replace("_", ""), word.replace("_", "-") + "_", " ".join(word)])


def values_near(key: Key) -> Sequence[object]:
    """Those at the edges of what the key takes, which a fixed list cannot have."""
    words = key["words"] + [key["word"]] * bool(key["word"])
    values: list[object] = [form for word in words for form in (word, respelt(word), word + "s")]
    for bound in (key["low"], key["high"]) if key["low"] <= key["high"] else ():
        if key["form"] == "whole":
            near = [min(int(bound), 2**64 - 1) + step for step in (-1, 0, 1)]
            values += [*(number for number in near if number < 2**63), *map(str, near)]
        else:
            close = [bound * 0.999 - 1e-4, bound, bound * 1.001 + 1e-4]
            values += [*close, *(f"{number:.6f}" for number in close)]
    return [[value] for value in values] if key["form"] == "numbers" else values


def agent(**keys: object) -> Toml:
    return {"agents": [{"position": [1, 1]} | keys]}


# For each table: sound ones, and how to put one in a scene.
FLOOR = [[[0, 0], [20, 20]]]
SITES: list[tuple[str, list[Toml], Put]] = [
    ("scene", [{"seed": 1}], lambda t: t),
    ("map", [{}, {"ascii": "a...", "legend": {"floor": "a."}}, {"floors": FLOOR}], lambda t: {"map": t}),
    ("legend", [{}], lambda t: {"map": {"ascii": "...", "legend": t}}),
    ("patch", [{"kind": "mud", "area": BOX}], lambda t: {"map": {"floors": FLOOR, "terrain": [t]}}),
    (
        "one_way_edge",
        [{"from": [1, 0], "to": [2, 3], "direction": [3, 1]}],
        lambda t: {"map": {"floors": FLOOR, "one_way": [t]}},
    ),
    ("shape", [CIRCLE, {"area": BOX}, {"tile": [1, 1]}], lambda t: {"places": {"p": t}}),
    ("route", [{"waypoints": BOX}], lambda t: {"routes": {"r": t}}),
    ("waypoint", [{"position": [1, 1]}], lambda t: {"routes": {"r": [t]}}),
    ("named_routine", [{"steps": ["wait"]}], lambda t: {"routines": {"r": t}}),
    ("kind", [{}], lambda t: {"kinds": {"k": t}}),
    ("agent", [{"position": [1, 1]}, {"area": BOX}], lambda t: {"agents": [t]}),
    ("senses", [{}], lambda t: agent(senses=t)),
    ("stack", [{"kind": "coin"}], lambda t: agent(inventory=[t])),
    ("terrain_rule", [{}], lambda t: agent(terrain={"mud": t})),
    ("reaction", [{"on": "seen", "order": "wait"}], lambda t: agent(reactions=[t])),
    ("door", [{"position": [1, 1], "span": [1, 0]}], lambda t: {"doors": [t]}),
    ("zone", [CIRCLE, {"area": BOX}], lambda t: {"zones": [t]}),
    ("item", [{"position": [1, 1], "kind": "coin"}, {"position": [1, 1], "name": "a"}], lambda t: {"items": [t]}),
    ("link", [{"from": [1, 1], "to": [5, 5]}], lambda t: {"links": [t]}),
    ("obstacle", [{"area": BOX}, {"position": [1, 1], "radius": 1}], lambda t: {"obstacles": [t]}),
    ("viewer", [{"position": [1, 1]}], lambda t: {"viewers": [t]}),
    ("spot", [{"position": [1, 1]}, {"positions": BOX}], lambda t: {"spots": [t]}),
    ("clock", [{}], lambda t: {"clock": t}),
    ("fact", [{}, {"value": 1}], lambda t: {"facts": {"f": t}}),
    ("faction", [{}], lambda t: {"factions": {"f": t}}),
    ("option", [{"order": "wait"}], lambda t: agent(order={"do": "choose", "options": [t]})),
    ("entry", [{"at": 6, "order": "wait"}], lambda t: agent(order={"do": "schedule", "entries": [t]})),
]
WORDS = {"follow": "Bo", "go_to": "(1, 2)", "take": "gem", "operate_door": "gate", "wait": "2", "wander": "3"}
WORDS |= {"patrol": "beat", "face": "left", "move": "2", "occupy": "seat", "potter": "3", "set": "x 1"}
WORDS |= dict.fromkeys(["give", "trade", "talk", "chase", "flee", "look_at", "form_up", "reposition"], "Bo")
reader = catalogue_of(sys.argv[1])
tables = reader["tables"]
ORDERS = [("patrol", ["beat"]), ("routine", ["chores", "wait 1; say Hi"])]
for verb, spellings in reader["verbs"].items():
    worded = f"{spellings[-1]} {WORDS.get(verb, 'coin')}"
    ORDERS.append((verb, [verb, respelt(verb).replace(" ", ""), worded, worded, "run " + worded]))
for verb, texts in ORDERS:
    sound: list[Toml] = [{"do": text} for text in texts]
    SITES.append((verb, sound, lambda t: agent(order=t)))
    SITES.append((verb, sound, lambda t: agent(reactions={"on": "heard", "order": ["wait", t]})))
assert {site[0] for site in SITES} == set(tables), "every table needs a place in SITES"

# Values that the reader may well take, so that a table with several changes is often sound.
LIKELY: dict[str, list[object]] = {
    "number": [1, "2"], "whole": [1, "1"], "boolean": [True], "name": ["Bo", "coin"], "where": [[3, 3], "pen"],
    "area": [BOX], "tile": [[1, 1]], "areas": [FLOOR], "direction": ["up"], "waypoints": [BOX], "steps": ["wait"],
    "condition": ["day > 1"], "options": [["wait"]], "entries": [[{"at": 6, "order": "wait"}]], "time": ["06:00"],
}


def mutated(name: str, table: Toml) -> Toml:
    table = dict(table)
    for _ in range(draw.randint(1, 3)):
        change = draw.random()
        if table and change < 0.5:
            old = draw.choice(list(table))
            value = table.pop(old)
            if change < 0.35:
                table[respelt(old) if change < 0.3 else old + "x"] = value
            continue
        key = draw.choice(tables[name if change < 0.93 else draw.choice(list(tables))]["keys"])
        if key["name"] != "do":
            table[key["name"]] = draw.choice(key["words"] or LIKELY.get(key["form"], VALUES))
    return table


def under(section: str) -> Put:
    return lambda table: {section: table}


def cases() -> Iterator[tuple[Put, Toml]]:
    for name, sound, put in SITES:
        for key in tables[name]["keys"]:
            # Text in `do` is an order or a name, which the sites vary.
            values = [value for value in VALUES if key["name"] != "do" or not isinstance(value, str)]
            for value in values + 4 * list(values_near(key)):
                yield put, draw.choice(sound) | {key["name"] if draw.random() < 0.8 else respelt(key["name"]): value}
                yield put, mutated(name, draw.choice(sound))
    for value in VALUES:
        for section in ["places", "routes", "routines", "kinds", "facts", "factions"]:
            yield under(section), {draw.choice(["a", "a", "go to", "left"]): value}


def scene_of(put: Put, table: Toml) -> Toml:
    scene = put(table)
    for name, more in NAMED.items():
        for section, things in more.items() if re.search(rf"\b{name}\b", json.dumps(table)) else ():
            old = scene.get(section)
            if old is None:
                scene = scene | {section: things}
            elif isinstance(old, list) and isinstance(things, list):
                scene = scene | {section: old + things}
            elif isinstance(old, dict) and isinstance(things, dict):
                scene = scene | {section: old | things}
    return scene or {"seed": 1}


def toml_of(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_of(key)} = {toml_of(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


# The mistakes that docs/scenes.md says no schema can find: an error, and what the scene must hold for it to be one.
BEYOND_A_SCHEMA = [
    # Whether a name or a file exists, and what it stands for.
    (r"^no [a-z, ]+ is called|is not an order|cannot read the file|is taken, at|has steps, not waypoints", ""),
    (r"is a single point", r'"(gate|gem)"'),
    (r"this patrol has no waypoints", r'(?i)^(?!.*w\W*a\W*y\W*p)'),
    (r"^unknown key .* in (patrol|routine)", r'(?i)"(beat|chores|(run )?patrol[^"]*)"'),
    (r"is given twice", ""),
    # What a condition says.
    (r"has a mistake|^nobody sets the fact|^nothing in the scene has", ""),
    # How values bear on each other, and on the floor.
    (r"to be no less|no step that takes any time|the map has the symbol|is not on the map", ""),
    (r"has a (score|weight), but|has no score, and|has a drift, but", ""),
    (r"^Set has more than one|both allies and enemies", ""),
    (r"but the map has no tiles|a grid agent cannot be|does not cross the edge|its ends have to differ", ""),
    (r"no gap between walls|the map has no floor|no floor (here|within)", ""),
    (r"for this many tiles|^a corner of the obstacle|^TerrainPatch::top", ""),
]


def is_beyond_a_schema(error: str, text: str) -> bool:
    return any(re.search(pattern, error) and re.search(context, text, re.S) for pattern, context in BEYOND_A_SCHEMA)


every_case = list(cases())
scenes = [scene_of(*case) for case in draw.sample(every_case, min(wanted, len(every_case)))]
texts = ["".join(f"{toml_of(key)} = {toml_of(value)}\n" for key, value in scene.items()) for scene in scenes]
counts = {"accepted": 0, "refused": 0, "beyond a schema": 0, "judged differently": 0}
for scene, text, errors in zip(scenes, texts, errors_in(sys.argv[1], texts), strict=True):
    if errors and all(is_beyond_a_schema(error, text) for error in errors):
        counts["beyond a schema"] += 1
    elif validator.is_valid(scene) == (not errors):
        counts["refused" if errors else "accepted"] += 1
    else:
        counts["judged differently"] += 1
        print(f"The reader says: {'; '.join(errors) or 'it is sound'}\n{text}")
print(f"{len(samples)} samples fit the schema. Of {len(scenes)} scenes out of {len(every_case)}: {counts}")
assert counts["judged differently"] == 0
rarer_verdict = min(counts["accepted"], counts["refused"])
assert rarer_verdict > len(scenes) / 5 > counts["beyond a schema"], "too little was compared"
