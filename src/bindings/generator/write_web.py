"""Writes what the npm package knows of the API: a table for its runtime, its exports, and its TypeScript types."""

import json
from typing import Any

from model import Api, Function, Member, Type, camel, pascal
from text import NOTICE, comment, filled, wrapped
from write_c import is_by_value, symbol_of

# The module is built without threads, and writes no files.
NOT_ON_THE_WEB = {"npc_thread_pool", "npc_world_set_jobs", "npc_recorder_write_html", "npc_recorder_write_svg"}
# npc.d.ts.in declares these, and codecs.js converts them, in shapes that suit JavaScript.
SPECIAL = {"Point", "Target", "Value"}
ALSO_TAKES = {"Waypoint": "Point", "Order": "string"}
SCALARS = {"bool": "boolean", "uint64": "bigint"}


def functions_of(api: Api, owner: str) -> list[Function]:
    return [each for each in api.functions_of(owner) if each.c_name not in NOT_ON_THE_WEB]


def table(api: Api) -> str:
    def member(each: Member, held: Type | None = None) -> dict[str, Any]:
        is_enumerator = each.default is not None and api.types[each.type].kind == "enum"
        usual: Any = camel(str(each.default)) if is_enumerator else each.default
        return {"name": camel(each.name), "type": each.type,
                "usual": dict(zip("xyz", usual)) if isinstance(usual, list) else usual,
                "isOptional": each.is_optional or held is not None}

    types = {held.name: {"name": held.name, "kind": held.kind, "element": held.element, "count": held.count,
                         "isByValue": is_by_value(held), "members": [member(each, held) for each in held.members]}
             for held in api.types.values()}
    functions = [{"owner": each.owner, "name": camel(each.name), "symbol": symbol_of(each), "isMethod": each.is_method,
                  "lends": each.lends, "parameters": [member(parameter) for parameter in each.parameters],
                  "result": each.result.type if each.result else ""}
                 for each in api.functions if each.c_name not in NOT_ON_THE_WEB]
    text = json.dumps({"revision": api.revision, "types": types, "functions": functions}, separators=(",", ":"))
    return f"// {NOTICE}\nexport default {text};\n"


def constant_name(constant: Member) -> str:
    return constant.name.upper()


def exports(api: Api) -> str:
    names = [each.name for each in api.of_kind("handle")] + [camel(each.name) for each in functions_of(api, "")]
    return "\n".join([f"// {NOTICE}", "import table from './table.js';", "import createModule from './wasm.js';",
                      "import { bind } from './bind.js';", "", "export { NpcError } from './bind.js';",
                      *wrapped(f"export const {{ {', '.join(names)} }} = bind(await createModule(), table);"),
                      *(f"export const {constant_name(each)} = {each.default};" for each in api.constants), ""])


class Declarations:
    def __init__(self, api: Api) -> None:
        self.api = api

    def type_of(self, name: str, is_input: bool) -> str:
        """What npc gives has every field. What it is given may leave any out."""
        held = self.api.types[name]
        inner = self.type_of(held.element, is_input) if held.element else ""
        if name == "ByteList":
            return "ArrayLike<number> | ArrayBuffer" if is_input else "Uint8Array"
        if held.kind in ("list", "array"):
            return f"ArrayLike<{inner}>" if is_input else f"Array<{inner}>"
        if held.kind in ("record", "variant") and name not in (*SPECIAL, "Vec2", "Vec3"):
            return name + "Input" * is_input
        return {"scalar": SCALARS.get(name, "number") + " | number" * (is_input and name == "uint64"), "text": "string",
                "optional": f"{inner} | null", "map": f"Record<string, {inner}>"}.get(held.kind, name)

    @staticmethod
    def doc(text: str, indent: str = "") -> list[str]:
        lines = comment(text.replace("*/", "* /"), " *", indent)
        return [f"{indent}/** {text} */"] if len(lines) == 1 else [f"{indent}/**", *lines, f"{indent} */"] * bool(lines)

    def record(self, held: Type) -> list[str]:
        def fields(is_input: bool) -> list[str]:
            return [line for each in held.members for line in [
                *self.doc(each.doc + f" By default {json.dumps(each.default)}." * (is_input and bool(each.default)),
                          "  "),
                f"  {camel(each.name)}{'?' * is_input}: {self.type_of(each.type, is_input)};"]]

        also = f"{ALSO_TAKES[held.name]} | " if held.name in ALSO_TAKES else ""
        return [f"export interface {held.name} {{", *fields(False), "}", *self.doc(held.doc),
                f"export type {held.name}Input = {also}{{", *fields(True), "};"]

    def variant(self, held: Type) -> list[str]:
        def alternatives(suffix: str) -> list[str]:
            return [f"  | {{ type: '{camel(each.name)}' }} & {each.type}{suffix}" for each in held.members]

        return [f"export type {held.name} =", *alternatives(""), f"export type {held.name}Input =",
                *[f"  | {ALSO_TAKES[held.name]}" for _ in range(held.name in ALSO_TAKES)], *alternatives("Input")]

    def signature(self, function: Function, name: str = "", first: str = "") -> str:
        parameters = [first] * bool(first) + [
            f"{camel(each.name)}{'?' * each.is_optional}: {self.type_of(each.type, True)}"
            + " | null" * (self.api.types[each.type].kind == "callback") for each in function.arguments]
        return f"{name or camel(function.name)}({', '.join(parameters)})"

    def result(self, function: Function) -> str:
        may_be_null = function.lends and "Null if" in function.doc
        return self.type_of(function.result.type, False) + " | null" * may_be_null if function.result else "void"

    def handle(self, held: Type) -> list[str]:
        functions = functions_of(self.api, held.name)
        lines = [f"export class {held.name} extends Handle {{"]
        lines += ["  private constructor();"] * all(each.name != "create" for each in functions)
        for each in functions:
            lines += self.doc(each.doc, "  ")
            if each.name == "create":
                lines += wrapped(f"  {self.signature(each, 'constructor')};")
                continue
            lines += wrapped(f"  {'static ' * (not each.is_method)}{self.signature(each)}: {self.result(each)};")
            if each.result and each.result.type == "AgentList":
                name = f"{camel(each.name)}AsColumns<Field extends keyof Agent>"
                lines += [*self.doc("The same as typed arrays, which the next call reuses.", "  "),
                          *wrapped(f"  {self.signature(each, name, 'fields: Field[]')}: Columns<Field>;")]
            if each.name == "on_any":
                more = ", map: string" * (held.name == "Realm")
                lines += ["  on<T extends Event['type']>(type: T,",
                          f"      listener: (event: Extract<Event, {{ type: T }}>{more}) => void): SubscriptionId;"]
        return [*lines, "}"]

    def declaration(self, held: Type) -> list[str]:
        if held.kind == "callback":
            parameters = ", ".join(f"{camel(each.name)}: {self.type_of(each.type, False)}" for each in held.members)
            result = self.type_of(held.element, True) if held.element else "void"
            result += " | string" * (held.element == "ByteList")
            result += " | null | undefined" * (result not in ("void", "boolean"))
            return [f"export type {held.name} = ({parameters}) => {result};"]
        if held.kind == "enum":
            words = ",  ".join(f"'{camel(each.name)}'" for each in held.members)
            return [line.replace(",", " |").replace("  '", " '")
                    for line in wrapped(f"export type {held.name} = {words};")]
        if held.kind == "id":
            return [f"export type {held.name} = bigint & {{ readonly kind: '{held.name}' }};"]
        return {"record": self.record, "variant": self.variant, "handle": self.handle}[held.kind](held)

    def text(self) -> str:
        lines = []
        for held in self.api.of_kind("enum", "id", "record", "variant", "callback", "handle"):
            if held.name not in (*SPECIAL, "Vec2", "Vec3"):
                lines += [*self.doc(held.doc), *self.declaration(held)]
        for each in functions_of(self.api, ""):
            lines += [*self.doc(each.doc), *wrapped(f"export function {self.signature(each)}: {self.result(each)};")]
        for constant in self.api.constants:
            lines += [*self.doc(constant.doc), f"export const {constant_name(constant)}: number;"]
        things = " | ".join(each.type for each in self.api.types["Target"].members if pascal(each.type).endswith("Id"))
        return filled("web/npc.d.ts.in", things=things, declarations=lines)


def package(api: Api) -> dict[str, str]:
    manifest = {"name": "npc", "version": api.version, "license": "MIT", "type": "module",
                "description": "Game characters that walk, wander, patrol and follow", "engines": {"node": ">=18"},
                "exports": {".": {"types": "./npc.d.ts", "default": "./npc.js"}}, "types": "npc.d.ts"}
    return {"package.json": json.dumps(manifest, indent=2) + "\n", "npc.js": exports(api), "table.js": table(api),
            "npc.d.ts": Declarations(api).text()}
