extends "res://tests/support/platformer_case.gd"
## NavSpring2D, with and without the game's own script on the spring.

const SHELF := ["", "      ###", "", "", "", "", "", "", "############"]
const LAUNCH := Vector2(0, -500)


func test_an_agent_launches_itself() -> void:
	build(SHELF)
	var walker := spawn(Levels.feet(0, 7))
	await check_no_way(walker, Levels.feet(7, 0))
	var bakes := record_bakes()
	var spring := _add_spring(Levels.feet(4, 7))
	await until(func(): return bakes.size() > 0, 3.0)
	await check_trip(walker, Levels.feet(7, 0))
	check_eq(walker.flights(), [NavPath2D.LINK_SPRING])
	check(walker.has_touched(Rect2(spring.position - spring.size / 2, spring.size)))

	spring.launch_velocity = LAUNCH / 2
	await until(func(): return bakes.size() > 1, 3.0)
	check(not graph.find_path(Levels.feet(0, 7), Levels.feet(7, 0)).is_complete())


func test_the_games_script_makes_no_second_launch() -> void:
	for rate in [30, 60, 120]:
		empty_world()
		set_tick_rate(rate)
		build(SHELF)
		var launches := _add_script(_add_spring(Levels.feet(4, 7)))
		var walker := _spawn_seen(Levels.feet(0, 7))
		await check_trip(walker, Levels.feet(7, 0), "%d Hz" % rate)
		check_eq(launches.size(), 1)
		check(walker.highest_rise() < 8 + LAUNCH.y ** 2 / (2 * 60 * Levels.CELL))


func test_a_spring_on_top_of_a_solid_block_is_landed_on() -> void:
	build(SHELF)
	Levels.paint(tiles, Vector2i(4, 7), "b")
	_add_spring(Levels.feet(4, 7))
	await check_trip(spawn(Levels.feet(0, 7)), Levels.feet(7, 0))


func test_other_paths_keep_off_it() -> void:
	build(SHELF)
	var launches := _add_script(_add_spring(Levels.feet(4, 7)))
	await check_trip(_spawn_seen(Levels.feet(0, 7)), Levels.feet(10, 7))
	check_eq(launches, [])


func test_a_body_dropped_on_a_spring_steers_off_it() -> void:
	build(SHELF)
	_add_script(_add_spring(Levels.feet(2, 7)))
	var walker := _spawn_seen(Levels.feet(2, 4))
	walker.agent.move_to(Levels.feet(10, 7))
	check_eq(await result_of(walker, 10.0), NavAgent2D.RESULT_ARRIVED)


func test_a_bad_spring_is_left_out_with_one_message() -> void:
	build(SHELF)
	_add_spring(Levels.feet(4, 7)).launch_velocity = Vector2(NAN, 0)
	_add_spring(Levels.feet(2, 7)).size = Vector2(-4, 8)
	expect_message("is left out. Give its launch_velocity a length above 0")
	expect_message("is left out. Give its size a width and a height")
	var walker := spawn(Levels.feet(0, 7))
	await check_trip(walker, Levels.feet(10, 7))
	check_eq(walker.flights(), [])


func _add_spring(feet: Vector2) -> NavSpring2D:
	var spring := NavSpring2D.new()
	spring.position = feet + Vector2.UP * spring.size.y / 2
	spring.launch_velocity = LAUNCH
	world.add_child(spring)
	return spring


# As games do it. Returns an array that grows with each launch.
func _add_script(spring: NavSpring2D) -> Array:
	var launches := []
	var area := Levels.area(Rect2(-spring.size / 2, spring.size))
	area.collision_mask = 2
	area.body_entered.connect(func(body): body.velocity.y = LAUNCH.y)
	area.body_entered.connect(func(body): launches.append(body))
	spring.add_child(area)
	return launches


func _spawn_seen(at: Vector2) -> Walker:
	var walker := Walker.new()
	walker.collision_layer = 2
	return spawn(at, walker)
