extends "res://tests/bench/bench.gd"
## What links cost: a change to one beside a bake, and a path query beside one with no links.

const RUNS := 15
const PAIRS := 1000


func run() -> void:
	for size: Vector2i in [SMALL, LARGE]:
		var layer := tower(size)
		var cells := layer.get_used_cells()
		add_child(layer)
		var graph := add_graph()
		var full := time(graph.bake)
		var ends := range(PAIRS).map(func(_index): return [spot_on(cells), spot_on(cells)])
		var plain := _time_paths(graph, ends)
		_time_questions(graph, layer, full)
		var links := []
		for count: int in [2, 50]:
			while links.size() < count:
				links.append(_add_link(spot_on(cells), spot_on(cells)))
			var figures := [count, cells.size(), _time_paths(graph, ends), plain]
			note(
				"find_path with %d teleporters, %d tiles: %.0f us against %.0f with none" % figures
			)
		var bakes := []
		graph.baked.connect(func(): bakes.append(true))
		var toggles := []
		for round_number in RUNS:
			toggles.append(time(_toggle.bind(links[0], graph, ends[round_number])))
			await time_frames(2)
		report("Toggling a link and a query, %d tiles" % cells.size(), median(toggles), full, 0.1)
		note("bakes meanwhile: %d" % bakes.size())
		for node: Node in links + [graph, layer]:
			node.free()


func _time_questions(graph: NavGraph2D, layer: TileMapLayer, bake: float) -> void:
	var from := spot_on(layer.get_used_cells())
	var island := Levels.block(Levels.cells(20, -3))
	add_child(island)
	graph.bake()
	var figures := [
		time(graph.get_reach.bind(from)), time(graph.explain.bind(from, Levels.feet(20, -4))), bake
	]
	note("get_reach takes %.1f ms and explain %.0f ms, where a bake takes %.0f ms" % figures)
	island.position.x = -1000 * Levels.CELL
	graph.bake()
	var hopeless := time(graph.explain.bind(from, island.position + Vector2.UP * Levels.CELL))
	note("explain takes %.0f ms where no change helps" % hopeless)
	island.free()
	graph.bake()


func _add_link(from: Vector2, to: Vector2) -> NavLink2D:
	var link := NavLink2D.new()
	link.position = from
	link.end = to - from
	add_child(link)
	return link


func _toggle(link: NavLink2D, graph: NavGraph2D, ends: Array) -> void:
	link.enabled = not link.enabled
	graph.find_path(ends[0], ends[1])


## The median, in microseconds.
func _time_paths(graph: NavGraph2D, ends: Array) -> float:
	return 1000 * median(ends.map(func(it): return time(graph.find_path.bind(it[0], it[1]))))
