extends "res://tests/support/enemy_case.gd"
## Agents whose bodies collide with each other.

const SOLID_LAYER := 2


func test_two_that_reach_a_ladder_together_from_either_side_both_get_up() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		build_room({Rect2i(1, 3, 38, 1): "#", Rect2i(20, 3, 1, 1): "-"})
		add_area(Rect2(20, 3, 1, 7), "nav_ladder")
		var trips := [[_solid(at(15)), at(25, 2)], [_solid(at(25)), at(15, 2)]]
		await check_trips(trips, "at %d Hz" % rate)
		check_eq(_overlaps(trips[0][0], trips[1][0]), 0)
		clear()


func test_two_that_meet_head_on_pass_without_touching() -> void:
	for kind in ["box", "capsule"]:
		build_room()
		var trips := [[_solid(at(5), kind), at(30)], [_solid(at(30), kind), at(5)]]
		await check_trips(trips, kind)
		check_eq(trips[0][0].jumps + trips[1][0].jumps, 1)
		check_eq(_overlaps(trips[0][0], trips[1][0]), 0)
		clear()


func test_heavy_bodies_pass_and_take_turns_at_a_jump() -> void:
	build_room({Rect2i(20, 8, 2, 2): "#"})
	var trips := [[_solid(at(12)), at(30)], [_solid(at(10)), at(27)], [_solid(at(34)), at(5)]]
	for trip in trips:
		trip[0].agent.profile = profile({air_acceleration = 40.0, deceleration = 60.0})
	await check_trips(trips)


func test_nobody_is_carried_off_on_a_head() -> void:
	build_room()
	var lower := _solid(at(5))
	var upper := _solid(at(5, 7))
	await seconds(0.4)
	lower.agent.move_to(at(30))
	check_eq(await result_of(lower), NavAgent2D.RESULT_ARRIVED)
	check_near(upper.position, at(5), 1.5 * CELL)


func test_a_knockback_does_not_go_through_another_body() -> void:
	build_room()
	var thrown := _solid(at(5))
	_solid(at(7))
	await ticks(5)
	thrown.agent.apply_knockback(Vector2(300, 0), 0.5)
	await seconds(1.0)
	check(thrown.position.x < at(7).x - 12.0, str(thrown.position))


func test_in_a_tunnel_they_squeeze_past_and_the_games_exceptions_stay_as_they_were() -> void:
	for is_excepted in [false, true]:
		build_room({Rect2i(1, 8, 38, 1): "#"})
		var trips := [[_solid(at(5)), at(30)], [_solid(at(18)), at(18)]]
		if is_excepted:
			trips[0][0].add_collision_exception_with(trips[1][0])
		await check_trips(trips)
		check_eq(trips[0][0].get_collision_exceptions().size(), int(is_excepted))
		check_eq(trips[1][0].get_collision_exceptions(), [])
		clear()


func test_two_solid_flyers_pass_each_other() -> void:
	build_room()
	var results := []
	for ends in [[5, 30], [30, 5]]:
		var flyer := spawn_enemy("FlyingChaser", at(ends[0], 5))
		flyer.mind.free()
		with(flyer, {collision_layer = SOLID_LAYER, collision_mask = SOLID_LAYER | 1})
		flyer.agent.move_finished.connect(results.append)
		flyer.agent.move_to(at(ends[1], 5))
	await until(func(): return results.size() == 2, 20.0)
	check_eq(results, [NavAgent2D.RESULT_ARRIVED, NavAgent2D.RESULT_ARRIVED])


func test_fifty_cross_a_level_with_one_ladder_and_one_lift() -> void:
	build_room({Rect2i(57, 3, 13, 1): "#", Rect2i(73, -6, 66, 1): "#"}, 140)
	add_area(Rect2(56, 3, 1, 7), "nav_ladder")
	var lift := add_ferry(70, 73, 2)
	lift.stops = [Vector2.ZERO, Vector2(0, -9 * CELL)]
	var walkers := range(50).map(func(index): return _solid(at(52 - index)))
	var brisk := profile({move_speed = 10.0, acceleration = 80.0, climb_speed = 8.0})
	for walker in walkers:
		walker.agent.profile = brisk
		walker.agent.move_to(at(135, -7))
	await until(func(): return walkers.all(func(it): return it.results), 600.0)
	for walker in walkers:
		check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED], str(walker.position))
		check_near(walker.position.y, at(0, -7).y, 1.0)
	var setbacks := walkers.map(func(it): return SurefootProbe.get_setbacks(it.agent))
	check_eq(setbacks.max(), 0)
	note("%d s" % (walkers[0].trail.size() / 60))


func _solid(where: Vector2, kind := "box") -> Walker:
	var walker := Walker.new(kind)
	with(walker, {collision_layer = SOLID_LAYER, collision_mask = SOLID_LAYER | 1})
	return spawn(where, walker)


## The ticks in which the boxes of two walkers overlapped.
func _overlaps(a: Walker, b: Walker) -> int:
	var count := 0
	for tick in mini(a.trail.size(), b.trail.size()):
		var off := (a.trail[tick] - b.trail[tick]).abs()
		count += int(off.x < 12.0 and off.y < 13.5)
	return count
