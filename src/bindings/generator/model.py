"""npc's public API as data. It is read from the headers, kept in api.json, and every binding is written from it."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

ROOT = Path(__file__).resolve().parents[3]
API_FILE = ROOT / "src/bindings/api.json"

Kind = Literal["scalar", "text", "enum", "id", "record", "variant", "list", "array", "optional", "map", "handle",
               "callback"]

# None leaves it to the type. A vector or a point is a list of numbers, and an enumerator is its name.
Default = None | bool | int | float | str | list[float]

# These never gain a field, so C passes them by value.
FROZEN = ("Vec2", "Vec3", "Point", "Colour")


class ApiError(Exception):
    """The C++ API has something that cannot be bound as it stands."""


@dataclass
class Member:
    """A field, a parameter, an enumerator, or an alternative of a variant."""

    name: str
    type: str = ""
    doc: str = ""
    default: Default = None
    is_optional: bool = False  # Of a parameter.
    is_length: bool = False  # In metres, or metres for each second, so a binding that works in pixels scales it.
    since: int = 1  # The revision that brought it.
    cpp: str = ""  # Of a parameter: how its value becomes the argument, with {} for the value.


@dataclass
class Type:
    name: str
    kind: Kind
    cpp: str
    doc: str = ""
    members: list[Member] = field(default_factory=list)
    element: str = ""  # What a container holds, or a callback gives.
    count: int = 0  # Of an array.


@dataclass
class Function:
    owner: str  # A handle, or nothing.
    name: str
    cpp: str  # The statement that makes the call, with {0}, {1} and so on for the arguments.
    doc: str = ""
    parameters: list[Member] = field(default_factory=list)  # A method's first is its owner.
    result: Member | None = None
    is_method: bool = False
    is_query: bool = False  # It changes nothing, and cannot fail.
    lends: bool = False  # The handle that it gives belongs to its owner.
    needs_bake: bool = False

    @property
    def c_name(self) -> str:
        return f"npc_{snake(self.owner)}_{self.name}" if self.owner else f"npc_{self.name}"

    @property
    def arguments(self) -> list[Member]:
        return self.parameters[self.is_method:]


@dataclass
class Api:
    revision: int = 1
    version: str = ""
    constants: list[Member] = field(default_factory=list)
    types: dict[str, Type] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)

    def of_kind(self, *kinds: Kind) -> list[Type]:
        return [each for each in self.types.values() if each.kind in kinds]

    def functions_of(self, owner: str) -> list[Function]:
        return [each for each in self.functions if each.owner == owner]

    def alternatives(self, variant: str) -> list[Type]:
        return [self.types[member.type] for member in self.types[variant].members]

    def parts_of(self, name: str) -> list[str]:
        """The types that lie within a value of this one in C, not behind a pointer."""
        held = self.types[name]
        if held.kind in ("record", "variant"):
            return [member.type for member in held.members if member.type]
        return [held.element] if held.kind in ("array", "optional") else []

    def parts_first(self) -> Iterator[Type]:
        seen: set[str] = set()

        def visit(name: str) -> Iterator[Type]:
            if name not in seen:
                seen.add(name)
                for part in self.parts_of(name):
                    yield from visit(part)
                yield self.types[name]

        for name in self.types:
            yield from visit(name)

    def is_flat(self, name: str) -> bool:
        """Whether it holds numbers alone, and is laid out alike wherever it is."""
        held = self.types[name]
        if held.kind == "record":
            return bool(held.members) and all(self.is_flat(part) for part in self.parts_of(name))
        return held.kind in ("scalar", "enum", "id") and name != "size"


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def camel(name: str) -> str:
    return name[:1].lower() + pascal(name)[1:]


def without_defaults(items: list[tuple[str, Any]]) -> dict[str, Any]:
    def is_usual(key: str, value: Any) -> bool:
        return value is None or (value == 1 if key == "since" else key not in ("default", "owner") and not value)

    return {key: value for key, value in items if not is_usual(key, value)}


def to_json(api: Api) -> str:
    """With a line for each type and function, so that a change to one shows as that."""
    def lines(items: list[Any]) -> str:
        return ",\n".join(json.dumps(asdict(item, dict_factory=without_defaults)) for item in items)

    return (f'{{"revision": {api.revision}, "version": "{api.version}",\n"constants": [\n{lines(api.constants)}],\n'
            f'"types": [\n{lines(list(api.types.values()))}],\n"functions": [\n{lines(api.functions)}]}}\n')


def from_json(text: str) -> Api:
    data = json.loads(text)

    def members(items: list[Any]) -> list[Member]:
        return [Member(**item) for item in items]

    types = [Type(**item | {"members": members(item.get("members", []))}) for item in data["types"]]
    functions = [Function(**item | {"parameters": members(item.get("parameters", [])),
                                    "result": Member(**item["result"]) if "result" in item else None})
                 for item in data["functions"]]
    return Api(data["revision"], data["version"], members(data["constants"]), {each.name: each for each in types},
               functions)
