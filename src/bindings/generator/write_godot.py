"""Writes the Godot add-on's scripts, apart from those in src/bindings/godot/addon."""

import json
import re

from model import Api, Default, Function, Member, snake
from text import NOTICE, comment, filled

PLAIN = {"bool": "bool", "float": "float", "double": "float", "text": "String", "ByteList": "PackedByteArray",
         "Vec2": "Vector2", "TileIndex": "Vector2i", "Colour": "Color"}
# What these are depends on the value, or on whether the world is 2D.
MANY_SHAPED = {"Point", "Vec3", "Target", "Value", "Waypoint"}
# An agent node has these from being a node.
FROM_THE_NODE = {"position", "facing", "name", "moved_by_host"}
NOT_FOR_NODES = {"remove", "contains", "agent", "walk_state", "set_position", "set_moved_by_host"}
READINGS = ("velocity", "desired_velocity", "facing", "gait", "behaviour", "walk_state")
NAMES_ON_NODES = {"look_at": "keep_looking_at"}


def doc(text: str, indent: str = "") -> list[str]:
    text = re.sub(r"`(.*?)`", r"[code]\1[/code]", text.replace("[", "[lb]"))
    return comment(text, "##", indent)


def in_pixels(text: str) -> str:
    return text.replace("Metres", "Pixels").replace("metres", "pixels")


class Scripts:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.types = api.types

    def type_of(self, name: str, is_given: bool) -> str:
        kind = self.types[name].kind
        if name in MANY_SHAPED or (is_given and (name == "Order" or kind == "list") and name not in PLAIN):
            return "Variant"
        by_kind = {"scalar": "int", "enum": f"Npc.{name}", "handle": f"Npc{name}", "list": "Array",
                   "record": "Dictionary", "variant": "Dictionary", "callback": "Callable"}
        return PLAIN.get(name, by_kind.get(kind, "Variant"))

    def literal(self, name: str, value: Default) -> str:
        kind = self.types[name].kind
        if kind == "enum":
            return f"Npc.{name}.{snake(str(value or self.types[name].members[0].name)).upper()}"
        if value is None:
            return {"list": "[]", "record": "{}", "callback": "Callable()", "text": '""'}.get(kind, "null")
        return json.dumps(float(str(value)) if name in ("float", "double") else value)

    def parameters(self, members: list[Member]) -> list[str]:
        """The prefix keeps them from hiding members of the class."""
        return [f"p_{each.name}: Variant = null" if self.is_scaled(each) else
                f"p_{each.name}: {self.type_of(each.type, True)}"
                + f" = {self.literal(each.type, each.default)}" * each.is_optional for each in members]

    @staticmethod
    def is_scaled(member: Member) -> bool:
        """Whether it has a default that depends on the units."""
        return member.is_optional and member.is_length and member.default is not None

    def result(self, function: Function) -> str:
        return self.type_of(function.result.type, False) if function.result else "bool"

    def function(self, function: Function) -> list[str]:
        units = "units" if function.is_method else "p_units"
        arguments = [str(self.api.functions.index(function)), units, *["self"] * function.is_method] + [
            f"{each.default} * {units}.per_metre if p_{each.name} == null else p_{each.name}" if self.is_scaled(each)
            else f"p_{each.name}" for each in function.arguments]
        parameters = self.parameters(function.arguments) + ["p_units := NpcUnits.new()"] * (not function.is_method)
        call = f"NpcNative.invoke({', '.join(arguments)})"
        return ["", "", *doc(function.doc),
                f"{'static ' * (not function.is_method)}func {function.name}({', '.join(parameters)}) -> "
                f"{self.result(function)}:", f"\treturn _lend({call})" if function.lends else f"\treturn {call}"]

    def handle(self, name: str) -> str:
        return "\n".join([f"class_name Npc{name}", "extends NpcHandle", *doc(self.types[name].doc), f"## {NOTICE}",
                          *(line for each in self.api.functions_of(name) for line in self.function(each)), ""])

    def npc(self) -> str:
        declarations = []
        for held in self.api.of_kind("enum"):
            declarations += [*doc(held.doc), f"enum {held.name} {{",
                             *(line for each in held.members
                               for line in [*doc(each.doc, "\t"), f"\t{snake(each.name).upper()},"]), "}", ""]
        for constant in self.api.constants:
            declarations += [*doc(constant.doc),
                             f"const {constant.name.upper()} := {self.literal(constant.type, constant.default)}"]
        functions = [line for each in self.api.functions_of("") for line in self.function(each)]
        functions += ["", "", "static func _new(type: String) -> NpcHandle:", "\tmatch type:"]
        for held in self.api.of_kind("handle"):
            functions += [f'\t\t"{held.name}":', f"\t\t\treturn Npc{held.name}.new()"]
        return filled("godot/npc.gd.in", notice=NOTICE, declarations=declarations,
                      functions=[*functions[1:], "\treturn null"])

    def orders(self) -> str:
        lines = ["class_name NpcOrder", "extends RefCounted",
                 "## Makes orders. Each is a Dictionary, and [code]fields[/code] has any more of its keys.", "##",
                 f"## {NOTICE}"]
        for held in self.api.alternatives("Order"):
            # What an order cannot do without comes first in its struct, and has no default.
            first = [each for each in held.members[:1] if each.default is None]
            parameters = [f"{each.name}: {self.type_of(each.type, True)} = {self.literal(each.type, None)}"
                          for each in first]
            keys = [f'"do": "{snake(held.name)}"', *(f'"{each.name}": {each.name}' for each in first)]
            lines += ["", "", *doc(held.doc)]
            for each in held.members:
                lines += [f"## [br][code]{each.name}[/code]", *doc(each.doc)]
            name = "set_fact" if held.name == "Set" else snake(held.name)
            lines += [f"static func {name}({', '.join([*parameters, 'fields := {}'])}) -> Dictionary:",
                      f"\treturn {{{', '.join(keys)}}}.merged(fields, true)"]
        return "\n".join([*lines, ""])


class Nodes(Scripts):
    def __init__(self, api: Api, is_2d: bool) -> None:
        super().__init__(api)
        self.is_2d = is_2d
        self.own = [each for each in self.types["AgentDef"].members if each.name not in (*FROM_THE_NODE, "senses")]
        self.senses = self.types["Senses"].members
        self.calls = [each for each in api.functions_of("World")
                      if each.is_method and each.arguments and each.arguments[0].type == "AgentId"]

    def doc(self, text: str) -> list[str]:
        return doc(in_pixels(text) if self.is_2d else text)

    def is_automatic(self, field: Member) -> bool:
        """The size of a metre is not known until it is in a world."""
        return self.is_2d and field.is_length and bool(field.default)

    def value_of(self, field: Member) -> str:
        return f"_length({field.name}, {field.default})" if self.is_automatic(field) else field.name

    def setter_of(self, field: Member) -> str:
        """The call that changes it in a live agent, if there is one."""
        if field in self.senses:
            return "set_senses(_id, _senses())"
        fields = {each.name: each for each in self.own}
        for call in self.calls:
            names = [each.name for each in call.arguments[1:]]
            if call.name.startswith("set_") and field.name in names and set(names) <= set(fields):
                return f"{call.name}({', '.join(['_id', *(self.value_of(fields[name]) for name in names)])})"
        return ""

    def exported(self, field: Member) -> list[str]:
        held, setter, hint = self.type_of(field.type, False), self.setter_of(field), "@export"
        usual, remarks = self.literal(field.type, field.default), field.doc
        if self.types[field.type].kind == "list":
            held = "PackedStringArray" if field.type == "TextList" else "Array[Dictionary]"
        if field.is_length:
            rate = "/s" * ("per second" in field.doc) + "²" * ("squared" in field.doc)
            suffix = ("px" if self.is_2d else "m") + rate
            hint = f'@export_custom(PROPERTY_HINT_NONE, "suffix:{suffix}")'
        if self.is_automatic(field):
            usual, remarks = "-1.0", f"{remarks} -1 stands for {field.default} m."
        lines = [*self.doc(remarks + " Only for the start." * (not setter)),
                 f"{hint} var {field.name}: {held} = {usual}" + ":" * bool(setter)]
        return lines + ["\tset(value):", f"\t\tvar before := {field.name}", f"\t\t{field.name} = value",
                        f"\t\tif _id and not _core().{setter}:", f"\t\t\t{field.name} = before"] * bool(setter)

    def settings(self) -> list[str]:
        def dictionary(name: str, fields: list[Member], more: list[str]) -> list[str]:
            return ["", "", f"func {name}() -> Dictionary:", "\treturn {",
                    *(f'\t\t"{each.name}": {self.value_of(each)},' for each in fields), *more, "\t}"]

        def mirror(field: Member, source: str) -> str:
            is_typed = self.types[field.type].kind == "list" and field.type != "TextList"
            value = f"{source}.{field.name}"
            return f"\t{field.name}.assign({value})" if is_typed else f"\t{field.name} = {value}"

        # Reactions may name other agents, so the world gives them later.
        own = [each for each in self.own if each.name != "reactions"]
        live = [each for each in own if self.setter_of(each)]
        return [*dictionary("_senses", self.senses, []), *dictionary("_settings", own, ['\t\t"senses": _senses(),']),
                "", "", "func _mirror(definition: Dictionary) -> void:", *(mirror(each, "definition") for each in live),
                *(mirror(each, "definition.senses") for each in self.senses)]

    def method(self, call: Function) -> list[str]:
        taken = {*READINGS, *(each.name for each in self.own)}
        name = NAMES_ON_NODES.get(call.name, "get_" * (call.name in taken or call.name == "definition") + call.name)
        name = re.sub(r"^agent_(facts?)$", r"get_\1", name).replace("_agent_", "_")
        arguments = ["agent_id", *(f"p_{each.name}" for each in call.arguments[1:])]
        return ["", "", *self.doc(call.doc),
                f"func {name}({', '.join(self.parameters(call.arguments[1:]))}) -> {self.result(call)}:",
                f"\treturn _core().{call.name}({', '.join(arguments)})"]

    def words(self) -> dict[str, str | list[str]]:
        signals = [line for held in self.api.alternatives("Event") for line in [
            *doc(f"{held.doc} The event has {', '.join(f'`{each.name}`' for each in held.members)}.".strip()),
            f"signal {snake(held.name)}(event: Dictionary)"]]
        count = "2" if self.is_2d else "3"
        return {"D": f"{count}D", "d": f"{count}d", "Vector": f"Vector{count}", "notice": NOTICE,
                "units": "pixels" if self.is_2d else "metres",
                "signals": ['@warning_ignore_start("unused_signal")', *signals]}

    def agent(self) -> str:
        words, readings = self.words(), []
        for field in (each for each in self.types["Agent"].members if each.name in READINGS):
            held = words["Vector"] if field.type == "Vec3" else self.type_of(field.type, False)
            usual = f"{held}.ZERO" if field.type == "Vec3" else "0"
            readings += [*self.doc(field.doc), f"var {field.name}: {held}:", "\tget:",
                         f'\t\treturn _core().agent(_id).get("{field.name}", {usual}) if agent_id else {usual}']
        setters = {self.setter_of(each).split("(")[0] for each in self.own + self.senses} - {"set_reactions"}
        methods = [line for each in self.calls if each.name not in NOT_FOR_NODES | setters
                   for line in self.method(each)]
        properties = ['@export_group("Agent")', *(line for each in self.own for line in self.exported(each)), "",
                      '@export_group("Senses")', *(line for each in self.senses for line in self.exported(each))]
        return filled("godot/agent.gd.in", **words, properties=properties, readings=readings,
                      methods=(self.settings() + methods)[1:])


def package(api: Api) -> dict[str, str]:
    scripts = Scripts(api)
    files = {"npc.gd": scripts.npc(), "order.gd": scripts.orders()}
    files |= {f"{snake(held.name)}.gd": scripts.handle(held.name) for held in api.of_kind("handle")}
    for nodes in (Nodes(api, True), Nodes(api, False)):
        words = nodes.words()
        files |= {f"agent_{words['d']}.gd": nodes.agent(),
                  f"world_{words['d']}.gd": filled("godot/world.gd.in", **words)}
    return files
