"""Makes docs/scene.schema.json from the scene reader's keys: generate.py READER SOURCE_FOLDER [--write]

Without --write it fails if the file is stale. It also fails if docs/scenes.md leaves out a key or a word.
Keys, ranges, words and rules come from the reader. This file knows only the forms that a value can have.
"""

import decimal
import itertools
import json
import math
import pathlib
import re
import sys
from collections.abc import Callable

from scene_reader import Key, Rule, catalogue_of

Schema = dict[str, object]
Span = tuple[float, float]

root = pathlib.Path(sys.argv[2])
reader = catalogue_of(sys.argv[1])
tables = reader["tables"]
definitions: dict[str, Schema] = {}

# What an editor shows for a key: the comment on its field in a public header, or else one of these.
STRUCTS = {"scene": "WorldDef", "map": "MapOptions", "legend": "AsciiLegend", "patch": "TerrainPatch"}
STRUCTS |= {"kind": "AgentDef", "route": "Patrol", "named_routine": "Routine", "entry": "ScheduleEntry"}
SCENE_KEYS = {
    "version": "Of the scene format.",
    "map": "The path of a map file, or a table. With none, the ground is an open plane.",
    "places": "Named points and areas.",
    "routes": "Named patrols, or steps typed as text.",
    "routines": "Named orders, and lists of them.",
    "facts": "Named values: numbers, truths, text or points.",
    "factions": "From a faction's name to its allies and enemies.",
    "start": "The time of day at which the scene begins.",
    "positions": "One spot for each.",
    "for": "Seconds after which the order ends well.",
    "until": "A condition on which the order ends well.",
    "kinds": "Keys that agents share.",
    "file": "A Tiled, Moving AI or .npcmap file, beside the scene.",
    "ascii": "A row of tiles on each line: . floor, # wall, ~ low wall.",
    "legend": "Other symbols for ascii.",
    "marks": "From a symbol of ascii to the name of the place that it marks.",
    "do": "A sort of order, the name of a route or routine, or an order typed as text.",
    "area": "Two corners of a box, three or more of a polygon, a circle, a tile or a name.",
    "tile": "A column and a row.",
    "count": "How many.",
    "agent.kind": "One of the kinds, whose keys it inherits.",
    "kind.kind": "One of the kinds, whose keys it inherits.",
}
HEADERS = "".join(file.read_text(encoding="utf-8") for file in sorted(root.glob("include/npc/**/*.hpp")))


def description(table: str, key: str) -> str | None:
    struct = STRUCTS.get(table, table.title().replace("_", ""))
    bodies = (re.search(rf"^struct {name} {{\n(.*?)^}};", HEADERS, re.M | re.S) for name in (struct + "Def", struct))
    body = next(filter(None, bodies), None)
    field = body and re.search(rf"((?:  /// .*\n)*)  \S.* {key}(?:{{.*}}| = .*);(?: +///< (.*))?", body[1])
    comment = (field[2] or " ".join(field[1].replace("///", "").split())) if field else None
    scene_only = SCENE_KEYS.get(f"{table}.{key}") or SCENE_KEYS.get(key)
    return (scene_only or comment) if table == "scene" else (comment or scene_only)


def define(name: str, make: Callable[[], Schema]) -> Schema:
    """A reference to a definition, which may refer to itself."""
    if name not in definitions:
        definitions[name] = {}
        definitions[name] = make()
    return {"$ref": f"#/definitions/{name}"}


def any_of(*choices: Schema) -> Schema:
    return choices[0] if len(choices) == 1 else {"anyOf": list(choices)}


def matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


def list_of(items: Schema, least: int = 0, most: int | None = None) -> Schema:
    limits = {"minItems": least, "maxItems": most}
    return {"type": "array", "items": items} | {key: limit for key, limit in limits.items() if limit}


def table_of(values: Schema, **more: object) -> Schema:
    return {"type": "object", "additionalProperties": values} | more


# Keys and words match in any letter case, with any "_", "-" or spaces.


def spelt(*words: str) -> str:
    letters = ["".join(f"[{c}{c.upper()}][-_ ]*" for c in word.replace("_", "")) for word in words]
    return "[-_ ]*" + (letters[0] if len(words) == 1 else f"(?:{'|'.join(letters)})")


def one_of_words(*words: str) -> Schema:
    return any_of({"enum": list(words)}, matching(f"^{spelt(*words)}$"))


def has(key: str) -> Schema:
    return define(f"has_{key}", lambda: {"not": {"propertyNames": {"not": {"pattern": f"^{spelt(key)}$"}}}})


# A number may be written as text. Its range is then checked digit by digit, unless it has an exponent.

DIGITS = r"(?:\d+(?:\.\d*)?|\.\d+)"
NUMBER = rf"[-+]?{DIGITS}(?:[eE][-+]?\d+)?"
BLANKS = r"[ \t]*"


def past(bound: float, or_equal: bool) -> str:
    """Matches the start of the digits of a number that is above the bound."""
    whole, _, fraction = format(decimal.Decimal(bound if bound > 2**53 else repr(bound)), "f").partition(".")
    whole, fraction = whole.lstrip("0"), fraction.rstrip("0")
    pattern = "" if or_equal else r"\d*[1-9]"
    for digit in reversed(fraction):
        pattern = digit + pattern if digit == "9" else f"(?:[{int(digit) + 1}-9]|{digit}{pattern})"
    pattern = pattern and r"\." + pattern
    for after, digit in enumerate(reversed(whole)):
        pattern = digit + pattern if digit == "9" else rf"(?:[{int(digit) + 1}-9]\d{{{after}}}|{digit}{pattern})"
    return rf"0*(?:[1-9]\d{{{len(whole)}}}|{pattern})"


def number_between(spans: list[Span], is_whole: bool = False) -> str:
    digits = r"(?:\d+(?:\.0*)?|\.0+)" if is_whole else DIGITS
    choices = []
    for low, high in spans:
        for sign, least, most in [(r"\+?", low, high), ("-", -high, -low)]:
            if most >= 0:
                lower = f"(?={past(least, True)})" if least > 0 else ""
                choices.append(f"{sign}{lower}(?!{past(abs(most), False)})")
    return rf"(?:(?:{'|'.join(choices)}){digits}|[-+]?{DIGITS}[eE][-+]?\d+)"


def span_of(key: Key) -> Span:
    if key["form"] == "whole":
        return int(key["low"]), min(int(key["high"]), 2**64 - 1)
    low, high = (int(end) if end.is_integer() and abs(end) < 2**53 else end for end in (key["low"], key["high"]))
    return low, high


def number(key: Key) -> Schema:
    is_whole, is_angle = key["form"] == "whole", key["unit"].startswith("radians")
    low, high = span_of(key)

    def make() -> Schema:
        spans = [(low, high)]
        choices: list[Schema] = [{"type": "integer" if is_whole else "number", "minimum": low, "maximum": high}]
        if key["word"]:
            choices.append(one_of_words(key["word"]))
            if not low <= key["value"] <= high:
                spans.append((key["value"], key["value"]))
                choices.append({"const": key["value"]})
        choices.append(matching(f"^{BLANKS}{number_between(spans, is_whole)}{BLANKS}$"))
        if is_angle:
            degrees = number_between([(low * 180 / math.pi, high * 180 / math.pi)])
            choices.append(matching(f"^{BLANKS}{degrees}{BLANKS}(?:degrees|deg|°){BLANKS}$"))
        return any_of(*choices)

    noun = "whole" if is_whole else "angle" if is_angle else "number"
    return define(f"{noun}_{low:g}_to_{high:g}_{key['word']}".replace("+", "").rstrip("_"), make)


def key_of(table: str, name: str) -> Key:
    return next(key for key in tables[table]["keys"] if key["name"] == name)


# Places.

NAME: Schema = {"type": "string", "minLength": 1}
BETWEEN = r"[ \t,()\[\]]"


def numbers_in_text(one: str, more: str = "{1,2}") -> Schema:
    return matching(f"^{BETWEEN}*{one}(?:{BETWEEN}+{one}){more}{BETWEEN}*$")


def coordinates(form: str = "number") -> Schema:
    key = reader["coordinate"].copy()
    key["form"] = form
    most, more = (2, "") if form == "whole" else (3, "{1,2}")
    typed = numbers_in_text(number_between([span_of(key)], form == "whole"), more)
    return define(f"{form}_coordinates", lambda: any_of(list_of(number(key), 2, most), typed))


def area() -> Schema:
    def make() -> Schema:
        first_is_no_number = {"items": [{"not": matching(f"^{BLANKS}{NUMBER}{BLANKS}$")}]}
        corners = list_of(where(), 2, key_of("wander", "area")["most"]) | {"allOf": [first_is_no_number]}
        return any_of(NAME | {"not": numbers_in_text(NUMBER)}, corners, table("shape"))

    return define("area", make)


def where() -> Schema:
    return define("where", lambda: any_of(coordinates(), area()))


def direction() -> Schema:
    zero = r"[-+]?[0.]+(?:[eE][-+]?\d+)?"
    zeros = any_of(list_of(any_of({"const": 0}, matching(f"^{BLANKS}{zero}{BLANKS}$"))), numbers_in_text(zero))
    return any_of(one_of_words(*reader["directions"]), {"allOf": [coordinates()], "not": zeros})


def stacks(key: Key) -> Schema:
    count_key = key_of("stack", "count")
    count, end = number_between([span_of(count_key)], True), rf"{BLANKS}(?:[,\n]|$)"
    bad_first = rf"(?!{count} ){NUMBER} {BLANKS}[^ \t,\n]"
    bad_last = rf"(?!{NUMBER} )[^ \t,\n][^,\n]* (?!{count}{end}){NUMBER}{end}"
    bad = rf"(?:^|[,\n]){BLANKS}(?:{bad_first}|{bad_last})"
    typed = define("typed_stacks", lambda: {"type": "string", "not": {"pattern": bad}})
    counts = table_of(number(count_key), propertyNames=NAME, maxProperties=key["most"])
    return any_of(typed, counts, list_of(any_of(typed, table("stack")), 0, key["most"]))


def waypoint_list() -> Schema:
    is_waypoint = {"type": "object", "not": has("tile")}
    element: Schema = {"if": is_waypoint, "then": table("waypoint"), "else": where()}
    return define("waypoint_list", lambda: list_of(element, 1, key_of("patrol", "waypoints")["most"]))


# Orders. In an open one, as in a reaction, the event may supply the target.

STEP = r"""(?:"[^"\n]*"|\([^)\n]*\)|\[[^\]\n]*\]|[^,;\r\n"(\[])"""
NO_STEP = r"[ \t,;\r\n]*"
LIMITS = rf"(?: for {NUMBER})?(?: until {STEP}+)?"


def needs(verb: str, is_open: bool, has_words: bool) -> list[list[str]]:
    """Lists of keys, of each of which the order's table must have one."""

    def is_given(key: Key) -> bool:
        return (is_open and key["takes_subject"]) or (has_words and (key["main"] or key["form"] == "value"))

    keys = tables[verb]["keys"]
    lists = [[key] for key in keys if key["required"]] + [[key for key in keys if key["alternative"]]]
    return [[key["name"] for key in one] for one in lists if one and not any(map(is_given, one))]


def says(pattern: str) -> Schema:
    return {"patternProperties": {f"^{spelt('do')}$": {"pattern": pattern}}}


def order_table(is_open: bool) -> Schema:
    def keys_of(verb: str, has_words: bool) -> Schema:
        return {"allOf": [table(verb, is_open)] + [any_of(*map(has, one)) for one in needs(verb, is_open, has_words)]}

    # A name may be that of any order, and what "patrol" is given may be a route or a routine.
    beat = any_of(table("patrol"), table("routine", is_open))
    named = any_of(*(table(verb, is_open) for verb in reader["verbs"]))
    run = rf"{spelt('run')}[ \t]"
    is_verbs, branches = [], []
    for verb, spellings in reader["verbs"].items():
        keys = tables[verb]["keys"]
        start = f"(?:{run})?{spelt(*spellings)}" + (f"|{run}{spelt('to')}" if verb == "go_to" else "")
        whole = rf"^{NO_STEP}(?:{start})(?:[ \t]{STEP}*)?{NO_STEP}$"
        is_verbs.append(define(f"is_{verb}", lambda: says(whole)))
        is_bare = define(f"is_bare_{verb}", lambda: says(f"^{NO_STEP}(?:{start}){LIMITS}{NO_STEP}$"))
        takes_words = verb == "move" or any(key["main"] for key in keys)
        then = {"if": is_bare, "then": keys_of(verb, False), "else": takes_words and keys_of(verb, True)}
        if not any(key["name"] == "run" for key in keys):
            then["not"] = says(f"^{NO_STEP}{run}")
        branches.append({"if": is_verbs[-1], "then": beat if verb == "patrol" else then})
    several = {"if": says(f"^{NO_STEP}{STEP}*{NO_STEP}$"), "then": named, "else": table("routine", is_open)}
    branches.append({"if": any_of(*is_verbs), "else": several})
    return {"type": "object", "properties": {"do": verb_text()}, "allOf": [has("do")] + branches}


def verb_text() -> Schema:
    return define("verb", lambda: matching(r"[^ \t,;\r\n]") | {"examples": list(reader["verbs"])})


def steps(is_open: bool) -> Schema:
    # Any other text may be the name of a routine.
    lacking = [verb for verb in reader["reserved"] if verb != "patrol" and needs(verb, is_open, False)]
    typed: Schema = {"allOf": [verb_text()], "not": {"pattern": f"^{spelt(*lacking)}{LIMITS}$"}}
    most_steps = key_of("routine", "steps")["most"]
    most = most_steps and most_steps + 1  # The last may be "loop".
    return define("open_steps" if is_open else "steps", lambda: any_of(typed, list_of(order(is_open), 1, most)))


def order(is_open: bool) -> Schema:
    return define("open_order" if is_open else "order", lambda: any_of(steps(is_open), order_table(is_open)))


def branches(name: str, is_open: bool, most: int | None) -> Schema:
    """An option that is no table is an order."""
    one = any_of(table(name, is_open), steps(is_open)) if name == "option" else table(name, is_open)
    return list_of(one, 1, most)


def fact_value() -> Schema:
    size = key_of("fact", "drift")
    number: Schema = {"type": "number", "minimum": size["low"], "maximum": size["high"]}
    return any_of(number, {"type": ["boolean", "string"]}, {"type": "array", "allOf": [where()]})


def named_order(name: str, needed: str) -> Schema:
    return {"allOf": [table(name, True), has(needed)]}


def value(key: Key, is_open: bool) -> Schema:
    form, most = key["form"], key["most"]
    shared: dict[str, Callable[[], Schema]] = {
        "boolean": lambda: any_of({"type": "boolean"}, matching(f"^{spelt('true', 'false')}$")),
        "text": lambda: {"type": "string"},
        "name": lambda: NAME,
        "name_table": lambda: table_of(NAME),
        "direction": direction,
        "stacks": lambda: stacks(key),
        "tile": lambda: any_of(coordinates("whole"), area()),
        "areas": lambda: list_of(area()),
        "waypoints": lambda: any_of(NAME, waypoint_list()),
        "reactions": lambda: any_of(table("reaction"), list_of(table("reaction"), 0, most)),
        "terrain_rules": lambda: table_of(
            any_of(one_of_words("banned"), number(key_of("terrain_rule", "cost")), table("terrain_rule"))
        ),
        "condition": lambda: any_of(NAME, {"type": "boolean"}, {"type": "number", "allOf": [fact_value()]}),
        "value": fact_value,
        "facts": lambda: table_of(any_of(define("value", fact_value), table("fact")), propertyNames=NAME),
        "factions": lambda: table_of(table("faction"), propertyNames=NAME),
        "time": lambda: any_of(
            {"type": "number", "minimum": 0, "maximum": 24},
            matching(rf"^{BLANKS}(?:(?:[01]?\d|2[0-3]):[0-5]\d|24:00){BLANKS}$"),
        ),
        "days": lambda: any_of(
            matching(f"^[ ,]*(?:{spelt(*key['words'])}(?:,[ ,]*|$))*$"), list_of(one_of_words(*key["words"]))
        ),
        "points": lambda: list_of(where(), 0, most),
        "ascii": lambda: matching(r"[^ \t\n]"),
        "marks": lambda: table_of(NAME, propertyNames={"minLength": 1, "maxLength": 1}),
        "ledges": lambda: any_of({"const": ""}, {"type": "string", "minLength": 4, "maxLength": 4}),
        "one_way_edges": lambda: list_of(table("one_way_edge")),
        "patches": lambda: list_of(table("patch")),
        "places": lambda: table_of(where()),
        "kinds": lambda: table_of(table("kind")),
        "routes": lambda: table_of(
            any_of({"type": "string", "allOf": [steps(True)]}, waypoint_list(), named_order("route", "waypoints"))
        ),
        "routines": lambda: table_of(
            any_of(order(True), named_order("named_routine", "steps")),
            propertyNames={"not": {"pattern": f"^{spelt(*reader['reserved'])}$"}},
        ),
    }
    own: dict[str, Callable[[], Schema]] = {
        "number": lambda: number(key),
        "whole": lambda: number(key),
        "word": lambda: define("_or_".join(key["words"][:3]), lambda: one_of_words(*key["words"])),
        "numbers": lambda: list_of(number(key), 0, most),
        "names": lambda: any_of({"type": "string"}, list_of(NAME, 0, most)),
        "where": where,
        "area": area,
        "verb": verb_text,
        "order": lambda: order(False),
        "reaction_order": lambda: order(True),
        "inner_order": lambda: order(is_open),
        "steps": lambda: steps(is_open),
        "options": lambda: branches("option", is_open, most),
        "entries": lambda: branches("entry", is_open, most),
        "map": lambda: any_of(NAME, table("map")),
    }
    if form in shared:
        return define(form, shared[form])
    if form in own:
        return own[form]()
    # A table of that name, or else a list of them, such as "agents".
    return table(form) if form in tables else list_of(table(form.removesuffix("s")))


def rule(given: Rule) -> Schema:
    if given["at_most_one"]:
        pairs = itertools.combinations(given["keys"], 2)
        both: list[Schema] = [{"allOf": [has(a), has(b)]} for a, b in pairs]
        return {"not": any_of(*both)}
    wanted = any_of(*map(has, given["keys"]))
    return {"if": has(given["when"]), "then": wanted} if given["when"] else wanted


def table_body(name: str, is_open: bool = False) -> Schema:
    """`properties` has the usual spellings, for an editor to suggest. `patternProperties` has the others."""
    usual: dict[str, Schema] = {}
    others: dict[str, Schema] = {}
    for key in tables[name]["keys"]:
        schema, text = value(key, is_open), description(name, key["name"])
        usual[key["name"]] = {"description": text, "allOf": [schema]} if text else schema
        others[f"^(?!{key['name']}$){spelt(key['name'])}$"] = schema
    body = {"type": "object", "additionalProperties": False, "properties": usual, "patternProperties": others}
    return body | ({"allOf": list(map(rule, tables[name]["rules"]))} if tables[name]["rules"] else {})


def table(name: str, is_open: bool = False) -> Schema:
    holds_orders = {"steps", "options", "entries", "inner_order"}
    is_open = is_open and any(key["form"] in holds_orders for key in tables[name]["keys"])
    return define(f"{'open_' if is_open else ''}{name}_table", lambda: table_body(name, is_open))


def text_of(node: object, indent: str = "") -> str:
    """A line for each key of a table, so that a change is easy to read."""
    line = json.dumps(node, ensure_ascii=False)
    if len(line) <= 120 or len(indent) >= 8 or not isinstance(node, (dict, list)):
        return line
    inner = indent + "  "
    if isinstance(node, list):
        return "[\n" + ",\n".join(inner + text_of(one, inner) for one in node) + f"\n{indent}]"
    return "{\n" + ",\n".join(f"{inner}{json.dumps(k)}: {text_of(v, inner)}" for k, v in node.items()) + f"\n{indent}}}"


HOW = "cmake --build build --target scene-schema"
scene = table_body("scene")
made = text_of(
    {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": f"Generated by: {HOW}", "title": "npc scene"}
    | scene
    | {"definitions": dict(sorted(definitions.items()))}
)
path = root / "docs/scene.schema.json"
if "--write" in sys.argv:
    path.write_text(made + "\n", encoding="utf-8", newline="\n")
    sys.exit()
if path.read_text(encoding="utf-8") != made + "\n":
    sys.exit(f"docs/scene.schema.json is stale. Write it again with: {HOW}")

manual = (root / "docs/scenes.md").read_text(encoding="utf-8")
words = {word for one in tables.values() for key in one["keys"] for word in [key["name"], *key["words"]]}
if missing := sorted(word for word in words | set(reader["verbs"]) if f"`{word}`" not in manual):
    sys.exit(f"docs/scenes.md does not name: {' '.join(missing)}")
