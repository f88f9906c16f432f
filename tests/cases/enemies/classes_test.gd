extends "res://tests/support/enemy_case.gd"
## The enemy classes as citizens of the engine.

const PRESETS := "res://addons/surefoot/presets/"
const DEFAULTS := {
	FlyingProfile =
	{fly_speed = 5.0, acceleration = 30.0, width = 0.8, height = 0.8, pass_through_one_way = true},
	DetectionSettings =
	{
		detection_range = 8.0,
		give_up_range = 14.0,
		require_line_of_sight = true,
		memory_time = 3.0,
		patrol_radius = 4.0,
		patrol_wait = 1.0,
		patrol_speed_scale = 0.5
	},
	ChaserSettings =
	{attack_range = 1.0, attack_windup = 0.3, attack_cooldown = 1.0, chase_speed_scale = 1.0},
	FlyerSettings =
	{
		hover_height = 3.0,
		hover_side_offset = 2.0,
		cover_mode = FlyerSettings.COVER_APPROACH_LOW,
		hover_tolerance = 0.6,
		dive_windup = 0.5,
		dive_speed = 12.0,
		dive_overshoot = 1.0,
		hit_radius = 1.0,
		recover_time = 0.8
	},
	ShooterSettings =
	{
		min_range = 4.0,
		max_range = 8.0,
		retreat_distance = 3.0,
		muzzle_height = 1.0,
		aim_windup = 0.5,
		fire_cooldown = 1.2,
		trajectory = ShooterSettings.TRAJECTORY_STRAIGHT,
		projectile_speed = 12.0,
		projectile_gravity = 15.0,
		prefer_high_arc = false,
		projectile_lifetime = 3.0,
		lead_target = false
	},
	EnemyProjectile2D =
	{radius = 3.0, hit_layers = 0xFFFFFFFF, pass_through_one_way = true, rotate_to_velocity = true},
	GroundChaser = {enabled = true, target_group = &"player"},
}


func test_the_inspector_shows_the_documented_defaults() -> void:
	for type in DEFAULTS:
		for property in DEFAULTS[type]:
			check_eq(
				ClassDB.class_get_property_default_value(type, property),
				DEFAULTS[type][property],
				property
			)


func test_all_behaviours_are_in_the_group() -> void:
	build_room()
	for kind in KINDS + ["CustomBehaviour2D"]:
		var enemy := spawn_enemy(kind, at(10))
		check(enemy.mind.is_in_group("enemy_behaviours"))
		check_eq(
			[CustomBehaviour2D.find_active(enemy), enemy.mind.get_agent()],
			[enemy.mind, enemy.agent]
		)
		enemy.mind.enabled = false
		check_eq(CustomBehaviour2D.find_active(enemy), null)
	check_eq(CustomBehaviour2D.find_active(null), null)


func test_every_preset_makes_an_enemy_that_fights() -> void:
	build_room()
	spawn_player(at(20))
	var users := {
		MovementProfile = ["GroundChaser", "agent", "profile"],
		FlyingProfile = ["FlyingChaser", "agent", "profile"],
		DetectionSettings = ["GroundChaser", "mind", "detection"],
		ChaserSettings = ["GroundChaser", "mind", "settings"],
		FlyerSettings = ["FlyingChaser", "mind", "settings"],
		ShooterSettings = ["RangedShooter", "mind", "settings"],
	}
	var enemies := {}
	for file in ResourceLoader.list_directory(PRESETS):
		var preset: Resource = load(PRESETS + file) if file.ends_with(".tres") else null
		if preset and preset.get_class() in users:
			var user: Array = users[preset.get_class()]
			enemies[file] = without_spacing(spawn_enemy(user[0], at(15)))
			enemies[file][user[1]][user[2]] = preset
	await seconds(6.0)
	check(enemies.size() >= users.size())
	for file in enemies:
		check(enemies[file].hits() > 0, file)


func test_a_missing_agent_or_graph_gets_one_warning() -> void:
	expect_message("Put it beside a NavAgent2D or FlyingAgent2D")
	expect_message("Put it beside a FlyingAgent2D")
	expect_message("there is no NavGraph2D")
	var stray := GroundChaser.new()
	world.add_child(stray)
	world.add_child(Enemy.new(NavAgent2D.new(), FlyingChaser.new()))
	spawn_enemy("FlyingChaser", at(3))
	await seconds(2.0)
	stray.stun(1.0)
	check(not stray.get_agent() and not stray.is_stunned())


func test_handlers_may_do_anything() -> void:
	var deeds := [
		func(enemy): enemy.mind.stun(0.1),
		func(enemy): enemy.agent.move_to(at(12)),
		func(enemy): enemy.agent.stop(),
		func(enemy): enemy.agent.teleport(at(12)),
		func(enemy): enemy.agent.apply_knockback(Vector2(-50, -50), 0.1),
		func(enemy): with(with(enemy.mind, {enabled = false}), {enabled = true, settings = null}),
		func(enemy): check(enemy.agent.find_path(at(3)) and CustomBehaviour2D.find_active(enemy)),
		func(_enemy): graph.bake(),
		func(enemy): enemy.queue_free(),
	]
	var signals := [
		"state_changed",
		"target_detected",
		"attack_started",
		"attack_hit",
		"fired",
		"move_finished",
		"facing_changed"
	]
	build_room()
	spawn_player(at(10))
	var enemies := []
	var done := []
	var expected := 0
	for kind in KINDS:
		for deed in deeds:
			for event in signals:
				var enemy := without_spacing(spawn_enemy(kind, at(13.5)))
				enemies.append(enemy)
				for source in [enemy.mind, enemy.agent].filter(
					func(it): return it.has_signal(event)
				):
					var handler := func(_argument):
						done.append(event)
						deed.call(enemy)
					source.connect(event, handler, CONNECT_ONE_SHOT)
					expected += 1
	await seconds(5.0)
	check(done.size() > 0.95 * expected, "%d of %d handlers ran" % [done.size(), expected])
	enemies = enemies.filter(is_instance_valid)
	for enemy in enemies:
		enemy.events.clear()
	await seconds(3.0)
	check_eq(enemies.filter(func(enemy): return enemy.hits() == 0).size(), 0)


func test_an_order_from_a_handler_that_disables_the_behaviour_wins() -> void:
	build_room()
	spawn_player(at(15))
	for kind in KINDS:
		for event in ["target_detected", "attack_started", "attack_hit"]:
			var enemy := spawn_enemy(
				kind, at(10), GUARD, {attack_windup = 0.0} if kind == KINDS[0] else {}
			)
			var flee := func(_target):
				enemy.mind.enabled = false
				enemy.agent.move_to(at(3))
			enemy.mind.connect(event, flee)
			check(
				await until(func(): return enemy.position.distance_to(at(3)) < 1.0, 8.0),
				kind + event
			)
			check_eq(enemy.events.slice(-2), [event, "target_lost"])


func test_enemies_can_be_pooled_reparented_duplicated_and_loaded_on_a_thread() -> void:
	build_room()
	spawn_player(at(25))
	for kind in KINDS:
		var enemy := spawn_enemy(kind, at(20))
		check(await enters(enemy, GroundChaser.STATE_ATTACK))
		world.remove_child(enemy)
		await ticks(5)
		enemy.position = at(30)
		world.add_child(enemy)
		check(await hits_again(enemy), kind + " from the pool")
		enemy.reparent(tiles)
		check(await hits_again(enemy), kind + " reparented")

		var body: CharacterBody2D = with(
			CharacterBody2D.new(), {position = at(20), collision_layer = 0}
		)
		for part in [enemy.shape, enemy.agent, enemy.mind]:
			body.add_child(part.duplicate(0), true)
			body.get_child(-1).owner = body
		var scene := PackedScene.new()
		var path := "user://%s_%d.tscn" % [kind, OS.get_process_id()]
		scene.pack(body)
		ResourceSaver.save(scene, path)
		body.free()
		enemy.free()
		var loaded: Node = (await load_on_a_thread(path)).instantiate()
		DirAccess.remove_absolute(path)
		var hits := []
		world.add_child(loaded)
		CustomBehaviour2D.find_active(loaded).attack_hit.connect(hits.append)
		check(await until(func(): return not hits.is_empty(), 10.0), kind + " loaded")
		loaded.free()
