extends SceneTree
## Runs the scene named after `--`, which was made with the Surefoot menu, and prints what happens.


func _initialize() -> void:
	var level: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(level)
	await process_frame
	if level is Node3D:
		var mover: ClickToMove = level.get_node("ClickToMoveUnit/ClickToMove")
		mover.move_to(Vector3(3, 0, 2))
		await mover.arrived
		print("arrived at ", mover.get_parent().position.snappedf(0.1).abs())
		quit()
		return
	level.add_child(_player())
	level.get_node("MovingPlatform").docked.connect(func(stop): print("docked at ", stop))
	for behaviour in get_nodes_in_group("enemy_behaviours"):
		behaviour.attack_hit.connect(func(_target): print(behaviour.name, " hit"))


func _player() -> CharacterBody2D:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	var player := CharacterBody2D.new()
	player.add_child(collider)
	player.add_to_group("player")
	player.position = Vector2(250, 118)
	return player
