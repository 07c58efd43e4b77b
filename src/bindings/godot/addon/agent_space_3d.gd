extends Node3D
## What [NpcAgent3D] does that [NpcAgent2D] does otherwise.

## Turns it, or its body, so that its -z axis is its facing.
@export var rotates := true


func _forward() -> Vector3:
	return -global_basis.z


static func _turn(node: Node3D, direction: Vector3) -> void:
	node.global_rotation.y = atan2(-direction.x, -direction.z)


static func _slide(driven: CharacterBody3D, wanted: Vector3, delta: float) -> void:
	var is_held_up := driven.is_on_floor() or driven.motion_mode == CharacterBody3D.MOTION_MODE_FLOATING
	var rising := 0.0 if is_held_up else driven.velocity.y + driven.get_gravity().y * delta
	driven.velocity = Vector3(wanted.x, rising, wanted.z)
	driven.move_and_slide()


static func _in_own_space(vector: Vector3) -> Vector3:
	return vector
