extends "res://tests/support/platformer_case.gd"
## Orders, and the one result that each ends in.

const LEVEL := [
	"                        ",
	"           ###          ",
	"           ###          ",
	"#####   ########      ##",
	"#####   ########      ##",
	"#####   ########      ##",
]
const START := Vector2(8, 48)
const HILL := Vector2(200, 16)
const ISLAND := Vector2(376, 48)


func test_the_results_have_their_documented_numbers() -> void:
	var names := ["ARRIVED", "PARTIAL", "UNREACHABLE", "STUCK", "CANCELLED"]
	for index in names.size():
		check_eq(ClassDB.class_get_integer_constant("NavAgent2D", "RESULT_" + names[index]), index)


func test_it_arrives_once_standing_and_at_rest() -> void:
	build(LEVEL)
	var walker := spawn(START)
	var agent := walker.agent
	check(not agent.is_moving())
	agent.move_to(Vector2(177, 16))
	check(agent.is_moving())
	check_eq(await agent.move_finished, NavAgent2D.RESULT_ARRIVED)
	check(walker.is_on_floor() and not agent.is_moving())
	check_near(walker.velocity, Vector2.ZERO, 0.01)
	check_eq(agent.get_state(), NavAgent2D.STATE_IDLE)
	await seconds(1)
	check_eq(walker.results.size(), 1)


func test_move_to_never_emits_before_it_returns() -> void:
	build(LEVEL)
	var walker := spawn(START)
	await ticks(3)
	for trial in [[START, NavAgent2D.RESULT_ARRIVED], [ISLAND, NavAgent2D.RESULT_UNREACHABLE]]:
		walker.forget()
		walker.agent.move_to(trial[0])
		check_eq(walker.results, [])
		check_eq(await result_of(walker, 0.1), trial[1])


func test_a_point_in_the_air_means_the_floor_below_it() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(Vector2(168, -400))
	check_arrival(walker, await result_of(walker), Vector2(168, 48))


func test_a_point_inside_terrain_means_the_nearest_floor_within_two_cells() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(HILL + Vector2(0, 10))
	check_arrival(walker, await result_of(walker), HILL)
	await check_no_way(walker, Vector2(200, 94), "deep in the ground")


func test_with_no_path_it_does_not_set_out() -> void:
	build(LEVEL)
	var walker := spawn(START)
	await check_no_way(walker, ISLAND)
	await check_no_way(walker, Vector2(304, 0), "over a bottomless pit")
	check(not walker.agent.is_moving())
	check_eq(walker.links, [])


func test_accept_partial_goes_as_near_as_it_can() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(ISLAND, true)
	await ticks(3)
	check(not walker.agent.is_target_reachable())
	check_eq(await result_of(walker), NavAgent2D.RESULT_PARTIAL)
	await seconds(1)
	check_near(walker.position, Vector2(256, 48), 7.0)
	walker.agent.move_to(HILL, true)
	check_arrival(walker, await result_of(walker), HILL)


func test_a_rebake_that_cuts_the_way_ends_the_order_as_unreachable() -> void:
	build(["              ", "##############"])
	var walker := spawn(Levels.feet(0, 0))
	walker.agent.move_to(Levels.feet(13, 0))
	await ticks(10)
	for x in range(5, 12):
		tiles.erase_cell(Vector2i(x, 1))
	graph.bake()
	check_eq(await result_of(walker, 1), NavAgent2D.RESULT_UNREACHABLE)
	await seconds(1)
	check(walker.is_on_floor())


func test_stop_cancels_before_it_returns_and_only_if_there_is_an_order() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.stop()
	check_eq(walker.results, [])
	walker.agent.move_to(HILL)
	await ticks(20)
	walker.agent.stop()
	check_eq(walker.results, [NavAgent2D.RESULT_CANCELLED])
	check(not walker.agent.is_moving())
	walker.agent.stop()
	var stopped_at := walker.position
	await seconds(1)
	check_eq(walker.results.size(), 1)
	check_near(walker.position, stopped_at, 6.0)


func test_stop_at_any_moment_leaves_it_on_safe_ground() -> void:
	build(LEVEL)
	var walkers := _send_crowd(34, Levels.feet(9, 2))
	for walker in walkers:
		await ticks(3)
		walker.agent.stop()
	await seconds(1.5)
	for index in walkers.size():
		check(walkers[index].is_on_floor(), "number %d" % index)
		check_eq(walkers[index].results, [NavAgent2D.RESULT_CANCELLED])


func test_teleport_moves_the_feet_and_cancels_before_it_returns() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(HILL)
	await reach_state(walker, NavAgent2D.STATE_JUMPING)
	walker.agent.teleport(ISLAND)
	check_eq(walker.results, [NavAgent2D.RESULT_CANCELLED])
	check_near(walker.agent.get_feet_position(), ISLAND, 0.01)
	check_eq(walker.velocity, Vector2.ZERO)
	await seconds(1)
	check_near(walker.position, ISLAND, 0.2, "the jump went on")
	walker.agent.teleport(START)
	check_eq(walker.results.size(), 1, "there was no order")
	await check_trip(walker, HILL)


func test_a_new_order_at_any_moment_replaces_the_old_one_without_a_signal() -> void:
	build(LEVEL)
	var walkers := _send_crowd(44, HILL)
	for walker in walkers:
		await ticks(3)
		walker.agent.move_to(START)
	await until(func(): return walkers.all(func(it): return it.results), 10)
	for index in walkers.size():
		check_eq(walkers[index].results.size(), 1)
		check_arrival(walkers[index], walkers[index].results[0], START, "number %d" % index)


func test_an_order_in_mid_air_takes_effect_on_landing() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(HILL)
	await reach_state(walker, NavAgent2D.STATE_JUMPING)
	walker.agent.move_to(START)
	await walker.agent.landed
	check(walker.position.x > 120, "it turned round in the air")
	check_arrival(walker, await result_of(walker), START)


func test_repeating_an_order_every_tick_costs_no_progress() -> void:
	build(LEVEL)
	var walkers := _send_crowd(3, HILL)
	var times := {}
	for tick in 600:
		for index in 3:
			if walkers[index].results:
				times.get_or_add(index, tick)
			elif index > 0:
				walkers[index].agent.move_to(HILL + Vector2(sin(tick) * 0.01 * (index - 1), 0))
		await ticks(1)
	check_eq(times.get(1), times[0], "the same point")
	check_near(times.get(2, INF), times[0], times[0] * 0.1, "a point that trembles")


func test_a_body_that_the_game_moves_carries_on_from_there() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(HILL)
	await reach_state(walker, NavAgent2D.STATE_JUMPING)
	walker.position = Levels.feet(15, 1)
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)
	check_near(walker.position, HILL, 1.0)


func _send_crowd(count: int, to: Vector2) -> Array:
	var walkers := []
	for index in count:
		walkers.append(spawn(START))
		walkers[-1].agent.move_to(to)
	return walkers


func test_the_target_is_reachable_from_the_moment_of_arrival_until_the_next_order() -> void:
	build(LEVEL)
	var walker := spawn(START)
	var answers := [walker.agent.is_target_reachable()]
	walker.agent.move_finished.connect(
		func(_result): answers.append(walker.agent.is_target_reachable())
	)
	await check_trip(walker, START + Vector2(16, 0))
	await seconds(0.5)
	answers.append(walker.agent.is_target_reachable())
	await check_no_way(walker, ISLAND)
	check_eq(answers, [false, true, true, false])
