extends "res://tests/support/enemy_case.gd"

const RandomLevel := preload("res://tests/support/random_level.gd")


func flyer(where: Vector2, size := Vector2(12.8, 12.8), settings := {}) -> Enemy:
	var enemy := Enemy.new(FlyingAgent2D.new(), null, size)
	enemy.agent.profile = with(FlyingProfile.new(), settings)
	enemy.position = where
	world.add_child(enemy)
	return enemy


func outcome(enemy: Enemy, max_seconds := 20.0) -> int:
	var before := enemy.results.size()
	return (
		enemy.results[-1]
		if await until(func(): return enemy.results.size() > before, max_seconds)
		else -1
	)


func check_flight(enemy: Enemy, to: Vector2, message := "") -> void:
	enemy.agent.move_to(to)
	check_eq(await outcome(enemy), FlyingAgent2D.RESULT_ARRIVED, message)
	check_near(enemy.position, to, 1.0, message)
	check_eq(enemy.velocity, Vector2.ZERO, message)


func test_bodies_of_any_size_reach_random_goals_without_sticking() -> void:
	var random := RandomNumberGenerator.new()
	var flights := 0
	for level_seed in 8:
		random.seed = level_seed
		var level := RandomLevel.make(level_seed)
		world.add_child(level)
		world.add_child(NavGraph2D.new())
		var flyers := []
		for size in [
			Vector2(5, 5), Vector2(12.8, 12.8), Vector2(15, 15), Vector2(22, 28), Vector2(40, 18)
		]:
			var settings := {
				fly_speed = [8.0, 20.0][level_seed % 2], pass_through_one_way = level_seed % 4 < 2
			}
			flyers.append(flyer(level.position + Vector2.UP * 60, size, settings))
		flyers[2].shape.shape = with(CircleShape2D.new(), {radius = 7.5})
		await ticks(2)
		for leg in 5:
			var paths := []
			for enemy in flyers:
				var path := NavPath2D.new()
				while not path.is_complete():
					path = enemy.agent.find_path(
						level.position + Vector2(random.randf() * 40, random.randf() * 18) * CELL
					)
				paths.append(path)
				enemy.agent.move_to(path.get_points()[-1])
				enemy.trail.clear()
			await until(func(): return flyers.all(func(it): return not it.agent.is_moving()), 30.0)
			for index in flyers.size():
				var enemy: Enemy = flyers[index]
				var label := "level %d, leg %d, flyer %d" % [level_seed, leg, index]
				check_eq(enemy.results.pop_back(), FlyingAgent2D.RESULT_ARRIVED, label)
				check_near(enemy.position, paths[index].get_points()[-1], 1.0, label)
				var allowed: float = (
					paths[index].get_duration() + 0.7 * paths[index].get_points().size()
				)
				var arrival := Array(enemy.trail).find_custom(func(it): return it == enemy.position)
				check(arrival / 60.0 < allowed, label + " was slow")
				flights += 1
		clear()
	note("%d flights" % flights)


func test_a_gap_is_taken_only_by_a_body_that_fits() -> void:
	build_room({Rect2i(20, 0, 1, 9): "#"})
	var small := flyer(at(15))
	var large := flyer(at(15), Vector2(20, 20))
	await check_flight(small, at(25))
	await check_flight(large, at(25))
	check(small.extent().position.y > 8 * CELL, "the small one went over")
	check(large.extent().position.y < 0.0, "the large one did not go over")


func test_one_way_floors_are_passed_both_ways_or_gone_round() -> void:
	build_room({Rect2i(10, 5, 11, 1): "-", Rect2i(10, 3, 11, 1): "="})
	world.add_child(Levels.block(Rect2(10 * CELL, 7 * CELL, 11 * CELL, 2), true))
	var ghost := flyer(at(15, 1))
	var solid := flyer(at(15, 1), Vector2(12, 12), {pass_through_one_way = false})
	for goal in [at(15), at(15, 1)]:
		await check_flight(ghost, goal)
		await check_flight(solid, goal)
	check(ghost.extent().size.x < 1.0, "it swerved")
	check(solid.extent().size.x > 5 * CELL, "it did not go round")


func test_hazards_are_kept_clear_of() -> void:
	build_room()
	add_area(Rect2(18, 4, 4, 6), "nav_hazard")
	var enemy := flyer(at(12))
	await check_flight(enemy, at(28))
	var touched := Rect2(Vector2(18, 4) * CELL, Vector2(4, 6) * CELL).grow_individual(
		6.4, 0, 6.4, 12.8
	)
	check(not Array(enemy.trail).any(touched.has_point))
	check(not enemy.agent.has_clear_line(at(12), at(28)))
	check(enemy.agent.has_clear_line(at(12), at(16)))


func test_a_sealed_goal_is_unreachable_or_partial_until_a_rebake_opens_it() -> void:
	build_room({Rect2i(20, 5, 7, 5): "#", Rect2i(21, 6, 5, 4): " "})
	var enemy := flyer(at(12))
	enemy.agent.move_to(at(23))
	check_eq(await outcome(enemy), FlyingAgent2D.RESULT_UNREACHABLE)
	check_near(enemy.position, at(12), 0.1)
	enemy.agent.move_to(at(23), true)
	check_eq(await outcome(enemy), FlyingAgent2D.RESULT_PARTIAL)
	check(enemy.position.distance_to(at(23)) < 4.5 * CELL)
	fill(Rect2i(23, 5, 1, 1), " ")
	await seconds(1.0)
	await check_flight(enemy, at(23))


func test_a_dash_goes_straight_and_a_wall_ends_it() -> void:
	build_room({Rect2i(20, 0, 1, 10): "#"})
	var enemy := flyer(at(5, 5))
	enemy.agent.dash(at(15, 5), 320.0)
	await ticks(10)
	check(enemy.agent.is_dashing())
	check_eq(enemy.agent.get_state(), FlyingAgent2D.STATE_DASHING)
	check_near(enemy.velocity, Vector2(320, 0), 0.1)
	check_eq(await outcome(enemy, 0.4), FlyingAgent2D.RESULT_ARRIVED)
	enemy.agent.dash(at(30, 5), 5000.0)
	check_eq(await outcome(enemy), FlyingAgent2D.RESULT_STUCK)
	check_near(enemy.position.x, 20 * CELL - 6.4, 0.5)
	check(not enemy.agent.is_dashing())


func test_a_knockback_fades_and_the_order_goes_on() -> void:
	build_room()
	var enemy := flyer(at(10, 5))
	enemy.agent.move_to(at(20, 5))
	await seconds(0.5)
	var before := enemy.position
	enemy.agent.apply_knockback(Vector2(-200, 0), 0.5)
	await seconds(0.48)
	check_eq(enemy.agent.get_state(), FlyingAgent2D.STATE_SUSPENDED)
	check_near(enemy.position, before + Vector2(-50, 0), 5.0)
	check(enemy.velocity.length() < 20.0)
	check_eq(await outcome(enemy), FlyingAgent2D.RESULT_ARRIVED)


func test_it_follows_round_a_wall_until_the_target_is_freed() -> void:
	build_room({Rect2i(20, 4, 1, 6): "#"})
	var player := spawn_player(at(22))
	var enemy := flyer(at(17))
	enemy.agent.follow(player, 24.0)
	player.agent.move_to(at(34))
	await seconds(8.0)
	check_near(cells_between(enemy, player), 1.5, 0.2)
	check(enemy.agent.is_target_reachable())
	player.free()
	check_eq(await outcome(enemy), FlyingAgent2D.RESULT_CANCELLED)


func test_it_gets_round_an_unbaked_crate_and_gives_up_at_an_unbaked_wall() -> void:
	build_room()
	var crate := Levels.block(Rect2(15 * CELL, 4 * CELL, CELL, 3 * CELL))
	var wall := Levels.block(Rect2(30 * CELL, -50 * CELL, CELL, 60 * CELL))
	for body in [crate, wall]:
		body.add_to_group("nav_ignore")
		world.add_child(body)
	var enemy := flyer(at(10, 5))
	await check_flight(enemy, at(20, 5))
	enemy.agent.move_to(at(35, 5))
	check_eq(await outcome(enemy, 60.0), FlyingAgent2D.RESULT_STUCK)


func test_the_same_flight_works_at_any_tick_rate_and_far_from_the_origin() -> void:
	for rate in [30, 120]:
		set_tick_rate(rate)
		build_room({Rect2i(20, 0, 1, 9): "#"})
		tiles.position = Vector2(50000, -50000)
		await check_flight(flyer(tiles.position + at(17, 5)), tiles.position + at(23, 5), str(rate))
		clear()


func test_bad_arguments_and_profiles_get_one_warning_each() -> void:
	build_room()
	expect_message("fly_speed is -1")
	expect_message("dash was given")
	expect_message("has_clear_line was given")
	var enemy := flyer(at(10), Vector2(12, 12), {fly_speed = -1.0})
	await check_flight(enemy, at(12))
	for speed in [0.0, NAN]:
		enemy.agent.dash(at(20), speed)
		check_eq(await outcome(enemy), FlyingAgent2D.RESULT_UNREACHABLE)
		check(not enemy.agent.has_clear_line(Vector2.INF, at(3)))
	await check_flight(enemy, at(10))


func test_a_second_enabled_agent_on_a_body_gets_one_warning() -> void:
	build_room()
	expect_message("another agent already moves its body")
	spawn(at(10)).add_child(FlyingAgent2D.new())
	await seconds(1.0)
