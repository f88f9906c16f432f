extends "res://tests/support/platformer_case.gd"
## Tiles and bodies with a constant velocity.

const ROWS := ["", "#####cccccccccc#####"]
const WEST := Vector2(24, 16)
const MIDDLE := Vector2(168, 16)
const EAST := Vector2(296, 16)


func test_it_arrives_on_a_belt_once_and_holds_its_place() -> void:
	for speed in [-90.0, -60.0, -25.0, 25.0, 60.0, 90.0]:
		for is_body in [false, true]:
			set_tick_rate(30 if is_body else 60)
			_build_belt(speed, is_body)
			var walkers := [spawn(WEST), spawn(EAST, Walker.new("capsule"))]
			var title := "%s, %s" % [speed, is_body]
			for walker in walkers:
				walker.agent.move_to(MIDDLE)
				walker.agent.move_finished.connect(
					func(_result): check_near(walker.position, MIDDLE, 1.0, title)
				)
			await until(func(): return walkers.all(func(it): return it.results), 10)
			await seconds(1)
			for walker in walkers:
				check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED], title)
				check_eq(SurefootProbe.get_setbacks(walker.agent), 0, title)
				if absf(speed) < 80:
					check_near(walker.position, MIDDLE, 1.0, title)
					check_eq(walker.agent.get_state(), NavAgent2D.STATE_IDLE, title)
			empty_world()


func test_a_belt_that_is_too_fast_is_jumped_along_or_is_one_way() -> void:
	_build_belt(-100.0)
	await check_trip(spawn(WEST), EAST)
	var walker := spawn_with(EAST, {jump_height = 0.0})
	await check_trip(walker, WEST)
	await check_no_way(walker, EAST)
	check(not walker.agent.get_reach().has_point(EAST))
	check(not graph.get_reach(EAST, walker.agent.profile).has_way_back(WEST))


func test_a_path_takes_as_long_as_it_says_and_a_reversed_belt_is_noticed() -> void:
	var belt := _build_belt(40.0, true)
	var walker := spawn_with(WEST, {jump_height = 0.0})
	for speed in [40.0, -40.0]:
		belt.constant_linear_velocity.x = speed
		walker.agent.teleport(WEST)
		await seconds(0.6)
		var expected := walker.agent.find_path(EAST).get_duration()
		var start := Engine.get_physics_frames()
		await check_trip(walker, EAST)
		check_near((Engine.get_physics_frames() - start) / 60.0, expected, 0.35, str(speed))


func test_it_jumps_a_gap_from_the_end_of_a_belt() -> void:
	for speed in [-60.0, 60.0, 180.0]:
		build(["", "#####cccccccccc   ##"], {c = {points = Levels.BOX}})
		_run_tiles(speed)
		await check_trip(spawn(WEST), EAST, str(speed))
		empty_world()


func test_a_snapshot_holds_the_belts() -> void:
	_build_belt(33.0)
	check_eq(graph.export_snapshot("user://belt.ron"), OK)
	check("speed: 33.0" in FileAccess.get_file_as_string("user://belt.ron"))


func _build_belt(speed: float, is_body := false) -> StaticBody2D:
	build(ROWS, {c = {points = [] if is_body else Levels.BOX}})
	if not is_body:
		_run_tiles(speed)
		return null
	var belt := Levels.block(Levels.cells(5, 1, 10, 1))
	belt.constant_linear_velocity.x = speed
	world.add_child(belt)
	return belt


func _run_tiles(speed: float) -> void:
	var atlas: TileSetAtlasSource = tiles.tile_set.get_source(0)
	var data := atlas.get_tile_data(Levels.atlas_coords(tiles, "c"), 0)
	data.set_constant_linear_velocity(0, Vector2(speed, 0))
	tiles.update_internals()
