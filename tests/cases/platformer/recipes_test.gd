extends "res://tests/support/platformer_case.gd"
## The manual's scripts do what their pages say.

const Tutorial := preload("res://tests/support/tutorial.gd")
const ROOM := [
	"#                   #          #",
	"#                   #          #",
	"#                   #          #",
	"#                   #          #",
	"#        ##         #          #",
	"################################",
]

var _player := Node2D.new()


func test_an_enemy_patrols_by_its_own_code_and_chases_by_the_agent() -> void:
	var enemy := _cook(0, {player = _player, sight = 100.0}, Levels.feet(29, 4))
	await seconds(6)
	check(enemy.position.x < 9 * 16 and enemy.velocity.x < 0, "it has not turned at the step")
	enemy.sight = 400.0
	_player.position = Levels.feet(16, 4)
	check(await until(func(): return enemy.position.x > 14 * 16, 8))
	enemy.sight = 0.0
	await ticks(3)
	check(not enemy.agent.enabled and absf(enemy.velocity.x) > 0)


func test_a_companion_follows_and_warps_through_a_wall() -> void:
	var companion := _cook(1, {player = _player}, Levels.feet(17, 4))
	var is_near := func(): return companion.position.distance_to(_player.position) < 34
	check(await until(is_near, 8))
	_player.position = Levels.feet(28, 4)
	await seconds(2)
	check(not is_near.call())
	check(await until(is_near, 5))


func test_a_polling_guard_passes_over_a_post_that_it_cannot_reach() -> void:
	var posts: Array[Vector2] = [Levels.feet(15, 4), Levels.feet(28, 4), Levels.feet(2, 4)]
	var guard := _cook(2, {posts = posts}, Vector2.ZERO)
	for index in [0, 2, 0]:
		check(await until(func(): return guard.position.distance_to(posts[index]) < 2, 8))


func test_the_swarm_s_walkers_go_at_the_player_and_are_blown_away() -> void:
	_build(Levels.feet(17, 4))
	var swarm: NavSwarm2D = Tutorial.compile(Tutorial.blocks("swarms.md")[0]).new()
	swarm.position = Levels.feet(3, 4)
	world.add_child(swarm)
	await ticks(5)
	swarm.explode(swarm.position + Vector2(0, 8))
	await ticks(10)
	check(Array(swarm.get_walker_positions()).any(func(it): return it.y < swarm.position.y - 10))
	check(await until(func(): return swarm.get_walker_ids().size() < 990, 15))


func test_the_playtest_tells_whether_a_level_can_be_finished() -> void:
	var folder := DirAccess.create_temp("playtest")
	var script := folder.get_current_dir() + "/playtest.gd"
	FileAccess.open(script, FileAccess.WRITE).store_string(Tutorial.blocks("controllers.md")[-1])
	for trial in [[Vector2(850, 350), 0], [Vector2(1180, 300), 1]]:
		var level := Tutorial.new("tutorial-2d.md").build("Follow a player")
		level.get_node("Walker").free()
		level.get_node("NavGraph2D").free()
		level.get_node("Player").position = Vector2(800, 590)
		var goal := Marker2D.new()
		goal.name = "Goal"
		goal.position = trial[0]
		level.add_child(goal)
		for node in level.find_children("*", "", true, false):
			node.owner = level
		var scene := PackedScene.new()
		scene.pack(level)
		level.free()
		var file := folder.get_current_dir() + "/level.tscn"
		ResourceSaver.save(scene, file)
		var arguments := ["--path", ProjectSettings.globalize_path("res://"), "--headless"]
		arguments += ["--fixed-fps", "60", "--quit-after", "9000", "--script", script, "--", file]
		var output := []
		check_eq(
			OS.execute(OS.get_executable_path(), arguments, output, true), trial[1], str(output)
		)
		check(["It can be finished", "It ended at"][trial[1]] in output[0], output[0])


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_player) and not _player.get_parent():
		_player.free()


func _build(player_at: Vector2) -> void:
	build(ROOM)
	_player.position = player_at
	_player.add_to_group("player")
	world.add_child(_player)


func _cook(index: int, settings: Dictionary, player_at: Vector2) -> CharacterBody2D:
	_build(player_at)
	var body: CharacterBody2D = Tutorial.compile(Tutorial.blocks("recipes.md")[index]).new()
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = Vector2(12, 14)
	collider.position.y = -7
	body.add_child(collider)
	body.add_child(NavAgent2D.new(), true)
	body.position = Levels.feet(3, 4)
	for property in settings:
		body.set(property, settings[property])
	world.add_child(body)
	return body
