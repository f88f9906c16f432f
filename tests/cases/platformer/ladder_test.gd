extends "res://tests/support/ladder_case.gd"
## How ladders are entered, climbed and left.


func test_every_floor_that_it_touches_is_an_entrance_and_an_exit() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		build_tower()
		var trips := []
		for kind in ["box", "capsule"]:
			for from in [ROOF, MIDDLE, GROUND]:
				for to in [ROOF, MIDDLE, GROUND]:
					var movement := profile({jump_height = 0.0, max_fall_height = 0.0})
					trips.append([spawn(from, Walker.new(kind, Vector2(12, 22), movement)), to])
		await check_trips(trips, "%d Hz" % rate)
		empty_world()


func test_a_ladder_of_one_way_tiles_is_climbed_both_ways() -> void:
	for symbol in ["-", "="]:
		build(TOWER)
		var ladder := ladder_layer(symbol)
		ladder.name = "Ladders"
		world.add_child(ladder)
		var walker := spawn_with(GROUND, {jump_height = 0.0})
		await check_trip(walker, ROOF, symbol)
		await check_trip(walker, GROUND, symbol)
		check_eq(walker.flights(), [NavPath2D.LINK_CLIMB, NavPath2D.LINK_CLIMB], symbol)
		empty_world()


func test_it_climbs_at_any_time_scale_and_far_from_the_origin() -> void:
	for trial in [[0.25, Vector2.ZERO], [4.0, Vector2.ZERO], [1.0, Vector2(50000, -50000)]]:
		Engine.time_scale = trial[0]
		world.position = trial[1]
		build_tower()
		await check_trips(
			[[spawn(GROUND), trial[1] + ROOF], [spawn(ROOF), trial[1] + MIDDLE]], str(trial)
		)
		empty_world()


func test_a_crate_on_the_ladder_ends_in_stuck() -> void:
	build_tower()
	add_unbaked_block(Levels.cells(4, 7))
	var walker := spawn(GROUND)
	walker.agent.move_to(ROOF)
	check_eq(await result_of(walker), NavAgent2D.RESULT_STUCK)
	walker.agent.move_to(GROUND)
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_a_path_has_one_climb_and_takes_about_its_duration() -> void:
	build_tower()
	var walker := spawn_with(GROUND, {acceleration = 0.0})
	var path := walker.agent.find_path(ROOF)
	var walk := NavPath2D.LINK_WALK
	check_eq(Array(path.get_link_types()), [walk, NavPath2D.LINK_CLIMB, walk])
	await check_trip(walker, ROOF)
	check_near(walker.trail.size() / 60.0, path.get_duration(), 0.2)


func test_a_body_that_is_reparented_on_a_ladder_keeps_its_order() -> void:
	build_tower()
	var walker := await start_climbing()
	walker.reparent(tiles)
	check_arrival(walker, await result_of(walker), ROOF)


func test_it_climbs_at_its_climb_speed_times_its_multiplier() -> void:
	build_tower()
	for trial in [[3.0, 1.0], [6.0, 1.0], [3.0, 0.5]]:
		var walker := spawn_with(GROUND, {climb_speed = trial[0]})
		walker.agent.speed_multiplier = trial[1]
		walker.agent.move_to(ROOF)
		await until(func(): return walker.position.y < 230, 10)
		var from := walker.position.y
		await ticks(30)
		check_eq(walker.agent.get_state(), NavAgent2D.STATE_CLIMBING)
		check_near(from - walker.position.y, trial[0] * trial[1] * 8, 1.0)
		check_arrival(walker, await result_of(walker), ROOF)
		check_eq([walker.flights(), walker.jumps], [[NavPath2D.LINK_CLIMB], 0])


func test_it_hangs_at_a_destination_part_way_up_and_goes_on_from_there() -> void:
	build_tower()
	for trip in [[GROUND, ROOF], [ROOF, GROUND], [MIDDLE, MIDDLE]]:
		var walker := spawn(trip[0])
		walker.agent.move_to(HALF_WAY)
		check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)
		await seconds(2)
		check_near(walker.position, HALF_WAY, 1.0)
		check_eq(walker.velocity, Vector2.ZERO)
		await check_trip(walker, trip[1])


func test_the_cap_is_stood_on_and_walked_across() -> void:
	build_tower()
	var walker := spawn(GROUND)
	await check_trip(walker, Vector2(72, 80))
	await seconds(1)
	check_near(walker.position, Vector2(72, 80), 0.5)
	walker.forget()
	await check_trip(walker, ROOF)
	await check_trip(walker, Vector2(24, 80))
	check_eq(walker.flights(), [])


func test_a_climber_climbs_down_from_the_cap_and_one_that_cannot_climb_drops() -> void:
	build_tower()
	var climber := spawn(ROOF)
	var dropper := spawn_with(ROOF, {can_climb_ladders = false})
	await check_trips([[climber, MIDDLE], [dropper, MIDDLE]])
	check_eq(climber.flights(), [NavPath2D.LINK_CLIMB])
	check_eq(dropper.flights(), [NavPath2D.LINK_DROP])
	await check_no_way(dropper, ROOF)


func test_no_jump_or_fall_begins_or_finishes_on_a_ladder() -> void:
	build(["         ", "##     ##"])
	var ladder := Levels.area(Levels.cells(4, -4, 1, 8))
	ladder.name = "Ladder"
	world.add_child(ladder)
	await check_no_way(spawn(Levels.feet(0, 0)), Levels.feet(8, 0))
	await check_no_way(spawn(Levels.feet(0, 0)), Levels.feet(4, 1))


func test_a_ladder_up_the_side_of_a_cliff_leads_onto_it() -> void:
	build(["        ", "    ####", "    ####", "    ####", "    ####", "    ####", "########"])
	var ladder := Levels.area(Levels.cells(3, 1, 1, 5))
	ladder.name = "Ladder"
	world.add_child(ladder)
	var walker := spawn_with(Levels.feet(0, 5), {max_fall_height = 0.0})
	await check_trip(walker, Levels.feet(7, 0))
	await check_trip(walker, Levels.feet(0, 5))


func test_a_solid_floor_or_too_narrow_a_hatch_stops_the_climb() -> void:
	build_tower()
	await check_no_way(
		spawn(GROUND + Vector2(-8, 0), Walker.new("box", Vector2(18, 14))), ROOF, "too wide"
	)
	Levels.paint(tiles, Vector2i(4, 5), "#")
	graph.bake()
	var walker := spawn(GROUND)
	await check_no_way(walker, ROOF, "a solid cap")
	await check_trip(walker, MIDDLE)


func test_stopped_or_suspended_on_a_ladder_it_holds_on() -> void:
	build_tower()
	for halt in ["stop", "suspend"]:
		var walker := await start_climbing()
		walker.agent.call(halt)
		var held_at := walker.position
		await seconds(1)
		check_near(walker.position, held_at, 1.0, halt)
		walker.agent.resume()
		await check_trip(walker, ROOF, halt)


func test_a_knockback_or_a_teleport_takes_it_off_the_ladder() -> void:
	build_tower()
	var walker := await start_climbing()
	walker.agent.apply_knockback(Vector2(80, 0), 0.3)
	check(await until(walker.is_on_floor, 2), "it never fell")
	check_arrival(walker, await result_of(walker), ROOF)
	walker = await start_climbing()
	walker.agent.teleport(ROOF + Vector2(0, -20))
	await seconds(1)
	check_near(walker.position, ROOF, 0.5, "a floor should hold it again")


func test_a_new_order_at_any_moment_of_a_climb_is_carried_out() -> void:
	build_tower()
	var trips := []
	for index in 60:
		trips.append([spawn(GROUND), [MIDDLE, GROUND][index % 2]])
		trips[-1][0].agent.move_to(ROOF)
	for trip in trips:
		await ticks(5)
		trip[0].agent.move_to(trip[1])
	await check_trips(trips)


func test_a_rebake_in_mid_climb_goes_unnoticed_unless_the_ladder_is_gone() -> void:
	var ladder := build_tower()
	var walker := await start_climbing()
	Levels.paint(tiles, Vector2i(8, 9), "#")
	graph.bake()
	check_arrival(walker, await result_of(walker), ROOF)
	check_eq(walker.states.count(NavAgent2D.STATE_FALLING), 0)
	walker = await start_climbing()
	ladder.free()
	graph.bake()
	check_eq(await result_of(walker), NavAgent2D.RESULT_UNREACHABLE)
	check(await until(walker.is_on_floor, 2), "it hangs in the air")


func test_it_follows_a_target_onto_a_ladder() -> void:
	build_tower()
	var target := spawn(ROOF)
	target.agent.move_to(HALF_WAY)
	var follower := spawn(GROUND)
	follower.agent.follow(target)
	await seconds(6)
	check_near(follower.position, HALF_WAY, 2.0)


# A round body rolls a hair downhill at each seam between two pieces of a floor.
func test_a_round_body_climbs_a_ladder_wherever_it_stands_on_a_floor() -> void:
	build([])
	var ladders := Levels.layer([])
	ladders.name = "Ladders"
	world.add_child(ladders)
	var trips := []
	for place in 48:
		var ground := place * 8 + 7
		for x in 56:
			Levels.paint(tiles, Vector2i(x, ground), "#")
		for y in range(ground - 5, ground):
			Levels.paint(ladders, Vector2i(place + 4, y), ".")
		Levels.paint(tiles, Vector2i(place + 4, ground - 5), "-")
		for body in [["capsule", Vector2(12, 22)], ["circle", Vector2(10, 10)]]:
			var walker := spawn(Levels.feet(place, ground - 1), Walker.new(body[0], body[1]))
			trips.append([walker, Levels.feet(place + 4, ground - 6)])
	tiles.update_internals()
	await check_trips(trips)
