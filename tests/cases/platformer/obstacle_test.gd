extends "res://tests/support/platformer_case.gd"
## Things in the way that the graph does not know of.

const MAX_TRIES := 10
const CORRIDOR := ["############", "#          #", "#          #", "############"]


func test_a_crate_on_the_only_landing_ends_in_stuck_after_a_few_tries() -> void:
	build(["            ", "      ######", "      ######", "############"])
	add_unbaked_block(Levels.cells(6, -6, 1, 7))
	var walker := spawn(Levels.feet(0, 2))
	walker.agent.move_to(Levels.feet(10, 0))
	check_eq(await result_of(walker, 20), NavAgent2D.RESULT_STUCK)
	check(walker.jumps in range(1, MAX_TRIES), "%d jumps" % walker.jumps)
	await seconds(2)
	check_eq(walker.results.size(), 1)
	check_eq(walker.agent.get_state(), NavAgent2D.STATE_IDLE)


func test_a_crate_in_the_way_of_a_jump_makes_it_take_another_route() -> void:
	build(["                ", "      ####      ", "                ", "################"])
	add_unbaked_block(Levels.cells(6, -6, 1, 7))
	var walker := spawn(Levels.feet(0, 2))
	walker.agent.move_to(Levels.feet(8, 0))
	check_eq(await result_of(walker, 20), NavAgent2D.RESULT_ARRIVED)
	check_near(walker.position, Levels.feet(8, 0), 1.0)
	check(walker.jumps in range(2, MAX_TRIES), "%d jumps" % walker.jumps)


func test_a_crate_that_appears_in_mid_jump_does_not_end_the_order() -> void:
	build(["            ", "      ######", "      ######", "############"])
	var walker := spawn(Levels.feet(0, 2))
	walker.agent.move_to(Levels.feet(10, 0))
	await reach_state(walker, NavAgent2D.STATE_JUMPING)
	var crate := add_unbaked_block(Levels.cells(6, -6, 1, 7))
	await walker.agent.landed
	check_near(walker.position.y, 48.0, 1.0, "it went through the crate")
	crate.free()
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_it_gets_over_a_low_crate_on_its_walk() -> void:
	build(["              ", "##############"])
	add_unbaked_block(Levels.cells(6, 0))
	var walker := spawn(Levels.feet(0, 0))
	walker.agent.move_to(Levels.feet(13, 0))
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_a_shut_door_ends_in_stuck_and_the_next_order_starts_afresh() -> void:
	build(CORRIDOR)
	var door := add_unbaked_block(Levels.cells(6, 1, 1, 2))
	var walker := spawn(Levels.feet(1, 2))
	walker.agent.move_to(Levels.feet(10, 2))
	check_eq(await result_of(walker, 15), NavAgent2D.RESULT_STUCK)
	door.free()
	walker.agent.move_to(Levels.feet(10, 2))
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_repeating_the_order_does_not_hide_that_it_is_stuck() -> void:
	build(CORRIDOR)
	add_unbaked_block(Levels.cells(6, 1, 1, 2))
	var walker := spawn(Levels.feet(1, 2))
	for tick in 900:
		walker.agent.move_to(Levels.feet(10, 2))
		await ticks(1)
		if walker.results:
			break
	check_eq(walker.results, [NavAgent2D.RESULT_STUCK])


func test_it_steps_off_an_unbaked_crate_that_it_starts_on() -> void:
	build(["            ", "            ", "############"])
	add_unbaked_block(Levels.cells(4, 1, 3, 1))
	for x in [0, 11]:
		var walker := spawn(Levels.feet(5, 0))
		walker.agent.move_to(Levels.feet(x, 1))
		check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)


func test_two_solid_agents_that_meet_in_a_tunnel_both_finish() -> void:
	build(["############", "            ", "############"])
	var walkers := [spawn(Levels.feet(1, 1)), spawn(Levels.feet(10, 1))]
	for index in 2:
		walkers[index].collision_layer = 1
		walkers[index].agent.move_to(walkers[1 - index].position)
	await until(func(): return walkers.all(func(it): return it.results), 20)
	for walker in walkers:
		check_eq(walker.results, [NavAgent2D.RESULT_STUCK])


func test_an_agent_that_bounces_off_a_crate_into_a_bottomless_pit_ends_its_order() -> void:
	build(["          ", "####   ###"])
	add_unbaked_block(Levels.cells(6, -8, 1, 12))
	var walker := spawn(Levels.feet(0, 0))
	walker.agent.move_to(Levels.feet(9, 0))
	check_eq(await result_of(walker, 10), NavAgent2D.RESULT_STUCK)
