extends "res://tests/bench/bench.gd"
## Path queries on the small tower, beside AStar2D.

const PAIRS := 2000
const CELLS := 60


func run() -> void:
	var layer := tower(SMALL)
	var standing := layer.get_used_cells()
	add_child(layer)
	var graph := add_graph()
	graph.bake()
	var astar := _astar(layer)
	var pairs := []
	for pair in PAIRS:
		pairs.append([random.randi() % standing.size(), random.randi() % standing.size()])
	var ends := pairs.map(func(it): return it.map(astar.get_point_position))
	var profile: MovementProfile = graph.profiles[0]
	var theirs := func(it): return 1000 * time(astar.get_point_path.bind(it[0], it[1]))
	var ours := func(it): return 1000 * time(graph.find_path.bind(it[0], it[1], profile))
	var baseline := pairs.map(theirs)
	var times := ends.map(ours)
	report("find_path, small tower", median(times), median(baseline), 0.1, "us")
	note(
		(
			"99th percentile %.0f us against %.0f"
			% [percentile(times, 0.99), percentile(baseline, 0.99)]
		)
	)
	for pair in PAIRS:
		baseline[pair] = theirs.call(pairs[pair])
		times[pair] = ours.call(ends[pair])
	note("interleaved, %.1f us against %.1f" % [median(times), median(baseline)])

	var walled_in := _wall_in(layer, standing)
	graph.bake()
	var is_free := func(point): return walled_in.all(func(it): return it.distance_to(point) > 48)
	ends = ends.filter(func(it): return it.all(is_free))
	var reachable := _time_answers(graph, ends, true)
	ends = ends.map(func(it): return [it[0], walled_in[random.randi() % CELLS]])
	var unreachable := _time_answers(graph, ends, false)
	report("Telling that a goal is walled in", median(unreachable), median(reachable), 0.2, "us")
	var partial := func(it):
		return time(func(): graph.find_path(it[0], it[1], profile).get_points())
	note("with the path to the nearest place, %.1f us" % (1000 * median(ends.map(partial))))


## The microseconds of each query whose `is_complete()` gives `expected`.
func _time_answers(graph: NavGraph2D, ends: Array, expected: bool) -> Array:
	var profile: MovementProfile = graph.profiles[0]
	var times := []
	for pair in ends:
		var start := Time.get_ticks_usec()
		var answer := graph.find_path(pair[0], pair[1], profile).is_complete()
		var taken := Time.get_ticks_usec() - start
		if answer == expected:
			times.append(taken)
	if times.size() < ends.size():
		note("%d of %d pairs are of the other kind" % [ends.size() - times.size(), ends.size()])
	return times


## Puts a box over random spots, and returns those.
func _wall_in(layer: TileMapLayer, standing: Array[Vector2i]) -> Array:
	var spots := []
	for spot in CELLS:
		spots.append(spot_on(standing))
		var cell := layer.local_to_map(spots.back() + Vector2.UP)
		for offset in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP]:
			Levels.paint(layer, cell + offset, "#")
	return spots


## One point for each standing cell, joined to its neighbours, and from each platform's end to the
## cells within 4 columns on its own row and 3 rows up and down.
func _astar(layer: TileMapLayer) -> AStar2D:
	var astar := AStar2D.new()
	var ids := {}
	for cell in layer.get_used_cells():
		ids[cell] = ids.size()
		astar.add_point(ids[cell], Levels.feet(cell.x, cell.y - 1))
	for cell in ids:
		var reach := [Vector2i.RIGHT]
		if not (cell + Vector2i.LEFT in ids and cell + Vector2i.RIGHT in ids):
			for y in [-3, 0, 3]:
				reach.append_array(range(-4, 5).map(func(x): return Vector2i(x, y)))
		for offset in reach:
			if offset and cell + offset in ids:
				astar.connect_points(ids[cell], ids[cell + offset])
	return astar
