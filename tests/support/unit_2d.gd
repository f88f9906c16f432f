extends CharacterBody2D
## A disc with a ClickToMove2D, which records what it does.

const RADIUS := 10.0

var mover := ClickToMove2D.new()
var results := []
## Its position after each tick.
var trail := []


func _init(at := Vector2.ZERO, components := []) -> void:
	position = at
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	shape.shape.radius = RADIUS
	for node in [shape, mover] + components:
		add_child(node, true)
	mover.move_finished.connect(func(result): results.append(result))
	mover.measured_speed_changed.connect(func(_speed): trail.append(position))
