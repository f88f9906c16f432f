extends "res://tests/bench/bench.gd"
## The process's resident memory, which only Linux tells a script.

const GRAPHS := 8
const MINUTES := 30
const AGENTS := 20


func run() -> void:
	if megabytes() == 0.0:
		note("Memory is measured on Linux only.")
		return
	await _soak()
	var layer := tower(LARGE)
	add_child(layer)
	await time_frames(2)
	# Several, so that memory which earlier work has freed does not hide their size.
	for index in GRAPHS:
		add_graph().bake()
	var before := megabytes()
	for index in GRAPHS:
		var graph := add_graph()
		graph.bake()
		graph.find_path(Levels.feet(0, LARGE.y - 2), Levels.feet(LARGE.x - 1, LARGE.y - 2))
	report("Memory of the large tower's graph", (megabytes() - before) / GRAPHS, 20, 1, "MB")


## Each second, an agent is freed, one is spawned, and a tile is toggled.
func _soak() -> void:
	var layer := tower(SMALL)
	var cells := layer.get_used_cells()
	add_child(layer)
	var graph := add_graph()
	graph.bake_mode = NavGraph2D.BAKE_IN_BACKGROUND
	graph.bake()
	var agents := []
	var readings := []
	var erased := cells[0]
	for second in MINUTES * 60:
		agents.append(add_agent(spot_on(cells)))
		agents.back().move_to(spot_on(cells), true)
		if agents.size() > AGENTS:
			agents.pop_front().get_parent().queue_free()
		Levels.paint(layer, erased, "#")
		erased = cells[random.randi() % cells.size()]
		layer.erase_cell(erased)
		await time_frames(59)
		if (second + 1) % 300 == 0:
			readings.append(snappedf(megabytes(), 0.1))
	report(
		"Memory after %d minutes, against after 5" % MINUTES,
		readings.back(),
		readings[0],
		1.02,
		"MB"
	)
	note("every 5 minutes: %s" % [readings])
	for child in get_children():
		child.free()
