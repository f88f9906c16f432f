extends "res://tests/bench/bench.gd"
## What a graph costs each frame for watching a level that does not change.

const SIZE := Vector2i(1280, 160)
const FRAMES := 600


func run() -> void:
	var layer := tower(SIZE)
	var setups := []
	for index in 5:
		var copy := layer.duplicate()
		setups.append(time(add_child.bind(copy)) + time(copy.update_internals))
		copy.free()
	add_child(layer)
	await time_frames(10)
	var without := _mean(await time_frames(FRAMES))
	add_graph().bake()
	await time_frames(60)
	var frames := await time_frames(FRAMES)
	var work := "Watching %d tiles, a mean frame" % layer.get_used_cells().size()
	report(work, _mean(frames) - without, median(setups), 0.002)
	note("a frame in which it reads the layer takes %.2f ms" % percentile(frames, 0.96))


func _mean(values: Array) -> float:
	return values.reduce(func(sum, it): return sum + it) / values.size()
