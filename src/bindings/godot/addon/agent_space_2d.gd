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


static func _in_own_space(vector: Vector3) -> Vector2:
	return Vector2(vector.x, vector.y)
