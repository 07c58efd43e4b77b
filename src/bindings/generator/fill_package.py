#!/usr/bin/env python3
"""Writes the generated part of a binding, from api.json. It needs nothing but Python."""

import argparse
import json
from pathlib import Path

import write_csharp
import write_godot
import write_web
from model import API_FILE, ROOT, Api, from_json


def examples(_: Api) -> dict[str, str]:
    """For the playground: each example scene with the files in the folder of its name."""
    folder = ROOT / "examples/scenes"
    scenes = {scene.stem: {path.relative_to(folder).as_posix(): path.read_text()
                           for path in [scene, *sorted((folder / scene.stem).glob("*"))]}
              for scene in sorted(folder.glob("*.toml"))}
    return {"examples.json": json.dumps(scenes)}


WRITERS = {"csharp": write_csharp.package, "godot": write_godot.package, "web": write_web.package, "examples": examples}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binding", choices=WRITERS)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, text in WRITERS[options.binding](from_json(API_FILE.read_text())).items():
        (options.folder / name).write_text(text)


if __name__ == "__main__":
    main()
