extends "res://tests/support/enemy_case.gd"

const RandomLevel := preload("res://tests/support/random_level.gd")
const ARC := ShooterSettings.TRAJECTORY_ARC
const QUICK := {aim_windup = 0.1, fire_cooldown = 0.3}


func projectile_scene(properties: Dictionary) -> PackedScene:
	var scene := PackedScene.new()
	var root: EnemyProjectile2D = with(EnemyProjectile2D.new(), properties)
	scene.pack(root)
	root.free()
	return scene


func test_every_shot_at_a_standing_target_in_random_terrain_hits() -> void:
	var random := RandomNumberGenerator.new()
	var totals := [0, 0, 0]
	for level_seed in 10:
		random.seed = level_seed
		var level := RandomLevel.make(level_seed)
		graph = NavGraph2D.new()
		world.add_child(level)
		world.add_child(graph)
		var anywhere := func():
			return graph.get_closest_point(
				level.position + Vector2(random.randf() * 40, random.randf() * 20) * CELL
			)
		var player := spawn_player(anywhere.call())
		await seconds(0.5)
		var shooters := []
		for index in 6:
			var settings := {trajectory = mini(index % 3, 1), prefer_high_arc = index % 3 == 2}
			shooters.append(
				spawn_enemy("RangedShooter", anywhere.call(), RELENTLESS, settings.merged(QUICK))
			)
			if index >= 3:
				shooters[-1].mind.projectile_scene = projectile_scene(
					{radius = 5.0, pass_through_one_way = false}
				)
		await seconds(8.0)
		for enemy in shooters:
			enemy.mind.enabled = false
		await seconds(3.0)
		for index in 6:
			check_eq(
				shooters[index].hits(),
				shooters[index].shots(),
				"level %d, shooter %d" % [level_seed, index]
			)
			totals[index % 3] += shooters[index].shots()
		clear()
	note("straight, low and high shots: %s" % [totals])
	check(totals.min() > 100)


func test_it_takes_up_a_position_in_its_band_from_too_near_and_from_too_far() -> void:
	build_room({Rect2i(8, 8, 2, 2): "#"})
	var player := spawn_player(at(20))
	for column in [3, 16.5, 21, 36]:
		var enemy := spawn_enemy("RangedShooter", at(column), RELENTLESS)
		check(await until(func(): return enemy.shots() > 0, 10.0))
		check_near(cells_between(enemy, player), 6.0, 2.0, "from column %s" % column)


func test_a_line_that_clears_a_ledge_by_half_the_radius_makes_it_hold_fire_move_and_hit() -> void:
	build_room()
	var player := spawn_player(at(20))
	var muzzle := at(14) + Vector2.UP * CELL
	var line := muzzle.lerp(player.position + Vector2.UP * 7.2, 0.25)
	world.add_child(Levels.block(Rect2(line + Vector2(-8, 1.5), Vector2(8, 20))))
	var enemy := spawn_enemy("RangedShooter", at(14), RELENTLESS)
	check(await until(func(): return enemy.shots() > 0, 10.0))
	check(enemy.position.distance_to(at(14)) > 3.0, "it fired from where it was")
	check(await hits_again(enemy, 1.0))


func test_an_arc_clears_a_wall_that_leaves_no_straight_shot() -> void:
	build_room({Rect2i(17, 7, 1, 3): "#"})
	spawn_player(at(20))
	var lobber := spawn_enemy("RangedShooter", at(14), RELENTLESS, {trajectory = ARC})
	var gunner := spawn_enemy("RangedShooter", at(14), RELENTLESS)
	gunner.agent.profile = profile({jump_height = 0.0})
	check(await hits_again(lobber))
	check_near(lobber.position, at(14), 1.0)
	check_eq(gunner.events, ["target_detected"])


func test_only_leading_hits_a_target_that_walks_steadily() -> void:
	for trajectory in [ShooterSettings.TRAJECTORY_STRAIGHT, ARC]:
		for leads in [true, false]:
			build_room({Rect2i(18, 5, 5, 1): "-"})
			var player := spawn_player(at(13))
			player.agent.speed_multiplier = 0.6
			player.agent.move_to(at(38))
			var settings := {trajectory = trajectory, lead_target = leads, max_range = 9.0}
			var enemy := spawn_enemy("RangedShooter", at(20, 4), RELENTLESS, settings.merged(QUICK))
			await seconds(0.3)
			await until(func(): return enemy.shots() >= 8, 4.0)
			enemy.mind.enabled = false
			await seconds(2.0)
			check(enemy.shots() >= 6)
			if leads:
				check_eq(enemy.hits(), enemy.shots(), "trajectory %d" % trajectory)
			else:
				check(enemy.hits() < enemy.shots() / 2, "%d hit without leading" % enemy.hits())
			clear()


func test_it_retreats_when_crowded_and_keeps_firing_when_cornered() -> void:
	build_room()
	var player := spawn_player(at(16))
	var enemy := spawn_enemy("RangedShooter", at(10))
	check(await hits_again(enemy))
	player.agent.teleport(at(13.5))
	check(await hits_again(enemy))
	check_near(enemy.position, at(10), 1.0, "it was not crowded yet")
	player.agent.teleport(at(12))
	await seconds(1.5)
	check(await hits_again(enemy))
	check(enemy.position.x <= at(8).x)
	enemy.agent.teleport(at(1))
	player.agent.teleport(at(3))
	for shot in 3:
		check(await hits_again(enemy, 3.0))
	check(enemy.position.x < at(2).x, "it ran past the player")


func test_it_climbs_to_a_firing_position() -> void:
	build_room({Rect2i(12, 2, 27, 8): "#", Rect2i(11, 2, 1, 1): "-"})
	add_area(Rect2(11, 2, 1, 8), "nav_ladder")
	spawn_player(at(21, 1))
	var enemy := spawn_enemy("RangedShooter", at(4), RELENTLESS)
	check(await hits_again(enemy, 15.0))
	check(enemy.is_on_floor())


func test_it_gives_up_a_target_that_it_can_get_no_shot_at() -> void:
	build_room({Rect2i(14, 1, 3, 1): "-"})
	var player := spawn_player(at(15, 0))
	var enemy := spawn_enemy("RangedShooter", at(12), {patrol_radius = 0.0, detection_range = 12.0})
	await seconds(10.0)
	check_eq(enemy.events, ["target_detected", "target_lost"])
	player.agent.teleport(at(18))
	check(await hits_again(enemy))


func test_a_flying_shooter_fires_its_own_scene_from_its_muzzle() -> void:
	build_room()
	spawn_player(at(20))
	var enemy := Enemy.new(FlyingAgent2D.new(), behaviour("RangedShooter", RELENTLESS))
	var muzzle: Marker2D = with(Marker2D.new(), {position = Vector2(9, -5)})
	enemy.add_child(muzzle)
	with(enemy.mind, {muzzle = muzzle, projectile_scene = projectile_scene({radius = 1.5})})
	world.add_child(with(enemy, {position = at(5, 3), collision_layer = 4}))
	var fired := []
	enemy.mind.fired.connect(
		func(shot): fired.assign([shot.radius, shot.global_position - enemy.position])
	)
	check(await hits_again(enemy))
	check_eq(fired[0], 1.5)
	check_near(fired[1], muzzle.position, 0.001)
	muzzle.free()
	check(await hits_again(enemy))


func test_a_shot_outlives_its_shooter_and_a_bystander_is_no_hit() -> void:
	build_room()
	var player := spawn_player(at(20))
	var bystander := spawn(at(18))
	bystander.collision_layer = 4
	var enemy := spawn_enemy("RangedShooter", at(14))
	var struck := []
	enemy.mind.fired.connect(
		func(shot): shot.impact.connect(func(it, _at, _normal): struck.append(it))
	)
	await until(func(): return enemy.shots() == 2, 10.0)
	check_eq([struck, enemy.hits()], [[bystander], 0])
	bystander.free()
	enemy.free()
	await seconds(1.0)
	check_eq(struck[-1], player)


func test_nonsense_settings_get_one_warning_and_it_still_fights() -> void:
	build_room()
	spawn_player(at(20))
	expect_message("min_range is above max_range")
	expect_message("aim_windup is NaN")
	expect_message("trajectory is 7")
	expect_message("does not have an EnemyProjectile2D as its root")
	var cases := [
		{min_range = 9.0, max_range = 5.0},
		{aim_windup = NAN},
		{trajectory = 7},
		{min_range = 6.0, max_range = 6.0},
		{retreat_distance = 50.0},
		{max_range = INF, projectile_lifetime = INF},
		{trajectory = ARC, projectile_gravity = 0.0},
	]
	var enemies := cases.map(func(it): return spawn_enemy("RangedShooter", at(13), GUARD, it))
	enemies.map(without_spacing)
	var wrong := Node2D.new()
	enemies[3].mind.projectile_scene = PackedScene.new()
	enemies[3].mind.projectile_scene.pack(wrong)
	wrong.free()
	await seconds(6.0)
	for index in cases.size():
		check(enemies[index].hits() >= 2, str(cases[index]))


func test_its_shots_pass_through_the_bodies_that_it_carries() -> void:
	build_room()
	spawn_player(at(16))
	var enemy := spawn_enemy("RangedShooter", at(10))
	var arm := Node2D.new()
	var shield := Levels.block(Rect2(10, -24, 3, 22))
	shield.collision_layer = 8
	arm.add_child(shield)
	enemy.add_child(arm)
	check(await hits_again(enemy, 5.0))
	check_eq(enemy.shots(), 1)
