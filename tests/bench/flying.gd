extends "res://tests/bench/bench.gd"
## Flying paths among scattered blocks, beside AStarGrid2D.

const SIZE := 512
const PAIRS := 300


func run() -> void:
	var layer := Levels.layer([])
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, SIZE, SIZE)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.update()
	for y in SIZE:
		for x in SIZE:
			if random.randf() < 0.2:
				Levels.paint(layer, Vector2i(x, y), "#")
				grid.set_point_solid(Vector2i(x, y))
	add_child(layer)
	var graph := add_graph()
	var agent := FlyingAgent2D.new()
	add_body(Vector2.ZERO).add_child(agent)
	graph.profiles = []
	graph.bake()
	var times := []
	var baseline := []
	while times.size() < PAIRS:
		var ends := [0, 1].map(
			func(_end): return Vector2i(random.randi() % SIZE, random.randi() % SIZE)
		)
		if ends.any(grid.is_point_solid) or grid.get_id_path(ends[0], ends[1]).is_empty():
			continue
		baseline.append(time(grid.get_point_path.bind(ends[0], ends[1])))
		var feet := ends.map(func(it): return Levels.feet(it.x, it.y) + Vector2.UP * 0.8)
		agent.teleport(feet[0])
		times.append(time(agent.find_path.bind(feet[1])))
		if not agent.find_path(feet[1]).is_complete():
			push_error("No flying path between %s." % [ends])
	report("Flying path, 512x512", median(times), median(baseline), 0.15)
	# The grid is made as searches come to it, and the baseline's is made beforehand.
	report("The first 40 of those", median(times.slice(0, 40)), median(baseline.slice(0, 40)), 0.5)
