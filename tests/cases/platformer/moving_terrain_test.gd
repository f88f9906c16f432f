extends "res://tests/support/platformer_case.gd"
## Nothing that moves causes endless rebakes, and a platform can be put elsewhere at any time.

const Platforms := preload("res://tests/fixtures/platforms.gd")
const BANKS := ["            ", "###      ###"]
const FERRY := [Vector2(64, 16), Vector2(128, 16)]


func test_an_animated_shape_is_left_out_with_one_warning() -> void:
	for is_hazard in [false, true]:
		build(BANKS)
		var area := Levels.cells(4, -3)
		var thing: Node2D = Levels.area(area) if is_hazard else Levels.block(area)
		thing.name = "Thing%d" % int(is_hazard)
		thing.add_to_group("nav_hazard" if is_hazard else "doors")
		world.add_child(thing)
		expect_message('%s" is left out. It moves' % thing.name)
		await _check_few_bakes(func(): thing.get_child(0).position.y += 0.1)
		empty_world()


func test_a_platform_with_no_stops_that_a_script_moves_is_left_out() -> void:
	build(BANKS)
	var platform := Platforms.make(FERRY, {stops = PackedVector2Array()})
	world.add_child(platform)
	expect_message("is left out. It moves")
	await _check_few_bakes(func(): platform.position += Vector2(0.1, 0))


func test_a_platform_that_keeps_changing_is_ridden_again_once_it_has_stopped() -> void:
	build(BANKS)
	var platform := Platforms.make(FERRY)
	world.add_child(platform)
	expect_message("keep changing")
	await _check_few_bakes(func(): platform.speed += 0.01)
	check(not _can_cross())
	check(await until(_can_cross, 3))


func test_bake_takes_back_what_has_moved_when_nothing_is_watched() -> void:
	build(BANKS)
	var bridge := Levels.block(Levels.cells(3, 1, 6, 1))
	world.add_child(bridge)
	expect_message("is left out. It moves")
	await _check_few_bakes(func(): bridge.position.x += 0.001)
	graph.auto_rebake = false
	check(not _can_cross())
	graph.bake()
	check(_can_cross())


func test_a_platform_takes_its_stops_along_when_it_is_put_elsewhere() -> void:
	for delay in [0, 1, 30]:
		var platform := Platforms.make(FERRY, {wait_time = 0.0})
		world.add_child(platform)
		if delay:
			await ticks(delay)
		platform.position += Vector2(200, 40)
		await ticks(10)
		check_near(platform.get_stop_position(1), FERRY[1] + Vector2(200, 40), 1.0, str(delay))


func _can_cross() -> bool:
	return graph.find_path(Vector2(8, 16), Vector2(184, 16)).is_complete()


func _check_few_bakes(animate: Callable) -> void:
	await ticks(2)
	var bakes := record_bakes()
	for tick in 240:
		animate.call()
		await ticks(1)
	check(bakes.size() <= 4, "%d bakes" % bakes.size())
