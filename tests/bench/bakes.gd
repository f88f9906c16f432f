extends "res://tests/bench/bench.gd"
## Bakes, beside Godot's own setting up of the same tiles.

const RUNS := 15


func run() -> void:
	for size in [SMALL, LARGE]:
		var times := {setup = [], full = [], edit = [], stall = [], load = []}
		var layer := tower(size)
		for round_number in RUNS:
			await _measure(layer.duplicate(), times)
		var baseline := median(times.setup)
		report(
			"Full bake, %d tiles" % layer.get_used_cells().size(), median(times.full), baseline, 0.8
		)
		if size == SMALL:
			note("a rebake after one tile edit takes %.2f ms" % median(times.edit))
		else:
			report("Rebake after one tile edit", median(times.edit), baseline, 0.01)
			report("Loading a baked asset", median(times.load), baseline, 0.3)
			report("Main-thread stall of bake_async", median(times.stall), baseline, 0.1)
		layer.free()


func _measure(layer: TileMapLayer, times: Dictionary) -> void:
	times.setup.append(time(add_child.bind(layer)) + time(layer.update_internals))
	await get_tree().process_frame
	var graph := add_graph()
	times.full.append(time(graph.bake))
	var cells := layer.get_used_cells()
	layer.erase_cell(cells[random.randi() % cells.size()])
	times.edit.append(time(graph.bake))
	ResourceSaver.save(graph.bake_to_data(), "user://bench.res")
	graph.free()

	graph = add_graph()
	var load_asset := func():
		graph.baked_data = ResourceLoader.load(
			"user://bench.res", "", ResourceLoader.CACHE_MODE_IGNORE
		)
		graph.bake()
	times.load.append(time(load_asset))
	if graph.is_baked_data_stale():
		push_error("The asset was not used.")
	graph.free()
	DirAccess.remove_absolute("user://bench.res")
	await time_frames(2)

	graph = add_graph()
	var longest := time(graph.bake_async)
	while graph.is_baking():
		# As a game waits for the screen, rather than taking a core from the bake.
		OS.delay_msec(8)
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		longest = maxf(longest, (Time.get_ticks_usec() - start) / 1000.0)
	times.stall.append(longest)
	graph.free()
	layer.free()
