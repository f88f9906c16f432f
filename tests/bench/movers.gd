extends "res://tests/bench/bench.gd"
## The large tower with 50 movers in it, beside the same with none.

const Movers := preload("res://tests/support/movers.gd")
const COUNT := 50
const PAIRS := 400
const OUR_TIME := "Surefoot/Time per tick (ms)"


func run() -> void:
	var layer := tower(LARGE)
	var sites := range(COUNT).map(_clear_site.bind(layer))
	var cells := layer.get_used_cells()
	add_child(layer)
	var graph := add_graph()
	graph.bake()
	var anywhere := range(PAIRS).map(func(_index): return [spot_on(cells), spot_on(cells)])
	var across := sites.map(_ends_beside.bind(graph))
	var plain := [anywhere, across].map(_time_paths.bind(graph))
	var idle := await _time_ticks()

	var movers := []
	for index in COUNT:
		add_child(_make_mover(index, Vector2(sites[index]) * Levels.CELL))
		movers.append(get_child(-1).get_node("Mover"))
	var bakes := []
	graph.baked.connect(func(): bakes.append(1))
	var frames := await time_frames(15 * Engine.physics_ticks_per_second)
	var learned := movers.filter(func(it): return graph.get_motion_period(it) > 0)
	var figures := [learned.size(), bakes.size(), frames.max()]
	note("%d were learned in 15 s, with %d bakes; the longest frame took %.0f ms" % figures)
	bakes.clear()

	var busy := await _time_ticks()
	report("Our time that %d movers add to a tick" % COUNT, busy - idle, 0.3, 1)
	note("%d bakes in the next 30 s; a tick with no movers takes %.3f ms" % [bakes.size(), idle])
	var timed := [anywhere, across].map(_time_paths.bind(graph))
	for index in 2:
		var title: String = (
			"find_path %s" % ["among movers", "from one side of a mover to the other"][index]
		)
		report(title, median(timed[index]) * 1000, median(plain[index]) * 1000, 5, "us")
		var worst := [timed[index], plain[index]].map(func(it): return percentile(it, 0.99) * 1000)
		note("99th percentile %.0f us against %.0f" % worst)


## Empties a box of 8 by 9 cells, and gives its middle.
func _clear_site(index: int, layer: TileMapLayer) -> Vector2i:
	var site := Vector2i(60 + 100 * (index % 10), 15 + 30 * floori(index / 10.0))
	for y in range(-4, 5):
		for x in range(-4, 4):
			layer.erase_cell(site + Vector2i(x, y))
	return site


func _ends_beside(site: Vector2i, graph: NavGraph2D) -> Array:
	return [Vector2i(-20, 6), Vector2i(20, -6)].map(
		func(offset): return graph.get_closest_point(Vector2(site + offset) * Levels.CELL)
	)


## Lifts, ferries, saws and flames, of every driver.
func _make_mover(index: int, at: Vector2) -> Node2D:
	var driver: String = Movers.DRIVERS[index % Movers.DRIVERS.size()]
	var leg := random.randf_range(1, 2)
	var way := Vector2(40, 0) if index % 5 == 1 else Vector2(0, 56)
	if index % 5 == 4:
		var switch: String = Movers.SWITCHES[index % Movers.SWITCHES.size()]
		return Movers.blinker(
			Movers.hazard(Vector2(24, 96)), switch, at + Vector2(-72, -48), 1, leg
		)
	if index % 5 == 3:
		at.x += 72
	var node: Node2D = Movers.hazard(Vector2(16, 16)) if index % 5 == 3 else Movers.deck()
	return Movers.shuttle(node, driver, at - way, at + way, leg, 0.3, random.randf() * leg)


func _time_paths(ends: Array, graph: NavGraph2D) -> Array:
	return ends.map(func(it): return time(graph.find_path.bind(it[0], it[1], null)))


## The milliseconds that the addon takes of a tick. Each sample is a mean over 15 ticks.
func _time_ticks() -> float:
	var times := []
	for sample in 2 * Engine.physics_ticks_per_second:
		await time_frames(14)
		times.append(Performance.get_custom_monitor(OUR_TIME))
	return median(times)
