extends "res://tests/bench/bench.gd"
## Starting agents whose sizes and speeds vary by a fifth either way, beside equal ones.

const COUNT := 200
## Levels that are kept side by side, so that memory which was freed earlier does not hide
## their size.
const RUNS := 8


func run() -> void:
	var equal := await _start(0.0)
	var varied := await _start(0.2)
	report("Time to start %d varied agents" % COUNT, varied.time, equal.time, 10)
	if equal.memory > 0.0:
		report("Their memory", varied.memory, equal.memory, 10, "MB")


func _start(spread: float) -> Dictionary:
	var times := []
	var before := 0.0
	for index in 2 * RUNS:
		if index == RUNS:
			before = megabytes()
		var level := SubViewport.new()
		var layer := tower(SMALL)
		level.add_child(layer)
		add_child(level)
		await time_frames(2)
		times.append(time(_populate.bind(level, layer.get_used_cells(), spread)))
		var agents := level.find_children("*", "NavAgent2D", true, false)
		# A query waits for any bake that an agent still needs.
		times[-1] += (await time_frames(2)).reduce(func(sum, it): return sum + it)
		times[-1] += time(agents.map.bind(func(it): return it.find_path(it.get_feet_position())))
		level.process_mode = PROCESS_MODE_DISABLED
	return {time = median(times), memory = (megabytes() - before) / RUNS}


func _populate(level: Node, cells: Array[Vector2i], spread: float) -> void:
	for index in COUNT:
		var body := add_body(spot_on(cells), CharacterBody2D.new(), level)
		var shape: CollisionShape2D = body.get_child(0)
		shape.shape.size *= 1.0 + random.randf_range(-spread, spread)
		shape.position.y = -shape.shape.size.y / 2
		var agent := NavAgent2D.new()
		agent.profile = MovementProfile.new()
		agent.profile.move_speed *= 1.0 + random.randf_range(-spread, spread)
		body.add_child(agent)
	level.add_child(NavGraph2D.new())
