extends "res://tests/support/enemy_case.gd"


func test_it_catches_a_player_who_flees_over_slopes_one_ways_a_ladder_and_a_ferry() -> void:
	var features := {
		Rect2i(8, 9, 1, 1): "/",
		Rect2i(9, 9, 3, 1): "#",
		Rect2i(12, 9, 1, 1): "\\",
		Rect2i(15, 7, 3, 1): "-",
		Rect2i(18, 4, 2, 6): "#",
		Rect2i(20, 4, 4, 1): "#",
		Rect2i(24, -3, 4, 13): "#",
		Rect2i(40, -3, 9, 13): "#",
	}
	build_room(features, 50)
	add_area(Rect2(23, -3, 1, 7), "nav_ladder")
	fill(Rect2i(23, -3, 1, 1), "-")
	add_ferry(28, 40, -4)
	var player := spawn_player(at(7))
	var enemy := spawn_enemy("GroundChaser", at(2), RELENTLESS, {chase_speed_scale = 0.8})
	var links := []
	enemy.agent.link_started.connect(func(type): links.append(type))
	player.agent.move_to(at(46, -4))
	check_eq(await result_of(player, 60.0), NavAgent2D.RESULT_ARRIVED)
	check(await hits_again(enemy, 40.0), "it stopped at %s" % (enemy.position / CELL))
	for type in [NavPath2D.LINK_JUMP, NavPath2D.LINK_CLIMB, NavPath2D.LINK_RIDE]:
		check(type in links, "no link of type %d" % type)
	check_eq(enemy.events.count("target_detected"), 1)


func test_it_does_not_twitch_when_the_player_jumps_on_the_spot() -> void:
	build_room({Rect2i(13, 8, 5, 1): "-"})
	var player := spawn_player(at(15))
	var enemy := spawn_enemy("GroundChaser", at(10))
	check(await hits_again(enemy))
	enemy.trail.clear()
	for jump in 8:
		player.agent.apply_knockback(Vector2(0, -235), 0.05)
		await seconds(0.7)
	check_near(player.position, at(15), 1.0)
	check(enemy.extent().size.length() < 0.1, "it moved about in %s" % enemy.extent())


func test_it_winds_up_hits_and_cools_down_on_time() -> void:
	build_room()
	spawn_player(at(15))
	var settings := {attack_windup = 0.5, attack_cooldown = 2.0}
	var enemy := spawn_enemy("GroundChaser", at(10), GUARD, settings)
	var times := []
	enemy.mind.attack_started.connect(func(_it): times.append(Engine.get_physics_frames()))
	enemy.mind.attack_hit.connect(func(_it): times.append(Engine.get_physics_frames()))
	await until(func(): return times.size() == 3, 10.0)
	check_eq([times[1] - times[0], times[2] - times[1]], [30, 120])
	check_eq(enemy.events, ["target_detected", "attack_started", "attack_hit", "attack_started"])


func test_a_player_who_leaves_during_the_windup_is_missed() -> void:
	build_room()
	var player := spawn_player(at(15))
	var enemy := spawn_enemy("GroundChaser", at(10))
	check(await enters(enemy, GroundChaser.STATE_ATTACK))
	player.agent.teleport(at(17))
	check(await enters(enemy, GroundChaser.STATE_CHASE))
	check_eq(enemy.hits(), 0)
	check(await hits_again(enemy))


func test_it_never_hits_through_a_wall() -> void:
	build_room()
	world.add_child(Levels.block(Rect2(15 * CELL, 0, 1, 10 * CELL)))
	spawn_player(at(15))
	var enemy := spawn_enemy("GroundChaser", at(10), RELENTLESS, {attack_range = 3.0})
	await seconds(4.0)
	check(enemy.position.x > 12 * CELL)
	check_eq(enemy.events, ["target_detected"])


func test_a_wide_chaser_reaches_a_solid_player() -> void:
	build_room()
	spawn_player(at(15))
	var enemy := Enemy.new(NavAgent2D.new(), GroundChaser.new(), Vector2(44, 44))
	world.add_child(with(enemy, {position = at(9), collision_mask = 3}))
	check(await hits_again(enemy))
