extends "res://tests/support/topdown_case.gd"
## docs/tutorial-3d.md does what it says, with the nodes and the scripts that are on the page.

const Tutorial := preload("res://tests/support/tutorial.gd")

var _level: Node3D
var _mover: ClickToMove


func test_the_unit_walks_round_the_wall_to_a_click() -> void:
	await _follow_tutorial("Add a unit")
	await _click(Vector3(5, 0, 0))
	check(_mover.get_current_path().size() > 2)
	check(await until(func(): return not _mover.is_moving(), 3.5))
	check_near(_level.get_node("Unit").position, Vector3(5, 1, 0), 0.02)


func test_the_item_is_taken_and_its_guard_patrols_and_is_caught() -> void:
	await _follow_tutorial("Give orders")
	await _click(_level.get_node("Boots").position)
	check(await until(func(): return not _level.has_node("Boots"), 6.0))
	check_eq(_mover.get_effective_move_speed(), 8.0)
	var guard: Node3D = _level.get_node("Guard")
	check(await until(func(): return guard.position.x > 5.9, 12.0))
	check(await until(func(): return guard.position.x < -5.9, 12.0))
	var targets := []
	_level.get_node("Unit/ClickInput").attack_requested.connect(func(it): targets.append(it))
	await _click(guard.position)
	await seconds(4.0)
	check_eq(targets, [guard])


func _follow_tutorial(last_heading: String) -> void:
	_level = Tutorial.new("tutorial-3d.md").build(last_heading)
	world.add_child(_level)
	_mover = _level.get_node("Unit/ClickToMove")
	region = _level.get_node("Region")
	await synced()


func _click(point: Vector3) -> void:
	var click := InputEventMouseButton.new()
	click.position = _level.get_node("Camera3D").unproject_position(point)
	check(world.get_viewport().get_visible_rect().has_point(click.position), "it is out of view")
	click.button_index = MOUSE_BUTTON_RIGHT
	click.pressed = true
	world.get_viewport().push_input(click, true)
	await ticks(2)
