"""The scene schema passes the examples and the manual's samples, and catches slips as an editor would."""

import json
import pathlib
import re
import sys
import tomllib

import jsonschema

root = pathlib.Path(sys.argv[1])
schema = json.loads((root / "docs/scene.schema.json").read_text(encoding="utf-8"))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

sound = [file.read_text(encoding="utf-8") for file in root.glob("examples/scenes/*.toml")]
for page in root.glob("docs/*.md"):
    samples = re.findall(r"```toml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    sound += [sample for sample in samples if not sample.startswith("# wrong")]
assert len(sound) >= 5, "the samples were not found"
for text in sound:
    validator.validate(tomllib.loads(text))

for slip in [
    "sead = 1",
    "agents = [{ name = 'Ann' }]",
    "agents = [{ position = [1] }]",
    "kinds.sheep.radius = 9",
    "kinds.sheep.order = { do = 'wander', seconds = 1 }",
    "routines.day = [{ do = 'run go to well', stop = 1 }]",
    "kinds.guard.reactions = [{ on = 'sean', order = 'chase' }]",
    "zones = [{ centre = [0, 0] }]",
]:
    assert not validator.is_valid(tomllib.loads(slip)), slip
print(f"{len(sound)} scenes fit the schema")
