"""Asks npc-scene-reader, the program in scene_reader.cpp, what a scene may hold."""

import json
import subprocess
from typing import TypedDict, cast


class Key(TypedDict):
    name: str
    form: str
    words: list[str]
    low: float
    high: float
    unit: str
    word: str  # May be written in place of `value`.
    value: float
    most: int | None
    required: bool
    alternative: bool
    main: bool
    takes_subject: bool


class Rule(TypedDict):
    at_most_one: bool
    keys: list[str]
    when: str


class Table(TypedDict):
    keys: list[Key]
    rules: list[Rule]


class Catalogue(TypedDict):
    directions: list[str]
    coordinate: Key
    tables: dict[str, Table]
    reserved: list[str]
    verbs: dict[str, list[str]]


def catalogue_of(program: str) -> Catalogue:
    return cast(Catalogue, json.loads(subprocess.check_output([program, "keys"])))


def errors_in(program: str, scenes: list[str]) -> list[list[str]]:
    verdicts = subprocess.check_output([program, "judge"], input=json.dumps(scenes).encode())
    return cast(list[list[str]], json.loads(verdicts))
