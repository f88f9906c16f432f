extends CharacterBody3D
## A capsule with a ClickToMove, which records what it does. Its origin is at its feet.

var mover := ClickToMove.new()
var shape := CollisionShape3D.new()
var results := []
var arrivals := 0
var speeds := []
## Its position after each tick.
var trail := []


func _init(at := Vector3.ZERO, components := []) -> void:
	position = at
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.4
	shape.shape.height = 1.8
	shape.position.y = 0.9
	for node in [shape, mover] + components:
		add_child(node, true)
	mover.move_finished.connect(func(result): results.append(result))
	mover.arrived.connect(func(): arrivals += 1)
	mover.measured_speed_changed.connect(_record)


func tune(values: Dictionary) -> void:
	mover.tuning = MovementTuning.new()
	for property in values:
		mover.tuning.set(property, values[property])


## The longest step of its trail against this direction.
func worst_step_back(direction: Vector3) -> float:
	var worst := 0.0
	for i in range(1, trail.size()):
		worst = maxf(worst, (trail[i - 1] - trail[i]).dot(direction))
	return worst


func _record(speed: float) -> void:
	speeds.append(speed)
	trail.append(position)
