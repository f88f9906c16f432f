extends "res://tests/support/platformer_case.gd"
## A layer is read again only where its cells have changed, which must give what a whole
## reading does.

const SIZE := Vector2i(70, 20)


func test_random_edits_give_the_paths_of_a_fresh_bake() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var any_cell := func(): return Vector2i(random.randi() % SIZE.x, random.randi() % SIZE.y)
	build([])
	for round_number in 12:
		for edit in 150 if round_number == 0 else random.randi_range(1, 8):
			var cells := tiles.get_used_cells()
			var is_used := cells and round_number > 0 and edit % 2 == 0
			var cell: Vector2i = (
				cells[random.randi() % cells.size()] if is_used else any_cell.call()
			)
			Levels.paint(tiles, cell, "##-/  "[random.randi() % 6])
		# Godot lists an erased cell until the end of the frame.
		await ticks(round_number % 2)
		graph.bake()
		var fresh := NavGraph2D.new()
		world.add_child(fresh)
		fresh.bake()
		var cells := tiles.get_used_cells()
		for index in cells.size():
			var ends := [cells[index], cells[index - 1]].map(
				func(it): return Levels.feet(it.x, it.y - 1)
			)
			var points := graph.find_path(ends[0], ends[1]).get_points()
			check_eq(points, fresh.find_path(ends[0], ends[1]).get_points(), str(round_number))
		fresh.free()


func test_an_edit_of_the_tile_set_is_read() -> void:
	build(["", "####------------####"])
	graph.bake()
	check(_is_bridged())
	var source: TileSetAtlasSource = tiles.tile_set.get_source(0)
	source.get_tile_data(Levels.atlas_coords(tiles, "-"), 0).set_collision_polygons_count(0, 0)
	graph.bake()
	check(not _is_bridged())


func test_a_cell_past_sixteen_bits_is_not_taken_for_a_near_one() -> void:
	build(["", "####            ####"])
	graph.bake()
	for x in range(4, 16):
		Levels.paint(tiles, Vector2i(65536 + x, 1), "#")
	graph.bake()
	check(not _is_bridged())


func _is_bridged() -> bool:
	return graph.find_path(Levels.feet(1, 0), Levels.feet(18, 0)).is_complete()
