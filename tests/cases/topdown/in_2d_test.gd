extends "res://tests/support/topdown_2d_case.gd"
## The 2D classes, on tiles and on regions.

const MAZE := [
	"#########",
	"#...#...#",
	"#.#.#.#.#",
	"#.#...#.#",
	"#.#####.#",
	"#.......#",
	"#########",
]
const FIELD := Rect2(-400, -400, 800, 800)


func test_they_have_the_members_of_the_3d_classes() -> void:
	var only_3d := ["ground_mask", "ray_distance"]
	for title in ["ClickToMove", "NavMeshPathProvider", "ClickInput"]:
		for list in ["property", "method", "signal", "integer_constant"]:
			var names := []
			for each in [title, title + "2D"]:
				var members := Array(ClassDB.call("class_get_%s_list" % list, each, true))
				members = members.map(func(it): return it if it is String else it.name)
				members.sort()
				names.append(members.filter(func(it): return not only_3d.any(it.contains)))
			check_eq(names[1], names[0])


func test_every_corner_of_a_square_or_isometric_maze_is_walked_without_sticking() -> void:
	for is_isometric in [false, true]:
		var tiles := add_tiles(MAZE, is_isometric)
		var unit := add_unit_2d(tiles.map_to_local(Vector2i(1, 1)))
		unit.mover.tuning = MovementTuning.new()
		unit.mover.tuning.max_stuck_recoveries = 0
		for cell in [Vector2i(5, 1), Vector2i(4, 5), Vector2i(3, 2)]:
			await walks_2d(unit, tiles.map_to_local(cell))
		check_eq(unit.rotation, 0.0)
		unit.free()
		tiles.free()


func test_every_path_among_random_walls_is_completed_by_discs_and_boxes() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var rows := []
	for y in 12:
		rows.append("")
		for x in 12:
			rows[y] += "#" if x % 11 == 0 or y % 11 == 0 or random.randf() < 0.22 else "."
	var tiles := add_tiles(rows)
	NavigationServer2D.map_set_use_async_iterations(tiles.get_navigation_map(), false)
	var cells := tiles.get_used_cells_by_id(0, Vector2i.ZERO)
	var spot := func(): return tiles.map_to_local(cells[random.randi() % cells.size()])
	for size in [0, 14, 22]:
		var unit := add_unit_2d()
		if size > 0:
			unit.get_child(0).shape = RectangleShape2D.new()
			unit.get_child(0).shape.size = Vector2(size, size)
		unit.mover.move_speed = 300.0
		for trip in 25:
			unit.mover.teleport(spot.call())
			unit.mover.move_to(spot.call())
			await has_path(unit)
			await all_finish([unit], 5.0)
		check_eq(unit.results.count(STUCK), 0, "size %d" % size)
		check(unit.results.count(ARRIVED) > 15)
		unit.free()


func test_a_goal_at_or_in_a_wall_is_reached_as_near_as_the_body_fits() -> void:
	add_tiles(MAZE)
	var unit := add_unit_2d(Vector2(112, 48))
	for goal in [Vector2(34, 33), Vector2(20, 20)]:
		unit.mover.move_to(goal)
		await arrives_2d(unit, Vector2(42, 42), 1.0)
		unit.mover.teleport(Vector2(112, 48))


func test_a_field_of_tiles_is_crossed_in_straight_lines() -> void:
	var tiles := add_tiles(range(12).map(func(_row): return ".".repeat(20)))
	var unit := add_unit_2d(tiles.map_to_local(Vector2i.ONE))
	for cell in [Vector2i(18, 7), Vector2i(12, 10), Vector2i(3, 0), Vector2i(19, 4)]:
		unit.mover.move_to(tiles.map_to_local(cell))
		await has_path(unit)
		check_eq(unit.mover.get_current_path().size(), 1, str(cell))


func test_a_tile_that_becomes_a_wall_is_gone_round() -> void:
	var tiles := add_tiles(MAZE)
	var unit := add_unit_2d(tiles.map_to_local(Vector2i(1, 5)))
	var goal := tiles.map_to_local(Vector2i(7, 5))
	unit.mover.move_to(goal)
	await has_path(unit)
	tiles.set_cell(Vector2i(5, 5), 0, Vector2i.RIGHT)
	check(await until_threads(func(): return unit.mover.get_remaining_distance() > 300.0, 5.0))
	await arrives_2d(unit, goal)


func test_speeds_and_distances_are_in_pixels() -> void:
	add_region_2d(FIELD)
	var unit := add_unit_2d()
	var mover := unit.mover
	mover.move_speed = 100.0
	mover.set_speed_modifier("boots", 20.0, 50.0)
	mover.stop_distance = 40.0
	mover.rotate_body = true
	mover.move_to(Vector2(0, 300))
	await has_path(unit)
	check_near(mover.get_remaining_distance(), 260.0, 2.0)
	await seconds(0.5)
	check_near(mover.get_measured_speed(), 180.0, 0.1)
	await arrives_2d(unit, Vector2(0, 260))
	check_near(unit.rotation, PI / 2.0, 0.01)
	check_near(mover.get_facing(), Vector2.DOWN, 0.01)
	mover.dash(Vector2.RIGHT, 64.0, 640.0)
	await seconds(0.3)
	mover.apply_knockback(Vector2(0, 4000), 0.5)
	await seconds(0.6)
	check_near(unit.position, Vector2(64, 400), 0.5)


func test_a_link_is_crossed() -> void:
	add_region_2d(Rect2(-100, -50, 100, 100))
	add_region_2d(Rect2(100, -50, 100, 100))
	var link := NavigationLink2D.new()
	link.end_position = Vector2(100, 0)
	world.add_child(link)
	var unit := add_unit_2d(Vector2(-80, 0))
	var reached := []
	unit.mover.link_reached.connect(func(it, from, to): reached.append([it, from, to]))
	await walks_2d(unit, Vector2(180, 0))
	check_eq(reached, [[link, Vector2.ZERO, Vector2(100, 0)]])


func test_a_group_passes_a_door_in_tiles_and_forms_up() -> void:
	var rows := [".....#.....", ".....#.....", "...........", ".....#.....", ".....#....."]
	var tiles := add_tiles(
		["#".repeat(13)] + rows.map(func(it): return "#%s#" % it) + ["#".repeat(13)]
	)
	var units := []
	for index in 9:
		units.append(
			add_unit_2d(tiles.map_to_local(Vector2i(2 + index % 3, 2 + floori(index / 3.0))))
		)
	await walks_2d(units[0], units[0].position)
	var middle := tiles.map_to_local(Vector2i(10, 3))
	var places: Array = MoveGroup.move(units, middle, MoveGroup.FORMATION_GRID, Vector2.RIGHT)
	await all_finish(units, 15.0)
	await seconds(1.5)
	for index in units.size():
		check_eq(units[index].mover.get_last_result(), ARRIVED)
		check_near(units[index].position, places[index], 2.0)
	check(closest(units) > 19.0)


func test_clicks_move_attack_and_use_and_not_through_a_wall() -> void:
	var tiles := add_tiles(MAZE)
	tiles.position = Vector2(-500, 70)
	var camera := Camera2D.new()
	camera.position = tiles.position
	camera.zoom = Vector2(1.5, 1.5)
	world.add_child(camera)
	var input := ClickInput2D.new()
	input.attack_range = 80.0
	var unit := add_unit_2d(tiles.to_global(tiles.map_to_local(Vector2i(1, 1))), [input])
	await ticks(2)
	var spot := unit.position + Vector2(64, 0)
	await click_2d(spot)
	check_eq(world.get_viewport().find_children("*", "MoveMarker2D", true, false).size(), 1)
	await arrives_2d(unit, spot)
	var hostile := add_unit_2d(spot + Vector2(64, 0))
	hostile.add_to_group("hostile")
	var seen := []
	input.attack_requested.connect(func(it): seen.append([it, unit.position.x > spot.x + 32]))
	await ticks(2)
	await click_2d(hostile.position)
	await until(func(): return not seen.is_empty(), 4.0)
	check_eq(seen, [[hostile, true]])
	check_eq(world.get_viewport().find_children("*", "MoveMarker2D", true, false), [])


func test_a_plain_node_and_a_scripts_provider_and_executor_work() -> void:
	var sprite := Sprite2D.new()
	var mover := ClickToMove2D.new()
	sprite.add_child(mover)
	world.add_child(sprite)
	mover.move_to(Vector2(50, 50))
	await seconds(1.0)
	check(mover.get_executor() is NavMeshMovementExecutor)
	check_near(sprite.position, Vector2(50, 50), 0.5)
	var scripted := Scripted.new()
	sprite.add_child(scripted)
	mover.move_to(Vector2.ZERO)
	await seconds(1.5)
	check_near(sprite.position, Vector2.ZERO, 0.5)
	check_near(scripted.walked, 100.0, 2.0)


func test_a_2d_node_under_a_3d_body_says_so() -> void:
	expect_message("its parent is not a CharacterBody2D", 2)
	var body := Node3D.new()
	body.add_child(ClickToMove2D.new())
	body.add_child(ClickInput2D.new())
	world.add_child(body)
	await ticks(5)


class Scripted:
	extends Node
	var walked := 0.0

	func request_path(from: Vector2, to: Vector2, on_complete: Callable) -> void:
		on_complete.call(PackedVector2Array([from, Vector2(to.x, from.y), to]))

	func move(displacement: Vector2) -> void:
		get_parent().position += displacement
		walked += displacement.length()

	func teleport(position: Vector2) -> void:
		get_parent().position = position
