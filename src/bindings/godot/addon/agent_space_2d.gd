extends Node2D
## What [NpcAgent2D] does that [NpcAgent3D] does otherwise.

## Turns it, or its body, so that its x axis is its facing.
@export var rotates := false


func _forward() -> Vector2:
	return global_transform.x


static func _turn(node: Node2D, direction: Vector2) -> void:
	node.global_rotation = direction.angle()


static func _slide(driven: CharacterBody2D, wanted: Vector2, _delta: float) -> void:
	driven.velocity = wanted
	driven.move_and_slide()


func _show(at: Vector3, direction: Vector3, per_metre: float) -> void:
	global_position = Vector2(at.x, at.y) * per_metre
	if rotates:
		global_rotation = atan2(direction.y, direction.x)
