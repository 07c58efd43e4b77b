class_name NpcHandle
extends RefCounted
## An object of npc's. It comes from a function such as [method NpcWorld.create], not from [code]new[/code].

var units := NpcUnits.new()

var _handle := 0
var _owned_type := ""
# It keeps a scene alive while its world is in use.
var _lender: NpcHandle


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _owned_type:
		NpcNative.destroy(_owned_type, _handle)


func _lend(lent: Variant) -> Variant:
	var handle: NpcHandle = lent
	if handle:
		handle._lender = self
	return handle
