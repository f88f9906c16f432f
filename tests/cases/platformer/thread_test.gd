extends "res://tests/support/ride_case.gd"
## Calls from the game's own threads, and faults on ours.

const Enemy := preload("res://tests/support/enemy.gd")
const REFUSAL := "was called from another thread"


func test_a_baked_graph_answers_other_threads_while_the_game_runs() -> void:
	build_ferry()
	var walker := spawn(LEFT)
	walker.agent.move_to(RIGHT)
	await ticks(2)
	var bakes := record_bakes()
	var quick := profile({move_speed = 7.0})
	var ask := func():
		var complete := 0
		for index in 300:
			complete += int(graph.find_path(LEFT, RIGHT, quick).is_complete())
		return [complete, graph.get_closest_point(LEFT, quick), graph.get_effective_cell_size()]
	var other := Thread.new()
	other.start(ask)
	var answers := [await _on_a_thread(ask)]
	while other.is_alive():
		await ticks(1)
	answers.append(other.wait_to_finish())
	for answer in answers:
		check_eq(answer[0], 300)
		check_near(answer[1], LEFT, 0.1)
		check_eq(answer[2], 16.0)
	await ticks(3)
	check_eq(bakes.size(), 1, "the bake for the new profile")


func test_what_needs_the_scene_is_refused_once_and_spoils_nothing() -> void:
	build(BANKS)
	graph.bake_mode = NavGraph2D.BAKE_MANUAL
	var calls := {
		bake = [],
		bake_to_data = [],
		find_path = [LEFT, RIGHT],
		get_closest_point = [LEFT],
		get_effective_cell_size = [],
		is_baked_data_stale = [],
		export_snapshot = ["user://never.ron"],
		add_moving_platform = [tiles],
		remove_moving_platform = [tiles],
		set_baked_data = [null],
		set_debug_draw = [true],
	}
	await _check_refused(graph, calls)
	check(not graph.is_baked())
	graph.bake()
	await check_trip(spawn(LEFT), LEFT + Vector2(32, 0))


func test_bake_async_works_from_another_thread() -> void:
	build(BANKS)
	graph.bake_mode = NavGraph2D.BAKE_MANUAL
	var done := []
	await _on_a_thread(graph.bake_async.bind(func(): done.append(OS.get_thread_caller_id())))
	await until(func(): return not done.is_empty(), 1e4)
	check_eq(done, [OS.get_main_thread_id()])
	check(graph.find_path(LEFT, LEFT + Vector2(32, 0)).is_complete())


func test_an_agent_takes_orders_from_another_thread_and_refuses_what_needs_its_body() -> void:
	build(BANKS)
	var calls := {
		find_path = [RIGHT],
		get_current_path = [],
		get_feet_position = [],
		is_target_reachable = [],
		teleport = [RIGHT],
		apply_knockback = [Vector2.UP, 1.0],
		set_enabled = [false],
	}
	for agent in [NavAgent2D.new(), FlyingAgent2D.new()]:
		var body := Enemy.new(agent)
		body.position = LEFT
		world.add_child(body)
		await ticks(2)
		if agent is FlyingAgent2D:
			calls.has_clear_line = [LEFT, RIGHT]
		await _check_refused(agent, calls)
		# The game waits, or a tick between the calls would find the first goal out of reach.
		var thread := Thread.new()
		thread.start(
			func():
				agent.move_to(RIGHT)
				agent.stop()
				agent.move_to(LEFT + Vector2(32, 0))
		)
		thread.wait_to_finish()
		await until(func(): return NavAgent2D.RESULT_ARRIVED in body.results, 5)
		check_near(body.position, LEFT + Vector2(32, 0), 1.5)
		check_eq(body.results, [NavAgent2D.RESULT_CANCELLED, NavAgent2D.RESULT_ARRIVED])


func test_a_worker_that_panics_gives_one_warning_and_the_next_bake_works() -> void:
	expect_message("its bake failed on a fault in Surefoot", 2)
	for method in ["bake", "bake_async"]:
		build(BANKS)
		graph.bake_mode = NavGraph2D.BAKE_MANUAL
		var walker := spawn(LEFT)
		SurefootProbe.set_workers_faulty(true)
		graph.call(method)
		check(await until(graph.is_baked, 1e4))
		SurefootProbe.set_workers_faulty(false)
		await check_no_way(walker, LEFT + Vector2(32, 0))
		graph.bake()
		await check_trip(walker, LEFT + Vector2(32, 0))
		empty_world()


func _check_refused(node: Node, calls: Dictionary) -> void:
	expect_message(REFUSAL, calls.size())
	await _on_a_thread(
		func():
			for method in calls.keys() + calls.keys():
				node.callv(method, calls[method])
	)


func _on_a_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		await ticks(1)
	return thread.wait_to_finish()
