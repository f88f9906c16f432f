extends "res://tests/bench/bench.gd"
## Zones on the small tower, beside the same tower without them.

const ZONES := 20
const PAIRS := 1000


func run() -> void:
	var layer := tower(SMALL)
	var standing := layer.get_used_cells()
	add_child(layer)
	var ends := range(PAIRS).map(func(_it): return [spot_on(standing), spot_on(standing)])
	var plain := _measure(ends)
	var zones := []
	for index in ZONES:
		zones.append(Levels.zone(Rect2(spot_on(standing) - Vector2(16, 48), Vector2(32, 48))))
		zones[-1].cost_scale = 3.0
		zones[-1].blocked = index % 2 == 0
		add_child(zones[-1])
	var zoned := _measure(ends)
	report("Full bake with %d zones" % ZONES, zoned.bake, plain.bake, 3)
	report("find_path among them", zoned.query * 1000, plain.query * 1000, 2, "us")

	var graph := add_graph()
	graph.bake()
	await time_frames(2)
	var bakes := []
	graph.baked.connect(func(): bakes.append(true))
	var toggles := []
	for index in 200:
		var zone: NavZone2D = zones[index % ZONES]
		var toggle := func():
			zone.blocked = not zone.blocked
			graph.find_path(ends[index][0], ends[index][1])
		toggles.append(time(toggle))
		await time_frames(1)
	report("Toggling a zone, and the next find_path", median(toggles), zoned.bake, 0.01)
	note("%d bakes in 200 toggles; the slowest took %.2f ms" % [bakes.size(), toggles.max()])

	var moves := []
	for zone in zones:
		zone.position.x += Levels.CELL
		moves.append(time(graph.bake))
	report("Rebake after moving a zone", median(moves), zoned.bake, 0.25)


## The median milliseconds of a full bake and of a path query.
func _measure(ends: Array) -> Dictionary:
	var bakes := []
	var queries := []
	for sample in 9:
		var graph := add_graph()
		bakes.append(time(graph.bake))
		if sample == 0:
			queries = ends.map(func(it): return time(graph.find_path.bind(it[0], it[1], null)))
		graph.free()
	return {bake = median(bakes), query = median(queries)}
