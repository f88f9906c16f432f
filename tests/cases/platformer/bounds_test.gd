extends "res://tests/support/platformer_case.gd"
## NavGraph2D.bounds.

const HALL := ["", "", "", "################################################"]


func test_paths_stay_in_the_bounds_which_move_with_the_node_and_can_change() -> void:
	build(HALL)
	graph.position = Levels.cells(8, 0).position
	graph.bounds = Levels.cells(0, 0, 12, 3)
	var walker := spawn(Levels.feet(10, 2))
	await check_trip(walker, Levels.feet(19, 2))
	await check_no_way(walker, Levels.feet(24, 2))
	await check_no_way(spawn(Levels.feet(30, 2)), Levels.feet(34, 2))
	graph.bounds = Rect2()
	await seconds(0.6)
	await check_trip(walker, Levels.feet(24, 2))


func test_a_flyer_neither_leaves_the_bounds_nor_plans_outside_them() -> void:
	build(HALL)
	graph.bounds = Levels.cells(0, -6, 20, 9)
	var flyer := Walker.new()
	flyer.agent.enabled = false
	var agent := FlyingAgent2D.new()
	flyer.add_child(agent)
	spawn(Levels.feet(2, 1), flyer)
	check(agent.find_path(Levels.feet(18, -4)).is_complete())
	check(not agent.find_path(Levels.feet(30, -4)).is_complete())
	agent.teleport(Levels.feet(30, 1))
	check(not agent.find_path(Levels.feet(30, 8)).is_complete(), "it planned through the floor")


func test_an_edit_in_another_room_bakes_nothing_and_leaves_the_asset_fresh() -> void:
	build(HALL)
	graph.bounds = Levels.cells(0, -6, 12, 10)
	graph.baked_data = graph.bake_to_data()
	await ticks(2)
	var chunks := SurefootProbe.get_chunks_baked()
	Levels.paint(tiles, Vector2i(16, 2), "#")
	await seconds(0.6)
	check_eq(SurefootProbe.get_chunks_baked(), chunks)
	check(not graph.is_baked_data_stale())
	graph.bounds = Levels.cells(0, -6, 10, 10)
	check(graph.is_baked_data_stale())


func test_an_agent_takes_the_graph_of_the_room_that_it_is_in() -> void:
	build(HALL)
	graph.bounds = Levels.cells(0, 0, 20, 4)
	var second := NavGraph2D.new()
	second.bounds = Levels.cells(20, 0, 28, 4)
	world.add_child(second)
	var trips := [[18, 12], [21, 26]]
	await check_trips(
		trips.map(func(it): return [spawn(Levels.feet(it[0], 2)), Levels.feet(it[1], 2)])
	)


func test_bad_bounds_get_one_message() -> void:
	for bounds in [Rect2(NAN, 0, 9, 9), Rect2(0, 0, INF, 9), Rect2(0, 0, 9, -9)]:
		build(HALL)
		graph.bounds = bounds
		graph.bounds = bounds
		check_eq(graph.bounds, Rect2())
		empty_world()
	expect_message("bounds cannot be", 3)
	build(HALL)
	graph.bounds = Rect2(0, 0, 1e9, 100)
	expect_message("bounds is over")
	await seconds(1.0)
