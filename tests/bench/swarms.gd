extends "res://tests/bench/bench.gd"
## How a swarm's cost grows with its walkers and with the level.

const TICKS := 600


func run() -> void:
	var costs := {}
	for size in [SMALL, LARGE]:
		var layer := tower(size)
		var cells := layer.get_used_cells()
		add_child(layer)
		var graph := add_graph()
		graph.bake()
		for count in [100000, 10000, 1000]:
			costs[[size, count]] = await _cost(cells, count)
		graph.free()
		layer.free()
	for pair in [[10000, 1000], [100000, 10000]]:
		var work := "A tick of %d walkers, against %d" % pair
		report(work, costs[[SMALL, pair[0]]], costs[[SMALL, pair[1]]], 10)
	for count in [1000, 10000, 100000]:
		var work := "%d on ten times the level" % count
		report(work, costs[[LARGE, count]], costs[[SMALL, count]], 10)


## The median tick.
func _cost(cells: Array[Vector2i], count: int) -> float:
	var target := add_wanderer(cells)
	await time_frames(2)
	var before := megabytes()
	var swarm := add_swarm(cells, count, target)
	await time_frames(30)
	var times := await time_frames(TICKS)
	if count == 100000:
		note("%.0f bytes a walker" % ((megabytes() - before) * 1e6 / count))
	swarm.free()
	target.free()
	return median(times)
