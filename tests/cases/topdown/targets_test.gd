extends "res://tests/support/units_case.gd"
## ClickInput with walls, other units, shift, sticks and fingers.

const SPOT := Vector3(6, 0, 3)

var unit: Unit
var input := ClickInput.new()
var camera := Camera3D.new()
var orders := []


func test_a_target_behind_a_thin_wall_is_walked_round_to_and_faced() -> void:
	add_box(Vector3(0.2, 3, 8), Vector3(0.6, 1.5, 0))
	await _start()
	for group in ["hostile", "interactable"]:
		var target := make_box(Vector3.ONE * 0.5, Vector3(1.1, 0.25, 0))
		target.add_to_group(group)
		world.add_child(target)
		unit.mover.teleport(Vector3.ZERO)
		var seen := []
		var fired := input.attack_requested if group == "hostile" else input.interacted
		fired.connect(func(it): seen.append([it, unit.position, -unit.basis.z]))
		input.command(target)
		if check(await until(func(): return not seen.is_empty(), 6.0), group):
			check(seen[0][0] == target and seen[0][1].x > 0.7, "through the wall")
			check_near(seen[0][2], flat(target.position - seen[0][1]).normalized(), 0.1)
		target.free()


func test_a_click_on_a_friend_goes_to_the_ground_beside_it() -> void:
	await _start()
	var friend := add_unit(Vector3(5, 0, 0))
	await ticks(2)
	await _click(friend.position + Vector3.UP * 1.5)
	await finishes(unit, ARRIVED, Vector3(4, 0, 0))
	check_near(friend.position, Vector3(5, 0, 0), 0.01)
	friend.mover.teleport(Vector3(4, 0, 6))
	input.command(friend)
	await finishes(unit, ARRIVED, Vector3(4, 0, 5))


func test_a_click_passes_through_a_body_that_is_not_pickable() -> void:
	await _start()
	var roof := make_box(Vector3(30, 0.2, 30), Vector3.UP * 4)
	roof.input_ray_pickable = false
	roof.add_to_group("hostile")
	world.add_child(roof)
	await ticks(2)
	await _click(SPOT)
	await finishes(unit, ARRIVED, SPOT)


func test_a_shift_click_queues_the_move() -> void:
	await _start()
	await _click(SPOT)
	await _click(-SPOT, true)
	await finishes(unit, ARRIVED, -SPOT)
	check(unit.trail.any(func(at): return at.distance_to(SPOT) < 0.05))


func test_a_joypad_axis_gives_one_command_a_press() -> void:
	await _start()
	var trigger := InputEventJoypadMotion.new()
	trigger.axis = JOY_AXIS_TRIGGER_RIGHT
	trigger.axis_value = 1.0
	InputMap.add_action("order")
	InputMap.action_add_event("order", trigger)
	input.command_action = "order"
	var motion := InputEventMouseMotion.new()
	motion.position = camera.unproject_position(SPOT)
	await _send(motion)
	for value in [0.1, 0.6, 0.8, 1.0, 0.7, 0.0, 0.9, 1.0]:
		var event := trigger.duplicate()
		event.axis_value = value
		await _send(event)
	check_eq(orders.size(), 2)
	InputMap.erase_action("order")


func test_a_tap_is_a_click_and_a_drag_is_not() -> void:
	await _start()
	for slide in [Vector2(90, 0), Vector2.ZERO]:
		for is_down in [true, false]:
			var touch := InputEventScreenTouch.new()
			touch.position = camera.unproject_position(SPOT) + (slide if is_down else Vector2.ZERO)
			touch.pressed = is_down
			await _send(touch)
	check_eq(orders.size(), 1)
	await finishes(unit, ARRIVED, SPOT)


func _start() -> void:
	add_floor()
	await bake()
	unit = add_unit(Vector3.ZERO, [NavMeshPathProvider.new(), input])
	input.move_ordered.connect(func(at): orders.append(at))
	world.add_child(camera)
	camera.look_at_from_position(Vector3(0, 15, 8), Vector3.ZERO)
	await ticks(3)


func _click(point: Vector3, has_shift := false) -> void:
	for is_down in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = camera.unproject_position(point)
		event.button_index = MOUSE_BUTTON_RIGHT
		event.shift_pressed = has_shift
		event.pressed = is_down
		await _send(event)


func _send(event: InputEvent) -> void:
	world.get_viewport().push_input(event, true)
	await ticks(2)
