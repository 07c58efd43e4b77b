class_name NpcUnits
extends RefCounted
## How values pass between a script and npc. An object keeps the units with which it was made.

## Lengths and speeds are so many times those in metres.
var per_metre: float
## Positions come back as [Vector2].
var is_2d: bool
## The agents that come back as nodes, by their ids.
var nodes: Dictionary[int, Node] = {}

# The node whose properties are being given to npc, for errors to name.
var _subject: Node


func _init(units_per_metre: float = 1.0, in_2d: bool = false) -> void:
	per_metre = units_per_metre
	is_2d = in_2d


func _wrap(type: String, handle: int, is_owned: bool) -> NpcHandle:
	var made: NpcHandle = Npc._new(type)
	made.units = self
	made._handle = handle
	made._owned_type = type if is_owned else ""
	return made


func _report(code: Npc.ErrorCode, message: String) -> void:
	Npc.last_error = {"code": code, "message": message}
	if Npc.prints_errors:
		push_error("%s: %s" % [_subject.get_path(), message] if _subject else message)
