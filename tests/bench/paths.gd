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
	var baseline := pairs.map(func(it): return time(astar.get_point_path.bind(it[0], it[1])))
	var ends := pairs.map(func(it): return it.map(astar.get_point_position))
	var times := _time_paths(graph, ends, true)
	report("find_path, small tower", median(times) * 1000, median(baseline) * 1000, 1 / 3.0, "us")
	note(
		(
			"99th percentile %.0f us against %.0f"
			% [percentile(times, 0.99) * 1000, percentile(baseline, 0.99) * 1000]
		)
	)

	var walled_in := _wall_in(layer, standing)
	graph.bake()
	var is_free := func(point): return walled_in.all(func(it): return it.distance_to(point) > 48)
	ends = ends.filter(func(it): return it.all(is_free))
	var reachable := _time_paths(graph, ends, true)
	ends = ends.map(func(it): return [it[0], walled_in[random.randi() % CELLS]])
	var unreachable := _time_paths(graph, ends, false)
	report(
		"find_path to a walled-in goal",
		median(unreachable) * 1000,
		median(reachable) * 1000,
		1,
		"us"
	)
	var nearest := func(it): return [it[0], graph.find_path(it[0], it[1]).get_points()[-1]]
	var same_ends := _time_paths(graph, ends.map(nearest), true)
	note("asking for the places where those paths end takes %.0f us" % (median(same_ends) * 1000))


func _time_paths(graph: NavGraph2D, ends: Array, is_complete: bool) -> Array:
	var as_meant := ends.filter(
		func(it): return graph.find_path(it[0], it[1]).is_complete() == is_complete
	)
	if as_meant.size() < ends.size():
		note(
			(
				"%d of %d pairs are left out for being the other kind"
				% [ends.size() - as_meant.size(), ends.size()]
			)
		)
	return as_meant.map(func(it): return time(graph.find_path.bind(it[0], it[1], null)))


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
