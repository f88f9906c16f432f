extends "res://tests/support/topdown_case.gd"
## ClickToMove's orders, signals, speeds and executors.

const GOAL := Vector3(4, 0, 0)


## Carries everything out a tick late, with no physics.
class LateExecutor:
	extends Node
	var moves := []
	var _next: Variant

	func move(displacement: Vector3) -> void:
		moves.append(displacement)
		if _next == null:
			_next = get_parent().position + displacement * Vector3(1, 0, 1)

	func teleport(position: Vector3) -> void:
		_next = position

	func is_grounded() -> bool:
		return true

	func _physics_process(_delta: float) -> void:
		if _next != null:
			get_parent().position = _next
		_next = null


class HalfExecutor:
	extends Node

	func move(_displacement: Vector3) -> void:
		pass

	func teleport(_position: Vector3) -> void:
		pass


class ScriptedMover:
	extends ClickToMove
	var executor: Node

	func _ready() -> void:
		executor = get_executor()
		move_to(GOAL)

	func _physics_process(_delta: float) -> void:
		pass


func test_a_new_order_silently_replaces_the_old_one_and_its_callback() -> void:
	var unit := _unit()
	var calls := []
	unit.mover.move_to(-GOAL, func(): calls.append("old"))
	await ticks(10)
	unit.mover.move_to(GOAL, func(): calls.append("new"))
	check(unit.mover.is_moving())
	check_eq(unit.mover.get_current_path()[-1], GOAL)
	await finishes(unit, ClickToMove.RESULT_ARRIVED, GOAL)
	check_eq([calls, unit.arrivals, unit.results.size()], [["new"], 1, 1])
	check(not unit.mover.is_moving() and unit.mover.get_current_path().is_empty())


func test_an_order_to_where_it_stands_can_be_awaited() -> void:
	var unit := _unit()
	unit.mover.move_to(Vector3.ZERO)
	check_eq(await unit.mover.move_finished, ClickToMove.RESULT_ARRIVED)


func test_stop_and_teleport_cancel_before_they_return() -> void:
	var unit := _unit()
	unit.mover.stop()
	for cancel in [unit.mover.stop, unit.mover.teleport.bind(Vector3(-9, 0, 9))]:
		unit.results.clear()
		unit.mover.move_to(GOAL * 3, func(): check(false, "the callback was called"))
		await ticks(20)
		cancel.call()
		check_eq(unit.results, [ClickToMove.RESULT_CANCELLED])
		var stood := flat(unit.position)
		await ticks(20)
		check_near(flat(unit.position), stood, 0.001)
	check_near(unit.position, Vector3(-9, 0, 9), 0.01)
	check(unit.speeds.max() < 5.01 and unit.arrivals == 0)
	check_eq(unit.speeds.size(), 80, "one speed on every tick")


func test_modifiers_and_the_multiplier_set_the_real_speed() -> void:
	var unit := _unit()
	var mover := unit.mover
	mover.set_speed_modifier("boots", 1.0, 20.0)
	mover.set_speed_modifier(&"haste", 0.0, 30.0)
	mover.speed_multiplier = 0.5
	check_eq(mover.get_effective_move_speed(), 9.0)
	mover.move_to(GOAL * 3)
	await seconds(0.5)
	check_near(mover.get_measured_speed(), 4.5, 0.01)
	mover.move_speed = 1.0
	await ticks(1)
	check_near(mover.get_measured_speed(), 1.5, 0.01)
	mover.set_speed_modifier("root", 0.0, -500.0)
	await seconds(8.0)
	check_eq([mover.get_effective_move_speed(), mover.is_moving()], [0.0, true])
	mover.remove_speed_modifier("root")
	await finishes(unit, ClickToMove.RESULT_ARRIVED, GOAL * 3)


func test_bad_numbers_get_one_warning_each_and_change_nothing() -> void:
	var unit := _unit()
	unit.tune({acceleration = NAN})
	for i in 2:
		unit.mover.move_speed = NAN
		unit.mover.speed_multiplier = -1.0
		unit.mover.set_speed_modifier("bad", INF, 0.0)
		unit.mover.teleport(Vector3.INF)
		unit.mover.move_to(Vector3(NAN, 0, 0))
		await finishes(unit, ClickToMove.RESULT_UNREACHABLE, Vector3.ZERO)
	await walks(unit, GOAL, 1.2)
	for text in ["move_speed", "speed_multiplier", "set_speed_modifier", "teleport", "move_to"]:
		expect_message(text)
	expect_message("tuning's acceleration")


func test_components_under_the_wrong_parent_each_say_so_once() -> void:
	var mover := ClickToMove.new()
	for node in [mover, ClickInput.new(), AnimatorBinding.new(), PredictedMovementExecutor.new()]:
		world.add_child(node)
	mover.move_to(GOAL)
	check_eq(await mover.move_finished, ClickToMove.RESULT_UNREACHABLE)
	await ticks(5)
	expect_message("not a CharacterBody3D", 4)


func test_a_missing_shape_and_a_second_mover_are_each_named_once() -> void:
	var unit := add_unit(Vector3.ZERO, [ClickToMove.new()])
	unit.shape.free()
	await ticks(3)
	unit.add_child(Node.new())
	await ticks(3)
	expect_message("Add a CollisionShape3D", 2)
	expect_message("another ClickToMove")


func test_a_unit_off_the_mesh_walks_straight_at_once_if_it_is_not_falling() -> void:
	add_floor(6)
	await bake()
	var hovering := add_unit(Vector3(20, 0, 0))
	hovering.tune({gravity = 0.0})
	var scripted := add_unit(Vector3(30, 0, 0), [NavMeshPathProvider.new(), LateExecutor.new()])
	for unit in [hovering, scripted]:
		await walks(unit, unit.position + GOAL, 1.3)
	expect_message("on no navmesh", 2)


func test_a_scripted_executor_replaces_the_default_and_may_be_late() -> void:
	var unit := _unit()
	check(unit.mover.get_executor() is LocalMovementExecutor)
	check_eq(unit.mover.get_executor().get_parent(), unit)
	var executor := LateExecutor.new()
	unit.add_child(executor)
	unit.move_child(executor, 0)
	check_eq(unit.mover.get_executor(), executor)
	await walks(unit, GOAL)
	check(executor.moves.all(func(it): return it.y < 0.0), "gravity is included")
	unit.mover.teleport(-GOAL)
	await walks(unit, Vector3(-4, 0, 2))
	check(unit.speeds.max() < 5.01)
	unit.mover.move_to(GOAL)
	await ticks(10)
	executor.free()
	await finishes(unit, ClickToMove.RESULT_ARRIVED, GOAL)


func test_an_executor_that_lacks_a_method_is_named() -> void:
	add_floor()
	await walks(add_unit(Vector3.ZERO, [HalfExecutor.new()]), GOAL)
	expect_message("a method named is_grounded")


func test_the_local_executor_moves_by_its_displacement_in_any_frame() -> void:
	add_floor()
	add_wall(3.0)
	var unit := add_unit(Vector3.ZERO, [])
	var executor: LocalMovementExecutor = unit.mover.get_executor()
	unit.mover.free()
	Engine.physics_ticks_per_second = 120
	for frame in [get_tree().physics_frame, get_tree().process_frame]:
		await frame
		executor.teleport(Vector3.UP)
		check_eq(unit.position, Vector3.UP)
		executor.move(Vector3(1, 0, 0))
		check_near(unit.position, Vector3(1, 1, 0), 0.001)
		check(not executor.is_grounded())
		executor.move(Vector3(0, -2, 0))
		check(executor.is_grounded())
		executor.move(Vector3(4, 0, 3))
		check_near(unit.position, Vector3(2.35, 0, 3), 0.02)


func test_a_script_on_the_mover_can_order_from_its_ready() -> void:
	add_floor()
	var unit := Unit.new()
	unit.mover.free()
	var mover := ScriptedMover.new()
	unit.add_child(mover)
	world.add_child(unit)
	check_eq(mover.executor.get_parent(), unit)
	check_eq(await mover.move_finished, ClickToMove.RESULT_ARRIVED)


func test_pausing_holds_the_unit_and_keeps_its_order() -> void:
	var unit := _unit()
	unit.mover.debug_draw = true
	unit.mover.move_to(GOAL)
	await ticks(15)
	get_tree().paused = true
	var stood := unit.position
	await ticks(60)
	check_eq(unit.position, stood)
	get_tree().paused = false
	await finishes(unit, ClickToMove.RESULT_ARRIVED, GOAL)


func test_any_handler_may_do_anything_and_its_order_wins() -> void:
	add_floor()
	await bake()
	for source in ["arrived", "move_finished", "measured_speed_changed", "callback", "cancel"]:
		for deed in ["order", "stop", "teleport", "remove", "free"]:
			var unit := add_unit()
			var calls := []
			var handler := func(_value = null):
				calls.append(1)
				if calls.size() == 1:
					_meddle(unit, deed)
			if source != "callback":
				unit.mover.connect("move_finished" if source == "cancel" else source, handler)
			unit.mover.move_to(Vector3.LEFT * 0.2, handler if source == "callback" else Callable())
			if source == "cancel":
				unit.mover.stop()
			await seconds(0.7)
			var label := "%s from %s" % [deed, source]
			check(not calls.is_empty() and is_instance_valid(unit) == (deed != "free"), label)
			if deed in ["order", "teleport"]:
				check_near(unit.position, Vector3.BACK, 0.02, label)
			if deed != "free":
				check(not unit.mover.is_moving(), label)
				unit.free()


func test_units_can_be_pooled_reparented_and_duplicated() -> void:
	add_floor()
	add_wall()
	await bake()
	var original := _packed_unit().instantiate()
	world.add_child(original)
	await ticks(5)
	var copy := original.duplicate()
	original.free()
	world.add_child(copy)
	var mover: ClickToMove = copy.get_node("ClickToMove")
	check_eq(mover.path_provider, copy.get_node("NavMeshPathProvider"))
	check_eq(copy.find_children("*", "LocalMovementExecutor", false, false).size(), 1)
	mover.move_to(GOAL)
	await ticks(20)
	world.remove_child(copy)
	await ticks(5)
	copy.position = Vector3(-6, 0, 2)
	world.add_child(copy)
	await ticks(1)
	check(mover.get_measured_speed() < 5.01)
	copy.reparent(region)
	check_eq(await mover.move_finished, ClickToMove.RESULT_ARRIVED)
	check_near(copy.position, GOAL, 0.02)

	var other := add_unit(Vector3(8, 0, 8))
	other.mover.free()
	mover.reparent(other)
	mover.move_to(Vector3(8, 0, 6))
	await mover.move_finished
	check_near(other.position, Vector3(8, 0, 6), 0.02)
	check_near(copy.position, GOAL, 0.02)


func test_a_saved_unit_loads_on_a_thread_and_runs() -> void:
	add_floor()
	add_wall()
	await bake()
	var folder := DirAccess.create_temp("unit")
	var path := folder.get_current_dir().path_join("unit.tscn")
	ResourceSaver.save(_packed_unit(), path)
	check(
		'path_provider = NodePath("../NavMeshPathProvider")' in FileAccess.get_file_as_string(path)
	)
	var scene: PackedScene = await load_on_a_thread(path)
	var thread := Thread.new()
	thread.start(scene.instantiate)
	var body: Node3D = thread.wait_to_finish()
	world.add_child(body)
	var mover: ClickToMove = body.get_node("ClickToMove")
	check_eq(mover.get_acceleration(), 12.0)
	mover.move_to(GOAL)
	check_eq(await mover.move_finished, ClickToMove.RESULT_ARRIVED)
	check_near(body.position, GOAL, 0.02)


func test_each_preset_is_a_tuning_that_arrives() -> void:
	var unit := _unit()
	var accelerations := {}
	for preset in ["heavy", "smooth", "snappy"]:
		unit.mover.tuning = load("res://addons/surefoot/presets/tuning_%s.tres" % preset)
		accelerations[unit.mover.get_acceleration()] = true
		await walks(unit, unit.position + GOAL)
	check_eq(accelerations.size(), 3)


func _unit() -> Unit:
	add_floor()
	return add_unit(Vector3.ZERO, [])


func _packed_unit() -> PackedScene:
	var unit := Unit.new(-GOAL, [NavMeshPathProvider.new(), ClickInput.new()])
	unit.tune({acceleration = 12.0})
	for connection in unit.get_incoming_connections():
		connection.signal.disconnect(connection.callable)
	unit.set_script(null)
	for child in unit.get_children():
		child.owner = unit
	var scene := PackedScene.new()
	scene.pack(unit)
	unit.free()
	return scene


func _meddle(unit: Unit, deed: String) -> void:
	var mover := unit.mover
	for property in mover.get_property_list():
		mover.get(property.name)
	mover.get_current_path()
	mover.get_executor().is_grounded()
	match deed:
		"order":
			mover.move_to(Vector3.BACK)
		"stop":
			mover.stop()
		"teleport":
			mover.teleport(Vector3.BACK)
		"remove":
			mover.stop()
			world.remove_child(unit)
		"free":
			unit.queue_free()
