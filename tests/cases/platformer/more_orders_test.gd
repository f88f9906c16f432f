extends "res://tests/support/agents_case.gd"
## Queued orders, fleeing, warping, and the questions about an order, for walkers and flyers.


func test_queued_goals_are_passed_in_order_with_no_stop() -> void:
	build_room({Rect2i(14, ROW, 1, 1): "#"})
	var stops := [at(6), at(10), at(18), at(16)]
	for body in spawn_both(at(2)):
		var places := []
		var states := record(body.agent.state_changed)
		var reached := record(body.agent.waypoint_reached)
		body.agent.waypoint_reached.connect(
			func(_at): places.append([body.position, body.velocity])
		)
		check_eq(body.agent.get_last_result(), -1)
		for stop in stops:
			body.agent.queue_move(stop)
		check_eq(body.agent.get_destination(), stops[-1])
		var expected: float = body.agent.get_remaining_time()
		var start := Engine.get_physics_frames()
		await check_ends([body], NavAgent2D.RESULT_ARRIVED, stops[-1])
		check_near((Engine.get_physics_frames() - start) / 60.0, expected + 0.3, 0.3, body.name)
		check_eq(reached, stops.slice(0, 3), body.name)
		check_eq(body.results, [NavAgent2D.RESULT_ARRIVED], body.name)
		check_eq(states.find(NavAgent2D.STATE_IDLE), states.size() - 1, body.name)
		check_eq(body.agent.get_remaining_time(), 0.0)
		for index in places.size():
			check_near(places[index][0], stops[index], 1.5, body.name)
		check(places[0][1].x > 0.0, body.name)


func test_the_remaining_time_counts_the_speed_and_is_endless_with_no_way() -> void:
	build_two_rooms()
	for body in spawn_both(at(2)):
		body.agent.speed_multiplier = 0.5
		body.agent.move_to(at(12))
		check_near(body.agent.get_remaining_time(), 4.0, 0.05, body.name)
		body.agent.queue_move(at(30))
		check_eq(body.agent.get_remaining_time(), INF, body.name)
		body.agent.speed_multiplier = 2.0
		await check_ends([body], NavAgent2D.RESULT_UNREACHABLE, at(12))


func test_a_replaced_order_is_told_at_once_and_a_handler_may_give_another() -> void:
	build_room()
	var marker := add_marker(at(9))
	for body in spawn_both(at(2)):
		var replaced := record(body.agent.order_replaced)
		body.agent.move_to(at(5))
		body.agent.move_to(at(5))
		body.agent.queue_move(at(6))
		check_eq(replaced.size(), 0, body.name)
		body.agent.follow(marker)
		body.agent.follow(marker, 8.0)
		check_eq([replaced.size(), body.agent.get_destination()], [1, at(9)], body.name)
		body.agent.order_replaced.connect(func(): body.agent.move_to(at(3)))
		body.agent.flee(marker, 8.0)
		check_eq(replaced.size(), 2, body.name)
		await check_ends([body], NavAgent2D.RESULT_ARRIVED, at(3))


func test_they_flee_a_threat_until_it_is_freed() -> void:
	build_room({Rect2i(18, ROW, 1, 1): "#", Rect2i(0, 4, 40, 1): "#"})
	var threat := add_marker(at(8))
	var bodies := spawn_both(at(10))
	for body in bodies:
		body.agent.flee(threat, 80.0)
	await seconds(1.5)
	var least := INF
	for tick in 300:
		threat.position.x += 0.6
		await ticks(1)
		for body in bodies:
			least = minf(least, body.position.distance_to(threat.position))
	check(least > 76.0, "the threat came within %.0f px" % least)
	for body in bodies:
		check(body.agent.get_destination().distance_to(threat.position) >= 80.0, body.name)
		check(body.position.x > threat.position.x, body.name)
	threat.free()
	await ticks(2)
	for body in bodies:
		check_eq(body.results, [NavAgent2D.RESULT_CANCELLED], body.name)


func test_followers_tell_when_they_are_cut_off_and_warp() -> void:
	build_two_rooms()
	var target := add_marker(at(6))
	for body in spawn_both(at(2)):
		var told := record(body.agent.reachability_changed)
		var warps := record(body.agent.warped)
		target.position = at(6)
		body.agent.warp_after = 1.0
		body.agent.follow(target, 24.0)
		await seconds(1.5)
		target.position = at(30)
		await seconds(0.9)
		check_eq([told, warps.size()], [[false], 0], body.name)
		await seconds(2.0)
		check_eq([told, warps.size()], [[false, true], 1], body.name)
		check_near(body.position, at(28.5), 1.0, body.name)


func test_a_follower_that_is_stuck_warps_too() -> void:
	build_room({Rect2i(0, 6, 40, 1): "#"})
	add_unbaked_block(Levels.cells(6, 7, 1, 3))
	var target := add_marker(at(10))
	var bodies := spawn_both(at(4))
	for body in bodies:
		body.agent.warp_after = 0.5
		body.agent.follow(target, 16.0)
	check(await until(func(): return bodies.all(func(it): return it.position.x > at(8).x), 20.0))


func test_the_new_signals_may_free_the_body() -> void:
	build_two_rooms()
	var target := add_marker(at(30))
	for kind in AGENTS:
		for event in ["waypoint_reached", "order_replaced", "reachability_changed", "warped"]:
			var body := spawn_agent(kind, at(2))
			var agent: Node = body.agent
			agent.warp_after = 0.1
			agent.move_to(at(3))
			var cause: Callable = agent.follow.bind(target)
			if event == "waypoint_reached":
				cause = agent.queue_move.bind(at(4))
			await check_freed_on(Signal(agent, event), body, cause)


func test_bad_numbers_get_one_warning_each() -> void:
	build_room()
	for text in [
		"warp_after cannot",
		"flee was given NaN",
		"queue_move was given",
		"goals are waiting",
		"get_reach was given"
	]:
		expect_message(text, 2)
	for body in spawn_both(at(2)):
		for repeat in 2:
			body.agent.warp_after = NAN
			body.agent.flee(add_marker(at(3)), NAN)
			check(not body.agent.get_reach(-1.0).has_point(at(2)))
		body.agent.queue_move(at(4))
		for repeat in 1100:
			body.agent.queue_move(Vector2(NAN, 0))
		check_eq([body.agent.warp_after, body.agent.get_remaining_time()], [0.0, INF])
		await check_ends([body], NavAgent2D.RESULT_UNREACHABLE, at(4))
