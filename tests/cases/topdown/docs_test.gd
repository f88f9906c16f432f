extends "res://tests/support/network_case.gd"
## The 3D pages of docs/ do what they say, with the nodes and the scripts that are on them.

const Tutorial := preload("res://tests/support/tutorial.gd")

var _level: Node3D
var _mover: ClickToMove


func test_the_tutorials_unit_walks_round_the_wall_to_a_click() -> void:
	await _follow_tutorial("Add a unit")
	await _click(Vector3(5, 0, 0))
	check(_mover.get_current_path().size() > 2)
	check(await until(func(): return not _mover.is_moving(), 3.5))
	check_near(_level.get_node("Unit").position, Vector3(5, 1, 0), 0.02)


func test_the_tutorials_item_is_taken_and_its_guard_patrols_and_is_caught() -> void:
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


func test_the_manuals_provider_blocker_and_executor_work() -> void:
	var sources := Array(Tutorial.blocks("click-to-move.md"))
	var components := sources.map(func(source): return Tutorial.compile(source).new())
	var unit := add_unit(Vector3.ZERO, components)
	await walks(unit, Vector3(3, 0, 3))
	check(unit.trail.any(func(at): return at.distance_to(Vector3(3, 0, 0)) < 0.1))
	unit.mover.teleport(Vector3.ONE)
	check_eq(unit.position, Vector3.ONE)
	check(not PointerBlockers.is_blocked(unit.mover))
	Input.action_press("ui_select")
	check(PointerBlockers.is_blocked(unit.mover))
	Input.action_release("ui_select")


func test_the_manuals_spawner_gives_a_client_a_unit_that_moves_on_the_server() -> void:
	var body := make_box(Vector3.ONE, Vector3(5, 0.6, 0), CharacterBody3D.new())
	body.add_child(ClickToMove.new(), true)
	body.add_child(PredictedMovementExecutor.new(), true)
	for child in body.get_children():
		child.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	var script := Tutorial.compile(Tutorial.blocks("multiplayer.md")[0])
	furnish = func(peer):
		var spawner: MultiplayerSpawner = script.new()
		spawner.unit_scene = scene
		spawner.spawn_path = ".."
		peer.add_child(spawner, true)
	await host()
	var client := await join()
	var id := str(id_of(client))
	check(await until(client.has_node.bind(id), 2.0))
	client.get_node(id + "/ClickToMove").move_to(Vector3(8, 0, 0))
	await seconds(2.0)
	check_near(server.get_node(id).position, Vector3(8, 0.5, 0), 0.01)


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
