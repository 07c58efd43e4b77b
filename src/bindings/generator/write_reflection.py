"""Writes the tables that src/bindings/reflection/reflection.hpp describes."""

from model import ROOT, Api, ApiError, Function, Member, Type, pascal, snake
from text import NOTICE, wrapped

MOST_PARAMETERS = 8  # As in the bindings that use the tables.
SCALAR_KINDS = {"bool": "Bool", "int": "Signed", "float": "Real", "double": "Real"}
OPERATIONS = {"handle": "handle", "list": "list", "array": "list", "optional": "optional", "map": "map",
              "callback": "callback"}


class ReflectionWriter:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.numbers = {name: number for number, name in enumerate(api.types)}

    def address(self, name: str) -> str:
        return f"&types[{self.numbers[name]}]" if name else "nullptr"

    def member(self, member: Member, owner: Type | None = None) -> str:
        kind = owner.kind if owner else ""
        parts = [f'"{snake(member.name)}"', self.address(member.type),
                 f"offsetof({owner.cpp}, {member.name})" if owner and kind == "record" else "0", str(member.since),
                 str(member.is_length).lower(), str(member.is_optional).lower()]
        for usual in ("false", "false", "1", "0", "nullptr"):
            if parts[-1] != usual:
                break
            parts.pop()
        text = f"{{{', '.join(parts)}}}"
        if owner and kind == "variant" and member.type:
            return f"alternative<{owner.cpp}, {self.api.types[member.type].cpp}>({text})"
        return text

    def members(self, name: str, members: list[Member], owner: Type | None = None) -> list[str]:
        listed = ", ".join(self.member(each, owner).replace(", ", ",\0") for each in members)
        lines = wrapped(f"constexpr std::array<Member, {len(members)}> {name}{{{{{listed}}}}};")
        return [line.replace("\0", " ") for line in lines] if members else []

    def type(self, held: Type) -> list[str]:
        kind = SCALAR_KINDS.get(held.name, "Unsigned") if held.kind == "scalar" else pascal(held.kind)
        members = f"members_of_{snake(held.name)}" if held.members else "{}"
        return wrapped(f'  {{"{held.name}", Kind::{kind}, sizeof({held.cpp}), {OPERATIONS.get(held.kind, "value")}'
                       f"_operations<{held.cpp}>(), {members}, {self.address(held.element)}, {held.count}}},")

    def function(self, function: Function) -> list[str]:
        if len(function.parameters) > MOST_PARAMETERS:
            raise ApiError(f"{function.c_name} has more than {MOST_PARAMETERS} parameters")
        arguments = []
        for index, parameter in enumerate(function.parameters):
            held = self.api.types[parameter.type]
            argument = (parameter.cpp or "{}").format(f"call.argument<{held.cpp}>({index})")
            reports = any(member.type == "ErrorCallback" for member in held.members)
            arguments.append(f"without_printing({argument})" if reports else argument)
        statement = function.cpp.format(*arguments)
        if function.needs_bake:
            statement = f"NPC_WITH_BAKE({statement})"
        parameters = f"parameters_of_{function.c_name}" if function.parameters else "{}"
        return [*wrapped(f'  {{"{function.c_name}", {parameters}, '
                         f'{self.member(function.result) if function.result else "{}"}, [](Call& call) {{'),
                *wrapped(f"    {statement};"), "  }},"]

    def source(self) -> str:
        headers = sorted(path.relative_to(ROOT / "include") for path in (ROOT / "include").rglob("*.hpp"))
        types, functions = self.api.types.values(), self.api.functions
        lines = [f"// {NOTICE}", "// clang-format off", '#include "bindings/reflection/operations.hpp"', "",
                 *(f"#include <{header}>" for header in headers), "", "#ifdef NPC_HAS_BAKE",
                 "#define NPC_WITH_BAKE(...) __VA_ARGS__", "#else",
                 '#define NPC_WITH_BAKE(...) call.error = Error{ErrorCode::WrongState, "this build cannot bake"}',
                 "#endif", "", "namespace npc::bindings {", "",
                 f"extern const Type types[{len(types)}];  // NOLINT(modernize-avoid-c-arrays): it points into itself",
                 "", "namespace {", ""]
        for held in types:
            lines += self.members(f"members_of_{snake(held.name)}", held.members, held)
        for function in functions:
            lines += self.members(f"parameters_of_{function.c_name}", function.parameters)
        lines += ["", f"constexpr std::array<Function, {len(functions)}> functions{{{{",
                  *(line for function in functions for line in self.function(function)), "}};", "", "}  // namespace",
                  "", f"constinit const Type types[{len(types)}]{{  // NOLINT(modernize-avoid-c-arrays)",
                  *(line for held in types for line in self.type(held)), "};", "",
                  "std::span<const Type> all_types() { return types; }",
                  "std::span<const Function> all_functions() { return functions; }", "",
                  "}  // namespace npc::bindings"]
        return "\n".join(lines) + "\n"
