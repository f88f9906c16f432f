extends "res://tests/support/network_case.gd"
## The 3D pages of docs/ do what they say, with the nodes and the scripts that are on them.

const Tutorial := preload("res://tests/support/tutorial.gd")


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

	client.multiplayer.multiplayer_peer.close()
	check(await until_threads(func(): return not server.has_node(id)), "a unit is left behind")
	check_eq(server.get_node("MultiplayerSpawner").host(0, LOOPBACK), OK)
	var port: int = server.multiplayer.multiplayer_peer.host.get_local_port()
	check_eq(client.get_node("MultiplayerSpawner").join(LOOPBACK, port), OK)
	var has_both := func(): return client.has_node("1") and client.has_node(str(id_of(client)))
	check(await until_threads(has_both))
