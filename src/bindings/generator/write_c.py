"""Writes what npc.h includes, and the functions that it declares."""

import json

from model import FROZEN, Api, Default, Function, Member, Type, snake
from text import NOTICE, WIDTH, comment, wrapped


def is_by_value(held: Type) -> bool:
    return held.kind in ("scalar", "text", "enum", "id", "handle") or held.name in FROZEN


def c_type(held: Type) -> str:
    if held.kind == "scalar":
        return held.cpp.removeprefix("std::")
    return "const char*" if held.kind == "text" else f"Npc{held.name}" + "*" * (held.kind == "handle")


def pointer_to(held: Type) -> str:
    return "const char* const*" if held.kind == "text" else f"const {c_type(held)}*"


def symbol_of(function: Function) -> str:
    return function.c_name + ("" if function.is_method else "_at")


def constant_for(owner: str, name: str) -> str:
    return f"NPC_{snake(owner)}_{snake(name)}".upper()


def gives_through_pointer(callback: Type) -> bool:
    return callback.element not in ("", "bool")


class CWriter:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.types = api.types

    def literal(self, held: str, value: Default) -> str:
        if self.types[held].kind == "enum":
            return constant_for(held, str(value))
        return f"{float(str(value))!r}F" if held == "float" else json.dumps(value)

    def parameter(self, member: Member) -> str:
        held = self.types[member.type]
        return f"{c_type(held) if is_by_value(held) else pointer_to(held)} {member.name}"

    def enumerators(self, name: str, owner: str, members: list[Member]) -> list[str]:
        lines = [f"typedef uint8_t {name};", "enum {"]
        for number, member in enumerate(members):
            lines += self.remarked(f"  {constant_for(owner, member.name)} = {number},", member.doc)
        return [*lines, "};"]

    @staticmethod
    def remarked(line: str, doc: str) -> list[str]:
        beside = f"{line}  // {doc}" if doc else line
        return [beside] if len(beside) <= WIDTH else [*comment(doc, indent="  "), line]

    def fields(self, held: Type) -> list[str]:
        element = self.types[held.element or "bool"]
        if held.kind == "record":
            lines = [line for member in held.members
                     for line in self.remarked(f"  {c_type(self.types[member.type])} {member.name};", member.doc)]
            return lines or ["  char unused;"]
        if held.kind == "variant":
            return [f"  Npc{held.name}Kind kind;", "  union {",
                    *(f"    {c_type(self.types[each.type])} {each.name};" for each in held.members if each.type),
                    "  } as;"]
        if held.kind == "callback":
            parameters = ["void* user", *map(self.parameter, held.members)]
            parameters += [f"{c_type(element)}* result"] * gives_through_pointer(held)
            return [f"  {'bool' if held.element else 'void'} (*call)({', '.join(parameters)});", "  void* user;",
                    "  void (*retain)(void* user);", "  void (*release)(void* user);"]
        return {"id": ["  uint64_t value;"],
                "list": [f"  {pointer_to(element)} data;", "  size_t count;"],
                "map": [f"  const Npc{held.name}Entry* data;", "  size_t count;"],
                "array": [f"  {c_type(element)} items[{held.count}];"],
                "optional": ["  bool has_value;", f"  {c_type(element)} value;"]}[held.kind]

    def type_definitions(self) -> list[str]:
        structs = [each for each in self.api.parts_first() if each.kind not in ("scalar", "text", "enum")]
        names = [each.name for each in structs] + [f"{each.name}Entry" for each in self.api.of_kind("map")]
        lines = [f"typedef struct Npc{name} Npc{name};" for name in names] + [""]
        for held in self.api.of_kind("enum"):
            lines += [*comment(held.doc), *self.enumerators(c_type(held), held.name, held.members), ""]
        # A callback may take an id by value, and so comes after those.
        for held in sorted(structs, key=lambda each: not is_by_value(each)):
            if held.kind == "variant":
                lines += [*self.enumerators(f"Npc{held.name}Kind", held.name, held.members), ""]
            if held.kind != "handle":
                lines += [*comment(held.doc), f"struct Npc{held.name} {{", *self.fields(held), "};", ""]
        for held in self.api.of_kind("map"):
            lines += [f"struct Npc{held.name}Entry {{", "  const char* key;",
                      f"  {c_type(self.types[held.element])} value;", "};", ""]
        return lines

    def assignments(self, member: Member) -> list[str]:
        held = self.types[member.type]
        if isinstance(member.default, list):
            return [f"made.{member.name}.{axis} = {self.literal('float', number)};"
                    for axis, number in zip("xyz", member.default) if number]
        if held.kind == "variant" and held.members[0].type:
            return [f"made.{member.name}.as.{held.members[0].name} = npc_default_{held.members[0].name}();"]
        if held.kind == "record" and held.name not in FROZEN:
            return [f"made.{member.name} = npc_default_{snake(held.name)}();"]
        return [f"made.{member.name} = {self.literal(member.type, member.default)};"] if member.default else []

    def defaults(self) -> list[str]:
        def maker(held: str, head: str, assignments: list[str]) -> list[str]:
            return [f"static inline Npc{held} npc_{head} {{", f"  Npc{held} made;", "  memset(&made, 0, sizeof made);",
                    *(f"  {line}" for line in assignments), "  return made;", "}", ""]

        lines = []
        for held in (each for each in self.api.parts_first() if each.kind == "record"):
            lines += maker(held.name, f"default_{snake(held.name)}(void)",
                           [line for member in held.members for line in self.assignments(member)])
        for each in self.types["Order"].members:
            lines += maker("Order", f"order_{each.name}(void)", [f"made.kind = {constant_for('Order', each.name)};",
                                                                 f"made.as.{each.name} = npc_default_{each.name}();"])
        for each in self.types["Target"].members[1:]:
            lines += maker("Target", f"target_{each.name}({self.parameter(each)})",
                           [f"made.kind = {constant_for('Target', each.name)};", f"made.as.{each.name} = {each.name};"])
        return lines

    def parameters(self, function: Function) -> list[str]:
        declared = []
        for member in function.parameters:
            held = self.types[member.type]
            declared += [f"{pointer_to(self.types[held.element])} {member.name}",
                         f"size_t {member.name}_count"] if held.kind == "list" else [self.parameter(member)]
        return declared + ([f"{c_type(self.types[function.result.type])}* result"] if function.result else [])

    def head(self, function: Function) -> str:
        parameters = ["uint32_t revision"] * (not function.is_method) + self.parameters(function)
        return f"NpcStatus {symbol_of(function)}({', '.join(parameters)})"

    def remarks(self, function: Function) -> str:
        words = [function.doc]
        for each in (each for each in function.parameters if each.is_optional):
            if each.default is not None:
                words.append(f"`{each.name}` is usually {self.literal(each.type, each.default)}.")
            elif not is_by_value(self.types[each.type]):
                words.append(f"`{each.name}` may be NULL.")
        return " ".join(words + ["The result is lent."] * function.lends).strip()

    def declarations(self) -> list[str]:
        lines = ["// One that has no handle to tell it the revision is told by an inline function.", ""]
        for owner in [*self.api.of_kind("handle"), None]:
            if owner is not None:
                lines += comment(f"{c_type(owner)[:-1]}. {owner.doc}".strip())
                lines += [f"NPC_C_API NpcStatus npc_{snake(owner.name)}_destroy({c_type(owner)} handle);", ""]
            for function in self.api.functions_of(owner.name if owner else ""):
                exported = wrapped(f"NPC_C_API {self.head(function)};")
                if function.is_method:
                    lines += comment(self.remarks(function)) + exported
                    continue
                parameters = self.parameters(function)
                arguments = ", ".join(["NPC_REVISION"] + [each.split()[-1] for each in parameters])
                lines += [*exported, *comment(self.remarks(function)),
                          *wrapped(f"static inline NpcStatus {function.c_name}({', '.join(parameters)}) {{"),
                          f"  return {symbol_of(function)}({arguments});", "}"]
            lines.append("")
        return lines

    def constants(self) -> list[str]:
        lines = ["// Of the layout of the structs. A handle has that of the code that made it.",
                 f"#define NPC_REVISION {self.api.revision}", ""]
        for each in self.api.constants:
            lines += [*comment(each.doc), f"#define NPC_{each.name.upper()} {self.literal(each.type, each.default)}"]
        lines += ["", "typedef int32_t NpcStatus;", "enum {", "  NPC_OK = 0,"]
        for number, each in enumerate(self.types["ErrorCode"].members):
            lines += self.remarked(f"  {constant_for('Error', each.name)} = {number + 1},", each.doc)
        return [*lines,
                "  NPC_ERROR_EXCEPTION = -1  // Memory has run out, or a callback has thrown. It may be half done.",
                "};", ""]

    def headers(self) -> dict[str, str]:
        parts = {"types.h": ("Its constants and types.", self.constants() + self.type_definitions()),
                 "defaults.h": ("Each struct, order and target with its defaults.", self.defaults()),
                 "functions.h": ("Its functions.",
                                 self.declarations())}
        return {name: "\n".join([f"// Part of <npc/npc.h>, which is the one to include. {purpose}", f"// {NOTICE}",
                                 "// clang-format off", "", *lines]) for name, (purpose, lines) in parts.items()}

    def definition(self, index: int, function: Function) -> list[str]:
        lines, arguments = wrapped(f"{self.head(function)} {{"), []
        for member in function.parameters:
            held = self.types[member.type]
            if held.kind == "list":
                lines.append(f"  const CList {member.name}_list{{untyped({member.name}), {member.name}_count}};")
                arguments.append(f"&{member.name}_list")
            else:
                arguments.append(f"untyped({'&' * is_by_value(held)}{member.name})")
        revision = "revision_of_handle" if function.is_method else "revision"
        result = "static_cast<void*>(result)" if function.result else "nullptr"
        return [*lines, *wrapped(f"  return call_from_c({index}, {revision}, {{{', '.join(arguments)}}}, {result});"),
                "}"]

    def callback_case(self, held: Type) -> list[str]:
        arguments = ["callback.user"]
        for index, member in enumerate(held.members):
            given = self.types[member.type]
            arguments.append("*" * is_by_value(given) + f"static_cast<{c_type(given)}*>(arguments[{index}])")
        if gives_through_pointer(held):
            arguments.append(f"static_cast<{c_type(self.types[held.element])}*>(result)")
        call = f"reinterpret_cast<decltype({c_type(held)}::call)>(callback.call)({', '.join(arguments)})"
        statements = [f"return {call};"] if held.element else [f"{call};", "return true;"]
        return [f"    case {list(self.types).index(held.name)}:",
                *(line for statement in statements for line in wrapped(f"      {statement}"))]

    def source(self) -> str:
        lines = [f"// {NOTICE}", "// clang-format off", '#include "bindings/c/entry.hpp"',
                 '#include "bindings/c/marshal.hpp"', "", "using namespace npc::bindings;", "",
                 "bool npc::bindings::call_c(const Type& type, const CCallback& callback, void* const* arguments, "
                 "void* result) {", "  switch (&type - all_types().data()) {"]
        for held in self.api.of_kind("callback"):
            lines += self.callback_case(held)
        lines += ["    default:", "      return false;", "  }", "}", ""]
        for held in self.api.of_kind("handle"):
            name = f"npc_{snake(held.name)}_destroy"
            lines += [f"NpcStatus {name}({c_type(held)} handle) {{",
                      f'  return destroy_from_c("{name}", {list(self.types).index(held.name)}, handle);', "}"]
        for index, function in enumerate(self.api.functions):
            lines += self.definition(index, function)
        return "\n".join(lines) + "\n"
