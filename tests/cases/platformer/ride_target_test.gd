extends "res://tests/support/ride_case.gd"
## Destinations and targets that are on board a platform.


func test_it_waits_at_a_dock_boards_and_closes_in_along_the_deck() -> void:
	build(BANKS)
	var ferry := add_platform([Vector2(96, 16), Vector2(224, 16)], {}, 64.0)
	var target := spawn(Vector2(120, 16))
	await seconds(1.5)
	var follower := spawn(LEFT)
	follower.agent.follow(target)
	await reach_state(follower, NavAgent2D.STATE_WAITING)
	check(follower.agent.is_target_reachable())
	check(await _meet(follower, target))
	for tick in 2 * ferry.get_cycle_time() * 60:
		await ticks(1)
		if not check_near(follower.position, target.position, 3.0, "it should stay on board"):
			break
	check_eq(follower.results, [])


func test_it_follows_a_target_up_a_lift_and_onto_the_ledge() -> void:
	build(["", "      ####", "", "", "", "", "", "####"])
	add_platform([Vector2(80, 112), Vector2(80, 16)], {speed = 96.0})
	var target := spawn(Vector2(40, 112))
	var follower := spawn(Vector2(8, 112))
	follower.agent.follow(target, 10.0)
	for goal in [Vector2(150, 16), Vector2(8, 112)]:
		await check_trip(target, goal)
		check(await until(func(): return follower.position.distance_to(goal) < 11, 15), str(goal))
	check_eq(SurefootProbe.get_setbacks(follower.agent), 0)


func test_move_to_a_point_on_the_deck_arrives_on_board() -> void:
	var ferry := build_ferry()
	await seconds(2.5)
	var walker := spawn(LEFT)
	walker.agent.move_to(ferry.get_top_center() + Vector2(6, 0))
	check_eq(await result_of(walker), NavAgent2D.RESULT_ARRIVED)
	await seconds(2)
	check_near(walker.position, ferry.get_top_center() + Vector2(6, 0), 2.0)


func test_it_gets_off_when_its_target_has() -> void:
	build_ferry()
	var target := spawn(FERRY[0])
	var follower := spawn(LEFT)
	follower.agent.follow(target)
	check(await _meet(follower, target))
	await check_trip(target, RIGHT)
	check(await _meet(follower, target))


func test_each_dock_is_a_fresh_choice_by_arrival_time() -> void:
	for speed in [24.0, 400.0]:
		# The middle stop is at the left end of a ledge that reaches to the last one.
		build(["", "", "", "####", "", "", "", "", "      " + "#".repeat(30)])
		var tops := [Vector2(80, 48), Vector2(80, 128), Vector2(80, 240), Vector2(592, 240)]
		tops.append(Vector2(592, 128))
		add_platform(tops, {speed = speed, wait_time = 0.5})
		var walker := spawn_with(Vector2(56, 48), {max_fall_height = 1.0})
		walker.agent.move_to(Vector2(120, 128))
		await until(func(): return walker.position.y > 60, 200)
		await check_trip(walker, Vector2(560, 128), "at %s px/s" % speed)
		check_eq(
			walker.has_touched(Rect2(300, 200, 16, 60)), speed > 100, "stayed on at %s" % speed
		)
		empty_world()


func test_it_drops_onto_a_docked_deck_when_that_is_the_quicker_way() -> void:
	for limit in [10.0, 3.0]:
		build(["", "####", "", "", "", "", "####            ####"])
		add_platform([Vector2(80, 96), Vector2(240, 96)], {wait_time = 3.0})
		world.add_child(Levels.block(Rect2(-16, -100, 16, 200)))
		var target := spawn(Vector2(84, 96))
		var follower := spawn_with(Vector2(40, 16), {max_fall_height = limit})
		follower.agent.follow(target)
		var has_met := await until(
			func(): return follower.position.distance_to(target.position) < 3, 3
		)
		check_eq(has_met, limit > 5, "with max_fall_height %s" % limit)
		empty_world()


func test_it_never_drops_for_a_deck_that_will_have_left() -> void:
	build(["", "####", "", "", "", "", "", "", "", "                ####"])
	var ferry := add_platform([Vector2(80, 144), Vector2(240, 144)], {speed = 160.0})
	var target := spawn(Vector2(84, 144))
	var followers := []
	for index in 24:
		followers.append(spawn(Vector2(40, 16)))
		followers[-1].agent.follow(target)
		await seconds(ferry.get_cycle_time() / 23)
	await seconds(2 * ferry.get_cycle_time())
	for index in followers.size():
		check_near(followers[index].position, target.position, 3.0, "number %d" % index)


func _meet(follower: Walker, target: Walker) -> bool:
	return await until(func(): return follower.position.distance_to(target.position) < 2, 25)
