extends "res://tests/bench/bench.gd"
## A crawler of walls and ceilings, beside a plain walker.

const RUNS := 9
const PAIRS := 2000


func run() -> void:
	for size in [LARGE, SMALL]:
		var layer := tower(size)
		add_child(layer)
		await time_frames(2)
		_bakes(layer)
		if size == SMALL:
			_paths(layer)
		layer.free()


func _add_graph(crawls: bool) -> NavGraph2D:
	var graph := add_graph()
	graph.profiles[0].can_crawl_walls = crawls
	graph.profiles[0].can_crawl_ceilings = crawls
	return graph


func _bakes(layer: TileMapLayer) -> void:
	var cells := layer.get_used_cells()
	var full := {false: [], true: []}
	var edit := {false: [], true: []}
	for round_number in RUNS:
		var cell := cells[random.randi() % cells.size()]
		for crawls in [false, true]:
			var graph := _add_graph(crawls)
			full[crawls].append(time(graph.bake))
			layer.erase_cell(cell)
			edit[crawls].append(time(graph.bake))
			Levels.paint(layer, cell, "#")
			graph.free()
	var title := "Bake for a crawler, %d tiles" % cells.size()
	report(title, median(full[true]), median(full[false]), 4)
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
			times[index].append(time(query.bind(ends[0], ends[1], graphs[index].profiles[0])))
	note("find_path %.0f us against %.0f" % [median(times[0]) * 1000, median(times[1]) * 1000])
	for graph in graphs:
		graph.free()
