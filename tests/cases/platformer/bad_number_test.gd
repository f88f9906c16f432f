extends "res://tests/support/platformer_case.gd"
## Zero, negative, NaN, infinite and huge numbers get one message or a sensible result.

const LEVEL := ["        ", "###  ###"]
const START := Vector2(8, 16)
const NEAR := Vector2(40, 16)
const GOAL := Vector2(120, 16)
## For each setting, the values that are refused and the extreme ones that are not.
const SETTINGS := {
	move_speed = [[0.0, -1.0, NAN, INF, 1e30], [100.0]],
	acceleration = [[-1.0, NAN], [0.0, INF, 1e30]],
	jump_height = [[-1.0, NAN, INF, 1e30], [0.0, 1e-30, 100.0]],
	gravity = [[0.0, -1.0, NAN, INF, 1e30], [1.0, 1e5]],
	fall_gravity_scale = [[0.0, -1.0, NAN, INF, 1e30], [0.1, 100.0]],
	max_fall_speed = [[0.0, -1.0, NAN], [INF, 1e30]],
	max_fall_height = [[-1.0, NAN], [0.0, INF, 1e30]],
	width = [[0.0, -1.0, NAN, INF, 1e30], [0.01, 64.0]],
	height = [[0.0, -1.0, NAN, INF, 1e30], [0.01, 64.0]],
	max_slope_degrees = [[-1.0, 90.0, NAN, INF], [0.0, 80.0]],
	step_height = [[-1.0, NAN, INF, 1e30], [0.0, 4.0]],
	climb_speed = [[0.0, -1.0, NAN, INF, 1e30], [1000.0]],
}


func test_a_bad_profile_setting_is_named_once_however_many_agents_share_it() -> void:
	build(LEVEL)
	var walkers := []
	for setting in SETTINGS:
		expect_message("the profile's %s is" % setting, SETTINGS[setting][0].size())
		for value in SETTINGS[setting][0]:
			var shared := profile({setting: value})
			for copy in 2:
				walkers.append(spawn(START))
				walkers[-1].agent.profile = shared
				walkers[-1].agent.move_to(NEAR)
			check(not graph.find_path(START, NEAR, shared).is_complete())
	await seconds(1)
	for walker in walkers:
		check_eq(walker.results, [NavAgent2D.RESULT_UNREACHABLE])
		check_near(walker.position, START, 0.2)


func test_extreme_settings_that_make_sense_work() -> void:
	build(LEVEL)
	for setting in SETTINGS:
		for value in SETTINGS[setting][1]:
			var walker := spawn_with(START, {setting: value})
			await check_trip(walker, NEAR, "%s = %s" % [setting, value])
			walker.free()


func test_mending_a_profile_is_enough() -> void:
	build(LEVEL)
	var walker := spawn_with(START, {gravity = NAN})
	expect_message("gravity")
	await check_no_way(walker, GOAL)
	walker.agent.profile.gravity = 60
	await check_trip(walker, GOAL)


func test_a_jump_past_the_limits_is_refused_with_advice() -> void:
	build(LEVEL)
	expect_message("a full jump covers", 2)
	await check_no_way(spawn_with(START, {move_speed = 900.0}), GOAL)
	await check_no_way(spawn_with(START, {gravity = 0.01}), GOAL)


func test_from_pixels_with_bad_numbers_warns_and_gives_the_defaults() -> void:
	for numbers in [
		[0, 100, 300, 980],
		[-16, -100, 300, -980],
		[16, 0, 300, 980],
		[16, 100, NAN, 980],
		[16, 100, INF, 980],
		[16, 100, 1e30, 980],
		[16, 100, 300, 0],
		[16, 100, 300, 1e-30],
		[INF, 100, 300, 980],
	]:
		expect_message("from_pixels")
		var movement := MovementProfile.from_pixels(numbers[0], numbers[1], numbers[2], numbers[3])
		check_eq([movement.move_speed, movement.jump_height], [5.0, 3.25], str(numbers))
	check_eq(MovementProfile.from_pixels(16, 100, 0, 980).jump_height, 0.0)


func test_a_bad_cell_size_is_named_once() -> void:
	for size in [-16.0, 1e-9, NAN, INF, 1e30]:
		build(LEVEL)
		expect_message("cell_size")
		graph.cell_size = size
		await seconds(1.5)
		check(not graph.find_path(START, GOAL).is_complete())
		graph.cell_size = 0
		graph.bake()
		await check_trip(spawn(START), GOAL, "after %s" % size)
		empty_world()


func test_positions_that_are_not_finite_are_named_once_for_each_method() -> void:
	build(LEVEL)
	var walker := spawn(START)
	for method in ["move_to", "teleport", "get_closest_point", "apply_knockback"]:
		expect_message(method + " was given")
	expect_message("find_path was given", 2)
	for point in [Vector2(NAN, 0), Vector2(0, INF), -Vector2.INF]:
		await check_no_way(walker, point)
		walker.agent.teleport(point)
		walker.agent.apply_knockback(point, 1.0)
		check_eq(walker.agent.find_path(point).get_points().size(), 0)
		check_eq(graph.find_path(point, GOAL).get_points().size(), 0)
		check_eq(graph.find_path(START, point).get_points().size(), 0)
		graph.get_closest_point(point)
	await check_trip(walker, GOAL)


func test_huge_positions_are_merely_far_away() -> void:
	build(LEVEL)
	var walker := spawn(START)
	for point in [Vector2(1e9, 0), Vector2(-3e38, 3e38), Vector2(20, 1e30)]:
		await check_no_way(walker, point)
		check(not graph.find_path(point, GOAL).is_complete())
		check_near(graph.get_closest_point(point), Vector2(64, 16), 72.0)
	walker.agent.move_to(Vector2(20, -1e30))
	check_arrival(walker, await result_of(walker), Vector2(20, 16))
	walker.agent.move_to(Vector2(1e9, 0), true)
	check_eq(await result_of(walker), NavAgent2D.RESULT_PARTIAL)


func test_an_agent_that_is_sent_absurdly_far_or_fast_can_be_brought_back() -> void:
	build(LEVEL)
	var walker := spawn(START)
	allow_message("apply_knockback")
	allow_message("teleport")
	for send in [
		func(): walker.agent.teleport(Vector2(1e12, 1e12)),
		func(): walker.agent.apply_knockback(Vector2(1e30, -1e30), 0.1),
		func(): walker.agent.apply_knockback(Vector2(1e7, 1e7), 0.1),
	]:
		send.call()
		walker.agent.move_to(GOAL)
		await seconds(0.5)
		walker.agent.teleport(START)
		walker.agent.move_to(GOAL)
		check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_bad_durations_and_distances_do_no_lasting_harm() -> void:
	build(LEVEL)
	var walker := spawn(START)
	for method in ["suspend", "apply_knockback", "follow"]:
		expect_message(method + " was given")
	walker.agent.suspend(NAN)
	walker.agent.suspend(0.0)
	walker.agent.apply_knockback(Vector2.ZERO, NAN)
	walker.agent.apply_knockback(Vector2.ZERO, -1.0)
	await ticks(2)
	check(not walker.agent.is_suspended())
	for forever in [INF, 1e300]:
		walker.agent.suspend(forever)
		await ticks(2)
		check(walker.agent.is_suspended())
		walker.agent.resume()
	var target := spawn(GOAL)
	for distance in [NAN, -5.0]:
		walker.agent.teleport(START)
		walker.agent.follow(target, distance)
		await seconds(3)
		check_near(walker.position, GOAL, 1.0, "at a distance of %s" % distance)


func test_a_bad_speed_multiplier_is_named_once_and_the_old_one_kept() -> void:
	build(LEVEL)
	var walker := spawn(START)
	expect_message("speed_multiplier")
	for multiplier in [-1.0, NAN, INF]:
		walker.agent.speed_multiplier = multiplier
		check_eq(walker.agent.speed_multiplier, 1.0)
	walker.agent.speed_multiplier = 1e30
	await check_trip(walker, GOAL)


func test_a_body_whose_velocity_is_not_finite_is_named_once_and_recovers() -> void:
	build(LEVEL)
	var walker := spawn(START)
	expect_message("not finite")
	for attempt in 3:
		walker.velocity = Vector2(NAN, INF)
		await ticks(2)
	await check_trip(walker, GOAL)


func test_a_collider_that_is_not_finite_is_named_once_and_left_out() -> void:
	build(LEVEL)
	var broken := Levels.block(Rect2(0, 100, 16, 16))
	broken.name = "Broken"
	broken.collision_layer = 0b10
	broken.position.x = NAN
	world.add_child(broken)
	expect_message("Broken")
	await check_trip(spawn(START), GOAL)


func test_a_collider_absurdly_far_away_is_named_once() -> void:
	build(LEVEL)
	world.add_child(Levels.block(Rect2(1e9, 0, 16, 16)))
	expect_message("from the origin")
	await seconds(2)


func test_a_floor_two_million_pixels_long_is_walked() -> void:
	build([])
	world.add_child(Levels.block(Rect2(-1e6, 16, 2e6, 64)))
	await check_trip(spawn(START), GOAL)


func test_a_layer_scaled_to_nothing_does_not_spoil_the_rest() -> void:
	build(LEVEL)
	var shrunk := Levels.layer(["#"])
	shrunk.position.y = 200
	shrunk.scale = Vector2.ZERO
	world.add_child(shrunk)
	await check_trip(spawn(START), GOAL)
