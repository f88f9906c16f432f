extends "res://tests/support/group_case.gd"
## Shots, allies and hurtboxes.

var struck := []


func record_impacts(mind: Node) -> void:
	mind.fired.connect(func(shot): shot.impact.connect(func(it, _at, _normal): struck.append(it)))


func add_hurtbox(parent: Node) -> Area2D:
	var hurtbox := Levels.area(Rect2(-6, -14, 12, 14))
	hurtbox.collision_layer = 8
	parent.add_child(hurtbox)
	return hurtbox


func test_five_shooters_in_a_row_all_fire_and_lose_no_shot_in_an_ally() -> void:
	for scene in [null, projectile_with({})]:
		for group in [{}, {surround = false}]:
			build_room()
			var player := spawn_player(at(20))
			var squad := spawn_squad("RangedShooter", 5, 11, group)
			struck.clear()
			for enemy in squad:
				enemy.mind.projectile_scene = scene
				record_impacts(enemy.mind)
			await seconds(14.0)
			var hits := squad.map(func(it): return it.hits())
			var label := "passing: %s, %s, hits: %s" % [scene == null, group, hits]
			note(label)
			check_eq(struck.count(player), struck.size(), label)
			check(hits.min() >= (1 if scene else 5), label)
			clear()


func test_it_holds_fire_and_moves_when_an_ally_stands_in_the_way() -> void:
	for is_ally_enabled in [true, false]:
		build_room()
		var player := spawn_player(at(20))
		var ally := spawn_enemy(
			"GroundChaser", at(17), {patrol_radius = 0.0, detection_range = 0.0}
		)
		ally.collision_layer = ALLY_LAYER
		ally.mind.enabled = is_ally_enabled
		var enemy := spawn_enemy("RangedShooter", at(14))
		enemy.mind.projectile_scene = projectile_with({})
		record_impacts(enemy.mind)
		check(await hits_again(enemy))
		check(enemy.position.x > ally.position.x)
		check_eq(struck, [player])
		struck.clear()
		clear()


func test_a_shot_passes_allies_only_also_once_its_shooter_is_gone() -> void:
	build_room()
	var squad := spawn_squad("GroundChaser", 3, 5)
	for index in 3:
		squad[index].position = at(5 + 4 * index)
		squad[index].mind.detection.detection_range = 0.0
	add_hurtbox(squad[1])
	squad[2].mind.target_group = &"others"
	await ticks(3)
	var shot := EnemyProjectile2D.new()
	with(shot, {pass_through_allies = true, hit_areas = true, shooter = squad[0]})
	shot.impact.connect(func(it, _at, _normal): struck.append(it))
	world.add_child(with(shot, {position = at(5) + Vector2.UP * 7}))
	shot.launch(Vector2(200, 0))
	squad[0].free()
	await seconds(1.0)
	check_eq(struck, [squad[2]])


func test_a_hurtbox_is_hit_only_with_hit_areas_and_a_ladder_never() -> void:
	for hit_areas in [false, true]:
		build_room()
		add_area(Rect2(17, 5, 1, 5), "nav_ladder")
		var player := spawn_player(at(20))
		player.collision_layer = 0
		var hurtbox := add_hurtbox(player)
		var enemy := spawn_enemy("RangedShooter", at(14))
		enemy.mind.projectile_scene = projectile_with({hit_areas = hit_areas})
		record_impacts(enemy.mind)
		await seconds(2.0)
		check_eq([enemy.shots(), enemy.hits(), hurtbox in struck], [1, int(hit_areas), hit_areas])
		clear()


func test_shooters_that_are_areas_hit_a_target_that_is_one_and_not_each_other() -> void:
	build_room()
	var player := Levels.area(Rect2(at(20) - Vector2(6, 14), Vector2(12, 14)))
	player.add_to_group("player")
	world.add_child(player)
	var hits := {}
	for index in 4:
		var parent := Levels.area(Rect2(at(11 + index) - Vector2(6, 13), Vector2(12, 13)))
		var mind := behaviour("RangedShooter", RELENTLESS)
		mind.projectile_scene = projectile_with({hit_areas = true})
		mind.attack_hit.connect(func(_it): hits[index] = true)
		record_impacts(mind)
		parent.add_child(NavAgent2D.new())
		parent.add_child(mind)
		world.add_child(parent)
	await seconds(10.0)
	check_eq([hits.size(), struck.count(player)], [4, struck.size()])
