extends "res://tests/bench/bench.gd"
## A walker with an air jump, wall jumps and a dash, beside one with none.

const RUNS := 9
const PAIRS := 2000
const GRAPHS := 4


func run() -> void:
	for size in [LARGE, SMALL]:
		var layer := tower(size)
		add_child(layer)
		await time_frames(2)
		if size == LARGE:
			_memory()
		_bakes(layer)
		if size == SMALL:
			_paths(layer)
		layer.free()


func _add_graph(has_moves: bool) -> NavGraph2D:
	var graph := add_graph()
	if has_moves:
		graph.profiles[0].air_jumps = 1
		graph.profiles[0].wall_jump_height = 3.0
		graph.profiles[0].dash_distance = 3.0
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
	report("Bake with moves, %d tiles" % cells.size(), median(full[true]), median(full[false]), 5)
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
			times[index].append(time(graphs[index].find_path.bind(ends[0], ends[1], null)))
	report("find_path with moves", median(times[0]) * 1000, median(times[1]) * 1000, 2, "us")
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
		report("Memory of a graph with moves", sizes[2], sizes[1], 4, "MB")
	for graph in graphs:
		graph.free()
