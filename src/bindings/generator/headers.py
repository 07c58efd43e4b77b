"""Reads the public headers with libclang."""

import re
import subprocess
from collections.abc import Iterator

from clang.cindex import AccessSpecifier, CursorKind, Diagnostic, Index, TypeKind  # type: ignore[import]

import rules
from cpp_types import Cursor, Translator, argument_of, bare, doc_of, name_of, qualified_name, spelling_of, template_of
from model import ROOT, Api, ApiError, Function, Member, Type, snake

CLASSES = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL)
FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR, CursorKind.FUNCTION_TEMPLATE)


def parse(more: str) -> Cursor:
    folder = ROOT / "include"
    source = "".join(f"#include <{path.relative_to(folder)}>\n" for path in sorted(folder.rglob("*.hpp")))
    builtins = subprocess.run(["clang", "-print-resource-dir"], capture_output=True, text=True, check=True).stdout
    unit = Index.create().parse("api.cpp", ["-std=c++20", f"-I{folder}", "-resource-dir", builtins.strip()],
                                [("api.cpp", source + more)])
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            raise ApiError(str(diagnostic))
    return unit.cursor


def declarations_in(scope: Cursor) -> Iterator[Cursor]:
    for cursor in scope.get_children():
        if cursor.kind == CursorKind.NAMESPACE:
            if qualified_name(cursor).split("::")[0] == "npc" and cursor.spelling != "detail":
                yield from declarations_in(cursor)
        elif scope.kind == CursorKind.NAMESPACE and (cursor.kind not in CLASSES or cursor.is_definition()):
            yield cursor


def public_members(cursor: Cursor) -> list[Cursor]:
    return [child for child in cursor.get_children() if child.access_specifier == AccessSpecifier.PUBLIC
            and child.kind not in (CursorKind.CXX_ACCESS_SPEC_DECL, CursorKind.DESTRUCTOR, CursorKind.FRIEND_DECL)]


def variant_of(name: str, cpp: str, doc: str, held: list[str]) -> Type:
    words = {"": "nothing", "text": "name"}
    return Type(name, "variant", cpp, re.sub(r" (Open[.:]).*|^Open:.*", "", doc),
                [Member(words.get(each, snake(each.removesuffix("Id"))), each, is_length=each == "Point")
                 for each in held])


class Reader(Translator):
    def __init__(self) -> None:
        super().__init__()
        self.unused_rules = {*rules.LEFT_OUT, *rules.OVERLOADS}

    def is_left_out(self, cursor: Cursor) -> bool:
        name = re.sub("^npc::(io::|bake::)?", "", qualified_name(cursor))
        self.unused_rules.discard(name)
        # Every language has its own ways to compare and to print.
        return name in rules.LEFT_OUT or str(cursor.spelling).startswith("operator")

    def declare(self, cursor: Cursor) -> None:
        """Names every type first, since some hold each other."""
        name, cpp, doc = name_of(cursor), qualified_name(cursor), doc_of(cursor)
        if cursor.kind == CursorKind.ENUM_DECL:
            values = [child for child in cursor.get_children() if child.kind == CursorKind.ENUM_CONSTANT_DECL]
            if cursor.enum_type.get_size() != 1 or any(each.enum_value != at for at, each in enumerate(values)):
                raise ApiError(f"{cpp} has to be one byte, and count from 0")
            self.add(Type(name, "enum", cpp, doc, [Member(each.spelling, doc=doc_of(each)) for each in values]))
        elif cursor.kind in CLASSES:
            is_handle = cursor.kind == CursorKind.CLASS_DECL or name in rules.OPAQUE
            self.add(Type(name, "variant" if name == "Target" else "handle" if is_handle else "record", cpp, doc))
        elif cursor.kind == CursorKind.TYPE_ALIAS_DECL and template_of(cursor.type) in ("Id", "variant", "vec"):
            self.add(Type(name, "id" if template_of(cursor.type) == "Id" else "variant", cpp, doc))
        else:
            return
        self.known[spelling_of(cursor.type)] = name

    def define(self, cursor: Cursor) -> None:
        name = name_of(cursor)
        if cursor.kind == CursorKind.VAR_DECL:
            constant = self.declared(cursor, "", name)
            constant.name = ("limit_" if "::limits::" in qualified_name(cursor) else "") + name
            self.api.constants.append(constant)
        elif cursor.kind == CursorKind.TYPE_ALIAS_DECL and template_of(cursor.type) == "function":
            self.callback(cursor, cursor.type, name)
        elif name in self.api.types and self.api.types[name].kind == "variant":
            self.define_variant(cursor, name)
        elif cursor.kind in CLASSES:
            for child in public_members(cursor):
                if self.is_left_out(child) or child.kind in FUNCTIONS:
                    continue
                if child.kind != CursorKind.FIELD_DECL or self.api.types[name].kind != "record":
                    raise ApiError(f"{qualified_name(child)} has no counterpart in C")
                self.api.types[name].members.append(self.declared(child, name, child.spelling))
        elif cursor.kind not in (*FUNCTIONS, CursorKind.ENUM_DECL, CursorKind.TYPE_ALIAS_DECL) and name != "Id":
            raise ApiError(f"{qualified_name(cursor)} has no counterpart in C")

    def define_variant(self, cursor: Cursor, name: str) -> None:
        cpp = cursor.type
        if cursor.kind in CLASSES:
            cpp = next(child.type for child in cursor.get_children() if child.kind == CursorKind.FIELD_DECL)
        special = {"monostate": "", "SharedName": "text"}
        held = [argument_of(cpp, index) for index in range(bare(cpp).get_num_template_arguments())]
        names = [special[template_of(each)] if template_of(each) in special else self.translate(each) for each in held]
        self.api.types[name] = variant_of(name, qualified_name(cursor), doc_of(cursor), names)

    def read_parameters(self, cursor: Cursor, owner: str, function: Function) -> list[str]:
        """Gives the arguments of the call. A vector that the call fills becomes its result."""
        arguments = []
        for child in cursor.get_arguments():
            member = self.declared(child, owner, cursor.spelling)
            held = self.api.types[member.type]
            if held.kind == "list" and re.match(r"std::vector.*&$", child.type.spelling):
                function.result = self.member("result", member.type)
                arguments.append(f"call.result<{held.cpp}>()")
                continue
            if template_of(child.type) == "path":
                member.cpp = "path_of({})"
            elif template_of(child.type).startswith("basic_string") and member.type != "text":
                member.cpp = "text_of({})"
            member.is_optional |= function.name == "create" and held.kind == "record"
            member.doc = ""
            arguments.append(f"{{{len(function.parameters)}}}")
            function.parameters.append(member)
        return arguments

    def read_function(self, cursor: Cursor, owner: str) -> None:
        is_constructor = cursor.kind == CursorKind.CONSTRUCTOR
        function = Function(owner, "create" if is_constructor else cursor.spelling, "", doc_of(cursor),
                            needs_bake="::bake::" in qualified_name(cursor))
        callee = self.api.types[owner].cpp if is_constructor else qualified_name(cursor)
        if cursor.kind == CursorKind.CXX_METHOD and not cursor.is_static_method():
            function.parameters.append(Member(snake(owner), owner))
            callee = f"{{0}}.{cursor.spelling}"
        call = f"{callee}({', '.join(self.read_parameters(cursor, owner, function))})"

        returned = cursor.result_type
        may_fail = template_of(returned) == "Result"
        if is_constructor:
            function.result = Member("result", owner)
        elif (argument_of(returned) if may_fail else returned).kind != TypeKind.VOID:
            function.result = self.member(cursor.spelling, self.translate(returned, cursor.spelling), function.doc)
            function.result.name, function.result.doc = "result", ""
        gives = function.result is not None and "call.result" not in call
        held = self.api.types[function.result.type if function.result else "bool"]
        function.lends = held.kind == "handle" and bool(re.search(r"(World|Realm) [*&]", returned.spelling))
        function.is_query = not may_fail and bool(cursor.is_const_method())
        verb = "lend" if function.lends else "adopt" if held.kind == "handle" else f"give<{held.cpp}>"
        function.cpp = f"call.{verb}({call})" if gives else f"call.heed({call})" if may_fail else call
        self.add_function(function)
        if held.kind == "record" and re.match(r"(?!const).* &$", returned.spelling):
            function.doc = f"{function.doc} A copy: store a change with `set_{function.name}`.".strip()
            self.add_function(Function(owner, f"set_{function.name}", call + " = {1}", "",
                                       [function.parameters[0], Member(function.name, held.name)]))

    def add_function(self, function: Function) -> None:
        """Settles its owner and its name."""
        types = self.api.types
        first = types[function.parameters[0].type if function.parameters else "bool"]
        is_on_instance = function.cpp.count("{0}.") > 0
        if first.kind == "handle" and (is_on_instance or not function.owner):
            function.owner, function.is_method = first.name, True
        key = f"{function.owner}::{function.name}({', '.join(each.type for each in function.arguments)})"
        if key in rules.OVERLOADS:
            self.unused_rules.discard(key)
            function.name = rules.OVERLOADS[key]
        elif function.name in rules.NAMED_BY_TYPE or (is_on_instance and first.kind == "record"):
            function.owner, function.name = "", f"{snake(first.name)}_{function.name}"
        elif function.name == "remove" and function.arguments[0].type != "AgentId":
            function.name += "_" + snake(function.arguments[0].type.removesuffix("Id"))
        elif function.needs_bake:
            function.name = f"bake_{function.name}"

        twin = next((each for each in self.api.functions if each.c_name == function.c_name), None)
        if twin is None:
            self.api.functions.append(function)
        elif [each.type for each in twin.parameters] != [each.type for each in function.parameters]:
            raise ApiError(f"{key} is an overload; name it in rules.py")
        elif "call.result" in function.cpp:
            # Of two forms of one call, the one that fills a vector spares an allocation.
            twin.cpp, twin.is_query = function.cpp, False

    def instantiate(self, cursor: Cursor, owner: str) -> None:
        """Binds a template for each type that it takes."""
        types, doc = self.api.types, doc_of(cursor)
        things = [each.name.removesuffix("Id") for each in self.api.of_kind("id")
                  if any(member.type == each.name for member in types["Target"].members)]
        world = Member("world", "World")
        if (owner, cursor.spelling) == ("World", "find"):
            for thing in things:
                cpp = types[f"{thing}Id"].cpp
                self.add_function(Function(owner, f"find_{snake(thing)}", f"call.give<{cpp}>({{0}}.find<{cpp}>({{1}}))",
                                           "It is an error if there are none of that name, or several.",
                                           [world, Member("name", "text")], Member("result", f"{thing}Id")))
        elif (owner, cursor.spelling) == ("World", "definition"):
            for thing in (each for each in things if each != "Agent"):
                self.add_function(Function(owner, f"{snake(thing)}_definition",
                                           f"call.give<{types[thing + 'Def'].cpp}>({{0}}.definition({{1}}))", "",
                                           [world, Member("id", f"{thing}Id")], Member("result", f"{thing}Def")))
        elif cursor.spelling == "to_string":
            for held in [types["Value"]] if "Value" in doc else self.api.of_kind("id"):
                self.add_function(Function("", "to_string", "call.give<std::string>(npc::to_string({0}))", "",
                                           [Member("value", held.name)], Member("result", "text")))
        else:
            raise ApiError(f"{qualified_name(cursor)} is a template; instantiate it in headers.py")

    def read_functions(self, cursor: Cursor) -> None:
        owner = name_of(cursor) if cursor.kind in CLASSES else ""
        if owner and self.api.types[owner].kind == "variant":
            return
        children = [each for each in (public_members(cursor) if owner else [cursor]) if each.kind in FUNCTIONS]
        # A struct's constructors only fill it in. A class needs its fullest one, unless functions of its own make it.
        constructors = [each for each in children if each.kind == CursorKind.CONSTRUCTOR
                        and not each.is_copy_constructor() and not each.is_move_constructor()]
        is_made_otherwise = not owner or self.api.types[owner].kind != "handle" or owner in rules.LENT_ONLY or any(
            each.is_static_method() for each in children)
        for child in children:
            if self.is_left_out(child):
                continue
            if child.kind == CursorKind.CONSTRUCTOR or str(child.spelling).split("<")[0] == owner:
                if not is_made_otherwise and child == constructors[-1]:
                    self.read_function(child, owner)
            elif child.kind == CursorKind.FUNCTION_TEMPLATE:
                self.instantiate(child, owner)
            else:
                self.read_function(child, owner)


def read_api(more: str = "") -> Api:
    """`more` is read as if it were another header."""
    reader = Reader()
    cursors = [cursor for cursor in declarations_in(parse(more)) if not reader.is_left_out(cursor)]
    # Callbacks that have a name come before their first use, and constants before the defaults that name them.
    is_early = (CursorKind.VAR_DECL, CursorKind.TYPE_ALIAS_DECL)
    for step in (reader.declare, reader.define, reader.read_functions):
        for cursor in sorted(cursors, key=lambda each: step == reader.define and each.kind not in is_early):
            try:
                step(cursor)
            except ApiError as error:
                raise ApiError(f"{cursor.location.file}:{cursor.location.line}: {cursor.spelling}: {error}") from error
    if reader.unused_rules:
        raise ApiError(f"rules.py names what the headers lack: {', '.join(sorted(reader.unused_rules))}")
    version = (ROOT / "include/npc/version.hpp").read_text()
    reader.api.version = ".".join(re.findall(r"#define NPC_VERSION_\w+ (\d+)", version))
    return reader.api
