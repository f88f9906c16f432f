extends "res://tests/support/platformer_case.gd"
## When a graph bakes: on ready, in the background, or when told to.

const OtherGame := preload("res://tests/fixtures/other_game.gd")
const RandomLevel := preload("res://tests/support/random_level.gd")
const BANKS := ["            ", "###      ###"]
const LEFT := Vector2(8, 16)
const NEAR := Vector2(40, 16)
const RIGHT := Vector2(184, 16)


func test_by_default_it_bakes_once_before_the_next_tick() -> void:
	build(BANKS)
	var bakes := record_bakes()
	check_eq(graph.bake_mode, NavGraph2D.BAKE_ON_READY)
	await ticks(1)
	check(graph.is_baked() and not graph.is_baking())
	await seconds(2)
	check_eq(bakes.size(), 1)


func test_in_manual_mode_an_order_waits_for_bake() -> void:
	_build(NavGraph2D.BAKE_MANUAL)
	var bakes := record_bakes()
	var walker := spawn(LEFT + Vector2(0, -10))
	walker.agent.move_to(NEAR)
	await seconds(2)
	check(not graph.is_baked() and walker.agent.is_moving())
	check_near(walker.position, LEFT, 0.2)
	graph.bake()
	check(graph.is_baked())
	check_eq(bakes.size(), 1)
	check_arrival(walker, await result_of(walker), NEAR)


func test_in_the_background_an_order_waits_for_the_first_bake() -> void:
	_build(NavGraph2D.BAKE_IN_BACKGROUND)
	_add_ballast()
	var bakes := record_bakes()
	var walker := spawn(LEFT)
	walker.agent.move_to(NEAR)
	# Before the next frame, by which a thread may have finished.
	(func(): check(graph.is_baking() and not graph.is_baked())).call_deferred()
	await ticks(1)
	await _finish_baking()
	check(graph.is_baked())
	check_arrival(walker, await result_of(walker), NEAR)
	check_eq(bakes.size(), 1)


func test_in_the_background_an_unforeseen_agent_is_baked_for_there_too() -> void:
	_build(NavGraph2D.BAKE_IN_BACKGROUND)
	_add_ballast()
	await ticks(1)
	await _finish_baking()
	var walker := spawn(LEFT, Walker.new("circle"))
	walker.agent.move_to(NEAR)
	(func(): check(graph.is_baking())).call_deferred()
	await ticks(1)
	await _finish_baking()
	check_arrival(walker, await result_of(walker), NEAR)


func test_a_query_answers_at_once_in_every_mode() -> void:
	for mode in [NavGraph2D.BAKE_IN_BACKGROUND, NavGraph2D.BAKE_MANUAL]:
		_build(mode)
		check(graph.find_path(LEFT, NEAR).is_complete(), "mode %d" % mode)
		graph.bake_async()
		check(graph.find_path(LEFT, NEAR, profile({move_speed = 6.0})).is_complete())
		await _finish_baking()
		empty_world()


func test_bake_async_reads_the_scene_at_once_and_the_old_graph_serves_until_the_swap() -> void:
	await _build_baked()
	var calls := []
	var bridge := _add_bridge()
	graph.bake_async(func(): calls.append(graph.find_path(LEFT, RIGHT).is_complete()))
	bridge.free()
	check(graph.is_baking() and graph.is_baked())
	check(not graph.find_path(LEFT, RIGHT).is_complete())
	check_eq(calls, [])
	await _finish_baking()
	check_eq(calls, [true])


func test_agents_repath_after_the_swap() -> void:
	await _build_baked()
	var follower := spawn(LEFT)
	follower.agent.follow(spawn(RIGHT))
	await seconds(1)
	_add_bridge()
	graph.bake_async()
	await _finish_baking()
	check(await until(func(): return follower.position.distance_to(RIGHT) < 1, 4))


func test_the_newest_request_wins_and_every_callback_is_called_once() -> void:
	await _build_baked()
	var calls := []
	var ballast := _add_ballast()
	graph.bake_async(func(): calls.append("slow"))
	ballast.free()
	graph.bake_async(func(): calls.append("second"))
	_add_bridge()
	graph.bake_async(func(): calls.append("newest"))
	await _finish_baking()
	await seconds(1)
	check_eq(calls, ["slow", "second", "newest"])
	check(graph.find_path(LEFT, RIGHT).is_complete())


func test_bake_overtakes_a_background_bake() -> void:
	await _build_baked()
	var calls := []
	var ballast := _add_ballast()
	graph.bake_async(func(): calls.append(true))
	ballast.free()
	_add_bridge()
	graph.bake()
	check(graph.find_path(LEFT, RIGHT).is_complete())
	await _finish_baking()
	await seconds(1)
	check(graph.find_path(LEFT, RIGHT).is_complete(), "the older bake came back")
	check_eq(calls.size(), 1)


func test_a_callback_may_bake_again_order_and_queue_free_the_graph() -> void:
	await _build_baked()
	var walker := spawn(LEFT)
	var calls := []
	var again := func():
		calls.append(graph.is_baking())
		graph.bake()
		walker.agent.teleport(NEAR)
		graph.bake_async(graph.queue_free)
	graph.bake_async(again)
	await _wait_for(func(): return not is_instance_valid(graph))
	check_eq(calls, [false])


func test_a_callback_whose_object_is_gone_is_passed_over() -> void:
	await _build_baked()
	var gone := Node.new()
	graph.bake_async(gone.get_name)
	gone.free()
	await _finish_baking()


func test_a_background_bake_finishes_while_the_tree_is_paused() -> void:
	await _build_baked()
	get_tree().paused = true
	_add_bridge()
	graph.bake_async()
	await _finish_baking()
	check(graph.find_path(LEFT, RIGHT).is_complete())


func test_a_refused_level_still_calls_back() -> void:
	await _build_baked()
	expect_message("from the origin")
	world.add_child(Levels.block(Rect2(1e9, 0, 16, 16)))
	var calls := []
	graph.bake_async(func(): calls.append(true))
	await _finish_baking()
	check_eq(calls.size(), 1)


func test_the_graph_may_be_freed_or_pooled_in_mid_bake() -> void:
	await _build_baked()
	var ballast := _add_ballast()
	var calls := []
	graph.bake_async(func(): calls.append(true))
	world.remove_child(graph)
	ballast.free()
	world.add_child(graph)
	await check_trip(spawn(LEFT), NEAR)
	await _finish_baking()
	check_eq(calls.size(), 1)
	_add_ballast()
	graph.bake_async()
	await ticks(1)
	graph.free()
	await ticks(10)


func test_changing_scene_and_quitting_in_mid_bake_leave_nothing_behind() -> void:
	var game := OtherGame.run("res://tests/fixtures/quit_mid_bake.gd")
	check_eq(game.status, 0, game.output)
	check_eq(game.output.count("baking: true"), 2, game.output)
	for word in ["error", "warning", "leak", "panic"]:
		check(not game.output.containsn(word), game.output)


func _build(mode: int) -> void:
	build(BANKS)
	graph.bake_mode = mode
	graph.auto_rebake = false


func _build_baked() -> void:
	_build(NavGraph2D.BAKE_ON_READY)
	await ticks(2)


func _add_bridge() -> StaticBody2D:
	var bridge := Levels.block(Levels.cells(3, 1, 6, 1))
	world.add_child(bridge)
	return bridge


# Far-off terrain that makes a bake last longer than a frame.
func _add_ballast() -> Node2D:
	var ballast := RandomLevel.make(1, Vector2i(120, 40))
	ballast.position = Vector2(1000, 0)
	world.add_child(ballast)
	return ballast


func _finish_baking() -> void:
	await _wait_for(func(): return not graph.is_baking())
	await ticks(1)


# Game time says nothing about a thread, so the runner's limit on wall time is the only one.
func _wait_for(condition: Callable) -> void:
	while not condition.call():
		OS.delay_msec(1)
		await ticks(1)
	check(condition.call())
