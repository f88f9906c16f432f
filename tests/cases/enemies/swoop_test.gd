extends "res://tests/support/enemy_case.gd"

const ROOF := {Rect2i(15, 7, 11, 1): "#"}


func test_it_perches_on_its_own_side_dives_through_once_and_rests() -> void:
	build_room({Rect2i(19, 7, 3, 1): "-"})
	var player := spawn_player(at(20, 6))
	var enemy := spawn_enemy("FlyingChaser", at(26, 3))
	check(await enters(enemy, FlyingChaser.STATE_ATTACK))
	await seconds(0.4)
	var perch := player.position + Vector2(2, -3) * CELL
	check_near(enemy.position, perch, 1.0)
	check(await until(enemy.agent.is_dashing, 0.15))
	await ticks(3)
	check_near(enemy.velocity.length(), 12 * CELL, 0.5)
	check(await enters(enemy, FlyingChaser.STATE_CHASE, 1.0))
	check_near(enemy.position, player.position + perch.direction_to(player.position) * CELL, 2.0)
	check_eq(enemy.hits(), 1)
	enemy.trail.clear()
	await seconds(0.75)
	check_eq(enemy.extent().size, Vector2.ZERO)
	check(await hits_again(enemy, 3.0))


func test_a_dive_can_be_dodged_and_a_fast_one_still_hits() -> void:
	build_room()
	var player := spawn_player(at(20))
	var enemy := spawn_enemy("FlyingChaser", at(15, 5))
	check(await until(enemy.agent.is_dashing, 5.0))
	player.agent.teleport(at(23))
	check(await enters(enemy, FlyingChaser.STATE_CHASE, 1.0))
	check_eq(enemy.hits(), 0)
	enemy.mind.settings = with(FlyerSettings.new(), {dive_speed = 900.0, hit_radius = 0.2})
	check(await hits_again(enemy))


func test_approach_low_attacks_sideways_under_a_roof() -> void:
	build_room(ROOF)
	var player := spawn_player(at(20))
	var enemy := spawn_enemy("FlyingChaser", at(18, 3), RELENTLESS)
	check(await until(enemy.agent.is_dashing, 10.0))
	var offset := (enemy.position - player.position).abs() / CELL
	check(offset.x > 2.5 and offset.y < offset.x / 2, "it dived from %s" % offset)
	check(await hits_again(enemy, 1.0))
	check(not enemy.mind.is_waiting())


func test_wait_nearby_holds_beside_the_roof_until_the_target_comes_out() -> void:
	for start in [at(18, 5), at(13)]:
		build_room(ROOF)
		var player := spawn_player(at(19))
		var detection := RELENTLESS if start.y < at(0).y else GUARD
		var settings := {cover_mode = FlyerSettings.COVER_WAIT_NEARBY}
		var enemy := spawn_enemy("FlyingChaser", start, detection, settings)
		check(await until(enemy.mind.is_waiting, 10.0))
		check(
			enemy.position.x + 6.4 < 15 * CELL and enemy.position.x > 12 * CELL, str(enemy.position)
		)
		enemy.trail.clear()
		await seconds(6.0)
		check(enemy.mind.is_waiting() and enemy.extent().size == Vector2.ZERO)
		check_eq(enemy.events, ["target_detected"])
		player.agent.move_to(at(11))
		check(await hits_again(enemy))
		check(not enemy.mind.is_waiting())
		clear()


func test_it_hits_a_target_in_a_corner_in_a_shaft_and_on_the_move() -> void:
	build_room({Rect2i(7, 4, 1, 6): "#", Rect2i(9, 4, 1, 6): "#"}, 80)
	var player := spawn_player(at(1))
	var enemy := spawn_enemy("FlyingChaser", at(4, 3), RELENTLESS)
	check(await hits_again(enemy), "in a corner")
	player.agent.teleport(at(8))
	check(await hits_again(enemy), "in a shaft")
	player.agent.teleport(at(12))
	player.agent.speed_multiplier = 0.5
	player.agent.move_to(at(75))
	await seconds(1.0)
	check(await enters(enemy, FlyingChaser.STATE_ATTACK), "on the move")


func test_a_large_flyer_hits_a_solid_target() -> void:
	build_room()
	spawn_player(at(20))
	var enemy := Enemy.new(FlyingAgent2D.new(), FlyingChaser.new(), Vector2(40, 36))
	world.add_child(with(enemy, {position = at(15, 5), collision_mask = 3}))
	check(await hits_again(enemy))
	check(await hits_again(enemy))
