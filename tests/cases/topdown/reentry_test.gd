extends "res://tests/support/topdown_2d_case.gd"
## `free()` from the signals of queues, links, groups and 2D classes; calls from other threads.

const SIGNALS := [
	"arrived",
	"move_finished",
	"measured_speed_changed",
	"order_replaced",
	"waypoint_reached",
	"link_reached",
]


func test_each_signal_of_a_mover_may_free_the_body() -> void:
	add_patch(Rect2(-2, -1, 2, 2))
	add_patch(Rect2(2, -1, 2, 2))
	add_link(Vector3.ZERO, Vector3(2, 0, 0))
	add_region_2d(Rect2(-64, -32, 64, 64))
	add_region_2d(Rect2(64, -32, 64, 64))
	var link := NavigationLink2D.new()
	link.end_position = Vector2(64, 0)
	world.add_child(link)
	await sync_at_once()
	for step in [Vector3.RIGHT, Vector2.RIGHT * 32]:
		for title in SIGNALS:
			var unit: Node = add_unit(-step) if step is Vector3 else add_unit_2d(-step)
			var mover: Node = unit.mover
			mover.debug_draw = true
			mover.link_mode = ClickToMove.LINK_TELEPORT
			mover.connect(title, _freer(unit))
			mover.move_to(-step / 2)
			MoveGroup.move([mover], step * 0)
			if title != "order_replaced":
				mover.queue_move(step * 3)
			await _check_it_goes(mover, title)


func test_a_handler_may_free_the_rest_of_a_group_that_is_being_ordered() -> void:
	add_region_2d(Rect2(-200, -200, 400, 400))
	var units := [0, 30, 60].map(func(x): return add_unit_2d(Vector2(x, 0)))
	await walks_2d(units[2], Vector2(90, 0))
	units[0].mover.move_to(Vector2(0, 99))
	units[0].mover.order_replaced.connect(_freer(units[1]))
	var places: Array = MoveGroup.move(units, Vector2(-99, 0))
	await arrives_2d(units[2], places[2])


func test_all_that_a_2d_click_or_provider_calls_may_free_the_body() -> void:
	add_region_2d(Rect2(-200, -200, 400, 400))
	var target := add_unit_2d(Vector2(90, 0))
	for case in [
		["move_ordered", "friend"], ["attack_requested", "hostile"], ["interacted", "interactable"]
	]:
		var input := ClickInput2D.new()
		var unit := add_unit_2d(Vector2.ZERO, [input])
		target.add_to_group(case[1])
		input.connect(case[0], _freer(unit))
		await ticks(2)
		await click_2d(target.position)
		await _check_it_goes(input if is_instance_valid(input) else null, case[0])
		target.remove_from_group(case[1])
	var provider := target.get_node("NavMeshPathProvider2D")
	provider.request_path(Vector2.ZERO, Vector2.ONE, _freer(target))
	await _check_it_goes(provider, "request_path")


func test_a_call_from_another_thread_gets_one_clear_message() -> void:
	add_region_2d(Rect2(-200, -200, 400, 400))
	add_patch(Rect2(-9, -9, 18, 18))
	var ghost := add_ghost(Vector3.ZERO)
	var unit := add_unit_2d(Vector2.ZERO, [ClickInput2D.new()])
	await walks_2d(unit, Vector2(9, 0))
	var answers := []
	var provider := unit.get_node("NavMeshPathProvider2D")
	var refused := [
		unit.mover.move_to.bind(Vector2.ONE),
		unit.mover.queue_move.bind(Vector2.ONE),
		unit.mover.follow.bind(world),
		unit.mover.face.bind(Vector2.ONE),
		unit.mover.dash.bind(Vector2.ONE, 1.0, 1.0),
		unit.mover.apply_knockback.bind(Vector2.ONE, 1.0),
		unit.mover.teleport.bind(Vector2.ONE),
		unit.mover.suspend,
		unit.mover.replan,
		ghost.move_to.bind(Vector3.ONE),
		ghost.get_executor().move.bind(Vector3.ONE),
		provider.request_path.bind(Vector2.ZERO, Vector2.ONE, func(it): answers.append(it.size())),
		func(): MoveGroup.move([unit], Vector2.ONE),
		func(): MoveMarker2D.spawn(unit, Vector2.ONE),
	]
	var allowed := [
		unit.mover.get_destination,
		unit.mover.get_facing,
		unit.mover.get_remaining_distance,
		unit.mover.get_effective_move_speed,
		unit.mover.get_path_provider,
		unit.get_node("ClickInput2D").command.bind(unit),
	]
	expect_message("the main thread", refused.size())
	var thread := Thread.new()
	thread.start(func(): (refused + allowed).map(func(it): return it.call()))
	thread.wait_to_finish()
	check_eq(answers, [0])
	check(not unit.mover.is_moving() and not ghost.is_moving())
	unit.get_node("ClickInput2D").free()
	await walks_2d(unit, Vector2(50, 0))


func _freer(victim: Node) -> Callable:
	var id := victim.get_instance_id()
	return func(_a = null, _b = null, _c = null):
		if is_instance_id_valid(id):
			instance_from_id(id).free()


func _check_it_goes(node: Variant, message: String) -> void:
	var nodes := [node]
	check(await until_threads(func(): return not is_instance_valid(nodes[0]), 9.0), message)
