extends "res://tests/support/ladder_case.gd"
## What counts as a ladder.


func test_layers_and_areas_are_ladders_by_name_group_or_list() -> void:
	for make in [ladder_layer, func(): return Levels.area(SHAFT)]:
		for mark in [
			func(it): it.name = "OldLADDER2",
			func(it): it.add_to_group("nav_ladder"),
			func(it): graph.ladders = [graph.get_path_to(it)],
		]:
			build(TOWER)
			var ladder: Node2D = make.call()
			world.add_child(ladder)
			mark.call(ladder)
			await check_trip(spawn(GROUND), ROOF, ladder.get_class())
			empty_world()


func test_a_tile_is_a_ladder_by_its_override() -> void:
	build(TOWER)
	for y in range(6, 15):
		Levels.paint(tiles, Vector2i(4, y), ".")
	graph.tile_types = NavTileTypes.new()
	graph.tile_types.set_kind(0, Levels.atlas_coords(tiles, "."), NavTileOverride.KIND_LADDER)
	var walker := spawn(GROUND)
	await check_trip(walker, ROOF)
	await check_trip(walker, GROUND)


func test_a_ladder_with_solid_colliders_on_a_physics_layer_of_its_own_is_climbed() -> void:
	build(TOWER)
	var ladder := ladder_layer("#")
	ladder.name = "Ladders"
	ladder.tile_set.set_physics_layer_collision_layer(0, 0b10)
	world.add_child(ladder)
	check(graph.find_path(GROUND, ROOF).is_complete())
	await check_trip(spawn(GROUND), ROOF)


func test_a_layer_of_a_tile_map_is_a_ladder_by_its_name() -> void:
	build(TOWER)
	var map := TileMap.new()
	map.tile_set = tiles.tile_set
	map.set_layer_name(0, "Ladders")
	for y in range(5, 15):
		map.set_cell(0, Vector2i(4, y), 0, Levels.atlas_coords(tiles, "."))
	world.add_child(map)
	await check_trip(spawn(GROUND), ROOF)


func test_a_ladder_of_one_area_for_each_rung_is_one_ladder() -> void:
	build(TOWER)
	for y in range(5, 15):
		# As scene tiles often are: a little smaller than their cells.
		var rung := Levels.area(Levels.cells(4, y).grow(-1))
		rung.add_to_group("nav_ladder")
		world.add_child(rung)
	var walker := spawn_with(GROUND, {jump_height = 0.0})
	await check_trip(walker, ROOF)
	await check_trip(walker, GROUND)


func test_names_mean_nothing_with_auto_find_ladders_off() -> void:
	build_tower()
	graph.auto_find_ladders = false
	await check_no_way(spawn(GROUND), ROOF)


func test_an_ignored_or_disabled_ladder_is_not_climbed() -> void:
	for remove in [func(it): it.add_to_group("nav_ignore"), func(it): it.enabled = false]:
		remove.call(build_tower())
		await check_no_way(spawn(GROUND), ROOF)
		empty_world()
