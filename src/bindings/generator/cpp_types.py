"""Translates the types and the default values that libclang finds."""

import ast
import re
from typing import Any

from clang.cindex import CursorKind, TypeKind  # type: ignore[import]

import rules
from model import Api, ApiError, Default, Kind, Member, Type, pascal, snake

# libclang has no annotations.
Cursor = Any
CppType = Any

SCALARS = {"bool": "bool", "int": "int", "float": "float", "double": "double", "byte": "std::uint8_t",
           "uint16": "std::uint16_t", "uint32": "std::uint32_t", "uint64": "std::uint64_t", "size": "std::size_t"}
SCALAR_OF = {"bool": "bool", "int": "int", "float": "float", "double": "double", "unsigned char": "byte",
             "unsigned short": "uint16", "unsigned int": "uint32", "unsigned long": "uint64",
             "unsigned long long": "uint64"}


def doc_of(cursor: Cursor) -> str:
    return " ".join(re.sub(r"///<?", " ", cursor.raw_comment or "").split())


def qualified_name(cursor: Cursor) -> str:
    parent = cursor.semantic_parent
    is_outermost = parent is None or parent.kind == CursorKind.TRANSLATION_UNIT
    return str(cursor.spelling) if is_outermost else f"{qualified_name(parent)}::{cursor.spelling}"


def name_of(cursor: Cursor) -> str:
    """The bindings have no namespaces, and `Box` or `Settings` alone would say too little."""
    return ("Bake" if qualified_name(cursor).startswith("npc::bake::") else "") + str(cursor.spelling)


def bare(cpp: CppType) -> CppType:
    cpp = cpp.get_canonical()
    return cpp.get_pointee() if cpp.kind in (TypeKind.LVALUEREFERENCE, TypeKind.POINTER) else cpp


def template_of(cpp: CppType) -> str:
    return str(bare(cpp).get_declaration().spelling)


def argument_of(cpp: CppType, index: int = 0) -> CppType:
    return bare(cpp).get_template_argument_type(index)


def spelling_of(cpp: CppType) -> str:
    return str(bare(cpp).spelling).removeprefix("const ")


class Translator:
    def __init__(self) -> None:
        self.api = Api(types={name: Type(name, "scalar", cpp) for name, cpp in SCALARS.items()})
        self.add(Type("text", "text", "std::string"))
        for name, axes in (("Vec2", "xy"), ("Vec3", "xyz")):
            self.add(Type(name, "record", f"npc::{name}", members=[Member(axis, "float") for axis in axes]))
        self.known: dict[str, str] = {}  # From a type's canonical spelling to its name.

    def add(self, made: Type) -> str:
        return self.api.types.setdefault(made.name, made).name

    def container(self, kind: Kind, element: str, count: int = 0) -> str:
        name, cpp = pascal(element), self.api.types[element].cpp
        name, cpp = {"list": (f"{name}List", f"std::vector<{cpp}>"),
                     "array": (f"{name}Array{count}", f"std::array<{cpp}, {count}>"),
                     "optional": (f"Optional{name}", f"std::optional<{cpp}>"),
                     "map": (f"{name}Map", f"std::map<std::string, {cpp}>")}[kind]
        return self.add(Type(name, kind, cpp, element=element, count=count))

    def translate(self, cpp: CppType, name: str = "") -> str:
        """`name` is that of what has the type."""
        spelling, template = spelling_of(cpp), template_of(cpp)
        if "size_t" in cpp.spelling and spelling in SCALAR_OF:
            return "size"
        if found := SCALAR_OF.get(spelling) or self.known.get(spelling):
            return found
        if template in ("basic_string", "basic_string_view", "path"):
            return self.container("list", "byte") if name in rules.BYTES else "text"
        if template == "AgentRange":
            return self.container("list", "Agent")
        if template == "Result":
            return self.translate(argument_of(cpp), name)
        if template in ("vector", "span", "optional"):
            return self.container("optional" if template == "optional" else "list", self.translate(argument_of(cpp)))
        if template == "array":
            return self.container("array", self.translate(argument_of(cpp)), int(re.findall(r"\d+", spelling)[-1]))
        if template == "map" and self.translate(argument_of(cpp)) == "text":
            return self.container("map", self.translate(argument_of(cpp, 1)))
        raise ApiError(f"the type {spelling} has no counterpart in C")

    def callback(self, cursor: Cursor, cpp: CppType, name: str) -> str:
        if spelling_of(cpp) not in self.known:
            if name in self.api.types:
                raise ApiError(f"two kinds of callback would be called {name}; name one in rules.py")
            signature = argument_of(cpp)
            written = [child.spelling for child in cursor.get_children() if child.kind == CursorKind.PARM_DECL]
            parameters = []
            for parameter, word in zip(signature.argument_types(), written, strict=True):
                held = self.translate(parameter)
                parameters.append(self.member(word or ("value" if held.islower() else snake(held)), held))
            result = signature.get_result()
            self.known[spelling_of(cpp)] = self.add(Type(
                name, "callback", re.sub(r"glm::vec<(\d), float[^>]*>", r"npc::Vec\1", spelling_of(cpp)),
                doc_of(cursor) if cursor.kind == CursorKind.TYPE_ALIAS_DECL else "", parameters,
                "" if result.kind == TypeKind.VOID else self.translate(result, name)))
        return self.known[spelling_of(cpp)]

    def member(self, name: str, held: str, doc: str = "") -> Member:
        core = held
        while self.api.types[core].kind in ("list", "array", "optional"):
            core = self.api.types[core].element
        is_length = (core == "float" and (name in rules.LENGTHS or bool(re.match("(The m|M)etres", doc)))) or (
            core in ("Point", "Vec2", "Vec3") and name not in rules.DIRECTIONS)
        return Member(name, held, doc, is_length=is_length)

    def declared(self, cursor: Cursor, owner: str, place: str) -> Member:
        """A field, a parameter or a constant, with its default. `place` is the field's name, or the function's."""
        if template_of(cursor.type) == "function":
            usual = pascal(re.sub("^(on|set)_", "", place)) + "Callback"
            held = self.callback(cursor, cursor.type, rules.CALLBACKS.get(f"{owner}::{place}", usual))
        else:
            held = self.translate(cursor.type, cursor.spelling)
        member = self.member(cursor.spelling, held, doc_of(cursor))
        words = [token.spelling for token in cursor.get_tokens() if token.extent.start.offset > cursor.location.offset]
        if words[:1] in (["="], ["{"]):
            member.is_optional = cursor.kind == CursorKind.PARM_DECL
            member.default = self.evaluate("".join(words).removeprefix("="), held)
        return member

    def evaluate(self, text: str, held: str) -> Default:
        if text in ("{}", "std::nullopt"):
            return None
        if self.api.types[held].kind == "enum":
            return text.split("::")[-1]
        if held == "bool":
            return text == "true"
        if held != "text":
            constants = {each.name: repr(each.default) for each in self.api.constants}
            text = re.sub(r"limits::(\w+)", lambda match: constants[f"limit_{match[1]}"], text)
            text = re.sub(r"'|(?<=\d)F", "", text).replace("{", "[").replace("}", "]")
        try:
            value: Default = ast.literal_eval(text)
        except (SyntaxError, ValueError) as error:
            raise ApiError(f"the default {text} is not a literal, an enumerator or a limit") from error
        return value
