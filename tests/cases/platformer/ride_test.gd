extends "res://tests/support/ride_case.gd"
## Riding a platform from dock to dock.

## A lift in columns 4 and 5 serves the ground and two ledges.
const SHAFT := [
	"          ",
	"      ####",
	"          ",
	"          ",
	"          ",
	"          ",
	"####      ",
	"          ",
	"          ",
	"          ",
	"          ",
	"####  ####",
	"##########",
]
const LIFT := [Vector2(80, 176), Vector2(80, 96), Vector2(80, 16)]
const STOREYS := [Vector2(8, 176), Vector2(8, 96), Vector2(152, 16)]


func test_it_reaches_the_dock_waits_boards_rides_and_leaves() -> void:
	build_ferry()
	await seconds(1.5)
	var walker := spawn(LEFT)
	check(NavPath2D.LINK_RIDE in walker.agent.find_path(RIGHT).get_link_types())
	await check_trip(walker, RIGHT)
	check_eq(walker.flights(), [NavPath2D.LINK_RIDE])
	check_eq(
		walker.states.filter(func(state): return state != NavAgent2D.STATE_WALKING),
		[NavAgent2D.STATE_WAITING, NavAgent2D.STATE_RIDING, NavAgent2D.STATE_IDLE]
	)


func test_it_crosses_whenever_it_sets_out_at_any_pace() -> void:
	for pace in [[32.0, 1.0, 60], [160.0, 1.0, 30], [160.0, 0.4, 120]]:
		set_tick_rate(pace[2])
		var ferry := build_ferry({speed = pace[0], wait_time = pace[1]})
		var trips := []
		for index in 24:
			trips.append([spawn([LEFT, RIGHT][index % 2]), [RIGHT, LEFT][index % 2]])
			trips[-1][0].agent.move_to(trips[-1][1])
			await seconds(ferry.get_cycle_time() / 23)
		await check_trips(trips, str(pace))
		empty_world()


func test_it_crosses_at_any_time_scale_in_any_node_order_and_far_from_the_origin() -> void:
	for trial in [[0.5, Vector2.ZERO], [3.0, Vector2.ZERO], [1.0, Vector2(50000, -50000)]]:
		Engine.time_scale = trial[0]
		world.position = trial[1]
		var early := spawn(LEFT)
		build_ferry({speed = 160.0})
		await check_trips([[early, trial[1] + RIGHT], [spawn(RIGHT), trial[1] + LEFT]], str(trial))
		empty_world()


func test_a_slowed_walker_still_crosses() -> void:
	build_ferry({speed = 160.0})
	var trips := []
	for multiplier in [0.05, 0.2, 4.0]:
		trips.append([spawn(Vector2(52, 16)), Vector2(268, 16)])
		trips[-1][0].agent.speed_multiplier = multiplier
	await check_trips(trips)


func test_two_platforms_that_meet_at_one_ledge_are_ridden_in_turn() -> void:
	build(["", "####        #       ####"])
	add_platform([Vector2(80, 16), Vector2(176, 16)], {speed = 100.0})
	add_platform([Vector2(304, 16), Vector2(224, 16)], {speed = 70.0})
	var walker := spawn_with(LEFT, {jump_height = 0.0})
	await check_trip(walker, Vector2(376, 16))
	check_eq(walker.flights(), [NavPath2D.LINK_RIDE, NavPath2D.LINK_RIDE])


func test_solid_riders_queue_and_all_get_across() -> void:
	build_ferry({speed = 160.0})
	var walkers := []
	for index in 3:
		walkers.append(spawn(Levels.feet(2 - index, 0)))
		walkers[-1].collision_layer = 1
		walkers[-1].agent.move_to(Levels.feet(19 - index, 0))
	await until(func(): return walkers.all(func(it): return it.results), 40)
	for walker in walkers:
		check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED], "at %s" % walker.position)


func test_a_knockback_on_board_is_recovered_from() -> void:
	build_ferry()
	for push in [Vector2(-40, 0), Vector2(40, -150)]:
		var walker := await start_riding()
		walker.agent.apply_knockback(push, 0.3)
		check_arrival(walker, await result_of(walker), RIGHT, str(push))


func test_a_platform_that_is_switched_off_in_mid_ride_ends_the_order_and_delivers_later() -> void:
	var ferry := build_ferry()
	var walker := await start_riding()
	ferry.speed = 100.0
	await seconds(0.3)
	ferry.enabled = false
	await seconds(1)
	check(walker.is_on_floor())
	check_eq(walker.results, [NavAgent2D.RESULT_UNREACHABLE])
	ferry.enabled = true
	await seconds(0.6)
	await check_trip(walker, RIGHT)


func test_a_platform_whose_handler_edits_its_wait_is_ridden() -> void:
	var ferry := build_ferry({speed = 160.0})
	var hold := func(_stop): ferry.wait_time = 1.0 if ferry.wait_time > 1 else 1.5
	ferry.docked.connect(hold)
	await check_trips([[spawn(LEFT), RIGHT], [spawn(RIGHT), LEFT]])


func test_a_rider_s_path_and_questions_hold_on_every_tick() -> void:
	build_ferry({speed = 160.0})
	var walker := spawn(LEFT)
	walker.agent.move_to(RIGHT)
	await ticks(2)
	while walker.agent.is_moving() and walker.trail.size() < 1200:
		var path := walker.agent.get_current_path()
		var title := "at %s" % walker.position
		check(path.is_complete() and walker.agent.is_target_reachable(), title)
		check_near(path.get_points()[0], walker.position, 3.0, title)
		check(walker.agent.find_path(LEFT).is_complete(), "back, " + title)
		await ticks(1)
	check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED])


func test_it_leaves_a_lift_at_the_planned_stop() -> void:
	for speed in [32.0, 160.0]:
		build(SHAFT)
		add_platform(LIFT, {speed = speed})
		var trips := []
		for from in STOREYS:
			for to in STOREYS:
				trips.append([spawn_with(from, {max_fall_height = 1.0}), to])
		await check_trips(trips, "at %s px/s" % speed, 40)
		for trip in trips:
			check(trip[0].links.count(NavPath2D.LINK_RIDE) <= 1, "it got off on the way")
		empty_world()


func test_a_ride_costs_its_average_wait_and_its_travel_time() -> void:
	var ferry := build_ferry({speed = 80.0})
	await ticks(2)
	var on_foot := (RIGHT.x - LEFT.x - 160) / 80
	var wait := graph.find_path(LEFT, RIGHT).get_duration() - on_foot - ferry.get_travel_time(0, 1)
	check_near(wait, ferry.get_cycle_time() / 2, 1.1)


func test_a_ride_competes_fairly_with_walking_round() -> void:
	for speed in [20.0, 600.0]:
		build(["", "####" + " ".repeat(40) + "####", "", "", "#".repeat(48)])
		add_platform([FERRY[0], Vector2(688, 16)], {speed = speed, wait_time = 0.6})
		await ticks(2)
		for y in [2, 3]:
			Levels.paint(tiles, Vector2i(47 - y, y), "#")
		Levels.paint(tiles, Vector2i(0, 2), "#")
		var walker := spawn(LEFT)
		var path := walker.agent.find_path(Vector2(760, 16))
		check(path.is_complete())
		check_eq(NavPath2D.LINK_RIDE in path.get_link_types(), speed > 100, "at %s px/s" % speed)
		empty_world()


func test_after_a_cycle_of_waiting_in_vain_it_plans_again() -> void:
	build(BANKS)
	var shuttle := Platforms.shuttle(FERRY)
	shuttle.is_jammed = true
	world.add_child(shuttle)
	graph.add_moving_platform(shuttle)
	var walker := spawn(RIGHT)
	walker.agent.move_to(LEFT)
	await reach_state(walker, NavAgent2D.STATE_WAITING)
	await seconds(shuttle.get_cycle_time() - 0.5)
	check_eq(walker.results, [])
	var result := await result_of(walker, 10 * shuttle.get_cycle_time())
	check(result in [NavAgent2D.RESULT_STUCK, NavAgent2D.RESULT_UNREACHABLE], "result %d" % result)
	check(walker.is_on_floor())


func test_a_rebake_or_a_profile_swap_in_mid_ride_is_held_back() -> void:
	build_ferry()
	var walker := await start_riding()
	Levels.paint(tiles, Vector2i(17, 0), "#")
	graph.bake()
	walker.agent.profile = profile({move_speed = 7.0})
	await ticks(10)
	check_eq(walker.agent.get_state(), NavAgent2D.STATE_RIDING)
	check_arrival(walker, await result_of(walker), RIGHT)


func test_it_gets_off_after_a_stop_a_stun_or_a_change_of_mind() -> void:
	build_ferry()
	var walker := await start_riding()
	await check_trip(walker, LEFT, "a change of mind")
	walker = await start_riding()
	walker.agent.stop()
	await seconds(12)
	await check_trip(walker, RIGHT, "stopped")
	walker = await start_riding()
	walker.agent.suspend(6.0)
	check_arrival(walker, await result_of(walker), RIGHT, "stunned past its stop")


func test_an_order_or_a_stop_at_any_moment_of_boarding_is_safe() -> void:
	var ferry := build_ferry({speed = 160.0})
	var trips := []
	for index in 80:
		trips.append([spawn(Levels.feet(2, 0)), [LEFT, RIGHT][index % 2]])
		trips[-1][0].agent.move_to(RIGHT)
	for trip in trips:
		await ticks(2)
		trip[0].agent.stop()
	await seconds(ferry.get_cycle_time())
	await check_trips(trips)


func test_a_platform_that_is_freed_ends_the_orders_that_needed_it() -> void:
	var ferry := build_ferry()
	var rider := await start_riding()
	var waiter := spawn(LEFT)
	waiter.agent.move_to(RIGHT)
	await reach_state(waiter, NavAgent2D.STATE_WAITING)
	ferry.free()
	await seconds(2)
	check_eq(waiter.results, [NavAgent2D.RESULT_UNREACHABLE])
	check_eq(rider.results.size(), 1)
