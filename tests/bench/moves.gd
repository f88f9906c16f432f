extends "res://tests/bench/bench.gd"
## A walker with an air jump, wall jumps and a dash, beside one with none.

const RUNS := 9
const PAIRS := 2000
const GRAPHS := 4

var title := "with moves"
var settings := {air_jumps = 1, wall_jump_height = 3.0, dash_distance = 3.0}
var targets := {bake = 5, path = 2, memory = 4}


func run() -> void:
	for size in [LARGE, SMALL]:
		var layer := tower(size)
		add_child(layer)
		await time_frames(2)
		if size == LARGE and "memory" in targets:
			_memory()
		_bakes(layer)
		if size == SMALL:
			_paths(layer)
		layer.free()


func _add_graph(has_moves: bool) -> NavGraph2D:
	var graph := add_graph()
	for setting in settings if has_moves else {}:
		graph.profiles[0].set(setting, settings[setting])
	return graph


func _bakes(layer: TileMapLayer) -> void:
	var cells := layer.get_used_cells()
	var full := {false: [], true: []}
	var edit := {false: [], true: []}
	for round_number in RUNS:
		var cell := cells[random.randi() % cells.size()]
		for has_moves in [false, true]:
			var graph := _add_graph(has_moves)
			full[has_moves].append(time(graph.bake))
			layer.erase_cell(cell)
			edit[has_moves].append(time(graph.bake))
			Levels.paint(layer, cell, "#")
			graph.free()
	var work := "Bake %s, %d tiles" % [title, cells.size()]
	report(work, median(full[true]), median(full[false]), targets.bake)
	note("after one tile edit %.1f ms against %.1f" % [median(edit[true]), median(edit[false])])


func _paths(layer: TileMapLayer) -> void:
	var cells := layer.get_used_cells()
	var graphs := [_add_graph(true), _add_graph(false)]
	var times := [[], []]
	for graph in graphs:
		graph.bake()
	for pair in PAIRS:
		var ends := [spot_on(cells), spot_on(cells)]
		for index in 2:
			var query: Callable = graphs[index].find_path
			times[index].append(
				time(query.bind(ends[0], ends[1], graphs[index].profiles[0])) * 1000
			)
	report("find_path " + title, median(times[0]), median(times[1]), targets.path, "us")
	for graph in graphs:
		graph.free()


func _memory() -> void:
	var graphs := []
	var sizes := []
	# The first round takes up what earlier work has freed.
	for has_moves in [false, false, true]:
		var before := megabytes()
		for index in GRAPHS * (1 if sizes else 5):
			graphs.append(_add_graph(has_moves))
			graphs.back().bake()
		sizes.append((megabytes() - before) / GRAPHS)
	if sizes[1] > 0.0:
		report("Memory of a graph " + title, sizes[2], sizes[1], targets.memory, "MB")
	for graph in graphs:
		graph.free()
