extends "res://tests/support/group_case.gd"
## `spacing`, on both agents.


func test_followers_line_up_on_both_sides_and_keep_still_at_any_tick_rate() -> void:
	for rate in [30, 60, 120]:
		set_tick_rate(rate)
		build_room()
		var player := spawn_player(at(20))
		var walkers := _spaced(6, at(5))
		for walker in walkers:
			walker.agent.follow(player, 16.0)
		await seconds(7.0)
		check_eq(offsets(walkers, player), [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0].map(_snapped))
		var before := places(walkers)
		await seconds(1.0)
		check_eq(places(walkers), before)
		clear()


func test_those_sent_to_one_point_arrive_beside_each_other_and_stay_on_the_ledge() -> void:
	build_room({Rect2i(18, 7, 4, 1): "#"})
	var walkers := _spaced(8, at(5))
	for walker in walkers:
		walker.agent.move_to(at(20, 6))
	await until(func(): return walkers.all(func(it): return it.results), 20.0)
	for walker in walkers:
		check_eq(walker.results, [NavAgent2D.RESULT_ARRIVED])
		check_eq(SurefootProbe.get_setbacks(walker.agent), 0)
	check(least_gap(places(walkers)) > 0.9, str(places(walkers)))
	check(walkers.filter(func(it): return it.position.y < at(0, 7).y).size() >= 3)


func test_they_close_up_after_a_knockback_a_rebake_and_the_loss_of_one() -> void:
	build_room()
	var player := spawn_player(at(20))
	var walkers := _spaced(5, at(15))
	for walker in walkers:
		walker.agent.follow(player, 16.0)
	await seconds(4.0)
	walkers[0].agent.apply_knockback(Vector2(-150, -200), 0.3)
	walkers.pop_back().free()
	fill(Rect2i(5, 5, 2, 1), "#")
	await seconds(5.0)
	check_eq(offsets(walkers, player), [-2.0, -1.0, 1.0, 2.0].map(_snapped))


func test_flyers_spread_in_two_dimensions() -> void:
	build_room()
	var flyers := []
	for index in 9:
		var flyer := spawn_enemy("FlyingChaser", at(5, 5))
		flyer.mind.free()
		flyer.agent.spacing = 20.0
		flyer.agent.move_to(at(20, 5))
		flyers.append(flyer)
	await seconds(8.0)
	check(flyers.all(func(it): return not it.agent.is_moving()))
	check(least_gap(places(flyers)) > 1.15, str(places(flyers)))
	check(flyers.all(func(it): return it.position.distance_to(at(20, 5)) < 45.0))


func test_nonsense_gets_one_warning_and_changes_nothing() -> void:
	expect_message("spacing")
	var agent: NavAgent2D = _spaced(1, at(5))[0].agent
	agent.spacing = NAN
	agent.spacing = NAN
	check_eq(agent.spacing, CELL)
	build_room()


func _spaced(count: int, where: Vector2) -> Array:
	var walkers := range(count).map(func(_index): return spawn(where))
	for walker in walkers:
		walker.agent.spacing = CELL
	return walkers


func _snapped(cells: float) -> float:
	return snappedf(cells, 0.1)
