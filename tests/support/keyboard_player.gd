extends CharacterBody2D
## A player that knows nothing of agents, and moves as one made from Godot's script template does:
## at once, with one height of jump, by the project's gravity and with the body's default settings.

var run_speed := 300.0
var jump_speed := 400.0


func _physics_process(delta: float) -> void:
	var is_standing := is_on_floor()
	if not is_standing:
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed(&"ui_accept"):
		velocity.y = -jump_speed
	velocity.x = Input.get_axis(&"ui_left", &"ui_right") * run_speed
	move_and_slide()
