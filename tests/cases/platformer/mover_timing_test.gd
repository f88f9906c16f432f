extends "res://tests/support/mover_case.gd"
## Real bodies that get past movers, and on and off them, in time.

const Platforms := preload("res://tests/fixtures/platforms.gd")


func test_it_passes_a_crusher_between_strokes_and_a_flame_while_it_is_off() -> void:
	for rate in [30, 60, 120]:
		for add in [add_crusher, add_flame]:
			set_tick_rate(rate)
			build(CORRIDOR)
			var danger: Node2D = add.call()
			var walkers := ["box", "capsule", "circle"].map(
				func(it): return spawn(WEST, Walker.new(it))
			)
			var hits := walkers.map(func(it): return record_hits(it, [danger]))
			for walker in walkers:
				walker.agent.move_to(EAST)
				await seconds(0.8)
			await until(func(): return walkers.all(func(it): return it.results), 10)
			for walker in walkers:
				check_arrival(walker, walker.results.front(), EAST, str(rate))
			check_eq(hits, [[], [], []], str(rate))
			check(walkers.any(func(it): return NavAgent2D.STATE_WAITING in it.states))
			empty_world()


func test_there_is_no_path_where_the_crossing_never_fits() -> void:
	build(CORRIDOR)
	await learn([add_flame("animation", 0.5)])
	await check_no_way(spawn(WEST), EAST)
	check("never leaves time" in graph.explain(WEST, EAST), graph.explain(WEST, EAST))
	check("comes to the goal" in graph.explain(WEST, Vector2(160, 48)))


func test_it_crosses_under_a_lift_while_that_is_up() -> void:
	build(
		[
			"#                  #",
			"#                  #",
			"#                  #",
			"####################"
		]
	)
	var lift := Platforms.make([Vector2(160, 40), Vector2(160, -24)], {wait_time = 2.0}, 48)
	world.add_child(lift)
	allow_message("none of its stops is a dock")
	var walker := spawn_with(WEST, {can_ride_platforms = false, jump_height = 0.0})
	var hits := record_hits(walker, [lift])
	for goal in [EAST, WEST]:
		await check_trip(walker, goal)
	check_eq(hits, [])


func test_it_jumps_on_and_off_animated_lifts_that_are_level_with_no_ledge() -> void:
	for lift in [[210, 4.0], [295, 8.0]]:
		var rows := []
		rows.resize(1 + lift[0] / 16)
		rows.fill("")
		build(["", "        ####"] + rows + ["####"])
		var low := Levels.feet(0, rows.size() + 1)
		var bottom := Vector2(96, low.y - 21)
		add_mover(
			Movers.shuttle(
				Movers.deck(), "idle animation", bottom, bottom + Vector2.UP * lift[0], lift[1] / 2
			)
		)
		var walker := spawn(low)
		await check_trip(walker, Levels.feet(11, 0), str(lift))
		check_eq(walker.flights().slice(0, 2), [NavPath2D.LINK_JUMP, NavPath2D.LINK_RIDE])
		await check_trip(walker, low, str(lift))
		empty_world()


func test_an_order_waits_for_a_tweened_or_scripted_ferry_to_be_learned() -> void:
	for driver in ["tween", "idle script"]:
		build(BANKS)
		add_ferry(driver)
		var walker := spawn(LEFT)
		var follower := spawn(LEFT, Walker.new("capsule"))
		follower.agent.follow(walker)
		await check_trip(walker, RIGHT, driver)
		check_eq(walker.states[0], NavAgent2D.STATE_WAITING)
		check(await until(func(): return follower.position.distance_to(RIGHT) < 2, 12), driver)
		empty_world()


func test_a_moving_platform_with_no_dock_is_jumped_onto() -> void:
	build(BANKS)
	world.add_child(Platforms.make(FERRY, {wait_time = 0.0}))
	expect_message("none of its stops is a dock")
	var walker := spawn(LEFT)
	await check_trip(walker, RIGHT)
	await check_no_way(spawn_with(LEFT, {can_ride_platforms = false}), RIGHT)


func test_it_docks_at_one_end_of_a_moving_platform_and_jumps_at_the_other() -> void:
	build(BANKS)
	world.add_child(Platforms.make([Vector2(80, 16), FERRY[1]]))
	var rider := spawn(Vector2(80, 16))
	await seconds(1.5)
	await check_trips([[spawn(LEFT), RIGHT], [spawn(RIGHT), LEFT], [rider, RIGHT]])


func test_it_changes_decks_and_crosses_platforms_that_vanish() -> void:
	var rows := ["", "####                    ####"]
	build(rows)
	add_mover(Movers.shuttle(Movers.deck(), "animation", Vector2(100, 16), Vector2(190, 16), 2))
	add_mover(Movers.shuttle(Movers.deck(), "remote", Vector2(350, 10), Vector2(260, 10), 1.55))
	await check_trips([[spawn(LEFT), Levels.feet(27, 0)]], "decks", 60)
	empty_world()

	build(rows)
	for index in 5:
		var stone := Levels.block(Rect2(-14, 0, 28, 8))
		stone.get_child(0).name = "Shape"
		add_mover(Movers.blinker(stone, "animation", Vector2(104 + 60 * index, 20), 2, 1, -index))
	await check_trip(spawn(LEFT), Levels.feet(27, 0))


func test_a_walker_that_cannot_jump_steps_onto_a_deck_that_comes_level() -> void:
	build(BANKS)
	add_mover(Movers.shuttle(Movers.deck(), "animation", Vector2(84, 16), Vector2(236, 16), 2, 1))
	var trips := []
	for kind in ["box", "capsule"]:
		var walker := Walker.new(kind, Vector2(12.8, 14.4), profile({jump_height = 0.0}))
		trips.append([spawn(LEFT, walker), RIGHT])
	await check_trips(trips)


func test_it_uses_an_air_jump_to_get_onto_a_deck() -> void:
	build(BANKS)
	add_mover(Movers.shuttle(Movers.deck(), "animation", Vector2(80, -60), Vector2(240, -60), 2))
	await check_no_way(spawn(LEFT), RIGHT)
	var walker := spawn_with(LEFT, {air_jumps = 1})
	var air_jumps := []
	walker.agent.air_jumped.connect(func(): air_jumps.append(walker.position))
	await check_trip(walker, RIGHT)
	check(air_jumps and air_jumps[0].x < 160, str(air_jumps))


func test_a_dasher_keeps_its_timing() -> void:
	build(CORRIDOR)
	var flame := add_flame()
	var walker := spawn_with(WEST, {dash_distance = 4.0})
	var hits := record_hits(walker, [flame])
	for goal in [EAST, WEST, EAST]:
		await check_trip(walker, goal)
	check_eq(hits, [])


func test_no_deck_takes_it_through_a_closed_zone() -> void:
	build(BANKS)
	add_ferry()
	var zone := NavZone2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = Vector2(8, 400)
	zone.add_child(shape)
	zone.position = Vector2(160, 0)
	zone.blocked = true
	world.add_child(zone)
	var walker := spawn(LEFT)
	await check_no_way(walker, RIGHT)
	zone.blocked = false
	await check_trip(walker, RIGHT)


func test_one_who_is_knocked_under_a_crusher_or_stopped_there_leaves() -> void:
	build(CORRIDOR)
	var crusher := add_crusher()
	var knocked := spawn(Vector2(120, 48))
	var stopped := spawn(Vector2(120, 48))
	var hits := [record_hits(knocked, [crusher]), record_hits(stopped, [crusher])]
	await seconds(2.5)
	knocked.agent.apply_knockback(Vector2(300, 0), 0.2)
	stopped.agent.move_to(EAST)
	await until(func(): return stopped.position.x > 150, 5)
	stopped.agent.stop()
	await seconds(6)
	check(knocked.has_touched(Rect2(150, 20, 20, 20)), "it was never under it")
	check_eq(hits, [[], []])
	check_eq([knocked.results, stopped.results], [[], [NavAgent2D.RESULT_CANCELLED]])


func test_a_rebake_a_stun_or_a_queued_goal_in_mid_ride_does_no_harm() -> void:
	build(BANKS)
	add_ferry()
	var walker := spawn(LEFT)
	walker.agent.move_to(RIGHT)
	walker.agent.queue_move(LEFT)
	await reach_state(walker, NavAgent2D.STATE_RIDING)
	check(walker.agent.get_current_path().is_complete())
	check(walker.agent.find_path(LEFT).is_complete())
	Levels.paint(tiles, Vector2i(20, 1), "#")
	graph.bake()
	walker.agent.suspend(2.0)
	check_arrival(walker, await result_of(walker), LEFT)
	check(walker.has_touched(Rect2(RIGHT - Vector2(2, 4), Vector2(4, 4))))


func test_a_jump_at_a_deck_that_is_freed_turns_back() -> void:
	build(BANKS)
	var ferry := add_ferry()
	var walker := spawn(LEFT)
	walker.agent.move_to(RIGHT)
	await walker.agent.jumped
	await ticks(8)
	ferry.get_parent().queue_free()
	check_eq(await result_of(walker), NavAgent2D.RESULT_UNREACHABLE)
	check(walker.is_on_floor() and walker.position.x < 71, str(walker.position))
