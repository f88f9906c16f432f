extends "res://tests/support/platformer_case.gd"
## A wrong set-up gets one message that names the node and the fix, and mending it is enough.

const LEVEL := ["        ", "###  ###"]
const START := Vector2(8, 16)
const GOAL := Vector2(120, 16)


func test_an_agent_under_the_wrong_parent_says_so_once() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.name = "Lost"
	walker.agent.reparent(tiles)
	expect_message('Lost": its parent is not a CharacterBody2D')
	await _check_orders_fail(walker)
	walker.agent.reparent(walker)
	await check_trip(walker, GOAL)


func test_a_body_with_no_shape_says_so_once() -> void:
	build(LEVEL)
	var walker := spawn(START)
	var shape := walker.shape.shape
	walker.shape.shape = null
	expect_message("has no collision shape")
	await _check_orders_fail(walker)
	walker.shape.shape = shape
	await check_trip(walker, GOAL)


func test_a_body_with_a_shape_of_no_size_says_so_once() -> void:
	build(LEVEL)
	expect_message("Give its collision shape a size")
	await _check_orders_fail(spawn(START, Walker.new("box", Vector2.ZERO)))


func test_a_huge_body_says_so_once() -> void:
	build(LEVEL)
	expect_message("cells across")
	await _check_orders_fail(spawn(START, Walker.new("box", Vector2(1e6, 1e6))))


func test_a_world_with_no_graph_says_so_once() -> void:
	world.add_child(Levels.layer(LEVEL))
	var walker := spawn(START + Vector2(0, -20))
	expect_message("there is no NavGraph2D")
	await _check_orders_fail(walker)
	check_near(walker.position, START, 0.2, "gravity should work without a graph")
	world.add_child(NavGraph2D.new())
	await check_trip(walker, GOAL)


func test_a_graph_that_is_freed_in_mid_jump_lets_it_land() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.agent.move_to(GOAL)
	await reach_state(walker, NavAgent2D.STATE_JUMPING)
	expect_message("there is no NavGraph2D")
	graph.free()
	await seconds(2)
	check_eq(walker.results, [NavAgent2D.RESULT_UNREACHABLE])
	check(walker.is_on_floor())


func test_an_empty_level_says_so_once() -> void:
	build([])
	expect_message("found no terrain")
	await _check_orders_fail(spawn(START))
	check_eq(graph.find_path(START, GOAL).get_points().size(), 0)
	check_eq(graph.get_closest_point(GOAL), GOAL)


func test_tiles_without_a_tile_set_or_without_collision_are_an_empty_level() -> void:
	build(["", "........"])
	var bare := TileMapLayer.new()
	bare.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	world.add_child(bare)
	expect_message("found no terrain")
	await seconds(1)


func test_cells_whose_tile_is_gone_are_left_out() -> void:
	build(LEVEL)
	tiles.set_cell(Vector2i(3, 1), 9, Vector2i.ZERO)
	tiles.set_cell(Vector2i(4, 1), 0, Vector2i(99, 99))
	tiles.set_cell(Vector2i(4, 0), 0, Vector2i.ZERO, 7)
	var walker := spawn(START)
	await check_trip(walker, GOAL)
	check_eq(walker.jumps, 1)


func test_a_mask_that_misses_all_terrain_says_so_once() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.collision_mask = 0b1000
	expect_message("collision_mask")
	await _check_orders_fail(walker)


func test_a_graph_outside_the_tree_says_so_once() -> void:
	var loose := NavGraph2D.new()
	expect_message("outside the scene tree")
	loose.bake()
	check(not loose.is_baked())
	check(not loose.find_path(START, GOAL).is_complete())
	check_eq(loose.get_closest_point(GOAL), GOAL)
	check_eq(loose.get_effective_cell_size(), 16.0)
	loose.free()


func test_an_agent_with_no_parent_can_be_asked_anything() -> void:
	var agent := NavAgent2D.new()
	expect_message("its parent is not a CharacterBody2D")
	agent.move_to(GOAL)
	check(not agent.find_path(GOAL).is_complete())
	check(not agent.get_current_path().is_complete())
	agent.apply_knockback(Vector2.ONE, 1.0)
	agent.teleport(START)
	agent.get_feet_position()
	check(not agent.is_moving())
	agent.free()


func test_empty_entries_in_the_graph_s_lists_are_passed_over() -> void:
	build(LEVEL)
	graph.profiles = [null]
	graph.agent_scenes = [null]
	graph.ignored = [NodePath()]
	await check_trip(spawn(START), GOAL)


func test_an_agent_scene_with_no_agent_says_so_once() -> void:
	build(LEVEL)
	graph.agent_scenes = [PackedScene.new()]
	expect_message("agent_scenes")
	await check_trip(spawn(START), GOAL)
	graph.bake()


func test_a_listed_path_that_leads_nowhere_says_so_once() -> void:
	build(LEVEL)
	graph.ignored = [NodePath("../Renamed")]
	expect_message("Renamed")
	await check_trip(spawn(START), GOAL)
	graph.bake()


func test_following_nothing_says_so_once_and_is_cancelled() -> void:
	build(LEVEL)
	var walker := spawn(START)
	expect_message("follow was given no target")
	for attempt in 2:
		walker.agent.follow(null)
		check_eq(await result_of(walker, 1), NavAgent2D.RESULT_CANCELLED)


func test_two_agents_under_one_body_say_so_once() -> void:
	build(LEVEL)
	var walker := spawn(START)
	walker.add_child(NavAgent2D.new())
	expect_message("NavAgent2D")
	await seconds(1)


func _check_orders_fail(walker: Walker) -> void:
	for attempt in 2:
		walker.agent.move_to(GOAL)
		check_eq(await result_of(walker, 2), NavAgent2D.RESULT_UNREACHABLE)
		check(not walker.agent.find_path(GOAL).is_complete())
		await seconds(0.75)
