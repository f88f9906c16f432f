extends "res://tests/support/platformer_case.gd"
## What scripts get away with on the engine's own classes works on ours.

const FLOOR := ["     ", "#####"]


func test_array_properties_take_any_array() -> void:
	var marker := Marker2D.new()
	world.add_child(marker)
	var markers: Array[Marker2D] = [marker]
	for case in [
		["NavGraph2D", "hazards", [^"../Lava"]],
		["NavGraph2D", "profiles", [MovementProfile.new(), null]],
		["NavGraph2D", "agent_scenes", [PackedScene.new()]],
		["NavTileTypes", "overrides", [NavTileOverride.new()]],
		["GroundChaser", "patrol_points", [marker]],
		["FlyingChaser", "patrol_points", markers],
	]:
		var object = ClassDB.instantiate(case[0])
		object[case[1]] = case[2]
		check_eq(object[case[1]], case[2], case[1])
		check(object[case[1]].is_typed(), case[1])
		if object is Node:
			object.free()


func test_a_string_is_a_path_and_an_entry_of_no_use_is_named() -> void:
	build(FLOOR)
	var lava := Levels.area(Levels.cells(2, -9, 1, 11))
	lava.name = "Lava"
	world.add_child(lava)
	var entries: Array = [7, "../Lava"]
	expect_message("entry 0 of hazards is left empty")
	graph.set_hazards(entries)
	check(not graph.find_path(Levels.feet(0, 0), Levels.feet(4, 0)).is_complete())


func test_masks_take_negative_numbers() -> void:
	for case in [
		["NavGraph2D", "collision_mask"],
		["EnemyProjectile2D", "hit_layers"],
		["ClickInput", "click_mask"],
		["ClickInput", "ground_mask"],
		["NavMeshPathProvider", "navigation_layers"],
	]:
		var node = ClassDB.instantiate(case[0])
		node[case[1]] = ~2
		check_eq(node[case[1]], 0xFFFFFFFD, case[1])
		node.free()


func test_a_bakes_callback_can_free_the_level() -> void:
	var level := Levels.layer(FLOOR)
	graph = NavGraph2D.new()
	level.add_child(graph)
	world.add_child(level)
	graph.bake_async(func(): level.free())
	var id := level.get_instance_id()
	while is_instance_id_valid(id):
		await ticks(1)
	check_eq(world.get_child_count(), 0)


func test_tile_types_can_be_for_one_tile_set_and_a_duplicate_is_its_own() -> void:
	build(FLOOR)
	var decor := Levels.layer(["  .", "", ""])
	world.add_child(decor)
	var types := NavTileTypes.new()
	types.set_kind(0, Levels.atlas_coords(decor, "."), NavTileOverride.KIND_HAZARD)
	types.duplicate().set_kind(0, Levels.atlas_coords(decor, "."), NavTileOverride.KIND_EMPTY)
	graph.tile_types = types
	for tile_set in [null, tiles.tile_set, decor.tile_set]:
		types.tile_set = tile_set
		graph.bake()
		var path := graph.find_path(Levels.feet(0, 0), Levels.feet(4, 0))
		check_eq(NavPath2D.LINK_JUMP in path.get_link_types(), tile_set != tiles.tile_set)
