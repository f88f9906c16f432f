extends "res://tests/runner/test_case.gd"
## The scenes with enemies can be won, lost and restarted.

const SCENES := ["06_flying", "07_combat", "09_ranged", "10_boss"]


func test_the_player_can_get_to_every_gem_and_enemy() -> void:
	for scene_name in SCENES:
		var scene := SampleList.load_scene(scene_name).instantiate()
		world.add_child(scene)
		var player: SampleFighter = scene.get_node("Player")
		var legs := MovementProfile.from_pixels(
			16.0, player.run_speed, player.jump_speed, player.gravity
		)
		for goal in scene.get_node("Round").goals.get_children():
			var path: NavPath2D = scene.get_node("NavGraph2D").find_path(
				player.position, goal.position, legs
			)
			check(path.is_complete(), "%s: %s" % [scene_name, goal.name])
		scene.free()


func test_lava_kills_an_enemy_and_a_beaten_player_starts_over() -> void:
	var scene := SampleList.load_scene("07_combat").instantiate()
	world.add_child(scene)
	var player: SampleFighter = scene.get_node("Player")
	var start := player.position
	scene.get_node("Enemies/Rover").agent.teleport(SamplePlatformerPlay.feet(26, 18))
	player.health.points = 1
	player.position = scene.get_node("Enemies/Sentry").position
	await seconds(2.0)
	check_eq(scene.get_node("Hud").status, "Enemies left: 3")
	check_near(player.position, start, 1.0)
	check_eq(player.health.points, player.health.maximum)


func test_the_last_gem_ends_the_round_and_r_restarts_it() -> void:
	var tree := get_tree()
	tree.change_scene_to_file("res://scenes/06_flying.tscn")
	await tree.scene_changed
	for gem in tree.current_scene.get_node("Gems").get_children():
		tree.current_scene.get_node("Player").position = gem.position
		await ticks(4)
	check(tree.current_scene.get_node("Hud").status.begins_with("Cleared"))
	var key := InputEventKey.new()
	key.physical_keycode = KEY_R
	key.pressed = true
	tree.root.push_input(key)
	await ticks(4)
	check_eq(tree.current_scene.get_node("Hud").status, "Gems left: 8")
	tree.unload_current_scene()
