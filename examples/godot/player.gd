extends CharacterBody2D
## An ordinary player. The agent under it lets the others see, avoid and follow it.

const SPEED := 110.0


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	move_and_slide()
