extends "res://tests/bench/bench.gd"
## The bake for a controller with inertia and a jump cut, beside the same walker's with neither.

const RUNS := 9


func run() -> void:
	for size in [LARGE, SMALL]:
		var layer := tower(size)
		add_child(layer)
		await time_frames(2)
		var times := {plain = [], body = [], input = []}
		for round_number in RUNS:
			for kind in times:
				times[kind].append(_time_bake(kind))
		for kind in ["body", "input"]:
			var work := "Bake with inertia by %s, %d tiles" % [kind, layer.get_used_cells().size()]
			report(work, median(times[kind]), median(times.plain), 4)
		layer.free()


## It gets up to speed in an eighth of a second on the ground, and in a quarter in the air.
func _time_bake(kind: String) -> float:
	var graph := add_graph()
	graph.profiles = []
	var agent := add_agent(Vector2.ZERO)
	agent.profile = MovementProfile.new()
	if kind != "plain":
		agent.profile.deceleration = 60.0
		agent.profile.air_acceleration = 20.0
		agent.profile.air_deceleration = 12.5
		agent.profile.jump_cut = 0.5
	if kind == "input":
		agent.control = NavAgent2D.CONTROL_INPUT
	var milliseconds := time(agent.find_path.bind(Vector2.ZERO))
	agent.get_parent().free()
	graph.free()
	return milliseconds
