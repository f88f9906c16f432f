class_name SampleBurst
extends CPUParticles2D
## A puff of sparks that frees itself.


## Adds one beside [param source], so that it outlives it.
static func spawn(source: Node, where: Vector2, tint: Color) -> void:
	var burst := SampleBurst.new()
	burst.color = tint
	source.add_sibling(burst)
	burst.global_position = where


func _init() -> void:
	one_shot = true
	explosiveness = 1.0
	amount = 14
	lifetime = 0.4
	spread = 180.0
	initial_velocity_min = 30.0
	initial_velocity_max = 90.0
	gravity = Vector2.DOWN * 200.0
	scale_amount_min = 2.0
	scale_amount_max = 2.0
	finished.connect(queue_free)
