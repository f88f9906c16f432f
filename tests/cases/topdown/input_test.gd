extends "res://tests/support/topdown_case.gd"
## ClickInput with real input events, pointer blockers, the marker and the animator binding.

const SPOT := Vector3(6, 0, 3)

var unit: Unit
var input: ClickInput
var camera: Camera3D
## Each signal of the input, as its name and its argument.
var heard := []


class Npc:
	extends StaticBody3D
	var is_angry := false
	var visitors := []

	func is_hostile_to(_unit: Node) -> bool:
		return is_angry

	func interact(visitor: Node) -> void:
		visitors.append(visitor)


class Blocker:
	extends Node
	var blocks := true

	func blocks_pointer_this_frame() -> bool:
		return blocks


class PrintLog:
	extends Logger
	var text := ""

	func _log_message(message: String, _is_error: bool) -> void:
		text += message


func test_a_click_on_a_button_gives_no_order_and_one_beside_it_gives_one() -> void:
	await _start()
	var button := Button.new()
	button.size = Vector2(60, 60)
	button.position = camera.unproject_position(-SPOT) - button.size / 2.0
	world.add_child(button)
	await _click(-SPOT)
	await _click(SPOT, MOUSE_BUTTON_LEFT)
	check(heard.is_empty() and not unit.mover.is_moving())
	await _click(SPOT)
	check_eq(_markers().size(), 1)
	await finishes(unit, ClickToMove.RESULT_ARRIVED, SPOT)
	check_eq(heard.size(), 1)
	check_near(heard[0][1], SPOT, 0.01)


func test_the_ray_passes_the_unit_and_trigger_areas_and_heeds_the_masks() -> void:
	await _start()
	input.spawn_move_marker = false
	unit.add_child(make_box(Vector3.ONE * 2, Vector3.UP, Area3D.new()))
	world.add_child(make_box(Vector3.ONE * 5, Vector3.ZERO, Area3D.new()))
	var roof := add_box(Vector3(4, 0.2, 4), SPOT + Vector3.UP * 3)
	roof.collision_layer = 2
	roof.add_to_group("hostile")
	input.click_mask = 1
	input.ground_mask = 1
	await ticks(2)
	for point in [Vector3.ZERO, SPOT]:
		await _click(point)
		check_near(heard[-1][1], point, 0.01)
	input.ray_distance = 0.0
	await _click(-SPOT)
	check_eq([heard.size(), input.ray_distance, _markers()], [2, 1.0, []])


func test_a_hostile_is_followed_into_range_and_attacked_once() -> void:
	await _start()
	var enemy := Node3D.new()
	enemy.add_to_group("hostile")
	enemy.add_child(make_box(Vector3.ONE, Vector3.UP * 0.5, Area3D.new()))
	enemy.position = SPOT
	world.add_child(enemy)
	world.add_child(make_box(Vector3.ONE * 3, SPOT, Area3D.new()))
	await _click(SPOT)
	while heard.is_empty() and enemy.position.z > -13:
		enemy.position.z -= 0.05
		await ticks(1)
	check_near(unit.position.distance_to(enemy.position), 1.95, 0.1)
	await seconds(1.0)
	check_eq(heard, [["attack_requested", enemy]])
	check(not unit.mover.is_moving())


func test_the_method_outranks_the_group_and_hostility_outranks_interaction() -> void:
	await _start()
	var npc := _add_npc()
	npc.add_to_group("hostile")
	await _click(SPOT)
	await until(func(): return not heard.is_empty(), 3.0)
	check_near(flat(unit.position).distance_to(SPOT), 1.45, 0.06)
	npc.is_angry = true
	await _click(SPOT + Vector3.UP)
	check_eq(heard, [["interacted", npc], ["attack_requested", npc]])
	check_eq(npc.visitors, [unit])


func test_a_target_wider_than_the_range_is_used_at_its_surface() -> void:
	await _start()
	var well := add_box(Vector3(5, 2, 5), SPOT + Vector3.UP)
	well.add_to_group("interactable")
	await _click(SPOT)
	await until(func(): return not heard.is_empty(), 15.0)
	check_eq(heard, [["interacted", well]])


func test_an_approach_ends_with_another_order_a_freed_target_or_no_way() -> void:
	await _start()
	var npc := _add_npc()
	await _click(SPOT)
	await walks(unit, SPOT + Vector3.LEFT)
	unit.mover.teleport(-SPOT)
	await _click(SPOT + Vector3.UP)
	npc.free()
	await finishes(unit, ClickToMove.RESULT_CANCELLED)
	npc = _add_npc()
	npc.position.x = 19
	await _click(npc.position)
	await finishes(unit, ClickToMove.RESULT_PARTIAL)
	await seconds(1.0)
	check(heard.is_empty() and not unit.mover.is_moving())


func test_handlers_may_order_teleport_and_free() -> void:
	await _start()
	var npc := _add_npc()
	input.move_ordered.connect(func(_at): unit.mover.teleport(SPOT + Vector3.LEFT))
	input.interacted.connect(func(_it): unit.mover.move_to(Vector3.LEFT * input.attack_range))
	input.attack_requested.connect(func(_it): unit.queue_free())
	await _click(-SPOT)
	await _click(SPOT + Vector3.UP)
	await finishes(unit, ClickToMove.RESULT_ARRIVED, Vector3.LEFT * 2)
	npc.is_angry = true
	await _click(SPOT)
	await seconds(3.0)
	check(not is_instance_valid(unit))


func test_a_blocker_or_another_owner_keeps_the_click_away() -> void:
	await _start()
	var blocker := Blocker.new()
	unit.add_child(blocker)
	check(PointerBlockers.is_blocked(input) and not PointerBlockers.is_blocked(blocker))
	_button(SPOT, true)
	blocker.blocks = false
	await ticks(2)
	unit.set_multiplayer_authority(7)
	await _click(SPOT)
	check(heard.is_empty())
	unit.set_multiplayer_authority(1)
	await _click(SPOT)
	check_eq(heard.size(), 1)


func test_the_debug_log_tells_what_each_press_hit_and_did() -> void:
	await _start()
	_add_npc().name = "Smith"
	var printed := PrintLog.new()
	OS.add_logger(printed)
	await _click(-SPOT)
	check_eq(printed.text, "")
	input.debug_logs = true
	await _click(SPOT)
	await _click(-SPOT)
	unit.add_child(Blocker.new())
	await _click(-SPOT)
	OS.remove_logger(printed)
	for part in ['Smith", hostile: false, interactable: true', "interact with", "moving", "blocks"]:
		check_eq(printed.text.count(part), 1, part)


func test_an_action_replaces_the_right_button() -> void:
	await _start()
	input.command_action = &"jump"
	await _click(SPOT)
	check(heard.is_empty())
	var key := InputEventKey.new()
	key.physical_keycode = KEY_SPACE
	key.pressed = true
	world.get_viewport().push_input(key)
	await finishes(unit, ClickToMove.RESULT_ARRIVED, SPOT)
	input.command_action = &"no_such_action"
	await _click(-SPOT)
	check_eq(heard.size(), 2)
	expect_message("no_such_action")


func test_holding_steers_until_the_release() -> void:
	await _start()
	for holds in [false, true]:
		input.hold_to_move = holds
		_button(SPOT, true)
		await ticks(10)
		_point_at(-SPOT)
		await ticks(10)
		check_eq(_markers().size(), 1)
		_button(-SPOT, false)
		_point_at(Vector3.ZERO)
		await finishes(unit, ClickToMove.RESULT_ARRIVED, -SPOT if holds else SPOT)


func test_the_marker_grows_fades_and_frees_itself() -> void:
	var marker := MoveMarker3D.spawn(world, SPOT)
	check_eq(marker.global_position, SPOT)
	var size := marker.scale.x
	await seconds(0.7)
	check(marker.scale.x > size and marker.material_override.albedo_color.a < 0.2)
	await seconds(0.15)
	check(not is_instance_valid(marker))
	check_eq(MoveMarker3D.spawn(null, SPOT), null)
	expect_message("MoveMarker3D.spawn")


func test_input_and_binding_share_the_mover_that_they_add() -> void:
	add_floor()
	var tree := AnimationTree.new()
	tree.tree_root = AnimationNodeBlendTree.new()
	tree.tree_root.add_node("Speed", AnimationNodeBlendSpace1D.new())
	tree.tree_root.connect_node("output", 0, "Speed")
	var model := Node3D.new()
	model.add_child(tree)
	var binding := AnimatorBinding.new()
	unit = Unit.new(Vector3.ZERO, [binding, ClickInput.new(), model])
	unit.mover.free()
	world.add_child(unit)
	check_eq(unit.find_children("*", "ClickToMove", false, false).size(), 1)
	var mover: ClickToMove = unit.get_node("ClickToMove")
	mover.move_to(SPOT)
	await ticks(5)
	check(mover.get_measured_speed() > 1.0)
	check_near(tree["parameters/Speed/blend_position"], mover.get_measured_speed(), 1e-5)
	unit.reparent(region)
	await seconds(2.0)
	check_eq(tree["parameters/Speed/blend_position"], 0.0)
	binding.speed_parameter = "parameters/Sped"
	await ticks(3)
	expect_message('"parameters/Sped" is not a number')
	binding.animation_tree = tree
	tree.free()
	await ticks(40)
	check_eq(binding.animation_tree, null)
	expect_message("nothing to animate")


func _start() -> void:
	add_floor()
	await bake()
	camera = Camera3D.new()
	world.add_child(camera)
	camera.look_at_from_position(Vector3(0, 20, 6), Vector3.ZERO)
	input = ClickInput.new()
	unit = add_unit(Vector3.ZERO, [NavMeshPathProvider.new(), input])
	for event in ["move_ordered", "attack_requested", "interacted"]:
		input.connect(event, func(argument): heard.append([event, argument]))
	await ticks(2)


func _add_npc() -> Npc:
	var npc := make_box(Vector3(0.8, 2, 0.8), SPOT + Vector3.UP, Npc.new())
	world.add_child(npc)
	return npc


func _markers() -> Array:
	return world.get_viewport().find_children("*", "MoveMarker3D", true, false)


func _click(point: Vector3, index := MOUSE_BUTTON_RIGHT) -> void:
	await ticks(2)
	_point_at(point)
	_button(point, true, index)
	_button(point, false, index)
	await ticks(2)


func _button(point: Vector3, pressed: bool, index := MOUSE_BUTTON_RIGHT) -> void:
	var event := InputEventMouseButton.new()
	event.position = camera.unproject_position(point)
	event.button_index = index
	event.pressed = pressed
	world.get_viewport().push_input(event, true)


func _point_at(point: Vector3) -> void:
	var event := InputEventMouseMotion.new()
	event.position = camera.unproject_position(point)
	world.get_viewport().push_input(event, true)
