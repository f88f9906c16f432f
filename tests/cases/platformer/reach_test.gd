extends "res://tests/support/agents_case.gd"

const LEVEL := ["", "####  ####           ###", "", "", "", "", "          ####"]


func test_it_tells_coins_and_traps_apart() -> void:
	build(LEVEL)
	var walker := spawn(at(0, 0))
	for reach in [graph.get_reach(at(0, 0)), walker.agent.get_reach()]:
		var coins := [at(8, 0), at(8, -3), at(8, -6), at(12, 5), at(22, 0), Vector2(NAN, 0)]
		check_eq(coins.map(reach.has_point), [true, true, false, true, false, false])
		check_eq(coins.map(reach.has_way_back), [true, true, false, false, false, false])
		check_near(
			reach.get_time_to(at(8, 0)), walker.agent.find_path(at(8, 0)).get_duration(), 0.1
		)
		check_eq(reach.get_time_to(at(22, 0)), INF)
		var ends := Array(reach.get_segments())
		check(ends.size() >= 6 and ends.all(reach.has_point))
		check(ends.any(func(it): return it.y > at(0, 4).y) and ends.max().x < at(15).x)
	check(graph.get_reach(at(0, 0), profile({jump_height = 8.0})).has_way_back(at(12, 5)))


func test_random_points_are_within_the_limit_and_follow_the_seed() -> void:
	build_two_rooms()
	for body in spawn_both(at(17)):
		var reach: NavReach2D = body.agent.get_reach(1.0)
		check(reach.has_way_back(at(13)) and not reach.has_point(at(11)), body.name)
		check(not body.agent.get_reach().has_point(at(22)), body.name)
		seed(1)
		var points := range(20).map(func(_index): return reach.get_random_point())
		seed(1)
		check_eq(reach.get_random_point(), points[0])
		check(points[0] != points[1] and points.all(reach.has_point), body.name)
		body.agent.move_to(points[0])
		await check_ends([body], NavAgent2D.RESULT_ARRIVED, points[0])


func test_explain_names_a_change_that_gives_a_path() -> void:
	expect_message("explain was given")
	build(LEVEL)
	check_eq(graph.explain(at(0, 0), at(12, 5)), "")
	var text := graph.explain(at(12, 5), at(0, 0))
	check(
		text.begins_with("The way ends at (") and "jump_height 5.25 instead of 3.25" in text, text
	)
	check_eq(graph.explain(at(12, 5), at(0, 0), profile({jump_height = 5.25})), "")
	check("no floor below" in graph.explain(at(0, 0), at(40, 0)))
	check("not a finite" in graph.explain(Vector2.INF, at(0, 0)))


func test_with_no_floor_to_start_from_nothing_is_in_reach() -> void:
	build(LEVEL)
	for reach in [graph.get_reach(at(40, 0)), NavReach2D.new()]:
		check(not reach.has_point(at(0, 0)) and reach.get_segments().is_empty())
		check_eq(reach.get_random_point(), Vector2.INF)
