extends "res://tests/support/network_case.gd"
## `free()` from the game's code while one of a unit's nodes is running.

const GOAL := Vector3(1, 0, 0)


## Frees its victim when one of its hooks is called.
class Trap:
	extends StaticBody3D
	var hook := ""
	var victim: Node

	func request_path(from: Vector3, to: Vector3, on_complete: Callable) -> void:
		on_complete.call([from, to])
		_spring("request_path")

	func move(displacement: Vector3) -> void:
		victim.position += displacement * Vector3(1, 0, 1)
		_spring("move")

	func teleport(_position: Vector3) -> void:
		_spring("teleport")

	func is_grounded() -> bool:
		_spring("is_grounded")
		return true

	func blocks_pointer_this_frame() -> bool:
		_spring("blocks_pointer_this_frame")
		return false

	func is_hostile_to(_unit: Node) -> bool:
		_spring("is_hostile_to")
		return hook == "attack_requested"

	func interact(_unit: Node) -> void:
		_spring("interact")

	func _spring(called: String) -> void:
		if called == hook:
			hook = ""
			# The engine does not let a node be freed in its own method.
			if get_parent() == victim:
				victim.remove_child(self)
				queue_free()
			victim.free()


func test_a_handler_a_callback_or_an_await_may_free_the_body() -> void:
	add_floor()
	for source in ["arrived", "move_finished", "measured_speed_changed", "callback", "await"]:
		var unit := add_unit(Vector3.ZERO, [ClickInput.new()])
		var mover := unit.mover
		mover.debug_draw = true
		if mover.has_signal(source):
			mover.connect(source, _freer(unit))
		mover.move_to(GOAL, _freer(unit) if source == "callback" else Callable())
		if source == "await":
			await mover.move_finished
			unit.free()
		await _check_it_goes(mover, source)


func test_a_signal_from_within_a_method_may_free_the_body() -> void:
	add_floor()
	for call in [["stop"], ["teleport", GOAL]]:
		var unit := add_unit(Vector3.ZERO, [])
		var mover := unit.mover
		mover.move_to(GOAL * 9)
		await ticks(3)
		mover.move_finished.connect(_freer(unit))
		mover.callv(call[0], call.slice(1))
		await _check_it_goes(mover, call[0])


func test_a_provider_or_an_executor_may_free_the_body() -> void:
	for hook in ["request_path", "move", "is_grounded", "teleport"]:
		var trap := Trap.new()
		var unit := add_unit(Vector3.ZERO, [trap])
		var mover := unit.mover
		trap.victim = unit
		trap.hook = hook
		mover.call("teleport" if hook == "teleport" else "move_to", GOAL)
		await _check_it_goes(mover, hook)


func test_the_answer_to_a_request_may_free_the_provider() -> void:
	add_floor()
	await bake()
	var provider := NavMeshPathProvider.new()
	var unit := add_unit(Vector3.ZERO, [provider])
	provider.request_path(Vector3.ZERO, GOAL, _freer(unit))
	await _check_it_goes(provider)


func test_all_that_a_click_calls_may_free_the_body() -> void:
	add_floor()
	var camera := Camera3D.new()
	world.add_child(camera)
	camera.look_at_from_position(Vector3(3, 9, 1), GOAL * 3)
	var signals := ["move_ordered", "attack_requested", "interacted", "move_finished"]
	for hook in signals + ["blocks_pointer_this_frame", "is_hostile_to", "interact"]:
		var input := ClickInput.new()
		var unit := add_unit(Vector3.ZERO, [input])
		var trap := make_box(Vector3.ONE, GOAL * (-9 if hook == "move_ordered" else 3), Trap.new())
		trap.victim = unit
		trap.hook = hook
		(unit if hook.begins_with("blocks") else world).add_child(trap)
		if hook in signals:
			(input if input.has_signal(hook) else unit.mover).connect(hook, _freer(unit))
		await ticks(2)
		var click := InputEventMouseButton.new()
		click.position = camera.unproject_position(GOAL * 3)
		click.button_index = MOUSE_BUTTON_RIGHT
		click.pressed = true
		world.get_viewport().push_input(click, true)
		await _check_it_goes(input, hook)
		if is_instance_valid(trap):
			trap.free()


func test_a_correction_or_an_order_from_the_network_may_free_the_body() -> void:
	await start(predicted)
	var executor := owned.mover.get_executor()
	var mover := served.mover
	mover.move_finished.connect(_freer(served))
	owned.mover.move_to(GOAL * 9)
	await seconds(0.3)
	executor.reconciled.connect(_freer(owned))
	served.position.z += 2.0
	await _check_it_goes(executor)
	await _check_it_goes(mover)


func _freer(victim: Node) -> Callable:
	var id := victim.get_instance_id()
	return func(_a = null, _b = null, _c = null):
		if is_instance_id_valid(id):
			instance_from_id(id).free()


func _check_it_goes(node: Variant, message := "") -> void:
	var nodes := [node]
	check(await until(func(): return not is_instance_valid(nodes[0]), 9.0), message)
